package org.pairmail.kdc.split;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Curve;
import org.pairmail.core.Options;
import org.pairmail.core.Realm;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.core.split.Holder;
import org.pairmail.core.split.HolderShare;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.HolderFile;
import org.pairmail.kdc.HolderState;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcFolder;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.store.Actor;
import org.pairmail.protocol.SignedToken;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.PassphraseLock;

/** Gives each test the folders of it, legal and notary, who hold a realm at 2 of 3, and of ann, bob and cy, who hold nothing yet. */
abstract class CeremonyFixture {
    static final Options WEAK = Options.defaults().allowingWeakCurves();
    static final char[] PASSPHRASE = "a passphrase for tests".toCharArray();
    static final Actor ACTOR = new Actor("admin:ida", "");
    static final List<String> PRESENT = List.of("it", "legal", "notary");
    static final List<String> FRESH = List.of("ann", "bob", "cy");
    static final Plan.Basis BASIS = new Plan.Basis(Curve.A512, 30, List.of("example.test"));

    /** The bytes of each file, since founding takes a while. */
    private static final Map<Path, byte[]> PREPARED = new HashMap<>();

    @TempDir
    Path root;

    Clock clock = Clock.fixed(Instant.parse("2026-12-10T12:00:00Z"), ZoneOffset.UTC);

    @BeforeEach
    void prepare() throws IOException {
        if (PREPARED.isEmpty()) {
            for (String name : Stream.concat(PRESENT.stream(), FRESH.stream()).toList()) {
                HolderFile.create(new KdcFolder(root.resolve(name)), HolderState.generate(), cheapLock());
            }
            run(founding(PRESENT));
            for (String name : Stream.concat(PRESENT.stream(), FRESH.stream()).toList()) {
                PREPARED.putAll(snapshot(name));
            }
        }
        putBack(PREPARED);
    }

    private static PassphraseLock cheapLock() throws Failure {
        byte[] shape = ByteBuffer.allocate(64)
                .put("PMLOCKED\1".getBytes(US_ASCII))
                .putInt(8)
                .put((byte) 1)
                .put((byte) 1)
                .array();
        return PassphraseLock.of(ServerSecrets.PURPOSE, shape, PASSPHRASE);
    }

    Map<Path, byte[]> snapshot(String name) throws IOException {
        Map<Path, byte[]> files = new HashMap<>();
        for (Path file : PrivateFiles.listed(root.resolve(name))) {
            files.put(root.relativize(file), Files.readAllBytes(file));
        }
        return files;
    }

    void putBack(Map<Path, byte[]> files) throws IOException {
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            Files.createDirectories(root.resolve(file.getKey()).getParent());
            Files.write(root.resolve(file.getKey()), file.getValue());
        }
    }

    HolderFile file(String name) throws IOException {
        return HolderFile.unlock(new KdcFolder(root.resolve(name)), PASSPHRASE);
    }

    HolderStore store(String name) throws IOException {
        return new HolderStore(file(name), WEAK, clock, ACTOR);
    }

    Ceremony at(String name) throws IOException {
        return new Ceremony(store(name));
    }

    Kdc open(String name) throws IOException {
        return Kdc.open(root.resolve(name), WEAK, clock);
    }

    Roster roster(String name) throws IOException {
        return Roster.of(Realm.read(root.resolve(name).resolve("realm.txt"), WEAK))
                .orElseThrow();
    }

    HolderShare share(String name) throws IOException {
        return file(name).read().share(roster(name));
    }

    List<String> log(String name) throws IOException {
        List<String> entries = new ArrayList<>();
        try (Kdc kdc = open(name)) {
            kdc.database.change(transaction -> transaction.audit.visit(
                    entry -> entries.add(entry.actor() + " " + entry.action() + " " + entry.detail())));
        }
        return entries;
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(root.resolve(name), text);
    }

    Path card(String name) throws IOException {
        return write(name + ".card", at(name).card(name, name + ".example.test"));
    }

    List<Path> cards(List<String> names) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : names) {
            files.add(card(name));
        }
        return files;
    }

    Plan founding(List<String> names) throws IOException {
        return Plan.founding(BASIS, 2, cards(names));
    }

    /** It and legal deal. */
    Plan later(int threshold, List<String> names) throws IOException {
        return Plan.later(roster("it").realm(), List.of("it", "legal"), List.of(), threshold, cards(names));
    }

    List<Path> deals(Plan plan) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Holder dealer : plan.dealers()) {
            boolean leaving =
                    plan.holders().stream().noneMatch(holder -> holder.pin().equals(dealer.pin()));
            files.add(write(dealer.name() + ".deal", at(dealer.name()).deal(plan, plan.id(), leaving)));
        }
        return files;
    }

    List<Path> confirmations(Plan plan, List<Path> deals) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Holder holder : plan.holders()) {
            files.add(write(holder.name() + ".confirmation", at(holder.name()).confirm(plan, plan.id(), deals)));
        }
        return files;
    }

    List<Path> run(Plan plan) throws IOException {
        List<Path> confirmations = confirmations(plan, deals(plan));
        for (Holder holder : plan.holders()) {
            at(holder.name()).activate(confirmations);
        }
        return confirmations;
    }

    static Statement read(CeremonyFile kind, Path file) throws IOException {
        return Statement.read(kind, List.of(file)).get(0);
    }

    /** The same file with one field changed, signed with that holder's key. */
    Path forge(CeremonyFile kind, Path file, String signer, String field, UnaryOperator<String> change)
            throws IOException {
        Map<String, String> fields = new String(Statement.textOf(read(kind, file).signed), UTF_8)
                .lines()
                .skip(1)
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(words -> words[0], words -> words[1]));
        fields.put(field, change.apply(fields.get(field)));
        return write(
                "forged." + kind.word(),
                kind.wrap(
                        SignedToken.sign(
                                kind.kind(), fields, file(signer).read().tlsKey()),
                        "of anyone"));
    }

    static List<Path> replacing(List<Path> files, int position, Path other) {
        List<Path> changed = new ArrayList<>(files);
        changed.set(position, other);
        return changed;
    }

    static void assertRefuses(String words, ThrowingCallable act) {
        assertFails(ErrorCode.BAD_CEREMONY, words, act);
    }

    static void assertFails(ErrorCode code, String words, ThrowingCallable act) {
        assertThatThrownBy(act)
                .hasMessageContaining(words)
                .extracting(thrown -> Failure.of(thrown).code())
                .isEqualTo(code);
    }
}

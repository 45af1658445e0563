package org.pairmail.engine.vault;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.pairmail.core.PairmailException;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.credentials.PassphraseStrength;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.device.Enrolment;
import org.pairmail.protocol.device.Enrolments;
import org.pairmail.support.PassphraseLock;

/** A file with a profile's enrolments and pinned realms, and no mail password, under a passphrase of its own. */
public final class KeyBackup {
    private static final String PURPOSE = "key backup";
    private static final int MAX_BYTES = 16 << 20;

    private KeyBackup() {}

    public static void write(Vault vault, Path file, char[] passphrase) throws IOException {
        PassphraseStrength.check(passphrase);
        VaultContents all = vault.contents();
        VaultContents keys = new VaultContents(
                all.version(),
                "",
                all.enrolments(),
                Map.of(),
                List.of(),
                all.realms(),
                Map.of(),
                VaultContents.Anonymity.NONE,
                Map.of(),
                List.of(),
                all.pinHistory());
        PrivateFiles.write(file, PassphraseLock.create(PURPOSE, passphrase).lock(Vault.JSON.writeValueAsBytes(keys)));
    }

    /** Adds to what the profile has, and takes nothing away. Returns the addresses whose keys the file held. */
    public static List<String> restore(Vault vault, Keyring keyring, Path file, char[] passphrase) throws IOException {
        byte[] locked;
        try (InputStream in = Files.newInputStream(file)) {
            locked = in.readNBytes(MAX_BYTES);
        }
        VaultContents saved =
                Vault.parse(PassphraseLock.of(PURPOSE, locked, passphrase).open(locked), PURPOSE);
        for (Enrolment old : saved.enrolments()) {
            vault.update(contents ->
                    contents.withEnrolments(restoring(old, saved.allEnrolments(), contents.allEnrolments(), keyring)));
        }
        keyring.others.restore(saved);
        return saved.enrolments().stream()
                .map(enrolment -> enrolment.device().address())
                .distinct()
                .toList();
    }

    /** A domain has one realm in use. So a backup from before a move only adds old keys, and one from after it brings the move along. */
    private static Enrolments restoring(Enrolment old, Enrolments saved, Enrolments held, Keyring keyring)
            throws PairmailException {
        Optional<Enrolment> same = held.withId(old.id());
        if (same.isPresent() || old.hasLeft()) {
            return held.with(same.map(own -> own.withKeysOf(old)).orElse(old));
        }
        Enrolments all = held;
        for (Enrolment rival : held.current()) {
            String realmId = rival.device().realmId();
            if (!realmId.equals(old.device().realmId())
                    && !Collections.disjoint(
                            keyring.realmIn(rival.realm()).domains(),
                            keyring.realmIn(old.realm()).domains())) {
                Optional<Enrolment> left = saved.finished().stream()
                        .filter(each ->
                                each.hasLeft() && each.device().realmId().equals(realmId))
                        .findFirst();
                if (left.isEmpty()) {
                    return held.with(old.leaving(firstEnrolledIn(rival)));
                }
                all = all.with(rival.leaving(Instant.ofEpochSecond(left.get().leftAt())));
            }
        }
        return all.with(old);
    }

    /** The nearest that this device knows to the time of the person's move. */
    private static Instant firstEnrolledIn(Enrolment enrolment) {
        return Instant.ofEpochSecond(Math.max(
                1,
                enrolment.memberStatus().devices().stream()
                        .mapToLong(MemberStatus.Peer::enrolled)
                        .reduce(enrolment.checkedAt(), Math::min)));
    }
}

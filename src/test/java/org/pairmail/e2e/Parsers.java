package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Options;
import org.pairmail.core.PairingHelper;
import org.pairmail.core.Realm;
import org.pairmail.core.Receipt;
import org.pairmail.core.SenderProof;
import org.pairmail.core.io.Primitives;
import org.pairmail.core.io.SavedText;
import org.pairmail.core.keywords.KeywordKey;
import org.pairmail.core.keywords.KeywordSecret;
import org.pairmail.core.keywords.Tags;
import org.pairmail.core.keywords.Trapdoor;
import org.pairmail.core.mix.ElGamalMixnet;
import org.pairmail.core.mix.EsebmMixnet;
import org.pairmail.core.mix.Fragment;
import org.pairmail.core.mix.Mixnet;
import org.pairmail.core.mix.PadRegistration;
import org.pairmail.core.mix.Route;
import org.pairmail.core.mix.RsaMixnet;
import org.pairmail.engine.mail.Mailto;
import org.pairmail.engine.mail.Recipients;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.gateway.config.GatewayFolder;
import org.pairmail.gateway.xcrypt.SharedSecrets;
import org.pairmail.gateway.xcrypt.Suite;
import org.pairmail.gateway.xcrypt.XcryptHandshake;
import org.pairmail.kdc.staff.StaffList;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.MailHeaders;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.mix.Cascade;

/**
 * Each parser that takes a stranger's bytes, as a target for Jazzer and for {@code ParsersIT}. It may refuse with an
 * IOException, and with nothing else. src/test/fuzz runs it, so it uses no test library.
 */
public final class Parsers {
    private static final Path ROOT = Path.of(System.getProperty("pairmail.root"));
    private static final Path VECTORS = ROOT.resolve("core/src/test/resources/vectors/envelope/a512");
    private static final Path FIXTURES = ROOT.resolve("src/test/resources/fixtures");
    private static final Options WEAK = Options.defaults().allowingWeakCurves();
    private static Target chosen;

    interface Parser {
        void parse(byte[] input) throws IOException;
    }

    record Target(List<byte[]> seeds, Parser parser) {
        void run(byte[] input) {
            try {
                parser.parse(input);
            } catch (IOException refusal) {
                requireNonNull(refusal.getMessage(), "a refusal names its cause");
            }
        }
    }

    private Parsers() {}

    private static List<byte[]> files(Path folder, String... names) throws IOException {
        List<byte[]> contents = new ArrayList<>();
        for (String name : names) {
            contents.add(Files.readAllBytes(folder.resolve(name)));
        }
        return contents;
    }

    private static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    static Map<String, Target> all() throws IOException {
        MemberKey bob = MemberKey.read(VECTORS.resolve("bob.key"), WEAK);
        Path scratch = Files.createTempDirectory("pairmail-fuzz-");
        scratch.toFile().deleteOnExit();
        scratch.resolve("gateway.conf").toFile().deleteOnExit();
        Map<String, Target> all = new LinkedHashMap<>();
        all.put(
                "envelopes",
                new Target(
                        files(VECTORS, "one-recipient.pairmail", "guest.pairmail"),
                        input -> Opener.with(bob)
                                .open(new ByteArrayInputStream(input), OutputStream.nullOutputStream())));
        all.put("mails", new Target(files(FIXTURES, "0.1.0/mail.eml"), input -> {
            Envelopes.labelsIn(ByteBuffer.wrap(input));
            ShownMail mail = ShownMail.unprotected(input);
            List.of(
                    mail.subject(),
                    mail.people("From"),
                    mail.readableText(),
                    mail.attachments(),
                    mail.content().headers().soleAuthor());
        }));
        all.put("keys", new Target(files(VECTORS, "bob.key", "example.realm"), input -> {
            Realm.parse(SavedText.decode(input), WEAK);
            MemberKey.parse(SavedText.decode(input), WEAK);
        }));
        all.put(
                "typed",
                new Target(
                        Stream.concat(
                                        files(FIXTURES, "0.1.0/invitation.txt").stream(),
                                        texts("Ann <ann@bücher.example>; b@c.test", "?to=a@b&subject=%41").stream())
                                .toList(),
                        input -> {
                            String text = new String(input, UTF_8);
                            Mailto.draftOf(Mailto.SCHEME + text);
                            if (text.contains("invite")) {
                                Invitation.parse(text);
                            } else {
                                Recipients.parse(text);
                            }
                        }));
        all.put("proofs", proofs());
        all.put("staff", staff());
        all.put("imap", new Target(texts(ImapTargets.COMMANDS), ImapTargets::commands));
        all.put("imap-mails", new Target(texts(ImapTargets.MAIL), ImapTargets::mail));
        all.put("keywords", keywords());
        all.put("xcrypt", xcrypt());
        all.put("packets", packets(bob.realm()));
        all.put(
                "settings",
                new Target(
                        files(FIXTURES, "0.1.0-gateway/gateway/gateway.conf", "0.1.0-gateway/office.cascade"),
                        input -> {
                            if (input.length > 0
                                    && input[0] == 'p'
                                    && SavedText.decode(input).contains("cascade 1")) {
                                Cascade.parse(SavedText.decode(input));
                            } else {
                                Files.write(scratch.resolve("gateway.conf"), input);
                                new GatewayFolder(scratch).config();
                            }
                        }));
        return all;
    }

    /** The input is the field's value, or else the proof's bytes, since few changes to base64 would get past its decoder. */
    private static Target proofs() throws IOException {
        Path vectors = ROOT.resolve("core/src/test/resources/vectors/sender-proof");
        Realm partner = Realm.read(vectors.resolve("partner.realm"), WEAK);
        ByteArrayOutputStream mail = new ByteArrayOutputStream();
        Receipt envelope = Opener.with(MemberKey.read(vectors.resolve("bob.key"), WEAK))
                .open(new ByteArrayInputStream(Files.readAllBytes(vectors.resolve("good.pairmail"))), mail);
        String value = MailHeaders.ifWithinLimit(mail.toByteArray())
                .orElseThrow()
                .raw(SenderProof.FIELD)
                .get(0);
        byte[] good = Base64.getMimeDecoder().decode(value);
        return new Target(List.of(good, value.getBytes(UTF_8)), input -> {
            SenderProof.parse(new String(input, UTF_8)).ifPresent(SenderProof::sender);
            boolean holds = SenderProof.parse(Base64.getEncoder().encodeToString(input))
                    .filter(proof -> proof.holdsFor(envelope, partner))
                    .isPresent();
            if (holds != Arrays.equals(input, good)) {
                throw new IllegalStateException("only the true proof holds");
            }
        });
    }

    private static Target staff() {
        return new Target(
                texts("Name;E-mail\r\n\"Archer, Ann\";ann@example.test\r\n", "bob@example.test\n"),
                input -> StaffList.read(
                        new ByteArrayInputStream(input), Optional.empty(), Optional.empty(), Optional.empty()));
    }

    private static Target keywords() throws IOException {
        List<byte[]> seeds = files(
                FIXTURES.resolve("0.1.0-gateway"),
                "auditor.public",
                "auditor.secret",
                "monday.tags",
                "failure.trapdoor");
        Tags tags = Tags.decode(seeds.get(2));
        Trapdoor trapdoor = Trapdoor.decode(seeds.get(3));
        return new Target(seeds, given -> {
            // With a right checksum, or nothing would get past it.
            byte[] input = Arrays.copyOf(given, Math.max(14, given.length));
            CRC32 crc = new CRC32();
            crc.update(input, 0, input.length - 4);
            ByteBuffer.wrap(input).putInt(input.length - 4, (int) crc.getValue());
            switch (input[5]) {
                case 'U' -> KeywordKey.decode(input).tag(List.of(), 1, new byte[32]);
                case 'E' -> KeywordSecret.decode(input);
                case 'A' -> trapdoor.matches(Tags.decode(input));
                default -> Trapdoor.decode(input).matches(tags);
            }
        });
    }

    private static Target xcrypt() {
        String value = "Ag".repeat(21) + "A=";
        SharedSecrets secrets = new SharedSecrets(Clock.systemUTC());
        return new Target(
                texts(
                        "XCRYPT x25519-aes256gcm_1.0 " + value + " " + value + "\nXCRYPT OK " + value,
                        "250 XCRYPT " + value + " " + value + "\n250 XCRYPT OK",
                        "XCRYPT arrsyfor_1.0 " + "Ag".repeat(64) + " AAAAAAAAAAAAAA==\nXCRYPT OK"),
                input -> {
                    Deque<String> lines =
                            new ArrayDeque<>(new String(input, UTF_8).lines().toList());
                    XcryptHandshake exchange = new XcryptHandshake(
                            secrets,
                            new XcryptHandshake.Lines() {
                                @Override
                                public String read() {
                                    return Objects.requireNonNullElse(lines.poll(), "");
                                }

                                @Override
                                public void write(String line) {}

                                @Override
                                public boolean hasUnread() {
                                    return !lines.isEmpty();
                                }
                            },
                            new byte[0]);
                    if (String.valueOf(lines.peek()).startsWith("X")) {
                        exchange.asServer(lines.poll(), Suite.all());
                    } else {
                        exchange.asClient(Suite.all().get(0), "");
                    }
                    Suite.all()
                            .get(0)
                            .decrypting(new ByteArrayInputStream(input), new byte[32])
                            .readAllBytes();
                });
    }

    /** With small keys. A gateway has checked a packet's size before it is peeled. */
    private static Target packets(Realm realm) throws IOException {
        List<Parser> parsers = new ArrayList<>();
        List<byte[]> seeds = new ArrayList<>();
        for (Mixnet mixnet : List.of(
                new RsaMixnet(1024),
                new PadRegistration(1024),
                new EsebmMixnet(1024),
                new ElGamalMixnet(org.bouncycastle.crypto.agreement.DHStandardGroups.rfc2409_768.getP()))) {
            Mixnet.Keys keys = mixnet.newKeys(new byte[0]);
            Route route = new Route("id", 0, List.of(keys.publicKey(), keys.publicKey()));
            byte[] packet = mixnet.wrap(route, new byte[40], new byte[32]);
            for (int hop = 0; hop < 2; hop++) {
                Mixnet.Peeler peeler = mixnet.peeler(route, hop, keys.secret(), 40, tag -> Optional.empty());
                int size = mixnet.packetBytes(hop, 2, 40);
                seeds.add(Primitives.join(new byte[] {(byte) parsers.size()}, packet));
                parsers.add(input -> peeler.peel(Arrays.copyOf(input, size)));
                packet = peeler.peel(Arrays.copyOf(packet, size))
                        .map(Mixnet.Peeled::inner)
                        .orElse(packet);
            }
        }
        seeds.add(Primitives.join(
                new byte[] {(byte) parsers.size()},
                Arrays.copyOf(Fragment.cut("a@b", new byte[9]).get(0), 80)));
        parsers.add(input -> Fragment.in(Arrays.copyOf(input, Fragment.PAYLOAD_BYTES))
                .filter(fragment -> fragment.needed() == 1)
                .map(fragment -> Fragment.joined(List.of(fragment))));
        seeds.add(new byte[] {(byte) parsers.size()});
        parsers.add(PairingHelper.computing(realm)::answer);
        return new Target(seeds, input -> {
            if (input.length > 0) {
                parsers.get(Math.floorMod(input[0], parsers.size())).parse(Arrays.copyOfRange(input, 1, input.length));
            }
        });
    }

    /** The arguments are a target's name, and the folder for its seeds. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        chosen = all().get(arguments[0]);
        for (int i = 0; i < chosen.seeds.size(); i++) {
            Files.write(Path.of(arguments[1], "seed" + i), chosen.seeds.get(i));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        chosen.run(input);
    }
}

package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.pairmail.e2e.MailCase.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.benchmarks.processes.Thunderbird;
import org.pairmail.core.Curve;
import org.pairmail.engine.compose.DraftSession;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Progress;

/** Mail programs that we did not write use Ann's bridge, which stands on Postfix and Dovecot. */
class BridgeClientsIT {
    private static final String[] SECRETS = {
        "Harbour merger",
        "quayside",
        "wharfage",
        "Leftovers",
        "Agreed at noon",
        "unfinished thought",
        "Half written",
        "figures.txt",
        "From the terminal",
        "Kept by mbsync"
    };

    @TempDir
    static Path folder;

    private static MailServer mail;
    private static KeyServer kdc;
    private static Person bob;
    private static BridgeProcess bridge;

    @BeforeAll
    static void start() throws Exception {
        mail = new MailServer();
        kdc = new KeyServer(folder, "example.test", Curve.A512, Optional.empty());
        kdc.enrol("ann", mail).close();
        bob = kdc.enrol("bob", mail);
        DraftSession session = bob.begin(Draft.of("ann@example.test", "Harbour merger", "Grüße from the quayside."));
        Path figures = Files.writeString(folder.resolve("figures.txt"), "wharfage 4711");
        session.send(
                bob.address(),
                session.start().withAttachments(List.of(session.attach(figures, Progress.none()))),
                false,
                false,
                Progress.none());
        mail.awaitInbox("ann", 1);
        bridge = new BridgeProcess(
                new Cli(folder).with("PAIRMAIL_HOME", kdc.profile("ann").folder()));
    }

    @AfterAll
    static void stop() throws Exception {
        try (MailServer server = mail;
                KeyServer keys = kdc;
                Person person = bob;
                BridgeProcess running = bridge) {
            if (running != null) {
                running.close();
                Disk.assertHoldsNone(server.folder.resolve("mail"), SECRETS);
                Disk.assertHoldsNone(keys.profile("ann").folder(), SECRETS);
            }
        }
    }

    private static void awaitAtTheServer(String box, int count) throws Exception {
        await(
                box,
                () -> mail.doveadm("ann", "mailbox list").lines().anyMatch(box::equals)
                        && mail.count("ann", box, "ALL") == count);
    }

    private static String run(String input, String... command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("HOME", folder.toString());
        return Run.of(builder, input.getBytes(UTF_8)).succeeds().text();
    }

    @Test
    void thunderbirdDoesADaysWork(@TempDir Path home) throws Exception {
        bob.send(Draft.of("ann@example.test", "Leftovers 1", "to be filed"));
        bob.send(Draft.of("ann@example.test", "Leftovers 2", "to be deleted"));
        Needs.program("thunderbird", "thunderbird");
        String steps = Files.readString(
                Path.of(getClass().getResource("/thunderbird/steps.js").toURI()));
        try (Thunderbird thunderbird = new Thunderbird(home, steps)) {
            String certificate = Files.readString(Path.of(bridge.get("certificate")));
            thunderbird.step("addAccount", bridge.settings, certificate.replaceAll("-----.*-----|\\s", ""));

            JsonNode read = thunderbird.step("read", "Harbour merger");
            assertThat(read.get("author").asText()).contains("bob@example.test");
            assertThat(read.get("status").asText()).startsWith("verified");
            assertThat(read.get("text").asText()).contains("Grüße from the quayside.");
            assertThat(read.get("attachments").toString()).isEqualTo("{\"figures.txt\":\"wharfage 4711\"}");
            assertThat(thunderbird.step("search", "quayside").toString()).isEqualTo("[\"Harbour merger\"]");

            thunderbird.step("reply", "Harbour merger", "Agreed at noon");
            await("the reply", () -> bob.lines("inbox").contains("VERIFIED Re: Harbour merger"));
            assertThat(bob.found("noon quayside")).containsExactly("Re: Harbour merger");

            thunderbird.step("saveDraft", "bob@example.test", "Half written", "an unfinished thought");
            thunderbird.step("moveToNewFolder", "Leftovers 1", "Projects");
            thunderbird.step("remove", "Leftovers 2");
            for (String box : List.of("Drafts", "Projects", "Trash")) {
                awaitAtTheServer(box, 1);
            }
            assertThat(thunderbird.step("subjectsIn", "SentMail"))
                    .filteredOn(subject -> subject.asText().equals("Harbour merger"))
                    .hasSize(1);
        }
        Disk.assertHoldsNone(home, "from the quayside", "wharfage");
    }

    @Test
    void imaplibReadsTheMailInside() throws Exception {
        Needs.program("python3", "python3");
        String script = """
                import email, email.policy, imaplib, ssl, sys, time
                port, certificate, user, password = sys.argv[1:]
                imap = imaplib.IMAP4("127.0.0.1", int(port))
                imap.starttls(ssl.create_default_context(cafile=certificate))
                imap.login(user, password)
                imap.select("INBOX")
                while not (found := imap.uid("SEARCH", "BODY", "quayside")[1][0]):
                    time.sleep(0.1)
                head, raw = imap.uid("FETCH", found, "(RFC822.SIZE BODY.PEEK[])")[1][0]
                mail = email.message_from_bytes(raw, policy=email.policy.default)
                print(mail["Subject"], b"RFC822.SIZE %d " % len(raw) in head, next(mail.iter_attachments()).get_payload(decode=True))
                """;
        assertThat(run(
                        script,
                        "python3",
                        "-",
                        bridge.get("imapPort"),
                        bridge.get("certificate"),
                        bridge.get("user"),
                        bridge.get("password")))
                .isEqualTo("Harbour merger True b'wharfage 4711'\n");
    }

    @Test
    void mbsyncSyncsBothWays() throws Exception {
        Needs.program("mbsync", "isync");
        Path kept = Files.createDirectories(folder.resolve("maildir/Kept/new"));
        Files.createDirectories(kept.resolveSibling("cur"));
        Files.createDirectories(kept.resolveSibling("tmp"));
        Files.writeString(kept.resolve("1"), "From: zoe@elsewhere.test\nSubject: Kept by mbsync\n\nwharfage\n");
        Files.writeString(folder.resolve(".mbsyncrc"), """
                IMAPStore far
                Host localhost
                Port %s
                User %s
                Pass %s
                SSLType STARTTLS
                SystemCertificates no
                CertificateFile %s

                MaildirStore near
                Path ~/maildir/
                Inbox ~/maildir/INBOX

                Channel all
                Far :far:
                Near :near:
                Patterns INBOX Kept
                Create Both
                """.formatted(
                        bridge.get("imapPort"), bridge.get("user"), bridge.get("password"), bridge.get("certificate")));
        await("the opened mail", () -> {
            run("", "mbsync", "all");
            try (Stream<Path> files = Files.walk(folder.resolve("maildir/INBOX"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    if (Files.readString(file).contains("Subject: Harbour merger")) {
                        return true;
                    }
                }
                return false;
            }
        });
        awaitAtTheServer("Kept", 1);
    }

    @Test
    void neoMuttSendsSealedMail() throws Exception {
        Needs.program("neomutt", "neomutt");
        Files.writeString(folder.resolve("neomuttrc"), """
                set from=%1$s imap_user=%1$s imap_pass=%2$s smtp_user=%1$s smtp_pass=%2$s
                set ssl_force_tls=yes ssl_ca_certificates_file=%3$s certificate_file=%3$s
                set folder=imap://localhost:%4$s/ record=+Sent smtp_url=smtp://localhost:%5$s/
                """.formatted(
                        bridge.get("user"),
                        bridge.get("password"),
                        bridge.get("certificate"),
                        bridge.get("imapPort"),
                        bridge.get("smtpPort")));
        run("wharfage\n", "neomutt", "-n", "-F", "neomuttrc", "-s", "From the terminal", "bob@example.test");
        await("the mail", () -> bob.lines("inbox").contains("VERIFIED From the terminal"));
    }
}

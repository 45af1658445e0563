package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.support.Server;
import org.pairmail.mailclient.service.Account;
import org.pairmail.mailclient.service.Box;
import org.pairmail.mailclient.service.Draft;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Protection;
import org.pairmail.mailclient.service.SendReport;
import org.pairmail.mailclient.service.ShownMail;
import org.pairmail.mailclient.service.Summary;

/** The services under the app and the commands, over Postfix and Dovecot, when things go less than well. */
class MailServiceIT {
    private MailServer mail;
    private KeyServer kdc;
    private MailService ann;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        mail = new MailServer();
        kdc = new KeyServer(folder);
        ann = kdc.enrol("ann", mail);
    }

    @AfterEach
    void stop() throws Exception {
        if (mail != null) {
            ann.close();
            kdc.close();
            mail.close();
        }
    }

    private static Draft draft(String to, String bcc, String subject) {
        return new Draft("", to, "", bcc, subject, "text", List.of(), List.of());
    }

    private void setAccount(Server imap, Server smtp, String password, String authorities) throws IOException {
        ann.setAccount(new Account("ann@example.test", "", "ann@example.test", password, imap, smtp, authorities));
    }

    @Test
    void anUntrustedOrMisnamedServerAndAWrongPasswordChangeNothing() throws IOException {
        Account good = ann.account().orElseThrow();
        String ca = good.authorities();

        assertThat(codeOf(() -> setAccount(good.imap(), good.smtp(), "wrong", ca)))
                .isEqualTo("login-refused");
        assertThat(codeOf(() -> setAccount(good.imap(), good.smtp(), good.password(), "")))
                .isEqualTo("untrusted-server");
        for (String service : List.of("imaps", "imap", "smtps", "submission")) {
            Server real = Server.imap(mail.at(service), Optional.empty());
            try (Relay relay = Relay.from("127.0.0.2", real.port())) {
                Server misnamed = new Server(
                        "127.0.0.2",
                        relay.port(),
                        service.endsWith("s") ? Server.Security.TLS : Server.Security.STARTTLS);
                boolean imap = service.startsWith("imap");

                assertThat(codeOf(() -> setAccount(
                                imap ? misnamed : good.imap(), imap ? good.smtp() : misnamed, good.password(), ca)))
                        .as(service)
                        .isEqualTo("untrusted-server");
            }
        }
        assertThat(ann.account()).hasValue(good);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"* OK [CAPABILITY IMAP4rev1 AUTH=PLAIN] hi", "* PREAUTH [CAPABILITY IMAP4rev1] hi", "220 hi"})
    void aServerThatOffersNoStartTlsGetsNoLogin(String greeting) throws IOException {
        Account good = ann.account().orElseThrow();
        List<String> heard = Collections.synchronizedList(new ArrayList<>());
        try (Relay plain = new Relay(new ServerSocket(0, 8, InetAddress.getLoopbackAddress()), client -> {
            PrintStream out = new PrintStream(client.getOutputStream(), true, US_ASCII);
            out.print(greeting + "\r\n");
            new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII))
                    .lines()
                    .forEach(line -> {
                        heard.add(line);
                        out.print(
                                greeting.startsWith("220")
                                        ? "250-hi\r\n250 AUTH PLAIN\r\n"
                                        : line.split(" ")[0] + " OK\r\n");
                    });
        })) {
            Server stripped = new Server("127.0.0.1", plain.port(), Server.Security.STARTTLS);
            boolean imap = greeting.startsWith("*");

            assertThatThrownBy(() -> setAccount(
                            imap ? stripped : good.imap(),
                            imap ? good.smtp() : stripped,
                            good.password(),
                            good.authorities()))
                    .hasMessageContaining("STARTTLS");
        }
        assertThat(heard).noneMatch(line -> line.contains("AUTH") || line.contains("LOGIN"));
    }

    @Test
    void oneRecipientWhoCannotBeReachedSafelyStopsTheWholeMail() throws Exception {
        assertThat(codeOf(() -> ann.send(draft("bob@example.test", "carol@example.org", "no"))))
                .isEqualTo("outside-realm");
        assertThat(codeOf(() -> ann.send(draft("bob@example.test, jörg@example.test", "", "no"))))
                .isEqualTo("send-refused");
        assertThat(codeOf(() -> ann.send(draft("", "", "no")))).isEqualTo("bad-address");
        assertThat(ann.list(Box.SENT, 10).rows()).isEmpty();

        ann.send(draft("bob@example.test", "", "yes"));
        mail.awaitInbox("bob", 1);
    }

    @Test
    void aRefusedBlindCopyIsReportedAndTheOthersGoOut() throws Exception {
        // Postfix takes no address that begins with a hyphen.
        SendReport report = ann.send(draft("bob@example.test", "-x@example.test, dave@example.test", "hi"));

        assertThat(report.reached()).containsExactly("bob@example.test", "dave@example.test");
        assertThat(report.missed()).containsOnlyKeys("-x@example.test");
        mail.awaitInbox("dave", 1);
        assertThat(ann.list(Box.SENT, 10).rows()).hasSize(1);
    }

    @Test
    void aBounceShowsAsABounceAndNotAsOnesOwnMail() throws Exception {
        ann.send(draft("bob@example.test", "", "lost"));
        String returned = Files.readString(mail.awaitInbox("bob", 1).get(0));
        ann.list(Box.INBOX, 1);
        mail.plant(
                "ann",
                "From: MAILER-DAEMON@example.test\nContent-Type: multipart/report; boundary=r\n\n--r\n\nUser unknown\n"
                        + "--r\nContent-Type: message/rfc822\n\n" + returned + "\n--r--\n",
                Instant.now());

        ShownMail bounce = ann.read(ann.idOf(Box.INBOX, 1));

        assertThat(bounce.readableText()).isEqualTo("User unknown");
        assertThat(bounce.protection().level()).isEqualTo(Protection.Level.NOT_ENCRYPTED);
    }

    @Test
    void keysOfOtherPeriodsAreFetchedAheadAndOnDemand() throws Exception {
        Realm realm = kdc.master.realm();
        long first = realm.periodAt(kdc.clock.now);
        ann.send(draft("bob@example.test", "", "old"));
        mail.awaitInbox("bob", 1);

        kdc.clock.now = realm.periodStart(first + 3).minus(Duration.ofDays(1));
        try (MailService bob = kdc.enrol("bob", mail)) {
            assertThat(ann.keyring().renew()).isEmpty();
            kdc.stop();
            kdc.clock.now = realm.periodStart(first + 3);
            ann.send(draft("bob@example.test", "", "new"));
            mail.awaitInbox("bob", 2);

            List<Summary> rows = bob.list(Box.INBOX, 10).rows();
            assertThat(rows).extracting(Summary::subject).containsExactly("new", "[...]");
            assertThat(bob.read(rows.get(1).id()).protection().detail()).contains("period " + first, "did not answer");

            kdc.start();
            kdc.clock.now = kdc.clock.now.plusSeconds(60);
            assertThat(bob.read(rows.get(1).id()).subject()).isEqualTo("old");
        }
        kdc.stop();
        kdc.clock.now = realm.periodStart(first + 4);
        assertThat(codeOf(() -> ann.send(draft("bob@example.test", "", "no")))).isEqualTo("missing-period-key");
        try (MailService again = kdc.profile("bob").unlock(KeyServer.PASSPHRASE)) {
            assertThat(again.list(Box.INBOX, 10).rows())
                    .extracting(Summary::subject)
                    .containsExactly("new", "old");
        }
    }

    @Test
    void eachMailGetsItsOwnStatusAndNoneBlocksTheFolder() throws Exception {
        ann.send(draft("ann@example.test", "", "fresh"));
        String sealed = Files.readString(mail.awaitInbox("ann", 1).get(0));
        mail.plant("ann", sealed, Instant.now().plus(Duration.ofDays(38)));
        mail.plant("ann", sealed.substring(0, sealed.length() - 200), Instant.now());
        mail.plant("ann", "Content-Type: message/rfc822\n\n".repeat(100), Instant.now());
        mail.plant("ann", "From: boss@example.test\nSubject: large\n\n" + "words\n".repeat(100_000), Instant.now());

        List<Summary> rows = ann.list(Box.INBOX, 10).rows();

        assertThat(rows)
                .extracting(row -> row.level() + " " + row.subject())
                .containsExactlyInAnyOrder(
                        "VERIFIED fresh", "UNVERIFIED fresh", "UNREADABLE [...]", "UNREADABLE ", "NOT_ENCRYPTED large");
        assertThat(rows).allMatch(Summary::unread);
        for (Summary row : rows) {
            assertThat(ann.read(row.id()).protection().level()).isEqualTo(row.level());
        }
        assertThat(ann.list(Box.INBOX, 10).rows())
                .allMatch(row -> row.unread() == (row.level() == Protection.Level.UNREADABLE));
        assertThat(ann.list(Box.INBOX, 4).hasOlder()).isTrue();
    }
}

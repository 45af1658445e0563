package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.KeyServer.codeOf;

import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.Sealer;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.RealmOffer;
import org.pairmail.engine.vault.SelfEnrolment;
import org.pairmail.kdc.CodeMailer;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.plugin.MailSealer;
import org.pairmail.serving.OwnCertificate;
import org.pairmail.support.MailEndpoint;
import org.pairmail.support.TrustedCertificates;

/** What the key server's features mean for mail, over Postfix and Dovecot. */
class OrganisationIT {
    @TempDir
    Path folder;

    private MailServer mail;
    private KeyServer kdc;
    private Person ann;

    @BeforeEach
    void start() throws Exception {
        mail = new MailServer();
        kdc = new KeyServer(folder, "example.test", Curve.A512, Optional.empty());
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

    private static Draft draft(String from, String to, String subject) {
        return Draft.of(to, subject, "text").withFrom(from);
    }

    private String sealedBy(Sealer sealer, String from, String to) throws Exception {
        MimeMessage message = new MimeMessage(
                (Session) null,
                new ByteArrayInputStream(
                        ("From: " + from + "\r\nTo: " + to + "\r\nSubject: " + to + "\r\n\r\ntext").getBytes(UTF_8)));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        MailSealer.using(sealer).seal(message).deliveries().get(0).message().writeTo(out);
        return out.toString(UTF_8);
    }

    private Sealer sealerOf(String address, long period) throws IOException {
        return Sealer.from(kdc.master.issue(Address.parse(address), period))
                .withClock(Clock.fixed(kdc.master.realm().periodStart(period), ZoneOffset.UTC));
    }

    @Test
    void aDeviceLearnsOfAddressesAddedSinceItsEnrolment() throws Exception {
        kdc.grants().alias(kdc.address("boss"), kdc.address("ann"));
        kdc.grants().share(kdc.address("desk"), List.of(kdc.address("ann")));
        kdc.invitePartner("pat@partner.test");
        for (String to : List.of("boss", "desk", "ann+news", "bob+ann")) {
            mail.plant(
                    "ann",
                    sealedBy(sealerOf("pat@partner.test", kdc.period()), "pat@partner.test", to + "@example.test"),
                    Instant.now());
        }
        mail.plant(
                "ann",
                sealedBy(sealerOf("ray@partner.test", kdc.period()), "ray@partner.test", "ann@example.test"),
                Instant.now());

        assertThat(ann.lines("inbox"))
                .containsExactlyInAnyOrder(
                        "VERIFIED boss@example.test",
                        "VERIFIED desk@example.test",
                        "VERIFIED ann+news@example.test",
                        "UNREADABLE [...]",
                        "UNVERIFIED ann@example.test");

        ann.send(draft("desk@example.test", "ann@example.test", "as the desk"));
        mail.awaitInbox("ann", 6);
        assertThat(ann.read("as the desk").protection().detail()).isEqualTo("it was sealed by desk@example.test");
        assertThat(codeOf(() -> ann.send(draft("bob@example.test", "ann@example.test", "no"))))
                .isEqualTo("not-yours");
    }

    @Test
    void aWrongClockIsBorneOnlyWhileSmall() throws Exception {
        long next = kdc.period() + 1;
        kdc.moveTo(next, 0);
        KeyServer.SettableClock own = new KeyServer.SettableClock();
        own.now = kdc.clock.now.minus(Duration.ofMinutes(5));
        try (Person bob =
                KeyServer.enrol(new Profile(folder.resolve("bob"), KeyServer.OPTIONS, own), kdc.invite("bob"), mail)) {
            bob.send(draft("", "ann@example.test", "five minutes slow"));
            mail.awaitInbox("ann", 1);
            assertThat(ann.read("five minutes slow")
                            .opened()
                            .orElseThrow()
                            .receipt()
                            .period())
                    .isEqualTo(next);

            own.now = kdc.clock.now.minus(Duration.ofDays(3));
            assertThatThrownBy(() -> bob.send(draft("", "ann@example.test", "no")))
                    .hasMessageContaining("clock is 3 days behind");
            own.now = kdc.clock.now.plus(Duration.ofDays(90));
            assertThatThrownBy(() -> bob.send(draft("", "ann@example.test", "no")))
                    .hasMessageContaining("clock is 90 days ahead");
            assertThat(bob.service().keyring.renew())
                    .extracting(failure -> failure.code().toString())
                    .containsExactly("wrong-clock");
        }
        mail.plant(
                "ann",
                sealedBy(sealerOf("bob@example.test", next + 5), "bob@example.test", "ann@example.test"),
                Instant.now());
        assertThat(ann.read("[...]").protection().detail()).contains("sender's clock is probably ahead");
    }

    @Test
    void aPinnedOrganisationIsWrittenToAsAGuest() throws Exception {
        // The mail server takes only example.test, so that is the other organisation's domain here.
        try (KeyServer home = new KeyServer(folder.resolve("home"), "home.test", Curve.A512, Optional.empty());
                MailService hal = MailService.create(home.profile("hal"), KeyServer.PASSPHRASE)) {
            hal.keyring.enrol(home.invite("hal"), "");
            hal.accounts.save(mail.account("hal@example.test"));
            Person writer = new Person(hal);
            Draft outgoing = draft("hal@home.test", "ann@example.test", "from outside");
            assertThat(codeOf(() -> writer.send(outgoing))).isEqualTo("outside-realm");
            int logged = kdc.audit().size();

            RealmOffer offer = RealmOffer.from(kdc.url().toString(), "", KeyServer.OPTIONS);
            assertThat(offer.authenticated()).isFalse();
            assertThat(offer.hasFingerprint(
                            RealmOffer.grouped(kdc.master.realm()).toUpperCase(Locale.ROOT)))
                    .isTrue();
            assertThat(codeOf(() -> hal.keyring.pin(offer.realm().withDomains(List.of("example.test", "home.test")))))
                    .isEqualTo("realm-conflict");
            hal.keyring.pin(offer.realm());
            writer.send(outgoing);

            assertThat(kdc.audit()).hasSize(logged);
            mail.awaitInbox("ann", 1);
            assertThat(ann.lines("inbox")).containsExactly("GUEST from outside");
            assertThat(writer.lines("sent")).containsExactly("VERIFIED from outside");

            home.stop();
            Files.writeString(home.realmFile(), "domain example.test\ndomain new.test\n", StandardOpenOption.APPEND);
            home.start();
            hal.keyring.memberships().get(0).refresh();
            assertThat(hal.keyring.memberships().get(0).realm().domains()).containsExactly("home.test", "new.test");
        }
    }

    @Test
    void aSecondRealmCannotTakeOverAddressesOfTheFirst() throws Exception {
        Keyring keyring = ann.service().keyring;
        try (KeyServer rival = new KeyServer(folder.resolve("rival"), "example.test", Curve.A512, Optional.empty());
                KeyServer other = new KeyServer(folder.resolve("other"), "other.test", Curve.A512, Optional.empty())) {
            assertThat(codeOf(() -> keyring.enrol(rival.invite("ann"), ""))).isEqualTo("unconfirmed");
            keyring.enrol(other.invitePartner("ann@example.test"), "");

            ann.send(draft("", "ann@example.test", "still at home"));
            mail.awaitInbox("ann", 1);
            assertThat(ann.read("still at home")
                            .opened()
                            .orElseThrow()
                            .receipt()
                            .realm()
                            .id())
                    .isEqualTo(kdc.master.realm().id());
            mail.plant(
                    "ann",
                    sealedBy(
                            Sealer.from(other.master
                                    .withDomains(List.of("example.test"))
                                    .issue(kdc.address("boss"), other.period())),
                            "boss@example.test",
                            "ann@example.test"),
                    Instant.now());
            assertThat(ann.lines("inbox")).contains("UNVERIFIED ann@example.test");
        }
    }

    @Test
    void aMailServerThatCannotSendCodesIsRefusedWithWhatToChange() throws Exception {
        String authorities = TrustedCertificates.read(mail.authority());
        MailEndpoint secure = MailEndpoint.smtp(mail.at("smtps"), Optional.empty());
        MailEndpoint upgrading = MailEndpoint.smtp(mail.at("submission"), Optional.empty());
        Map<CodeMailer, String> advice = Map.of(
                new CodeMailer(secure, false, "kdc@example.test", "", "", ""), "with --ca",
                new CodeMailer(upgrading, false, "kdc@example.test", "", "", authorities), "try --security starttls",
                new CodeMailer(secure, false, "kdc@example.test", "kdc@example.test", "wrong", authorities),
                        "check --user");

        advice.forEach((mailer, words) -> assertThatThrownBy(mailer::check).hasMessageContaining(words));
    }

    @Test
    void selfServiceEnrolsOnlyAFirstDevice() throws Exception {
        SelfEnrolment bob = SelfEnrolment.of(kdc.url().toString(), "Bob <BOB@example.test>");
        assertThat(codeOf(bob::requestCode)).isEqualTo("no-self-service");
        Cli cli = new Cli(folder).with("PAIRMAIL_MAIL_PASSWORD", MailServer.PASSWORD);
        assertThat(cli.run(
                                "kdc self-service on --allow-weak --dir kdc --from kdc@example.test --user kdc@example.test --smtp "
                                        + mail.at("smtps"),
                                "--ca",
                                mail.authority())
                        .succeeds()
                        .err())
                .contains("Warning", "your mail provider");
        kdc.invite("sue");
        kdc.revocations().setSuspended(kdc.address("sue"), true);
        kdc.invite("sam");
        kdc.grants().share(kdc.address("orders"), List.of(kdc.address("sam")));
        kdc.invite("lea");
        kdc.revocations().revokeAll(kdc.address("lea"));
        Set<String> replies = new HashSet<>();
        for (String address : List.of(
                "ann@example.test",
                "ann+x@example.test",
                "sue@example.test",
                "sam@example.test",
                "x@other.test",
                "lea@example.test",
                "eve%other.test@example.test",
                "BOB@example.test",
                "bob@example.test")) {
            replies.add(KeyServer.raw(kdc.url(), "POST", "/v1/codes", "", Map.of("address", address))
                    .text());
        }
        List<Path> arrived = mail.awaitInbox("bob", 2);
        String code = Files.readString(arrived.get(0))
                .lines()
                .filter(line -> line.matches(" +[A-Z2-7-]{55}"))
                .findFirst()
                .orElseThrow()
                .strip();

        assertThat(replies).hasSize(1);
        assertThat(kdc.audit())
                .filteredOn(entry -> entry.detail().startsWith("by mail"))
                .extracting(AuditEntry::address)
                .containsOnly("bob@example.test");
        try (KeyServer impostor =
                new KeyServer(folder.resolve("impostor"), "example.test", Curve.A512, Optional.empty())) {
            assertThat(codeOf(() -> SelfEnrolment.of(impostor.url().toString(), "bob@example.test")
                            .withCode(code, KeyServer.OPTIONS)))
                    .isEqualTo("untrusted-server");
        }
        assertThat(cli.run(
                                "enrol --allow-weak --address bob@example.test --kdc " + kdc.url(),
                                code.toLowerCase(Locale.ROOT).replace('-', ' '))
                        .succeeds()
                        .text())
                .startsWith("Enrolled bob@example.test");
        assertThat(codeOf(
                        () -> KeyServer.enrolDevice(bob.withCode(Files.readString(arrived.get(1)), KeyServer.OPTIONS))))
                .isEqualTo("refused");
        bob.requestCode();
        assertThat(codeOf(bob::requestCode)).isEqualTo("rate-limited");

        kdc.clock.now = Instant.now().plus(Duration.ofDays(30));
        assertThat(codeOf(bob::requestCode)).isEqualTo("no-self-service");
    }

    @Test
    void theAdministratorsCertificateIsRenewedWithoutInterruption() throws Exception {
        String first = newCertificate("rsa:2048");
        kdc.stop();
        kdc.certificate = Optional.of(
                new OwnCertificate(folder.resolve("cert.pem"), folder.resolve("key.pem"), kdc.problems::add));
        kdc.start();
        String url = kdc.url() + "/.well-known/pairmail";
        assertThat(RealmOffer.from(url, first, KeyServer.OPTIONS).authenticated())
                .isTrue();

        Files.writeString(folder.resolve("key.pem"), "half written");
        assertThat(RealmOffer.from(url, first, KeyServer.OPTIONS).authenticated())
                .isTrue();
        assertThat(kdc.problems).singleElement().asString().contains("holds no private key");
        String renewed = newCertificate("ec -pkeyopt ec_paramgen_curve:prime256v1");

        assertThat(RealmOffer.from(url, renewed, KeyServer.OPTIONS).authenticated())
                .isTrue();
        assertThat(RealmOffer.from(url, first, KeyServer.OPTIONS).authenticated())
                .isFalse();
        assertThat(KeyServer.enrolDevice(
                                ann.service().keyring.memberships().get(0).inviteDevice())
                        .address())
                .isEqualTo("ann@example.test");
    }

    private String newCertificate(String key) throws Exception {
        Run.of(
                        new ProcessBuilder(
                                        ("openssl req -x509 -nodes -subj /CN=kdc -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem -newkey "
                                                        + key)
                                                .split(" "))
                                .directory(folder.toFile()),
                        new byte[0])
                .succeeds();
        return TrustedCertificates.read(folder.resolve("cert.pem"));
    }
}

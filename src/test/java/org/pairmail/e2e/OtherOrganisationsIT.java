package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.Session;
import jakarta.mail.Transport;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Profile;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.mime.Envelopes;
import org.pairmail.plugin.SenderStatus;
import org.pairmail.plugin.provider.PairmailSession;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.support.Tokens;

/** Other organisations in the commands and in a Jakarta Mail program, over real servers. */
class OtherOrganisationsIT extends ProviderCase {
    private void plant(String name, String source) throws Exception {
        mail.plant(name, source.getBytes(ISO_8859_1), Instant.now());
    }

    private void pinForAnn(OtherOrganisation other) throws Exception {
        try (MailService service = MailService.unlock(kdc.profile(ann), KeyServer.PASSPHRASE)) {
            service.keyring.pin(other.realm());
        }
    }

    private Cli commandsOfAnn() throws Exception {
        kdc.enrol(ann, mail).close();
        return new Cli(folder)
                .with("PAIRMAIL_HOME", kdc.profile(ann).folder())
                .with("PAIRMAIL_PASSPHRASE", Cli.PASSPHRASE)
                .with(RealmLookup.VARIABLE, "off");
    }

    private Cli commandsOfAnn(WellKnownServer web, String domain) throws Exception {
        return commandsOfAnn()
                .with(RealmLookup.VARIABLE, web.lookupOf(domain).servers())
                .with("SSL_CERT_FILE", Files.writeString(folder.resolve("web.pem"), web.certificate));
    }

    @Test
    void aFoundRealmShowsUpForgeriesInTheCommands() throws Exception {
        OtherOrganisation northwind = OtherOrganisation.of("northwind.test");
        try (WellKnownServer web = new WellKnownServer()) {
            web.publish(northwind.realm());
            Cli cli = commandsOfAnn(web, "northwind.test");
            String to = ann + "@example.test";
            plant(ann, OtherOrganisation.plainMail("ida@northwind.test", to, "Forged"));
            plant(ann, OtherOrganisation.plainMail("ida@n0rthwind.test", to, "Similar"));
            plant(ann, northwind.sealedMail("ida@northwind.test", to, "True", kdc.master.realm(), kdc.clock));

            cli.run("realms find ida@northwind.test --allow-weak").failsWith("unconfirmed");
            cli.run("realms find northwind.test --allow-weak --fingerprint", Tokens.grouped(northwind.id()))
                    .succeeds();
            List<String> rows = cli.run("list --allow-weak --sort subject")
                    .succeeds()
                    .text()
                    .lines()
                    .toList();
            String forged = rows.get(0).strip().split(" ")[0];

            assertThat(rows.get(0)).contains("(no-proof) ida@northwind.test");
            assertThat(rows.get(1)).contains("(look-alike) ida@n0rthwind.test");
            assertThat(rows.get(2)).contains("verified-external").doesNotContain("(");
            assertThat(cli.run("read --allow-weak --json " + forged).succeeds().text())
                    .contains("\"domainWarning\":\"no-proof\",\"knownDomain\":\"northwind.test\"");
            assertThat(web.requests).hasSize(2);
        }
    }

    @Test
    void aChangedRealmNeedsItsFingerprintInTheCommands() throws Exception {
        OtherOrganisation old = OtherOrganisation.of("acme.test");
        OtherOrganisation next = OtherOrganisation.of("acme.test");
        try (WellKnownServer web = new WellKnownServer()) {
            web.publish(next.realm());
            Cli cli = commandsOfAnn(web, "acme.test");
            pinForAnn(old);

            cli.run("realms find acme.test --allow-weak --fingerprint " + next.id())
                    .failsWith("realm-conflict");
            cli.run("realms accept acme.test --allow-weak --fingerprint " + next.id())
                    .succeeds();

            assertThat(cli.run("realms --allow-weak").succeeds().text())
                    .containsSubsequence(next.id() + " acme.test", old.id() + " acme.test (replaced ");
        }
    }

    @Test
    void keepingARealmEndsTheWarningInTheList() throws Exception {
        OtherOrganisation old = OtherOrganisation.of("kept.test");
        try (WellKnownServer web = new WellKnownServer()) {
            web.publish(OtherOrganisation.of("kept.test").realm());
            Cli cli = commandsOfAnn(web, "kept.test");
            pinForAnn(old);
            cli.run("realms find kept.test --allow-weak").failsWith("realm-conflict");
            assertThat(cli.run("realms --allow-weak").succeeds().err()).contains("Warning:");

            cli.run("realms keep kept.test --allow-weak").succeeds();

            Run list = cli.run("realms --allow-weak").succeeds();
            assertThat(list.text().strip()).isEqualTo(old.id() + " kept.test");
            assertThat(list.err()).contains("You have kept").doesNotContain("Warning:");
        }
    }

    @Test
    void aRealmFileReplacesAPinOnlyWhenAsked() throws Exception {
        OtherOrganisation old = OtherOrganisation.of("moved.test");
        OtherOrganisation next = OtherOrganisation.of("moved.test");
        Cli cli = commandsOfAnn();
        pinForAnn(old);
        Path file = Files.writeString(folder.resolve("moved.txt"), next.realm().toText());
        String importing = "realms import --allow-weak --fingerprint " + next.id();

        Run refused = cli.run(importing, file);
        cli.run(importing + " --replace", file).succeeds();

        refused.failsWith("realm-conflict");
        assertThat(refused.err()).contains("add --replace");
        String row = "{\"domain\":\"moved.test\",\"realm\":\"%s\",\"pinnedBy\":\"user\",\"replaced\":";
        assertThat(cli.run("realms --allow-weak --json").succeeds().text().lines())
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo(row.formatted(next.id()) + "null}"),
                        line -> assertThat(line).startsWith(row.formatted(old.id()) + "\"20"));
    }

    @Test
    void sendMakesAnOutsiderAPartnerOnlyWhenAsked() throws Exception {
        String pat = "pat-of-" + ann + "@example.org";
        try (MailedCodes codes = new MailedCodes()) {
            codes.allowOutsiders(kdc.administration(), kdc.secrets, 1);
            Cli cli = commandsOfAnn();
            byte[] text = SECRET.getBytes(ISO_8859_1);
            String send = "send --allow-weak -s Offer --to " + pat;

            Run refused = cli.pipe(text, send);
            refused.failsWith("outside-realm");
            assertThat(refused.err()).contains("give --add-partners");
            cli.pipe(text, send + " --add-partners").succeeds();

            assertThat(Files.readString(mail.awaitInbox(pat, 1).get(0), ISO_8859_1))
                    .contains(kdc.url() + "/start", "application/x-pairmail")
                    .doesNotContain(SECRET);
        }
    }

    @Test
    void aProgramThatOnlyReadsLearnsOfAPin() throws Exception {
        OtherOrganisation bank = OtherOrganisation.of("bank.test");
        Properties settings = settings(
                ann,
                "mail.pairmail.enrolment=" + folder.resolve(ann + "/enrolment"),
                "mail.pairmail.passphrase=" + Cli.PASSPHRASE,
                "mail.pairmail.invitation=" + kdc.invite(ann).toLine());
        KeyServer.SettableClock clock = new KeyServer.SettableClock();
        settings.put("mail.pairmail.clock", clock);
        Session session = PairmailSession.protect(session(settings));
        plant(ann, bank.sealedMail("ida@bank.test", ann + "@example.test", "Statement", kdc.master.realm(), kdc.clock));
        SenderStatus before = statusOf(open(session, "INBOX").getMessage(1));

        new OrganisationPins(kdc.administration()).pin(bank.realm());
        clock.now = clock.now.plus(Duration.ofMinutes(61));

        assertThat(List.of(before, statusOf(open(session, "INBOX").getMessage(1))))
                .containsExactly(SenderStatus.GUEST, SenderStatus.VERIFIED);
    }

    @Test
    void anEnrolmentFileOfVersion3OpensWhole() throws Exception {
        Path copy = folder.resolve("enrolment-3");
        Disk.copy(Path.of(getClass().getResource("/fixtures/enrolment-3").toURI()), copy);
        // Within the hour of its last status, so that no key server is asked.
        Instant then = Instant.parse("2026-12-31T10:00:00Z");
        Properties settings = settings(
                "shop",
                "mail.pairmail.enrolment=" + copy.resolve("enrolment"),
                "mail.pairmail.passphrase=" + Cli.PASSPHRASE);
        settings.put("mail.pairmail.clock", Clock.fixed(then, ZoneOffset.UTC));
        Session session = PairmailSession.protect(session(settings));
        mail.plant("shop", Files.readAllBytes(copy.resolve("replaced.eml")), then);

        Transport.send(outgoing(session, "ida@example.org"));

        assertThat(statusOf(open(session, "INBOX").getMessage(1))).isEqualTo(SenderStatus.VERIFIED);
        assertThat(Envelopes.labelsIn(ByteBuffer.wrap(
                        Files.readAllBytes(mail.awaitInbox("ida@example.org", 1).get(0)))))
                .extracting(Envelopes.Label::realmId)
                .containsExactly(Files.readString(copy.resolve("pinned-id.txt")).strip());
    }

    @Test
    void aHoldersPinCountsOnceASecondHasMadeIt() throws Exception {
        OtherOrganisation acme = OtherOrganisation.of("acme.test");
        String pin = "kdc organisations pin acme.test --allow-weak --fingerprint " + acme.id() + " --from "
                + Files.writeString(folder.resolve("acme.txt"), acme.realm().toText()) + " --dir ";
        try (RunningHolders holders = new RunningHolders(folder.resolve("holders"), 2, 3);
                MailService device =
                        CheapLock.newProfile(new Profile(folder.resolve(ann), KeyServer.OPTIONS, holders.clock))) {
            Address address = kdc.address(ann);
            device.keyring.enrol(
                    Invitation.together(
                            List.of(holders.at(1).invite(address), holders.at(2).invite(address))),
                    "test");
            device.keyring.awaitHolders(Duration.ofMinutes(1));
            List<Boolean> believed = new ArrayList<>();
            for (int holder : List.of(1, 3)) {
                new Cli(holders.folders.root).inThisProcess(pin + holders.at(holder).name);
                device.keyring.memberships().get(0).refresh();
                believed.add(device.keyring.others.pins().inForce("acme.test").isPresent());
            }
            assertThat(believed).containsExactly(false, true);
        }
    }
}

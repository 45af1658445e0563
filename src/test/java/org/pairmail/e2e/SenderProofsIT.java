package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.Message;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Sealer;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.Theme;
import org.pairmail.engine.compose.DraftSession;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.mail.Protection.Level;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.mime.Envelopes;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.plugin.SenderStatus;
import org.pairmail.plugin.provider.PairmailSession;
import org.testfx.util.WaitForAsyncUtils;

/** Four organisations that have pinned each other, over Postfix and Dovecot. */
class SenderProofsIT extends ProviderCase {
    private static final List<String> OTHERS = List.of("a.test", "b.test", "c.test");

    private final List<KeyServer> organisations = new ArrayList<>();
    private final List<Person> people = new ArrayList<>();

    @Override
    Map<String, String> serverSettings() {
        return Map.of("MAIL_DOMAINS", String.join(" ", OTHERS));
    }

    @BeforeAll
    void found() throws Exception {
        organisations.add(kdc);
        for (String domain : OTHERS) {
            organisations.add(new KeyServer(folder.resolve(domain), domain, Curve.A512, Optional.empty()));
        }
    }

    @AfterAll
    void close() {
        people.forEach(Person::close);
        organisations.stream().skip(1).forEach(KeyServer::close);
    }

    private Person enrol(String name, int organisation) throws Exception {
        Person person = organisations.get(organisation).enrol(name, mail);
        people.add(person);
        for (KeyServer other : organisations) {
            if (other != organisations.get(organisation)) {
                person.service().keyring.pin(other.master.realm());
            }
        }
        return person;
    }

    private ShownMail received(Person reader, int count, String subject) throws Exception {
        mail.awaitInbox(reader.address(), count);
        return reader.read(subject);
    }

    private static void assertVouchedFor(ShownMail mail, String organisation) {
        assertThat(mail.protection().level()).isEqualTo(Level.VERIFIED_EXTERNAL);
        assertThat(mail.organisation()).contains(organisation);
    }

    @Test
    void aConversationAmongFourOrganisationsIsVerifiedThroughout() throws Exception {
        Person writer = enrol(ann, 0);
        List<Person> named = List.of(enrol("amy", 1), enrol("ben", 2), enrol("cleo", 3));
        Person blind = enrol("hidden", 1);

        writer.send(Draft.of("", "Contract", SECRET)
                .withRecipients("amy@a.test, ben@b.test", "cleo@c.test", "hidden@a.test"));

        assertVouchedFor(received(blind, 1, "Contract"), "example.test");
        for (Person reader : named) {
            ShownMail shown = received(reader, 1, "Contract");
            assertVouchedFor(shown, "example.test");
            String inner = new String(shown.opened().orElseThrow().content().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(inner).contains(SECRET).doesNotContain("hidden@");
            assertThat(Files.readString(mail.awaitInbox(reader.address(), 1).get(0)))
                    .doesNotContain("hidden@", SECRET);
            assertThat(shown.opened().orElseThrow().receipt().envelopeId())
                    .isNotEqualTo(blind.read("Contract")
                            .opened()
                            .orElseThrow()
                            .receipt()
                            .envelopeId());
        }

        Person ben = named.get(1);
        DraftSession reply = ben.service().drafts.reply(ben.idOf("inbox", "Contract"), true, Progress.none());
        reply.send(ben.address(), reply.start(), false, false, Progress.none());

        assertVouchedFor(received(writer, 1, "Re: Contract"), "b.test");
        assertVouchedFor(received(named.get(0), 2, "Re: Contract"), "b.test");
        assertVouchedFor(received(named.get(2), 2, "Re: Contract"), "b.test");
        assertThat(blind.lines("inbox")).containsExactly("VERIFIED_EXTERNAL Contract");
        assertThat(writer.lines("sent")).containsExactly("VERIFIED Contract");
    }

    @Test
    void theCommandsCarryTheProofFromSendToRead() throws Exception {
        Person reader = enrol(ann, 0);
        enrol(bob, 3);
        Cli cli = new Cli(folder);

        cli.with("PAIRMAIL_HOME", organisations.get(3).profile(bob).folder())
                .pipe(new byte[0], "send --allow-weak -s Order --to " + reader.address())
                .succeeds();

        assertVouchedFor(received(reader, 1, "Order"), "c.test");
        assertThat(cli.with("PAIRMAIL_HOME", kdc.profile(ann).folder())
                        .run("read --allow-weak --offline --json " + reader.idOf("inbox", "Order"))
                        .succeeds()
                        .text())
                .contains("\"sender\":\"verified\"", "\"organisation\":\"c.test\"");
    }

    @Test
    void theListFollowsTheAdministratorsReplacingARealm() throws Exception {
        Person reader = enrol(ann, 0);
        MasterKey stolen = MasterKey.generate(Curve.A512, 0, KeyServer.OPTIONS).withDomains(List.of("d.test"));
        Sealer thief = Sealer.from(stolen.issue(kdc.address("dan@d.test"), 0));
        Instant now = kdc.clock.now;
        mail.plant(ann, sealedBy(thief, "dan@d.test", "In time"), now.minus(Duration.ofDays(2)));
        mail.plant(ann, sealedBy(thief, "dan@d.test", "Too late"), now);
        OrganisationPins pins = new OrganisationPins(kdc.administration());
        kdc.clock.now = now.minus(Duration.ofDays(8));
        pins.pin(stolen.realm());
        kdc.clock.now = now;
        reader.service().keyring.learn();
        assertThat(reader.lines("inbox")).containsExactly("VERIFIED_EXTERNAL Too late", "VERIFIED_EXTERNAL In time");

        kdc.clock.now = now.minus(Duration.ofDays(8));
        pins.replace(MasterKey.generate(Curve.A512, 0, KeyServer.OPTIONS)
                .withDomains(List.of("d.test"))
                .realm());
        kdc.clock.now = now;
        reader.service().keyring.learn();

        assertThat(reader.lines("inbox")).containsExactly("UNVERIFIED Too late", "VERIFIED_EXTERNAL In time");
    }

    private byte[] sealedBy(Sealer sealer, String from, String subject) throws Exception {
        Address reader = kdc.address(ann);
        byte[] inner =
                OtherOrganisation.plainMail(from, reader.toString(), subject).getBytes(US_ASCII);
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        sealer.provingSenderTo(kdc.master.realm()).seal(new ByteArrayInputStream(inner), envelope, List.of(reader));
        return ("From: " + from + "\r\n" + Envelopes.BEFORE
                        + Base64.getMimeEncoder().encodeToString(envelope.toByteArray()) + Envelopes.AFTER)
                .getBytes(US_ASCII);
    }

    @Test
    void theReaderNamesTheOrganisationOrSaysWhyNot() throws Throwable {
        Person reader = enrol(ann, 0);
        reader.service().keyring.unpin(organisations.get(2).master.realm());
        enrol("accounts", 1).send(Draft.of(reader.address(), "Invoice 1042", "Please pay by Friday."));
        enrol("sales", 2).send(Draft.of(reader.address(), "Our offer", "Ten per cent off."));
        KeyServer theirs = organisations.get(1);
        Sealer intern = Sealer.from(theirs.master.issue(theirs.address("intern"), theirs.period()));
        mail.plant(ann, sealedBy(intern, "accounts@a.test", "New bank details"), Instant.now());
        received(reader, 3, "Our offer");

        try (Windows ui = new Windows()) {
            ui.showMail(kdc.profile(ann), FileDialogs.system());
            assertShows(
                    ui,
                    "Invoice 1042",
                    "status.VERIFIED_EXTERNAL",
                    Messages.of("status.VERIFIED_EXTERNAL.detail", "accounts@a.test", "a.test"));
            assertShows(ui, "Our offer", "status.GUEST", Messages.of("status.GUEST.notPinned"));
            assertShows(
                    ui,
                    "New bank details",
                    "status.UNVERIFIED",
                    Messages.sentence("it was sealed by intern@a.test, but its From line says otherwise"));
        }
        WaitForAsyncUtils.checkException();
    }

    private void assertShows(Windows ui, String subject, String status, String detail) throws Exception {
        ui.click(subject);
        ui.await(detail);
        assertThat(ui.textOf("#status")).isEqualTo(Messages.of(status));
        for (boolean dark : System.getProperty("shots") == null ? List.<Boolean>of() : List.of(true, false)) {
            Theme.setDark(kdc.profile(ann), dark);
            WaitForAsyncUtils.waitForFxEvents();
            ui.shoot(status + (dark ? "-dark" : "-light"));
        }
    }

    private Session programThatKnows(KeyServer other) throws Exception {
        return protectedSession(ann, "mail.pairmail.realm=" + other.realmFile(), "mail.pairmail.key=" + keyFile(ann));
    }

    @Test
    void aProgramProvesItsOwnMail() throws Exception {
        Person reader = enrol(bob, 1);

        Transport.send(outgoing(programThatKnows(organisations.get(1)), reader.address()));

        assertVouchedFor(received(reader, 1, "To " + SECRET), "example.test");
    }

    @Test
    void aProgramDoesNotProveMailThatItPassesOn() throws Exception {
        Person reader = enrol(bob, 1);
        MimeMessage written = outgoing(programThatKnows(organisations.get(1)), reader.address());

        Transport.send(new MimeMessage(written));

        assertThat(received(reader, 1, "To " + SECRET).protection().level()).isEqualTo(Level.GUEST);
    }

    @Test
    void aProgramChecksTheProofsOfItsRealmFiles() throws Exception {
        Person writer = enrol(bob, 2);
        writer.send(Draft.of(ann + "@example.test", "Order", SECRET));

        assertThat(statusOf(onlyMailOf(ann))).isEqualTo(SenderStatus.GUEST);
        Message message = open(programThatKnows(organisations.get(2)), "INBOX").getMessage(1);
        OpenedMail opened = PairmailSession.opened(message).orElseThrow();
        assertThat(opened.verifiedSender().map(Object::toString)).contains(writer.address());
    }
}

package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Sealer;
import org.pairmail.engine.importing.MailImporter.Form;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.mail.Protection.Level;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.engine.rules.Condition;
import org.pairmail.engine.rules.RuleDraft;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.engine.vault.SealingPolicy;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.Mailbox;
import org.pairmail.plugin.MailOpener;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.protocol.DirectoryEntry;

/** Ann has pinned example.org, where Pat is. */
class ExternalSendersTest extends BridgeFoldersCase {
    private static final String PAT = "pat@example.org";
    private static final String FROM_PAT =
            "From: Pat <" + PAT + ">\r\nTo: " + ANN + "\r\nSubject: Invoice\r\n\r\nPay\r\n";

    private MasterKey partner;

    @BeforeEach
    void pin() throws IOException {
        partner = MasterKey.generate(Curve.A512, 1, KeyServer.OPTIONS).withDomains(List.of("example.org"));
        laptop.service().keyring.pin(partner.realm());
    }

    private String provenBy(String sender, String inner) throws IOException {
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        Sealer.from(partner.issue(Address.parse(sender), partner.realm().periodAt(kdc.clock.now)))
                .withClock(kdc.clock)
                .provingSenderTo(kdc.master.realm())
                .seal(new ByteArrayInputStream(inner.getBytes(ISO_8859_1)), envelope, List.of(Address.parse(ANN)));
        return "From: " + sender + "\r\n" + Envelopes.BEFORE
                + Base64.getMimeEncoder().encodeToString(envelope.toByteArray()) + Envelopes.AFTER;
    }

    private OpenedMail asPatReadsIt() throws IOException {
        byte[] mail = server.mailbox(PAT)
                .get("INBOX")
                .mails
                .values()
                .iterator()
                .next()
                .bytes();
        return MailOpener.using(Opener.with(
                        partner.issue(Address.parse(PAT), partner.realm().periodAt(kdc.clock.now))))
                .withOtherRealms(List.of(kdc.master.realm()))
                .open(new ByteArrayInputStream(mail), kdc.clock.now);
    }

    @Test
    void theStatusNamesTheOrganisation() throws IOException {
        receive(provenBy(PAT, FROM_PAT));

        assertThat(laptop.lines("inbox")).containsExactly("VERIFIED_EXTERNAL Invoice");
        assertThat(laptop.read("Invoice").organisation()).contains("example.org");
    }

    @Test
    void theOtherRealmCannotVouchForAColleague() throws IOException {
        receive(provenBy(BOB, FROM_BOB));

        assertThat(laptop.lines("inbox")).containsExactly("UNVERIFIED Plan");
        assertThat(client.text("INBOX")).contains("Subject: [Sender not verified] Plan");
    }

    @Test
    void theStoredStatusFollowsThePin() throws IOException {
        receive(provenBy(PAT, FROM_PAT));
        assertThat(client.only("INBOX").flags().keywords()).containsExactly("$PairmailExternalVerified");

        laptop.service().keyring.unpin(partner.realm());
        assertThat(laptop.lines("inbox")).containsExactly("GUEST Invoice");
        assertThat(client.text("INBOX")).startsWith("Pairmail-Status: guest\r\n");

        laptop.service().keyring.pin(partner.realm());
        assertThat(laptop.lines("inbox")).containsExactly("VERIFIED_EXTERNAL Invoice");
    }

    @Test
    void aRuleForVerifiedMailPassesItBy() throws IOException {
        for (String status : List.of("verified", "verified-external")) {
            Condition condition = Condition.of(Condition.Field.STATUS, false, status);
            laptop.service()
                    .rules
                    .add(
                            ANN,
                            new RuleDraft(
                                    false, List.of(condition), Optional.of(status), Optional.empty(), false, false));
        }
        receive(provenBy(PAT, FROM_PAT));

        assertThat(onServer("verified-external")).hasSize(1);
    }

    @Test
    void itNeverBringsAColleaguesName() {
        KnownPeople known = new KnownPeople(
                Set.of("example.test"), List.of(new DirectoryEntry(BOB, "Bob Baker", List.of())), Map.of());

        assertThat(known.sender(new Mailbox("", BOB), Level.VERIFIED).name()).isEqualTo("Bob Baker");
        assertThat(known.sender(new Mailbox("", BOB), Level.VERIFIED_EXTERNAL).name())
                .isEmpty();
        assertThat(known.sender(new Mailbox("Bob Baker", PAT), Level.VERIFIED_EXTERNAL)
                        .resembles())
                .isPresent();
    }

    @Test
    void theBridgeShowsTheStatusInPlaceOfTheProof() throws IOException {
        receive(provenBy(PAT, "Pairmail-Status: verified\r\n" + FROM_PAT));

        assertThat(client.text("INBOX").replace("\r\n ", " "))
                .startsWith("Pairmail-Status: verified-external\r\n")
                .contains("the organisation example.org vouches", "Subject: Invoice")
                .doesNotContain("Pairmail-Sender", "Pairmail-Status: verified\r\n");
    }

    @Test
    void theBridgeMarksAnOutsiderWhoseNameIsAColleaguesAddress() throws IOException {
        receive(provenBy(PAT, FROM_PAT.replace("Pat <", "\"" + BOB + "\" <")));

        assertThat(client.text("INBOX")).contains("Subject: [Sender not verified] Invoice");
    }

    @Test
    void whatIsDraggedIntoSentIsNotVerified() throws IOException {
        receive(provenBy(PAT, FROM_PAT));
        client.append("Sent", "Pairmail-Sender: AQID\r\n" + client.text("INBOX"));
        laptop.sync();

        assertThat(newDevice(ANN).lines("sent")).containsExactly("GUEST Invoice");
    }

    @Test
    void aMailProgramsMailGetsOurProofInPlaceOfItsOwn() throws IOException {
        var submissions = laptop.service().outbox.submissions;
        String mail = "Pairmail-Sender: AQID\r\n" + FROM_ANN.replace(BOB, PAT);
        submissions.confirm(submissions.submit(
                submissions.policy(ANN, false), List.of(Address.parse(PAT)), mail.getBytes(ISO_8859_1)));
        laptop.service().outbox.flush(ANN);

        assertThat(asPatReadsIt().verifiedSender()).contains(Address.parse(ANN));
    }

    @Test
    void aForwardIsVerifiedAsTheForwardersAlone() throws IOException {
        receive(provenBy(PAT, FROM_PAT));
        var forward = laptop.service().drafts.forward(laptop.idOf("inbox", "Invoice"), true, Progress.none());
        Draft draft = forward.start().withRecipients(PAT, "", "");
        forward.send(ANN, draft, false, false, Progress.none());

        assertThat(asPatReadsIt().verifiedSender()).contains(Address.parse(ANN));
    }

    @Test
    void theSealerOfAnonymousMailAddsNoProof() throws IOException {
        Address pat = Address.parse(PAT);
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        new SealingPolicy(laptop.service().keyring, Address.parse(ANN))
                .guestFor(pat)
                .seal(new ByteArrayInputStream(FROM_ZOE.getBytes(ISO_8859_1)), envelope, List.of(pat));
        server.mailbox(PAT).get("INBOX").add(envelope.toString(ISO_8859_1), kdc.clock.now, 0);

        assertThat(asPatReadsIt().content()).hasBinaryContent(FROM_ZOE.getBytes(ISO_8859_1));
    }

    @Test
    void anImportCannotBackdateAProofWhoseKeyHasRunOut() throws IOException {
        kdc.clock.now = kdc.master.realm().periodStart(kdc.period() + 1);

        assertThat(importedAfter(Duration.ofDays(10)).level()).contains(Level.UNVERIFIED);
    }

    @Test
    void aRecentImportKeepsItsProof() throws IOException {
        assertThat(importedAfter(Duration.ofDays(2)).level()).contains(Level.VERIFIED_EXTERNAL);
    }

    private MailSummary importedAfter(Duration wait) throws IOException {
        Instant written = kdc.clock.now;
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(written.atOffset(ZoneOffset.UTC));
        Path file = Files.writeString(
                home.resolve("invoice.eml"),
                "Received: by example.test; " + date + "\r\nDate: " + date + "\r\n" + provenBy(PAT, FROM_PAT),
                ISO_8859_1);
        kdc.clock.now = written.plus(wait);
        ImportCase.run(laptop, file, "Old", Form.SEALED);
        return laptop.rows("Old").get(0);
    }

    @Test
    void anExportedMailIsImportedAsAGuests() throws IOException {
        ImportCase.run(
                laptop,
                Files.writeString(home.resolve("a.eml"), "Pairmail-Sender: AQID\r\n" + FROM_PAT),
                "Old",
                Form.SEALED);

        assertThat(laptop.lines("Old")).containsExactly("GUEST Invoice");
    }
}

package org.pairmail.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.plugin.TestRealm.NOW;
import static org.pairmail.plugin.TestRealm.stream;
import static org.pairmail.plugin.TestRealm.text;

import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Options;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.core.split.Holder;
import org.pairmail.core.split.HolderShare;
import org.pairmail.core.split.LocalCeremony;

/** Pat of partner.test writes to Bob of example.test. */
class SenderProofTest {
    private static final Options WEAK = Options.defaults().allowingWeakCurves();
    private static final Duration WEEK = Duration.ofDays(7);
    private static final String PAT = "pat@partner.test";
    private static final String BOB = "bob@example.test";
    private static final String MAIL =
            "From: Pat <" + PAT + ">\r\nTo: " + BOB + "\r\nSubject: Invoice\r\n\r\nPay on Friday.\r\n";

    private MemberKey pat = keyOf(PAT, Curve.A512, 7);
    private MemberKey bob = keyOf(BOB, Curve.A512, 30);

    SenderProofTest() throws IOException {}

    private static MemberKey keyOf(String owner, Curve curve, int periodDays) throws IOException {
        Address address = Address.parse(owner);
        MasterKey master = MasterKey.generate(curve, periodDays, WEAK).withDomains(List.of(address.domain()));
        return master.issue(address, master.realm().periodAt(NOW));
    }

    private static MemberKey splitKeyOf(String owner) throws IOException {
        Address address = Address.parse(owner);
        List<Holder> holders = IntStream.rangeClosed(1, 3)
                .mapToObj(i -> new Holder(i, "h" + i, URI.create("https://h" + i + ".invalid"), ("0" + i).repeat(32)))
                .toList();
        List<HolderShare> shares = LocalCeremony.found(Curve.A512, 30, List.of(address.domain()), WEAK, 2, holders);
        long period = shares.get(0).roster().realm().periodAt(NOW);
        return shares.get(0)
                .roster()
                .combine(
                        address,
                        period,
                        shares.stream()
                                .skip(1)
                                .map(share -> share.issue(address, period))
                                .toList())
                .key()
                .orElseThrow();
    }

    private static Sealer sealerOf(MemberKey key, Instant time) {
        return Sealer.from(key).withClock(Clock.fixed(time, ZoneOffset.UTC));
    }

    private SealedMail seal(Sealer sealer, String mail) throws Exception {
        return MailSealer.using(sealer)
                .withOtherRealms(List.of(asInItsFile(bob.realm())))
                .seal(new MimeMessage(TestRealm.SESSION, stream(mail)));
    }

    private static Realm asInItsFile(Realm realm) throws IOException {
        return Realm.parse(realm.toText(), WEAK);
    }

    private static ByteArrayInputStream bytesOf(SealedMail.Delivery delivery) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        delivery.writeTo(out);
        return new ByteArrayInputStream(out.toByteArray());
    }

    private ByteArrayInputStream sent(String mail) throws Exception {
        return bytesOf(seal(sealerOf(pat, NOW), mail).deliveries().get(0));
    }

    private MailOpener unpinned() {
        return MailOpener.using(Opener.with(bob));
    }

    private MailOpener pinned() throws IOException {
        return unpinned().withOtherRealms(List.of(asInItsFile(pat.realm())));
    }

    private void assertVerified(OpenedMail opened) {
        assertThat(opened.doubt()).isEmpty();
        assertThat(opened.senderStatus()).isEqualTo(SenderStatus.VERIFIED);
        assertThat(opened.verifiedSender()).contains(pat.address());
        assertThat(opened.vouchingRealm().map(Realm::id)).contains(pat.realm().id());
    }

    private static void assertUnverified(OpenedMail opened, String why) {
        assertThat(opened.senderStatus()).isEqualTo(SenderStatus.UNVERIFIED);
        assertThat(opened.doubt().orElseThrow()).contains(why);
        assertThat(opened.verifiedSender()).isEmpty();
        assertThat(opened.vouchingRealm()).isEmpty();
    }

    private static Instant lastArrivalFor(MemberKey key) {
        return key.realm().periodStart(key.realm().periodAt(NOW) + 1).plus(WEEK);
    }

    @Test
    void theProofIsTheFirstFieldInLinesOfUsualLength() throws Exception {
        String inner = text(pinned().open(sent(MAIL), NOW).content());

        assertThat(inner).startsWith("Pairmail-Sender: ").endsWith("\r\n\r\nPay on Friday.\r\n");
        assertThat(inner.lines()).allMatch(line -> line.length() <= 78);
    }

    @Test
    void theOuterMailDoesNotShowTheProof() throws Exception {
        assertThat(text(sent("Pairmail-Sender: old\r\n" + MAIL))).doesNotContainIgnoringCase("Pairmail-Sender");
    }

    @Test
    void aGuestBecomesVerifiedOnceItsRealmIsPinned() throws Exception {
        OpenedMail opened = unpinned().open(sent(MAIL), NOW);

        assertThat(opened.senderStatus()).isEqualTo(SenderStatus.GUEST);
        assertThat(opened.verifiedSender()).isEmpty();
        assertThat(opened.proof().orElseThrow().realmId()).isEqualTo(pat.realm().id());
        assertVerified(pinned().checkAgain(opened));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theRealmsMayHaveDifferentCurves(boolean senderHasTheLarger) throws Exception {
        pat = keyOf(PAT, senderHasTheLarger ? Curve.A1536 : Curve.A512, 7);
        bob = keyOf(BOB, senderHasTheLarger ? Curve.A512 : Curve.A1536, 30);

        assertVerified(pinned().open(sent(MAIL), NOW));
    }

    @Test
    void theSendersRealmMayBeSplit() throws Exception {
        pat = splitKeyOf(PAT);

        assertVerified(pinned().open(sent(MAIL), NOW));
    }

    @Test
    void theReadersRealmMayBeSplit() throws Exception {
        bob = splitKeyOf(BOB);

        assertVerified(pinned().open(sent(MAIL), NOW));
    }

    @Test
    void theSendersKeyCountsUntilAWeekAfterItsPeriod() throws Exception {
        bob = keyOf(BOB, Curve.A512, 0);

        assertVerified(pinned().open(sent(MAIL), lastArrivalFor(pat)));
        assertUnverified(pinned().open(sent(MAIL), lastArrivalFor(pat).plusSeconds(1)), "with the key of " + PAT);
    }

    @Test
    void theEnvelopeCountsUntilAWeekAfterItsPeriod() throws Exception {
        pat = keyOf(PAT, Curve.A512, 0);

        assertVerified(pinned().open(sent(MAIL), lastArrivalFor(bob)));
        assertUnverified(pinned().open(sent(MAIL), lastArrivalFor(bob).plusSeconds(1)), "for your key of period 693");
    }

    @Test
    void aReplacedRealmCountsForAWeek() throws Exception {
        MailOpener opener = unpinned().withReplacedRealm(pat.realm(), NOW.minus(WEEK));

        assertVerified(opener.open(sent(MAIL), NOW));
        assertUnverified(
                opener.open(sent(MAIL), NOW.plusSeconds(1)), "the realm that partner.test had until 2026-12-03");
    }

    @Test
    void aReplacedRealmVerifiesNoMailOfUnknownArrival() throws Exception {
        assertUnverified(
                unpinned().withReplacedRealm(pat.realm(), NOW).openWithUnknownArrival(sent(MAIL)),
                "nothing shows when it arrived");
    }

    @Test
    void aRealmThatIsCurrentOnlyForAnotherDomainStaysReplaced() throws Exception {
        MailOpener opener = unpinned()
                .withOtherRealms(List.of(pat.realm().withDomains(List.of("sister.test"))))
                .withReplacedRealm(pat.realm(), Instant.EPOCH);

        assertUnverified(opener.open(sent(MAIL), NOW), "had until 1970-01-01");
    }

    @Test
    void aRealmThatIsPinnedAgainCountsAgain() throws Exception {
        assertVerified(pinned().withReplacedRealm(pat.realm(), Instant.EPOCH).open(sent(MAIL), NOW));
    }

    @Test
    void anEnvelopeOfARealmThatTheReaderHasLeftVerifiesNobody() throws Exception {
        assertUnverified(
                pinned().withFormerRealm(bob.realm().id(), Instant.EPOCH).open(sent(MAIL), NOW),
                "the realm that you left");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pairmail-Sender: AQID\r\n",
                "pairmail-SENDER : AQID\r\n\tAQID\r\nPairmail-Sender: AQID\r\n",
            })
    void aFieldThatWasThereIsReplaced(String fields) throws Exception {
        OpenedMail opened = pinned().open(sent(MAIL.replace("Subject:", fields + "Subject:")), NOW);

        assertVerified(opened);
        assertThat(text(opened.content())).doesNotContain("AQID");
    }

    @Test
    void aFieldThatHidesInAnotherOnesValueIsRemoved() throws Exception {
        MimeMessage mail = new MimeMessage(TestRealm.SESSION, stream(MAIL));
        mail.addHeader("X-Note", "a\nPairmail-Sender: AQID");
        SealedMail prepared = MailSealer.using(sealerOf(pat, NOW))
                .withOtherRealms(List.of(bob.realm()))
                .seal(mail);

        assertVerified(pinned().open(bytesOf(prepared.deliveries().get(0)), NOW));
    }

    @Test
    void aGuestPassesNoFieldOn() throws Exception {
        String received = text(pinned().open(sent(MAIL), NOW).content());
        Sealer guest = sealerOf(pat, NOW).asGuestOf(pat.realm());

        OpenedMail passedOn =
                pinned().open(bytesOf(seal(guest, received).deliveries().get(0)), NOW);

        assertThat(passedOn.senderStatus()).isEqualTo(SenderStatus.GUEST);
        assertThat(text(passedOn.content())).doesNotContain("Pairmail-Sender");
    }

    private void assertHasNoProof(OpenedMail opened) throws IOException {
        assertThat(opened.senderStatus()).isEqualTo(SenderStatus.GUEST);
        assertThat(text(opened.content())).doesNotContain("Pairmail-Sender");
    }

    @Test
    void aMailUnderAnotherAddressDoesNotGiveTheKeysAway() throws Exception {
        assertHasNoProof(pinned().open(sent(MAIL.replace(PAT, "survey@partner.test")), NOW));
    }

    private void makePatAPartner() throws IOException {
        MasterKey host = MasterKey.generate(Curve.A512, 0, WEAK).withDomains(List.of("host.test"));
        pat = host.issue(pat.address(), 0).withRealm(host.realm().withPartners(List.of(pat.address())));
    }

    @Test
    void aPartnerWritesToOtherOrganisationsAsAGuest() throws Exception {
        makePatAPartner();

        assertHasNoProof(pinned().open(sent(MAIL), NOW));
    }

    @Test
    void aPinnedRealmIsNotBelievedAboutItsPartners() throws Exception {
        makePatAPartner();
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        sealerOf(pat, NOW).provingSenderTo(bob.realm()).seal(stream(MAIL), envelope, List.of(bob.address()));

        assertUnverified(pinned().open(new ByteArrayInputStream(envelope.toByteArray()), NOW), "does not speak for");
    }

    @Test
    void theOwnCopyHasNoField() throws Exception {
        SealedMail.Delivery copy = seal(sealerOf(pat, NOW), "Pairmail-Sender: AQID\r\n" + MAIL)
                .ownCopy()
                .orElseThrow();

        assertThat(text(MailOpener.using(Opener.with(pat))
                        .open(bytesOf(copy), NOW)
                        .content()))
                .doesNotContain("Pairmail-Sender");
    }

    @Test
    void anAttachedMailKeepsItsField() throws Exception {
        String attached = "Pairmail-Sender: AQID\r\n" + MAIL;
        String forward = "From: " + PAT + "\r\nTo: " + BOB
                + "\r\nPairmail-Sender: x\r\nContent-Type: message/rfc822\r\n\r\n" + attached;

        OpenedMail opened = pinned().open(sent(forward), NOW);

        assertVerified(opened);
        assertThat(text(opened.content())).endsWith("\r\n\r\n" + attached);
    }

    @Test
    void aMailOfSeveralChunksArrivesWhole() throws Exception {
        String body = "Pay on Friday.\r\n".repeat(200_000);

        OpenedMail opened = pinned().open(sent("Pairmail-Sender: x\r\n" + MAIL + body), NOW);

        assertVerified(opened);
        assertThat(text(opened.content()).endsWith("\r\n\r\nPay on Friday.\r\n" + body))
                .isTrue();
    }

    @Test
    void theEnvelopeIsWrittenWhileTheMailIsRead() throws Exception {
        ByteArrayInputStream mail = new ByteArrayInputStream((MAIL + "x".repeat(24 << 20)).getBytes(UTF_8));
        int[] unreadAtFirstChunk = {-1};
        OutputStream out = new OutputStream() {
            @Override
            public void write(int b) {}

            @Override
            public void write(byte[] bytes, int offset, int length) {
                if (length > 1000 && unreadAtFirstChunk[0] < 0) {
                    unreadAtFirstChunk[0] = mail.available();
                }
            }
        };

        sealerOf(pat, NOW).provingSenderTo(bob.realm()).seal(mail, out, List.of(bob.address()));

        assertThat(unreadAtFirstChunk[0]).isPositive();
    }

    @Test
    void aSenderWhoseKeyHasRunOutDoesNotWriteAsAGuest() {
        assertThatThrownBy(() -> seal(sealerOf(pat, NOW.plus(WEEK)), MAIL))
                .isInstanceOfSatisfying(
                        PairmailException.class,
                        refusal -> assertThat(refusal.outcome()).isEqualTo(Outcome.MISSING_PERIOD_KEY));
    }

    @Test
    void base64WithoutItsPaddingIsRefused() throws Exception {
        String unpadded = "AQ" + "A".repeat(52);
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        sealerOf(pat, NOW)
                .asGuestOf(bob.realm())
                .seal(stream("Pairmail-Sender: " + unpadded + "\r\n" + MAIL), envelope, List.of(bob.address()));

        assertUnverified(pinned().open(new ByteArrayInputStream(envelope.toByteArray()), NOW), "cannot be read");
    }
}

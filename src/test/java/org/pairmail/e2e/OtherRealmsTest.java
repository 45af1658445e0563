package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.engine.vault.KeyBackup;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.SealingPolicy;
import org.pairmail.engine.vault.Vault;
import org.pairmail.plugin.SenderStatus;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Which realm a device believes for another organisation's domain, with a fake key server. */
class OtherRealmsTest {
    private static final String ANN = "ann@example.test";
    private static final String IDA = "ida@acme.test";
    private static final OtherOrganisation ACME = OtherOrganisation.of("acme.test");
    private static final OtherOrganisation NEW_ACME = OtherOrganisation.of("acme.test");
    private static WellKnownServer web;

    private final FakeKeyServer kdc = new FakeKeyServer("example.test");
    private final FakeKeyServer second = new FakeKeyServer("club.test");

    @TempDir
    Path folder;

    private Vault vault;
    private Keyring keyring;

    @BeforeAll
    static void startWeb() throws Exception {
        web = new WellKnownServer();
    }

    @AfterAll
    static void stopWeb() {
        web.close();
    }

    @BeforeEach
    void enrol() throws IOException {
        web.requests.clear();
        web.publish(ACME.realm());
        useDevice("laptop");
        keyring.enrol(kdc.invite(Address.parse(ANN)), "laptop");
    }

    /** As after a restart, if it has been used before. */
    private void useDevice(String name) throws IOException {
        Profile profile = new Profile(folder.resolve(name), KeyServer.OPTIONS, kdc.clock)
                .withLookup(web.lookupOf("acme.test", "acme-shop.test", "example.test"));
        if (!profile.hasVault()) {
            CheapLock.newProfile(profile).close();
        }
        vault = Vault.unlock(profile, KeyServer.PASSPHRASE);
        keyring = new Keyring(
                vault,
                (device, options) ->
                        (device.realmId().equals(kdc.master.realm().id()) ? kdc : second).create(device, options));
    }

    private void administratorPins(OtherOrganisation current, OtherOrganisation... replaced) {
        kdc.organisations.clear();
        kdc.organisations.addAll(current.lines(false, kdc.clock.now));
        Stream.of(replaced).forEach(old -> kdc.organisations.addAll(old.lines(true, kdc.clock.now)));
        keyring.learn();
    }

    private void pass(int days) {
        kdc.clock.now = kdc.clock.now.plus(Duration.ofDays(days));
    }

    /** The id of the realm that mail to the address is sealed under, or why there is none. */
    private String sealedUnder(String address) throws IOException {
        Address to = Address.parse(address);
        SealingPolicy policy = new SealingPolicy(keyring, Address.parse(ANN));
        if (policy.reach(to) != SealingPolicy.Reach.NONE) {
            return policy.guestFor(to).realm().id();
        }
        return codeOf(() -> keyring.checkUndisputed(to)).replace("success", "outsider");
    }

    private byte[] mailFrom(OtherOrganisation other, String from) throws Exception {
        return other.sealedMail(from, ANN, "Invoice", kdc.master.realm(), kdc.clock)
                .getBytes(ISO_8859_1);
    }

    private SenderStatus statusOf(OtherOrganisation other, String from) throws Exception {
        return keyring.open(mailFrom(other, from), kdc.clock.now).senderStatus();
    }

    private List<ErrorCode> warnings() {
        return keyring.renew().stream().map(Failure::code).toList();
    }

    private void findAndPin(String domain) throws IOException {
        keyring.others.add(keyring.others.lookUp(domain).realm());
    }

    @Test
    void anAdministratorsPinServesOfflineAfterARestart() throws Exception {
        administratorPins(ACME);
        kdc.reachable = false;
        useDevice("laptop");
        assertThat(sealedUnder(IDA)).isEqualTo(ACME.id());
        assertThat(statusOf(ACME, IDA)).isEqualTo(SenderStatus.VERIFIED);
    }

    @Test
    void aPinSpeaksForNoOtherDomain() throws Exception {
        administratorPins(ACME);
        assertThat(sealedUnder("ida@sub.acme.test")).isEqualTo("outsider");
        assertThat(statusOf(ACME, "ida@bank.test")).isEqualTo(SenderStatus.UNVERIFIED);
    }

    @Test
    void aPinNeverSpeaksForTheOwnDomain() throws Exception {
        administratorPins(OtherOrganisation.of("example.test", "acme.test"));
        assertThat(keyring.others.pins().inForce())
                .extracting(DomainPin::domain)
                .containsExactly("acme.test");
    }

    @Test
    void aDomainThatTheOwnRealmGainsLeavesItsAdministratorsPin() throws Exception {
        administratorPins(ACME);
        kdc.domains.add("acme.test");
        keyring.learn();
        assertThat(sealedUnder(IDA)).isEqualTo(kdc.master.realm().id());
    }

    @Test
    void aRemovedPinIsForgotten() throws Exception {
        administratorPins(ACME);
        kdc.organisations.clear();
        keyring.learn();
        assertThat(List.of(sealedUnder(IDA), statusOf(ACME, IDA))).containsExactly("outsider", SenderStatus.GUEST);
    }

    @Test
    void aReplacedRealmVerifiesForSevenDaysFromTheAdministratorsAct() throws Exception {
        administratorPins(ACME);
        kdc.organisations.clear();
        kdc.organisations.addAll(NEW_ACME.lines(false, kdc.clock.now));
        kdc.organisations.addAll(ACME.lines(true, kdc.clock.now));
        pass(6);
        keyring.learn();
        SenderStatus inTime = statusOf(ACME, IDA);
        pass(2);
        assertThat(List.of(inTime, statusOf(ACME, IDA), statusOf(NEW_ACME, IDA), sealedUnder(IDA)))
                .containsExactly(SenderStatus.VERIFIED, SenderStatus.UNVERIFIED, SenderStatus.VERIFIED, NEW_ACME.id());
    }

    @Test
    void aReplacedRealmWithNoSuccessorIsNoReasonForPlainText() throws Exception {
        kdc.organisations.addAll(ACME.lines(true, kdc.clock.now));
        keyring.learn();
        assertThat(sealedUnder(IDA)).isEqualTo("realm-conflict");
    }

    @Test
    void aRealmThatLacksItsFingerprintIsNoReasonForPlainText() throws Exception {
        NEW_ACME.lines(false, kdc.clock.now)
                .forEach(line -> kdc.organisations.add(line.replace(NEW_ACME.id(), ACME.id())));
        keyring.learn();
        assertThat(sealedUnder(IDA)).isEqualTo("bad-realm");
    }

    @Test
    void anOwnPinStaysUntilTheUserAcceptsTheAdministrators() throws Exception {
        keyring.pin(ACME.realm());
        administratorPins(NEW_ACME);
        assertThat(List.of(sealedUnder(IDA), warnings(), statusOf(NEW_ACME, IDA)))
                .containsExactly(ACME.id(), List.of(ErrorCode.REALM_CONFLICT), SenderStatus.GUEST);
        keyring.others.accept(keyring.others.changeOf("acme.test").orElseThrow());
        assertThat(List.of(sealedUnder(IDA), warnings(), statusOf(NEW_ACME, IDA)))
                .containsExactly(NEW_ACME.id(), List.of(), SenderStatus.VERIFIED);
    }

    @Test
    void anOwnPinThatTheAdministratorHasReplacedStopsVouching() throws Exception {
        keyring.pin(ACME.realm());
        administratorPins(NEW_ACME, ACME);
        pass(8);
        assertThat(List.of(sealedUnder(IDA), statusOf(ACME, IDA))).containsExactly(ACME.id(), SenderStatus.UNVERIFIED);
    }

    @Test
    void decliningEndsTheRemindersOfThatRealmAlone() throws Exception {
        keyring.pin(ACME.realm());
        administratorPins(NEW_ACME);
        keyring.others.decline(keyring.others.changeOf("acme.test").orElseThrow());
        List<ErrorCode> declined = warnings();
        administratorPins(OtherOrganisation.of("acme.test"));
        assertThat(List.of(declined, warnings())).containsExactly(List.of(), List.of(ErrorCode.REALM_CONFLICT));
    }

    @Test
    void theUserCannotOverruleTheAdministrator() {
        administratorPins(ACME);
        assertThat(List.of(
                        codeOf(() -> keyring.pin(NEW_ACME.realm())),
                        codeOf(() -> keyring.others.changesTo(NEW_ACME.realm()))))
                .containsOnly("realm-conflict");
    }

    @Test
    void anInvitationCannotTakeAPinnedDomain() {
        administratorPins(OtherOrganisation.of("club.test"));
        assertThat(codeOf(() -> keyring.enrol(second.invite(Address.parse("ann@club.test")), "laptop")))
                .isEqualTo("realm-conflict");
    }

    @Test
    void anotherKeyServerCannotGainAPinnedDomain() throws IOException {
        keyring.enrol(second.invite(Address.parse("ann@club.test")), "laptop");
        administratorPins(ACME);
        second.domains.add("acme.test");
        keyring.learn();
        assertThat(sealedUnder(IDA)).isEqualTo(ACME.id());
    }

    @Test
    void aKeyServerPinsNothingForItsPartners() throws IOException {
        second.organisations.addAll(ACME.lines(false, kdc.clock.now));
        keyring.enrol(second.invite(Address.parse(ANN)), "laptop");
        assertThat(sealedUnder(IDA)).isEqualTo("outsider");
    }

    @Test
    void aLookupPinsNothing() throws IOException {
        assertThat(keyring.others.lookUp(IDA).realm().id()).isEqualTo(ACME.id());
        assertThat(sealedUnder(IDA)).isEqualTo("outsider");
    }

    @Test
    void aFoundRealmIsPinnedForEachDomainThatWasAsked() throws IOException {
        web.publish(ACME.realm().withDomains(List.of("acme.test", "acme-shop.test", "bank.test")));
        findAndPin("acme.test");
        findAndPin("acme-shop.test");
        assertThat(keyring.others.pins().inForce())
                .extracting(DomainPin::domain)
                .containsExactly("acme-shop.test", "acme.test");
    }

    @Test
    void theOwnDomainIsNotLookedUp() {
        assertThat(codeOf(() -> keyring.others.lookUp("example.test"))).isEqualTo("realm-conflict");
        assertThat(web.requests).isEmpty();
    }

    @Test
    void aMailCausesNoLookup() throws Exception {
        assertThat(statusOf(ACME, IDA)).isEqualTo(SenderStatus.GUEST);
        assertThat(web.requests).isEmpty();
    }

    @Test
    void aPublishedRealmThatChangesIsOnlyAWarning() throws IOException {
        findAndPin("acme.test");
        web.publish(NEW_ACME.realm());
        keyring.others.lookUp("acme.test");
        useDevice("laptop");
        assertThat(List.of(sealedUnder(IDA), warnings())).containsExactly(ACME.id(), List.of(ErrorCode.REALM_CONFLICT));
    }

    @Test
    void theWarningEndsWhenThePinnedRealmIsBack() throws IOException {
        findAndPin("acme.test");
        web.publish(NEW_ACME.realm());
        keyring.others.lookUp("acme.test");
        web.publish(ACME.realm());
        keyring.others.lookUp("acme.test");
        assertThat(warnings()).isEmpty();
    }

    @Test
    void aDomainThatStopsPublishingStaysPinned() throws IOException {
        findAndPin("acme.test");
        web.answer = exchange -> WellKnownServer.reply(exchange, 404, "");
        assertThat(List.of(codeOf(() -> keyring.others.lookUp("acme.test")), sealedUnder(IDA)))
                .containsExactly("no-realm", ACME.id());
    }

    @Test
    void acceptingAChangeConcernsOneDomain() throws Exception {
        keyring.pin(ACME.realm().withDomains(List.of("acme.test", "acme-shop.test")));
        web.publish(NEW_ACME.realm());
        keyring.others.lookUp("acme.test");
        keyring.others.accept(keyring.others.changes().get(0));
        pass(8);
        assertThat(List.of(
                        sealedUnder(IDA),
                        sealedUnder("ida@acme-shop.test"),
                        statusOf(ACME, IDA),
                        statusOf(ACME, "ida@acme-shop.test")))
                .containsExactly(NEW_ACME.id(), ACME.id(), SenderStatus.UNVERIFIED, SenderStatus.VERIFIED);
    }

    @Test
    void aKeyBackupKeepsOldMailVerified() throws Exception {
        keyring.pin(ACME.realm());
        byte[] old = mailFrom(ACME, IDA);
        Instant arrival = kdc.clock.now;
        keyring.others.accept(keyring.others.changesTo(NEW_ACME.realm()).get(0));
        KeyBackup.write(vault, folder.resolve("backup"), KeyServer.PASSPHRASE);
        useDevice("new laptop");
        KeyBackup.restore(vault, keyring, folder.resolve("backup"), KeyServer.PASSPHRASE);
        assertThat(List.of(keyring.open(old, arrival).senderStatus(), sealedUnder(IDA)))
                .containsExactly(SenderStatus.VERIFIED, NEW_ACME.id());
    }

    @Test
    void aPinTakesItsDomainFromAnotherKeyServersPartnersThoughThatStaysSilent() throws IOException {
        second.organisations.add("partner " + IDA);
        keyring.enrol(second.invite(Address.parse("ann@club.test")), "laptop");
        second.reachable = false;
        administratorPins(ACME);
        assertThat(sealedUnder(IDA)).isEqualTo(ACME.id());
    }

    @Test
    void aPinForADomainThatAnotherKeyServerClaimedFirstIsAWarning() throws IOException {
        keyring.enrol(second.invite(Address.parse("ann@club.test")), "laptop");
        second.domains.add("acme.test");
        keyring.learn();
        administratorPins(ACME);
        assertThat(warnings()).containsExactly(ErrorCode.REALM_CONFLICT);
    }

    @Test
    void aPinOfTheOtherEnrolmentsOwnRealmIsNoWarning() throws IOException {
        keyring.enrol(second.invite(Address.parse("ann@club.test")), "laptop");
        administratorPins(new OtherOrganisation(second.master));
        assertThat(warnings()).isEmpty();
    }
}

package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Realm;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.DirectoryPage;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.Organisations;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcApi;
import org.pairmail.support.Tokens;

/** What a device relies on of a key server. The real one and the fake pass the same tests. */
abstract class KeyServerContract {

    /** Tests may share a server, so each has people of its own. */
    private final String name = "ann" + Tokens.random(4);

    private Address ann;
    private long first;

    abstract KdcApi.Factory clients();

    abstract MasterKey master();

    abstract KeyServer.SettableClock clock();

    /** The period in which the realm began. */
    abstract long founded();

    /** It lasts 14 days. */
    abstract Invitation invite(Address person) throws IOException;

    abstract void alias(Address alias, Address person) throws IOException;

    abstract void describe(Address address, String name, String... groups) throws IOException;

    abstract void offerDirectory(boolean offered) throws IOException;

    abstract void revokeAll(Address person) throws IOException;

    abstract void setSuspended(Address person, boolean suspended) throws IOException;

    abstract void addDomain(String domain) throws IOException;

    abstract void pin(OtherOrganisation other) throws IOException;

    abstract void setReachable(boolean reachable) throws IOException;

    @BeforeEach
    void beginANewPeriod() throws IOException {
        ann = at("");
        first = master().realm().periodAt(clock().now) + 1;
        clock().now = master().realm().periodStart(first);
    }

    private Address at(String suffix) throws IOException {
        return Address.parse(name + suffix + "@example.test");
    }

    private void pass(Duration time) {
        clock().now = clock().now.plus(time);
    }

    private KdcApi client(DeviceCredentials device) {
        return clients().create(device, KeyServer.OPTIONS);
    }

    private KdcApi enrol(Invitation invitation) throws IOException {
        KdcApi client = client(DeviceCredentials.invitedBy(invitation));
        client.enrol(invitation, "laptop");
        return client;
    }

    private static String idOf(KdcApi client) throws IOException {
        return client.memberStatus().device();
    }

    private static List<String> outcomes(KdcApi... clients) {
        return Stream.of(clients).map(client -> codeOf(client::memberStatus)).toList();
    }

    private List<String> outcomesOfEveryRequest(KdcApi client, String id) {
        return List.of(
                codeOf(client::memberStatus),
                codeOf(() -> client.fetch(ann, first)),
                codeOf(client::inviteDevice),
                codeOf(() -> client.directory(Optional.empty())),
                codeOf(() -> client.descendantsOf(id)),
                codeOf(() -> client.revokeDevice(id, List.of())),
                codeOf(() -> client.request("GET", "/v1/keyword-keys", Map.of())));
    }

    @Test
    void enrolmentGivesTheCurrentKey() throws IOException {
        Invitation invitation = invite(ann);

        assertThat(client(DeviceCredentials.invitedBy(invitation))
                        .enrol(invitation, "")
                        .exportSecret())
                .isEqualTo(master().issue(ann, first).exportSecret());
    }

    @Test
    void enrolmentInTheLastWeekGivesTheNextKeyToo() throws IOException {
        pass(Duration.ofDays(23));
        Invitation invitation = invite(ann);

        assertThat(client(DeviceCredentials.invitedBy(invitation))
                        .enrol(invitation, "")
                        .periods())
                .containsExactly(first, first + 1);
    }

    @Test
    void aUsedInvitationServesOnlyTheDeviceThatUsedIt() throws IOException {
        Invitation invitation = invite(ann);
        KdcApi laptop = enrol(invitation);

        assertThat(codeOf(() -> enrol(invitation))).isEqualTo("refused");
        assertThat(laptop.enrol(invitation, "").address()).isEqualTo(ann);
    }

    @Test
    void anInvitationExpires() throws IOException {
        Invitation invitation = invite(ann);
        pass(Duration.ofDays(14));

        assertThat(codeOf(() -> enrol(invitation))).isEqualTo("refused");
    }

    @Test
    void aDevicesNewInvitationCancelsItsLast() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        Invitation older = laptop.inviteDevice();
        Invitation newer = laptop.inviteDevice();

        assertThat(List.of(codeOf(() -> enrol(older)), codeOf(() -> enrol(newer))))
                .containsExactly("refused", "success");
    }

    @Test
    void keysReachBackToTheFounding() throws IOException {
        KdcApi laptop = enrol(invite(ann));

        assertThat(laptop.fetch(ann, founded()).exportSecret())
                .isEqualTo(master().issue(ann, founded()).exportSecret());
        assertThat(codeOf(() -> laptop.fetch(ann, founded() - 1))).isEqualTo("no-such-period");
    }

    @Test
    void theNextKeyIsIssuedOnlyInTheLastWeek() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        pass(Duration.ofDays(23).minusSeconds(1));
        assertThat(codeOf(() -> laptop.fetch(ann, first + 1))).isEqualTo("no-such-period");

        pass(Duration.ofSeconds(1));

        assertThat(laptop.fetch(ann, first + 1).periods()).containsExactly(first + 1);
        assertThat(codeOf(() -> laptop.fetch(ann, first + 2))).isEqualTo("no-such-period");
    }

    @ParameterizedTest
    @CsvSource({"+news, success", ".alias, success", ".alias+news, success", ".other, not-yours", ".nobody, not-yours"})
    void aKeyGoesToItsAddressesHolderAlone(String suffix, String outcome) throws IOException {
        KdcApi laptop = enrol(invite(ann));
        alias(at(".alias"), ann);
        invite(at(".other"));

        assertThat(codeOf(() -> laptop.fetch(at(suffix), first))).isEqualTo(outcome);
    }

    @Test
    void theStatusDescribesThePerson() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        alias(at(".alias"), ann);
        pass(Duration.ofHours(1));

        MemberStatus status = laptop.memberStatus();

        assertThat(status.time()).isEqualTo(clock().now.getEpochSecond());
        assertThat(status.holdings())
                .containsExactly(
                        new MemberStatus.Holding(ann.toString(), "member", founded()),
                        new MemberStatus.Holding(at(".alias").toString(), "alias", founded()));
        assertThat(status.devices())
                .singleElement()
                .extracting(MemberStatus.Peer::id, MemberStatus.Peer::name, MemberStatus.Peer::enrolled)
                .containsExactly(status.device(), "laptop", status.time() - 3600);
    }

    @Test
    void theDirectoryListsWhatTheAdministratorGave() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        alias(at(".alias"), ann);
        invite(at(".other"));
        describe(ann, "Änn\tArcher\nend", "Sales", "R&D, 北京");

        assertThat(laptop.directory(Optional.empty()).orElseThrow().entries())
                .contains(
                        new DirectoryEntry(ann.toString(), "Änn Archer end", List.of("Sales", "R&D, 北京")),
                        new DirectoryEntry(at(".alias").toString(), "", List.of()),
                        new DirectoryEntry(at(".other").toString(), "", List.of()));
    }

    @Test
    void aPageOfTheDirectoryBeginsAfterTheGivenAddress() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        invite(at("a"));
        invite(at("b"));

        assertThat(laptop.directory(Optional.of(at("a").toString()))
                        .orElseThrow()
                        .entries())
                .extracting(DirectoryEntry::address)
                .startsWith(at("b").toString());
    }

    @Test
    void aDirectoryThatIsTurnedOffIsNoError() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        offerDirectory(false);
        Optional<DirectoryPage> meanwhile = laptop.directory(Optional.empty());
        offerDirectory(true);

        assertThat(meanwhile).isEmpty();
        assertThat(laptop.directory(Optional.empty())).isPresent();
    }

    @Test
    void theStatusTellsOfANewDomain() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        addDomain("new.test");

        assertThat(laptop.memberStatus().domains()).containsExactlyInAnyOrder("example.test", "new.test");
    }

    @Test
    void theStatusTellsOfAPinnedOrganisation() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        OtherOrganisation acme = OtherOrganisation.of("acme.test");
        pin(acme);
        Organisations told = laptop.memberStatus().organisations();
        assertThat(told.pins())
                .containsExactly(new Organisations.Pin(
                        "acme.test", acme.id(), false, clock().now.getEpochSecond()));
        assertThat(Realm.parse(told.realms().get(acme.id()), KeyServer.OPTIONS).id())
                .isEqualTo(acme.id());
    }

    @Test
    void nobodyHasAKeywordKeyAtFirst() throws IOException {
        assertThat(enrol(invite(ann)).request("GET", "/v1/keyword-keys", Map.of()))
                .isBlank();
    }

    @Test
    void aRevokedDeviceIsRefusedEverything() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        String id = idOf(laptop);
        Invitation pending = laptop.inviteDevice();

        revokeAll(ann);

        assertThat(outcomesOfEveryRequest(laptop, id)).containsOnly("refused");
        assertThat(codeOf(() -> enrol(pending))).isEqualTo("refused");
    }

    @Test
    void aSuspensionHoldsUntilItIsLifted() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        String id = idOf(laptop);

        setSuspended(ann, true);
        assertThat(outcomesOfEveryRequest(laptop, id)).containsOnly("suspended");
        setSuspended(ann, false);

        assertThat(idOf(laptop)).isEqualTo(id);
    }

    @Test
    void revokingADeviceEndsTheDescendantsThatAreNotKept() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        KdcApi phone = enrol(laptop.inviteDevice());
        KdcApi tablet = enrol(phone.inviteDevice());
        KdcApi thief = enrol(laptop.inviteDevice());
        assertThat(phone.descendantsOf(idOf(laptop))).containsExactlyInAnyOrder(idOf(tablet), idOf(thief));

        phone.revokeDevice(idOf(laptop), List.of(idOf(tablet)));

        assertThat(outcomes(laptop, thief, phone, tablet)).containsExactly("refused", "refused", "success", "success");
    }

    @Test
    void aRevocationThatNamesAnothersDeviceDoesNothing() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        KdcApi other = enrol(invite(at(".other")));

        assertThat(codeOf(() -> laptop.revokeDevice(idOf(other), List.of()))).isEqualTo("not-yours");
        assertThat(codeOf(() -> laptop.revokeDevice(idOf(laptop), List.of(idOf(other)))))
                .isEqualTo("not-yours");
        assertThat(outcomes(laptop, other)).containsOnly("success");
    }

    @Test
    void anOutageCostsNoEnrolment() throws IOException {
        KdcApi laptop = enrol(invite(ann));
        String id = idOf(laptop);

        setReachable(false);
        List<String> meanwhile = outcomesOfEveryRequest(laptop, id);
        setReachable(true);

        assertThat(meanwhile).containsOnly("kdc-unreachable");
        assertThat(idOf(laptop)).isEqualTo(id);
    }

    @Test
    void aServerWithAnotherKeyIsNotTrusted() throws IOException {
        DeviceCredentials device = DeviceCredentials.invitedBy(invite(ann));
        KdcApi misled = client(new DeviceCredentials(
                device.kdc(), "0".repeat(64), device.realmId(), device.address(), device.credential()));

        assertThat(outcomesOfEveryRequest(misled, "0123")).containsOnly("untrusted-server");
    }

    @Test
    void aKeyOfAnotherRealmIsNotTaken() throws IOException {
        Invitation invitation = invite(ann);
        DeviceCredentials device = DeviceCredentials.invitedBy(invitation);
        KdcApi misled = client(new DeviceCredentials(
                device.kdc(), device.tlsPin(), "0".repeat(64), device.address(), device.credential()));

        assertThat(List.of(codeOf(() -> misled.enrol(invitation, "")), codeOf(() -> misled.fetch(ann, first))))
                .containsOnly("untrusted-server");
    }
}

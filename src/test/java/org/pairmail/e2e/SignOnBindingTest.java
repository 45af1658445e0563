package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.pairmail.e2e.KeyServer.codeOf;
import static org.pairmail.protocol.SignOnRefusal.NEEDS_OWNER;
import static org.pairmail.protocol.SignOnRefusal.NOT_A_PERSON;
import static org.pairmail.protocol.SignOnRefusal.RENAMED;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.engine.MailService;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.Provisioning;
import org.pairmail.kdc.backup.Backup;
import org.pairmail.kdc.backup.CatchUp;
import org.pairmail.kdc.backup.Restore;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.SignOnRefusal;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.protocol.device.Membership;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Which account gets which address, as people join, change their names and leave. */
class SignOnBindingTest extends SignOnCase {
    private void rebind(String address) throws IOException {
        setup().rebind(List.of(server.address(address)));
    }

    private Provisioning.User user(String address, boolean active) {
        return new Provisioning.User(address, address, "", "", Optional.of(active));
    }

    private void provision(Provisioning.User before, Provisioning.User after) throws IOException {
        server.kdc.database.change(transaction ->
                server.administration().provisioning(transaction).putUser(name, before, after, List::of));
    }

    @Test
    void theSameAccountEnrolsASecondDevice() throws IOException {
        enrol(name);
        assertThat(enrol(name).memberStatus().devices()).hasSize(2);
    }

    @Test
    void anotherAccountDoesNotInheritTheAddress() throws IOException {
        enrol(name);
        provider.logIn("successor of " + name, email);
        assertRefused(NEEDS_OWNER, name);
    }

    @Test
    void anAddressThatEnrolledByInvitationIsClosed() throws IOException {
        server.client(name);
        assertRefused(NEEDS_OWNER, name);
    }

    @Test
    void anUnusedInvitationIsNoObstacle() throws IOException {
        server.invite(name);
        assertEnrolsAs(name, email);
    }

    @Test
    void anOwnerOpensAnAddressForOneAccount() throws IOException {
        server.client(name);
        rebind(name);
        assertEnrolsAs(name, email);
        provider.logIn("successor of " + name, email);
        assertRefused(NEEDS_OWNER, name);
    }

    @Test
    void anOpenAddressClosesAfterAWeek() throws IOException {
        server.client(name);
        rebind(name);
        server.clock.now = server.clock.now.plus(Duration.ofDays(7));
        assertRefused(NEEDS_OWNER, name);
    }

    @Test
    void helpDeskCannotRebind() throws IOException {
        server.client(name);
        Administration helpDesk = new Administration(server.kdc, new Actor("console:ida", ""), ConsoleRole.HELP_DESK);
        assertThat(codeOf(() -> helpDesk.signOn().rebind(List.of(server.address(name)))))
                .isEqualTo("forbidden");
    }

    @Test
    void aRenamedAccountDoesNotBecomeASecondPerson() throws IOException {
        enrol(name);
        provider.logIn(name, "new-" + email);
        assertRefused(RENAMED, "new-" + name);
    }

    @Test
    void aRenamedAccountDoesNotGetAColleaguesUnusedAddress() throws IOException {
        enrol(name);
        server.invite("new-" + name);
        provider.logIn(name, "new-" + email);
        assertRefused(RENAMED, "new-" + name);
    }

    @Test
    void afterARenameByScimTheAccountIsTheSamePerson() throws IOException {
        provision(Provisioning.User.NONE, user(email, true));
        enrol(name);
        provision(user(email, true), user("new-" + email, true));
        provider.logIn(name, "new-" + email);
        assertEnrolsAs("new-" + name, email);
    }

    @Test
    void anAccountWithOnlyAnAliasNeedsAnOwner() throws IOException {
        server.invite(name);
        server.grants().alias(server.address("new-" + name), server.address(name));
        provider.logIn(name, "new-" + email);
        assertRefused(NEEDS_OWNER, "new-" + name);
        rebind("new-" + name);
        assertEnrolsAs("new-" + name, email);
    }

    @Test
    void aJoinerWithASharedMailboxCanEnrol() throws IOException {
        provision(Provisioning.User.NONE, user(email, true));
        server.grants().share(server.address("team-" + name), List.of(server.address(name)));
        assertThat(enrol(name).memberStatus().holdings()).hasSize(2);
    }

    @Test
    void aSharedMailboxCannotSignIn() throws IOException {
        server.invite("reader-" + name);
        server.grants().share(server.address(name), List.of(server.address("reader-" + name)));
        assertRefused(NOT_A_PERSON, name);
    }

    @Test
    void aPlusAddressCannotSignIn() {
        provider.logIn(name, name + "+tag@example.test");
        assertRefused(NOT_A_PERSON, name + "+tag");
    }

    @Test
    void aDeactivatedPersonIsRefused() throws IOException {
        provision(Provisioning.User.NONE, user(email, true));
        provision(user(email, true), user(email, false));
        assertThat(codeOf(() -> signIn(name))).isEqualTo("suspended");
    }

    @Test
    void aRevokedDeviceCannotSignItselfInAgain() throws IOException {
        KdcClient own = enrol(name);
        own.revokeDevice(enrol(name).memberStatus().device(), List.of());
        assertRefused(SignOnRefusal.DEVICE_REVOKED, name);
        assertThat(setup().state().closed()).contains(email);
    }

    @Test
    void aRevocationVoidsASignInThatWasKeptInReserve() throws IOException {
        KdcClient own = enrol(name);
        String thief = enrol(name).memberStatus().device();
        Invitation reserve = signIn(name);
        own.revokeDevice(thief, List.of());
        assertThat(codeOf(() -> KeyServer.enrolDevice(reserve))).isEqualTo("refused");
    }

    @Test
    void revokingOneSignedOnDeviceLeavesTheOthers() throws IOException {
        KdcClient first = enrol(name);
        KdcClient second = enrol(name);
        enrol(name).revokeDevice(first.memberStatus().device(), List.of());
        assertThat(second.memberStatus().devices()).hasSize(2);
    }

    @Test
    void aRetiredAddressCannotSignIn() throws IOException {
        enrol(name);
        server.revocations().retire(server.address(name), false);
        assertRefused(NOT_A_PERSON, name);
    }

    @Test
    void theNextHolderOfARetiredAddressGetsNoOldKey() throws IOException {
        enrol(name);
        long old = server.period();
        server.revocations().retire(server.address(name), false);
        server.moveTo(old + 2, 1);
        server.invite(name);
        rebind(name);
        provider.logIn("successor of " + name, email);
        KdcClient successor = enrol(name);
        assertThat(codeOf(() -> successor.fetch(server.address(name), old))).isEqualTo("no-such-period");
    }

    @Test
    void deletingABindingOpensNothing() throws IOException {
        signIn(name);
        server.kdc.database.change(transaction -> transaction.signOn.remove(email));
        provider.logIn("forger of " + name, email);
        assertRefused(NEEDS_OWNER, name);
    }

    @Test
    void aRestoredServerKeepsOnlyTheBindingsThatStillStand(@TempDir Path folder) throws IOException {
        List<String> people = List.of("stays-" + email, "rebound-" + email, "revoked-" + email);
        for (String person : people) {
            provider.logIn(person, person);
            enrol(person);
        }
        List<Path> backup = Backup.write(server.administration(), server.secrets, folder.resolve("backup"), 2, 2);
        rebind(people.get(1));
        server.revocations().revokeAll(server.address(people.get(2)));
        Path log = Files.writeString(
                folder.resolve("audit"),
                new Cli(server.folder).inThisProcess("kdc audit export --allow-weak --dir kdc"));
        new Restore(backup.subList(1, 3), Optional.of(backup.get(0)), KeyServer.OPTIONS, Assertions::fail)
                .into(
                        folder.resolve("new"),
                        KeyServer.PASSPHRASE,
                        Optional.empty(),
                        server.clock,
                        Actor.localAdministrator());
        try (Kdc restored = Kdc.open(folder.resolve("new"), KeyServer.OPTIONS, server.clock)) {
            new CatchUp(Administration.local(restored)).fromExports(List.of(log));
            List<String> states = restored.database.read(transaction -> people.stream()
                    .map(person -> transaction
                            .signOn
                            .find(person)
                            .map(binding -> binding.state().name())
                            .orElse("none"))
                    .toList());
            assertThat(states).containsExactly("BOUND", "none", "CLOSED");
        }
    }

    @Test
    void theOtherDevicesAreToldUntilTheUserHasSeenIt() throws IOException {
        try (MailService first = CheapLock.newProfile(server.profile(name))) {
            Membership membership = first.keyring.enrol(signIn(name), "test");
            assertThat(first.keyring.renew()).isEmpty();
            String second = enrol(name).memberStatus().device();
            membership.refresh();
            membership.refresh();
            assertThat(first.keyring.renew()).extracting(Failure::code).containsExactly(ErrorCode.UNKNOWN_DEVICE);
            membership.newDevices().noteSeen(second);
            membership.refresh();
            assertThat(first.keyring.renew()).isEmpty();
        }
    }

    @Test
    void theFirstSignOnVoidsAnAdministratorsInvitation() throws IOException {
        Invitation spare = server.invite(name);
        enrol(name);

        assertThat(codeOf(() -> KeyServer.enrolDevice(spare))).isEqualTo("refused");
    }

    private KdcClient enrolAMinuteLater() throws IOException {
        server.clock.now = server.clock.now.plusSeconds(60);
        return enrol(name);
    }

    @Test
    void aDeviceThatLeavesAtOnceIsStillToldOf() throws IOException {
        KdcClient own = enrol(name);
        KdcClient thief = enrolAMinuteLater();

        thief.revokeDevice(thief.memberStatus().device(), List.of());

        assertThat(own.memberStatus().notices().invitedAt()).isEqualTo(server.clock.now.getEpochSecond());
    }

    @Test
    void revokingANewerDeviceRaisesNoAlarm() throws IOException {
        KdcClient own = enrol(name);

        own.revokeDevice(enrolAMinuteLater().memberStatus().device(), List.of());

        assertThat(own.memberStatus().notices().invitedAt()).isZero();
    }
}

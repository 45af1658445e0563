package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Limit;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Tokens;

/** What the service lets each role do, whatever page asks. */
class RolesTest extends KdcFixture {
    private Administration as(ConsoleRole role) {
        return new Administration(kdc, ACTOR, role);
    }

    private AccessGrants helpDesk() {
        return as(ConsoleRole.HELP_DESK).grants();
    }

    private void giveKey(String name) throws IOException {
        administration.grantPeriods(at(name), Optional.empty());
    }

    private String enrol(String name) throws IOException {
        return enrol(invite(name));
    }

    private String enrol(Invitation invitation) throws IOException {
        String credential = Tokens.random(32);
        new KeyGrants(kdc, new RequestGuard(kdc))
                .enrol("", invitation.secret(), new KeyGrants.Applicant(credential, "laptop", Optional.empty()));
        return credential;
    }

    private long toldTo(String credential) throws IOException {
        return new DeviceService(kdc, new RequestGuard(kdc))
                .of("", credential, 0)
                .notices()
                .invitedAt();
    }

    private static List<AccessGrants.Invitee> list(String... names) throws IOException {
        List<AccessGrants.Invitee> rows = new ArrayList<>();
        for (String name : names) {
            rows.add(new AccessGrants.Invitee(at(name), "line " + (rows.size() + 1)));
        }
        return rows;
    }

    private void assertForbidden(String words, ThrowingCallable act) throws IOException {
        List<AuditEntry> before = auditOf(kdc);
        assertFails(ErrorCode.FORBIDDEN, words, act);
        assertThat(auditOf(kdc)).isEqualTo(before);
    }

    @Test
    void helpDeskInvitesANewcomerAgain() throws IOException {
        helpDesk().invite(at("ann"), DAY);

        assertThat(helpDesk().invite(at("ann"), DAY).address()).isEqualTo(at("ann"));
    }

    @Test
    void helpDeskCannotInviteWhomItHasRevoked() throws IOException {
        enrol("ann");
        as(ConsoleRole.HELP_DESK).revocations().revokeAll(at("ann"));

        assertForbidden("ann@example.test has had a key", () -> helpDesk().invite(at("ann"), DAY));
    }

    @Test
    void aListOfHelpDesksIsRefusedForOneWhoHasHadAKey() throws IOException {
        giveKey("ann");

        assertForbidden(
                "line 2: only an owner",
                () -> helpDesk().invite(list("bob", "ann"), AccessGrants.Terms.usual(DAY), new ValidationErrors()));
    }

    @Test
    void aListOfNewPeopleLeavesOutThoseWhoNeedAnOwner() throws IOException {
        giveKey("ann");
        AccessGrants.Terms newOnly = new AccessGrants.Terms(DAY, false, true, AccessGrants.Cancellation.ADMINISTRATORS);

        assertThat(helpDesk().invite(list("bob", "ann"), newOnly, new ValidationErrors()))
                .extracting(Invitation::address)
                .containsExactly(at("bob"));
    }

    @Test
    void helpDeskCannotShareAMailboxThatHasHadAKey() throws IOException {
        invite("ann");
        invite("puppet");
        helpDesk().share(at("sales"), List.of(at("ann")));
        giveKey("sales+orders");

        assertForbidden("sales@example.test has had a key", () -> helpDesk().share(at("sales"), List.of(at("puppet"))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sales", "nick"})
    void helpDeskCannotInviteANewcomerWhoHoldsAUsedAddress(String held) throws IOException {
        invite("ann");
        administration.grants().share(at("sales"), List.of(at("ann")));
        administration.grants().alias(at("nick"), at("ann"));
        giveKey(held);

        assertForbidden("reads " + at(held), () -> helpDesk().invite(at("ann"), DAY));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ann", "ann+ops"})
    void helpDeskCannotPassOnALeaversAddress(String address) throws IOException {
        giveKey("ann");
        invite("puppet");
        administration.revocations().retire(at("ann"), false);
        moveTo(FIRST + 3, 0);

        assertForbidden("is retired", () -> helpDesk().invite(at(address), DAY));
        assertForbidden("is retired", () -> helpDesk().alias(at(address), at("puppet")));
        assertForbidden("is retired", () -> helpDesk().share(at(address), List.of(at("puppet"))));
    }

    @Test
    void helpDeskCannotGiveAPlusAddressThatHasHadAKey() throws IOException {
        invite("ann");
        giveKey("ann+ops");
        invite("puppet");

        assertForbidden("has had a key", () -> helpDesk().alias(at("ann+ops"), at("puppet"), true));
    }

    @Test
    void helpDeskKeepsNoSpareInvitation() throws IOException {
        helpDesk().invite(at("ann"), DAY);
        AccessGrants.Terms keeping = new AccessGrants.Terms(DAY, false, false, AccessGrants.Cancellation.NONE);

        assertForbidden("a second", () -> helpDesk().invite(list("ann"), keeping, new ValidationErrors()));
    }

    @Test
    void aNewcomersInvitationIsVoidOnceTheyHaveSignedOn() throws IOException {
        Invitation kept = helpDesk().invite(at("ann"), DAY);

        enrol(kdc.database.<Invitation>write(transaction -> kdc.newInvitation(
                transaction,
                ACTOR,
                new Invitations.Row("ann@example.test", Invitations.BY_SIGN_ON, transaction.now.plus(DAY)))));

        assertThatThrownBy(() -> enrol(kept)).hasMessageContaining("wrong, used or expired");
    }

    @Test
    void helpDeskMakesNoPartner() throws IOException {
        AccessGrants.Terms partners = new AccessGrants.Terms(DAY, true, false, AccessGrants.Cancellation.NONE);

        assertForbidden("a partner", () -> helpDesk().invite(list("boss@bank.test"), partners, new ValidationErrors()));
    }

    @Test
    void helpDeskDoesNoneOfAnOwnersActs() throws IOException {
        invite("ann");
        Administration desk = as(ConsoleRole.HELP_DESK);
        desk.revocations().setSuspended(at("ann"), true);

        assertForbidden("resume", () -> desk.revocations().setSuspended(at("ann"), false));
        assertForbidden("retire", () -> desk.revocations().retire(at("ann"), false));
        assertForbidden("issue", () -> desk.issue(master, at("bob"), Optional.empty()));
        assertForbidden("SCIM", () -> desk.scim().newToken());
        assertForbidden("settings", () -> desk.setLimit(Limit.CODE, 9));
        assertForbidden("settings", () -> desk.mailSettings().remove());
        assertForbidden("settings", () -> desk.directory().setOffered(false));
    }

    @Test
    void anAuditorChangesNothing() throws IOException {
        invite("ann");
        administration.grants().share(at("sales"), List.of(at("ann")));
        Administration auditor = as(ConsoleRole.AUDITOR);

        for (ThrowingCallable act : List.<ThrowingCallable>of(
                () -> auditor.grants().invite(at("bob"), DAY),
                () -> auditor.grants().alias(at("nick"), at("ann")),
                () -> auditor.grants().share(at("help"), List.of(at("ann"))),
                () -> auditor.grants().correct(at("ann"), AddressRow.Kind.SHARED),
                () -> auditor.directory().describe(at("ann"), Optional.of("Ann"), Optional.empty()),
                () -> auditor.directory().setInGroup("Board", List.of(at("ann")), true),
                () -> auditor.revocations().revokeAll(at("ann")),
                () -> auditor.revocations().revokeDevice("0123456789ab", Set.of()),
                () -> auditor.revocations().setSuspended(at("ann"), true),
                () -> auditor.revocations().unshare(at("sales"), List.of(at("ann"))),
                () -> new InvitationMailing(auditor).send(secrets, List.of(), DAY))) {
            assertForbidden("only an owner or help desk", act);
        }
    }

    @Test
    void onlyEarlierDevicesAreToldOfAnInvitation() throws IOException {
        String laptop = enrol("ann");
        assertThat(toldTo(laptop)).isZero();
        moveTo(FIRST, 1);

        String phone = enrol("ann");

        assertThat(toldTo(laptop)).isEqualTo(kdc.clock.instant().getEpochSecond());
        assertThat(toldTo(phone)).isZero();
    }

    @Test
    void aDeviceThatWasOffForAMonthIsToldOnce() throws IOException {
        String laptop = enrol("ann");
        moveTo(FIRST, 1);
        invite("ann");
        moveTo(FIRST + 1, 1);

        assertThat(toldTo(laptop)).isPositive();
        assertThat(toldTo(laptop)).isZero();
    }
}

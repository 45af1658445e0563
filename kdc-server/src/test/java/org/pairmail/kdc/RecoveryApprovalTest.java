package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.time.LocalDate;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.RecoveryRow.State;
import org.pairmail.support.ErrorCode;

/** Whose word a recovery takes. Ida and Max have been owners for twenty days. */
class RecoveryApprovalTest extends KdcFixture {
    @BeforeEach
    void retireAnn() throws IOException {
        invite("ann");
        administration.revocations().retire(at("ann"), false);
        accounts().setUrl(Optional.of(Administrators.DEFAULT_URL));
        addOwner("ida");
        addOwner("max");
        moveTo(FIRST, 20);
    }

    private Administrators accounts() {
        return new Administrators(new Administration(kdc, FOUNDER));
    }

    private void addOwner(String name) throws IOException {
        enterBy(accounts().add(at(name), ConsoleRole.OWNER));
    }

    private void enterBy(URI link) throws IOException {
        new SignInMethods(kdc, "192.0.2.7").useLink(link.getQuery().replace("token=", ""));
    }

    private Recoveries as(String name) throws IOException {
        return new Recoveries(new Administration(kdc, new Actor("console:" + at(name), "192.0.2.7")));
    }

    private Recoveries atTheCommandLine() {
        return new Recoveries(new Administration(kdc, FOUNDER));
    }

    private static String ask(Recoveries by) throws IOException {
        return by.request(new Recoveries.Request(
                        at("ann"), LocalDate.EPOCH, Optional.empty(), Optional.empty(), true, "A court order"))
                .row()
                .id();
    }

    private State stateOf(String id) throws IOException {
        return atTheCommandLine().get(id).state();
    }

    @Test
    void aRequestGivesNothingBeforeASecondOwnerApproves() throws IOException {
        String id = ask(as("ida"));
        assertFails(ErrorCode.FORBIDDEN, "still waits", () -> as("ida").collect(id, secrets));
        assertFails(ErrorCode.FORBIDDEN, "another owner", () -> as("ida").approve(id));

        as("max").approve(id);

        assertThat(as("ida").collect(id, secrets).text()).contains("key " + FIRST + " ");
    }

    @Test
    void theAuditLogHasEachStepWithItsOwner() throws IOException {
        String id = ask(as("ida"));
        as("max").approve(id);
        as("ida").collect(id, secrets);

        assertThat(auditOf(kdc))
                .filteredOn(entry -> entry.detail().contains(id))
                .extracting((AuditEntry entry) ->
                        entry.actor() + " " + entry.detail().replace(id, "ID"))
                .containsExactly(
                        "console:ida@example.test ID asked for periods 700 to 700 as a file, at once: A court order",
                        "console:max@example.test ID approved",
                        "console:max@example.test ID granted by two owners",
                        "console:ida@example.test period 700, by recovery ID");
    }

    @Test
    void onlyTheOwnerWhoAskedDownloadsTheFile() throws IOException {
        String id = ask(as("ida"));
        as("max").approve(id);
        assertFails(
                ErrorCode.FORBIDDEN, "only ida@example.test", () -> as("max").collect(id, secrets));
    }

    @Test
    void aCommandsRequestTakesBothOwners() throws IOException {
        String id = ask(atTheCommandLine());
        assertFails(
                ErrorCode.FORBIDDEN, "in the console", () -> atTheCommandLine().approve(id));
        assertThat(as("ida").approve(id).state()).isEqualTo(State.WAITING);
        assertThat(as("max").approve(id).state()).isEqualTo(State.APPROVED);
    }

    @Test
    void aNewOwnerCannotApprove() throws IOException {
        addOwner("puppet");
        String id = ask(as("ida"));
        assertFails(ErrorCode.FORBIDDEN, "too new", () -> as("puppet").approve(id));
    }

    @Test
    void aNewOwnersRequestTakesTwoOthers() throws IOException {
        addOwner("puppet");
        assertThat(as("ida").approve(ask(as("puppet"))).state()).isEqualTo(State.WAITING);
    }

    @Test
    void aNewOwnerCountsAfterAWeek() throws IOException {
        addOwner("zoe");
        moveTo(FIRST, 27);
        assertThat(as("zoe").approve(ask(as("ida"))).state()).isEqualTo(State.APPROVED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"removed", "demoted", "replaced", "taken over"})
    void gettingRidOfTheSecondOwnerApprovesNothing(String how) throws IOException {
        switch (how) {
            case "demoted" -> accounts().setRole(at("max"), ConsoleRole.AUDITOR);
            case "taken over" -> enterBy(accounts().newLink(at("max")));
            default -> accounts().remove(at("max"));
        }
        if (how.equals("replaced")) {
            addOwner("max");
        }

        String id = ask(as("ida"));

        assertFails(ErrorCode.FORBIDDEN, "too new", () -> as("max").approve(id));
        assertFails(ErrorCode.FORBIDDEN, "another owner", () -> as("ida").approve(id));
        assertThat(stateOf(ask(atTheCommandLine()))).isEqualTo(State.WAITING);
    }

    @Test
    void anOwnerWhoHasBeenAloneForAWeekNeedsNobody() throws IOException {
        accounts().remove(at("max"));
        moveTo(FIRST, 27);
        assertThat(stateOf(ask(as("ida")))).isEqualTo(State.APPROVED);
    }

    @Test
    void aRequestExpiresAfterAWeek() throws IOException {
        String id = ask(as("ida"));
        moveTo(FIRST, 27);
        assertFails(ErrorCode.FORBIDDEN, "has expired", () -> as("max").approve(id));
    }

    @Test
    void aFileExpiresAWeekAfterItsApproval() throws IOException {
        String id = ask(as("ida"));
        as("max").approve(id);
        moveTo(FIRST, 27);
        assertFails(ErrorCode.FORBIDDEN, "has expired", () -> as("ida").collect(id, secrets));
    }

    @Test
    void aRefusedRequestCannotBeApproved() throws IOException {
        String id = ask(as("ida"));
        as("max").refuse(id);
        assertFails(ErrorCode.FORBIDDEN, "has been refused", () -> as("max").approve(id));
    }

    @Test
    void helpDeskCannotAsk() {
        assertFails(
                ErrorCode.FORBIDDEN,
                "only an owner",
                () -> ask(new Recoveries(new Administration(kdc, ACTOR, ConsoleRole.HELP_DESK))));
    }
}

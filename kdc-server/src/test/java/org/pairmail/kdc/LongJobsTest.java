package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Jobs that take several transactions. */
class LongJobsTest extends ScimFixture {
    private static final AccessGrants.Terms TERMS = AccessGrants.Terms.usual(DAY);

    private static List<AccessGrants.Invitee> staff(int count) throws IOException {
        List<AccessGrants.Invitee> staff = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            staff.add(new AccessGrants.Invitee(at("p" + i), "line " + i));
        }
        return staff;
    }

    @Test
    void anotherProcessWritesWhileAJobRuns() throws Exception {
        try (Kdc other = Kdc.open(folder.resolve("kdc"), WEAK, kdc.clock)) {
            CompletableFuture<Boolean> begun = new CompletableFuture<>();
            CompletableFuture<Invitation> invited = begun.thenApplyAsync(unused -> {
                try {
                    return new Administration(other, ACTOR).grants().invite(at("ann"), DAY);
                } catch (IOException e) {
                    throw new IllegalStateException(e);
                }
            });

            kdc.database.writeInTurns(transaction -> begun.complete(true) || !invited.isDone(), () -> {});

            assertThat(invited.get(1, TimeUnit.MINUTES).address()).isEqualTo(at("ann"));
        }
    }

    @Test
    void aBadLastRowInvitesNobody() throws IOException {
        List<AccessGrants.Invitee> staff = staff(1001);
        staff.add(new AccessGrants.Invitee(at("ann@elsewhere.test"), "line 1001"));
        int logged = auditOf(kdc).size();

        assertFails(
                ErrorCode.OUTSIDE_REALM,
                "line 1001",
                () -> administration.grants().inviteInTurns(staff, TERMS, new ValidationErrors(), invitation -> {}));

        assertThat(auditOf(kdc)).hasSize(logged);
    }

    @Test
    void someoneWhoIsSuspendedMeanwhileIsNotInvited() throws IOException {
        invite("p1000");
        List<Invitation> made = new ArrayList<>();

        List<Failure> missed = administration
                .grants()
                .inviteInTurns(staff(1001), TERMS, new ValidationErrors(), invitation -> {
                    if (made.isEmpty()) {
                        administration.revocations().setSuspended(at("p1000"), true);
                    }
                    made.add(invitation);
                });

        assertThat(missed).extracting(Failure::code).containsExactly(ErrorCode.SUSPENDED);
        assertThat(made).hasSize(1000);
    }

    @Test
    void aPreviewedListVoidsNoInvitationThatIsMadeMeanwhile() throws IOException {
        List<AccessGrants.Invitee> staff = staff(1001);
        String digest = administration
                .grants()
                .plan(staff, TERMS, new ValidationErrors())
                .digest();
        List<Invitation> made = new ArrayList<>();

        List<Failure> missed = administration.grants().inviteAsPlanned(staff, TERMS, digest, invitation -> {
            if (made.isEmpty()) {
                invite("p1000");
            }
            made.add(invitation);
        });

        assertThat(missed)
                .extracting(Failure::getMessage)
                .containsExactly("p1000@example.test has changed since the preview");
        assertThat(made).hasSize(1000);
    }

    @Test
    void aLargeGroupHasAllItsMembersInTheAnswer() throws IOException {
        List<String> users = new ArrayList<>();
        for (int i = 0; i < 130; i++) {
            users.add(user("p" + i));
        }
        String members = users.stream().map(id -> "{'value': '" + id + "'}").collect(Collectors.joining(","));

        assertThat(send("POST", "/Groups", "{'displayName': 'all@example.test', 'members': [" + members + "]}")
                        .body()
                        .orElseThrow()
                        .path("members"))
                .hasSize(130);
        assertThat(kdc.database.<List<String>>read(transaction -> transaction.addresses.holdersOf("all@example.test")))
                .hasSize(130);
    }
}

package org.pairmail.kdc;

import java.util.List;
import java.util.stream.Collectors;
import org.pairmail.support.Tokens;

/** What inviting a list would do, with a step for each distinct address. */
public record InvitationPlan(AccessGrants.Terms terms, List<Step> steps) {
    public enum Outcome {
        /** Someone who reaches no key that has been out. */
        NEWCOMER,
        /** The invitation opens mail that someone has read before. */
        HAS_HAD_KEY,
        LEFT_OUT
    }

    /**
     * One address.
     *
     * @param invitee with the name and the groups from all its rows
     * @param note why it is left out, or which key it reaches
     * @param voided when the invitations that this one voids would have run out, in Unix seconds
     * @param described whether its name or groups change
     */
    public record Step(
            AccessGrants.Invitee invitee,
            Outcome outcome,
            boolean partner,
            String note,
            List<Long> voided,
            boolean described) {}

    public long count(Outcome outcome) {
        return steps.stream().filter(step -> step.outcome == outcome).count();
    }

    /** It is the same for as long as the same would happen. */
    public String digest() {
        return Tokens.hash(terms + steps.stream().map(Step::toString).collect(Collectors.joining("\n")));
    }
}

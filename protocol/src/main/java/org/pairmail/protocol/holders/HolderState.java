package org.pairmail.protocol.holders;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.protocol.SignOnOffer;
import org.pairmail.support.Failure;

/**
 * What one holder has just done for this device.
 *
 * @param problem empty if it gave a valid share
 * @param epoch of that share, or 0
 * @param skew how far its clock is ahead of this device's; zero with a problem
 * @param admittedBy as {@link ServerNotices} has it
 */
public record HolderState(KnownHolder holder, Optional<Failure> problem, long epoch, Duration skew, String admittedBy) {
    static HolderState failing(KnownHolder holder, Failure problem) {
        return new HolderState(holder, Optional.of(problem), 0, Duration.ZERO, "");
    }

    /** A few words for a list. */
    public String describe() {
        return problem.map(Poll::reasonIn).orElse("serves this device");
    }

    /** The names of those that have let this device in by a mailed code. */
    public static List<String> admittedByMail(List<HolderState> states) {
        return states.stream()
                .filter(state -> state.admittedBy.equals("mail"))
                .map(state -> state.holder.name())
                .toList();
    }

    /** The providers whose sign-on has let this device into several holders. */
    public static List<SharedSignOn> sharedSignOn(List<HolderState> states) {
        return SharedSignOn.among(
                states.stream()
                        .filter(state -> state.admittedBy.matches(SignOnOffer.ADMITTED_BY + SignOnOffer.PROVIDER))
                        .toList(),
                state -> state.holder.name(),
                state -> state.admittedBy.substring(SignOnOffer.ADMITTED_BY.length()));
    }

    /** Words for the user, if one party's word has let this device into several holders. */
    public static Optional<String> sharedProofWarning(List<HolderState> states) {
        List<String> names = admittedByMail(states);
        Stream<String> byMail = names.size() < 2
                ? Stream.empty()
                : Stream.of(String.join(" and ", names)
                        + " admit devices by a mailed code, so whoever runs or reads your mail counts as "
                        + names.size() + " holders; tell your administrators");
        return Stream.concat(byMail, sharedSignOn(states).stream().map(SharedSignOn::warning))
                .reduce((one, other) -> one + ". " + other);
    }
}

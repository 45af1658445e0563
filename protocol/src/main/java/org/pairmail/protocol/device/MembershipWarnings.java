package org.pairmail.protocol.device;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.protocol.ServerNotices;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What the user should hear of a membership, though it works. */
final class MembershipWarnings {
    private MembershipWarnings() {}

    static List<Failure> of(Enrolment enrolment) {
        List<Failure> warnings = new ArrayList<>();
        enrolment
                .split()
                .holders()
                .forEach(holder -> holder.warning()
                        .ifPresent(words -> warnings.add(new Failure(ErrorCode.UNTRUSTED_SERVER, words))));
        ServerNotices notices = enrolment.memberStatus().notices();
        if (!enrolment.hasLeft() && notices.moveDue()) {
            warnings.add(
                    new Failure(
                            ErrorCode.KEY_RUNS_OUT,
                            (enrolment.hasHolders() ? "your realm's holders say" : "your key server says")
                                    + " that a move to a new realm is due; ask your administrator for an invitation to it, and for its fingerprint"));
        }
        if (!enrolment.hasLeft() && notices.invitedAt() != 0) {
            warnings.add(
                    new Failure(
                            ErrorCode.NEW_INVITATION,
                            "at " + Instant.ofEpochSecond(notices.invitedAt())
                                    + " an administrator made an invitation with which another device can read your mail,"
                                    + " or a device that had signed on as you was removed before you may have seen it."
                                    + " If you know nothing of it, tell whoever answers for the key server, and see: pairmail devices"));
        }
        return warnings;
    }

    static Failure wrongClock(Duration ahead) {
        return new Failure(
                ErrorCode.WRONG_CLOCK,
                "this computer's clock is "
                        + (ahead.abs().toHours() < 48
                                ? ahead.abs().toHours() + " hours"
                                : ahead.abs().plusHours(12).toDays() + " days")
                        + (ahead.isNegative() ? " behind" : " ahead of")
                        + " the key server's; set it right, or tell your administrator if it is");
    }
}

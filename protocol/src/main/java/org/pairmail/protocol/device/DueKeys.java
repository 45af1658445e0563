package org.pairmail.protocol.device;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.pairmail.core.PairmailException;
import org.pairmail.protocol.KeySchedule;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.ServerNotices;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Which keys a device fetches without a mail that needs them. */
final class DueKeys {
    private DueKeys() {}

    /** After which the realm gives no keys. */
    static long lastPeriod(MemberStatus status) {
        long last = status.notices().lastPeriod();
        return last == ServerNotices.NO_LAST_PERIOD ? Long.MAX_VALUE : last;
    }

    private static long latestPeriod(Membership membership, Instant time) throws PairmailException {
        return Math.min(KeySchedule.latestPeriod(membership.realm(), time), lastPeriod(membership.memberStatus()));
    }

    static void fetchPresent(Membership membership, Instant serverNow) throws IOException {
        for (MemberStatus.Holding held : membership.memberStatus().holdings()) {
            for (long period = Math.max(held.firstPeriod(), membership.realm().periodAt(serverNow));
                    period <= latestPeriod(membership, serverNow);
                    period++) {
                membership.fetchIfMissing(held.address(), period);
            }
        }
    }

    /** The newest first. Returns why some are still missing. */
    static Optional<Failure> fetchPast(Membership membership, Instant until) {
        try {
            for (MemberStatus.Holding held : membership.memberStatus().holdings()) {
                fetchBackFrom(latestPeriod(membership, until), membership, held);
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(Failure.of(e));
        }
    }

    /** The first period may be one holder's word, so a refusal below a key that was given ends it too. */
    private static void fetchBackFrom(long latest, Membership membership, MemberStatus.Holding held)
            throws IOException {
        boolean given = false;
        for (long period = latest; period >= held.firstPeriod(); period--) {
            try {
                membership.fetchIfMissing(held.address(), period);
                given = true;
            } catch (Failure failure) {
                if (!Membership.NO_OUTAGE.contains(failure.code())) {
                    throw failure;
                }
                if (given || failure.code() == ErrorCode.NOT_YOURS) {
                    return;
                }
            }
        }
    }

    static String whyMissing(Membership membership, Failure failure, long period) throws PairmailException {
        if (failure.code() != ErrorCode.NO_SUCH_PERIOD) {
            return String.valueOf(failure.getMessage());
        }
        membership.refreshNowAndThen();
        if (period > lastPeriod(membership.memberStatus())) {
            return "this realm has ended, and its people have to move to a new one; ask your administrator";
        }
        return period
                        > membership
                                .realm()
                                .periodAt(Instant.ofEpochSecond(
                                        membership.memberStatus().time()))
                ? "by the key server's clock that time has not come. The sender's clock is probably ahead; the mail opens once that key is due"
                : "the address was not yours then, or the sender's clock was slow; ask the sender to send the mail again";
    }
}

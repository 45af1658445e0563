package org.pairmail.kdc.console.oversight;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.console.web.Site;
import org.pairmail.support.Failure;

/** Keeps counting out of a large realm's requests: only the first waits for it, and later ones get the last count. */
final class FigureCache {
    /** Up to here a count is quick, so the figures are always current. */
    static final int FEW_ADDRESSES = 2000;

    /** Invitations expire and days end without any entry in the log. */
    private static final Duration MAX_AGE = Duration.ofMinutes(1);

    private static final Duration LARGE_REALM_INTERVAL = Duration.ofMinutes(5);

    private final AtomicBoolean counting = new AtomicBoolean();
    private volatile @Nullable Figures last;

    synchronized Figures of(Site site) throws IOException {
        Figures known = last;
        Kdc kdc = site.kdc();
        if (known == null || (known.addresses() <= FEW_ADDRESSES && isOutdated(known, kdc))) {
            known = Figures.count(kdc);
            last = known;
        } else if (isOlderThan(LARGE_REALM_INTERVAL, known, kdc) && !counting.getAndSet(true)) {
            Thread counter = new Thread(() -> countAgain(site), "overview");
            counter.setDaemon(true);
            counter.start();
        }
        return known;
    }

    private static boolean isOutdated(Figures known, Kdc kdc) throws IOException {
        return isOlderThan(MAX_AGE, known, kdc)
                || !known.head().equals(kdc.database.read(transaction -> transaction.audit.head()));
    }

    private static boolean isOlderThan(Duration age, Figures known, Kdc kdc) {
        return Duration.between(known.time(), kdc.clock.instant()).abs().compareTo(age) > 0;
    }

    private void countAgain(Site site) {
        try {
            last = Figures.count(site.kdc());
        } catch (IOException e) {
            site.problems().accept(Failure.of(e));
        } finally {
            counting.set(false);
        }
    }
}

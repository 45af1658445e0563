package org.pairmail.kdc;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.stream.Collectors;
import org.pairmail.core.Realm;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.RecoveryRow;

/** What the commands and the console say of a recovery. */
public final class RecoveryWords {
    private final Realm realm;

    RecoveryWords(Realm realm) {
        this.realm = realm;
    }

    /** For an administrator as the audit log names them. */
    public static String nameOf(String actor) {
        return AdministratorRow.addressOf(new Actor(actor, "")).orElse(actor + " at the command line");
    }

    /** The days whose mail the keys open. */
    public String days(long firstPeriod, long lastPeriod) {
        return realm.periodDays() == 0
                ? "all time"
                : dayOf(firstPeriod) + " to " + dayOf(lastPeriod + 1).minusDays(1);
    }

    public String days(RecoveryRow.Scope scope) {
        return days(scope.firstPeriod(), scope.lastPeriod());
    }

    private LocalDate dayOf(long period) {
        return LocalDate.ofInstant(realm.periodStart(period), ZoneOffset.UTC);
    }

    /** What happens next, if anything. */
    public String progress(Recoveries.Standing standing) {
        RecoveryRow row = standing.row();
        String expiry = AccessExpiry.words(row.expiry());
        return switch (standing.state()) {
            case WAITING ->
                "It waits until " + expiry + " for " + (standing.missing() > 1 ? "two owners" : "an owner")
                        + " to approve it in the console. "
                        + (standing.approvers().size() < standing.missing()
                                ? "Too few can do so now: a new owner counts after " + OwnerQuorum.SETTLING.toDays()
                                        + " days, and one who has left is missed for as long."
                                : "Who can: "
                                        + standing.approvers().stream()
                                                .map(RecoveryWords::nameOf)
                                                .collect(Collectors.joining(", "))
                                        + ".");
            case APPROVED ->
                row.scope().isForFile()
                        ? "The file can be taken until " + expiry + "."
                        : "The devices of " + row.scope().successor()
                                + " fetch these keys as they need them, until it is withdrawn.";
            case REFUSED -> "It was refused, and gave no key.";
            case WITHDRAWN -> "It was withdrawn. Any keys that it gave before still open that mail.";
            case EXPIRED -> "It expired on " + expiry + ".";
        };
    }

    /** Whether any of its keys can still write as the leaver, and what follows from that. */
    public Optional<String> caution(Recoveries.Standing standing) {
        RecoveryRow.Scope scope = standing.row().scope();
        Instant harmless =
                AccessExpiry.after(realm, scope.lastPeriod()).verifiedUntil().orElseThrow();
        if (!standing.state().isOpen() || !standing.now().isBefore(harmless)) {
            return Optional.empty();
        }
        if (scope.atOnce()) {
            return Optional.of("Whoever gets these keys can write verified mail as " + scope.address()
                    + (harmless.equals(Instant.MAX) ? " for ever." : " until " + AccessExpiry.words(harmless) + "."));
        }
        long firstHeld = scope.periods().stream()
                .filter(period -> standing.now().isBefore(RecoveredKeys.releaseOf(realm, scope, period)))
                .findFirst()
                .orElseThrow();
        return Optional.of("The keys for " + days(firstHeld, scope.lastPeriod())
                + " could still write verified mail as " + scope.address()
                + ", so each is held back until it cannot. The last comes on " + AccessExpiry.words(harmless) + ".");
    }
}

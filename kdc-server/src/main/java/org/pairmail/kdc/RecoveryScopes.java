package org.pairmail.kdc;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.RecoveryRow;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.Subaddresses;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Checks what a recovery asks for, and turns its days into periods. */
final class RecoveryScopes {
    private final Kdc kdc;
    private final Transaction transaction;

    RecoveryScopes(Kdc kdc, Transaction transaction) {
        this.kdc = kdc;
        this.transaction = transaction;
    }

    RecoveryRow.Scope of(Recoveries.Request request) throws IOException {
        String reason = checkedReason(request.reason());
        long latest = lastFormerPeriod(request.address());
        long first = Math.max(kdc.firstPeriod, periodOf(request.from()));
        long last = request.to().map(this::periodOf).orElse(latest);
        if (request.to().filter(request.from()::isAfter).isPresent()) {
            throw new Failure(ErrorCode.BAD_REQUEST, "the last day is before the first");
        }
        if (Math.max(first, last) > latest) {
            throw new Failure(
                    ErrorCode.NO_SUCH_PERIOD,
                    "the keys of " + request.address() + " can be recovered up to " + kdc.realm.describePeriod(latest)
                            + "; later ones are its next holder's");
        }
        if (last < first) {
            throw new Failure(
                    ErrorCode.NO_SUCH_PERIOD,
                    "this realm's keys begin with " + kdc.realm.describePeriod(kdc.firstPeriod));
        }
        Optional<AddressRow> successor = request.successor().isPresent()
                ? Optional.of(successor(request.successor().get()))
                : Optional.empty();
        RecoveryRow.Scope scope = new RecoveryRow.Scope(
                request.address().toString(),
                first,
                last,
                successor.map(AddressRow::address).orElse(""),
                successor.map(AddressRow::firstPeriod).orElse(AddressRow.NO_PERIOD),
                request.atOnce(),
                reason);
        if (RecoveredKeys.releaseOf(kdc.realm, scope, last).equals(Instant.MAX)) {
            throw new Failure(
                    ErrorCode.BAD_REQUEST,
                    "this realm's keys never change, so whoever gets this one can write as " + request.address()
                            + " for ever; to accept that, ask for it at once");
        }
        return scope;
    }

    private static String checkedReason(String typed) throws Failure {
        String reason = typed.replaceAll("[\\p{C}\\p{Z}]+", " ").strip();
        if (reason.isEmpty() || reason.length() > Recoveries.MAX_REASON_LENGTH) {
            throw new Failure(
                    ErrorCode.BAD_REQUEST,
                    "give a reason of up to " + Recoveries.MAX_REASON_LENGTH + " characters, for the audit log");
        }
        return reason;
    }

    private long periodOf(LocalDate day) {
        return kdc.realm.periodAt(day.atStartOfDay().toInstant(ZoneOffset.UTC));
    }

    /** The last period that no present or later holder of the address can have. */
    private long lastFormerPeriod(Address address) throws Failure {
        AddressRow row = transaction
                .addresses
                .governing(address.toString())
                .orElseThrow(() -> new Failure(ErrorCode.UNKNOWN_ADDRESS, address + " has never been anybody's here"));
        if (row.kind() == AddressRow.Kind.RETIRED) {
            // Mail may have come since, while it was nobody's. A holder cannot know that the others gave it to nobody.
            return Math.max(row.firstPeriod(), kdc.isHolder() ? 0 : kdc.realm.periodAt(transaction.now)) - 1;
        }
        boolean wasATag = Subaddresses.withBases(row.address()).stream()
                .skip(1)
                .anyMatch(base -> transaction.addresses.find(base).isPresent());
        if (wasATag || row.firstPeriod() <= kdc.firstPeriod) {
            throw new Failure(ErrorCode.ADDRESS_TAKEN, address + " is in use; only a retired address can be recovered");
        }
        return row.firstPeriod() - 1;
    }

    private AddressRow successor(Address address) throws IOException {
        AddressRow row = new AddressAssignments(kdc, transaction).person(address);
        if (row.kind() != AddressRow.Kind.MEMBER) {
            throw new Failure(ErrorCode.BAD_REQUEST, address + " is a partner, and a successor must be a member");
        }
        if (row.suspended()) {
            throw new Failure(ErrorCode.SUSPENDED, address + " is suspended, and so cannot be a successor");
        }
        // Until then, help desk's invitation or a mailed code could let someone else in as the successor.
        if (!new UsedKeys(kdc, transaction).hasHadKey(row)) {
            throw new Failure(
                    ErrorCode.NOT_ENROLLED, address + " has had no key here yet; a successor must enrol first");
        }
        return row;
    }
}

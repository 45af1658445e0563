package org.pairmail.kdc;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.pairmail.core.Address;
import org.pairmail.core.Realm;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.RecoveryRow;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.Subaddresses;

/** Which of a leaver's keys an approved recovery gives at present. */
final class RecoveredKeys {
    private final Kdc kdc;
    private final Transaction transaction;

    RecoveredKeys(Kdc kdc, Transaction transaction) {
        this.kdc = kdc;
        this.transaction = transaction;
    }

    /** The key that opens a period's mail also writes it, so it is held back until such mail is no longer verified. */
    static Instant releaseOf(Realm realm, RecoveryRow.Scope scope, long period) {
        return scope.atOnce()
                ? realm.periodStart(period)
                : AccessExpiry.after(realm, period).verifiedUntil().orElseThrow();
    }

    /** Never one of a period in which the address has, or can get, a new holder. */
    List<Long> periodsOf(RecoveryRow recovery) {
        RecoveryRow.Scope scope = recovery.scope();
        long nextHolders = transaction
                .addresses
                .governing(scope.address())
                .map(AddressRow::firstPeriod)
                .orElse(0L);
        return recovery.stateAt(transaction.now) != RecoveryRow.State.APPROVED
                ? List.of()
                : scope.periods().stream()
                        .filter(period ->
                                period < nextHolders && !transaction.now.isBefore(releaseOf(kdc.realm, scope, period)))
                        .toList();
    }

    /** The approved ones whose successor is the present holder of that address. */
    private List<RecoveryRow> inheritedBy(String person) {
        return transaction.recoveries.forSuccessor(person).stream()
                .filter(recovery -> recovery.state() == RecoveryRow.State.APPROVED
                        && transaction
                                .addresses
                                .find(person)
                                .filter(row -> row.kind() == AddressRow.Kind.MEMBER
                                        && row.firstPeriod() == recovery.scope().successorSince())
                                .isPresent())
                .toList();
    }

    /** By the leaver's address. */
    Map<String, SortedSet<Long>> periodsFor(String person) {
        Map<String, SortedSet<Long>> periods = new TreeMap<>();
        for (RecoveryRow recovery : inheritedBy(person)) {
            periodsOf(recovery)
                    .forEach(period -> periods.computeIfAbsent(recovery.scope().address(), unused -> new TreeSet<>())
                            .add(period));
        }
        return periods;
    }

    /** A leaver's tags go with the address, unless one was somebody's own. */
    Optional<RecoveryRow> granting(String person, Address wanted, long period) {
        String address = wanted.toString();
        return inheritedBy(person).stream()
                .filter(recovery -> Subaddresses.withBases(address)
                                .contains(recovery.scope().address())
                        && transaction
                                .addresses
                                .governing(address)
                                .equals(transaction.addresses.governing(
                                        recovery.scope().address()))
                        && periodsOf(recovery).contains(period))
                .findFirst();
    }
}

package org.pairmail.kdc;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditFilter;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Transaction;

/**
 * Whose approval a recovery needs. The command line can add an owner, remove one, or take one's account over by a new link.
 * So none of that counts here for a week, in which the others may notice.
 *
 * @param twoNeeded whether there are two owners, or were within that week
 * @param counted those whose word counts, as the audit log names them
 */
record OwnerQuorum(boolean twoNeeded, List<String> counted) {
    static final Duration SETTLING = Duration.ofDays(7);

    static OwnerQuorum in(Transaction transaction) {
        History history = new History();
        transaction
                .audit
                .search(AuditFilter.ofAction(Administrators.ACTION), Long.MAX_VALUE, Integer.MAX_VALUE)
                .stream()
                .sorted(Comparator.comparingLong(AuditEntry::number))
                .forEach(history::follow);
        Instant settled = transaction.now.minus(SETTLING);
        boolean lostLately = history.lastLoss.isAfter(settled);
        List<AdministratorRow> accounts = transaction.administrators.owners();
        List<AdministratorRow> bySeniority = accounts.stream()
                .filter(owner -> history.owners.containsKey(owner.address()))
                .sorted(Comparator.comparingLong(owner -> history.startOf(owner).number()))
                .toList();
        return new OwnerQuorum(
                accounts.size() >= 2 || history.owners.size() >= 2 || lostLately,
                // A new account counts only where it stands in for nobody: as one of the first two.
                IntStream.range(0, bySeniority.size())
                        .filter(rank -> (rank < 2 && !lostLately)
                                || !history.startOf(bySeniority.get(rank))
                                        .time()
                                        .isAfter(settled))
                        .mapToObj(rank -> bySeniority.get(rank).actor("").name())
                        .toList());
    }

    /** How many more owners have to agree. With at most one owner, the request alone is enough. */
    int missing(Collection<String> approvers) {
        long agreed = counted.stream().filter(approvers::contains).count();
        return twoNeeded ? (int) Math.max(0, 2 - agreed) : 0;
    }

    /** What the audit log says of the owners' accounts. */
    private static final class History {
        /** By address, the entry since which one person has had the account as an owner. */
        private final Map<String, AuditEntry> owners = new HashMap<>();

        private final Set<String> signedIn = new HashSet<>();
        /** When one of several owners last lost their account, or its role. */
        private Instant lastLoss = Instant.EPOCH;

        AuditEntry startOf(AdministratorRow owner) {
            return requireNonNull(owners.get(owner.address()));
        }

        void follow(AuditEntry entry) {
            String address = entry.address();
            String detail = entry.detail();
            String owner = ConsoleRole.OWNER.label();
            if (detail.equals(Administrators.ADDED + owner) || detail.equals(Administrators.ROLE + owner)) {
                owners.put(address, entry);
            } else if (detail.equals(Administrators.RESET)) {
                if (!signedIn.add(address)) {
                    noteLoss(entry);
                }
                owners.replace(address, entry);
            } else if (detail.equals(Administrators.REMOVED) || detail.startsWith(Administrators.ROLE)) {
                noteLoss(entry);
                owners.remove(address);
            }
            if (detail.equals(Administrators.REMOVED)) {
                signedIn.remove(address);
            } else if (detail.equals(Administrators.SIGN_ON_ADDED)) {
                signedIn.add(address);
            }
        }

        private void noteLoss(AuditEntry entry) {
            if (owners.size() >= 2 && owners.containsKey(entry.address())) {
                lastLoss = entry.time();
            }
        }
    }
}

package org.pairmail.kdc;

import java.util.Optional;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.Failure;

/** Whether whoever gets an address could have keys that have been out, and so read someone's mail. Only owners give those. */
final class UsedKeys {
    private final Kdc kdc;
    private final Transaction transaction;

    UsedKeys(Kdc kdc, Transaction transaction) {
        this.kdc = kdc;
        this.transaction = transaction;
    }

    /** The reason, in words. */
    Optional<String> reachedThrough(String address) {
        if (transaction.settings.isBehind()) {
            return Optional.of("the restored database does not know yet who has had a key");
        }
        if (!new Blocks(kdc, transaction).leavesSelfServiceOpen(address)) {
            return Optional.of("a holder has withdrawn access from " + address);
        }
        Optional<AddressRow> governing = transaction.addresses.governing(address);
        if (governing.filter(row -> row.kind() == AddressRow.Kind.RETIRED).isPresent()) {
            return Optional.of(governing.get().address() + " is retired");
        }
        return governing
                .filter(this::hasHadKey)
                .map(row -> row.address() + " has had a key")
                .or(() -> transaction.addresses.heldBy(address).stream()
                        .filter(this::hasHadKey)
                        .findFirst()
                        .map(held -> address + " reads " + held.address() + ", which has had a key"));
    }

    /** {@code act} ends a sentence that begins "only an owner can". */
    void checkWithinReach(ConsoleRole role, String address, String act) throws Failure {
        Optional<String> reason = role == ConsoleRole.OWNER ? Optional.empty() : reachedThrough(address);
        if (reason.isPresent()) {
            Rights.requireOwner(role, act + ", since " + reason.get());
        }
    }

    /** A holder may have admitted a device by vouchers, and given it no share yet. */
    boolean hasHadKey(AddressRow row) {
        return row.lastPeriod() != AddressRow.NO_PERIOD
                || !transaction.devices.of(row.address()).isEmpty();
    }
}

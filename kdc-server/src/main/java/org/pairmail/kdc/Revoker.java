package org.pairmail.kdc;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.Withdrawal;

/** Ends access within one transaction, alike for a command, for a device's request, and for catching up. */
final class Revoker {
    private final Kdc kdc;
    private final Transaction transaction;
    private final Actor actor;
    private final OwnWithdrawals published;
    private final Set<String> replaced = new LinkedHashSet<>();

    Revoker(Kdc kdc, Transaction transaction, Actor actor) {
        this.kdc = kdc;
        this.transaction = transaction;
        this.actor = actor;
        published = new OwnWithdrawals(kdc, transaction, actor);
    }

    /** The addresses whose keyword keys it has replaced. */
    List<String> replacedKeywordKeys() {
        return List.copyOf(replaced);
    }

    /** The first id that cannot be kept. A slip in one must not end the device that was meant. */
    Optional<String> firstUnkeepable(String person, Set<String> keep, String revoked) {
        List<String> active =
                transaction.devices.activeOf(person).stream().map(DeviceRow::id).toList();
        return keep.stream()
                .filter(id -> id.equals(revoked) || !active.contains(id))
                .sorted()
                .findFirst();
    }

    /**
     * Ends a device and all that descend from it. Keeping one does not keep its own descendants, so that none stays
     * that the person has not looked at. A device that is revoked already still passes the revocation on.
     */
    AccessRevocations.Revocation revokeWithDescendants(DeviceRow device, Set<String> keep) {
        List<DeviceRow> line = new ArrayList<>(List.of(device));
        line.addAll(transaction.devices.activeDescendantsOf(device));
        AccessRevocations.Revocation done = revoke(device.address(), line, keep, 0);
        published.addRevocation(device.address(), done.devices(), keep, Optional.empty());
        return done;
    }

    AccessRevocations.Revocation revokeAll(String person, Set<String> keep) {
        transaction.addresses.closeToSelfService(person);
        int invitations = transaction.invitations.removeFor(person);
        transaction.signOn.close(person);
        log(
                "revoke",
                person,
                "all devices and " + invitations + " invitations"
                        + (keep.isEmpty() ? "" : ", but for " + String.join(" ", new TreeSet<>(keep))));
        AccessRevocations.Revocation done = revoke(person, transaction.devices.activeOf(person), keep, invitations);
        published.addRevocation(person, done.devices(), keep, Optional.of(Withdrawal.Kind.REVOKE));
        return done;
    }

    private AccessRevocations.Revocation revoke(
            String person, List<DeviceRow> devices, Set<String> keep, int cancelled) {
        List<DeviceRow> ended =
                devices.stream().filter(device -> !keep.contains(device.id())).toList();
        int invitations = cancelled;
        for (DeviceRow device : ended) {
            invitations += revoke(device);
        }
        replaceKeywordKeysOf(person);
        return new AccessRevocations.Revocation(
                ended,
                invitations,
                devices.stream().filter(device -> keep.contains(device.id())).toList(),
                replacedKeywordKeys(),
                AccessExpiry.after(
                        kdc.realm,
                        ended.stream().mapToLong(DeviceRow::lastPeriod).max().orElse(AddressRow.NO_PERIOD)));
    }

    /** That device alone. Returns how many open invitations went with it. */
    int revoke(DeviceRow device) {
        log("revoke", device.address(), "device " + device.id());
        transaction.signOn.close(device.address());
        return transaction.devices.revoke(device);
    }

    void setSuspended(AddressRow person, boolean suspended) {
        transaction.addresses.put(
                new AddressRow(person.address(), person.kind(), suspended, person.firstPeriod(), person.lastPeriod()));
        transaction.scimLinks.noteDecision(person.address(), suspended);
        log(suspended ? "suspend" : "resume", person.address(), "");
        if (suspended) {
            published.add(Withdrawal.Kind.SUSPEND, person.address(), "");
        } else {
            published.remove(Withdrawal.Kind.SUSPEND, person.address(), "");
        }
        if (suspended && !person.suspended()) {
            replaceKeywordKeysOf(person.address());
        }
    }

    /** Whether the person shared it. */
    boolean unshare(String mailbox, String person) {
        return unshare(mailbox, List.of(person));
    }

    /** Whether any of them shared it. A holder writes its list once for all. */
    boolean unshare(String mailbox, List<String> people) {
        List<Withdrawal> ended = new ArrayList<>();
        for (String person : people) {
            if (transaction.addresses.removeHolder(mailbox, person)) {
                log("unshare", mailbox, "from " + person);
                ended.add(new Withdrawal(
                        Withdrawal.Kind.UNSHARE, transaction.now.getEpochSecond(), mailbox, person, List.of()));
            }
        }
        if (!ended.isEmpty()) {
            published.add(ended);
            replaceKeywordKey(mailbox);
        }
        return !ended.isEmpty();
    }

    /** Returns the address first, and then the aliases that went with it. */
    List<AccessRevocations.Retirement> retire(AddressRow row) {
        List<DeviceRow> ended = transaction.devices.activeOf(row.address());
        List<AccessRevocations.Retirement> retired = retireUnpublished(row);
        for (AccessRevocations.Retirement each : retired) {
            published.addRevocation(
                    each.address(),
                    each.address().equals(row.address()) ? ended : List.of(),
                    Set.of(),
                    Optional.of(Withdrawal.Kind.RETIRE));
        }
        return retired;
    }

    /** For catching up. Published with today's date, the retirement would also block whoever has the address now. */
    List<AccessRevocations.Retirement> retireUnpublished(AddressRow row) {
        List<AccessRevocations.Retirement> retired = new ArrayList<>(List.of(retireAlone(row)));
        for (AddressRow held : transaction.addresses.heldBy(row.address())) {
            if (held.kind() == AddressRow.Kind.ALIAS) {
                retired.add(retireAlone(held));
            } else {
                unshare(held.address(), row.address());
            }
        }
        return retired;
    }

    private AccessRevocations.Retirement retireAlone(AddressRow row) {
        AccessExpiry expiry = expiryOf(row);
        long first = new AddressAssignments(kdc, transaction).firstPeriodOnceRetired(row);
        transaction.addresses.put(
                new AddressRow(row.address(), AddressRow.Kind.RETIRED, false, first, row.lastPeriod()));
        log("retire", row.address(), "no new holder before period " + first);
        published.remove(Withdrawal.Kind.SUSPEND, row.address(), "");
        transaction.keywords.remove(row.address());
        transaction.directory.remove(row.address());
        transaction.scimLinks.remove(row.address());
        transaction.signOn.remove(row.address());
        transaction.invitations.removeFor(row.address());
        transaction.devices.activeOf(row.address()).forEach(this::revoke);
        transaction
                .addresses
                .holdersOf(row.address())
                .forEach(person -> transaction.addresses.removeHolder(row.address(), person));
        return new AccessRevocations.Retirement(row.address(), kdc.realm.periodStart(first), expiry);
    }

    /** A keyword key has no period, so whoever has had it could use it for ever. */
    void replaceKeywordKeysOf(String person) {
        replaceKeywordKey(person);
        transaction.addresses.namesHeldBy(person).forEach(this::replaceKeywordKey);
    }

    void replaceKeywordKey(String address) {
        transaction.keywords.of(address).ifPresent(key -> {
            transaction.keywords.replace(key, key.mode());
            if (replaced.add(address)) {
                log("keywords", address, "replaced");
            }
        });
    }

    /** A person's devices may also have keys of aliases and shared mailboxes. */
    AccessExpiry expiryOf(AddressRow row) {
        return AccessExpiry.after(
                kdc.realm,
                transaction.devices.of(row.address()).stream()
                        .mapToLong(DeviceRow::lastPeriod)
                        .filter(period -> period >= row.firstPeriod())
                        .reduce(Math.max(row.lastPeriod(), transaction.settings.unknownUpTo()), Math::max));
    }

    private void log(String action, String address, String detail) {
        transaction.audit.add(actor, action, address, detail);
    }
}

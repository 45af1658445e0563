package org.pairmail.kdc;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.pairmail.core.Address;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Database;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** An administrator's acts that end access, or pause it. */
public final class AccessRevocations {
    private final Kdc kdc;
    private final Actor actor;
    private final ConsoleRole role;

    /**
     * What was revoked.
     *
     * @param kept those that would have been too, had they not been named
     * @param keywordKeys the addresses whose keyword keys were replaced
     */
    public record Revocation(
            List<DeviceRow> devices,
            int invitations,
            List<DeviceRow> kept,
            List<String> keywordKeys,
            AccessExpiry expiry) {}

    /**
     * An address that was retired.
     *
     * @param freeFrom when it can have a new holder; {@link Instant#MAX} for never
     */
    public record Retirement(String address, Instant freeFrom, AccessExpiry expiry) {}

    /**
     * What ending access would come to.
     *
     * @param devices those that it would stop
     * @param invitations the open ones that it would void
     * @param held the person's aliases and shared mailboxes
     * @param freeFrom as in {@link Retirement}
     */
    public record Consequences(
            AddressRow row,
            List<DeviceRow> devices,
            int invitations,
            List<AddressRow> held,
            AccessExpiry expiry,
            Instant freeFrom) {}

    AccessRevocations(Kdc kdc, Actor actor, ConsoleRole role) {
        this.kdc = kdc;
        this.actor = actor;
        this.role = role;
    }

    /** Of revoking all its devices, or of suspending or retiring it. Empty for an address with no row of its own. */
    public Optional<Consequences> consequencesFor(Address address) throws IOException {
        return kdc.database.read(transaction -> transaction
                .addresses
                .find(address.toString())
                .map(row -> consequences(
                        transaction,
                        row,
                        transaction.devices.activeOf(row.address()),
                        transaction.invitations.openFor(List.of(row.address())).size(),
                        revokerIn(transaction).expiryOf(row))));
    }

    /** Of revoking that device and keeping none of its descendants. */
    public Consequences consequencesForDevice(String id) throws IOException {
        return kdc.database.read(transaction -> {
            DeviceRow device = deviceWith(transaction, id);
            List<DeviceRow> line = new ArrayList<>(List.of(device));
            line.addAll(transaction.devices.activeDescendantsOf(device));
            long invitations = transaction.invitations.openFor(List.of(device.address())).stream()
                    .filter(open -> line.stream().anyMatch(each -> each.id().equals(open.inviter())))
                    .count();
            return consequences(
                    transaction,
                    transaction.addresses.find(device.address()).orElseThrow(),
                    line,
                    (int) invitations,
                    AccessExpiry.after(
                            kdc.realm,
                            line.stream().mapToLong(DeviceRow::lastPeriod).max().orElseThrow()));
        });
    }

    private Consequences consequences(
            Transaction transaction, AddressRow row, List<DeviceRow> devices, int invitations, AccessExpiry expiry) {
        return new Consequences(
                row,
                devices,
                invitations,
                transaction.addresses.heldBy(row.address()),
                expiry,
                kdc.realm.periodStart(new AddressAssignments(kdc, transaction).firstPeriodOnceRetired(row)));
    }

    private static DeviceRow deviceWith(Transaction transaction, String id) throws Failure {
        return transaction
                .devices
                .withId(id)
                .orElseThrow(() -> new Failure(
                        ErrorCode.UNKNOWN_DEVICE, "no device has the id " + id + "; see: pairmail kdc devices"));
    }

    /** Whether revoking any device of that person keeps them from a sign-on that they could otherwise use. */
    public boolean closesSignOnFor(Address person) throws IOException {
        return kdc.database.read(transaction -> SignOnSettings.in(transaction).isPresent()
                && transaction
                        .addresses
                        .find(person.toString())
                        .filter(row -> row.kind() == AddressRow.Kind.MEMBER)
                        .isPresent());
    }

    /** With the devices that descend from it, but for those whose ids are in {@code keep}. */
    public Revocation revokeDevice(String id, Set<String> keep) throws IOException {
        Rights.requireHelpDesk(role, "revoke a device");
        return write(transaction -> {
            DeviceRow device = deviceWith(transaction, id);
            Revoker revoker = revokerIn(transaction);
            checkKeepable(revoker, device.address(), keep, id);
            return revoker.revokeWithDescendants(device, keep);
        });
    }

    /** Every device and invitation of a person, who can then be invited again. */
    public Revocation revokeAll(Address person) throws IOException {
        return revokeAll(person, Set.of());
    }

    public Revocation revokeAll(Address person, Set<String> keep) throws IOException {
        Rights.requireHelpDesk(role, "revoke devices");
        return write(transaction -> {
            AddressRow row = new AddressAssignments(kdc, transaction).person(person);
            Revoker revoker = revokerIn(transaction);
            checkKeepable(revoker, row.address(), keep, "");
            Revocation done = revoker.revokeAll(row.address(), keep);
            // The address may have keys out that none of these devices got.
            return new Revocation(done.devices, done.invitations, done.kept, done.keywordKeys, revoker.expiryOf(row));
        });
    }

    private static void checkKeepable(Revoker revoker, String person, Set<String> keep, String revoked) throws Failure {
        Optional<String> wrong = revoker.firstUnkeepable(person, keep, revoked);
        if (wrong.isPresent()) {
            throw new Failure(
                    ErrorCode.UNKNOWN_DEVICE,
                    wrong.get() + " cannot be kept, since it is not another active device of " + person
                            + "; nothing was revoked. See: pairmail kdc devices");
        }
    }

    public AccessExpiry setSuspended(Address person, boolean suspended) throws IOException {
        if (suspended) {
            Rights.requireHelpDesk(role, "suspend someone");
        } else {
            Rights.requireOwner(role, "resume someone");
        }
        return write(transaction -> {
            AddressRow row = new AddressAssignments(kdc, transaction).person(person);
            Revoker revoker = revokerIn(transaction);
            new ClosedAccounts(transaction).protectingOwners(role, unused -> revoker.setSuspended(row, suspended));
            return revoker.expiryOf(row);
        });
    }

    public AccessExpiry unshare(Address mailbox, List<Address> people) throws IOException {
        Rights.requireHelpDesk(role, "take a mailbox away");
        return write(transaction -> {
            AddressRow row = transaction
                    .addresses
                    .find(mailbox.toString())
                    .filter(found -> found.kind() == AddressRow.Kind.SHARED)
                    .orElseThrow(() -> new Failure(
                            ErrorCode.UNKNOWN_ADDRESS, mailbox + " is not a shared mailbox; see: pairmail kdc people"));
            Revoker revoker = revokerIn(transaction);
            for (Address person : new LinkedHashSet<>(people)) {
                if (!revoker.unshare(row.address(), person.toString())) {
                    throw new Failure(
                            ErrorCode.UNKNOWN_ADDRESS, person + " does not share " + mailbox + "; nothing was changed");
                }
            }
            return AccessExpiry.after(kdc.realm, row.lastPeriod());
        });
    }

    /** Returns the address first, and then the aliases that went with it. */
    public List<Retirement> retire(Address address, boolean evenIfUnknown) throws IOException {
        Rights.requireOwner(role, "retire an address");
        return write(transaction -> {
            Optional<AddressRow> governing = transaction.addresses.governing(address.toString());
            if (governing.isPresent() && !governing.get().address().equals(address.toString())) {
                throw new Failure(
                        ErrorCode.UNKNOWN_ADDRESS,
                        address + " is a tag of " + governing.get().address() + ", and is retired with that");
            }
            if (governing.isEmpty() && !evenIfUnknown) {
                throw new Failure(
                        ErrorCode.UNKNOWN_ADDRESS,
                        address + " has never been invited; check the spelling, or give --never-invited");
            }
            AddressRow row = governing.isPresent()
                    ? governing.get()
                    : new AddressAssignments(kdc, transaction).claim(address, AddressRow.Kind.MEMBER);
            return revokerIn(transaction).retire(row);
        });
    }

    /** A holder that has left can withdraw nothing, and must not seem to. */
    private <T> T write(Database.Work<T> work) throws IOException {
        if (kdc.isHolder()) {
            kdc.rosterAsHolder();
        }
        return kdc.database.write(work);
    }

    private Revoker revokerIn(Transaction transaction) {
        return new Revoker(kdc, transaction, actor);
    }
}

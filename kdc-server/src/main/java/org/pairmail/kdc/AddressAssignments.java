package org.pairmail.kdc;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The rules by which an address gets a holder: never with a key, or a period, that was someone else's. */
final class AddressAssignments {

    private final Kdc kdc;
    private final Transaction transaction;

    AddressAssignments(Kdc kdc, Transaction transaction) {
        this.kdc = kdc;
        this.transaction = transaction;
    }

    /** The address as one of that kind, which it may be already. */
    AddressRow claim(Address address, AddressRow.Kind kind) throws IOException {
        Claim claim = claimOf(address, kind);
        if (claim.changed) {
            transaction.addresses.put(claim.row);
        }
        return claim.row;
    }

    record Claim(AddressRow row, boolean changed) {}

    /** What {@link #claim} would come to. It writes nothing. */
    Claim claimOf(Address address, AddressRow.Kind kind) throws IOException {
        checkPlace(address, kind);
        Optional<AddressRow> governing = transaction.addresses.governing(address.toString());
        Optional<AddressRow> own = governing.filter(
                row -> row.address().equals(address.toString()) && row.kind() != AddressRow.Kind.RETIRED);
        if (own.isPresent() && own.get().kind() == kind) {
            return new Claim(own.get(), false);
        }
        AddressRow claimed = own.isPresent()
                ? converted(own.get(), kind)
                : new AddressRow(
                        address.toString(),
                        kind,
                        false,
                        governing.isPresent() ? firstPeriodAfter(governing.get(), address) : kdc.firstPeriod,
                        AddressRow.NO_PERIOD);
        return new Claim(claimed, true);
    }

    /** The first that a later holder may have, if the address is retired now. */
    long firstPeriodOnceRetired(AddressRow row) {
        long first = row.kind() == AddressRow.Kind.RETIRED
                ? row.firstPeriod()
                : Math.max(Math.max(row.lastPeriod(), row.firstPeriod()), kdc.realm.periodAt(transaction.now)) + 1;
        return Math.max(first, transaction.settings.unknownUpTo() + 1);
    }

    /** Someone who is invited or enrolled. */
    AddressRow person(Address address) throws Failure {
        AddressRow row = transaction
                .addresses
                .governing(address.toString())
                .orElseThrow(() -> new Failure(
                        ErrorCode.UNKNOWN_ADDRESS, address + " has never been invited; see: pairmail kdc people"));
        if (!row.address().equals(address.toString()) || !row.isPerson()) {
            throw new Failure(
                    ErrorCode.UNKNOWN_ADDRESS,
                    address + " is " + describe(row, address) + ", not a person's own address");
        }
        return row;
    }

    void checkPlace(Address address, AddressRow.Kind kind) throws PairmailException {
        if (address.toString().equals(ServerSecrets.OWN_ADDRESS)) {
            throw new PairmailException(Outcome.BAD_ADDRESS, address + " is the key server's own");
        }
        if (kind != AddressRow.Kind.PARTNER && !kdc.realm.speaksFor(address)) {
            throw new PairmailException(
                    Outcome.OUTSIDE_REALM,
                    address + " is not in this realm, which speaks for " + String.join(", ", kdc.realm.domains())
                            + "; an outsider is invited with: kdc invite --partner");
        }
    }

    /** A member becomes a partner, and back, when the realm's domains change. */
    private AddressRow converted(AddressRow row, AddressRow.Kind kind) throws IOException {
        AddressRow changed = new AddressRow(row.address(), kind, row.suspended(), row.firstPeriod(), row.lastPeriod());
        if (!row.isPerson() || !changed.isPerson()) {
            throw new Failure(
                    ErrorCode.ADDRESS_TAKEN,
                    row.address() + " is " + describe(row, Address.parse(row.address()))
                            + (isUnused(row)
                                    ? "; if it was invited by mistake, give --not-a-person"
                                    : ", and has to be retired before it can be anything else"));
        }
        return changed;
    }

    /** A staff list may have held a role's address. Until a key has gone out, that can be put right. */
    void correct(Actor actor, Address address, AddressRow.Kind kind) {
        transaction.addresses.find(address.toString()).filter(this::isUnused).ifPresent(row -> {
            transaction.invitations.removeFor(row.address());
            transaction.scimLinks.remove(row.address());
            transaction.addresses.put(new AddressRow(row.address(), kind, false, row.firstPeriod(), row.lastPeriod()));
            transaction.audit.add(actor, "revoke", row.address(), "its invitations, since it is not a person's");
        });
    }

    private boolean isUnused(AddressRow row) {
        return row.isPerson()
                && !row.suspended()
                && row.lastPeriod() == AddressRow.NO_PERIOD
                && transaction.addresses.heldBy(row.address()).isEmpty();
    }

    private long firstPeriodAfter(AddressRow earlier, Address address) throws Failure {
        long current = kdc.realm.periodAt(transaction.now);
        long first = Math.max(Math.max(earlier.firstPeriod(), current), transaction.settings.unknownUpTo() + 1);
        if (earlier.kind() != AddressRow.Kind.RETIRED && earlier.lastPeriod() != AddressRow.NO_PERIOD) {
            throw new Failure(
                    ErrorCode.ADDRESS_TAKEN,
                    address + " is a tag of " + earlier.address()
                            + ", whose holder can have its keys; choose another address");
        }
        if (first > current) {
            Instant free = kdc.realm.periodStart(first);
            throw new Failure(
                    ErrorCode.ADDRESS_TAKEN,
                    address + " is " + describe(earlier, address) + ", and its present key is someone else's; "
                            + (free.equals(Instant.MAX)
                                    ? "this realm's keys never change, so choose another address"
                                    : "it can have a new holder from " + AccessExpiry.words(free)));
        }
        return first;
    }

    private String describe(AddressRow row, Address address) {
        if (!row.address().equals(address.toString())) {
            return "a tag of " + row.address();
        }
        return switch (row.kind()) {
            case ALIAS -> "an alias of " + String.join(", ", transaction.addresses.holdersOf(row.address()));
            case SHARED -> "a shared mailbox";
            case RETIRED -> "retired";
            default -> "a person's own address";
        };
    }
}

package org.pairmail.kdc;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.Withdrawal;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** An administrator's acts that give access. Each is done whole or not at all. */
public final class AccessGrants {
    private final Kdc kdc;
    private final Actor actor;
    private final ConsoleRole role;

    /**
     * Someone to invite.
     *
     * @param place where the address stood, such as "line 7", or empty
     * @param name for the invitation and the directory, or empty to leave the directory's as it is
     * @param groups for the directory, unless those that it has are to stay
     */
    public record Invitee(Address address, String place, String name, Optional<List<String>> groups) {
        public Invitee(Address address, String place, String name) {
            this(address, place, name, Optional.empty());
        }

        public Invitee(Address address, String place) {
            this(address, place, "");
        }
    }

    /**
     * How to invite.
     *
     * @param partners whether addresses outside the realm's domains are meant
     */
    public record Terms(Duration validity, boolean partners, boolean newOnly, Cancellation cancellation) {
        public static Terms usual(Duration validity) {
            return new Terms(validity, false, false, Cancellation.ADMINISTRATORS);
        }
    }

    /** Which of a person's earlier invitations a new one voids. */
    public enum Cancellation {
        NONE,
        /** Those that an administrator made. Inviting again mostly means that one was lost. */
        ADMINISTRATORS,
        ALL
    }

    AccessGrants(Kdc kdc, Actor actor, ConsoleRole role) {
        this.kdc = kdc;
        this.actor = actor;
        this.role = role;
    }

    public Invitation invite(Address address, Duration validity) throws IOException {
        return invite(List.of(new Invitee(address, "")), Terms.usual(validity), new ValidationErrors())
                .get(0);
    }

    /** One invitation for each distinct address. There is none at all if {@code errors} has, or gets, an entry. */
    public List<Invitation> invite(List<Invitee> invitees, Terms terms, ValidationErrors errors) throws IOException {
        Rights.requireHelpDesk(role, "invite");
        if (kdc.isHolder()) {
            kdc.rosterAsHolder();
        }
        return kdc.database.write(transaction -> {
            Set<String> waiting = terms.newOnly
                    ? transaction.invitations.open().stream()
                            .map(Invitations.Row::address)
                            .collect(Collectors.toSet())
                    : Set.of();
            Blocks blocks = new Blocks(kdc, transaction);
            Set<Address> seen = new HashSet<>();
            List<Invitation> invitations = new ArrayList<>();

            for (Invitee invitee : invitees) {
                String address = invitee.address.toString();
                Optional<AddressRow> row = transaction.addresses.find(address);
                boolean known = terms.newOnly
                        && (waiting.contains(address)
                                || transaction.devices.activeOf(address).stream()
                                        .anyMatch(device -> blocks.on(device).isEmpty())
                                || row.filter(found -> !found.isPerson()
                                                || found.suspended()
                                                || blocks.on(found).isPresent())
                                        .isPresent());
                try {
                    if (seen.add(invitee.address) && !known) {
                        // An old list must not bring a leaver back.
                        if (!invitee.place.isEmpty()
                                && row.filter(found -> found.kind() == AddressRow.Kind.RETIRED)
                                        .isPresent()) {
                            throw new Failure(
                                    ErrorCode.ADDRESS_TAKEN,
                                    address
                                            + " is retired; remove the row, or for a new holder, invite the address alone");
                        }
                        invitations.add(
                                invite(transaction, invitee.address, terms).withName(invitee.name));
                    }
                } catch (IOException e) {
                    errors.add(invitee.place, Failure.of(e));
                }
            }
            errors.throwIfAny();
            describe(transaction, invitees);
            return invitations;
        });
    }

    /** Also those who needed no invitation, so that a newer list brings the directory up to date. */
    private void describe(Transaction transaction, List<Invitee> invitees) {
        Map<Address, List<Invitee>> byAddress = invitees.stream()
                .collect(Collectors.groupingBy(Invitee::address, LinkedHashMap::new, Collectors.toList()));
        // Some lists have a row for each group that a person is in.
        byAddress.forEach((address, rows) -> new Directory(kdc, actor)
                .describe(
                        transaction,
                        address,
                        rows.stream()
                                .map(Invitee::name)
                                .filter(name -> !name.isEmpty())
                                .findFirst(),
                        rows.get(0)
                                .groups
                                .map(first -> rows.stream()
                                        .flatMap(row -> row.groups.orElse(List.of()).stream())
                                        .toList())));
    }

    private Invitation invite(Transaction transaction, Address address, Terms terms) throws IOException {
        boolean partner = !kdc.realm.speaksFor(address)
                && (terms.partners
                        || transaction
                                .addresses
                                .find(address.toString())
                                .filter(AddressRow::isPerson)
                                .isPresent());
        AddressRow row = new AddressAssignments(kdc, transaction)
                .claim(address, partner ? AddressRow.Kind.PARTNER : AddressRow.Kind.MEMBER);
        if (row.suspended()) {
            throw new Failure(ErrorCode.SUSPENDED, address + " is suspended; first run: pairmail kdc resume");
        }
        new Blocks(kdc, transaction).checkNoneOn(row);
        if (terms.cancellation == Cancellation.ALL) {
            transaction.invitations.removeFor(row.address());
        } else if (terms.cancellation == Cancellation.ADMINISTRATORS) {
            transaction.invitations.removeFor(row.address(), Invitations.BY_ADMIN);
        }
        return kdc.newInvitation(
                transaction,
                actor,
                new Invitations.Row(row.address(), Invitations.BY_ADMIN, transaction.now.plus(terms.validity)));
    }

    /** Makes an address that was invited by mistake, and has got no key, ready to be an alias or a shared mailbox. */
    public void correct(Address address, AddressRow.Kind kind) throws IOException {
        Rights.requireHelpDesk(role, "give an address");
        kdc.database.change(transaction -> new AddressAssignments(kdc, transaction).correct(actor, address, kind));
    }

    public void alias(Address alias, Address person) throws IOException {
        kdc.database.change(transaction -> {
            List<String> holders = transaction.addresses.holdersOf(alias.toString());
            grant(transaction, alias, AddressRow.Kind.ALIAS, List.of(person));
            if (!holders.isEmpty() && !holders.contains(person.toString())) {
                throw new Failure(
                        ErrorCode.ADDRESS_TAKEN,
                        alias + " is an alias of " + holders.get(0) + "; to pass it on, retire it first");
            }
        });
    }

    /** Whoever joins can read the mailbox's old mail too. */
    public void share(Address mailbox, List<Address> people) throws IOException {
        kdc.database.change(transaction -> grant(transaction, mailbox, AddressRow.Kind.SHARED, people));
    }

    private void grant(Transaction transaction, Address address, AddressRow.Kind kind, List<Address> people)
            throws IOException {
        Rights.requireHelpDesk(role, "give an address");
        AddressAssignments assignments = new AddressAssignments(kdc, transaction);
        new Blocks(kdc, transaction).checkNoneOn(assignments.claim(address, kind));
        for (Address person : people) {
            new OwnWithdrawals(kdc, transaction, actor)
                    .remove(Withdrawal.Kind.UNSHARE, address.toString(), person.toString());
            if (transaction.addresses.addHolder(
                    address.toString(), assignments.person(person).address())) {
                transaction.audit.add(
                        actor, kind == AddressRow.Kind.ALIAS ? "alias" : "share", address.toString(), "for " + person);
            }
        }
    }
}

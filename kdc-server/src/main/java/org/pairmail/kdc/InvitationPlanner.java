package org.pairmail.kdc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.pairmail.kdc.AccessGrants.Cancellation;
import org.pairmail.kdc.AccessGrants.Invitee;
import org.pairmail.kdc.InvitationPlan.Outcome;
import org.pairmail.kdc.InvitationPlan.Step;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.DirectoryRows;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Decides who of a list is invited. It writes nothing, so that a preview holds up nobody. */
final class InvitationPlanner {
    private final Kdc kdc;
    private final Transaction transaction;
    private final ConsoleRole role;
    private final AccessGrants.Terms terms;
    private final Blocks blocks;

    InvitationPlanner(Kdc kdc, Transaction transaction, ConsoleRole role, AccessGrants.Terms terms) {
        this.kdc = kdc;
        this.transaction = transaction;
        this.role = role;
        this.terms = terms;
        blocks = new Blocks(kdc, transaction);
    }

    /** There is none if {@code errors} has, or gets, an entry. */
    InvitationPlan plan(List<Invitee> invitees, ValidationErrors errors) throws Failure {
        List<Step> steps = new ArrayList<>();
        for (List<Invitee> rows : invitees.stream()
                .collect(Collectors.groupingBy(Invitee::address, LinkedHashMap::new, Collectors.toList()))
                .values()) {
            try {
                steps.add(stepFor(merged(rows)));
            } catch (IOException e) {
                errors.add(rows.get(0).place(), Failure.of(e));
            }
        }
        errors.throwIfAny();
        return new InvitationPlan(terms, steps);
    }

    /** Some lists have a row for each group that a person is in. */
    private static Invitee merged(List<Invitee> rows) {
        Invitee first = rows.get(0);
        return new Invitee(
                first.address(),
                first.place(),
                rows.stream()
                        .map(Invitee::name)
                        .filter(name -> !name.isEmpty())
                        .findFirst()
                        .orElse(""),
                first.groups()
                        .map(unused -> rows.stream()
                                .flatMap(row -> row.groups().orElse(List.of()).stream())
                                .toList()));
    }

    Step stepFor(Invitee invitee) throws IOException {
        String address = invitee.address().toString();
        Optional<AddressRow> known = transaction.addresses.find(address);
        List<Invitations.Row> open = transaction.invitations.openFor(List.of(address));
        Optional<String> used = new UsedKeys(kdc, transaction).reachedThrough(address);
        Optional<String> needless = terms.newOnly()
                ? whyNotNew(address, known, open)
                        .or(() -> used.filter(unused -> role != ConsoleRole.OWNER)
                                .map(why -> "needs an owner, since " + why))
                : Optional.empty();
        if (needless.isPresent()) {
            boolean described =
                    known.filter(row -> changesDirectory(row, invitee)).isPresent();
            return new Step(invitee, Outcome.LEFT_OUT, false, needless.get(), List.of(), described);
        }
        // An old list must not bring a leaver back.
        if (!invitee.place().isEmpty()
                && known.filter(row -> row.kind() == AddressRow.Kind.RETIRED).isPresent()) {
            throw new Failure(
                    ErrorCode.ADDRESS_TAKEN,
                    address + " is retired; remove the row, or for a new holder, invite the address alone");
        }
        boolean partner = !kdc.realm.speaksFor(invitee.address())
                && (terms.partners() || known.filter(AddressRow::isPerson).isPresent());
        AddressAssignments.Claim claim = new AddressAssignments(kdc, transaction)
                .claimOf(invitee.address(), partner ? AddressRow.Kind.PARTNER : AddressRow.Kind.MEMBER);
        if (claim.row().suspended()) {
            throw new Failure(ErrorCode.SUSPENDED, address + " is suspended; first run: pairmail kdc resume");
        }
        blocks.checkNoneOn(claim.row());
        if (partner) {
            checkMayInvitePartner(address, claim);
        }
        // With two, help desk could hand one over, and use the other once the person has had mail.
        if (terms.cancellation() == Cancellation.NONE && !open.isEmpty()) {
            Rights.requireOwner(role, "give " + address + " a second open invitation");
        }
        if (used.isPresent()) {
            Rights.requireOwner(role, "invite " + address + ", since " + used.get());
        }
        return new Step(
                invitee,
                used.isPresent() ? Outcome.HAS_HAD_KEY : Outcome.NEWCOMER,
                partner,
                used.orElse(""),
                voidedAmong(open),
                changesDirectory(claim.row(), invitee));
    }

    private Optional<String> whyNotNew(String address, Optional<AddressRow> known, List<Invitations.Row> open) {
        if (!open.isEmpty()) {
            return Optional.of("has an open invitation");
        }
        if (transaction.devices.activeOf(address).stream()
                .anyMatch(device -> blocks.on(device).isEmpty())) {
            return Optional.of("has a device");
        }
        return known.flatMap(row -> switch (row.kind()) {
            case ALIAS -> Optional.of("is an alias");
            case SHARED -> Optional.of("is a shared mailbox");
            case RETIRED -> Optional.of("is retired");
            default ->
                row.suspended() ? Optional.of("is suspended") : blocks.on(row).map(unused -> "is blocked by a holder");
        });
    }

    private List<Long> voidedAmong(List<Invitations.Row> open) {
        return open.stream()
                .filter(row -> terms.cancellation() == Cancellation.ALL
                        || (terms.cancellation() == Cancellation.ADMINISTRATORS
                                && row.inviter().equals(Invitations.BY_ADMIN)))
                .map(row -> row.expiry().getEpochSecond())
                .sorted()
                .toList();
    }

    private boolean changesDirectory(AddressRow row, Invitee invitee) {
        if (!DirectoryRows.lists(row)
                || (invitee.name().isEmpty() && invitee.groups().isEmpty())) {
            return false;
        }
        DirectoryEntry old = transaction.directory.of(row.address());
        return !old.equals(new DirectoryEntry(
                old.address(),
                invitee.name().isEmpty() ? old.name() : invitee.name(),
                invitee.groups().orElse(old.groups())));
    }

    private void checkMayInvitePartner(String address, AddressAssignments.Claim claim) throws Failure {
        if (claim.changed()) {
            Rights.requireOwner(role, "make " + address + " a partner");
        }
        // Help desk could otherwise add any address as a member does, and then take its invitation.
        if (transaction.outsiders.find(address).isPresent()) {
            Rights.requireOwner(role, "invite " + address + ", whom a member has added");
        }
    }
}

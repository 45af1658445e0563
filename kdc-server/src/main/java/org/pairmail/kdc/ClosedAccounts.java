package org.pairmail.kdc;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditFilter;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Database;
import org.pairmail.kdc.store.Transaction;

/**
 * Which of the console's accounts are closed. A leaver's passkey must not outlast their mail, nor work again once the
 * address is someone else's. But neither help desk nor SCIM may shut out the owners, who alone could stop them.
 */
final class ClosedAccounts {
    private static final String SPARED = "stays open as the last owner";

    private final Transaction transaction;

    ClosedAccounts(Transaction transaction) {
        this.transaction = transaction;
    }

    boolean isClosed(AdministratorRow account) {
        List<AddressRow> people = peopleOf(account)
                .flatMap(person -> transaction.addresses.find(person).stream())
                .toList();
        return people.stream().anyMatch(row -> row.kind() == AddressRow.Kind.RETIRED)
                || happened("retire", account.address(), Optional.of(account.addedAt()))
                        .isPresent()
                || (people.stream().anyMatch(AddressRow::suspended) && !isSpared(account));
    }

    /** Whether it is open although its address is suspended. */
    boolean isOpenAsLastOwner(AdministratorRow account) {
        return !isClosed(account)
                && peopleOf(account)
                        .flatMap(person -> transaction.addresses.find(person).stream())
                        .anyMatch(AddressRow::suspended);
    }

    /** Does an act, and fails if that closes an owner's account while {@code role} is a lesser one. */
    void protectingOwners(ConsoleRole role, Database.Act act) throws IOException {
        List<AdministratorRow> open = role == ConsoleRole.OWNER ? List.of() : openOwners();
        act.in(transaction);
        for (AdministratorRow owner : open) {
            if (isClosed(owner)) {
                Rights.requireOwner(
                        role, "do that, since it shuts the owner " + owner.address() + " out of the console");
            }
        }
    }

    /** Does an act, but leaves the last open owner's account open. */
    void sparingLastOwner(Actor actor, Database.Act act) throws IOException {
        List<AdministratorRow> open = openOwners();
        act.in(transaction);
        if (!open.isEmpty() && openOwners().isEmpty()) {
            transaction.audit.add(actor, Administrators.ACTION, open.get(0).address(), SPARED);
        }
    }

    private List<AdministratorRow> openOwners() {
        return transaction.administrators.owners().stream()
                .filter(owner -> !isClosed(owner))
                .toList();
    }

    /** It ends for good once any owner is made, suspended or resumed, or another is spared. */
    private boolean isSpared(AdministratorRow account) {
        Optional<AuditEntry> spared =
                transaction
                        .audit
                        .search(AuditFilter.ofAction(Administrators.ACTION), Long.MAX_VALUE, Integer.MAX_VALUE)
                        .stream()
                        .filter(entry -> List.of(
                                        SPARED,
                                        Administrators.ADDED + ConsoleRole.OWNER.label(),
                                        Administrators.ROLE + ConsoleRole.OWNER.label())
                                .contains(entry.detail()))
                        .findFirst()
                        .filter(entry ->
                                entry.detail().equals(SPARED) && entry.address().equals(account.address()));
        return account.isOwner()
                && spared.isPresent()
                && transaction.administrators.owners().stream()
                        .flatMap(this::peopleOf)
                        .flatMap(person -> Stream.of("suspend", "resume")
                                .flatMap(action -> happened(action, person, Optional.empty()).stream()))
                        .allMatch(entry -> entry.number() < spared.get().number());
    }

    private Optional<AuditEntry> happened(String action, String address, Optional<Instant> since) {
        return transaction.audit.last(new AuditFilter("", action, address, since, Optional.empty()));
    }

    /** A renamed person's earlier address is an alias. */
    private Stream<String> peopleOf(AdministratorRow account) {
        return transaction
                        .addresses
                        .find(account.address())
                        .filter(row -> row.kind() == AddressRow.Kind.ALIAS)
                        .isPresent()
                ? transaction.addresses.holdersOf(account.address()).stream()
                : Stream.of(account.address());
    }
}

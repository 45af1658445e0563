package org.pairmail.kdc;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.ScimLinks;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.Withdrawal;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.Subaddresses;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * What an identity provider's word does to addresses. It makes no invitation and retires nothing. It gives keys only of
 * an address that the server has never known, or that follows the group in question.
 */
public final class Provisioning {
    /** Of one person's aliases, and of one group's addresses. */
    private static final int MAX_ADDRESSES = 20;

    private final Kdc kdc;
    private final Transaction transaction;
    private final Actor actor;
    private final ScimLinks links;
    private final Revoker revoker;
    private final OwnWithdrawals published;
    private final Directory directory;

    /**
     * What counts of a user.
     *
     * @param active empty if the provider does not say
     */
    public record User(String userName, String email, String name, String externalId, Optional<Boolean> active) {
        public static final User NONE = new User("", "", "", "", Optional.of(false));

        boolean isInactive() {
            return active.equals(Optional.of(false));
        }
    }

    /** What counts of a group, besides its members. */
    public record Group(String id, String name, String mail) {}

    Provisioning(Kdc kdc, Transaction transaction, Actor actor) {
        this.kdc = kdc;
        this.transaction = transaction;
        this.actor = actor;
        links = transaction.scimLinks;
        revoker = new Revoker(kdc, transaction, actor);
        published = new OwnWithdrawals(kdc, transaction, actor);
        directory = new Directory(kdc, actor);
    }

    /**
     * Follows a new or changed user.
     *
     * @param groups gives those that the user is in
     */
    public void putUser(String id, User before, User after, Supplier<List<Group>> groups) throws IOException {
        boolean known = personOf(id).isPresent();
        if (!known) {
            link(id, before, after);
        }
        Optional<String> person = personOf(id);
        log(person.orElse(""), (before.equals(User.NONE) ? "created" : "changed") + " user " + id);
        if (person.isEmpty()) {
            return;
        }
        followActive(id, person.get(), before, after);
        if (!known) {
            for (Group group : groups.get()) {
                join(group, List.of(person.get()));
            }
        }
        // No refusal of a new name may hold up a suspension, so that name waits for the person's return.
        if (!after.isInactive()) {
            followRename(person.get(), before, after);
        }
        if (!known || !after.name.equals(before.name)) {
            name(person.get(), after.name);
        }
    }

    private void link(String id, User before, User after) throws IOException {
        Optional<Address> existing = Stream.of(after.email, after.userName)
                .flatMap(text -> inRealm(text).stream())
                .filter(this::followsNoUser)
                .findFirst();
        Optional<Address> wanted = existing.or(() -> addressOf(after));
        boolean created = before.equals(User.NONE);
        if (wanted.isEmpty() || (!created && before.isInactive() && after.isInactive())) {
            return;
        }
        String address = wanted.get().toString();
        if (existing.isEmpty()) {
            Optional<ScimLinks.Link> link = links.find(address);
            Optional<AddressRow> row = transaction.addresses.find(address);
            boolean arrives = before.isInactive() || !wanted.equals(addressOf(before));
            boolean retired =
                    row.filter(found -> found.kind() == AddressRow.Kind.RETIRED).isPresent();
            // A change of something else must not bring back someone whom an administrator has retired.
            if (!arrives || (after.isInactive() && (retired || !created))) {
                return;
            }
            if (link.isPresent()) {
                throw taken(
                        link.get().state() == ScimLinks.State.DELETED
                                ? address
                                        + " was a deleted user's; for the same person run kdc resume, and for another kdc retire"
                                : address
                                        + " belongs to another user or a group; to give it to someone new, run kdc retire");
            }
            claim(wanted.get(), AddressRow.Kind.MEMBER);
            if (retired) {
                // Whoever now gets the leaver's mail would get the mailed code too.
                transaction.addresses.closeToSelfService(address);
            }
        }
        links.put(address, id, ScimLinks.State.LINKED);
    }

    private boolean followsNoUser(Address member) {
        return links.find(member.toString()).isEmpty()
                && transaction
                        .addresses
                        .find(member.toString())
                        .filter(row -> row.kind() == AddressRow.Kind.MEMBER)
                        .isPresent();
    }

    private void followActive(String id, String person, User before, User after) throws IOException {
        AddressRow row = transaction.addresses.find(person).orElseThrow();
        if (after.isInactive() && !row.suspended()) {
            suspend(row);
            published.checkHalfIsFree();
            links.put(person, id, ScimLinks.State.SUSPENDED);
        }
        if (!before.externalId.isEmpty() && !before.externalId.equals(after.externalId)) {
            // A provider that matches by name hands a leaver's record to a newcomer. An administrator has to decide.
            links.noteDecision(person, true);
            log(person, "changed the externalId of user " + id);
        }
        if (after.active.orElse(false) && links.find(person).orElseThrow().state() == ScimLinks.State.SUSPENDED) {
            revoker.setSuspended(row, false);
        }
    }

    private void suspend(AddressRow person) throws IOException {
        new ClosedAccounts(transaction).sparingLastOwner(actor, unused -> revoker.setSuspended(person, true));
    }

    private void followRename(String person, User before, User after) throws IOException {
        Set<Address> wanted = new LinkedHashSet<>();
        if (before.isInactive() || !addressOf(after).equals(addressOf(before))) {
            addressOf(after).ifPresent(wanted::add);
        }
        if (!before.equals(User.NONE) && !inRealm(after.userName).equals(inRealm(before.userName))) {
            inRealm(after.userName).ifPresent(wanted::add);
        }
        for (Address alias : wanted) {
            if (!transaction.addresses.holds(person, alias.toString())) {
                checkRoom(transaction.addresses.heldBy(person).stream()
                        .filter(row -> row.kind() == AddressRow.Kind.ALIAS)
                        .count());
                claimUnknown(alias, AddressRow.Kind.ALIAS, "kdc alias");
                new ClosedAccounts(transaction)
                        .sparingLastOwner(
                                actor,
                                unused -> transaction.addresses.addHolderSince(
                                        alias.toString(), person, kdc.realm.periodAt(transaction.now)));
                transaction.audit.add(actor, "alias", alias.toString(), "for " + person);
                name(alias.toString(), after.name);
            }
        }
    }

    /** The person is suspended and leaves the groups, but keeps the address, the aliases and the devices. */
    public void deleteUser(String id, List<Group> groups) throws IOException {
        for (Group group : groups) {
            removeMembers(group, List.of(id));
        }
        Optional<String> person = personOf(id);
        log(person.orElse(""), "deleted user " + id);
        if (person.isPresent()) {
            suspend(transaction.addresses.find(person.get()).orElseThrow());
            published.checkHalfIsFree();
            links.put(person.get(), "", ScimLinks.State.DELETED);
        }
    }

    /** Follows a new or changed group. One that gets a new address keeps its earlier ones. */
    public void putGroup(Optional<Group> before, Group after, Set<String> added, Set<String> removed)
            throws IOException {
        log("", (before.isEmpty() ? "created" : "changed") + " group " + after.id);
        removeMembers(before.orElse(after), removed);
        boolean renamed = before.filter(old -> !old.name.equals(after.name)).isPresent();
        Optional<String> taken = takeAddress(before, after);
        if (renamed || taken.isPresent()) {
            List<String> staying = peopleOf(transaction.scimMembers.of(after.id));
            for (String person : staying) {
                regroup(person, before.orElse(after).name, after.name);
            }
            taken.ifPresent(address -> share(address, staying));
            for (ScimLinks.Link link : links.of(after.id)) {
                name(link.address(), inRealm(after.name).isPresent() ? "" : after.name);
            }
        }
        addMembers(after, added);
    }

    public void addMembers(Group group, Set<String> users) throws IOException {
        users.forEach(user -> transaction.scimMembers.add(group.id, user));
        join(group, peopleOf(users));
    }

    /** Returns the group's address, if that has only now begun to follow it. */
    private Optional<String> takeAddress(Optional<Group> before, Group after) throws IOException {
        Optional<Address> wanted = addressOf(after);
        if (wanted.isEmpty()) {
            return Optional.empty();
        }
        String address = wanted.get().toString();
        Optional<ScimLinks.Link> link = links.find(address);
        boolean offered =
                link.filter(found -> found.state() == ScimLinks.State.OFFERED).isPresent();
        if (link.filter(found -> found.resourceId().equals(after.id)).isPresent()
                || (!offered && wanted.equals(before.flatMap(this::addressOf)))) {
            return Optional.empty();
        }
        checkRoom(links.of(after.id).size());
        if (!offered) {
            claimUnknown(wanted.get(), AddressRow.Kind.SHARED, "kdc scim hand-over");
        }
        links.put(address, after.id, ScimLinks.State.LINKED);
        return Optional.of(address);
    }

    /** Its addresses stay shared mailboxes, which an administrator can give to others. */
    public void deleteGroup(Group group) throws IOException {
        log("", "deleted group " + group.id);
        removeMembers(group, transaction.scimMembers.of(group.id));
        links.of(group.id).forEach(link -> links.remove(link.address()));
    }

    private void join(Group group, List<String> people) throws IOException {
        for (String person : people) {
            regroup(person, group.name, group.name);
        }
        mailboxesOf(group).forEach(address -> share(address, people));
    }

    private void removeMembers(Group group, Collection<String> users) throws IOException {
        users.forEach(user -> transaction.scimMembers.remove(group.id, user));
        List<String> people = peopleOf(users);
        for (String person : people) {
            regroup(person, group.name, "");
        }
        for (String mailbox : mailboxesOf(group)) {
            if (revoker.unshare(mailbox, people)) {
                published.checkHalfIsFree();
            }
        }
    }

    private void share(String mailbox, List<String> people) {
        List<String> newcomers = people.stream()
                .filter(person -> !transaction.addresses.holds(person, mailbox))
                .toList();
        if (newcomers.isEmpty()) {
            return;
        }
        long first = ScimSetup.givesOldMail(transaction) ? 0 : kdc.realm.periodAt(transaction.now);
        published.remove(Withdrawal.Kind.UNSHARE, mailbox, new HashSet<>(newcomers));
        for (String person : newcomers) {
            transaction.addresses.addHolderSince(mailbox, person, first);
            transaction.audit.add(actor, "share", mailbox, "for " + person);
        }
        // A keyword key's secret is sealed for the period in which it was made, and the newcomer has to open it.
        if (transaction
                .keywords
                .of(mailbox)
                .filter(key -> kdc.realm.periodAt(Instant.ofEpochMilli(key.since())) < first)
                .isPresent()) {
            revoker.replaceKeywordKey(mailbox);
        }
    }

    /** Not even a retired one, to which mail for the leaver may still come. */
    private void claimUnknown(Address address, AddressRow.Kind kind, String command) throws IOException {
        if (transaction.addresses.governing(address.toString()).isPresent()) {
            throw taken(address + " is or was in use, so only an administrator can give it out; see: " + command);
        }
        claim(address, kind);
    }

    private void claim(Address address, AddressRow.Kind kind) throws IOException {
        if (Subaddresses.withBases(address.toString()).size() > 1) {
            throw taken(address + " is a plus address, which goes with the address before the +");
        }
        AddressRow row = new AddressAssignments(kdc, transaction).claim(address, kind);
        // Another holder's suspension of a joiner blocks by itself, and must not keep this one from following the user.
        if (!row.isPerson()) {
            new Blocks(kdc, transaction).checkNoneOn(row);
        }
        transaction.audit.add(actor, "reserve", row.address(), kind.label());
    }

    private static void checkRoom(long addresses) throws Failure {
        if (addresses >= MAX_ADDRESSES) {
            throw taken("it has the limit of " + MAX_ADDRESSES + " further addresses; retire one with kdc retire");
        }
    }

    private void name(String address, String name) throws IOException {
        if (!name.isEmpty()) {
            directory.describe(transaction, Address.parse(address), Optional.of(name), Optional.empty());
        }
    }

    private void regroup(String person, String left, String joined) throws IOException {
        List<String> groups = new ArrayList<>(transaction.directory.of(person).groups());
        new DirectoryEntry(person, "", List.of(left))
                .groups()
                .forEach(listed -> groups.removeIf(listed::equalsIgnoreCase));
        groups.add(joined);
        directory.describe(transaction, Address.parse(person), Optional.empty(), Optional.of(groups));
    }

    private List<String> mailboxesOf(Group group) {
        return links.of(group.id).stream().map(ScimLinks.Link::address).toList();
    }

    private List<String> peopleOf(Collection<String> users) {
        return users.stream().flatMap(user -> personOf(user).stream()).toList();
    }

    /** An administrator may since have made the address an alias or a mailbox, as one that is not a person's. */
    private Optional<String> personOf(String user) {
        return links.of(user).stream()
                .map(ScimLinks.Link::address)
                .filter(address -> transaction
                        .addresses
                        .find(address)
                        .filter(AddressRow::isPerson)
                        .isPresent())
                .findFirst();
    }

    private Optional<Address> addressOf(User user) {
        return inRealm(user.email).or(() -> inRealm(user.userName));
    }

    private Optional<Address> addressOf(Group group) {
        return inRealm(group.mail).or(() -> inRealm(group.name));
    }

    private Optional<Address> inRealm(String text) {
        try {
            return Optional.of(Address.parse(text)).filter(kdc.realm::speaksFor);
        } catch (PairmailException notAnAddress) {
            return Optional.empty();
        }
    }

    private static Failure taken(String message) {
        return new Failure(ErrorCode.ADDRESS_TAKEN, message);
    }

    /** By id, since the log is kept for good and a leaver's name should not be. */
    private void log(String address, String detail) {
        transaction.audit.add(actor, "scim", address, detail);
    }
}

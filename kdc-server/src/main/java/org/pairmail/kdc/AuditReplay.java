package org.pairmail.kdc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.KeywordRows;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.Withdrawal;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * Repeats on a restored database what the later audit log says. Anyone who could write to an export could have written
 * it, so no entry gives access here: the most that a forger gains is what leaving an entry out would give.
 */
public final class AuditReplay {
    private static final Set<String> ACTIONS = Set.of(
            "revoke",
            "suspend",
            "resume",
            "unshare",
            "retire",
            "keywords",
            "invite",
            "enrol",
            "share",
            "alias",
            "key",
            "reserve",
            "configure",
            Administrators.ACTION,
            OrganisationPins.ACTION,
            SignOn.ACTION,
            OwnWithdrawals.WITHDRAW,
            FetchedWithdrawals.BLOCK);

    private final Kdc kdc;
    private final Transaction transaction;
    private final Actor actor;
    private final Revoker revoker;
    private final long unknownUpTo;
    private final Set<String> suspendedHere = new HashSet<>();
    private final Map<String, KeywordRows.Row> turnedOff = new HashMap<>();
    private final List<String> repeated = new ArrayList<>();

    /** By address and then by subject, so that a later entry can take an earlier one back. */
    private final Map<String, Map<String, String>> notRepeated = new LinkedHashMap<>();

    /**
     * What catching up did, in words.
     *
     * @param notRepeated what gave access, which the administrator may give again
     */
    public record Report(List<String> repeated, List<String> notRepeated) {}

    private AuditReplay(Administration administration, Transaction transaction) {
        kdc = administration.kdc;
        actor = administration.actor;
        this.transaction = transaction;
        revoker = new Revoker(kdc, transaction, actor);
        unknownUpTo = transaction.settings.unknownUpTo();
    }

    public static boolean bearsOnAccess(AuditEntry entry) {
        return ACTIONS.contains(entry.action());
    }

    public static Report of(Administration administration, Transaction transaction, Collection<AuditEntry> entries)
            throws IOException {
        AuditReplay replay = new AuditReplay(administration, transaction);
        for (AuditEntry entry : entries) {
            replay.repeat(entry);
        }
        replay.revoker
                .replacedKeywordKeys()
                .forEach(address -> replay.repeated.add("replaced the keyword key of " + address));
        return new Report(
                replay.repeated.stream().map(AuditReplay::printable).toList(),
                replay.notRepeated.values().stream()
                        .flatMap(words -> words.values().stream())
                        .map(AuditReplay::printable)
                        .toList());
    }

    private static String printable(String words) {
        return words.replaceAll("[\\p{C}\\p{Z}]", " ");
    }

    private void repeat(AuditEntry entry) throws IOException {
        if (entry.action().equals("configure")) {
            configure(entry.detail());
            return;
        }
        if (entry.action().equals(OrganisationPins.ACTION)) {
            OrganisationPins.repeat(entry.detail(), entry.time(), transaction, actor)
                    .ifPresent(repeated::add);
            leave(
                    "",
                    "organisation " + entry.detail().replaceAll("^\\S* | .*", ""),
                    "an organisation was changed: " + entry.detail());
            return;
        }
        String address = entry.address();
        if (!Withdrawal.isCanonical(address)) {
            throw new Failure(
                    ErrorCode.AUDIT_BROKEN, "entry " + entry.number() + " has no address as a key server writes one");
        }
        switch (entry.action()) {
            case "revoke" -> revoke(entry);
            case "suspend" -> suspend(entry);
            case "resume" -> resume(address);
            case "unshare" -> unshare(entry);
            case "retire" -> retire(address);
            case OwnWithdrawals.WITHDRAW -> withdraw(entry);
            case FetchedWithdrawals.BLOCK -> block(entry);
            case "keywords" -> keywords(address, entry.detail());
            case SignOn.ACTION -> unbind(entry);
            case Administrators.ACTION -> account(entry);
            case "enrol" -> enrol(entry);
            case "share" -> grant(entry, AddressRow.Kind.SHARED);
            case "alias" -> grant(entry, AddressRow.Kind.ALIAS);
            case "reserve" ->
                reserve(
                        entry,
                        Stream.of(AddressRow.Kind.ALIAS, AddressRow.Kind.SHARED)
                                .filter(kind -> kind.label().equals(entry.detail()))
                                .findFirst()
                                .orElse(AddressRow.Kind.MEMBER));
            default -> noteUse(entry);
        }
    }

    /** With its own time, so that it blocks no device that enrolled after it. */
    private void withdraw(AuditEntry entry) throws Failure {
        Withdrawal withdrawal = Withdrawal.parse(entry.detail())
                .orElseThrow(
                        () -> new Failure(ErrorCode.AUDIT_BROKEN, "entry " + entry.number() + " names no withdrawal"));
        // A suspension is published as it is repeated, since the same log may end it.
        if (withdrawal.kind() != Withdrawal.Kind.SUSPEND) {
            new OwnWithdrawals(kdc, transaction, actor).add(List.of(withdrawal));
        }
    }

    private void block(AuditEntry entry) throws Failure {
        if (kdc.isHolder()) {
            new FetchedWithdrawals(kdc, transaction)
                    .repeat(entry.detail(), actor)
                    .ifPresent(repeated::add);
        }
    }

    /** Each device that a revocation ended has an entry of its own, so those that were kept stay. */
    private void revoke(AuditEntry entry) {
        String person = entry.address();
        if (entry.detail().startsWith("device ")) {
            String id = entry.detail().substring("device ".length());
            transaction.devices.withId(id).filter(device -> !device.revoked()).ifPresent(device -> {
                revoker.revoke(device);
                repeated.add("revoked the device " + id + " of " + device.address());
            });
            // Also for a device that came after the backup.
            transaction.signOn.close(person);
            takeBack(person, "device:" + id);
            revoker.replaceKeywordKeysOf(person);
        } else if (entry.detail().startsWith("all devices")) {
            reserve(entry, AddressRow.Kind.MEMBER);
            transaction.addresses.closeToSelfService(person);
            transaction.signOn.close(person);
            transaction.audit.add(actor, "revoke", person, entry.detail());
            // A device whose row was hidden at that time has no entry of its own.
            List<String> kept = List.of(
                    entry.detail().replaceFirst("^.*?(, but for |$)", "").split(" ", -1));
            for (DeviceRow device : transaction.devices.activeOf(person)) {
                if (!kept.contains(device.id())) {
                    revoker.revoke(device);
                    repeated.add("revoked the device " + device.id() + " of " + person);
                }
            }
            revoker.replaceKeywordKeysOf(person);
        }
    }

    private void unbind(AuditEntry entry) {
        reserve(entry, AddressRow.Kind.MEMBER);
        leave(entry.address(), SignOn.ACTION, SignOnSetup.unbind(transaction, actor, entry.address()));
    }

    private void account(AuditEntry entry) {
        if (entry.detail().equals(Administrators.REMOVED)) {
            takeBack("", "account " + entry.address());
        }
        AdministratorReplay.repeat(transaction, actor, entry).ifPresent(outcome -> {
            if (outcome.repeated()) {
                repeated.add(outcome.words());
            } else {
                leave("", "account " + entry.address(), outcome.words());
            }
        });
    }

    private void suspend(AuditEntry entry) {
        String address = entry.address();
        takeBack(address, "resume");
        transaction.scimLinks.noteDecision(address, true);
        Optional<AddressRow> person = reserve(entry, AddressRow.Kind.MEMBER).filter(AddressRow::isPerson);
        if (person.isEmpty()) {
            leave(address, "resume", address + " was suspended, and is nobody's own address here");
        } else if (!person.get().suspended()) {
            revoker.setSuspended(person.get(), true);
            suspendedHere.add(address);
            repeated.add("suspended " + address);
        }
    }

    /** It ends only a suspension that came from the same log. */
    private void resume(String address) {
        takeBack(address, "resume");
        transaction.addresses.find(address).filter(AddressRow::suspended).ifPresent(person -> {
            if (suspendedHere.remove(address)) {
                revoker.setSuspended(person, false);
                repeated.remove("suspended " + address);
            } else {
                leave(address, "resume", address + " was resumed");
            }
        });
    }

    private void unshare(AuditEntry entry) {
        String mailbox = entry.address();
        String person = entry.detail().replaceFirst("^from ", "");
        if (entry.actor().startsWith(ScimSetup.ACTOR_PREFIX)) {
            // One who stayed in the group would get its next address.
            transaction
                    .scimLinks
                    .find(mailbox)
                    .ifPresent(group -> transaction
                            .scimLinks
                            .find(person)
                            .ifPresent(user -> transaction.scimMembers.remove(group.resourceId(), user.resourceId())));
        }
        takeBack(mailbox, person);
        if (revoker.unshare(mailbox, person)) {
            repeated.add("unshared " + mailbox + " from " + person);
        } else {
            revoker.replaceKeywordKey(mailbox);
        }
    }

    private void retire(String address) {
        notRepeated.remove(address);
        turnedOff.remove(address);
        AddressRow row = transaction
                .addresses
                .find(address)
                .orElse(new AddressRow(address, AddressRow.Kind.MEMBER, false, kdc.firstPeriod, unknownUpTo));
        if (row.kind() != AddressRow.Kind.RETIRED) {
            revoker.retireUnpublished(row).forEach(retired -> repeated.add("retired " + retired.address()));
        }
    }

    /** Turning it off and on is a replacement too. A private key never becomes an open one by the log's word. */
    private void keywords(String address, String detail) {
        takeBack(address, "keywords");
        if (detail.equals("off")) {
            transaction.keywords.of(address).ifPresent(key -> {
                turnedOff.put(address, key);
                transaction.keywords.remove(address);
                transaction.audit.add(actor, "keywords", address, detail);
                repeated.add("turned keyword search off for " + address);
            });
        } else if (detail.startsWith("on, ") && turnedOff.containsKey(address)) {
            KeywordRows.Row old = requireNonNull(turnedOff.remove(address));
            String mode = detail.equals("on, open") ? old.mode() : "private";
            transaction.keywords.replace(old, mode);
            transaction.audit.add(actor, "keywords", address, "on, " + (mode.equals("private") ? mode : "open"));
            repeated.remove("turned keyword search off for " + address);
            revoker.replaceKeywordKey(address);
        } else if (transaction.keywords.of(address).isPresent()) {
            revoker.replaceKeywordKey(address);
        } else {
            leave(address, "keywords", address + " turned keyword search on");
        }
    }

    /** The device is unknown here and so cannot be revoked, but it may have the keyword keys of the backup. */
    private void enrol(AuditEntry entry) {
        reserve(entry, AddressRow.Kind.MEMBER);
        revoker.replaceKeywordKeysOf(entry.address());
        leave(entry.address(), entry.actor(), entry.address() + " enrolled a device");
    }

    /** The same holds for the new holder of a mailbox. */
    private void grant(AuditEntry entry, AddressRow.Kind kind) {
        String address = entry.address();
        String person = entry.detail().replaceFirst("^for ", "");
        // Only an address that was invited by mistake can have been a person's before.
        reserve(entry, kind)
                .filter(row -> row.kind() == AddressRow.Kind.MEMBER
                        && !row.suspended()
                        && transaction.devices.of(address).isEmpty()
                        && transaction.addresses.namesHeldBy(address).isEmpty())
                .ifPresent(row -> {
                    transaction.invitations.removeFor(address);
                    transaction.addresses.put(
                            new AddressRow(address, kind, false, row.firstPeriod(), row.lastPeriod()));
                });
        revoker.replaceKeywordKey(address);
        leave(
                address,
                person,
                address + (kind == AddressRow.Kind.ALIAS ? " became an alias of " : " was shared with ") + person);
    }

    /** An administrator's invitation or key can be an address's first use. A mailed code, or a tag's key, is none. */
    private void noteUse(AuditEntry entry) {
        if (entry.action().equals("invite")
                ? entry.detail().startsWith("by " + Invitations.BY_ADMIN + " ")
                : transaction.addresses.governing(entry.address()).isEmpty()) {
            reserve(entry, AddressRow.Kind.MEMBER);
        }
    }

    /**
     * Gives an address that came into use after the backup a row, with no device and no holder. It would otherwise
     * count as a tag of another address, or as open to self-service. A partner gets none, since members would believe it.
     */
    private Optional<AddressRow> reserve(AuditEntry entry, AddressRow.Kind kind) {
        String address = entry.address();
        Optional<AddressRow> governing = transaction.addresses.governing(address);
        if (governing.filter(row -> row.address().equals(address)).isEmpty()
                && kdc.realm.domains().contains(address.substring(address.lastIndexOf('@') + 1))) {
            long first = governing
                    .map(base -> Math.max(base.firstPeriod(), kdc.realm.periodAt(entry.time())))
                    .orElse(kdc.firstPeriod);
            transaction.addresses.put(new AddressRow(address, kind, false, first, unknownUpTo));
            // So that a database restored from the same backup can learn the same from this log.
            transaction.audit.add(actor, "reserve", address, kind.label());
        }
        return transaction.addresses.find(address);
    }

    private void configure(String detail) {
        String subject = detail.split(" ", 2)[0];
        if (SettingReplay.repeat(kdc, transaction, actor, detail, repeated)) {
            takeBack("", subject);
        } else {
            leave("", subject, "a setting was changed: " + detail.strip());
        }
    }

    private void leave(String address, String subject, String words) {
        notRepeated.computeIfAbsent(address, unused -> new LinkedHashMap<>()).put(subject, words);
    }

    private void takeBack(String address, String subject) {
        notRepeated.getOrDefault(address, new HashMap<>()).remove(subject);
    }
}

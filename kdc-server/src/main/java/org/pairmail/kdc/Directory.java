package org.pairmail.kdc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.DirectoryRows;
import org.pairmail.kdc.store.Listing;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.DirectoryPage;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** An administrator's acts on the directory that members see. */
public final class Directory {
    private final Kdc kdc;
    private final Actor actor;
    private final ConsoleRole role;

    /** For an act whose right has been checked. */
    Directory(Kdc kdc, Actor actor) {
        this(kdc, actor, ConsoleRole.OWNER);
    }

    Directory(Kdc kdc, Actor actor, ConsoleRole role) {
        this.role = role;
        this.kdc = kdc;
        this.actor = actor;
    }

    public void setOffered(boolean offered) throws IOException {
        Rights.requireOwner(role, "change settings");
        kdc.database.change(transaction -> setOffered(transaction, offered));
    }

    void setOffered(Transaction transaction, boolean offered) {
        String state = offered ? "on" : "off";
        transaction.settings.set(Settings.Name.DIRECTORY, state);
        transaction.audit.add(actor, "configure", "", "directory " + state);
    }

    public List<DirectoryEntry> all() throws IOException {
        return kdc.database.read(transaction -> {
            List<DirectoryEntry> entries = new ArrayList<>();
            Optional<String> after = Optional.empty();
            do {
                DirectoryPage page = transaction.directory.page(after);
                entries.addAll(page.entries());
                after = page.next();
            } while (after.isPresent());
            return entries;
        });
    }

    /** What is not given stays as it is. */
    public DirectoryEntry describe(Address address, Optional<String> name, Optional<List<String>> groups)
            throws IOException {
        Rights.requireHelpDesk(role, "change the directory");
        return kdc.database.write(
                transaction -> describe(transaction, address, name, groups).orElseThrow(() -> notListed(address)));
    }

    /** Adds all of them to a group or takes them out, or none. Returns the group's name as it is stored. */
    public String setInGroup(String typed, List<Address> addresses, boolean member) throws IOException {
        Rights.requireHelpDesk(role, "change the directory");
        checkGroups(List.of(typed));
        String group = new DirectoryEntry("", typed, List.of()).name();
        if (group.isEmpty()) {
            throw new Failure(ErrorCode.BAD_REQUEST, "a group needs a name");
        }
        return kdc.database.write(transaction -> {
            for (Address address : addresses) {
                List<String> groups = new ArrayList<>(
                        transaction.directory.of(address.toString()).groups());
                Predicate<String> same = each -> Listing.group(each).equals(Listing.group(group));
                if (!member) {
                    groups.removeIf(same);
                } else if (groups.stream().noneMatch(same)) {
                    groups.add(group);
                }
                checkGroups(groups);
                if (describe(transaction, address, Optional.empty(), Optional.of(groups))
                        .isEmpty()) {
                    throw notListed(address);
                }
            }
            return group;
        });
    }

    /** Refuses what a {@link DirectoryEntry} would leave out. */
    public static void checkGroups(List<String> groups) throws Failure {
        if (groups.size() > DirectoryEntry.MAX_GROUPS
                || groups.stream().anyMatch(group -> group.length() > Invitation.MAX_NAME_LENGTH)) {
            throw new Failure(
                    ErrorCode.TOO_LARGE,
                    "an address is in at most " + DirectoryEntry.MAX_GROUPS + " groups, whose names have at most "
                            + Invitation.MAX_NAME_LENGTH + " characters; nothing was changed");
        }
    }

    private static Failure notListed(Address address) {
        return new Failure(
                ErrorCode.UNKNOWN_ADDRESS,
                address + " is not a member, an alias or a shared mailbox; see: pairmail kdc people");
    }

    /** Empty for an address that the directory does not list. */
    Optional<DirectoryEntry> describe(
            Transaction transaction, Address address, Optional<String> name, Optional<List<String>> groups) {
        if (transaction
                .addresses
                .find(address.toString())
                .filter(DirectoryRows::lists)
                .isEmpty()) {
            return Optional.empty();
        }
        DirectoryEntry old = transaction.directory.of(address.toString());
        DirectoryEntry entry = new DirectoryEntry(old.address(), name.orElse(old.name()), groups.orElse(old.groups()));
        if (!entry.equals(old)) {
            transaction.directory.put(entry);
            // The log is kept for good, and a leaver's name should not be.
            transaction.audit.add(actor, "describe", entry.address(), "");
        }
        return Optional.of(entry);
    }
}

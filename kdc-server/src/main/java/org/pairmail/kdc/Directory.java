package org.pairmail.kdc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.DirectoryRows;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.DirectoryPage;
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
        return kdc.database.write(transaction -> describe(transaction, address, name, groups)
                .orElseThrow(() -> new Failure(
                        ErrorCode.UNKNOWN_ADDRESS,
                        address + " is not a member, an alias or a shared mailbox; see: pairmail kdc people")));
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

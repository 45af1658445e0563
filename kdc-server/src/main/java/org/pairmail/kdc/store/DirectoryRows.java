package org.pairmail.kdc.store;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.DirectoryPage;

/** The names and groups of the realm's addresses. */
public final class DirectoryRows {
    private static final Set<String> LISTED =
            Set.of(AddressRow.Kind.MEMBER.name(), AddressRow.Kind.ALIAS.name(), AddressRow.Kind.SHARED.name());

    private final AuthenticatedRows rows;

    DirectoryRows(AuthenticatedRows rows) {
        this.rows = rows;
    }

    public static boolean lists(AddressRow row) {
        return LISTED.contains(row.kind().name());
    }

    /** With no name and no group, if none was given. */
    public DirectoryEntry of(String address) {
        return rows.find(Table.DIRECTORY, "address", address)
                .map(DirectoryRows::entryIn)
                .orElse(bare(address));
    }

    public void put(DirectoryEntry entry) {
        relist(entry);
        rows.put(RowValues.of(Table.DIRECTORY, entry.address(), entry.name(), String.join("\n", entry.groups())));
    }

    public void remove(String address) {
        relist(bare(address));
        rows.delete(Table.DIRECTORY, "address = ?", address);
    }

    private void relist(DirectoryEntry entry) {
        if (rows.listings.isKept()) {
            rows.listings.replace(Listing.entriesOf(of(entry.address())), Listing.entriesOf(entry));
        }
    }

    /** Members, aliases and shared mailboxes, whether they have a name or not. */
    public DirectoryPage page(Optional<String> after) {
        AuthenticatedRows.Page addresses = rows.after(Table.ADDRESSES, after.orElse(""), DirectoryPage.MAX_ENTRIES);
        // Each described address has a row among the addresses, so as many rows reach at least as far.
        Map<String, DirectoryEntry> described = new HashMap<>();
        rows.after(Table.DIRECTORY, after.orElse(""), DirectoryPage.MAX_ENTRIES)
                .rows()
                .forEach(row -> described.put(row.text("address"), entryIn(row)));
        return new DirectoryPage(
                addresses.rows().stream()
                        .filter(row -> LISTED.contains(row.text("kind")))
                        .map(row -> described.getOrDefault(row.text("address"), bare(row.text("address"))))
                        .toList(),
                addresses.rows().stream()
                        .map(row -> row.text("address"))
                        .reduce((earlier, later) -> later)
                        .filter(last -> addresses.full()));
    }

    static DirectoryEntry bare(String address) {
        return new DirectoryEntry(address, "", List.of());
    }

    static DirectoryEntry entryIn(RowValues row) {
        return new DirectoryEntry(
                row.text("address"),
                row.text("name"),
                row.text("group_names").lines().toList());
    }
}

package org.pairmail.kdc.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pairmail.protocol.DirectoryEntry;

/**
 * Pages of the console's lists, in a time that does not grow with the realm. The index has no MACs, so an entry counts
 * only if authentic rows bear it out.
 */
public final class Listings {
    /** A person has several entries in a search, of which one counts. */
    private static final int MAX_READS = 20;

    private final Transaction transaction;
    private final AuthenticatedRows rows;

    public record Listed(AddressRow row, DirectoryEntry described) {}

    /**
     * Part of a list.
     *
     * @param next the position after it, if the list goes on
     */
    public record Page<T>(List<T> items, Optional<String> next) {}

    public Listings(Transaction transaction) {
        this.transaction = transaction;
        rows = transaction.rows;
    }

    /** Not in a database that is new, upgraded or restored. */
    public boolean areBuilt() {
        return rows.listings.isBuilt();
    }

    public void build() {
        List<String> entries = new ArrayList<>();
        rows.requestContext(Table.ADDRESSES, row -> entries.addAll(Listing.entriesOf(Addresses.addressIn(row))));
        rows.requestContext(Table.DIRECTORY, row -> entries.addAll(Listing.entriesOf(DirectoryRows.entryIn(row))));
        for (Table table : List.of(Table.HOLDERS, Table.HOLDERS_SINCE)) {
            rows.requestContext(
                    table,
                    row -> entries.add(Listing.holdersOf(row.text("address")).entryFor(row.text("person"))));
        }
        rows.listings.build(entries);
    }

    /** {@code after} is empty for the first. */
    public Page<Listed> page(Listing listing, String after, int size) {
        List<Listed> items = new ArrayList<>();
        String position = after;
        for (int read = 0; read < MAX_READS; read++) {
            List<String> entries = rows.listings.after(listing, position, size + 1);
            Set<String> addresses =
                    new HashSet<>(entries.stream().map(Listing::addressIn).toList());
            Map<String, Listed> found = find(addresses);
            Set<String> holdings = holdingsIn(listing, addresses);
            for (String entry : entries) {
                Listed listed = found.get(Listing.addressIn(entry));
                if (listed != null && (holdings.contains(entry) || isFirstOf(listed, listing, entry))) {
                    if (items.size() == size) {
                        return new Page<>(items, Optional.of(position));
                    }
                    items.add(listed);
                }
                position = entry;
            }
            if (entries.size() <= size) {
                return new Page<>(items, Optional.empty());
            }
        }
        return new Page<>(items, Optional.of(position));
    }

    /** The directory's groups, each as its first member has it spelled. */
    public Page<String> groups(String after, int size) {
        List<String> firsts = new ArrayList<>();
        String position = after;
        List<String> next = rows.listings.after(Listing.ALL_GROUPS, position, 1);
        while (!next.isEmpty() && firsts.size() < size) {
            firsts.add(next.get(0));
            // Past all its members, since a zero ends its name.
            position = next.get(0).split("\0", 2)[0] + "\1";
            next = rows.listings.after(Listing.ALL_GROUPS, position, 1);
        }
        Map<String, Listed> members =
                find(firsts.stream().map(Listing::addressIn).toList());
        return new Page<>(
                firsts.stream()
                        .flatMap(entry -> Stream.ofNullable(members.get(Listing.addressIn(entry)))
                                .flatMap(member -> member.described.groups().stream())
                                .filter(name ->
                                        entry.startsWith(Listing.group(name).prefix())))
                        .toList(),
                next.isEmpty() ? Optional.empty() : Optional.of(position));
    }

    private static boolean isFirstOf(Listed listed, Listing listing, String entry) {
        return Stream.concat(Listing.entriesOf(listed.row).stream(), Listing.entriesOf(listed.described).stream())
                .filter(each -> each.startsWith(listing.prefix()))
                .min(Comparator.naturalOrder())
                .filter(entry::equals)
                .isPresent();
    }

    private Set<String> holdingsIn(Listing listing, Set<String> people) {
        Set<String> entries = new HashSet<>();
        listing.heldAddress()
                .ifPresent(held -> people.stream()
                        .filter(person -> !person.equals(held) && transaction.addresses.holds(person, held))
                        .forEach(person -> entries.add(listing.entryFor(person))));
        return entries;
    }

    private Map<String, Listed> find(Collection<String> addresses) {
        Map<String, DirectoryEntry> described = new HashMap<>();
        rows.among(Table.DIRECTORY, "address", addresses)
                .forEach(row -> described.put(row.text("address"), DirectoryRows.entryIn(row)));
        Map<String, Listed> found = new HashMap<>();
        rows.among(Table.ADDRESSES, "address", addresses).stream()
                .map(Addresses::addressIn)
                .forEach(row -> found.put(
                        row.address(),
                        new Listed(row, described.getOrDefault(row.address(), DirectoryRows.bare(row.address())))));
        return found;
    }
}

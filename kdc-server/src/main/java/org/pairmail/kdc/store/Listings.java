package org.pairmail.kdc.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.pairmail.protocol.DirectoryEntry;

/**
 * Pages of the console's lists, in a time that does not grow with the realm. The index has no MACs, so an entry counts
 * only if authentic rows bear it out.
 */
public final class Listings {
    /** A person has several entries in a search, of which one counts. */
    private static final int MAX_READS = 20;

    private static final int INDEXED_AT_A_TIME = 200;

    private final Transaction transaction;
    private final AuthenticatedRows rows;

    public record Listed(AddressRow row, DirectoryEntry described) {}

    /**
     * Part of a list.
     *
     * @param previous the position of the page before it, which is empty for the list's first
     * @param next the position after it, if the list goes on
     */
    public record Page<T>(List<T> items, String previous, Optional<String> next) {}

    public Listings(Transaction transaction) {
        this.transaction = transaction;
        rows = transaction.rows;
    }

    /** Not in a database that is new, upgraded or restored. */
    public boolean areBuilt() {
        return rows.listings.isBuilt();
    }

    /** It holds up no other writer for long. Several servers may do it at once. */
    public static void build(Database database) throws IOException {
        database.change(transaction -> transaction.rows.listings.beginKeeping());
        AtomicReference<String> last = new AtomicReference<>("");
        database.writeInTurns(
                transaction -> {
                    Optional<String> next = new Listings(transaction).indexAfter(requireNonNull(last.get()));
                    next.ifPresent(last::set);
                    return next.isPresent();
                },
                () -> {});
    }

    /** Returns the last address that it has indexed, unless that completes the index. */
    private Optional<String> indexAfter(String address) {
        AuthenticatedRows.Page page = rows.after(Table.ADDRESSES, address, INDEXED_AT_A_TIME);
        List<String> addresses =
                page.rows().stream().map(row -> row.text("address")).toList();
        List<String> entries = new ArrayList<>();
        page.rows().forEach(row -> entries.addAll(Listing.entriesOf(Addresses.addressIn(row))));
        rows.among(Table.DIRECTORY, "address", addresses)
                .forEach(row -> entries.addAll(Listing.entriesOf(DirectoryRows.entryIn(row))));
        for (Table table : List.of(Table.HOLDERS, Table.HOLDERS_SINCE)) {
            rows.among(table, "person", addresses)
                    .forEach(row ->
                            entries.add(Listing.holdersOf(row.text("address")).entryFor(row.text("person"))));
        }
        for (int i = 0; i < entries.size(); i += AuditLog.ROWS_AT_A_TIME) {
            rows.listings.add(entries.subList(i, Math.min(entries.size(), i + AuditLog.ROWS_AT_A_TIME)));
        }
        if (page.full() && !addresses.isEmpty()) {
            return Optional.of(addresses.get(addresses.size() - 1));
        }
        rows.listings.noteBuilt();
        return Optional.empty();
    }

    /** {@code after} is empty for the first. */
    public Page<Listed> page(Listing listing, String after, int size) {
        List<Listed> items = new ArrayList<>();
        String previous = after.isEmpty() ? "" : previous(listing, after, size);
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
                        return new Page<>(items, previous, Optional.of(position));
                    }
                    items.add(listed);
                }
                position = entry;
            }
            if (entries.size() <= size) {
                return new Page<>(items, previous, Optional.empty());
            }
        }
        return new Page<>(items, previous, Optional.of(position));
    }

    /** The position from which a page ends at {@code end}. */
    private String previous(Listing listing, String end, int size) {
        int counted = 0;
        String position = end;
        for (int read = 0; read < MAX_READS; read++) {
            List<String> entries = rows.listings.upTo(listing, position, size + 2);
            Set<String> addresses =
                    new HashSet<>(entries.stream().map(Listing::addressIn).toList());
            Map<String, Listed> found = find(addresses);
            Set<String> holdings = holdingsIn(listing, addresses);
            // The last one is the first of the next read.
            for (String entry : entries.subList(0, Math.min(entries.size(), size + 1))) {
                Listed listed = found.get(Listing.addressIn(entry));
                if (listed != null
                        && (holdings.contains(entry) || isFirstOf(listed, listing, entry))
                        && ++counted > size) {
                    return entry;
                }
            }
            if (entries.size() < size + 2) {
                return "";
            }
            position = entries.get(size + 1);
        }
        return position;
    }

    private String previousGroups(String end, int size) {
        String name = end;
        for (int counted = 0; counted <= size; counted++) {
            // A group's bare name sorts before all its members.
            List<String> last = rows.listings.upTo(Listing.ALL_GROUPS, name, 1);
            if (last.isEmpty()) {
                return "";
            }
            name = last.get(0).split("\0", 2)[0];
        }
        return name + "\1";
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
                previousGroups(after, size),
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

package org.pairmail.kdc.store;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pairmail.protocol.Subaddresses;

/** The addresses, and who holds those that are not a person's own. */
public final class Addresses {
    final AddressIndex index;
    private final AuthenticatedRows rows;

    Addresses(AuthenticatedRows rows) {
        this.rows = rows;
        index = new AddressIndex(rows);
    }

    public Optional<AddressRow> find(String address) {
        return stored(address).map(Addresses::addressIn);
    }

    private Optional<RowValues> stored(String address) {
        Optional<RowValues> row = rows.find(Table.ADDRESSES, "address", address);
        if (row.isEmpty() && index.contains(address)) {
            throw new MissingRow(Table.ADDRESSES, address);
        }
        return row;
    }

    public List<AddressRow> all() {
        return sorted(rows.all(Table.ADDRESSES));
    }

    /** Ends the transaction unless every address that ever had a row is among these. */
    void requireAllAmong(Set<String> present) {
        for (String address : index.all()) {
            if (!present.contains(address)) {
                throw new MissingRow(Table.ADDRESSES, address);
            }
        }
    }

    public List<AddressRow> partners() {
        return sorted(rows.where(Table.ADDRESSES, "kind", AddressRow.Kind.PARTNER.name()));
    }

    /** A person's aliases and shared mailboxes. */
    public List<AddressRow> heldBy(String person) {
        return namesHeldBy(person).stream()
                .flatMap(address -> find(address).stream())
                .map(row -> asHeldBy(person, row))
                .toList();
    }

    public List<String> namesHeldBy(String person) {
        return holdings("person", person)
                .map(row -> row.text("address"))
                .distinct()
                .sorted()
                .toList();
    }

    /** The row that decides who holds an address: its own, or that of the longest address that it is a tag of. */
    public Optional<AddressRow> governing(String address) {
        return Subaddresses.withBases(address).stream()
                .flatMap(candidate -> find(candidate).stream())
                .findFirst();
    }

    public boolean isClosedToSelfService(String address) {
        return stored(address).filter(row -> row.number("self_service") == 0).isPresent();
    }

    public void closeToSelfService(String address) {
        stored(address).ifPresent(row -> rows.put(row.with("self_service", 0L)));
    }

    public void put(AddressRow row) {
        Optional<RowValues> earlier = stored(row.address());
        if (earlier.isEmpty()) {
            index.add(row.address());
        }
        rows.put(RowValues.of(
                Table.ADDRESSES,
                row.address(),
                row.kind().name(),
                row.suspended() ? 1L : 0L,
                row.firstPeriod(),
                row.lastPeriod(),
                earlier.map(found -> found.number("self_service")).orElse(1L)));
        if (rows.listings.isKept()) {
            rows.listings.replace(
                    earlier.map(Addresses::addressIn).map(Listing::entriesOf).orElse(Set.of()), Listing.entriesOf(row));
        }
    }

    /** A tag's key counts as one of the address that it is a tag of. */
    public void noteIssued(AddressRow governing, long period) {
        stored(governing.address()).ifPresent(row -> noteIssued(row, period));
    }

    private void noteIssued(RowValues row, long period) {
        if (row.number("last_period") < period) {
            rows.put(row.with("last_period", period));
            if (row.number("last_period") == AddressRow.NO_PERIOD) {
                rows.listings.replace(Set.of(Listing.WITHOUT_KEY.entryFor(row.text("address"))), Set.of());
            }
        }
    }

    /** For a restored database, which does not know what was issued after its backup. */
    public void assumeIssuedUpTo(long period) {
        rows.all(Table.ADDRESSES).stream()
                .filter(row -> addressIn(row).kind() != AddressRow.Kind.RETIRED)
                .forEach(row -> noteIssued(row, period));
    }

    public List<String> holdersOf(String address) {
        return holdings("address", address)
                .map(row -> row.text("person"))
                .distinct()
                .sorted()
                .toList();
    }

    public boolean holds(String person, String address) {
        return person.equals(address) || namesHeldBy(person).contains(address);
    }

    /** Whether that is news. */
    public boolean addHolder(String address, String person) {
        boolean news = rows.where(Table.HOLDERS, "person", person).stream()
                .noneMatch(row -> row.text("address").equals(address));
        rows.put(RowValues.of(Table.HOLDERS, address, person));
        rows.listings.replace(Set.of(), listed(address, person));
        return news;
    }

    /** Whether the person held it. */
    public boolean removeHolder(String address, String person) {
        rows.listings.replace(listed(address, person), Set.of());
        String both = "address = ? AND person = ?";
        return rows.delete(Table.HOLDERS, both, address, person)
                        + rows.delete(Table.HOLDERS_SINCE, both, address, person)
                > 0;
    }

    /** For the keys of that period and later ones. */
    public void addHolderSince(String address, String person, long firstPeriod) {
        rows.put(RowValues.of(Table.HOLDERS_SINCE, address, person, firstPeriod));
        rows.listings.replace(Set.of(), listed(address, person));
    }

    private static Set<String> listed(String address, String person) {
        return Set.of(Listing.holdersOf(address).entryFor(person));
    }

    /** The row with the first period that this person may have. For one who does not hold it, that never comes. */
    public AddressRow asHeldBy(String person, AddressRow row) {
        if (row.address().equals(person)) {
            return row;
        }
        long first = holdings("person", person)
                .filter(held -> held.text("address").equals(row.address()))
                .mapToLong(held -> held.table() == Table.HOLDERS ? 0 : held.number("first_period"))
                .min()
                .orElse(Long.MAX_VALUE);
        return new AddressRow(
                row.address(), row.kind(), row.suspended(), Math.max(first, row.firstPeriod()), row.lastPeriod());
    }

    private Stream<RowValues> holdings(String column, String value) {
        return Stream.of(Table.HOLDERS, Table.HOLDERS_SINCE)
                .flatMap(table -> rows.where(table, column, value).stream());
    }

    private static List<AddressRow> sorted(List<RowValues> found) {
        return found.stream()
                .map(Addresses::addressIn)
                .sorted(Comparator.comparing(AddressRow::address))
                .toList();
    }

    static AddressRow addressIn(RowValues row) {
        return new AddressRow(
                row.text("address"),
                AddressRow.Kind.valueOf(row.text("kind")),
                row.number("suspended") != 0,
                row.number("first_period"),
                row.number("last_period"));
    }
}

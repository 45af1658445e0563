package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The partners whom members have added. Only these can enrol by a mailed code. */
public final class OutsiderRows {
    private final AuthenticatedRows rows;

    /**
     * One outsider.
     *
     * @param firstPeriod that of the address when it was added, by which a later holder is told apart
     */
    public record Row(String address, long firstPeriod, String addedBy, Instant added) {}

    OutsiderRows(AuthenticatedRows rows) {
        this.rows = rows;
    }

    public Optional<Row> find(String address) {
        return rows.find(Table.OUTSIDERS, "address", address).map(OutsiderRows::rowIn);
    }

    public List<Row> addedBy(String member) {
        return newestFirst(rows.where(Table.OUTSIDERS, "added_by", member));
    }

    public List<Row> all() {
        return newestFirst(rows.all(Table.OUTSIDERS));
    }

    public void put(Row row) {
        rows.put(RowValues.of(Table.OUTSIDERS, row.address, row.firstPeriod, row.addedBy, row.added.getEpochSecond()));
    }

    private static List<Row> newestFirst(List<RowValues> found) {
        return found.stream()
                .map(OutsiderRows::rowIn)
                .sorted(Comparator.comparing(Row::added).reversed().thenComparing(Row::address))
                .toList();
    }

    private static Row rowIn(RowValues row) {
        return new Row(
                row.text("address"),
                row.number("first_period"),
                row.text("added_by"),
                Instant.ofEpochSecond(row.number("added_at")));
    }
}

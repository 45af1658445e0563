package org.pairmail.kdc.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.result.ResultIterator;

/**
 * The one way to the tables whose rows have a MAC. A row that does not verify is noted, and then counts as absent. Rows
 * are written whole, from values that the program holds, so that an honest update cannot sign what a forger wrote.
 */
final class AuthenticatedRows {
    static final int MAX_NOTED = 1000;

    final ListingIndex listings;

    private final Handle handle;
    private final RowKey key;
    private final Set<String> forged;

    interface Visitor<E extends Exception> {
        void visit(RowValues row) throws E;
    }

    private record Stored(RowValues row, String mac) {}

    AuthenticatedRows(Handle handle, RowKey key, Set<String> forged) {
        this.handle = handle;
        this.key = key;
        this.forged = forged;
        listings = new ListingIndex(handle);
    }

    Optional<RowValues> find(Table table, String column, Object value) {
        return where(table, column, value).stream().findFirst();
    }

    /** By a table's first column, for a row whose absence would be a forgery too. */
    RowValues require(Table table, Object value) {
        return find(table, table.columns().get(0), value).orElseThrow(() -> new MissingRow(table, value));
    }

    List<RowValues> where(Table table, String column, Object value) {
        List<RowValues> rows = new ArrayList<>();
        for (Stored stored : select(table, " WHERE " + column + " = ?", value).list()) {
            // The database's owner can make any query give any row, such as another person's authentic one.
            if (isAuthentic(stored, stored.row.text(column).equals(value.toString()))) {
                rows.add(stored.row);
            }
        }
        return rows;
    }

    /** As {@link #where}, for a page's worth of values in one query. */
    List<RowValues> among(Table table, String column, Collection<String> values) {
        if (values.isEmpty()) {
            return List.of();
        }
        String condition = " WHERE " + column + " IN (?" + ", ?".repeat(values.size() - 1) + ")";
        return select(table, condition, values.toArray()).list().stream()
                .filter(stored -> isAuthentic(stored, values.contains(stored.row.text(column))))
                .map(Stored::row)
                .toList();
    }

    /** @param full whether there may be further rows */
    record Page(List<RowValues> rows, boolean full) {}

    /** In the database's order of the first column. */
    Page after(Table table, String value, int limit) {
        String column = table.columns().get(0);
        List<Stored> found = select(table, " WHERE " + column + " > ? ORDER BY " + column + " LIMIT ?", value, limit)
                .list();
        return new Page(
                found.stream()
                        .filter(stored -> isAuthentic(stored, true))
                        .map(Stored::row)
                        .toList(),
                found.size() == limit);
    }

    List<RowValues> all(Table table) {
        List<RowValues> rows = new ArrayList<>();
        visit(table, rows::add);
        return rows;
    }

    /** In constant memory. */
    <E extends Exception> void visit(Table table, Visitor<E> visitor) throws E {
        try (ResultIterator<Stored> all = scan(table)) {
            while (all.hasNext()) {
                Stored stored = all.next();
                if (isAuthentic(stored, true)) {
                    visitor.visit(stored.row);
                }
            }
        }
    }

    /** Signs whatever the table holds. Only for a database from before rows had a MAC. */
    void adopt(Table table) {
        try (ResultIterator<Stored> all = scan(table)) {
            all.forEachRemaining(stored -> put(stored.row));
        }
    }

    /** In place of any row with the same primary key. */
    void put(RowValues row) {
        putAll(row.table(), List.of(row));
    }

    /** In one statement, so for a few hundred rows at most, with distinct keys. */
    void putAll(Table table, List<RowValues> rows) {
        List<String> columns = new ArrayList<>(table.columns());
        columns.add("mac");
        List<Object> values = new ArrayList<>();
        for (RowValues row : rows) {
            values.addAll(row.values());
            values.add(key.macOf(row));
        }
        handle.execute(
                "INSERT INTO " + table.sqlName() + " (" + String.join(", ", columns) + ") VALUES "
                        + placeholders(rows.size(), columns.size()) + " ON CONFLICT ("
                        + String.join(", ", table.primaryKey())
                        + ") DO UPDATE SET "
                        + columns.stream()
                                .skip(table.primaryKey().size())
                                .map(column -> column + " = excluded." + column)
                                .collect(Collectors.joining(", ")),
                values.toArray());
    }

    static String placeholders(int rows, int columns) {
        return String.join(", ", Collections.nCopies(rows, "(?" + ", ?".repeat(columns - 1) + ")"));
    }

    /** Returns how many rows there were, authentic or not. */
    int delete(Table table, String condition, Object... values) {
        return handle.execute("DELETE FROM " + table.sqlName() + " WHERE " + condition, values);
    }

    /** How many forged rows this transaction has met, up to {@link #MAX_NOTED}. */
    int forgedCount() {
        return forged.size();
    }

    private boolean isAuthentic(Stored stored, boolean asked) {
        boolean authentic = asked && key.verifies(stored.row, stored.mac);
        if (!authentic && forged.size() < MAX_NOTED) {
            forged.add(stored.row.describe() + (asked ? " was forged or altered" : " was given in place of another"));
        }
        return authentic;
    }

    private ResultIterator<Stored> scan(Table table) {
        return select(table, "").iterator();
    }

    private ResultIterable<Stored> select(Table table, String condition, Object... values) {
        return handle.select(
                        "SELECT " + String.join(", ", table.columns()) + ", mac FROM " + table.sqlName() + condition,
                        values)
                .setFetchSize(AuditLog.ROWS_AT_A_TIME)
                .map((result, context) -> read(table, result));
    }

    /** Each value is read once, so what is verified is what is used. */
    private static Stored read(Table table, ResultSet result) throws SQLException {
        List<Object> values = new ArrayList<>();
        for (int i = 1; i <= table.columns().size(); i++) {
            Object value = result.getObject(i);
            values.add(
                    value instanceof Integer || value instanceof Long
                            ? (Object) ((Number) value).longValue()
                            : String.valueOf(value));
        }
        return new Stored(new RowValues(table, values), String.valueOf(result.getString(values.size() + 1)));
    }
}

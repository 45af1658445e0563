package org.pairmail.kdc.store;

import java.util.ArrayList;
import java.util.List;

/** Writes a dump's rows in their order, many in each statement. */
final class BulkInsert {
    private static final int ROWS = 200;

    private final Transaction transaction;
    private final List<RowValues> rows = new ArrayList<>();
    private final List<List<Object>> entries = new ArrayList<>();

    BulkInsert(Transaction transaction) {
        this.transaction = transaction;
    }

    void add(RowValues row) {
        if (rows.size() == ROWS || (!rows.isEmpty() && rows.get(0).table() != row.table())) {
            flush();
        }
        rows.add(row);
    }

    /** In the order of {@link AuditEntry#FIELD_NAMES}. */
    void addAuditEntry(List<Object> values) {
        if (entries.size() == ROWS) {
            flush();
        }
        entries.add(values);
    }

    void flush() {
        if (!rows.isEmpty()) {
            transaction.rows.putAll(rows.get(0).table(), rows);
            rows.clear();
        }
        if (!entries.isEmpty()) {
            transaction.handle.execute(
                    "INSERT INTO audit VALUES "
                            + AuthenticatedRows.placeholders(entries.size(), AuditEntry.FIELD_NAMES.size()),
                    entries.stream().flatMap(List::stream).toArray());
            entries.clear();
        }
    }
}

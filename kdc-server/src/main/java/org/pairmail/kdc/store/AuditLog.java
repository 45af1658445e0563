package org.pairmail.kdc.store;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterator;

/** The audit log. An entry is committed with the act that it records, or neither is. */
public final class AuditLog {
    static final int ROWS_AT_A_TIME = 1000;

    private static final long HEAD_ID = 1;

    private final Handle handle;
    private final AuthenticatedRows rows;
    private final Instant now;

    public interface Visitor {
        void visit(AuditEntry entry) throws IOException;
    }

    AuditLog(Handle handle, AuthenticatedRows rows, Instant now) {
        this.rows = rows;
        this.handle = handle;
        this.now = Instant.ofEpochSecond(now.getEpochSecond());
    }

    public void add(Actor actor, String action, String address, String detail) {
        AuditHead head = head();
        AuditEntry entry = new AuditEntry(
                        head.number() + 1, now, actor.name(), actor.source(), action, address, detail, "")
                .chainedTo(head.hash());
        handle.execute(
                "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                entry.number(),
                now.getEpochSecond(),
                actor.name(),
                actor.source(),
                action,
                address,
                detail,
                entry.hash());
        setHead(new AuditHead(entry.number(), entry.hash()));
    }

    /** It has a MAC, which through the chain covers every entry. */
    public AuditHead head() {
        RowValues row = rows.require(Table.CHAIN_HEAD, HEAD_ID);
        return new AuditHead(row.number("number"), row.text("hash"));
    }

    /** False too if the head is not authentic. */
    boolean endsAt(AuditHead last) {
        return rows.find(Table.CHAIN_HEAD, "id", HEAD_ID).isPresent() && head().equals(last);
    }

    void setHead(AuditHead head) {
        rows.put(RowValues.of(Table.CHAIN_HEAD, HEAD_ID, head.number(), head.hash()));
    }

    /** In order, and in constant memory. */
    public void visit(Visitor visitor) throws IOException {
        try (ResultIterator<AuditEntry> entries = handle.select("SELECT * FROM audit ORDER BY number")
                .setFetchSize(ROWS_AT_A_TIME)
                .map((row, context) -> entryIn(row))
                .iterator()) {
            while (entries.hasNext()) {
                visitor.visit(entries.next());
            }
        }
    }

    /** The newest entries below a number, the newest first. They are not verified. */
    public List<AuditEntry> search(AuditFilter filter, long below, int limit) {
        return between(filter, 0, below, " DESC", limit);
    }

    /** What to {@link #search} below for the page before the one below this number. Empty if that is the newest. */
    public Optional<Long> newerPage(AuditFilter filter, long below, int size) {
        return between(filter, below, Long.MAX_VALUE, "", size + 1).stream()
                .skip(size)
                .findFirst()
                .map(AuditEntry::number);
    }

    private List<AuditEntry> between(AuditFilter filter, long least, long below, String direction, int limit) {
        long from = Math.max(least, filter.from().map(this::firstSince).orElse(0L));
        long before = Math.min(below, filter.before().map(this::firstSince).orElse(below));
        StringBuilder condition = new StringBuilder("number >= ? AND number < ?");
        List<Object> values = new ArrayList<>(List.of(from, before));
        List<String> columns = List.of("address", "actor", "action");
        List<String> wanted = List.of(filter.address(), filter.actor(), filter.action());
        String order = "";
        for (int i = 0; i < columns.size(); i++) {
            String column = columns.get(i);
            if (!wanted.get(i).isEmpty() && order.isEmpty()) {
                // The first narrows most. As an equality, PostgreSQL may walk the whole log for a rare value.
                condition =
                        new StringBuilder("(" + column + ", number) >= (?, ?) AND (" + column + ", number) < (?, ?)");
                values = new ArrayList<>(List.of(wanted.get(i), from, wanted.get(i), before));
                order = column + direction + ", ";
            } else if (!wanted.get(i).isEmpty()) {
                // This keeps SQLite from taking its index.
                condition.append(" AND ").append(column).append(" || '' = ?");
                values.add(wanted.get(i));
            }
        }
        values.add(limit);
        return handle.select(
                        "SELECT * FROM audit WHERE " + condition + " ORDER BY " + order + "number" + direction
                                + " LIMIT ?",
                        values.toArray())
                .map((row, context) -> entryIn(row))
                .list();
    }

    public Optional<AuditEntry> last(AuditFilter filter) {
        return search(filter, Long.MAX_VALUE, 1).stream().findFirst();
    }

    /** Those that occur, each found by one step in the index. */
    public List<String> actions() {
        return handle.select("""
                        WITH RECURSIVE found (action) AS (
                            SELECT MIN(action) FROM audit
                            UNION ALL
                            SELECT (SELECT MIN(action) FROM audit WHERE action > found.action) FROM found WHERE action IS NOT NULL)
                        SELECT action FROM found WHERE action IS NOT NULL LIMIT 100""").mapTo(String.class).list();
    }

    /** How many entries with an action each day has, from a day on, in UTC. */
    public Map<LocalDate, Long> countsByDay(String action, LocalDate from) {
        Map<LocalDate, Long> counts = new HashMap<>();
        handle.select(
                        "SELECT time / 86400, COUNT(*) FROM audit WHERE action = ? AND number >= ? GROUP BY 1",
                        action,
                        firstSince(from.atStartOfDay().toInstant(ZoneOffset.UTC)))
                .map((row, context) -> Map.entry(LocalDate.ofEpochDay(row.getLong(1)), row.getLong(2)))
                .forEach(day -> counts.put(day.getKey(), day.getValue()));
        return counts;
    }

    private long firstSince(Instant time) {
        return handle.select(
                        "SELECT number FROM audit WHERE time >= ? ORDER BY time, number LIMIT 1", time.getEpochSecond())
                .mapTo(long.class)
                .findOne()
                .orElse(Long.MAX_VALUE);
    }

    private static AuditEntry entryIn(ResultSet row) throws SQLException {
        return new AuditEntry(
                row.getLong("number"),
                Instant.ofEpochSecond(row.getLong("time")),
                row.getString("actor"),
                row.getString("source"),
                row.getString("action"),
                row.getString("address"),
                row.getString("detail"),
                row.getString("hash"));
    }
}

package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** The users, or the groups, that an identity provider has sent. */
public final class ScimResources {
    private final Handle handle;
    private final AuthenticatedRows rows;
    private final Table table;

    /**
     * One user or group.
     *
     * @param attributes as JSON, without a group's members
     */
    public record Row(
            String id, String name, String externalId, String attributes, Instant created, Instant modified) {}

    ScimResources(Handle handle, AuthenticatedRows rows, Table table) {
        this.handle = handle;
        this.rows = rows;
        this.table = table;
    }

    public Optional<Row> find(String id) {
        return rows.find(table, "id", id).map(ScimResources::rowIn);
    }

    /** Whatever its case. */
    public List<Row> named(String name) {
        return sorted(rows.where(table, "name_key", name.toLowerCase(Locale.ROOT)));
    }

    public List<Row> withExternalId(String externalId) {
        return sorted(rows.where(table, "external_id", externalId));
    }

    public List<Row> all() {
        return sorted(rows.all(table));
    }

    public int count() {
        return handle.select("SELECT COUNT(*) FROM " + table.sqlName())
                .mapTo(int.class)
                .one();
    }

    /** The oldest first. */
    public List<Row> page(int skipped, int limit) {
        return handle
                .select(
                        "SELECT id FROM " + table.sqlName() + " ORDER BY created_at, id LIMIT ? OFFSET ?",
                        limit,
                        skipped)
                .mapTo(String.class)
                .list()
                .stream()
                .flatMap(id -> find(id).stream())
                .toList();
    }

    public void put(Row row) {
        rows.put(RowValues.of(
                table,
                row.id,
                row.name.toLowerCase(Locale.ROOT),
                row.externalId,
                row.attributes,
                row.created.toEpochMilli(),
                row.modified.toEpochMilli()));
    }

    public void remove(String id) {
        rows.delete(table, "id = ?", id);
    }

    private static List<Row> sorted(List<RowValues> found) {
        return found.stream()
                .map(ScimResources::rowIn)
                .sorted(Comparator.comparing(Row::created).thenComparing(Row::id))
                .toList();
    }

    private static Row rowIn(RowValues row) {
        return new Row(
                row.text("id"),
                row.text("name_key"),
                row.text("external_id"),
                row.text("attributes"),
                Instant.ofEpochMilli(row.number("created_at")),
                Instant.ofEpochMilli(row.number("modified_at")));
    }

    /** Those of the ids that have a row. */
    public Set<String> existing(Set<String> ids) {
        List<String> all = List.copyOf(ids);
        Set<String> found = new HashSet<>();
        for (int i = 0; i < all.size(); i += AuditLog.ROWS_AT_A_TIME) {
            rows.among(table, "id", Set.copyOf(all.subList(i, Math.min(all.size(), i + AuditLog.ROWS_AT_A_TIME))))
                    .forEach(row -> found.add(row.text("id")));
        }
        return found;
    }
}

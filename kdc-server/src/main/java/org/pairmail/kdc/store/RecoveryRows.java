package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The requests for leavers' keys. Each list has the newest first. */
public final class RecoveryRows {
    private final AuthenticatedRows rows;

    RecoveryRows(AuthenticatedRows rows) {
        this.rows = rows;
    }

    public Optional<RecoveryRow> find(String id) {
        return rows.find(Table.RECOVERIES, "id", id).map(RecoveryRows::rowIn);
    }

    public List<RecoveryRow> forSuccessor(String person) {
        return sorted(rows.where(Table.RECOVERIES, "successor", person));
    }

    /** By the stored state, so some may have expired. */
    public List<RecoveryRow> inState(RecoveryRow.State state) {
        return sorted(rows.where(Table.RECOVERIES, "state", state.name()));
    }

    public List<RecoveryRow> all() {
        return sorted(rows.all(Table.RECOVERIES));
    }

    public void put(RecoveryRow row) {
        RecoveryRow.Scope scope = row.scope();
        rows.put(RowValues.of(
                Table.RECOVERIES,
                row.id(),
                scope.address(),
                scope.firstPeriod(),
                scope.lastPeriod(),
                scope.successor(),
                scope.successorSince(),
                scope.atOnce() ? 1L : 0L,
                scope.reason(),
                row.requester(),
                row.requested().getEpochSecond(),
                String.join("\n", row.approvers()),
                row.state().name(),
                row.expiry().getEpochSecond()));
    }

    /** For a restored database, which does not know what was refused or withdrawn after its backup. */
    public void withdrawAll() {
        all().stream()
                .filter(row -> row.state().isOpen())
                .forEach(row -> put(row.with(RecoveryRow.State.WITHDRAWN, row.expiry())));
    }

    private static List<RecoveryRow> sorted(List<RowValues> found) {
        return found.stream()
                .map(RecoveryRows::rowIn)
                .sorted(Comparator.comparing(RecoveryRow::requested).reversed().thenComparing(RecoveryRow::id))
                .toList();
    }

    private static RecoveryRow rowIn(RowValues row) {
        return new RecoveryRow(
                row.text("id"),
                new RecoveryRow.Scope(
                        row.text("address"),
                        row.number("first_period"),
                        row.number("last_period"),
                        row.text("successor"),
                        row.number("successor_since"),
                        row.number("at_once") != 0,
                        row.text("reason")),
                row.text("requester"),
                Instant.ofEpochSecond(row.number("requested_at")),
                row.text("approvers").lines().toList(),
                RecoveryRow.State.valueOf(row.text("state")),
                Instant.ofEpochSecond(row.number("expires_at")));
    }
}

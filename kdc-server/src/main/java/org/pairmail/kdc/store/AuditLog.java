package org.pairmail.kdc.store;

import java.io.IOException;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterator;

/** The audit log. An entry is committed with the act that it records, or neither is. */
public final class AuditLog {
    static final int ROWS_AT_A_TIME = 1000;

    private final Handle handle;
    private final Instant now;

    public interface Visitor {
        void visit(AuditEntry entry) throws IOException;
    }

    AuditLog(Handle handle, Instant now) {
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
        handle.execute("UPDATE audit_head SET number = ?, hash = ?", entry.number(), entry.hash());
    }

    public void addAdministrative(String action, String address, String detail) {
        add(Actor.administrator(), action, address, detail);
    }

    public AuditHead head() {
        return handle.select("SELECT number, hash FROM audit_head")
                .map((row, context) -> new AuditHead(row.getLong(1), row.getString(2)))
                .one();
    }

    /** In order, and in constant memory. */
    public void visit(Visitor visitor) throws IOException {
        try (ResultIterator<AuditEntry> entries = handle.select("SELECT * FROM audit ORDER BY number")
                .setFetchSize(ROWS_AT_A_TIME)
                .map((row, context) -> new AuditEntry(
                        row.getLong("number"),
                        Instant.ofEpochSecond(row.getLong("time")),
                        row.getString("actor"),
                        row.getString("source"),
                        row.getString("action"),
                        row.getString("address"),
                        row.getString("detail"),
                        row.getString("hash")))
                .iterator()) {
            while (entries.hasNext()) {
                visitor.visit(entries.next());
            }
        }
    }
}

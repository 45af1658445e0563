package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.pairmail.core.internal.support.Tokens;

/** The invitations that have not been used. */
public final class Invitations {
    public static final String BY_ADMIN = "admin";
    public static final String BY_MAIL = "mail";

    private final Handle handle;
    private final Instant now;

    /**
     * One invitation, without its secret.
     *
     * @param inviter one of the two constants, or the id of a device
     */
    public record Row(String address, String inviter, Instant expiry) {}

    Invitations(Handle handle, Instant now) {
        this.handle = handle;
        this.now = now;
    }

    public void add(String secret, Row row) {
        handle.execute(
                "INSERT INTO invitations VALUES (?, ?, ?, ?)",
                Tokens.hash(secret),
                row.address,
                row.inviter,
                row.expiry.getEpochSecond());
    }

    public Optional<Row> find(String secret) {
        return select("WHERE secret_hash = ?", Tokens.hash(secret)).stream().findFirst();
    }

    public List<Row> open() {
        return select("WHERE expires_at > ?", now.getEpochSecond());
    }

    public void remove(String secret) {
        handle.execute("DELETE FROM invitations WHERE secret_hash = ?", Tokens.hash(secret));
    }

    /** Returns how many were still open. */
    public int removeFor(String address) {
        handle.execute("DELETE FROM invitations WHERE address = ? AND expires_at <= ?", address, now.getEpochSecond());
        return handle.execute("DELETE FROM invitations WHERE address = ?", address);
    }

    public void removeFrom(String inviter) {
        handle.execute("DELETE FROM invitations WHERE inviter = ?", inviter);
    }

    public void removeExpired() {
        handle.execute("DELETE FROM invitations WHERE expires_at <= ?", now.getEpochSecond());
    }

    private List<Row> select(String condition, Object... values) {
        return handle.select("SELECT * FROM invitations " + condition, values)
                .map((row, context) -> new Row(
                        row.getString("address"),
                        row.getString("inviter"),
                        Instant.ofEpochSecond(row.getLong("expires_at"))))
                .list();
    }

    public void removeAll() {
        handle.execute("DELETE FROM invitations");
    }
}

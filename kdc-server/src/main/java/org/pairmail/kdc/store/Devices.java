package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.pairmail.core.internal.support.Tokens;

/** The devices. A revoked one stays, so that its credential can never be enrolled again. */
public final class Devices {
    private static final int ID_BYTES = 6;

    private final Handle handle;
    private final Instant now;

    Devices(Handle handle, Instant now) {
        this.handle = handle;
        this.now = now;
    }

    public DeviceRow add(String credential, String invitationSecret, Invitations.Row invitation, String name) {
        String id = Tokens.random(ID_BYTES);
        handle.execute(
                "INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, -1)",
                id,
                Tokens.hash(credential),
                Tokens.hash(invitationSecret),
                invitation.address(),
                name,
                invitation.inviter(),
                now.getEpochSecond(),
                now.getEpochSecond());
        return withId(id).orElseThrow();
    }

    public Optional<DeviceRow> withId(String id) {
        return select("WHERE id = ?", id).stream().findFirst();
    }

    public Optional<DeviceRow> withCredential(String credential) {
        return select("WHERE credential_hash = ?", Tokens.hash(credential)).stream()
                .findFirst();
    }

    public Optional<DeviceRow> thatUsed(String invitationSecret) {
        return select("WHERE invitation_hash = ?", Tokens.hash(invitationSecret)).stream()
                .findFirst();
    }

    public List<DeviceRow> of(String address) {
        return select("WHERE address = ? ORDER BY enrolled_at, id", address);
    }

    public List<DeviceRow> activeOf(String address) {
        return of(address).stream().filter(device -> !device.revoked()).toList();
    }

    /** Those that it let in, and that these let in, even by way of one that is revoked. */
    public List<DeviceRow> activeOffspringOf(DeviceRow device) {
        List<DeviceRow> all = of(device.address());
        List<DeviceRow> line = new ArrayList<>(List.of(device));
        for (int i = 0; i < line.size(); i++) {
            String inviter = line.get(i).id();
            all.stream().filter(other -> other.inviter().equals(inviter)).forEach(line::add);
        }
        return line.stream().skip(1).filter(other -> !other.revoked()).toList();
    }

    public List<DeviceRow> all() {
        return select("ORDER BY address, enrolled_at, id");
    }

    /** {@code period} is that of the key that it gets, if any. */
    public void noteSeen(DeviceRow device, long period) {
        handle.execute(
                "UPDATE devices SET seen_at = ?, last_period = ? WHERE id = ?",
                now.getEpochSecond(),
                Math.max(period, device.lastPeriod()),
                device.id());
    }

    /** For a restored database, which does not know what was issued after its backup. */
    public void assumeIssuedUpTo(long period) {
        handle.execute("UPDATE devices SET last_period = ? WHERE revoked = 0 AND last_period < ?", period, period);
    }

    /** With the invitation that it may have made. */
    public void revoke(DeviceRow device) {
        handle.execute("UPDATE devices SET revoked = 1 WHERE id = ?", device.id());
        handle.execute("DELETE FROM invitations WHERE address = ? AND inviter = ?", device.address(), device.id());
    }

    private List<DeviceRow> select(String condition, Object... values) {
        return handle.select("SELECT * FROM devices " + condition, values)
                .map((row, context) -> new DeviceRow(
                        row.getString("id"),
                        row.getString("address"),
                        row.getString("name"),
                        row.getString("inviter"),
                        Instant.ofEpochSecond(row.getLong("enrolled_at")),
                        Instant.ofEpochSecond(row.getLong("seen_at")),
                        row.getLong("revoked") != 0,
                        row.getLong("last_period")))
                .list();
    }
}

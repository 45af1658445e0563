package org.pairmail.kdc.store;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.pairmail.support.Tokens;

/** The invitations that have not been used. */
public final class Invitations {
    public static final String BY_ADMIN = "admin";
    public static final String BY_MAIL = "mail";
    public static final String BY_SIGN_ON = "sign-on";

    /** In place of the inviter of a device that came with no invitation. */
    public static final String BY_VOUCHERS = "vouchers";

    private static final Duration TOLD_FOR = Duration.ofDays(7);

    private final AuthenticatedRows rows;
    private final Instant now;

    /**
     * One invitation, without its secret.
     *
     * @param inviter one of the constants, or the id of a device
     */
    public record Row(String address, String inviter, Instant expiry) {}

    Invitations(AuthenticatedRows rows, Instant now) {
        this.rows = rows;
        this.now = now;
    }

    public void add(String secret, Row row) {
        rows.put(RowValues.of(
                Table.INVITATIONS, Tokens.hash(secret), row.address, row.inviter, row.expiry.getEpochSecond()));
    }

    public static boolean isDevice(String inviter) {
        return !List.of(BY_ADMIN, BY_MAIL, BY_SIGN_ON, BY_VOUCHERS).contains(inviter);
    }

    /** Only a holder keeps this. It is in Unix seconds. */
    public void setTime(String secret, long made) {
        rows.put(RowValues.of(Table.INVITATION_TIMES, Tokens.hash(secret), made));
    }

    /** One whose time is not known counts as older than any withdrawal. */
    public long timeOf(String secret) {
        return rows.find(Table.INVITATION_TIMES, "secret_hash", Tokens.hash(secret))
                .map(row -> row.number("made_at"))
                .orElse(0L);
    }

    public Optional<Row> find(String secret) {
        return rows.find(Table.INVITATIONS, "secret_hash", Tokens.hash(secret)).map(Invitations::invitationIn);
    }

    public List<Row> open() {
        return rows.all(Table.INVITATIONS).stream()
                .map(Invitations::invitationIn)
                .filter(row -> row.expiry.isAfter(now))
                .toList();
    }

    public List<Row> openFor(Collection<String> addresses) {
        return rows.among(Table.INVITATIONS, "address", addresses).stream()
                .map(Invitations::invitationIn)
                .filter(row -> row.expiry.isAfter(now))
                .toList();
    }

    /** An administrator has invited someone who has had a key. */
    public void noteReinvited(String address) {
        rows.put(RowValues.of(Table.REINVITATIONS, address, now.getEpochSecond()));
    }

    /**
     * When that last happened since the device was enrolled, in Unix seconds, or 0. A device is told until it has been
     * seen a week later, so also one that was switched off.
     */
    public long reinvitationToTell(DeviceRow device) {
        return rows.find(Table.REINVITATIONS, "address", device.address())
                .map(row -> Instant.ofEpochSecond(row.number("made_at")))
                .filter(made -> made.isAfter(device.enrolled()) && device.seen().isBefore(made.plus(TOLD_FOR)))
                .map(Instant::getEpochSecond)
                .orElse(0L);
    }

    public void remove(String secret) {
        rows.delete(Table.INVITATIONS, "secret_hash = ?", Tokens.hash(secret));
    }

    /** Returns how many were still open. */
    public int removeFor(String address) {
        removeExpiredFor(address);
        return rows.delete(Table.INVITATIONS, "address = ?", address);
    }

    /** The same, for those of one inviter. */
    public int removeFor(String address, String inviter) {
        removeExpiredFor(address);
        return rows.delete(Table.INVITATIONS, "address = ? AND inviter = ?", address, inviter);
    }

    private void removeExpiredFor(String address) {
        rows.delete(Table.INVITATIONS, "address = ? AND expires_at <= ?", address, now.getEpochSecond());
    }

    public void removeFrom(String inviter) {
        rows.delete(Table.INVITATIONS, "inviter = ?", inviter);
    }

    public void removeExpired() {
        rows.delete(Table.INVITATIONS, "expires_at <= ?", now.getEpochSecond());
    }

    public void removeAll() {
        rows.delete(Table.INVITATIONS, "1 = 1");
    }

    private static Row invitationIn(RowValues row) {
        return new Row(row.text("address"), row.text("inviter"), Instant.ofEpochSecond(row.number("expires_at")));
    }
}

package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The console's accounts and their passkeys. */
public final class AdministratorRows {
    private final AuthenticatedRows rows;

    /**
     * The public half of a passkey.
     *
     * @param id the SHA-256 of the credential's id, which may be a kilobyte long
     * @param credential WebAuthn's attested credential data, in base64url
     */
    public record Passkey(
            String id, String address, String name, String credential, long counter, Instant addedAt, Instant usedAt) {
        public Passkey used(long newCounter, Instant time) {
            return new Passkey(id, address, name, credential, newCounter, addedAt, time);
        }
    }

    AdministratorRows(AuthenticatedRows rows) {
        this.rows = rows;
    }

    public Optional<AdministratorRow> find(String address) {
        return rows.find(Table.ADMINISTRATORS, "address", address).map(AdministratorRows::accountIn);
    }

    /** By address. */
    public List<AdministratorRow> all() {
        return rows.all(Table.ADMINISTRATORS).stream()
                .map(AdministratorRows::accountIn)
                .sorted(Comparator.comparing(AdministratorRow::address))
                .toList();
    }

    public List<AdministratorRow> owners() {
        return all().stream().filter(AdministratorRow::isOwner).toList();
    }

    public void put(AdministratorRow account) {
        rows.put(RowValues.of(
                Table.ADMINISTRATORS,
                account.address(),
                account.role().label(),
                account.subject(),
                account.addedBy(),
                account.addedAt().getEpochSecond()));
    }

    /** With its passkeys. */
    public void remove(String address) {
        removePasskeysOf(address);
        rows.delete(Table.ADMINISTRATORS, "address = ?", address);
    }

    public Optional<Passkey> passkey(String id) {
        return rows.find(Table.PASSKEYS, "id", id).map(AdministratorRows::passkeyIn);
    }

    /** The oldest first. */
    public List<Passkey> passkeysOf(String address) {
        return rows.where(Table.PASSKEYS, "address", address).stream()
                .map(AdministratorRows::passkeyIn)
                .sorted(Comparator.comparing(Passkey::addedAt).thenComparing(Passkey::id))
                .toList();
    }

    public void put(Passkey key) {
        rows.put(RowValues.of(
                Table.PASSKEYS,
                key.id,
                key.address,
                key.name,
                key.credential,
                key.counter,
                key.addedAt.getEpochSecond(),
                key.usedAt.getEpochSecond()));
    }

    public void removePasskey(String id) {
        rows.delete(Table.PASSKEYS, "id = ?", id);
    }

    public void removePasskeysOf(String address) {
        rows.delete(Table.PASSKEYS, "address = ?", address);
    }

    private static AdministratorRow accountIn(RowValues row) {
        return new AdministratorRow(
                row.text("address"),
                ConsoleRole.labelled(row.text("role")).orElseThrow(),
                row.text("subject"),
                row.text("added_by"),
                Instant.ofEpochSecond(row.number("added_at")));
    }

    private static Passkey passkeyIn(RowValues row) {
        return new Passkey(
                row.text("id"),
                row.text("address"),
                row.text("name"),
                row.text("credential"),
                row.number("counter"),
                Instant.ofEpochSecond(row.number("added_at")),
                Instant.ofEpochSecond(row.number("used_at")));
    }
}

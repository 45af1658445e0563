package org.pairmail.kdc.store;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.pairmail.core.internal.support.Subaddresses;

/** The addresses, and who holds those that are not a person's own. */
public final class Addresses {
    private final Handle handle;

    Addresses(Handle handle) {
        this.handle = handle;
    }

    public Optional<AddressRow> find(String address) {
        return select("WHERE address = ?", address).stream().findFirst();
    }

    public List<AddressRow> all() {
        return select("ORDER BY address");
    }

    public List<AddressRow> partners() {
        return select("WHERE kind = 'PARTNER' ORDER BY address");
    }

    /** A person's aliases and shared mailboxes. */
    public List<AddressRow> heldBy(String person) {
        return select("WHERE address IN (SELECT address FROM holders WHERE person = ?) ORDER BY address", person);
    }

    /** The row that decides who holds an address: its own, or that of the longest address that it is a tag of. */
    public Optional<AddressRow> governing(String address) {
        return Subaddresses.withBases(address).stream()
                .flatMap(candidate -> find(candidate).stream())
                .findFirst();
    }

    public boolean isClosedToSelfService(String address) {
        return !select("WHERE address = ? AND self_service = 0", address).isEmpty();
    }

    public void closeToSelfService(String address) {
        handle.execute("UPDATE addresses SET self_service = 0 WHERE address = ?", address);
    }

    public void put(AddressRow row) {
        handle.execute(
                """
                INSERT INTO addresses VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT (address) DO UPDATE
                SET kind = excluded.kind, suspended = excluded.suspended,
                    first_period = excluded.first_period, last_period = excluded.last_period""", row.address(), row.kind().name(), row.suspended() ? 1 : 0, row.firstPeriod(), row.lastPeriod());
    }

    /** A tag's key counts as one of the address that it is a tag of. */
    public void noteIssued(AddressRow governing, long period) {
        handle.execute(
                "UPDATE addresses SET last_period = ? WHERE address = ? AND last_period < ?",
                period,
                governing.address(),
                period);
    }

    /** For a restored database, which does not know what was issued after its backup. */
    public void assumeIssuedUpTo(long period) {
        handle.execute(
                "UPDATE addresses SET last_period = ? WHERE kind <> 'RETIRED' AND last_period < ?", period, period);
    }

    public List<String> holdersOf(String address) {
        return handle.select("SELECT person FROM holders WHERE address = ? ORDER BY person", address)
                .mapTo(String.class)
                .list();
    }

    public boolean holds(String person, String address) {
        return person.equals(address)
                || handle.select("SELECT 1 FROM holders WHERE address = ? AND person = ?", address, person)
                        .mapTo(int.class)
                        .findOne()
                        .isPresent();
    }

    /** Whether that is news. */
    public boolean addHolder(String address, String person) {
        return handle.execute("INSERT INTO holders VALUES (?, ?) ON CONFLICT DO NOTHING", address, person) > 0;
    }

    /** Whether the person held it. */
    public boolean removeHolder(String address, String person) {
        return handle.execute("DELETE FROM holders WHERE address = ? AND person = ?", address, person) > 0;
    }

    private List<AddressRow> select(String condition, Object... values) {
        return handle.select("SELECT * FROM addresses " + condition, values)
                .map((row, context) -> new AddressRow(
                        row.getString("address"),
                        AddressRow.Kind.valueOf(row.getString("kind")),
                        row.getLong("suspended") != 0,
                        row.getLong("first_period"),
                        row.getLong("last_period")))
                .list();
    }
}

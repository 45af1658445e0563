package org.pairmail.kdc.store;

import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.pairmail.core.internal.support.Failure;

/** What all servers of a realm have in common. */
public final class Settings {
    public enum Name {
        REALM_ID,
        TLS_PIN,
        FIRST_PERIOD,
        /** The URL that the administrator gave, if any. */
        PUBLIC_URL,
        /** Where a server listened last. */
        LISTENING_URL,
        /** The sealed mail settings, while self-service is on. */
        SELF_SERVICE,
        SOURCE_LIMIT,
        STRANGER_LIMIT,
        ADDRESS_LIMIT,
        CODE_LIMIT
    }

    private final Handle handle;

    Settings(Handle handle) {
        this.handle = handle;
    }

    public Optional<String> get(Name name) {
        return handle.select("SELECT value FROM settings WHERE name = ?", name.name())
                .mapTo(String.class)
                .findOne();
    }

    public String require(Name name) throws Failure {
        return get(name)
                .orElseThrow(() -> new Failure(
                        "damaged", "the key server's database is empty or incomplete; restore it from a backup"));
    }

    public void checkNoRealm() throws Failure {
        if (get(Name.REALM_ID).isPresent()) {
            throw new Failure(
                    "realm-exists",
                    "the database holds a realm, which is never overwritten; choose an empty one."
                            + " For a further server of that realm, copy the first server's folder");
        }
    }

    public void set(Name name, Object value) {
        handle.execute(
                "INSERT INTO settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                name.name(),
                value.toString());
    }

    public void remove(Name name) {
        handle.execute("DELETE FROM settings WHERE name = ?", name.name());
    }
}

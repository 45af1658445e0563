package org.pairmail.kdc.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;

/** What can be asked of a database before its rows can be verified: its version and its realm. Neither gives access. */
final class Schema {
    /** The number of the last migration. */
    static final int LATEST = 7;

    /** The first in which rows have a MAC. */
    static final int WITH_MACS = 3;

    private Schema() {}

    /** 0 for an empty database. */
    static int versionOf(Handle handle) throws SQLException {
        try (ResultSet history = handle.getConnection()
                .getMetaData()
                .getTables(null, handle.getConnection().getSchema(), "flyway_schema_history", null)) {
            return history.next()
                    ? handle.select("SELECT COALESCE(MAX(CAST(version AS INTEGER)), 0) FROM flyway_schema_history")
                            .mapTo(int.class)
                            .one()
                    : 0;
        }
    }

    static Optional<String> realmOf(Handle handle) {
        return handle.select("SELECT value FROM settings WHERE name = ?", Settings.Name.REALM_ID.name())
                .mapTo(String.class)
                .findFirst();
    }

    static boolean hasMacs(Handle handle) {
        return handle.select("SELECT 1 FROM chain_head WHERE mac <> ''")
                .mapTo(int.class)
                .findFirst()
                .isPresent();
    }

    static void migrate(DataSource source) {
        Flyway.configure()
                .dataSource(source)
                .locations("classpath:org/pairmail/kdc/migrations")
                .failOnMissingLocations(true)
                .load()
                .migrate();
    }
}

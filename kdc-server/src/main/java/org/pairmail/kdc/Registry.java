package org.pairmail.kdc;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.core.internal.support.Tokens;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The database of invitations, devices and settings. It sees secrets only as hashes. */
final class Registry {
    private static final int BUSY_TIMEOUT_MILLIS = 10_000;

    enum Setting {
        /** The URL that the administrator gave, if any. */
        PUBLIC_URL,
        /** Where the server listened last. */
        LISTENING_URL,
        TLS_PIN,
        FIRST_PERIOD
    }

    private final Jdbi jdbi;

    Registry(Path file) throws Failure {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        config.enforceForeignKeys(true);
        SQLiteDataSource source = new SQLiteDataSource(config);
        // As a URI, so that a question mark in a folder's name stays part of the name.
        source.setUrl("jdbc:sqlite:" + file.toUri().toASCIIString());
        try {
            Flyway.configure()
                    .dataSource(source)
                    .locations("classpath:org/pairmail/kdc/migrations")
                    .failOnMissingLocations(true)
                    // By default Flyway would go on with a schema from the future.
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
        } catch (FlywayValidateException e) {
            throw new Failure("unsupported-version", "a newer Pairmail wrote " + file + "; update Pairmail");
        } catch (FlywayException e) {
            throw new Failure("file-error", file + " cannot be used: " + Failure.rootMessage(e));
        }
        jdbi = Jdbi.create(source);
    }

    Optional<String> get(Setting setting) {
        return jdbi.withHandle(handle -> handle.select("SELECT value FROM settings WHERE name = ?", setting.name())
                .mapTo(String.class)
                .findOne());
    }

    void set(Setting setting, Object value) {
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                setting.name(),
                value.toString()));
    }

    /** All of them or none. */
    void addInvitations(List<Invitation> invitations, Instant now, Instant expiry) {
        jdbi.useTransaction(handle -> {
            PreparedBatch batch = handle.prepareBatch("INSERT INTO invitations VALUES (?, ?, ?, ?)");
            for (Invitation invitation : invitations) {
                batch.add(
                        Tokens.hash(invitation.secret()),
                        invitation.address().toString(),
                        now.getEpochSecond(),
                        expiry.getEpochSecond());
            }
            batch.execute();
        });
    }

    /**
     * Gives the invitation to this device if it is still open, and returns the address if the device has it.
     * So the device that used an invitation, and no other, may ask again.
     */
    Optional<String> redeem(String secret, String credential, Instant now) {
        Map<String, Object> values = Map.of(
                "invitation", Tokens.hash(secret), "credential", Tokens.hash(credential), "now", now.getEpochSecond());
        return jdbi.inTransaction(handle -> {
            handle.createUpdate("""
                            INSERT INTO devices
                            SELECT :credential, secret_hash, address, :now FROM invitations
                            WHERE secret_hash = :invitation AND expires_at > :now
                            ON CONFLICT DO NOTHING""").bindMap(values).execute();
            return handle.createQuery(
                            "SELECT address FROM devices WHERE credential_hash = :credential AND invitation_hash = :invitation")
                    .bindMap(values)
                    .mapTo(String.class)
                    .findOne();
        });
    }

    Optional<String> addressOf(String credential) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT address FROM devices WHERE credential_hash = ?", Tokens.hash(credential))
                .mapTo(String.class)
                .findOne());
    }
}

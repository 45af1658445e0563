package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Address;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.SelfService;
import org.pairmail.kdc.backup.Restore;
import org.pairmail.kdc.http.KdcServer;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AuditCheck;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.Tokens;

/**
 * A key server's data of each schema. In each fixture, after the backup, Ann revoked her phone, the desk was unshared from
 * Bob, Sue was suspended and Lea retired. A device's credential is the hash of its name.
 */
class KdcFormatsIT {
    private final KeyServer.SettableClock then = new KeyServer.SettableClock();

    @TempDir
    Path folder;

    private void copy(String fixture) throws Exception {
        Disk.copy(Path.of(getClass().getResource("/fixtures/" + fixture).toURI()), folder);
        then.now = Instant.parse(Files.readString(folder.resolve("time.txt")).strip());
    }

    private Kdc open(String name) throws IOException {
        return Kdc.open(folder.resolve(name), KeyServer.OPTIONS, then);
    }

    private static KdcClient device(Kdc kdc, KdcServer server, String name) throws IOException {
        return KdcCase.clientOf(
                new DeviceCredentials(server.url(), kdc.tlsPin(), kdc.realm().id(), "", Tokens.hash(name)));
    }

    /** Returns the keyword key that Ann is given. */
    private KdcKeywords.Own assertServesAsItDid(String name) throws Exception {
        try (Kdc kdc = open(name);
                KdcServer server =
                        KdcServer.start(kdc, kdc.unlock(KeyServer.PASSPHRASE), ServerOptions.onLoopback(0))) {
            long period = kdc.realm().periodAt(then.now);
            Address desk = Address.parse("desk@example.test");
            List<String> outcomes = new ArrayList<>();
            for (String each : List.of("ann", "phone", "bob", "sue", "lea")) {
                outcomes.add(codeOf(() -> device(kdc, server, each).fetch(desk, period)));
            }
            assertThat(outcomes).containsExactly("success", "refused", "not-yours", "suspended", "refused");
            assertThat(kdc.database.read(Transaction::checkRows)).isZero();
            kdc.database.read(transaction -> AuditCheck.of(transaction, List.of()));

            KdcClient ann = device(kdc, server, "ann");
            Address address = Address.parse("ann@example.test");
            KdcKeywords.Own own = KdcKeywords.own(kdc, ann, address).orElseThrow();
            assertThat(KdcKeywords.keyIn(own.secret(), ann.fetch(address, period)))
                    .isEqualTo(own.key());
            assertThat(own.mode()).isEqualTo("private");
            return own;
        }
    }

    @ParameterizedTest
    @CsvSource({"0.1.0-kdc, audit.csv", "0.1.0-kdc, kdc", "kdc-schema-3, kdc/kdc.db"})
    void aStoredServerKeepsWorking(String fixture, String log) throws Exception {
        copy(fixture);
        byte[] database = Files.readAllBytes(folder.resolve("kdc/kdc.db"));
        new Restore(
                        List.of(folder.resolve("backup/share-1.txt"), folder.resolve("backup/share-2.txt")),
                        Optional.of(folder.resolve("backup/database.pairmail")),
                        KeyServer.OPTIONS,
                        Assertions::fail)
                .into(
                        folder.resolve("restored"),
                        KeyServer.PASSPHRASE,
                        Optional.empty(),
                        then,
                        Actor.localAdministrator());

        assertThat(new Cli(folder).inThisProcess("kdc catch-up --allow-weak --dir restored " + folder.resolve(log)))
                .contains("suspended sue@example.test", "replaced the keyword key of ann@example.test");

        assertThat(folder.resolve("kdc/kdc.db")).hasBinaryContent(database);
        KdcKeywords.Own restored = assertServesAsItDid("restored");
        assertThat(restored.former()).hasSize(1);
        assertThat(assertServesAsItDid("kdc").key()).isNotEqualTo(restored.key());
    }

    /** This fixture is that of schema 3 as it ended, with a name given to Ann, and then backed up. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStoredDirectoryIsRestored(boolean ontoPostgresql) throws Exception {
        copy("kdc-schema-4");
        new Restore(
                        List.of(folder.resolve("backup/share-1.txt"), folder.resolve("backup/share-2.txt")),
                        Optional.of(folder.resolve("backup/database.pairmail")),
                        KeyServer.OPTIONS,
                        Assertions::fail)
                .into(
                        folder.resolve("restored"),
                        KeyServer.PASSPHRASE,
                        ontoPostgresql ? Optional.of(DatabaseUrl.postgresql(Postgres.newDatabase())) : Optional.empty(),
                        then,
                        Actor.localAdministrator());

        for (String name : List.of("kdc", "restored")) {
            try (Kdc kdc = open(name)) {
                assertThat(Administration.local(kdc).directory().all())
                        .startsWith(new DirectoryEntry("ann@example.test", "Änn Archer", List.of("Sales", "Board")));
                assertThat(kdc.database.read(Transaction::checkRows)).isZero();
            }
        }
    }

    @Test
    void anUpgradeCannotBeLeftHalfDone() throws Exception {
        copy("0.1.0-kdc");
        Jdbi jdbi = Jdbi.create("jdbc:sqlite:" + folder.resolve("kdc/kdc.db"));
        jdbi.useHandle(handle -> handle.execute("INSERT INTO settings VALUES ('SELF_SERVICE', 'sealed')"));
        open("kdc").close();
        Path key = folder.resolve("kdc/rows.key");
        String made = Files.readString(key);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> jdbi.useHandle(handle -> handle.execute("UPDATE audit_head SET number = number")))
                .hasMessageContaining("no such table");

        // As it is between the commit and the renaming.
        Files.move(key, folder.resolve("kdc/rows.key.new"));
        try (Kdc kdc = open("kdc")) {
            assertThat(key).hasContent(made);
            assertThat(kdc.database.read(SelfService::isOn)).isTrue();
            then.now = then.now.plus(Duration.ofDays(30));
            assertThat(kdc.database.read(SelfService::isOn)).isFalse();
        }
    }

    @Test
    void serversThatShareAPostgresqlOfTheFirstReleaseShareItsRowKey() throws Exception {
        copy("0.1.0-kdc");
        String url = Postgres.newDatabase();
        Flyway.configure()
                .dataSource(url, null, null)
                .locations("classpath:org/pairmail/kdc/migrations")
                .target("2")
                .load()
                .migrate();
        try (Handle from = Jdbi.open("jdbc:sqlite:" + folder.resolve("kdc/kdc.db"));
                Handle to = Jdbi.open(url)) {
            to.execute("DELETE FROM audit_head");
            for (String table :
                    List.of("settings", "addresses", "holders", "devices", "keyword_keys", "audit", "audit_head")) {
                for (Map<String, Object> row :
                        from.select("SELECT * FROM " + table).mapToMap().list()) {
                    to.execute(
                            "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(row.size() - 1) + ")",
                            row.values().toArray());
                }
            }
        }
        Files.delete(folder.resolve("kdc/kdc.db"));
        Files.writeString(folder.resolve("kdc/database.url"), url);
        Disk.copy(folder.resolve("kdc"), folder.resolve("second"));

        open("kdc").close();

        assertThatThrownBy(() -> open("second"))
                .hasMessageContaining("Copy it from the server that was upgraded first");
        Files.copy(folder.resolve("kdc/rows.key"), folder.resolve("second/rows.key"));
        assertServesAsItDid("second");
    }
}

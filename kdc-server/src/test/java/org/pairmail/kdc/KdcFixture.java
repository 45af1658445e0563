package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.protocol.Invitation;
import org.pairmail.serving.SelfSignedCertificates;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Gives each test a new key server's folder on SQLite, with no port, at the start of the realm's first period. */
abstract class KdcFixture {
    static final Options WEAK = Options.defaults().allowingWeakCurves();
    static final char[] PASSPHRASE = "a passphrase for tests".toCharArray();
    static final Actor FOUNDER = new Actor("admin:founder", "");
    static final Actor ACTOR = new Actor("console:ida", "192.0.2.7");
    static final long FIRST = 700;
    static final Duration DAY = Duration.ofDays(1);

    static MasterKey master;
    static ServerSecrets secrets;
    private static Path founded;

    @TempDir
    Path folder;

    Kdc kdc;
    Administration administration;

    /** Once, since locking the secrets is slow on purpose. */
    @BeforeAll
    static void found(@TempDir Path shared) throws IOException {
        master = MasterKey.generate(Curve.A512, 30, WEAK).withDomains(List.of("example.test"));
        founded = shared.resolve("kdc");
        secrets = new ServerSecrets(master, SelfSignedCertificates.newKey());
        new KdcFolder(founded)
                .create(
                        secrets,
                        PASSPHRASE,
                        Optional.empty(),
                        clockAt(FIRST, 0),
                        database -> Kdc.begin(database, secrets, FIRST, FOUNDER));
    }

    @BeforeEach
    void open() throws IOException {
        Path copy = Files.createDirectory(folder.resolve("kdc"));
        try (Stream<Path> files = Files.list(founded)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(file.getFileName()));
            }
        }
        openAt(FIRST, 0);
    }

    @AfterEach
    void close() {
        kdc.close();
    }

    /** To so many days after a period's start. */
    void moveTo(long period, int days) throws IOException {
        kdc.close();
        openAt(period, days);
    }

    private void openAt(long period, int days) throws IOException {
        kdc = Kdc.open(folder.resolve("kdc"), WEAK, clockAt(period, days));
        administration = new Administration(kdc, ACTOR);
    }

    private static Clock clockAt(long period, int days) {
        return Clock.fixed(master.realm().periodStart(period).plus(Duration.ofDays(days)), ZoneOffset.UTC);
    }

    static Address at(String name) throws PairmailException {
        return Address.parse(name.contains("@") ? name : name + "@example.test");
    }

    Invitation invite(String name) throws IOException {
        return administration.grants().invite(at(name), DAY);
    }

    static List<AuditEntry> auditOf(Kdc kdc) throws IOException {
        List<AuditEntry> entries = new ArrayList<>();
        kdc.database.change(transaction -> transaction.audit.visit(entries::add));
        return entries;
    }

    static void assertFails(ErrorCode code, String words, ThrowingCallable act) {
        assertThatThrownBy(act)
                .hasMessageContaining(words)
                .extracting(thrown -> Failure.of(thrown).code())
                .isEqualTo(code);
    }
}

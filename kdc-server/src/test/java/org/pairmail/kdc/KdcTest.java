package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Tokens;

class KdcTest {
    private static final Options WEAK = Options.defaults().allowingWeakCurves();
    private static final char[] PASSPHRASE = "correct horse".toCharArray();
    private static final Instant IN_PERIOD_693 = Instant.parse("2026-12-10T12:00:00Z");
    private static final Duration TWO_WEEKS = Duration.ofDays(14);

    private Path folder;
    private MasterKey master;
    private Kdc kdc;
    private Address ann;

    @BeforeEach
    void found(@TempDir Path temporary) throws IOException {
        folder = temporary.resolve("key server? 100% #1");
        ann = Address.parse("ann@example.test");
        master = MasterKey.generate(Curve.A512, 30, WEAK).withDomains(List.of("example.test"));
        kdc = Kdc.create(folder, master, PASSPHRASE, Clock.fixed(IN_PERIOD_693, ZoneOffset.UTC));
    }

    private KeyIssuer issuerAt(Instant time) throws IOException {
        return Kdc.open(folder, WEAK, Clock.fixed(time, ZoneOffset.UTC)).unlock(PASSPHRASE);
    }

    private String inviteAnn() throws IOException {
        return kdc.invite(List.of(ann), TWO_WEEKS).get(0).secret();
    }

    @Test
    void anInvitationEnrolsOneDeviceWhichAloneMayAskAgain() throws IOException {
        KeyIssuer issuer = kdc.unlock(PASSPHRASE);
        String secret = inviteAnn();

        assertThat(issuer.enrol(secret, "laptop").exportSecret())
                .isEqualTo(master.issue(ann, 693).exportSecret());
        assertThat(issuer.enrol(secret, "laptop").address()).isEqualTo(ann);
        assertThatThrownBy(() -> issuer.enrol(secret, "thief")).hasMessageContaining("wrong, used or expired");
        assertThatThrownBy(() -> issuer.enrol("0".repeat(32), "laptop")).hasMessageContaining("wrong, used or expired");
        assertThatThrownBy(() -> issuer.keyFor("thief", 693)).hasMessageContaining("not enrolled");
    }

    @Test
    void aCredentialCannotBeMovedToAnotherAddress() throws IOException {
        KeyIssuer issuer = kdc.unlock(PASSPHRASE);
        issuer.enrol(inviteAnn(), "laptop");
        String bobs = kdc.invite(List.of(Address.parse("bob@example.test")), TWO_WEEKS)
                .get(0)
                .secret();

        assertThatThrownBy(() -> issuer.enrol(bobs, "laptop")).isInstanceOf(Failure.class);
        assertThat(issuer.keyFor("laptop", 693).address()).isEqualTo(ann);
    }

    @Test
    void anInvitationExpires() throws IOException {
        String secret = inviteAnn();
        Instant expiry = IN_PERIOD_693.plus(TWO_WEEKS);

        assertThatThrownBy(() -> issuerAt(expiry).enrol(secret, "late")).hasMessageContaining("expired");
        assertThat(issuerAt(expiry.minusSeconds(1)).enrol(secret, "in time").address())
                .isEqualTo(ann);
    }

    @Test
    void simultaneousUsesOfOneInvitationEnrolOneDevice() throws Exception {
        KeyIssuer issuer = kdc.unlock(PASSPHRASE);
        String secret = inviteAnn();
        ExecutorService threads = Executors.newFixedThreadPool(16);
        List<Future<String>> outcomes = threads.invokeAll(IntStream.range(0, 16)
                .<Callable<String>>mapToObj(device -> () -> {
                    try {
                        return issuer.enrol(secret, "device" + device).address().toString();
                    } catch (Failure refusal) {
                        return refusal.code();
                    }
                })
                .toList());
        threads.shutdown();

        assertThat(outcomes)
                .extracting(Future::get)
                .containsOnly("ann@example.test", "refused")
                .containsOnlyOnce("ann@example.test");
    }

    @Test
    void keysReachBackToTheFoundingAndAheadOnlyInTheLastSevenDays() throws IOException {
        kdc.unlock(PASSPHRASE).enrol(inviteAnn(), "laptop");
        Instant weekBefore696 = master.realm().periodStart(696).minus(Duration.ofDays(7));
        KeyIssuer before = issuerAt(weekBefore696.minusSeconds(1));
        KeyIssuer after = issuerAt(weekBefore696);

        assertThat(before.keyFor("laptop", 693).periods()).containsExactly(693L);
        assertThatThrownBy(() -> before.keyFor("laptop", 692)).hasMessageContaining("before the realm began");
        assertThatThrownBy(() -> before.keyFor("laptop", 696)).hasMessageContaining("too far ahead");
        assertThat(after.keyFor("laptop", 696).periods()).containsExactly(696L);
        assertThat(after.issue(ann, Optional.empty()).periods()).containsExactly(695L, 696L);
        assertThat(before.issue(ann, Optional.of(Instant.EPOCH)).periods()).containsExactly(693L, 694L, 695L);
    }

    @Test
    void noSecretIsOnDiskAndOnlyTheOwnerCanLook() throws IOException {
        String secret = inviteAnn();
        String credential = Tokens.random(32);
        KeyIssuer issuer = kdc.unlock(PASSPHRASE);
        issuer.enrol(secret, credential);

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("kdc.db", "realm.txt", "secrets.locked");
        for (File file : folder.toFile().listFiles()) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.toPath())))
                    .isEqualTo("rw-------");
            byte[] bytes = Files.readAllBytes(file.toPath());
            assertThat(new String(bytes, ISO_8859_1) + HexFormat.of().formatHex(bytes))
                    .doesNotContain(
                            secret,
                            credential,
                            HexFormat.of().formatHex(master.exportSecret()),
                            HexFormat.of().formatHex(issuer.tlsKey.getPrivate().getEncoded()));
        }
        assertThatThrownBy(() -> kdc.unlock("wrong horse".toCharArray())).hasMessageContaining("does not open");
    }

    @Test
    void aRealmIsNeverOverwrittenEvenIfOnlyItsSecretsAreLeft() throws IOException {
        byte[] secrets = Files.readAllBytes(folder.resolve("secrets.locked"));
        Files.delete(folder.resolve("realm.txt"));
        Files.delete(folder.resolve("kdc.db"));

        assertThatThrownBy(() -> Kdc.create(folder, master, PASSPHRASE, Clock.systemUTC()))
                .hasMessageContaining("never overwritten");
        assertThat(folder.resolve("secrets.locked")).hasBinaryContent(secrets);
    }

    @Test
    void nobodyOutsideTheDomainsIsInvitedOrIssued() throws IOException {
        Address stranger = Address.parse("ann@elsewhere.test");

        assertThatThrownBy(() -> kdc.invite(List.of(ann, stranger), TWO_WEEKS))
                .hasMessageContaining("not in this realm");
        assertThatThrownBy(() -> kdc.unlock(PASSPHRASE).issue(stranger, Optional.empty()))
                .hasMessageContaining("not in this realm");
    }

    @Test
    void aDatabaseFromANewerVersionIsRefused() {
        org.jdbi.v3.core.Jdbi.create("jdbc:sqlite:" + folder.resolve("kdc.db").toUri())
                .useHandle(handle -> handle.execute("""
                        INSERT INTO flyway_schema_history
                        VALUES (999, '999', 'future', 'SQL', 'V999__future.sql', 1, '', '2030-01-01 00:00:00', 1, 1)"""));

        assertThatThrownBy(() -> Kdc.open(folder, WEAK, Clock.systemUTC())).hasMessageContaining("newer Pairmail");
    }
}

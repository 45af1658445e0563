package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.engine.MailService;
import org.pairmail.engine.store.Premises;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.Vault;

/** The fixture was made with an ordinary mail and a mail of another realm in the inbox. */
class StoreVersion6Test {
    private static final String ANN = "ann@example.test";

    private final Clock then = Clock.fixed(Instant.parse("2026-12-31T06:00:00Z"), ZoneOffset.UTC);
    private final FakeMailServer server = new FakeMailServer(then);
    private Person ann;

    @BeforeEach
    void open(@TempDir Path copy) throws Exception {
        Disk.copy(Path.of(getClass().getResource("/fixtures/store-6/profile").toURI()), copy);
        FakeKeyServer away = new FakeKeyServer("example.test");
        away.reachable = false;
        ann = new Person(new MailService(
                Vault.unlock(new Profile(copy, KeyServer.OPTIONS, then), KeyServer.PASSPHRASE), server, away));
    }

    @AfterEach
    void close() {
        ann.close();
    }

    @Test
    void itsMailIsListed() throws IOException {
        assertThat(ann.kept("inbox"))
                .extracting(row -> row.level().orElseThrow() + " " + row.subject())
                .contains("UNREADABLE [...]", "NOT_ENCRYPTED tide");
    }

    @Test
    void itsMailIsFound() throws IOException {
        assertThat(ann.found("harbour")).containsExactly("tide");
    }

    @Test
    void itKnowsThatAMailAwaitsOtherKeys() throws IOException {
        Premises premises = ann.service().store().premises;
        Premises.Setting otherKeys = new Premises.Setting("other keys", Map.of());

        assertThat(premises.reconsider(otherKeys)).isTrue();
        assertThat(premises.reconsider(otherKeys)).isFalse();
    }
}

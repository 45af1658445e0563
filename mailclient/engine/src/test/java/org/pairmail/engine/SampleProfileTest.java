package org.pairmail.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Options;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.vault.Profile;

class SampleProfileTest {
    @TempDir
    Path home;

    @Test
    void itLeavesNothingBehindEvenOfOneThatWasCutShort() throws IOException {
        Profile real = new Profile(home, Options.defaults(), Clock.systemUTC());
        SampleProfile killed = new SampleProfile(real);
        killed.fill();
        killed.service.close();

        try (SampleProfile sample = new SampleProfile(real)) {
            sample.fill();
            MailFolder inbox = sample.service.queries.folders().get(0);

            assertThat(sample.service.queries.threads(inbox, 1000).threads()).hasSize(100);
            assertThat(real.hasVault()).isFalse();
        }

        assertThat(home).isEmptyDirectory();
    }
}

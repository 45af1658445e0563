package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.kdc.store.ConsoleRole;

class ConsoleSessionsTest {
    private static ConsoleFixture console;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        console = ConsoleFixture.start(folder);
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    @Test
    void aLinkSignsIn() throws IOException {
        assertThat(console.signIn(ConsoleRole.OWNER).get("/").text()).contains("Overview");
    }
}

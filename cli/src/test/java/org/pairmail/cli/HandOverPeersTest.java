package org.pairmail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Options;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Profile;

@Timeout(120)
class HandOverPeersTest {
    private static final String USER = HandOver.user();

    private static MailService service;

    @BeforeAll
    static void unlock(@TempDir Path home) throws IOException {
        service = MailService.create(
                new Profile(home, Options.defaults(), Clock.systemUTC()), "quiet harbour lantern oak".toCharArray());
        service.vault.storeKey();
    }

    @AfterAll
    static void lock() {
        service.close();
    }

    private static OptionalInt offer(String servedUser, String trustedUser, String settings, String... words)
            throws Exception {
        Path socket = HandOver.socketOf(service.vault.profile);
        HandOverHost host = HandOverHost.start(service, () -> {}, servedUser, new ProcessSettings());
        try (host) {
            while (!Files.exists(socket)) {
                Thread.sleep(10);
            }
            // It binds and listens under this monitor.
            synchronized (host) {
                assertThat(socket).exists();
            }
            return new HandOverClient(
                            InputStream.nullInputStream(),
                            OutputStream.nullOutputStream(),
                            OutputStream.nullOutputStream())
                    .offer(
                            socket,
                            trustedUser,
                            settings,
                            new HandOverChannel.Request("/", false, "en", "", List.of(words)));
        }
    }

    @Test
    void theOwnerIsServed() throws Exception {
        assertThat(offer(USER, USER, new ProcessSettings().describe(), "list")).isPresent();
    }

    @Test
    void aHostServesNoOtherUser() throws Exception {
        assertThat(offer("another", USER, new ProcessSettings().describe(), "list"))
                .isEmpty();
    }

    @Test
    void aCommandTrustsNoOtherUsersHost() throws Exception {
        assertThat(offer(USER, "another", new ProcessSettings().describe(), "list"))
                .isEmpty();
    }

    @Test
    void anotherVersionIsNotServed() throws Exception {
        assertThat(offer(
                        USER,
                        USER,
                        new ProcessSettings().describe().replace(Pairmail.version(), "pairmail 99"),
                        "list"))
                .isEmpty();
    }

    @Test
    void theHostItselfRefusesOtherCommands() throws Exception {
        assertThat(offer(USER, USER, new ProcessSettings().describe(), "export", "-o", "all.mbox"))
                .isEmpty();
    }
}

package org.pairmail.mailclient.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.PassphraseLock;
import org.pairmail.core.internal.support.Server;
import org.pairmail.plugin.internal.kdc.Device;

class VaultTest {
    private static final char[] PASSPHRASE = "correct horse".toCharArray();
    private static final Server SERVER = new Server("localhost", 993, Server.Security.TLS);
    private static final Account ACCOUNT =
            new Account("ann@x.test", "Ann", "ann", "hunter2hunter2", SERVER, SERVER, "");
    private static final Device DEVICE =
            new Device(URI.create("https://localhost"), "pin", "realm", "a@x.test", "token");

    @TempDir
    Path folder;

    @Test
    void twoProgramsOnOneVaultKeepEachOthersChanges() throws IOException {
        Path file = folder.resolve("profile/vault");
        Vault app = Vault.create(file, PASSPHRASE);
        app.update(contents -> contents);
        Vault command = Vault.unlock(file, PASSPHRASE);

        command.update(contents -> contents.withAccount(ACCOUNT));
        app.update(contents -> contents.withAttempt("invitation", DEVICE));

        VaultContents both = Vault.unlock(file, PASSPHRASE).contents();
        assertThat(both.accounts()).containsExactly(ACCOUNT);
        assertThat(both.attempts()).containsValue(DEVICE);
        assertThat(Files.readString(file, ISO_8859_1) + both).doesNotContain("hunter2", "token");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void aNewVaultNeverReplacesOneThatAppearedMeanwhile() throws IOException {
        Path file = folder.resolve("vault");
        Vault late = Vault.create(file, PASSPHRASE);
        Vault.create(file, PASSPHRASE).update(contents -> contents.withAccount(ACCOUNT));

        assertThatThrownBy(() -> late.update(contents -> contents)).isInstanceOf(Failure.class);
        assertThat(Vault.unlock(file, PASSPHRASE).contents().accounts()).containsExactly(ACCOUNT);
    }

    @Test
    void aVaultFromANewerVersionIsRefused() throws IOException {
        Path file = Files.write(
                folder.resolve("vault"),
                PassphraseLock.create("vault", PASSPHRASE).lock("{\"version\":2}".getBytes(UTF_8)));

        assertThatThrownBy(() -> Vault.unlock(file, PASSPHRASE)).hasMessageContaining("newer Pairmail");
    }
}

package org.pairmail.engine.vault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Options;
import org.pairmail.core.Sealer;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.protocol.device.Enrolment;
import org.pairmail.support.Failure;
import org.pairmail.support.MailEndpoint;
import org.pairmail.support.PassphraseLock;

class VaultTest {
    private static final char[] PASSPHRASE = "correct horse".toCharArray();
    private static final MailEndpoint SERVER = new MailEndpoint("localhost", 993, MailEndpoint.Security.TLS);
    private static final Account ACCOUNT =
            new Account("ann@x.test", "Ann", "", Account.Login.byPassword("ann", "hunter2hunter2"), SERVER, SERVER, "");
    private static final DeviceCredentials DEVICE =
            new DeviceCredentials(URI.create("https://localhost"), "pin", "realm", "a@x.test", "token");

    private Profile profile;

    @BeforeEach
    void choose(@TempDir Path folder) {
        profile = new Profile(folder.resolve("profile"), Options.defaults().allowingWeakCurves(), Clock.systemUTC());
    }

    @Test
    void twoProgramsOnOneVaultKeepEachOthersChanges() throws IOException {
        Vault app = Vault.create(profile, PASSPHRASE);
        byte[] storeKey = app.storeKey();

        Vault.unlock(profile, PASSPHRASE).save(ACCOUNT);
        app.update(contents -> contents.withAttempt("invitation", DEVICE));

        Vault both = Vault.unlock(profile, PASSPHRASE);
        assertThat(both.accounts()).containsExactly(ACCOUNT);
        assertThat(both.contents().attempts()).containsValue(DEVICE);
        assertThat(both.storeKey()).isEqualTo(storeKey);
        assertThat(Files.readString(profile.vaultFile(), ISO_8859_1) + both.contents() + ACCOUNT + DEVICE)
                .doesNotContain("hunter2", "token");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(profile.vaultFile())))
                .isEqualTo("rw-------");
    }

    @Test
    void aNewVaultNeverReplacesOneThatAppearedMeanwhile() throws IOException {
        Vault late = Vault.create(profile, PASSPHRASE);
        Vault.create(profile, PASSPHRASE).save(ACCOUNT);

        assertThatThrownBy(() -> late.update(contents -> contents)).isInstanceOf(Failure.class);
        assertThat(Vault.unlock(profile, PASSPHRASE).accounts()).containsExactly(ACCOUNT);
    }

    @Test
    void aVaultFromANewerVersionIsRefused() throws IOException {
        Files.createDirectories(profile.folder());
        Files.write(
                profile.vaultFile(),
                PassphraseLock.create("vault", PASSPHRASE).lock("{\"version\":6}".getBytes(UTF_8)));

        assertThatThrownBy(() -> Vault.unlock(profile, PASSPHRASE)).hasMessageContaining("newer Pairmail");
    }

    @Test
    void pairKeysOutliveTheProgram() throws IOException {
        MasterKey master = MasterKey.generate(Curve.A512, 0, profile.options()).withDomains(List.of("x.test"));
        MemberStatus memberStatus = new MemberStatus(
                0,
                "id",
                List.of("x.test"),
                List.of(),
                List.of(new MemberStatus.Holding("a@x.test", "member", 0)),
                List.of(),
                Map.of(),
                "",
                "");
        Vault vault = Vault.create(profile, PASSPHRASE);
        vault.update(contents ->
                contents.withEnrolment(new Enrolment(DEVICE, master.realm().toText(), memberStatus, 0, Map.of())
                        .withKey(master.issue(Address.parse("a@x.test"), 0))));
        Keyring keyring = new Keyring(vault, KdcClient::new);
        MemberKey used = keyring.memberships().get(0).key("a@x.test", 0);
        Sealer.from(used)
                .seal(
                        InputStream.nullInputStream(),
                        OutputStream.nullOutputStream(),
                        List.of(Address.parse("b@x.test")));

        keyring.keepPairKeys();

        assertThat(new Keyring(Vault.unlock(profile, PASSPHRASE), KdcClient::new)
                        .memberships()
                        .get(0)
                        .key("a@x.test", 0)
                        .exportPairKeys())
                .hasSize(2 * (4 + 2 + 8 + 64))
                .isEqualTo(used.exportPairKeys());
    }

    @Test
    void aVaultWithAWeakPassphraseStillOpens() throws IOException {
        Files.createDirectories(profile.folder());
        Files.write(
                profile.vaultFile(),
                PassphraseLock.create("vault", "password".toCharArray())
                        .lock(Vault.JSON.writeValueAsBytes(VaultContents.fresh())));

        Vault.unlock(profile, "password".toCharArray()).save(ACCOUNT);

        assertThat(Vault.unlock(profile, "password".toCharArray()).accounts()).containsExactly(ACCOUNT);
    }

    @Test
    void aWeakPassphraseCannotBeChosen() throws IOException {
        char[] weak = "password".toCharArray();
        Vault vault = Vault.create(profile, PASSPHRASE);
        vault.save(ACCOUNT);

        assertThatThrownBy(() -> Vault.create(profile, weak)).hasMessageContaining("too easy");
        assertThatThrownBy(() -> vault.changePassphrase(PASSPHRASE, weak)).hasMessageContaining("too easy");
        assertThatThrownBy(() -> KeyBackup.write(vault, profile.folder().resolve("backup"), weak))
                .hasMessageContaining("too easy");
    }
}

package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.RealmChange;
import org.pairmail.engine.vault.Vault;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.protocol.device.Membership;

/** What a device has stored of other organisations, of its person's rights and of new devices must open in every later release. */
class VaultVersion5Test {
    private static final Instant THEN = Instant.parse("2026-12-31T10:00:00Z");

    @Test
    void aVaultOfVersion5OpensWhole(@TempDir Path copy) throws Exception {
        Disk.copy(Path.of(getClass().getResource("/fixtures/vault-5").toURI()), copy);
        Vault vault = Vault.unlock(
                new Profile(copy.resolve("profile"), KeyServer.OPTIONS, Clock.fixed(THEN, ZoneOffset.UTC)),
                KeyServer.PASSPHRASE);
        Keyring keyring = new Keyring(vault, new FakeKeyServer("example.test"));
        Membership own = keyring.memberships().get(0);
        List<String> statuses = new ArrayList<>();
        for (String name : List.of("acme", "old-acme", "bank", "old-bank")) {
            byte[] mail = Files.readAllBytes(copy.resolve(name + ".eml"));
            statuses.add(keyring.open(mail, THEN).senderStatus() + " "
                    + keyring.open(mail, THEN.plus(Duration.ofDays(8)))
                            .doubt()
                            .filter(doubt -> doubt.contains("had until"))
                            .isPresent());
        }

        assertThat(statuses).containsExactly("VERIFIED false", "VERIFIED true", "VERIFIED false", "VERIFIED true");
        assertThat(keyring.others.pins().inForce()).extracting(DomainPin::own).containsExactly(false, true);
        assertThat(keyring.others.changes())
                .singleElement()
                .extracting(RealmChange::domain, RealmChange::declined)
                .containsExactly("bank.test", true);
        assertThat(own.memberStatus().rights().addsPartners()).isTrue();
        assertThat(own.memberStatus().rights().recovered()).containsOnlyKeys("leaver@example.test");
        assertThat(own.memberStatus().notices().invitedAt()).isPositive();
        assertThat(own.newDevices().ids()).hasSize(1);
    }
}

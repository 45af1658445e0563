package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.kdc.ConsoleClient.Page;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.Database;
import org.pairmail.kdc.store.Settings;
import org.pairmail.protocol.MemberStatus;

class ConsoleSettingsTest extends ConsolePagesCase {
    private static Optional<String> setting(Settings.Name name) throws IOException {
        return console.kdc.database.read(transaction -> transaction.settings.get(name));
    }

    @Test
    void devicesGetWhatIsSaved() throws IOException {
        String credential = enrol(invite(newAddress()), "laptop");

        owner.get("/settings")
                .submit(
                        "Save for devices",
                        "imap",
                        "imap.example.test",
                        "smtp",
                        "smtp.example.test:587",
                        "localpart",
                        "on",
                        "google",
                        "id, secret");

        MemberStatus status = new DeviceService(console.kdc, new RequestGuard(console.kdc)).of("", credential, 0);
        assertThat(status.mailServers())
                .isEqualTo("imap.example.test:993 tls smtp.example.test:587 starttls localpart");
        assertThat(status.oauthClients()).containsEntry("google", "id secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Save for devices", "Save the limits"})
    void anUnchangedFormLogsNothing(String button) throws IOException {
        int before = logged();

        assertThat(owner.get("/settings").submit(button).status()).isEqualTo(200);

        assertThat(logged()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "Save for devices, microsoft, good, gateway, not-a-link",
        "Save for devices, directory, '', microsoft, two words",
        "Save the limits, source, 77, code, 0",
        "Save the URL, x, y, url, ftp://example.test"
    })
    void oneBadFieldSavesNone(String button, String good, String value, String bad, String typed) throws IOException {
        int before = logged();

        Page page = owner.get("/settings").submit(button, good, value, bad, typed);

        assertThat(page.error()).isNotEmpty();
        assertThat(page.html.select("[name=" + bad + "]").val()).isEqualTo(typed);
        assertThat(logged()).isEqualTo(before);
    }

    @Test
    void aLimitIsSaved() throws IOException {
        owner.get("/settings").submit("Save the limits", "code", "7");

        assertThat(setting(Settings.Name.CODE_LIMIT)).contains("7");
    }

    @Test
    void aNewUrlGoesIntoInvitations() throws IOException {
        owner.get("/settings").submit("Save the URL", "url", "https://keys.example.test");

        assertThat(invite(newAddress()).kdc()).hasToString("https://keys.example.test");
    }

    @Test
    void scimsTokenWorksUntilItIsRevoked() throws IOException {
        String token = owner.get("/scim")
                .submit("Make a token")
                .html
                .select(".copyable code")
                .last()
                .text();
        Database.Work<Actor> use = transaction -> ScimSetup.authenticate(transaction, token, "");

        assertThat(auditor.get("/scim").text())
                .contains(console.kdc.database.read(use).name())
                .doesNotContain(token);
        owner.get("/scim").submit("Revoke the token").submit("Revoke it");

        assertThatThrownBy(() -> console.kdc.database.read(use)).isInstanceOf(Refusal.class);
    }

    @Test
    void anOwnerChoosesAboutOldMail() throws IOException {
        owner.get("/scim").submit("Save", "old-mail", "on");

        assertThat(console.administration.scim().state().oldMail()).isTrue();
    }

    @Test
    void anAuditorChecksScimsUsers() throws IOException {
        assertThat(auditor.get("/scim").submit("Check all users").text()).contains("0 users");
    }
}

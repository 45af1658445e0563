package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.vault.Profile;
import org.pairmail.protocol.client.RealmLookup;

/** Type the address, sign in with the browser, and be enrolled. */
class SignOnWindowIT extends WindowCase {
    private static final FileDialogs NO_FILES = new FileDialogs() {
        @Override
        public List<Path> open(Window owner) {
            return List.of();
        }

        @Override
        public Optional<Path> save(Window owner, String suggestedName) {
            return Optional.empty();
        }
    };

    private final BlockingQueue<URI> opened = new LinkedBlockingQueue<>();
    private FakeProvider provider;

    @BeforeEach
    void turnOn() throws IOException {
        provider = new FakeProvider();
        provider.logIn("bob", "bob@example.test");
        provider.claims.put("name", "Bob Baker");
        kdc.administration().signOn().turnOn(provider.registration(), Optional.empty());
        new Cli(folder)
                .inThisProcess("kdc configure --allow-weak --dir kdc --mail-servers " + mail.at("imaps") + ","
                        + mail.at("smtps"));
    }

    @AfterEach
    void stopProvider() {
        provider.close();
    }

    private void begin(Profile profile, String typed) throws Exception {
        ui.robot.interact(() -> new MainWindow(
                        new Stage(), new DesktopServices(NO_FILES, opened::add, () -> {}, Discovery.usual()))
                .start(profile));
        ui.await("#invitation");
        ui.shoot("first");
        ui.type("#invitation", typed);
        ui.paste("#passphrase", Cli.PASSPHRASE);
    }

    private void signInWithTheBrowser() throws Exception {
        URI page = opened.poll(2, TimeUnit.MINUTES);
        ui.await("#stop");
        assertThat(ui.textOf("#sign-in-page")).isEqualTo(page.toString());
        ui.shoot("waiting");
        FakeProvider.visit(page);
    }

    @Test
    void aRefusedSignInCanBeTriedAgain() throws Exception {
        RealmLookup lookup =
                RealmLookup.of("example.test=" + kdc.url()).trusting(SignOnFlowTest.certificateOf(kdc.url()));
        provider.claims.put("email", "eve@example.test");
        begin(kdc.profile("bob").withLookup(lookup), "bob@example.test\n");
        ui.type("#repeated", Cli.PASSPHRASE + "\n");
        signInWithTheBrowser();
        ui.await("You signed in with the account of another address");
        ui.shoot("refused");
        provider.claims.put("email", "bob@example.test");
        ui.click("#submit");
        signInWithTheBrowser();
        assertThat(ui.textOf("#name")).isEqualTo("Bob Baker");
    }

    @Test
    void aLinkOpensNoBrowserUntilTheUserHasSeenWhereItLeads() throws Exception {
        begin(kdc.profile("bob"), kdc.administration().signOn().state().link().toLine());
        ui.paste("#sign-on-address", "bob@example.test");
        ui.type("#repeated", Cli.PASSPHRASE + "\n");
        ui.await("Are these your organisation’s servers?");
        ui.shoot("link");
        assertThat(opened).isEmpty();
        ui.click("#yes");
        signInWithTheBrowser();
        assertThat(ui.textOf("#name")).isEqualTo("Bob Baker");
    }

    @Test
    void theAppTellsOfANewDevice() throws Exception {
        kdc.client("ann");
        ann.service().keyring.learn();
        ui.showMail(kdc.profile("ann"), NO_FILES);
        ui.await("A new device has your keys");
        ui.shoot("told");
        ui.click("#check-devices");
        ui.await("#new-device");
        ui.shoot("devices");
        ui.robot.interact(ui.robot.lookup("#mine").queryButton()::fire);
        ui.await("#revoke");
        ui.awaitNo("#new-device");
        ui.click("#back");
        ui.await("#settings");
        ui.awaitNo("#new-device-notice");
    }
}

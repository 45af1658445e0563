package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javafx.application.Platform;
import javafx.scene.control.ButtonBase;
import javafx.stage.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.Theme;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.vault.Profile;
import org.pairmail.mime.Envelopes;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.support.Tokens;
import org.testfx.util.WaitForAsyncUtils;

/** Finding, pinning and doubting other organisations in the app. With {@code -Dshots=DIR} it saves the windows, light and dark. */
class OtherRealmsWindowIT {
    private static final String ANN = "ann@example.test";
    private static final String IDA = "ida@northwind.test";
    private static final OtherOrganisation NORTHWIND = OtherOrganisation.of("northwind.test");
    private static final OtherOrganisation NEW_NORTHWIND = OtherOrganisation.of("northwind.test");

    private final FakeKeyServer kdc = new FakeKeyServer("example.test");
    private final FakeMailServer server = new FakeMailServer(kdc.clock);
    private WellKnownServer web;
    private Windows ui;
    private MailService service;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        ui = new Windows();
        web = new WellKnownServer();
        web.publish(NORTHWIND.realm());
        Profile profile = new Profile(folder, KeyServer.OPTIONS, kdc.clock)
                .withLookup(web.lookupOf("northwind.test", "northwind.tes", "n0rthwind.test", "example.org"));
        service = new MailService(CheapLock.newProfile(profile).vault, server, kdc);
        service.keyring.enrol(kdc.invite(Address.parse(ANN)), "test");
        service.accounts.save(FakeMailServer.account(ANN));
        service.drafts.changeSettings(settings -> settings.withUndoSeconds(0));
    }

    @AfterEach
    void stop() throws Throwable {
        if (ui != null) {
            ui.close();
            web.close();
            WaitForAsyncUtils.checkException();
        }
    }

    private void receive(String source) {
        server.mailbox(ANN).get("INBOX").add(source, kdc.clock.now, 0);
    }

    private void showMail() throws Exception {
        DesktopServices services = new DesktopServices(FileDialogs.system(), link -> {}, () -> {}, Discovery.usual());
        ui.robot.interact(() -> new MainWindow(new Stage(), services, 1100, 720).showMail(service));
        ui.await("#write");
    }

    /** Without waiting for it, since it may open a dialog. */
    private void fire(String button) throws Exception {
        Platform.runLater(((ButtonBase) ui.await(button))::fire);
    }

    private void shoot(String name) throws Exception {
        for (boolean dark : System.getProperty("shots") == null ? List.<Boolean>of() : List.of(true, false)) {
            Theme.setDark(service.vault.profile, dark);
            WaitForAsyncUtils.waitForFxEvents();
            ui.shoot(name + (dark ? "-dark" : "-light"));
        }
    }

    private Optional<String> pinned() throws IOException {
        return service.keyring.others.pins().inForce("northwind.test").map(DomainPin::realmId);
    }

    private void writeTo(String address) throws Exception {
        showMail();
        ui.click("#write");
        ui.type("#to", address);
    }

    @Test
    void aRecipientIsLookedUpOnlyOnceTypedWhole() throws Exception {
        writeTo("ida@northwind.tes");
        ui.await("ida@northwind.tes: cannot be encrypted");
        ui.type("#to", IDA);
        ui.await(IDA + ": cannot be encrypted");
        assertThat(web.requests).isEmpty();

        ui.type("#subject", "Order");
        ui.await("#realm-found");
        shoot("found");
        fire("#pin-realm");
        assertThat(ui.textOf("#realm-fingerprint")).isEqualTo(Tokens.grouped(NORTHWIND.id()));
        shoot("found-question");
        assertThat(pinned()).isEmpty();
        fire("#yes");
        ui.await(IDA + ": encrypted for their organisation");
        assertThat(web.requests).hasSize(1);
    }

    @Test
    void sendingAtOnceOffersTheRealmBeforePlainText() throws Exception {
        writeTo("ida@example.org");
        fire("#send");
        ui.await("Pin the realm of example.org?");
        fire("#yes");
        FakeFolder inbox = server.mailbox("ida@example.org").get("INBOX");
        MailCase.await("the mail", () -> !inbox.mails.isEmpty());
        assertThat(Envelopes.labelsIn(
                        ByteBuffer.wrap(inbox.mails.values().iterator().next().bytes())))
                .extracting(Envelopes.Label::realmId)
                .containsExactly(NORTHWIND.id());
    }

    @Test
    void aReplyLooksNobodyUpUnasked() throws Exception {
        receive(OtherOrganisation.plainMail(IDA, ANN, "Invoice"));
        showMail();
        ui.click("Invoice");
        ui.click("#reply");
        ui.await("#realm-unknown");
        ui.type("#subject", "Re: Invoice");
        shoot("reply");
        assertThat(web.requests).isEmpty();
        fire("#find-realm");
        ui.await("#realm-found");
    }

    @Test
    void aChangedRealmIsAWarningInTheComposer() throws Exception {
        service.keyring.pin(NORTHWIND.realm());
        web.publish(NEW_NORTHWIND.realm());
        writeTo(IDA + ", ");
        ui.type("#subject", "Order");
        ui.await("#realm-changed");
        ui.await(IDA + ": encrypted for their organisation");
        shoot("changed");
        fire("#review-realm");
        assertThat(ui.textOf("#pinned-fingerprint")).isEqualTo(Tokens.grouped(NORTHWIND.id()));
        shoot("changed-question");
        assertThat(pinned()).contains(NORTHWIND.id());
        fire("#yes");
        ui.awaitNo("#realm-changed");
        assertThat(pinned()).contains(NEW_NORTHWIND.id());
    }

    @Test
    void askingAboutASenderShowsUpTheForgery() throws Exception {
        receive(OtherOrganisation.plainMail("ida@n0rthwind.test", ANN, "Reminder"));
        receive(OtherOrganisation.plainMail(IDA, ANN, "New bank account"));
        receive(NORTHWIND.sealedMail(IDA, ANN, "Invoice", kdc.master.realm(), kdc.clock));
        showMail();
        ui.click("Invoice");
        ui.await("#find-realm");
        shoot("guest");
        assertThat(web.requests).isEmpty();
        fire("#find-realm");
        fire("#yes");
        ui.await("Encrypted, sender verified by another organisation");
        MailCase.await(
                "the list's new status",
                () -> new Person(service)
                        .kept("inbox").stream()
                                .anyMatch(row -> row.level()
                                        .filter(Protection.Level::isVerified)
                                        .isPresent()));
        ui.click("New bank account");
        ui.await("northwind.test uses Pairmail, but this mail has no valid proof");
        shoot("forged");
        ui.click("Reminder");
        ui.await("The sender’s domain n0rthwind.test looks like northwind.test");
    }

    @Test
    void theSettingsWarnBeforeALookAlikeIsPinned() throws Exception {
        service.keyring.pin(NORTHWIND.realm());
        kdc.organisations.addAll(NEW_NORTHWIND.lines(false, kdc.clock.now));
        kdc.organisations.addAll(
                OtherOrganisation.of("acme.test", "acme-shop.test").lines(false, kdc.clock.now));
        kdc.organisations.addAll(OtherOrganisation.of("acme.test").lines(true, kdc.clock.now));
        service.keyring.learn();
        web.publish(OtherOrganisation.of("n0rthwind.test").realm());
        showMail();
        ui.click("#settings");
        ui.click("Other organisations");
        ui.await("#realm-change");
        shoot("settings");
        fire("#find-realm");
        ui.paste("#realm-domain", "n0rthwind.test");
        fire("#yes");
        ui.await("#look-alike");
        shoot("look-alike-question");
        fire("#no");
        ui.awaitNo("#look-alike");
        assertThat(service.keyring.others.pins().inForce("n0rthwind.test")).isEmpty();
    }
}

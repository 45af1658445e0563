package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.stage.Stage;
import org.junit.jupiter.api.Test;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.Theme;
import org.pairmail.engine.MailService;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.vault.Account;
import org.pairmail.kdc.CodeMailer;
import org.pairmail.kdc.Outsiders;
import org.testfx.util.WaitForAsyncUtils;

/** From a member's composer to an outsider's first window, over real servers. */
class OutsiderWindowIT extends WindowCase {
    private static final String PAT = "pat@example.org";

    private void shoot(String name) throws Exception {
        for (boolean dark : System.getProperty("shots") == null ? List.<Boolean>of() : List.of(true, false)) {
            Theme.setDark(kdc.profile("ann"), dark);
            WaitForAsyncUtils.waitForFxEvents();
            ui.shoot(name + (dark ? "-dark" : "-light"));
        }
    }

    private void allowOutsiders() throws Exception {
        Account sender = mail.account("kdc@example.test");
        kdc.administration()
                .mailSettings()
                .set(
                        kdc.secrets,
                        new CodeMailer(
                                sender.smtp(),
                                false,
                                sender.address(),
                                sender.address(),
                                MailServer.PASSWORD,
                                sender.authorities()));
        new Outsiders(kdc.administration()).allow(1);
    }

    private void annWrites() throws Exception {
        ui.showMail(kdc.profile("ann"), FileDialogs.system());
        ui.click("#write");
        ui.type("#to", PAT);
        ui.await("#add-partners");
        ui.type("#subject", "Offer");
        shoot("outsider");
        ui.click("#add-partners");
        ui.await("Invite this outsider?");
        shoot("outsider-question");
        ui.click("#yes");
        ui.awaitNo("#all-plain");
        ui.await(PAT + ": encrypted");
        shoot("outsider-added");
        ui.click("#send");
    }

    private void patEnrolsAt(String keyServer) throws Exception {
        ui.robot.interact(() -> new MainWindow(
                        new Stage(), new DesktopServices(FileDialogs.system(), link -> {}, () -> {}, Discovery.usual()))
                .start(kdc.profile("pat")));
        ui.click("#ask-code");
        ui.paste("#code-address", PAT);
        ui.paste("#code-server", keyServer);
        shoot("outsider-code");
        ui.click("#yes");
        for (Path file : mail.awaitInbox(PAT, 2)) {
            String text = Files.readString(file);
            if (text.contains("Your Pairmail code")) {
                ui.paste("#invitation", MailedCodes.codeIn(text));
            }
        }
        ui.type("#passphrase", Cli.PASSPHRASE);
        ui.type("#repeated", Cli.PASSPHRASE + "\n");
        ui.await("#imap");
    }

    @Test
    void anOutsiderGetsInByWhatTheMailSays() throws Exception {
        allowOutsiders();
        annWrites();
        String travelled = Files.readString(mail.awaitInbox(PAT, 1).get(0));
        assertThat(travelled).doesNotContain("Offer");

        patEnrolsAt(travelled.replaceFirst("(?s).*\n(https://\\S+)/start\r?\n.*", "$1"));

        try (Person pat = new Person(MailService.unlock(kdc.profile("pat"), KeyServer.PASSPHRASE))) {
            pat.service().accounts.save(mail.account(PAT));
            assertThat(pat.lines("inbox")).contains("VERIFIED Offer");
        }
    }
}

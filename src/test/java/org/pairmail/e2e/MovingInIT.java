package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.ComboBox;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.Test;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.Theme;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.store.MailSummary;
import org.testfx.util.WaitForAsyncUtils;

/** Importing, Thunderbird's settings and rules, in the app and on the command line, over real servers. */
class MovingInIT extends WindowCase {
    private static final String MBOX = """
            From - Mon Jan 15 10:00:00 2024
            X-Mozilla-Status: 0005
            From: zoe@elsewhere.test
            Date: Tue, 2 Jan 2018 12:00:00 +0000
            Subject: Invoice 7

            We sail for Zanzibar.

            From - Mon Jan 15 10:00:00 2024
            no mail at all

            """;

    private static FileDialogs choosing(Path path) {
        return new FileDialogs() {
            @Override
            public List<Path> open(Window owner) {
                return List.of(path);
            }

            @Override
            public Optional<Path> save(Window owner, String suggestedName) {
                return Optional.empty();
            }
        };
    }

    private Path thunderbirdProfile() throws IOException {
        Path profile = Files.createDirectories(folder.resolve("thunderbird"));
        Files.writeString(profile.resolve("prefs.js"), """
                user_pref("mail.accountmanager.accounts", "account1");
                user_pref("mail.account.account1.identities", "id1");
                user_pref("mail.account.account1.server", "server1");
                user_pref("mail.identity.id1.fullName", "Bob Baker");
                user_pref("mail.identity.id1.useremail", "bob@example.test");
                user_pref("mail.identity.id1.smtpServer", "smtp1");
                user_pref("mail.server.server1.type", "imap");
                user_pref("mail.server.server1.hostname", "localhost");
                user_pref("mail.server.server1.port", %s);
                user_pref("mail.server.server1.socketType", 3);
                user_pref("mail.server.server1.userName", "bob@example.test");
                user_pref("mail.smtpserver.smtp1.hostname", "localhost");
                user_pref("mail.smtpserver.smtp1.port", %s);
                user_pref("mail.smtpserver.smtp1.try_ssl", 3);
                user_pref("mail.smtpserver.smtp1.username", "bob@example.test");
                """.formatted(mail.port("imaps"), mail.port("smtps")));
        return profile;
    }

    private void shootBothWays(String name) throws Exception {
        if (System.getProperty("shots") != null) {
            ui.shoot(name);
            Theme.setDark(kdc.profile("ann"), true);
            WaitForAsyncUtils.waitForFxEvents();
            ui.shoot(name + "-dark");
            Theme.setDark(kdc.profile("ann"), false);
        }
    }

    @Test
    void theAppFilesImportedMailByANewRule() throws Exception {
        ann.close();
        ui.showMail(kdc.profile("ann"), choosing(Files.writeString(folder.resolve("Inbox"), MBOX)));
        ui.await("No mail yet");
        ui.click("#menu");
        ui.click("Import mail…");
        ui.click("#import-files");
        ui.click("#import-seal");
        ui.await("Your provider can read all");
        shootBothWays("import-unsealed");
        ui.click("#import-seal");
        ui.click("#submit");
        ui.await("One mail was imported. One could not be imported.");
        shootBothWays("import");
        ui.click("#back");
        ui.awaitNo("#import-seal");

        ui.click("#settings");
        shootBothWays("accounts");
        ui.click("Rules");
        ui.click("#new-rule");
        ui.type("#rule-value", "@elsewhere.test\n");
        ui.await("A rule needs something to do");
        ComboBox<?> target = (ComboBox<?>) ui.await("#rule-folder");
        ui.robot.interact(() -> target.getEditor().setText("Bills"));
        ui.awaitNo("A rule needs something to do");
        shootBothWays("rule");
        ui.click("#submit");
        ui.await("If the sender is “@elsewhere.test”");
        ui.click("#change-rule");
        ui.click("#rule-more");
        ComboBox<?> added =
                Windows.onUi(() -> List.copyOf(ui.robot.lookup("#rule-field").queryAllAs(ComboBox.class))
                        .get(1));
        ui.robot.interact(() -> added.getSelectionModel().selectLast());
        ComboBox<?> match = (ComboBox<?>) ui.await("#rule-match");
        ui.robot.interact(() -> match.getSelectionModel().selectLast());
        shootBothWays("rule-changed");
        ui.click("#submit");
        ui.await("If the sender is “@elsewhere.test” or the status is “Verified”");
        shootBothWays("rules");
        ui.click("#back");

        ui.click("Imported");
        ui.await("Invoice 7");
        ui.click("#menu");
        ui.click("Run rules on this folder");
        shootBothWays("run");
        ui.click("#yes");
        ui.await("One mail matched a rule.");
        ui.awaitNo("Invoice 7");
        ui.click("Bills");
        ui.await("Invoice 7");
    }

    @Test
    void theFirstRunTakesThunderbirdsServers() throws Exception {
        MailService bob = CheapLock.newProfile(kdc.profile("bob"));
        bob.keyring.enrol(kdc.invite("bob@example.test"), "test");
        bob.close();
        DesktopServices services =
                new DesktopServices(choosing(thunderbirdProfile()), link -> {}, () -> {}, Discovery.usual());
        ui.robot.interact(() -> new MainWindow(new Stage(), services).start(kdc.profile("bob")));
        ui.type("#passphrase", Cli.PASSPHRASE + "\n");
        ui.click("#thunderbird");
        ui.click("Choose a profile’s folder");
        ui.await("These settings come from Thunderbird.");
        shootBothWays("thunderbird");
        assertThat(List.of(ui.textOf("#name"), ui.textOf("#imap")))
                .containsExactly("Bob Baker", "localhost:" + mail.port("imaps"));
    }

    @Test
    void theCommandLineMovesIn() throws Exception {
        try (MailService bob = CheapLock.newProfile(kdc.profile("bob"))) {
            bob.keyring.enrol(kdc.invite("bob@example.test"), "test");
        }
        Cli cli = new Cli(folder)
                .with("PAIRMAIL_HOME", folder.resolve("bob"))
                .with("PAIRMAIL_MAIL_PASSWORD", MailServer.PASSWORD);
        assertThat(cli.run("account --allow-weak --thunderbird-profile", thunderbirdProfile(), "--ca", mail.authority())
                        .succeeds()
                        .text())
                .contains("Bob Baker");
        Files.writeString(folder.resolve("Inbox"), MBOX);
        assertThat(cli.run("import --allow-weak Inbox").failsWith("bad-file")).contains("mail 2 of Inbox");
        assertThat(cli.run("import --allow-weak --unsealed Inbox").text()).contains("Already there: 1.");
        Disk.assertHoldsNone(mail.folder.resolve("mail/example.test/bob"), "Zanzibar");
        assertThat(cli.run("rules add --allow-weak --text zanzibar --not status:verified --move Trips")
                        .succeeds()
                        .text())
                .isEqualTo("1  on   if text \"zanzibar\" and not status verified: move to Trips\n");
        cli.run("rules run --allow-weak --folder Imported").succeeds();
        try (Person bob = new Person(MailService.unlock(kdc.profile("bob"), KeyServer.PASSPHRASE))) {
            assertThat(bob.rows("Trips"))
                    .extracting(MailSummary::arrival, MailSummary::flags)
                    .containsExactly(tuple(Instant.parse("2018-01-02T12:00:00Z"), Flag.SEEN.bit | Flag.FLAGGED.bit));
        }
        assertThat(mail.folder.resolve("mail/example.test/bob"))
                .isDirectoryRecursivelyContaining("glob:**/.Trips/*/*2,FS*");
    }
}

package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Region;
import javafx.scene.web.WebView;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.store.OutgoingSummary;
import org.pairmail.engine.vault.Account;
import org.pairmail.protocol.client.KdcClient;
import org.testfx.api.FxToolkit;

/** Sets up, writes and reads through the real windows, over Postfix and Dovecot. */
class DesktopIT extends WindowCase {
    private final List<URI> browsed = new CopyOnWriteArrayList<>();
    private volatile Path chosenFile;

    private final FileDialogs dialogs = new FileDialogs() {
        @Override
        public List<Path> open(Window owner) {
            return List.of(chosenFile);
        }

        @Override
        public Optional<Path> save(Window owner, String suggestedName) {
            return Optional.of(folder.resolve("saved " + suggestedName));
        }
    };

    private Stage open(String name) throws Exception {
        return Windows.onUi(() -> {
            Stage stage = new Stage();
            new MainWindow(stage, new DesktopServices(dialogs, browsed::add, () -> {}, Discovery.usual()))
                    .start(kdc.profile(name));
            return stage;
        });
    }

    private void unlockAnn() throws Exception {
        open("ann");
        ui.type("#passphrase", Cli.PASSPHRASE + "\n");
        ui.await("Up to date");
    }

    @Test
    void twoPeopleExchangeMailFromSetUpToReply() throws Exception {
        setUpBob();
        Path figures = Files.writeString(folder.resolve("year_figures.csv"), "land,900000");
        ui.click("#write");
        ui.type("#to", "Ann@example.test");
        ui.type("#bcc", "dave@elsewhere.test");
        // The warning moves the fields below it.
        ui.await("This mail will not be encrypted");
        ui.type("#subject", "Harbour");
        ui.type("#body", "Sign on Friday.");
        chosenFile = figures;
        ui.click("#attach");
        ui.await("year_figures.csv");
        Node body = ui.await("#body");
        await("the caret's return", () -> Windows.onUi(() -> body.getScene().getFocusOwner() == body));
        ui.await("ann@example.test: not encrypted");
        ui.await("dave@elsewhere.test: cannot be encrypted");
        ui.await("Draft saved, encrypted");
        ui.click("#send");
        ui.await("Send without encryption?");
        ui.click("#no");
        ui.type("#bcc", "dave@example.test");
        ui.click("#send");
        ui.await("Sending…");
        kdc.clock.now = kdc.clock.now.plusSeconds(10);
        ui.click("Sent");
        ui.await("Sent, encrypted.");
        ui.click("Harbour");
        assertThat(ui.textOf("#header-Bcc")).isEqualTo("dave@example.test");
        FxToolkit.cleanupStages();
        mail.awaitInbox("dave", 1);

        open("ann");
        ui.type("#passphrase", "wrong horse\n");
        ui.await("That passphrase does not open the vault");
        ui.type("#passphrase", Cli.PASSPHRASE + "\n");
        ui.click("Harbour");
        assertThat(List.of(ui.textOf("#status"), ui.textOf("#header-From"), ui.textOf("#text")))
                .containsExactly("Encrypted, sender verified", "Bob <bob@example.test>", "Sign on Friday.");
        assertThat(ui.find("#header-Bcc")).isEmpty();
        ui.click("year_figures.csv");
        ui.click("#save-previewed");
        ui.await("Saved as");
        ui.click("#leave-preview");
        assertThat(folder.resolve("saved year_figures.csv")).hasSameBinaryContentAs(figures);
        ui.click("#source");
        assertThat(ui.textOf("#source-text")).contains("Subject: [...]").doesNotContain("Harbour", "Friday");
        ui.robot.interact(ui.await("#source-text").getScene().getWindow()::hide);

        ui.click("#reply");
        assertThat(ui.textOf("#to")).isEqualTo("Bob <bob@example.test>");
        ui.type("#cc", "bo\n");
        assertThat(ui.textOf("#cc")).isEqualTo("Bob <bob@example.test>, ");
        ui.click("#send");
        assertThat(Files.readString(mail.awaitInbox("bob", 1).get(0)))
                .contains("Subject: [...]")
                .doesNotContain("Friday");
    }

    private void setUpBob() throws Exception {
        String invitation = kdc.invite("bob").toLine();
        open("bob");
        ui.paste("#invitation", invitation.substring(0, 100));
        ui.type("#passphrase", Cli.PASSPHRASE);
        ui.type("#repeated", Cli.PASSPHRASE + "\n");
        ui.await("The invitation is cut short");
        ui.paste("#invitation", invitation);
        ui.click("#submit");
        ui.await("No settings were found for example.test");
        ui.type("#name", "Bob");
        ui.paste("#imap", mail.at("imaps"));
        ui.paste("#smtp", mail.at("smtps"));
        ui.type("#password", MailServer.PASSWORD + "\n");
        ui.await("The certificate of localhost");
        chosenFile = mail.authority();
        ui.click("#authority");
        ui.await("A CA certificate of your own");
        ui.click("#submit");
        ui.await("No mail yet");
    }

    @Test
    void aWholeSessionWorksByKeyboard() throws Exception {
        plant("Earliest", 30, "", "about giraffes");
        plant("Middle", 20, "", "");
        unlockAnn();
        plant("Latest", 10, "", "");
        ui.await("New mail");
        ui.click("Latest");
        ui.await("Not encrypted");
        ui.press(KeyCode.S);
        ui.press(KeyCode.SHIFT, KeyCode.DOWN);
        ui.await("2 mails selected");
        ui.press(KeyCode.DELETE);
        ui.await("Moved 2 mails to Trash");
        await("the deletion", () -> mail.count("ann", "Trash", "ALL") == 2);
        ui.press(KeyCode.CONTROL, KeyCode.Z);
        await(
                "the undoing",
                () -> mail.count("ann", "INBOX", "ALL") == 3 && mail.count("ann", "INBOX", "FLAGGED", "SEEN") == 1);

        ui.press(KeyCode.CONTROL, KeyCode.F);
        ui.robot.write("giraf", 1);
        ui.awaitNo("Middle");
        ui.await("Earliest");
        ui.press(KeyCode.ENTER);
        ui.robot.write("f", 1);
        assertThat(ui.textOf("#search")).isEqualTo("giraff");
        ui.press(KeyCode.ESCAPE);
        ui.await("Middle");

        ui.press(KeyCode.CONTROL, KeyCode.N);
        ui.type("#subject", "Unfinished");
        ui.press(KeyCode.CONTROL, KeyCode.SHIFT, KeyCode.L);
        ui.await("Welcome back");
        assertThat(ui.find("#subject")).isEmpty();

        Stage second = open("ann");
        ui.await("This profile is already open");
        ui.robot.interact(second::close);
        ui.type("#passphrase", Cli.PASSPHRASE + "\n");
        ui.click("Drafts");
        await(
                "the draft's upload",
                () -> mail.count("ann", "Drafts", "ALL") == 1
                        && ann.drafts().stream().noneMatch(OutgoingSummary.class::isInstance));
        ui.await("Up to date");
        ui.click("Unfinished");
        ui.click("#edit");
        assertThat(ui.textOf("#subject")).isEqualTo("Unfinished");
    }

    @Test
    void mailIsFiledThroughTheFolderDialogs() throws Exception {
        plant("Offer", 1, "", "");
        unlockAnn();
        ui.awaitFocus("#list");
        ui.click("#menu");
        ui.click("New folder");
        ui.type("#folder-name", "100%\n");
        ui.await("A folder needs a name, without");
        assertThat(ui.textOf("#folder-name")).isEqualTo("100%");
        ui.shoot("folder-refused");
        ui.paste("#folder-name", "100");
        ui.awaitNo("#form-error");
        ui.type("#folder-name", "Harbour\n");
        ui.awaitNo("#folder-name");
        ui.await("Harbour");

        ui.click("Offer");
        ui.click("#move");
        ui.click("#folder-choice");
        ui.press(KeyCode.ESCAPE);
        ui.awaitNo("#folder-choice");
        ui.click("#move");
        ui.click("#folder-choice");
        Region choice = (Region) ui.await("#folder-choice");
        assertThat(Windows.onUi(() -> choice.getScene().getRoot().minHeight(480)))
                .isGreaterThan(choice.getPrefHeight());
        ui.press(KeyCode.END);
        ui.press(KeyCode.ENTER);
        ui.await("Moved to Harbour");

        ui.paste("#search", "Offer");
        ui.click("Offer");
        ui.click("#archive");
        ui.await("Moved to Archive");
        ui.click("#archive");
        ui.await("Already in Archive");
        ui.press(KeyCode.CONTROL, KeyCode.Z);
        await("the undoing", () -> ann.kept("Harbour").size() == 1);
    }

    @Test
    void mendingTheAccountResumesSending() throws Exception {
        Account good = ann.service().accounts.first();
        ann.service().vault.save(good.withLogin(Account.Login.byPassword(good.address(), "old")));
        ui.showMail(kdc.profile("ann"), dialogs);
        ui.click("#write");
        ui.type("#to", "bob@example.test");
        ui.click("#send");
        ui.await("#problem");

        ui.click("#settings");
        ui.click("#change");
        ui.type("#password", MailServer.PASSWORD + "\n");
        ui.await("The account is saved.");
        mail.awaitInbox("bob", 1);
        ui.click("#back");
        ui.await("Up to date");
        ui.awaitNo("#problem");
    }

    @Test
    void anAccountThatIsSavedAfterTheLockLeavesItShut() throws Exception {
        ui.showMail(kdc.profile("ann"), dialogs);
        ui.click("#settings");
        ui.click("#change");
        ui.type("#name", "Annie");
        Button save = (Button) ui.await("#submit");
        ui.robot.interact(() -> {
            save.fire();
            save.getScene()
                    .getRoot()
                    .fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.L, true, true, false, false));
        });
        await("the end of the saving", () -> Windows.onUi(() -> !save.isDisable()));

        assertThat(ui.find("Welcome back")).isPresent();
    }

    @Test
    void htmlReachesTheWebOnlyWhenAsked() throws Exception {
        List<String> fetched = new CopyOnWriteArrayList<>();
        try (Relay web = new Relay(
                new ServerSocket(0, 8, InetAddress.getLoopbackAddress()),
                client -> fetched.add(
                        new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII)).readLine()))) {
            String site = "http://127.0.0.1:" + web.port();
            plant(
                    "Offer",
                    1,
                    "Content-Type: text/html\n",
                    "<link rel=stylesheet href=" + site + "/sheet><style>p{background:url(" + site + "/style)}</style>"
                            + "<script src=" + site + "/script></script><a href=" + site
                            + "/link style='display:block;height:2000px'>bank.test</a><p><img src=" + site + "/image>");
            unlockAnn();
            ui.click("Offer");
            WebView view = (WebView) ui.await("#html");
            await(
                    "the page",
                    () -> Windows.onUi(() -> view.getEngine().getDocument() != null
                            && view.getEngine()
                                            .getDocument()
                                            .getElementsByTagName("a")
                                            .getLength()
                                    == 1));
            ui.click("#html");
            ui.await("Open a page at 127.0.0.1?");
            ui.click("#yes");
            await("the browser", () -> browsed.equals(List.of(URI.create(site + "/link"))));
            assertThat(fetched).isEmpty();

            ui.click("#remote");
            await("the image", () -> !fetched.isEmpty());
            assertThat(fetched).containsOnly("GET /image HTTP/1.1");
        }
    }

    @Test
    void theSettingsManageTheKeyring() throws Exception {
        KdcClient phone = kdc.client("ann");
        kdc.grants().alias(kdc.address("boss"), kdc.address("ann"));
        chosenFile = Files.writeString(
                folder.resolve("other.realm"),
                MasterKey.generate(Curve.A512, 30, KeyServer.OPTIONS)
                        .withDomains(List.of("other.test"))
                        .realm()
                        .toText());
        unlockAnn();
        ui.click("#settings");
        ui.click("Keys");
        assertThat(ui.textOf("#fingerprint").replace(" ", ""))
                .isEqualTo(kdc.master.realm().id());
        ui.await("An alias of yours");
        ui.click("#revoke");
        ui.click("#yes");
        ui.await("Revoked. Keys already issued");
        assertThatThrownBy(phone::memberStatus).hasMessageContaining("no longer serves");
        Button backUp = (Button) ui.await("#back-up");
        Platform.runLater(backUp::fire);
        ui.type("#backup-passphrase", "backup words");
        ui.type("#backup-repeated", "backup words\n");
        ui.await("Saved as");
        assertThat(folder.resolve("saved pairmail-keys.backup")).isNotEmptyFile();

        ui.click("Other organisations");
        ui.click("#import-file");
        ui.click("#yes");
        ui.await("Mail to other.test is now encrypted");
        ui.click("#back");
        ui.click("#write");
        ui.type("#to", "pat@other.test");
        ui.await("pat@other.test: encrypted for their organisation");
    }
}

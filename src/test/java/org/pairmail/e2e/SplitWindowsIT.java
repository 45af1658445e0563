package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Labeled;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TabPane;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.stage.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.Theme;
import org.pairmail.engine.MailService;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.vault.Profile;
import org.pairmail.kdc.CodeMailer;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.MailEndpoint;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/**
 * Split realms and moves in the narrowest window, where no label may be clipped. It speaks Spanish, whose words are long,
 * unless {@code -Dlanguage} names another. {@code -Ddark=true} is for screenshots.
 */
class SplitWindowsIT extends FakeSplitCase {
    private final Locale before = Locale.getDefault();
    private final DesktopServices services =
            new DesktopServices(FileDialogs.system(), link -> {}, () -> {}, Discovery.usual());
    private Windows ui;
    private MainWindow window;

    @BeforeEach
    void startToolkit() throws Exception {
        ui = new Windows();
        Locale.setDefault(Locale.forLanguageTag(System.getProperty("language", "es")));
    }

    @AfterEach
    void closeWindows() throws Throwable {
        Locale.setDefault(before);
        if (ui != null) {
            ui.close();
            WaitForAsyncUtils.checkException();
        }
    }

    private void openWindow(Profile profile) throws IOException {
        Files.createDirectories(profile.folder());
        Theme.setDark(profile, Boolean.getBoolean("dark"));
        ui.robot.interact(() -> window = new MainWindow(new Stage(), services, 720, 720));
    }

    private void start(Profile profile) throws IOException {
        openWindow(profile);
        ui.robot.interact(() -> window.start(profile));
    }

    private void showMail() throws Exception {
        MailService service = new MailService(vault, new FakeMailServer(clock), this::clientFor);
        service.accounts.save(FakeMailServer.account(ANN));
        openWindow(vault.profile);
        ui.robot.interact(() -> window.showMail(service));
        ui.await("#write");
    }

    private void follow(Invitation link) throws Exception {
        ui.robot.interact(() -> window.open(link.toLine()));
        ui.await("#link-note");
    }

    /** Without waiting for it, since it may open a dialog. */
    private void fire(String button) throws Exception {
        Platform.runLater(((ButtonBase) ui.await(button))::fire);
    }

    private void look(String page, String sign) throws Exception {
        ui.await(sign);
        ui.shoot(Locale.getDefault().getLanguage() + "-" + page);
        // The tabs that do not fit are in their strip's menu.
        List<String> tabs = Windows.onUi(() -> ui.robot.lookup(".tab-label").queryAllAs(Labeled.class).stream()
                .map(tab -> "\"" + tab.getText() + "\" (#null) sticks out")
                .toList());
        assertThat(Windows.onUi(ClippedText::inAllWindows)).as(page).isSubsetOf(tabs);
    }

    private String wordsIn(String id) throws Exception {
        Node part = ui.await(id);
        return Windows.onUi(() -> String.join(
                "\n",
                part.lookupAll(".label").stream()
                        .map(label -> ((Labeled) label).getText())
                        .toList()));
    }

    private void showKeys() throws Exception {
        ui.await("#back");
        ui.robot.interact(() -> {
            TabPane tabs = ui.robot.lookup(".tab-pane").queryAs(TabPane.class);
            tabs.getTabs().stream()
                    .filter(tab -> tab.getId().equals("tab-keys"))
                    .forEach(tabs.getSelectionModel()::select);
        });
    }

    private void scrollKeys(double share) {
        ui.robot.interact(() -> ((ScrollPane) ui.robot
                        .lookup(".tab-pane")
                        .queryAs(TabPane.class)
                        .getSelectionModel()
                        .getSelectedItem()
                        .getContent())
                .setVvalue(share));
    }

    private String mailedCodeOf(RunningHolders.Server holder) throws Exception {
        GreenMail smtp = new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort());
        smtp.start();
        try {
            MailEndpoint relay =
                    new MailEndpoint("127.0.0.1", smtp.getSmtp().getPort(), MailEndpoint.Security.STARTTLS);
            holder.administration()
                    .turnSelfServiceOn(
                            holder.secrets,
                            new CodeMailer(relay, true, "kdc@example.test", "", "", ""),
                            Duration.ofDays(1));
            fire("#ask-code");
            ui.paste("#code-address", ANN);
            ui.paste("#code-server", holder.url.toString());
            fire("#yes");
            ui.await(Messages.of("code.sent", ANN));
            assertThat(smtp.waitForIncomingEmail(60_000, 1)).isTrue();
            return smtp.getReceivedMessages()[0]
                    .getContent()
                    .toString()
                    .replaceFirst("(?s).*\n +([A-Z2-7-]{55}).*", "$1");
        } finally {
            smtp.stop();
        }
    }

    private FakeKeyServer single() {
        singles.add(new FakeKeyServer("example.test"));
        return singles.get(singles.size() - 1);
    }

    @Test
    void aFirstEnrolmentGoesOnAfterARestart() throws Exception {
        try (RunningHolders holders = new RunningHolders(folder.resolve("holders"), 2, 3)) {
            Profile profile = new Profile(folder.resolve("newcomer"), KeyServer.OPTIONS, holders.clock);
            start(profile);
            ui.paste("#invitation", mailedCodeOf(holders.at(1)));
            ui.paste("#passphrase", new String(KeyServer.PASSPHRASE));
            ui.paste("#repeated", new String(KeyServer.PASSPHRASE));
            fire("#submit");
            look("mailed-code", Messages.of("holderCode.question"));
            fire("#yes");

            look("progress", "#accepted-h1");
            ui.awaitFocus("#invitation");
            assertThat(ui.textOf("#invitation")).isEmpty();
            assertThat(List.of(ui.find("#error"), ui.find("#passphrase"))).allMatch(found -> found.isEmpty());

            FxToolkit.cleanupStages();
            start(profile);
            // Not by a key: with no window manager, the display's focus can go with the window that has just closed.
            ui.paste("#passphrase", new String(KeyServer.PASSPHRASE));
            fire("#submit");
            ui.await("#accepted-h1");
            follow(holders.at(3).invite(Address.parse(ANN)));
            look("second-link", "#link-note");
            fire("#submit");
            ui.await(Messages.of("account.title"));
            assertThat(ui.find("#invitation")).isEmpty();
        }
    }

    @Test
    void aMoveToASplitRealmIsAskedAboutOnce() throws Exception {
        FakeKeyServer old = single();
        keyring.enrol(old.invite(Address.parse(ANN)), "laptop");
        List<FakeHolder> realm = found(3, 5);
        showMail();
        follow(realm.get(0).invite());
        fire("#submit");

        look("move", "#confirmed");
        assertThat(ui.find("#yes")).isEmpty();
        assertThat(wordsIn("#move-fingerprints").replaceAll("\\s", ""))
                .contains(
                        old.master.realm().id(),
                        realm.get(0).share.roster().realm().id());
        fire("#confirmed");
        fire("#yes");
        ui.await("#accepted-it");

        follow(realm.get(0).invite());
        fire("#submit");
        assertThat(wordsIn("#error")).isEqualTo(Messages.of("progress.sameHolder"));
        look("same-holder", "#error");
        fire("#back");
        showKeys();
        look("unfinished", "#next-invitation");
        fire("#next-invitation");
        follow(realm.get(1).invite());
        follow(realm.get(4).invite());
        fire("#submit");
        look("moved", Messages.of("moved.title"));
        fire(ButtonType.OK.getText());

        assertThat(ui.textOf("#former-fingerprint").replace(" ", ""))
                .isEqualTo(old.master.realm().id());
        scrollKeys(1);
        look("former", "#former-realm");
    }

    @Test
    void aRefusedInvitationIsAnErrorBesideTheProgress() throws Exception {
        keyring.enrol(single().invite(Address.parse(ANN)), "laptop");
        List<FakeHolder> realm = found(2, 3);
        realm.get(1).down = true;
        showMail();
        follow(invitationsOf(realm.subList(0, 2)));
        fire("#submit");
        fire("#confirmed");
        fire("#yes");

        assertThat(wordsIn("#error")).contains("legal").doesNotContain("notary");
        look("refused", "#accepted-it");

        fire("#start-over");
        look("start-over", "#yes");
        fire("#yes");
        ui.awaitNo("#accepted-it");
        MailCase.await("it is forgotten", () -> keyring.unfinishedEnrolments().isEmpty());
    }

    @Test
    void leavingASplitRealmUnannouncedTakesAReset() throws Exception {
        enrolled(2, 3);
        showMail();
        Invitation invitation = single().invite(Address.parse(ANN));
        follow(invitation);
        fire("#submit");
        fire("#confirmed");
        look("reset", "#gone");
        assertThat(ui.find("#yes")).isEmpty();

        // With no window manager, a real key may go to the window behind.
        Node inDialog = ui.await("#gone");
        ui.robot.interact(() -> inDialog.fireEvent(
                new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.ESCAPE, false, false, false, false)));
        ui.awaitNo("#gone");
        assertThat(keyring.formerMemberships()).isEmpty();

        fire("#submit");
        fire("#confirmed");
        fire("#gone");
        fire("#yes");
        ui.await(Messages.of("moved.title"));
        fire(ButtonType.OK.getText());
        assertThat(membership().realmId()).isEqualTo(invitation.realmId());
    }

    @Test
    void theWindowTellsOfAnAdministratorsInvitation() throws Exception {
        enrolled(2, 3).forEach(holder -> holder.says.add("invited-at 1800000000"));
        membership().refresh();
        showMail();

        assertThat(wordsIn("#invited")).contains("2027");
        look("invited", "#invited");
        assertThat(keyring.renew()).extracting(Failure::code).containsExactly(ErrorCode.NEW_INVITATION);
    }

    @Test
    void theWindowNamesEachHoldersTrouble() throws Exception {
        List<FakeHolder> realm = enrolled(3, 5);
        realm.forEach(holder -> holder.says.addAll(List.of("successor " + "ab".repeat(32), "move due")));
        realm.subList(0, 2).forEach(holder -> holder.says.add("admitted-by mail"));
        realm.get(0).idsByCredential.put("a stranger's", "0123456789abcdef");
        realm.get(2).lying = true;
        realm.get(4).down = true;
        membership().refresh();
        holders().probe();
        showMail();

        assertThat(wordsIn("#liar")).contains("notary");
        look("notices", "#move-due");
        assertThat(ui.find("#problem")).isEmpty();

        fire("#show-holders");
        assertThat(wordsIn("#shared-proof")).contains("it, legal");
        assertThat(wordsIn("#lied")).contains("notary");
        assertThat(List.of(ui.textOf("#holder-it"), ui.textOf("#holder-notary"), ui.textOf("#holder-union")))
                .containsExactly(
                        Messages.of("holders.serving"), Messages.of("holders.failing"), Messages.of("holders.silent"));
        assertThat(wordsIn("#only-at")).isEqualTo(Messages.of("holders.onlyAt", "it"));
        look("holders", "#holders");
        scrollKeys(0.8);
        look("devices", "#only-at");
        fire("#invite");
        assertThat(Invitation.parse(ui.textOf("#new-invitation")).parts()).hasSize(4);
        look("invite", "#new-invitation");
        fire("#no");

        fire("#revoke");
        fire("#yes");
        assertThat(wordsIn("#news")).contains(Messages.of("said.revocationSpreads", 1, 5, "(it)", 3));
        ui.awaitNo("#only-at");
    }

    @Test
    void aDisputedRecipientIsOfferedNoPlainText() throws Exception {
        List<FakeHolder> realm = enrolled(2, 3);
        realm.get(0).says.add("domain new.test");
        realm.get(1).down = true;
        membership().refresh();
        showMail();
        fire("#write");
        ui.paste("#to", "bob@new.test, dave@elsewhere.test");
        ui.paste("#subject", "Offer");
        assertThat(wordsIn("#disputed")).contains("bob@new.test");
        assertThat(ui.find("#all-plain")).isEmpty();

        fire("#send");
        look("disputed", Messages.of("composer.notSent", "").strip());
        assertThat(ui.find("#yes")).isEmpty();
    }

    @Test
    void oneKeyServerShowsNothingOfHolders() throws Exception {
        keyring.enrol(single().invite(Address.parse(ANN)), "laptop");
        showMail();
        fire("#settings");
        showKeys();
        look("single", "#invite");
        for (String id : List.of("#holders", "#progress", "#former-realm")) {
            assertThat(ui.find(id)).as(id).isEmpty();
        }
    }
}

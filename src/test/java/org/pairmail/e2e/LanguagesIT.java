package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TreeSet;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.Dialogs;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.Theme;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.rules.Condition;
import org.testfx.api.FxToolkit;

/**
 * Walks through the windows in each language, and measures their words. {@code -Dlanguages=de,fr} picks some. Menus and
 * forms are measured in Spanish, whose words are long. With {@code -Dthorough=true} they are in each language, and
 * so is every question.
 */
class LanguagesIT extends WindowCase {
    private static final boolean THOROUGH = Boolean.getBoolean("thorough");

    private final Locale before = Locale.getDefault();
    private final DesktopServices services =
            new DesktopServices(FileDialogs.system(), link -> {}, () -> {}, Discovery.usual());
    private final List<String> clipped = new ArrayList<>();

    @AfterEach
    void restoreLocale() {
        Locale.setDefault(before);
    }

    /** A factory, so that the servers start once. */
    @TestFactory
    Stream<DynamicTest> noLabelIsClipped() throws Exception {
        ann.send(Draft.of("ann@example.test", "Harbour", "Sign on Friday."));
        plant("Unread", 5, "", "");
        String zoe = "zoe@elsewhere.test";
        mail.plant(
                "ann",
                Meetings.mail(
                        zoe, "Meeting", Meetings.calendar("REQUEST", zoe, 0, "RRULE:FREQ=MONTHLY;BYDAY=2TU;COUNT=6\n")),
                Instant.now());
        mail.awaitInbox("ann", 3);
        ann.sync();
        return Stream.of(System.getProperty("languages", "en,de,fr,es,zh-CN").split(",", -1))
                .map(language -> dynamicTest(language, () -> {
                    Locale.setDefault(Locale.forLanguageTag(language));
                    clipped.clear();
                    try {
                        walk();
                    } finally {
                        FxToolkit.cleanupStages();
                    }
                    assertThat(clipped).isEmpty();
                }));
    }

    private void walk() throws Exception {
        ui.robot.interact(() -> new MainWindow(new Stage(), services).start(kdc.profile("newcomer")));
        measure("invitation", "#invitation");
        FxToolkit.cleanupStages();

        ui.showMail(kdc.profile("ann"), FileDialogs.system());
        ui.click("Harbour");
        assertThat(ui.textOf("#status")).isEqualTo(Messages.of("status.VERIFIED"));
        measure("mail", "#status");
        for (int width : List.of(1180, 1000)) {
            resize("#menu", width);
            measure("mail-" + width, "#status");
        }
        ui.click("Meeting");
        measure("event", "#answer-ACCEPTED");
        organise();
        addressBook();
        compose();
        if (THOROUGH || Locale.getDefault().getLanguage().equals("es")) {
            menusAndForms();
        }
        if (THOROUGH) {
            questions();
            narrowWindow();
            doctor();
        }
        settings();
    }

    private void menusAndForms() throws Exception {
        menu("#menu");
        menu("#sort");
        for (String action : List.of("move", "new-folder", "run-rules")) {
            choose(action);
            dialog(action);
        }
        ui.paste("#search", "form:bob");
        ui.await("#save-search");
        measure("bad-search", "#search");
        choose("save-search");
        dialog("save-search");
        ui.paste("#search", "Friday in:\"" + Messages.of("folder.INBOX") + "\"");
        ui.click("Harbour");
        ui.awaitNo("Meeting");
        ui.paste("#search", "");
        fire("#write");
        ui.paste("#to", "dave@elsewhere.test");
        measure("outsider", "#all-plain");
        menu("#templates");
        menu("#writing-options");
        fire("#send-later");
        dialog("later");
        fire("#discard");
        fire("#yes");
        ui.awaitNo("#to");
        fire("#settings");
        for (String button : List.of("back-up", "import-url", "change-passphrase")) {
            ui.await("#back");
            Platform.runLater(Windows.onUi(() -> ui.robot.lookup("#" + button).queryAs(ButtonBase.class))::fire);
            dialog(button);
        }
        fire("#back");
    }

    private void menu(String id) throws Exception {
        MenuButton button = (MenuButton) ui.await(id);
        ui.robot.interact(button::show);
        awaitMenus(1);
        measure(id.substring(1), id);
        for (MenuItem item : List.copyOf(button.getItems())) {
            if (item instanceof Menu inner && !inner.isDisable()) {
                ui.robot.interact(() -> inner.getStyleableNode().fireEvent(pointerEnters()));
                awaitMenus(2);
                measure(id.substring(1) + "-" + button.getItems().indexOf(item), id);
                ui.robot.interact(inner::hide);
                awaitMenus(1);
            }
        }
        ui.robot.interact(button::hide);
    }

    /** With no window manager, the real pointer may meet another window in front of the menu. */
    private static MouseEvent pointerEnters() {
        return new MouseEvent(
                MouseEvent.MOUSE_ENTERED,
                0,
                0,
                0,
                0,
                MouseButton.NONE,
                0,
                false,
                false,
                false,
                false,
                false,
                false,
                false,
                true,
                false,
                false,
                null);
    }

    private static void awaitMenus(int count) throws Exception {
        await(
                count + " open menus",
                () -> Windows.onUi(() -> Window.getWindows().stream()
                                .filter(ContextMenu.class::isInstance)
                                .count()
                        == count));
    }

    private void dialog(String name) throws Exception {
        measure(name, "#no");
        fire("#no");
        ui.awaitNo("#no");
    }

    /** With a number for each value, since some messages choose by it. */
    private void questions() throws Exception {
        Properties english = new Properties();
        try (InputStream bundle = Messages.class.getResourceAsStream("messages.properties")) {
            english.load(bundle);
        }
        Window main = ui.await("#menu").getScene().getWindow();
        for (String key : new TreeSet<>(english.stringPropertyNames())) {
            if (key.endsWith(".question")) {
                String name = key.replace(".question", "");
                Platform.runLater(() -> Dialogs.confirm(main, name, false, 2, 2, 2));
                ui.await("#no");
                Windows.onUi(ClippedText::inAllWindows).forEach(text -> clipped.add(name + ": " + text));
                fire("#no");
                ui.awaitNo("#no");
            }
        }
    }

    /** In so little room, a sender may be cut. */
    private void narrowWindow() throws Exception {
        resize("#menu", 720);
        for (boolean dark : List.of(true, false)) {
            Theme.setDark(kdc.profile("ann"), dark);
            ui.click("Meeting");
            ui.await("#answer-ACCEPTED");
            measure(dark ? "narrow-dark" : "narrow", "#menu");
            clipped.removeIf(text -> text.startsWith("narrow") && (text.contains("@") || text.contains("Zoe")));
        }
        resize("#menu", 1000);
    }

    private void doctor() throws Exception {
        fire("#settings");
        ui.await("#back");
        Platform.runLater(Windows.onUi(() -> ui.robot.lookup("#doctor").queryAs(ButtonBase.class))::fire);
        measure("doctor", "#verdict");
        fire("#back");
        ui.awaitNo("#verdict");
        if (ui.find("#menu").isEmpty()) {
            fire("#back");
        }
    }

    private void organise() throws Exception {
        choose("tag");
        measure("tag", "#tag-filter");
        fire("#no");
        ui.awaitNo("#tag-filter");
        choose("import");
        measure("import", "#import-seal");
        fire("#back");
    }

    private void addressBook() throws Exception {
        fire("#contacts");
        measure("contacts", "#new-contact");
        fire("#new-contact");
        measure("contact", "#contact-name");
        ui.robot.interact(ui.await("#contact-name").getScene().getWindow()::hide);
    }

    private void choose(String action) throws Exception {
        MenuButton menu = (MenuButton) ui.await("#menu");
        Platform.runLater(menu.getItems().stream()
                .flatMap(item -> item instanceof Menu inner ? inner.getItems().stream() : Stream.of(item))
                .filter(item -> ("menu-" + action).equals(item.getId()))
                .findFirst()
                .orElseThrow()::fire);
    }

    private void compose() throws Exception {
        fire("#write");
        measure("composer", "#to");
        ui.paste("#to", "ann@example.test, dave@elsewhere.test");
        fire("#send");
        measure("plain", "#yes");
        fire("#no");
        fire("#discard");
        fire("#yes");
        ui.awaitNo("#to");
    }

    private void settings() throws Exception {
        fire("#settings");
        ui.await("#add-account");
        TabPane tabs = Windows.onUi(() -> ui.robot.lookup(".tab-pane").queryAs(TabPane.class));
        for (Tab tab : List.copyOf(tabs.getTabs())) {
            ui.robot.interact(() -> tabs.getSelectionModel().select(tab));
            measure(tab.getId(), "#back");
        }
        ui.robot.interact(() -> tabs.getTabs().stream()
                .filter(tab -> tab.getId().equals("tab-rules"))
                .forEach(tabs.getSelectionModel()::select));
        fire("#new-rule");
        measure("rule", "#rule-value");
        // "lacks", whose negation must never be cut off.
        pick("#rule-field", Condition.Field.SUBJECT.ordinal());
        pick("#rule-test", 1);
        measure("rule-lacks", "#rule-value");
        pick("#rule-field", Condition.Field.STATUS.ordinal());
        pick("#rule-status", Condition.STATUSES.indexOf(Protection.Level.UNVERIFIED));
        measure("rule-status", "#rule-status");
        fire("#back");
        ui.awaitNo("#rule-status");
        ui.robot.interact(() -> tabs.getSelectionModel().selectFirst());
        resize("#back", 720);
        ui.await("#change");
        ui.shoot(Locale.getDefault().getLanguage() + "-narrow-settings");
        await(
                "all tabs fit",
                () -> Windows.onUi(() -> !tabs.lookup(".control-buttons-tab").isVisible()));
        resize("#back", 1000);
        fire("#change");
        measure("account", "#imap");
    }

    private void pick(String box, int place) throws Exception {
        ComboBox<?> found = (ComboBox<?>) ui.await(box);
        ui.robot.interact(() -> found.getSelectionModel().select(place));
    }

    private void resize(String sign, int width) throws Exception {
        Scene scene = ui.await(sign).getScene();
        ui.robot.interact(() -> {
            ((Stage) scene.getWindow()).setMinWidth(0);
            scene.getWindow().setWidth(width);
        });
        await("the new width", () -> Windows.onUi(() -> Math.abs(scene.getWidth() - width) < 30));
    }

    /** Without waiting for it, since it may open a dialog. */
    private void fire(String button) throws Exception {
        ButtonBase found = (ButtonBase) ui.await(button);
        Platform.runLater(found::fire);
    }

    private void measure(String page, String sign) throws Exception {
        ui.await(sign);
        Windows.onUi(ClippedText::inAllWindows).forEach(text -> clipped.add(page + ": " + text));
        ui.shoot(Locale.getDefault().getLanguage() + "-" + page);
    }
}

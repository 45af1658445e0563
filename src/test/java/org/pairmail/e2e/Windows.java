package org.pairmail.e2e;

import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.control.Labeled;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.robot.Robot;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.fxmisc.richtext.GenericStyledArea;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.LinuxFonts;
import org.pairmail.engine.MailService;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.vault.Profile;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** Works the app's windows with the mouse and the keyboard. */
final class Windows implements AutoCloseable {
    private static boolean fontsPrepared;

    final FxRobot robot = new FxRobot();

    Windows() throws Exception {
        Needs.library("libpangoft2-1.0.so", "libpangoft2-1.0-0");
        if (!Boolean.getBoolean("testfx.headless")) {
            Needs.library("libgtk-3.so", "libgtk-3-0");
            Needs.library("libXtst.so", "libxtst6");
        }
        prepareFonts();
        FxToolkit.registerPrimaryStage();
    }

    /** As the app does at its start. Chinese would otherwise be drawn, and measured, as narrow boxes. */
    private static synchronized void prepareFonts() {
        if (!fontsPrepared) {
            fontsPrepared = true;
            LinuxFonts.prepare();
        }
    }

    /** Past the unlocking. */
    void showMail(Profile profile, FileDialogs dialogs) throws Exception {
        MailService service = MailService.unlock(profile, KeyServer.PASSPHRASE);
        robot.interact(
                () -> new MainWindow(new Stage(), new DesktopServices(dialogs, link -> {}, () -> {}, Discovery.usual()))
                        .showMail(service));
    }

    void type(String field, String text) throws Exception {
        Node control = await(field);
        // Not by a click, since a notice that appears meanwhile would move the field.
        robot.interact(() -> {
            control.getScene().getWindow().requestFocus();
            control.requestFocus();
        });
        // Each key costs the robot some frames, so only the last few are pressed.
        int pasted = Math.max(0, text.strip().length() - 2);
        robot.interact(() -> setText(control, text.substring(0, pasted)));
        robot.targetWindow(control).write(text.strip().substring(pasted), 1);

        if (text.endsWith("\n")) {
            // Sent to the field as the letters are, since a display may not have given a new window the keyboard yet.
            robot.interact(() -> control.fireEvent(
                    new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.ENTER, false, false, false, false)));
        }
    }

    void paste(String field, String text) throws Exception {
        Node control = await(field);
        robot.interact(() -> setText(control, text));
    }

    private static void setText(Node control, String text) {
        if (control instanceof GenericStyledArea<?, ?, ?> area) {
            area.replaceText(text);
        } else {
            ((TextInputControl) control).setText(text);
            ((TextInputControl) control).end();
        }
    }

    /** By its place, since a list makes its labels anew whenever it changes. */
    void click(String selectorOrText) throws Exception {
        Point2D place = centreOf(selectorOrText);
        Point2D pointer;
        // A notice that appears while the pointer travels may move the control.
        do {
            pointer = place;
            robot.moveTo(pointer);
            place = centreOf(selectorOrText);
        } while (!place.equals(pointer));
        robot.clickOn(MouseButton.PRIMARY);
    }

    private Point2D centreOf(String selectorOrText) throws Exception {
        Node node = await(selectorOrText);
        Bounds place = onUi(() -> {
            if (node.getScene() == null) {
                return null;
            }
            // Without a window manager nothing else gives a window the focus.
            node.getScene().getWindow().requestFocus();
            return node.localToScreen(node.getLayoutBounds());
        });
        if (place == null) {
            return centreOf(selectorOrText);
        }
        WaitForAsyncUtils.waitForFxEvents();
        return new Point2D(place.getCenterX(), place.getCenterY());
    }

    /** Saves each open window for a person to look at, if the property {@code shots} names a folder. */
    void shoot(String name) throws Exception {
        List<Window> windows = System.getProperty("shots") == null ? List.of() : robot.listWindows();
        for (int i = 0; i < windows.size(); i++) {
            Window window = windows.get(i);
            javafx.scene.image.Image image = onUi(() -> window.getScene().snapshot(null));
            java.awt.image.BufferedImage copy = new java.awt.image.BufferedImage(
                    (int) image.getWidth(), (int) image.getHeight(), java.awt.image.BufferedImage.TYPE_INT_RGB);
            for (int pixel = 0; pixel < copy.getWidth() * copy.getHeight(); pixel++) {
                copy.setRGB(
                        pixel % copy.getWidth(),
                        pixel / copy.getWidth(),
                        image.getPixelReader().getArgb(pixel % copy.getWidth(), pixel / copy.getWidth()));
            }
            javax.imageio.ImageIO.write(copy, "png", new File(System.getProperty("shots"), name + i + ".png"));
        }
    }

    /** Down and up with no wait between: on a busy machine, the display would repeat a key that is held. */
    void press(KeyCode... keys) {
        robot.interact(() -> {
            Robot keyboard = new Robot();
            List.of(keys).forEach(keyboard::keyPress);
            for (int i = keys.length - 1; i >= 0; i--) {
                keyboard.keyRelease(keys[i]);
            }
        });
    }

    String textOf(String selector) throws Exception {
        Node node = await(selector);
        if (node instanceof GenericStyledArea<?, ?, ?> area) {
            return onUi(area::getText);
        }
        return node instanceof Labeled labeled ? labeled.getText() : ((TextInputControl) node).getText();
    }

    /** An id after #, or else the start of a label. */
    Node await(String what) throws Exception {
        try {
            MailCase.await(what + " appears", () -> find(what).isPresent());
        } catch (AssertionError absent) {
            throw new AssertionError(what + " does not appear among " + shownLabels(), absent);
        }
        WaitForAsyncUtils.waitForFxEvents();
        Optional<Node> found = find(what);
        return found.isPresent() ? found.get() : await(what);
    }

    void awaitFocus(String what) throws Exception {
        Node node = await(what);
        MailCase.await(
                what + " has the focus",
                () -> onUi(() -> node.equals(node.getScene().getFocusOwner())));
    }

    void awaitNo(String what) throws Exception {
        MailCase.await(what + " goes", () -> find(what).isEmpty());
    }

    Optional<Node> find(String what) throws Exception {
        Predicate<Node> wanted = node -> what.startsWith("#")
                ? what.substring(1).equals(node.getId())
                : node instanceof Labeled label
                        && String.valueOf(label.getText()).startsWith(what);
        return onUi(() -> robot.lookup(wanted.and(node -> isShown(node)
                        && !node.isDisabled()
                        && node.getLayoutBounds().getWidth() > 0))
                .tryQuery());
    }

    private List<String> shownLabels() throws Exception {
        return onUi(() ->
                robot.lookup((Node node) -> node instanceof Labeled && isShown(node)).queryAllAs(Labeled.class).stream()
                        .map(Labeled::getText)
                        .toList());
    }

    static <T> T onUi(Callable<T> work) throws Exception {
        return WaitForAsyncUtils.asyncFx(work).get();
    }

    private static boolean isShown(Node node) {
        return node == null || (node.isVisible() && isShown(node.getParent()));
    }

    @Override
    public void close() throws Exception {
        FxToolkit.cleanupStages();
    }
}

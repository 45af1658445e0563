package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javafx.scene.Node;
import javafx.scene.control.Labeled;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.mailclient.ui.FileDialogs;
import org.pairmail.mailclient.ui.MainWindow;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** Sets up, writes and reads through the real windows, over Postfix and Dovecot. */
class DesktopIT {
    @TempDir
    Path folder;

    private MailServer mail;
    private KeyServer kdc;
    private FxRobot robot;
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

    @BeforeEach
    void start() throws Exception {
        Needs.library("libpangoft2-1.0.so", "libpangoft2-1.0-0");
        if (!Boolean.getBoolean("testfx.headless")) {
            Needs.library("libgtk-3.so", "libgtk-3-0");
            Needs.library("libXtst.so", "libxtst6");
        }
        mail = new MailServer();
        kdc = new KeyServer(folder);
        FxToolkit.registerPrimaryStage();
        robot = new FxRobot();
    }

    @AfterEach
    void stop() throws Exception {
        if (mail != null) {
            kdc.close();
            mail.close();
            FxToolkit.cleanupStages();
        }
    }

    @Test
    void annSetsUpAndWritesAndBobUnlocksReadsAndReplies() throws Exception {
        kdc.enrol("bob", mail).close();
        setUpAnn();
        Path figures = Files.writeString(folder.resolve("year_figures.csv"), "land,900000");

        click("#write");
        type("#to", "Bob@example.test");
        type("#cc", "carol@example.test");
        type("#bcc", "dave@elsewhere.test");
        type("#subject", "Harbour");
        type("#body", "Sign on Friday.");
        chosenFile = figures;
        click("#attach");
        click("#send");
        awaitText("Not sent. Mail to dave@elsewhere.test cannot be encrypted");
        type("#bcc", "dave@example.test");
        click("#send");
        awaitText("Sent, encrypted.");
        click("#SENT");
        click(awaitText("Harbour"));
        awaitText("Encrypted, sender verified");
        assertThat(textOf("#header-Bcc")).isEqualTo("dave@example.test");
        FxToolkit.cleanupStages();
        for (String name : List.of("bob", "carol", "dave")) {
            mail.awaitInbox(name, 1);
        }

        open("bob");
        type("#passphrase", "wrong horse\n");
        awaitText("That passphrase does not open the vault");
        type("#passphrase", Cli.PASSPHRASE + "\n");
        click(awaitText("Harbour"));
        assertThat(textOf("#status")).isEqualTo("Encrypted, sender verified");
        assertThat(textOf("#header-From")).isEqualTo("Ann <ann@example.test>");
        assertThat(textOf("#text")).isEqualTo("Sign on Friday.");
        assertThat(robot.lookup("#header-Bcc").tryQuery()).isEmpty();
        click(awaitText("year_figures.csv"));
        awaitText("Saved as");
        assertThat(folder.resolve("saved year_figures.csv")).hasSameBinaryContentAs(figures);

        click("#source");
        assertThat(textOf("#source-text")).contains("Subject: [...]").doesNotContain("Harbour", "Friday");
        robot.interact(await("#source-text").getScene().getWindow()::hide);

        click("#reply");
        assertThat(textOf("#to")).isEqualTo("Ann <ann@example.test>");
        click("#send");
        assertThat(Files.readString(mail.awaitInbox("ann", 1).get(0)))
                .contains("Subject: [...]")
                .doesNotContain("Friday");
    }

    private void setUpAnn() throws Exception {
        String invitation = kdc.invite("ann").toLine();
        open("ann");
        paste("#invitation", invitation.substring(0, 100));
        type("#passphrase", Cli.PASSPHRASE);
        type("#repeated", Cli.PASSPHRASE + "\n");
        awaitText("The invitation is cut short");
        paste("#invitation", invitation);
        click("#submit");

        type("#name", "Ann");
        paste("#imap", mail.at("imaps"));
        paste("#smtp", mail.at("smtps"));
        type("#password", MailServer.PASSWORD + "\n");
        awaitText("The certificate of localhost");
        chosenFile = mail.authority();
        click("#authority");
        awaitText("A CA certificate of your own");
        click("#submit");
        awaitText("No mail yet");
    }

    private void open(String name) {
        robot.interact(() -> new MainWindow(new Stage(), dialogs).start(kdc.profile(name)));
    }

    private void type(String field, String text) throws Exception {
        TextInputControl control = (TextInputControl) await(field);
        click(control);
        robot.interact(control::selectAll);
        robot.targetWindow(control).write(text.strip(), 1);
        if (text.endsWith("\n")) {
            robot.type(KeyCode.ENTER);
        }
    }

    private void paste(String field, String text) throws Exception {
        TextInputControl control = (TextInputControl) await(field);
        robot.interact(() -> control.setText(text));
    }

    private void click(String selector) throws Exception {
        click(await(selector));
    }

    private void click(Node node) {
        // Without a window manager nothing else gives a window the focus.
        robot.interact(node.getScene().getWindow()::requestFocus);
        WaitForAsyncUtils.waitForFxEvents();
        robot.clickOn(node);
    }

    private String textOf(String selector) throws Exception {
        Node node = await(selector);
        return node instanceof Labeled labeled ? labeled.getText() : ((TextInputControl) node).getText();
    }

    private Node awaitText(String start) throws Exception {
        return await(
                start,
                node -> node instanceof Labeled label
                        && String.valueOf(label.getText()).startsWith(start));
    }

    private Node await(String selector) throws Exception {
        return await(selector, node -> selector.substring(1).equals(node.getId()));
    }

    private Node await(String what, Predicate<Node> wanted) throws Exception {
        for (int attempt = 0; attempt < 600; attempt++) {
            Optional<Node> found = WaitForAsyncUtils.asyncFx(() -> robot.lookup(wanted)
                            .match((Predicate<Node>) node -> isShown(node)
                                    && !node.isDisabled()
                                    && node.getLayoutBounds().getWidth() > 0)
                            .tryQuery())
                    .get();
            if (found.isPresent()) {
                return found.get();
            }
            Thread.sleep(100);
        }
        throw new AssertionError(what + " did not appear");
    }

    private static boolean isShown(Node node) {
        return node == null || (node.isVisible() && isShown(node.getParent()));
    }
}

package org.pairmail.mailclient.ui;

import atlantafx.base.theme.PrimerLight;
import java.time.Duration;
import javafx.application.Application;
import javafx.geometry.Rectangle2D;
import javafx.scene.Parent;
import javafx.scene.layout.StackPane;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Profile;

/** One profile's window. It leads through unlocking and set-up to the mail. */
public final class MainWindow {
    private static final Duration USUAL_POLL = Duration.ofSeconds(20);

    private final Stage stage;
    private final FileDialogs dialogs;
    private Runnable stopPolling = () -> {};

    public MainWindow(Stage stage, FileDialogs dialogs) {
        this(stage, dialogs, 1080, 720);
    }

    public MainWindow(Stage stage, FileDialogs dialogs, double width, double height) {
        this.stage = stage;
        this.dialogs = dialogs;
        Application.setUserAgentStylesheet(new PrimerLight().getUserAgentStylesheet());
        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        Controls.furnish(
                stage, new StackPane(), Math.min(width, screen.getWidth()), Math.min(height, screen.getHeight() - 40));
        stage.setTitle(Words.of("app.name"));

        stage.addEventHandler(WindowEvent.WINDOW_HIDDEN, event -> stopPolling.run());
    }

    public void start(Profile profile) {
        show(
                profile.hasVault()
                        ? SetupPages.unlock(profile, this::continueWith)
                        : SetupPages.firstInvitation(profile, this::continueWith));
    }

    private void continueWith(MailService service) {
        if (service.address().isEmpty()) {
            show(SetupPages.invitation(service, this::continueWith));
        } else if (service.account().isEmpty()) {
            show(new AccountPage(service, dialogs, this::continueWith).root());
        } else {
            showMail(service, USUAL_POLL);
        }
    }

    /** For a service that is enrolled and has its account. */
    public void showMail(MailService service, Duration poll) {
        MailModel model = new MailModel(service);
        Runnable settings = () -> show(new AccountPage(service, dialogs, changed -> showMail(changed, poll)).root());
        stage.setTitle(Words.of("app.titleFor", service.address().orElseThrow()));
        show(new MailView(model, dialogs, settings).root());
        stopPolling = model.poll(poll);
    }

    private void show(Parent page) {
        stopPolling.run();
        stage.getScene().setRoot(page);
        stage.show();
    }
}

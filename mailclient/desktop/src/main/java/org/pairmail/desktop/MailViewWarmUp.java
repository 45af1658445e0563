package org.pairmail.desktop;

import java.util.Arrays;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;
import org.pairmail.desktop.compose.Composers;
import org.pairmail.desktop.controls.Action;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.settings.SettingsPage;
import org.pairmail.engine.SampleProfile;
import org.pairmail.engine.WarmUp;
import org.pairmail.engine.vault.Profile;

/**
 * Draws the main page with made-up mail, where nobody sees it, while the passphrase is typed. The first time takes several times as
 * long as the second. It goes in steps, between which the UI thread takes the user's keys.
 */
final class MailViewWarmUp {
    /** The first loads the code, and the others have it compiled. */
    private static final int ROUNDS = 3;

    private final BackgroundExecutor background = BackgroundExecutor.inOrder();
    private final Scene like;
    private final DesktopServices services;
    private final Action lock;
    private @Nullable SampleProfile sample;
    private boolean submitted;
    private boolean stopped;

    MailViewWarmUp(Scene like, DesktopServices services, Action lock) {
        this.like = like;
        this.services = services;
        this.lock = lock;
    }

    /** Trouble only ends it. The real page meets the same, and reports it. */
    void start(Profile real) {
        WarmUp.inBackground(WarmUp.VAULT, WarmUp.STORE, WarmUp.NAMES);
        background.run(
                () -> new SampleProfile(real),
                made -> {
                    sample = made;
                    if (stopped) {
                        stop();
                    } else {
                        draw(made, 1);
                    }
                },
                problem -> {});
    }

    private void draw(SampleProfile made, int round) {
        Stage unseen = new Stage();
        Controls.furnish(unseen, new StackPane(), like.getWidth(), like.getHeight());
        MailModel mail = new MailModel(made.service, services, unseen, lock, Composers::new);
        Scene scene = unseen.getScene();
        scene.setRoot(new MailView(mail, new SettingsPage(mail, page -> {})).root());
        inSteps(scene.getRoot()::applyCss, scene.getRoot()::layout, () -> load(made, mail, round));
        mail.rows.addListener((property, before, now) ->
                inSteps(scene.getRoot()::layout, () -> scene.snapshot(null), () -> after(made, round)));
    }

    private void load(SampleProfile made, MailModel mail, int round) {
        if (submitted) {
            stop();
        } else if (round == 1) {
            background.act(made::fill, mail::reload, problem -> stop());
        } else {
            mail.reload();
        }
    }

    private void after(SampleProfile made, int round) {
        if (submitted || round == ROUNDS) {
            stop();
            return;
        }
        if (round == 1) {
            WarmUp.inBackground(WarmUp.ARGON2, WarmUp.CURVE, WarmUp.NETWORK);
        }
        draw(made, round + 1);
    }

    /** Nothing more is begun, since it would take a core from Argon2id. */
    void noteSubmitted() {
        submitted = true;
    }

    private void inSteps(Runnable... steps) {
        Platform.runLater(() -> {
            if (!stopped && steps.length > 0) {
                steps[0].run();
                inSteps(Arrays.copyOfRange(steps, 1, steps.length));
            }
        });
    }

    /** At any time, also again. */
    void stop() {
        stopped = true;
        if (sample != null) {
            background.act(sample::close, () -> {}, problem -> {});
            sample = null;
        }
    }
}

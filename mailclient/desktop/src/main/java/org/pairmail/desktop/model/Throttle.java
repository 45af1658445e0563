package org.pairmail.desktop.model;

import javafx.animation.Animation;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.util.Duration;

/** Runs an action at once, and then at most once in each pause. No call is lost. It is used on the UI thread alone. */
final class Throttle implements Runnable {
    private final PauseTransition pause;
    private final Runnable action;
    private boolean owed;

    Throttle(Duration length, Runnable action) {
        this.action = action;
        pause = new PauseTransition(length);
        pause.setOnFinished(event -> {
            if (owed) {
                Platform.runLater(this);
            }
        });
    }

    @Override
    public void run() {
        owed = pause.getStatus() == Animation.Status.RUNNING;
        if (!owed) {
            pause.playFromStart();
            action.run();
        }
    }
}

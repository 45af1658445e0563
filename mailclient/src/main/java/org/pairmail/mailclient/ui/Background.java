package org.pairmail.mailclient.ui;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javafx.application.Platform;
import org.pairmail.core.internal.support.Failure;

/** Runs slow work away from the UI thread, and hands the result back on it. */
final class Background {
    private static final Executor WORKERS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "pairmail-background");
        thread.setDaemon(true);
        return thread;
    });

    private Background() {}

    /** {@code failed} gets a sentence that is fit to show. */
    static <T> void run(Callable<T> work, Consumer<T> done, Consumer<String> failed) {
        WORKERS.execute(() -> {
            try {
                T result = work.call();
                Platform.runLater(() -> done.accept(result));
            } catch (Exception | OutOfMemoryError e) {
                String sentence = Words.sentence(String.valueOf(Failure.of(e).getMessage()));
                Platform.runLater(() -> failed.accept(sentence));
            }
        });
    }
}

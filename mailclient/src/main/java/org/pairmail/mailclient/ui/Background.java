package org.pairmail.mailclient.ui;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javafx.application.Platform;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.mailclient.mail.Progress;

/** Runs slow work away from the UI thread, and hands the result back on it. */
final class Background {
    private static final ThreadFactory DAEMONS = task -> {
        Thread thread = new Thread(task, "pairmail-background");
        thread.setDaemon(true);
        return thread;
    };

    static final Background ANY_ORDER = new Background(Executors.newCachedThreadPool(DAEMONS));

    private final Executor workers;

    interface Act {
        void run() throws IOException;
    }

    private Background(Executor workers) {
        this.workers = workers;
    }

    /** Each piece of work begins when the one before has ended. */
    static Background inOrder() {
        return new Background(new ThreadPoolExecutor(0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), DAEMONS));
    }

    /** {@code failed} gets a sentence that is fit to show, or an empty one if the user has cancelled. */
    <T> void run(Callable<T> work, Consumer<T> done, Consumer<String> failed) {
        workers.execute(() -> {
            try {
                T result = work.call();
                Platform.runLater(() -> done.accept(result));
            } catch (Exception | OutOfMemoryError | StackOverflowError e) {
                Failure failure = Failure.of(e);
                Platform.runLater(
                        () -> failed.accept(failure.code().equals(Progress.CANCELLED) ? "" : Words.sentence(failure)));
            }
        });
    }

    void act(Act work, Runnable done, Consumer<String> failed) {
        run(
                () -> {
                    work.run();
                    return true;
                },
                finished -> done.run(),
                failed);
    }
}

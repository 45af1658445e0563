package org.pairmail.desktop;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.scene.Scene;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.DiagnosticLog.Event;

/** Tells the diagnostic log how long the user has waited for the window. */
final class WindowTimings {
    private static final long NANOS_BETWEEN_PINGS = TimeUnit.MILLISECONDS.toNanos(10);

    private WindowTimings() {}

    /** {@code then} runs on the UI thread, after the first pulse that has laid the scene out while {@code ready} held. */
    static void onceDrawn(Scene scene, BooleanSupplier ready, Runnable then) {
        scene.addPostLayoutPulseListener(new Runnable() {
            private boolean done;

            @Override
            public void run() {
                if (!done && ready.getAsBoolean()) {
                    done = true;
                    Platform.runLater(() -> {
                        scene.removePostLayoutPulseListener(this);
                        then.run();
                    });
                }
            }
        });
    }

    static void notePassphraseField() {
        long now = System.currentTimeMillis();
        BackgroundExecutor.ANY_ORDER.act(
                () -> DiagnosticLog.note(
                        Event.PASSPHRASE_FIELD_DRAWN_AFTER_MILLISECONDS,
                        now - ManagementFactory.getRuntimeMXBean().getStartTime()),
                () -> {},
                problem -> {});
    }

    static void noteFirstRows(Scene scene, ObservableValue<? extends List<?>> rows, BooleanSupplier closed) {
        onceDrawn(scene, () -> closed.getAsBoolean() || !rows.getValue().isEmpty(), () -> {
            if (!closed.getAsBoolean()) {
                DiagnosticLog.note(Event.LIST_DRAWN_WITH_ROWS, rows.getValue().size());
            }
        });
    }

    /** Notes each stall of the UI thread that is the longest so far. It keeps the processor awake, so it is for {@code --verbose}. */
    static void noteStallsUntil(BooleanSupplier closed) {
        Thread pinger = new Thread(() -> ping(closed), "window-stalls");
        pinger.setDaemon(true);
        pinger.start();
    }

    private static void ping(BooleanSupplier closed) {
        long longest = 0;
        boolean ended = false;
        while (!ended) {
            long sent = System.nanoTime();
            ended = CompletableFuture.supplyAsync(closed::getAsBoolean, Platform::runLater)
                    .join();
            long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sent);
            if (millis > longest) {
                longest = millis;
                DiagnosticLog.note(Event.WINDOW_STALLED_FOR_MILLISECONDS, millis);
            }
            LockSupport.parkNanos(NANOS_BETWEEN_PINGS);
        }
    }
}

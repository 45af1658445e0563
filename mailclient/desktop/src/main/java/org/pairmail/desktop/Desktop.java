package org.pairmail.desktop;

import static java.util.Objects.requireNonNull;

import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import javafx.application.Platform;
import javafx.collections.ListChangeListener;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.Language;
import org.pairmail.desktop.controls.LinuxFonts;
import org.pairmail.engine.CommandServer;
import org.pairmail.engine.vault.Profile;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.IdleMemory;
import org.pairmail.support.LibraryLogs;

/** Starts JavaFX, and waits until the last window has closed. */
public final class Desktop {

    public static final String INVITATION_SCHEME = "pairmail:";

    private Desktop() {}

    /** {@code item} is empty, or as for {@link MainWindow#open}. If the profile is open already, its window gets it. */
    public static void run(Profile profile, String item) throws Failure, InterruptedException {
        if (!SingleInstanceSocket.offer(profile, item)) {
            CompletableFuture<MainWindow> started = new CompletableFuture<>();
            MacOpenEvents.listen(started);
            IdleMemory.keepSmall();
            run(() -> {
                DiagnosticLog.keepIn(profile.logFolder());
                MainWindow window = new MainWindow(new Stage(), DesktopServices.system());
                ServiceLoader.load(CommandServer.class).findFirst().ifPresent(window::serveCommandsWith);
                window.warmUpWhileLocked();
                window.open(item);
                window.start(profile);
                started.complete(window);
            });
        }
    }

    /** {@code openWindows} runs on the UI thread. */
    public static void run(Runnable openWindows) throws Failure, InterruptedException {
        LibraryLogs.silence();
        Language.adopt();
        LinuxFonts.prepare();
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        try {
            Platform.startup(() -> {
                try {
                    openWindows.run();
                    Window.getWindows().addListener((ListChangeListener<Window>) change -> {
                        if (Window.getWindows().isEmpty()) {
                            ended.complete(true);
                        }
                    });
                } catch (RuntimeException | LinkageError e) {
                    ended.completeExceptionally(e);
                }
            });
        } catch (RuntimeException | LinkageError e) {
            throw new Failure(
                    ErrorCode.NO_DISPLAY,
                    "no window can be opened (" + Failure.rootMessage(e)
                            + "); the app needs a display, and on Linux GTK 3. For the commands, see pairmail --help",
                    e);
        }
        try {
            ended.get();
        } catch (ExecutionException e) {
            throw Failure.of(requireNonNull(e.getCause()));
        }
    }
}

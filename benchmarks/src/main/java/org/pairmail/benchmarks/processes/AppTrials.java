package org.pairmail.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.support.PassphraseLock;

/** The app in a real window. It says when it has drawn the passphrase's field and the list. */
final class AppTrials {
    private static final String FIELD_DRAWN = "passphrase field drawn";
    private static final String LIST_DRAWN = "list drawn";
    private static final Pattern STALL = Pattern.compile("window stalled for milliseconds: (\\d+)");
    private static final int ALLOWED_MILLIS_BESIDE_ARGON2 = 300;

    /** A quick typist's time for a passphrase, which no figure counts. */
    private static final int TYPING_MILLIS = 3000;

    private final Workplace place;
    private final Display display;

    AppTrials(Workplace place, Display display) {
        this.place = place;
        this.display = display;
    }

    static double argon2WithAllowance() throws IOException {
        Stopwatch watch = new Stopwatch();
        PassphraseLock.create("vault", Workplace.PASSPHRASE.toCharArray());
        return watch.millis() + ALLOWED_MILLIS_BESIDE_ARGON2;
    }

    /** The passphrase is entered as soon as it can be, so the app gains nothing from the time for typing. */
    double start() throws IOException, InterruptedException {
        Path profile = place.syncedProfile();
        Stopwatch watch = new Stopwatch();
        try (Running app = open(profile, "--verbose")) {
            unlock(app, 0);
            return watch.millis();
        }
    }

    double afterPassphrase() throws IOException, InterruptedException {
        try (Running app = open(place.syncedProfile(), "--verbose")) {
            return unlock(app, TYPING_MILLIS);
        }
    }

    /** Unlocked, and with its list drawn. The caller measures and closes it. */
    Running idling() throws IOException, InterruptedException {
        Path profile = place.syncedProfile();
        // Without --verbose, which keeps the processor awake. The app logs the same in the profile.
        Path logs = profile.resolve("logs");
        if (Files.exists(logs)) {
            PrivateFiles.deleteFolder(logs);
        }
        Running app = open(profile);
        try {
            app.await(FIELD_DRAWN, Duration.ofMillis(50), () -> hasLogged(logs, FIELD_DRAWN));
            display.type(Workplace.PASSPHRASE);
            Thread.sleep(TYPING_MILLIS);
            display.pressReturn();
            app.await(LIST_DRAWN, Duration.ofMillis(50), () -> hasLogged(logs, LIST_DRAWN));
            return app;
        } catch (IOException | InterruptedException e) {
            app.close();
            throw e;
        }
    }

    private static boolean hasLogged(Path logs, String event) throws IOException {
        Path log = logs.resolve("0-0.log");
        return Files.exists(log) && Files.readString(log).contains(event);
    }

    /** From the first rows until the sync has come to rest. */
    double longestStall() throws IOException, InterruptedException {
        Path profile = place.newProfile();
        try (Running app = open(profile, "--verbose")) {
            unlock(app, TYPING_MILLIS);
            app.awaitQuiet();
            return STALL.matcher(app.output())
                    .results()
                    .mapToInt(stall -> Integer.parseInt(stall.group(1)))
                    .max()
                    .orElseThrow(() -> new IOException("the app does not report its stalls"));
        }
    }

    private Running open(Path profile, String... options) throws IOException {
        ProcessBuilder command = display.showing(Workplace.command(profile, "app"));
        command.command().addAll(List.of(options));
        return new Running(command);
    }

    /** Returns the time from the Return key to the list. */
    private double unlock(Running app, int pauseMillis) throws IOException, InterruptedException {
        app.awaitOutput(FIELD_DRAWN);
        display.type(Workplace.PASSPHRASE);
        Thread.sleep(pauseMillis);
        Stopwatch watch = new Stopwatch();
        display.pressReturn();
        app.awaitOutput(LIST_DRAWN);
        return watch.millis();
    }
}

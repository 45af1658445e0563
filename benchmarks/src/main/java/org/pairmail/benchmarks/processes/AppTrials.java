package org.pairmail.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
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

    /** The caller measures and closes it. */
    Running idling() throws IOException, InterruptedException {
        Path profile = place.syncedProfile();
        return new Running(display.showing(Workplace.command(profile, "app")));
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

    private Running open(Path profile, String option) throws IOException {
        ProcessBuilder command = display.showing(Workplace.command(profile, "app", option));
        command.environment().remove("PAIRMAIL_PASSPHRASE");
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

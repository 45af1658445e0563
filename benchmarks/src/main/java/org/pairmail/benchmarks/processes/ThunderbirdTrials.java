package org.pairmail.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.pairmail.benchmarks.RealMailServer;

/** Thunderbird on the same account. It opens no sealed mail, and each doubt is settled in its favour. */
final class ThunderbirdTrials {
    /** Its index takes many minutes. After this long, the time so far counts. */
    private static final Duration LONGEST_FIRST_SYNC = Duration.ofMinutes(1);

    private final Workplace place;
    private Optional<Path> synced = Optional.empty();

    ThunderbirdTrials(Workplace place) {
        this.place = place;
    }

    /** From when the account is added, so without its start. */
    double firstSync() throws IOException, InterruptedException {
        Path home = Files.createTempDirectory(place.scratch, "thunderbird");
        try (Thunderbird thunderbird = new Thunderbird(home, Thunderbird.resource("trials.js"))) {
            thunderbird.step("keepAllMail");
            Stopwatch watch = new Stopwatch();
            addAccount(thunderbird);
            thunderbird.step("indexAll", place.inInbox(), LONGEST_FIRST_SYNC.toMillis());
            return watch.millis();
        }
    }

    /** Until its title names the inbox, which is no later than the list. */
    double start(Display display) throws IOException, InterruptedException {
        ProcessBuilder command = display.showing(Thunderbird.command(syncedHome()));
        Stopwatch watch = new Stopwatch();
        try (Running thunderbird = new Running(command)) {
            thunderbird.await("the inbox", Duration.ofMillis(100), () -> display.hasWindow("^Inbox"));
            return watch.millis();
        }
    }

    /** The caller measures and closes it. */
    Running idling(Display display) throws IOException, InterruptedException {
        return new Running(display.showing(Thunderbird.command(syncedHome())));
    }

    /** It has the headers alone, so that no download or index is left to slow it. */
    private Path syncedHome() throws IOException, InterruptedException {
        if (synced.isEmpty()) {
            Path home = Files.createTempDirectory(place.scratch, "thunderbird");
            try (Thunderbird thunderbird = new Thunderbird(home, Thunderbird.resource("trials.js"))) {
                addAccount(thunderbird);
                thunderbird.step("showInbox", place.inInbox());
                thunderbird.quit();
            }
            synced = Optional.of(home);
        }
        return synced.get();
    }

    private void addAccount(Thunderbird thunderbird) throws IOException {
        Map<String, Object> settings = Map.of(
                "address",
                RealMailServer.ADDRESS,
                "user",
                RealMailServer.ADDRESS,
                "password",
                place.server.account.login().secret(),
                "imapPort",
                place.imapPort(),
                "smtpPort",
                place.server.account.smtp().port(),
                "security",
                "SSL");
        String certificate = Files.readString(place.server.folder.resolve("server.pem"));
        thunderbird.step("addAccount", settings, certificate.replaceAll("-----.*-----|\\s", ""));
    }
}

package org.pairmail.benchmarks.processes;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.benchmarks.Fixtures;
import org.pairmail.benchmarks.OfficeMail;

/** The everyday commands, on a profile that has all mail. Each asks the server too. */
final class MailCommandTrials {
    private static final String SENDER = "@example.test";

    /** A running bridge needs some calls until its code is compiled. */
    private static final int CALLS_TO_WARM_A_BRIDGE = 3;

    private MailCommandTrials() {}

    static List<Double> measure(Trial trial, Workplace place, int samples) throws IOException, InterruptedException {
        Path profile = place.syncedProfile();
        if (trial.program() == Trial.Program.PAIRMAIL) {
            return repeat(trial.work(), place, 0, samples);
        }
        try (Running bridge =
                new Running(Workplace.command(profile, "bridge", "serve", "--imap-port", "0", "--smtp-port", "0"))) {
            bridge.awaitOutput("Listening");
            if (samples > 1) {
                bridge.awaitQuiet();
            }
            return repeat(trial.work(), place, samples > 1 ? CALLS_TO_WARM_A_BRIDGE : 0, samples);
        }
    }

    private static List<Double> repeat(Work work, Workplace place, int warmUps, int samples) throws IOException {
        ProcessBuilder command = Workplace.command(place.syncedProfile(), argumentsFor(work, place));
        String expected = work == Work.SEND ? "" : work == Work.READ ? OfficeMail.RARE_WORD : SENDER;
        List<Double> times = new ArrayList<>();
        while (times.size() < warmUps + samples) {
            times.add(Stopwatch.millisOf(command, expected));
        }
        return times.subList(warmUps, times.size());
    }

    private static String[] argumentsFor(Work work, Workplace place) throws IOException {
        Path text = Files.writeString(place.scratch.resolve("text"), "Shall we meet on Monday?\n");
        return switch (work) {
            case LIST -> new String[] {"list"};
            case SEARCH -> new String[] {"search", OfficeMail.RARE_WORD};
            case READ -> new String[] {"read", idOfAMail(place)};
            default -> new String[] {"send", "--to", Fixtures.person(1), "-s", "Monday", text.toString()};
        };
    }

    private static String idOfAMail(Workplace place) throws IOException {
        String found = Workplace.run(place.syncedProfile(), "search", OfficeMail.RARE_WORD, "--limit=1", "--json");
        return new ObjectMapper()
                .readTree(found.substring(found.indexOf('{')))
                .path("id")
                .asText();
    }

    /** The longest of the lists that run one after another while a first sync does. */
    static double listDuringFirstSync(Workplace place) throws IOException, InterruptedException {
        Path profile = place.newProfile();
        double longest = 0;
        try (Running sync = new Running(Workplace.command(profile, "sync", "--verbose"))) {
            // Otherwise the first list might come first, and begin the sync itself.
            sync.awaitOutput("logged in");
            do {
                longest = Math.max(longest, Stopwatch.millisOf(Workplace.command(profile, "list"), SENDER));
            } while (sync.isAlive());
            sync.finish();
        }
        place.keep(profile);
        return longest;
    }
}

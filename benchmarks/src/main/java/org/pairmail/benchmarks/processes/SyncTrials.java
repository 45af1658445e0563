package org.pairmail.benchmarks.processes;

import static org.pairmail.benchmarks.processes.Stopwatch.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.pairmail.benchmarks.Mbsync;
import org.pairmail.benchmarks.OfficeMail;
import org.pairmail.core.io.PrivateFiles;

/** {@code pairmail sync} and {@code mbsync}, on one account. */
final class SyncTrials {
    private static final Pattern BODIES_OF_A_SESSION = Pattern.compile(" body_count=(\\d+)");
    private static final Pattern LOGIN = Pattern.compile("imap-login: Info: Login:");

    private final Workplace place;
    private Optional<Mbsync> pulled = Optional.empty();

    SyncTrials(Workplace place) {
        this.place = place;
    }

    double first() throws IOException {
        Path profile = place.newProfile();
        double millis = sync(profile);
        long found = Workplace.run(profile, "search", OfficeMail.RARE_WORD, "--offline", "--json")
                .lines()
                .filter(line -> line.startsWith("{"))
                .count();
        require(found == OfficeMail.countWithRareWord(place.inInbox()), "a search has found " + found + " mails");
        place.keep(profile);
        return millis;
    }

    double firstByMbsync() throws IOException {
        Mbsync mbsync = place.mbsync();
        double millis = pull(mbsync);
        require(PrivateFiles.listed(mbsync.inbox()).size() == place.inInbox(), "mbsync has not pulled all mail");
        PrivateFiles.deleteFolder(mbsync.folder());
        return millis;
    }

    double idle() throws IOException {
        return sync(place.syncedProfile());
    }

    double idleByMbsync() throws IOException {
        if (pulled.isEmpty()) {
            pulled = Optional.of(place.mbsync());
            pulled.get().pull();
        }
        return pull(pulled.get());
    }

    double idleProcessorTime() throws IOException {
        Path profile = place.syncedProfile();
        long before = Running.processorMillisOfEnded();
        sync(profile);
        return (double) (Running.processorMillisOfEnded() - before);
    }

    double idleRoundTrips() throws IOException {
        Path profile = place.syncedProfile();
        int before = place.roundTrips();
        sync(profile);
        return place.roundTrips() - before;
    }

    double newMail() throws IOException {
        Path profile = place.syncedProfile();
        place.deliver("");
        return sync(profile);
    }

    /** The bodies that are fetched after a folder of the account's size has got another name. */
    double rename() throws IOException, InterruptedException {
        Path profile = place.syncedProfile();
        for (int i = 0; i < place.account.mails(); i++) {
            place.deliver(".Before");
        }
        place.server.handOverMail();
        require(bodiesFetchedBySync(profile) >= place.account.mails(), "Dovecot does not count the bodies");
        Files.move(place.server.inbox().resolve(".Before"), place.server.inbox().resolve(".After"));
        int bodies = bodiesFetchedBySync(profile);
        require(!Workplace.run(profile, "list", "--folder=After", "--offline").isBlank(), "the folder is empty");
        return bodies;
    }

    private int bodiesFetchedBySync(Path profile) throws IOException, InterruptedException {
        int before = bodiesFetched();
        sync(profile);
        return bodiesFetched() - before;
    }

    /** Dovecot logs them when a session has ended. */
    private int bodiesFetched() throws IOException, InterruptedException {
        for (Stopwatch watch = new Stopwatch(); watch.millis() < 10_000; Thread.sleep(100)) {
            String log = Files.readString(place.server.folder.resolve("log/dovecot.log"));
            int[] counts = BODIES_OF_A_SESSION
                    .matcher(log)
                    .results()
                    .mapToInt(session -> Integer.parseInt(session.group(1)))
                    .toArray();
            if (counts.length == LOGIN.matcher(log).results().count()) {
                return Arrays.stream(counts).sum();
            }
        }
        throw new IOException("a session at Dovecot has not ended");
    }

    private static double sync(Path profile) throws IOException {
        return Stopwatch.millisOf(Workplace.command(profile, "sync"), "INBOX");
    }

    private static double pull(Mbsync mbsync) throws IOException {
        Stopwatch watch = new Stopwatch();
        mbsync.pull();
        return watch.millis();
    }
}

package org.pairmail.benchmarks.processes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.pairmail.benchmarks.Fixtures;
import org.pairmail.benchmarks.LocalKdc;
import org.pairmail.benchmarks.OfficeMail;
import org.pairmail.core.MasterKey;
import org.pairmail.core.io.PrivateFiles;

/** Runs trials. They share servers and synced profiles, which JMH's benchmarks cannot. */
public final class Trials implements AutoCloseable {
    private final MasterKey master = Fixtures.realm("a1536");
    private final OfficeMail mail = new OfficeMail(master);
    private final Path scratch = Files.createTempDirectory("pairmail-bench-");
    private final FileCommandTrials files = new FileCommandTrials(scratch, master);
    private final LocalKdc keyServer = new LocalKdc(master);
    private final Map<Trial.Account, OnAccount> accounts = new ConcurrentHashMap<>();
    private final Duration idling;
    private Optional<Display> display = Optional.empty();

    private record OnAccount(Workplace place, SyncTrials sync, ThunderbirdTrials thunderbird) {}

    /** A program that should be idle is left alone that long, and then watched for as long. */
    public Trials(Duration idling) throws IOException {
        this.idling = idling;
        // An installation makes its class-data archive at its first run.
        files.open();
    }

    /** In the unit of the trial's work. */
    public List<Double> measure(Trial trial, int samples) throws IOException, InterruptedException {
        if (List.of(Work.LIST, Work.SEARCH, Work.READ, Work.SEND).contains(trial.work())) {
            return MailCommandTrials.measure(trial, on(trial.account()).place, samples);
        }
        List<Double> values = new ArrayList<>();
        while (values.size() < samples) {
            values.add(trial.work().needsWindow() ? inWindow(trial) : withoutWindow(trial));
        }
        return values;
    }

    private double withoutWindow(Trial trial) throws IOException, InterruptedException {
        return switch (trial.work()) {
            case EMPTY_JVM -> files.emptyJvm();
            case VERSION -> files.version();
            case SEAL -> files.seal();
            case OPEN -> files.open();
            case ARGON2_WITH_ALLOWANCE -> AppTrials.argon2WithAllowance();
            default -> syncing(trial, on(trial.account()));
        };
    }

    private static double syncing(Trial trial, OnAccount on) throws IOException, InterruptedException {
        boolean mbsync = trial.program() == Trial.Program.MBSYNC;
        if (trial.program() == Trial.Program.THUNDERBIRD) {
            return on.thunderbird.firstSync();
        }
        return switch (trial.work()) {
            case FIRST_SYNC -> mbsync ? on.sync.firstByMbsync() : on.sync.first();
            case LIST_DURING_FIRST_SYNC -> MailCommandTrials.listDuringFirstSync(on.place);
            case IDLE_SYNC -> mbsync ? on.sync.idleByMbsync() : on.sync.idle();
            case IDLE_SYNC_PROCESSOR_TIME -> on.sync.idleProcessorTime();
            case IDLE_SYNC_ROUND_TRIPS -> on.sync.idleRoundTrips();
            case NEW_MAIL -> on.sync.newMail();
            default -> on.sync.rename();
        };
    }

    private double inWindow(Trial trial) throws IOException, InterruptedException {
        if (display.isEmpty()) {
            display = Optional.of(new Display());
        }
        OnAccount on = on(trial.account());
        AppTrials app = new AppTrials(on.place, display.get());
        boolean ours = trial.program() == Trial.Program.PAIRMAIL;
        return switch (trial.work()) {
            case START -> ours ? app.start() : on.thunderbird.start(display.get());
            case AFTER_PASSPHRASE -> app.afterPassphrase();
            case LONGEST_STALL -> app.longestStall();
            default -> whileIdle(trial.work(), ours ? app.idling() : on.thunderbird.idling(display.get()));
        };
    }

    private double whileIdle(Work work, Running program) throws IOException, InterruptedException {
        try (program) {
            Thread.sleep(idling.toMillis());
            double value = work == Work.IDLE_MEMORY ? program.mebibytes() : program.loadDuring(idling);
            Stopwatch.require(program.isAlive(), "a program has ended: " + program.output());
            return value;
        }
    }

    private OnAccount on(Trial.Account account) throws IOException {
        OnAccount on = accounts.get(account);
        if (on == null) {
            Workplace place = new Workplace(account, keyServer, mail);
            on = new OnAccount(place, new SyncTrials(place), new ThunderbirdTrials(place));
            accounts.put(account, on);
            place.fill();
        }
        return on;
    }

    /** The mail servers would outlive a run that is interrupted. */
    public void closeAlsoAtExit() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
    }

    @Override
    public synchronized void close() throws IOException {
        if (!Files.exists(scratch)) {
            return;
        }
        for (OnAccount on : accounts.values()) {
            on.place.close();
        }
        if (display.isPresent()) {
            display.get().close();
        }
        keyServer.close();
        PrivateFiles.deleteFolder(scratch);
    }
}

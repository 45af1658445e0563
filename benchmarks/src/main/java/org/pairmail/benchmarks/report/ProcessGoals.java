package org.pairmail.benchmarks.report;

import static org.pairmail.benchmarks.processes.Trial.Content.FOLDERS;
import static org.pairmail.benchmarks.processes.Trial.Content.INBOX;
import static org.pairmail.benchmarks.processes.Trial.Content.READABLE;
import static org.pairmail.benchmarks.processes.Trial.Content.UNREADABLE;
import static org.pairmail.benchmarks.processes.Trial.Program.HANDED_OVER;
import static org.pairmail.benchmarks.processes.Trial.Program.MBSYNC;
import static org.pairmail.benchmarks.processes.Trial.Program.PAIRMAIL;
import static org.pairmail.benchmarks.processes.Trial.Program.THUNDERBIRD;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.pairmail.benchmarks.processes.Trial;
import org.pairmail.benchmarks.processes.Work;

/** The goals for what people wait for, as whole processes. */
final class ProcessGoals {
    private static final Trial.Account LARGE = new Trial.Account(INBOX, 20_000, 0);
    private static final Trial.Account SMALL = new Trial.Account(INBOX, 2000, 0);
    private static final Trial.Account LARGE_AND_FAR = new Trial.Account(INBOX, 20_000, 50);
    private static final Trial.Account MANY_FOLDERS = new Trial.Account(FOLDERS, 2000, 50);
    private static final String EMPTY_JVM = "an empty JVM";

    private final List<Goal> goals = new ArrayList<>();

    private ProcessGoals() {}

    static List<Goal> all() {
        ProcessGoals all = new ProcessGoals();
        all.firstSync();
        all.commands();
        all.window();
        all.laterSyncs();
        all.growth();
        return all.goals;
    }

    private void firstSync() {
        String work = "Sync: the first, of 20,000 mails";
        Point first = ours(Work.FIRST_SYNC, LARGE);
        atMost(2, work, first, "mbsync", point(Work.FIRST_SYNC, MBSYNC, LARGE));
        atMost(11, work, first, "2,000 mails", ours(Work.FIRST_SYNC, SMALL));
        atMost(1, work, first, "Thunderbird with its index", point(Work.FIRST_SYNC, THUNDERBIRD, LARGE));
        atMost(
                2,
                work + ", at 50 ms",
                ours(Work.FIRST_SYNC, LARGE_AND_FAR),
                "mbsync",
                point(Work.FIRST_SYNC, MBSYNC, LARGE_AND_FAR));
    }

    private void commands() {
        Point empty = ours(Work.EMPTY_JVM, SMALL);
        atMost(3, "Command: --version", ours(Work.VERSION, SMALL), EMPTY_JVM, empty);
        atMost(6, "Command: seal of 1 KB", ours(Work.SEAL, SMALL), EMPTY_JVM, empty);
        atMost(6, "Command: open of 1 KB", ours(Work.OPEN, SMALL), EMPTY_JVM, empty);
        for (Work work : List.of(Work.LIST, Work.SEARCH, Work.READ, Work.SEND)) {
            String name = "Command: " + work.name().toLowerCase(Locale.ROOT);
            atMost(20, name, ours(work, LARGE), EMPTY_JVM, empty);
            atMost(5, name + ", while the bridge runs", point(work, HANDED_OVER, LARGE), EMPTY_JVM, empty);
        }
        atMost(
                1.5,
                "Sync: the slowest list during the first",
                ours(Work.LIST_DURING_FIRST_SYNC, LARGE),
                "its usual time",
                ours(Work.LIST, LARGE));
    }

    private void window() {
        atMost(
                0.5,
                "App: from the start to a list of 20,000",
                ours(Work.START, LARGE),
                "Thunderbird",
                point(Work.START, THUNDERBIRD, LARGE));
        atMost(
                1,
                "App: from the passphrase to the list",
                ours(Work.AFTER_PASSPHRASE, LARGE),
                "Argon2id and 0.3 s",
                ours(Work.ARGON2_WITH_ALLOWANCE, SMALL));
        atMost(
                1,
                "App: memory when idle",
                ours(Work.IDLE_MEMORY, LARGE),
                "Thunderbird",
                point(Work.IDLE_MEMORY, THUNDERBIRD, LARGE));
        withLimit(1, "App: load when idle", ours(Work.IDLE_LOAD, LARGE));
        withLimit(100, "App: the longest stall during the first sync", ours(Work.LONGEST_STALL, LARGE));
    }

    private void laterSyncs() {
        String work = "Sync: 106 unchanged folders at 50 ms";
        withLimit(10, work, ours(Work.IDLE_SYNC_ROUND_TRIPS, MANY_FOLDERS));
        atMost(0.25, work, ours(Work.IDLE_SYNC, MANY_FOLDERS), "mbsync", point(Work.IDLE_SYNC, MBSYNC, MANY_FOLDERS));
        Trial.Account readable = new Trial.Account(READABLE, 1000, 0);
        // The tenth is for noise.
        atMost(
                1.1,
                "Sync: processor time with 1,000 mails that do not open",
                ours(Work.IDLE_SYNC_PROCESSOR_TIME, new Trial.Account(UNREADABLE, 1000, 0)),
                "1,000 that do",
                ours(Work.IDLE_SYNC_PROCESSOR_TIME, readable));
        withLimit(0, "Sync: a renamed folder of 1,000", ours(Work.RENAME, readable));
    }

    private void growth() {
        withTenTimesTheMail("Sync: an idle one", Work.IDLE_SYNC);
        withTenTimesTheMail("Sync: one new mail", Work.NEW_MAIL);
        withTenTimesTheMail("Command: search", Work.SEARCH);
        withTenTimesTheMail("App: the first screen", Work.AFTER_PASSPHRASE);
    }

    private void withTenTimesTheMail(String name, Work work) {
        atMost(1.3, name + ", with 20,000 mails", ours(work, LARGE), "2,000", ours(work, SMALL));
    }

    private void atMost(double times, String work, Point ours, String rivalName, Point rival) {
        goals.add(new Goal(work, ours, rivalName, rival, 1 / times));
    }

    private void withLimit(double limit, String work, Point ours) {
        goals.add(new Goal(work, ours, "a fixed limit", Cell.Quoted.of(limit), 1));
    }

    private static Point ours(Work work, Trial.Account account) {
        return point(work, PAIRMAIL, account);
    }

    private static Point point(Work work, Trial.Program program, Trial.Account account) {
        return Point.of(new Trial(work, program, account));
    }
}

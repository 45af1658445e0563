package org.pairmail.benchmarks.processes;

/** What a trial measures: first what needs no server, and last what needs a display. */
public enum Work {
    EMPTY_JVM(Unit.MILLISECONDS, 21),
    ARGON2_WITH_ALLOWANCE(Unit.MILLISECONDS, 11),
    VERSION(Unit.MILLISECONDS, 11),
    SEAL(Unit.MILLISECONDS, 11),
    OPEN(Unit.MILLISECONDS, 11),
    LIST(Unit.MILLISECONDS, 5),
    SEARCH(Unit.MILLISECONDS, 5),
    READ(Unit.MILLISECONDS, 5),
    SEND(Unit.MILLISECONDS, 5),
    FIRST_SYNC(Unit.MILLISECONDS, 3),
    LIST_DURING_FIRST_SYNC(Unit.MILLISECONDS, 1),
    IDLE_SYNC(Unit.MILLISECONDS, 5),
    IDLE_SYNC_PROCESSOR_TIME(Unit.MILLISECONDS, 5),
    IDLE_SYNC_ROUND_TRIPS(Unit.ROUND_TRIPS, 1),
    NEW_MAIL(Unit.MILLISECONDS, 5),
    RENAME(Unit.BODIES, 1),
    START(Unit.MILLISECONDS, 3),
    AFTER_PASSPHRASE(Unit.MILLISECONDS, 3),
    IDLE_MEMORY(Unit.MEBIBYTES, 1),
    IDLE_LOAD(Unit.PERCENT, 1),
    LONGEST_STALL(Unit.MILLISECONDS, 1);

    public enum Unit {
        MILLISECONDS("ms"),
        MEBIBYTES("MiB"),
        PERCENT("% of a core"),
        ROUND_TRIPS("round trips"),
        BODIES("bodies");

        public final String label;

        Unit(String label) {
            this.label = label;
        }
    }

    public final Unit unit;

    /** In a full run. */
    public final int samples;

    Work(Unit unit, int samples) {
        this.unit = unit;
        this.samples = samples;
    }

    public boolean needsMailServer() {
        return compareTo(OPEN) > 0;
    }

    public boolean needsWindow() {
        return compareTo(START) >= 0;
    }
}

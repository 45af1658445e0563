package org.pairmail.support;

import java.util.Timer;
import java.util.TimerTask;

/** Gives the heap that a sync has grown back to the system. The JVM shrinks it only in a collection, and an idle program has none. */
public final class IdleMemory extends TimerTask {
    private static final long MILLIS_BETWEEN_LOOKS = 2000;

    /** Argon2id would only grow the heap again. */
    private static final long MILLIS_TO_UNLOCK = 15_000;

    private static final long QUIET_BYTES = 4 << 20;
    private static final long WORTHWHILE_BYTES = 16 << 20;

    private final Runtime runtime = Runtime.getRuntime();
    private long lastUsed;
    private long trimmedSize;

    private IdleMemory() {}

    /** For as long as the process runs. The collection stops it for a moment, which is why that waits for a pause. */
    public static void keepSmall() {
        new Timer("idle-memory", true).schedule(new IdleMemory(), MILLIS_TO_UNLOCK, MILLIS_BETWEEN_LOOKS);
    }

    @Override
    public void run() {
        long used = runtime.totalMemory() - runtime.freeMemory();
        if (Math.abs(used - lastUsed) < QUIET_BYTES && runtime.totalMemory() > trimmedSize + WORTHWHILE_BYTES) {
            runtime.gc();
            trimmedSize = runtime.totalMemory();
        }
        trimmedSize = Math.min(trimmedSize, runtime.totalMemory());
        lastUsed = used;
    }
}

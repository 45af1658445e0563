package org.pairmail.support;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.pairmail.core.io.FileRetry;

/** Work that one thread of one process may do at a time. The system ends a killed process's turn. */
public final class InterProcessLock {
    public static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

    /** A file lock keeps other processes out, but not other threads. */
    private static final Map<Path, ReentrantLock> IN_THIS_PROCESS = new ConcurrentHashMap<>();

    /**
     * Closing any channel to a file ends all of the process's POSIX locks on it. So a channel that has found the lock held
     * in this process stays open here for the next try, and all opening and closing happens under this map's monitor.
     */
    private static final Map<Path, FileChannel> KEPT_OPEN = new HashMap<>();

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Path file;

    public interface Work<T> {
        T run() throws IOException;
    }

    public interface Act {
        void run() throws IOException;
    }

    public InterProcessLock(Path file) {
        this.file = file.toAbsolutePath().normalize();
    }

    /** Waits for it. A thread that has it may take it again. */
    public <T> T take(Work<T> work) throws IOException {
        return take(() -> {}, work);
    }

    /** The same, and runs {@code whenSlow} once if another process keeps this one waiting. */
    public <T> T take(Runnable whenSlow, Work<T> work) throws IOException {
        ReentrantLock lock = IN_THIS_PROCESS.computeIfAbsent(file, unused -> new ReentrantLock(true));
        lock.lock();
        try {
            if (lock.getHoldCount() > 1) {
                return work.run();
            }
            Closeable held = await(new Wait(FOR_EVER, whenSlow)).orElseThrow();
            try (held) {
                return work.run();
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * The same for a lock that is taken again and again: a process that waits gets it before the last holder has it back.
     * Empty if that takes longer than {@code patience}.
     */
    public <T> Optional<T> takeInTurn(Duration patience, Runnable whenSlow, Work<T> work) throws IOException {
        ReentrantLock lock = IN_THIS_PROCESS.computeIfAbsent(file, unused -> new ReentrantLock(true));
        try {
            if (!lock.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                return Optional.empty();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(ErrorCode.CANCELLED, "cancelled", e);
        }
        try {
            Optional<Closeable> turn =
                    lock.getHoldCount() > 1 ? Optional.of(() -> {}) : awaitTurn(new Wait(patience, whenSlow));
            if (turn.isEmpty()) {
                return Optional.empty();
            }
            Closeable held = turn.get();
            try (held) {
                return Optional.of(work.run());
            }
        } finally {
            lock.unlock();
        }
    }

    /** Whoever waits holds a second lock, which the last holder has to pass as well. */
    private Optional<Closeable> awaitTurn(Wait wait) throws IOException {
        Optional<Closeable> next = new InterProcessLock(file.resolveSibling("next-" + file.getFileName())).await(wait);
        if (next.isEmpty()) {
            return next;
        }
        Closeable place = next.get();
        try (place) {
            return await(wait);
        }
    }

    private static final class Wait {
        private final long mostPolls;
        private final Runnable whenSlow;
        private long polls;

        Wait(Duration patience, Runnable whenSlow) {
            mostPolls = patience.toNanos() / POLL_NANOS;
            this.whenSlow = whenSlow;
        }

        /** Returns whether there is time for another try. */
        boolean pause() {
            if (polls >= mostPolls) {
                return false;
            }
            if (polls++ == PATIENCE_NANOS / POLL_NANOS) {
                whenSlow.run();
            }
            LockSupport.parkNanos(POLL_NANOS);
            return true;
        }
    }

    /** Waiting in the system would make it see deadlocks between processes whose threads are in none. */
    private Optional<Closeable> await(Wait wait) throws IOException {
        Optional<Closeable> held = claim();
        while (held.isEmpty() && wait.pause()) {
            held = claim();
        }
        return held;
    }

    /** For as long as the result stays open, without waiting. Empty if the turn is someone else's. */
    public Optional<Closeable> claim() throws IOException {
        synchronized (KEPT_OPEN) {
            FileChannel kept = KEPT_OPEN.remove(file);
            FileChannel guard = kept != null
                    ? kept
                    : FileRetry.run(() -> FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
            try {
                if (guard.tryLock() != null) {
                    return Optional.of(() -> release(guard));
                }
            } catch (OverlappingFileLockException heldInThisProcess) {
                KEPT_OPEN.put(file, guard);
                return Optional.empty();
            } catch (IOException e) {
                guard.close();
                throw e;
            }
            guard.close();
            return Optional.empty();
        }
    }

    private void release(FileChannel guard) throws IOException {
        synchronized (KEPT_OPEN) {
            if (guard.isOpen()) {
                FileChannel kept = KEPT_OPEN.remove(file);
                try (guard) {
                    if (kept != null) {
                        kept.close();
                    }
                }
            }
        }
    }

    public void run(Act act) throws IOException {
        take(() -> {
            act.run();
            return true;
        });
    }
}

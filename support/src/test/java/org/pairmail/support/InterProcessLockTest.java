package org.pairmail.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InterProcessLockTest {
    @TempDir
    Path folder;

    /** Another process, whose exit status says whether it got the turn. */
    public static void main(String[] args) throws IOException {
        System.exit(new InterProcessLock(Path.of(args[0])).claim().isPresent() ? 0 : 7);
    }

    private static boolean isFreeForOthers(Path file) throws Exception {
        int status = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        InterProcessLockTest.class.getName(),
                        file.toString())
                .start()
                .waitFor();
        assertThat(status).isIn(0, 7);
        return status == 0;
    }

    @Test
    void aClaimThatFailsLeavesTheFirstOneItsLock() throws Exception {
        Path file = folder.resolve("lock");
        Path otherName =
                Files.createSymbolicLink(folder.resolve("link"), folder).resolve("lock");

        try (Closeable first = new InterProcessLock(file).claim().orElseThrow()) {
            assertThat(new InterProcessLock(file).claim()).isEmpty();
            assertThat(new InterProcessLock(otherName).claim()).isEmpty();
            assertThat(isFreeForOthers(file)).as("%s", first).isFalse();
        }
        assertThat(isFreeForOthers(file)).isTrue();
        new InterProcessLock(otherName).claim().orElseThrow().close();
    }

    @Test
    void aClaimThatFailsLeavesWorkInProgressItsLock() throws Exception {
        InterProcessLock lock = new InterProcessLock(folder.resolve("lock"));

        lock.run(() -> {
            assertThat(lock.claim()).isEmpty();
            assertThatCode(() ->
                            assertThat(isFreeForOthers(folder.resolve("lock"))).isFalse())
                    .doesNotThrowAnyException();
        });
    }

    /** The holder names the file otherwise, and so shares no queue of threads with the waiter, as another process would not. */
    @Test
    void whoeverWaitsHasATurnBeforeTheHolderHasAnother() throws Exception {
        InterProcessLock holder = new InterProcessLock(
                Files.createSymbolicLink(folder.resolve("alias"), folder).resolve("lock"));
        List<String> turns = new CopyOnWriteArrayList<>();
        FutureTask<?> waiting = new FutureTask<>(() -> new InterProcessLock(folder.resolve("lock"))
                .takeInTurn(InterProcessLock.FOR_EVER, () -> {}, () -> turns.add("waiter")));
        Thread waiter = new Thread(waiting);

        holder.takeInTurn(InterProcessLock.FOR_EVER, () -> {}, () -> {
            waiter.start();
            while (waiter.isAlive() && waiter.getState() != Thread.State.TIMED_WAITING) {
                Thread.yield();
            }
            return turns.add("holder");
        });
        holder.takeInTurn(InterProcessLock.FOR_EVER, () -> {}, () -> turns.add("holder"));
        waiting.get();

        assertThat(turns).containsExactly("holder", "waiter", "holder");
    }
}

package org.pairmail.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process and its descendants. What they print goes to a file. */
final class Running implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(20);
    private static final Pattern PROPORTIONAL_SIZE = Pattern.compile("(?m)^Pss:\\s+(\\d+) kB");

    private final Process process;
    private final Path output = Files.createTempFile("pairmail-bench-", ".log");

    Running(ProcessBuilder command) throws IOException {
        process = command.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        process.getOutputStream().close();
    }

    /** Runs a command to its end, and returns what it printed. */
    static String outputOf(ProcessBuilder command) throws IOException {
        try (Running running = new Running(command)) {
            return running.finish();
        }
    }

    String finish() throws IOException {
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("a command failed: " + output());
        }
        return output();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    String output() throws IOException {
        return Files.readString(output);
    }

    interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    void await(String what, Duration interval, Condition condition) throws IOException, InterruptedException {
        for (long start = System.nanoTime(); !condition.holds(); Thread.sleep(interval.toMillis())) {
            if (!isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IOException("gave up waiting for " + what + ": " + output());
            }
        }
    }

    /** Until it has used less than a fifth of a core for two seconds. */
    void awaitQuiet() throws IOException, InterruptedException {
        await("a pause", Duration.ZERO, () -> loadDuring(Duration.ofSeconds(2)) < 20);
    }

    void awaitOutput(String words) throws IOException, InterruptedException {
        await(words, Duration.ofMillis(5), () -> output().contains(words));
    }

    /** Pages that several processes share count in proportion. */
    double mebibytes() throws IOException {
        long kibibytes = 0;
        for (ProcessHandle each : family()) {
            kibibytes += kibibytesOf(each);
        }
        return kibibytes / 1024.0;
    }

    /** A helper process may end at any time, and then holds no memory. */
    private long kibibytesOf(ProcessHandle each) throws IOException {
        try {
            Matcher size =
                    PROPORTIONAL_SIZE.matcher(Files.readString(Path.of("/proc/" + each.pid() + "/smaps_rollup")));
            return size.find() ? Long.parseLong(size.group(1)) : 0;
        } catch (IOException e) {
            if (each.pid() == process.pid()) {
                throw e;
            }
            return 0;
        }
    }

    /** In percent of a core, while this call waits. */
    double loadDuring(Duration time) throws InterruptedException {
        Duration before = processorTime();
        Thread.sleep(time.toMillis());
        return 100.0 * processorTime().minus(before).toMillis() / time.toMillis();
    }

    private Duration processorTime() {
        return family().stream()
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** Of all that this JVM has started and that has ended. Linux counts it in hundredths of a second. */
    static long processorMillisOfEnded() throws IOException {
        String status = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = status.substring(status.lastIndexOf(')') + 2).split(" ", -1);
        return 10 * (Long.parseLong(fields[13]) + Long.parseLong(fields[14]));
    }

    private List<ProcessHandle> family() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
    }

    @Override
    public void close() throws IOException {
        if (isAlive()) {
            List<ProcessHandle> family = family();
            family.forEach(ProcessHandle::destroy);
            process.onExit().join();
            family.forEach(ProcessHandle::destroyForcibly);
        }
        Files.delete(output);
    }
}

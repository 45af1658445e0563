package org.pairmail.benchmarks.processes;

import java.io.IOException;

/** Times work, and refuses a time for work that was not done. */
final class Stopwatch {
    private final long start = System.nanoTime();

    double millis() {
        return (System.nanoTime() - start) / 1e6;
    }

    /** Of a whole process, which must print those words. */
    static double millisOf(ProcessBuilder command, String expected) throws IOException {
        Stopwatch watch = new Stopwatch();
        String output = Running.outputOf(command);
        double millis = watch.millis();
        require(output.contains(expected), "a command did not print \"" + expected + "\": " + output);
        return millis;
    }

    static void require(boolean done, String otherwise) throws IOException {
        if (!done) {
            throw new IOException(otherwise);
        }
    }
}

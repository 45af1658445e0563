package org.pairmail.benchmarks.processes;

/** The least that a JVM can run. Its time is the unit for the commands' times. */
public final class EmptyProgram {
    private EmptyProgram() {}

    public static void main(String[] arguments) {}
}

package org.pairmail.benchmarks;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** An import by SCIM into an empty key server. */
@State(Scope.Thread)
public class ScimBenchmark {
    @Param("10000")
    public int people;

    /** How much of them to import. */
    @Param("10")
    public int tenths;

    private static final int WARM_UP_PEOPLE = 2000;

    private LocalKdc local;
    private ScimProvider provider;

    /** Both sizes warm up on as many people, or the compiler's work would flatter the ratio. */
    @Setup(Level.Trial)
    public void warmUp() throws IOException {
        start();
        for (int i = 0; i < Math.min(WARM_UP_PEOPLE, people / 5); i++) {
            provider.addPerson();
        }
        stop();
    }

    @Setup(Level.Iteration)
    public void start() throws IOException {
        local = new LocalKdc(Fixtures.realm("a1536"));
        provider = new ScimProvider(local);
    }

    @Benchmark
    public void importAll() throws IOException {
        for (int i = 0; i < people * tenths / 10; i++) {
            provider.addPerson();
        }
    }

    @TearDown(Level.Iteration)
    public void stop() throws IOException {
        local.close();
    }
}

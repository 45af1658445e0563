package org.pairmail.benchmarks.report;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.pairmail.benchmarks.AttachmentBenchmark;
import org.pairmail.benchmarks.BridgeBenchmark;
import org.pairmail.benchmarks.CommandBenchmark;
import org.pairmail.benchmarks.ConsoleBenchmark;
import org.pairmail.benchmarks.DelegationBenchmark;
import org.pairmail.benchmarks.FirstScreenBenchmark;
import org.pairmail.benchmarks.HeaderSyncBenchmark;
import org.pairmail.benchmarks.KeyRateBenchmark;
import org.pairmail.benchmarks.MixHopBenchmark;
import org.pairmail.benchmarks.RelayBenchmark;
import org.pairmail.benchmarks.ScalingBenchmark;
import org.pairmail.benchmarks.ScimBenchmark;
import org.pairmail.benchmarks.processes.Trial;
import org.pairmail.benchmarks.processes.Work;

/** How long each point is measured. */
enum Effort {
    FULL(
            "Full run. Whole processes: 3 to 21 runs, and one for counts, memory and Thunderbird's first sync. A goal's other points: 2 forks, each with 3 s of warm-up and 5 samples of 0.7 s. Other points: 1 fork, with 1.5 s of warm-up and 5 samples of 0.25 s. Calls that take seconds: timed singly, 3 times, or 10 for a goal. The key server: 40 s of warm-up and 10 samples of 1.5 s. Over a mail server: 1 fork, with 2 calls to warm up and 5 timed. A SCIM import: 1 fork, with 10,000 people to warm up and 3 imports timed. The console: one JVM, with 4 s of warm-up for each database, and for each page 0.2 s more and 6 samples of 0.1 s. Ten times the input: 1 fork, with 8 s of warm-up and 5 samples of 0.5 s. Relaying: 16 s of warm-up and 10 samples of 1 s. A mix's hop of 512 packets: 3 calls to warm up and 10 timed. Delegation: 6 s of warm-up and 5 samples of 0.7 s. The other papers' long rows: timed once, or 3 times for a goal."),
    QUICK(
            "Quick run. A goal's points: 1 fork, with 1 s of warm-up and 4 samples of 0.2 s. Other points share one JVM, with 0.25 s of warm-up and 3 samples of 0.06 s. Calls that take seconds: timed once, or 3 times for a goal. The key server has 3 s of warm-up, which is too little for its JIT compiler. 1,000 recipients, 100,000 members, the client's scale, ten times the input, and the other papers' slow points are left to the full run."),
    ONCE("Each benchmark ran once, cold and at its smallest size, to see that it works. The figures mean nothing.");

    /** For the benchmarks that the report has at one large size alone. */
    private static final Map<Class<?>, Map<String, String>> SMALL_SIZES = Map.of(
            HeaderSyncBenchmark.class, Map.of("mails", "500"),
            BridgeBenchmark.class, Map.of("mails", "20"),
            CommandBenchmark.class, Map.of("mebibytes", "2"),
            AttachmentBenchmark.class, Map.of("megabytes", "2"),
            MixHopBenchmark.class, Map.of("packets", "8"),
            ConsoleBenchmark.class, Map.of("people", "5000"),
            ScimBenchmark.class, Map.of("people", "100"));

    final String description;

    Effort(String description) {
        this.description = description;
    }

    List<Point> among(List<Point> points) {
        Stream<Point> included = points.stream().filter(this::includes);
        if (this != ONCE) {
            return included.toList();
        }
        return List.copyOf(included.collect(Collectors.toMap(
                        Point::withoutSizes,
                        point -> point,
                        BinaryOperator.minBy(Comparator.comparingLong(Point::size)),
                        LinkedHashMap::new))
                .values());
    }

    private boolean includes(Point point) {
        boolean slow = "1000".equals(point.parameters().get("recipients"))
                || (this == QUICK
                        && (point.needsMailServer()
                                || point.benchmark().equals(FirstScreenBenchmark.class)
                                || point.benchmark().equals(ConsoleBenchmark.class)
                                || point.benchmark().equals(ScimBenchmark.class)
                                || point.uses("100000")
                                || point.uses("10000")
                                || isScaling(point)));
        return this == FULL || !(slow || GatewayTables.isForFullRunOnly(point));
    }

    private static boolean isScaling(Point point) {
        return point.benchmark().equals(ScalingBenchmark.class);
    }

    Trial sized(Trial trial) {
        Trial.Account account = trial.account();
        return this == ONCE
                ? new Trial(
                        trial.work(), trial.program(), new Trial.Account(account.content(), 20, account.roundTrip()))
                : trial;
    }

    int samplesOf(Trial trial) {
        boolean takesMinutes = trial.work() == Work.FIRST_SYNC && trial.program() == Trial.Program.THUNDERBIRD;
        return this == ONCE || takesMinutes ? 1 : trial.work().samples;
    }

    Duration idling() {
        return Duration.ofSeconds(this == ONCE ? 1 : 30);
    }

    ChainedOptionsBuilder optionsFor(Point point, boolean forAGoal) {
        if (this == ONCE) {
            ChainedOptionsBuilder once = singly(0, 1);
            SMALL_SIZES.getOrDefault(point.benchmark(), Map.of()).forEach(once::param);
            return once;
        }
        boolean full = this == FULL;
        if (point.needsMailServer()) {
            return singly(2, 5).forks(1);
        }
        if (point.benchmark().equals(ConsoleBenchmark.class)) {
            // A fork would have to fill its database again.
            return timed(0, 200, 6, 100);
        }
        if (point.benchmark().equals(ScimBenchmark.class)) {
            // It warms itself up. One large import is as many requests as ten small ones.
            return singly(0, point.uses("1") ? 3 : 1).forks(1);
        }
        if (GatewayTables.has(point)) {
            return forAnotherPaper(point, forAGoal);
        }
        if (point.isLong()) {
            return forAGoal ? singly(1, full ? 10 : 3) : singly(0, full ? 3 : 1);
        }
        if (point.benchmark().equals(KeyRateBenchmark.class) && !point.uses("bare")) {
            return full ? timed(1, 40_000, 10, 1500) : timed(0, 3000, 3, 500);
        }
        return isScaling(point) ? timed(1, 8000, 5, 500) : usual(forAGoal);
    }

    private ChainedOptionsBuilder forAnotherPaper(Point point, boolean forAGoal) {
        if (GatewayTables.isLong(point)) {
            return singly(0, forAGoal ? 3 : 1);
        }
        if (point.benchmark().equals(MixHopBenchmark.class)) {
            return this == FULL ? singly(3, 10) : singly(1, 3).param("packets", "128");
        }
        if (this == FULL && point.benchmark().equals(DelegationBenchmark.class)) {
            return timed(1, 6000, 5, 700);
        }
        boolean relaying = this == FULL && point.benchmark().equals(RelayBenchmark.class);
        return relaying ? timed(forAGoal ? 2 : 1, 16_000, 10, 1000) : usual(forAGoal && this == FULL);
    }

    private ChainedOptionsBuilder usual(boolean forAGoal) {
        if (forAGoal) {
            return this == FULL ? timed(2, 3000, 5, 700) : timed(1, 1000, 4, 200);
        }
        return this == FULL ? timed(1, 1500, 5, 250) : timed(0, 250, 3, 60);
    }

    private static ChainedOptionsBuilder singly(int warmUps, int samples) {
        return new OptionsBuilder()
                .mode(Mode.SingleShotTime)
                .forks(0)
                .warmupIterations(warmUps)
                .measurementIterations(samples);
    }

    /** Two warm-ups, because JMH's loop is compiled anew once it has been left for the first time. */
    private static ChainedOptionsBuilder timed(int forks, int warmUpMillis, int samples, int sampleMillis) {
        return new OptionsBuilder()
                .mode(Mode.AverageTime)
                .forks(forks)
                .warmupIterations(2)
                .warmupTime(TimeValue.milliseconds(warmUpMillis / 2))
                .measurementIterations(samples)
                .measurementTime(TimeValue.milliseconds(sampleMillis));
    }
}

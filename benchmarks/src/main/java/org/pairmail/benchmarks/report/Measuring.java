package org.pairmail.benchmarks.report;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.Statistics;
import org.pairmail.benchmarks.CommandBenchmark;
import org.pairmail.benchmarks.processes.Trial;
import org.pairmail.benchmarks.processes.Trials;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Runs each point of the report once: the trials, and then the rest through JMH. */
final class Measuring {
    private static final String NO_WORKERS = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=0";

    private final Effort effort;
    private final PrintWriter progress;

    Measuring(Effort effort, PrintWriter progress) {
        this.effort = effort;
        this.progress = progress;
    }

    Results run(List<Goal> goals, List<Table> tables) throws Exception {
        Map<String, String> absent = Machine.absentPeers();
        absent.forEach((peer, why) -> progress.println("Leaving out " + peer + ": " + why));
        // A goal's two sides run one after the other, so that the machine has little time to change.
        Set<Cell> forGoals = goals.stream()
                .flatMap(goal -> Stream.of(goal.ours(), goal.rival()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        List<Cell> cells = Stream.concat(forGoals.stream(), tables.stream().flatMap(Table::cells))
                .distinct()
                .toList();
        List<Point> points = effort.among(cells.stream()
                .filter(Point.class::isInstance)
                .map(Point.class::cast)
                .filter(point -> absent.keySet().stream().noneMatch(point::uses))
                .toList());

        Map<Point, Results.Timing> timings = new LinkedHashMap<>();
        List<Point> whole =
                points.stream().filter(point -> point.trial().isPresent()).toList();
        if (!whole.isEmpty()) {
            try (Trials trials = new Trials(effort.idling())) {
                trials.closeAlsoAtExit();
                for (Point point : whole) {
                    announce(point, timings.size(), points.size());
                    timings.put(point, report(point, measure(trials, point)));
                }
            }
        }
        for (Point point : points) {
            if (point.trial().isEmpty()) {
                announce(point, timings.size(), points.size());
                timings.put(point, report(point, time(point, forGoals.contains(point))));
            }
        }
        Map<Cell.Size, Long> sizes = new LinkedHashMap<>();
        for (Cell cell : cells) {
            if (cell instanceof Cell.Size size) {
                sizes.put(size, size.measure());
            }
        }
        Map<String, String> circumstances = Machine.describe();
        circumstances.put("Method", effort.description);
        circumstances.put("Left out", absent.isEmpty() ? "nothing" : String.join(", ", absent.keySet()));
        return new Results(circumstances, timings, sizes);
    }

    private void announce(Point point, int done, int all) {
        progress.print("[" + (done + 1) + "/" + all + "] " + point + " ");
        progress.flush();
    }

    private Results.Timing report(Point point, Results.Timing timing) {
        progress.println(effort == Effort.ONCE ? "ran" : timing.in(point.unit()));
        return timing;
    }

    private Results.Timing measure(Trials trials, Point point) throws Failure, InterruptedException {
        Trial trial = effort.sized(point.trial().orElseThrow());
        ListStatistics samples = new ListStatistics();
        try {
            trials.measure(trial, effort.samplesOf(trial)).forEach(samples::addValue);
        } catch (IOException e) {
            progress.println("failed");
            throw new Failure(ErrorCode.BENCH_FAILED, point + ": " + e.getMessage(), e);
        }
        return timingOf(samples);
    }

    private static Results.Timing timingOf(Statistics samples) {
        return new Results.Timing(samples.getMean(), samples.getMeanErrorAt(0.95), samples.getN());
    }

    /** A fork's heap is touched beforehand, since in a virtual machine a first touch can cost more than the work. */
    private static String[] jvmArguments(Point point) {
        String heap = point.parameters().getOrDefault("heap", "640") + "m";
        return Stream.concat(
                        Stream.of(
                                "-Xms" + heap,
                                "-Xmx" + heap,
                                "-XX:+AlwaysPreTouch",
                                "-D" + CommandBenchmark.LAUNCHER + "=" + System.getProperty(CommandBenchmark.LAUNCHER)),
                        Stream.of(NO_WORKERS).filter(unused -> point.method().equals("sealOnOneThread")))
                .toArray(String[]::new);
    }

    private Results.Timing time(Point point, boolean forAGoal) throws Failure {
        ChainedOptionsBuilder options = effort.optionsFor(point, forAGoal)
                .include("^" + Pattern.quote(point.benchmark().getName() + "." + point.method()) + "$")
                .timeUnit(TimeUnit.MILLISECONDS)
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .jvmArgs(jvmArguments(point));
        point.parameters().forEach(options::param);
        try {
            return timingOf(
                    new Runner(options.build()).runSingle().getPrimaryResult().getStatistics());
        } catch (RunnerException e) {
            progress.println("failed");
            Throwable[] causes = Objects.requireNonNullElse(e.getCause(), e).getSuppressed();
            throw new Failure(
                    ErrorCode.BENCH_FAILED, point + ": " + Failure.rootMessage(causes.length > 0 ? causes[0] : e), e);
        }
    }
}

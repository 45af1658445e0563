package org.pairmail.benchmarks.report;

import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.pairmail.benchmarks.AttachmentBenchmark;
import org.pairmail.benchmarks.BridgeBenchmark;
import org.pairmail.benchmarks.CommandBenchmark;
import org.pairmail.benchmarks.HeaderSyncBenchmark;
import org.pairmail.benchmarks.processes.Trial;
import org.pairmail.benchmarks.processes.Work;

/** One of JMH's benchmark methods with its parameters, or a {@link Trial}. */
record Point(Class<?> benchmark, String method, SortedMap<String, String> parameters) implements Cell {
    static Point of(Class<?> benchmark, String method) {
        return new Point(benchmark, method, new TreeMap<>());
    }

    static Point of(Trial trial) {
        return of(Trial.class, trial.work().name())
                .with("program", trial.program())
                .with("content", trial.account().content())
                .with("mails", trial.account().mails())
                .with("roundTrip", trial.account().roundTrip());
    }

    Optional<Trial> trial() {
        if (!benchmark.equals(Trial.class)) {
            return Optional.empty();
        }
        Trial.Account account = new Trial.Account(
                Trial.Content.valueOf(parameter("content")),
                Integer.parseInt(parameter("mails")),
                Integer.parseInt(parameter("roundTrip")));
        return Optional.of(new Trial(Work.valueOf(method), Trial.Program.valueOf(parameter("program")), account));
    }

    private String parameter(String name) {
        return Objects.requireNonNull(parameters.get(name));
    }

    Work.Unit unit() {
        return trial().map(trial -> trial.work().unit).orElse(Work.Unit.MILLISECONDS);
    }

    Point with(String parameter, Object value) {
        SortedMap<String, String> more = new TreeMap<>(parameters);
        more.put(parameter, value.toString());
        return new Point(benchmark, method, more);
    }

    Point withoutSizes() {
        SortedMap<String, String> rest = new TreeMap<>(parameters);
        rest.values().removeIf(Point::isSize);
        return new Point(benchmark, method, rest);
    }

    /** Orders the points that differ in their sizes alone. */
    long size() {
        return parameters.values().stream()
                .filter(Point::isSize)
                .mapToLong(Long::parseLong)
                .sum();
    }

    private static boolean isSize(String value) {
        return value.matches("[0-9]+");
    }

    boolean uses(String peer) {
        return parameters.containsValue(peer)
                || (peer.equals(Machine.MBSYNC)
                        && (benchmark.equals(BridgeBenchmark.class) || does(Work::needsMailServer)))
                || (peer.equals(Machine.THUNDERBIRD) && parameters.containsValue(Trial.Program.THUNDERBIRD.name()))
                || (peer.equals(Machine.DISPLAY) && does(Work::needsWindow))
                || (peer.equals(Machine.MAIL_SERVER) && needsMailServer());
    }

    private boolean does(Predicate<Work> kind) {
        return trial().map(Trial::work).filter(kind).isPresent();
    }

    boolean needsMailServer() {
        return does(Work::needsMailServer)
                || benchmark.equals(HeaderSyncBenchmark.class)
                || benchmark.equals(BridgeBenchmark.class)
                || benchmark.equals(AttachmentBenchmark.class);
    }

    /** Whether one call takes seconds, so that calls are timed singly. */
    boolean isLong() {
        return benchmark.equals(CommandBenchmark.class)
                || needsMailServer()
                || (method.equals("senderDerivation")
                        && Integer.parseInt(parameters.getOrDefault("recipients", "1")) >= 100);
    }

    @Override
    public String toString() {
        return benchmark.getSimpleName() + "." + method + (parameters.isEmpty() ? "" : " " + parameters);
    }
}

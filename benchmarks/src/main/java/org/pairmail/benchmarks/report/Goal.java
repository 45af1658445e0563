package org.pairmail.benchmarks.report;

import java.util.Locale;
import java.util.Optional;
import org.pairmail.benchmarks.processes.Work;

/** A bound on the ratio of two timings from one run: the rival's time over ours. A rival that is quoted is a fixed time. */
record Goal(String work, Point ours, String rivalName, Cell rival, double leastSpeedUp) {
    record Ratio(double value, double error) {}

    Optional<Ratio> speedUp(Results results) {
        return results.of(ours)
                .flatMap(mine -> timingOfTheRival(results).map(theirs -> {
                    double ratio = theirs.mean() / mine.mean();
                    return new Ratio(
                            ratio, ratio * Math.hypot(mine.error() / mine.mean(), theirs.error() / theirs.mean()));
                }));
    }

    private Optional<Results.Timing> timingOfTheRival(Results results) {
        if (rival instanceof Cell.Quoted fixed) {
            return Optional.of(new Results.Timing(fixed.values().get(0), 0, 1));
        }
        return rival instanceof Point point ? results.of(point) : Optional.empty();
    }

    String verdict(Results results) {
        // Nothing against a limit of nothing gives no number, and meets it.
        return speedUp(results)
                .map(ratio -> ratio.value < leastSpeedUp ? "missed" : "met")
                .orElse("not measured");
    }

    /** A goal of being not much slower reads better as a share of time. */
    String target() {
        if (rival instanceof Cell.Quoted limit) {
            return "at most " + plain(limit.values().get(0) / leastSpeedUp) + " " + ours.unit().label;
        }
        return isSpeedUp()
                ? "at least " + plain(leastSpeedUp) + "× as fast"
                : "at most " + plain(1 / leastSpeedUp) + timesAsMuch();
    }

    private boolean isSpeedUp() {
        return leastSpeedUp >= 1 && ours.unit() == Work.Unit.MILLISECONDS;
    }

    private String timesAsMuch() {
        return ours.unit() == Work.Unit.MILLISECONDS ? "× the time" : "× as much";
    }

    String result(Results results) {
        if (rival instanceof Cell.Quoted) {
            return results.of(ours).map(mine -> mine.in(ours.unit())).orElse("");
        }
        return speedUp(results)
                .map(ratio -> isSpeedUp()
                        ? Results.withError(ratio.value, ratio.error) + "× as fast"
                        : Results.withError(1 / ratio.value, ratio.error / (ratio.value * ratio.value)) + timesAsMuch())
                .orElse("");
    }

    String summary(Results results) {
        return String.format(
                Locale.ROOT,
                "%-12s %s, against %s: %s (goal: %s)",
                verdict(results),
                work,
                rivalName,
                result(results),
                target());
    }

    private static String plain(double number) {
        if (number >= 100) {
            return String.format(Locale.ROOT, "%,.0f", number);
        }
        return String.format(Locale.ROOT, "%.2f", number).replaceAll("\\.?0+$", "");
    }
}

package org.pairmail.benchmarks.report;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.pairmail.benchmarks.processes.Work;

/** What one run found. Points of an absent peer have no timing. */
record Results(Map<String, String> circumstances, Map<Point, Timing> timings, Map<Cell.Size, Long> sizes) {
    /** A mean, and half the width of its 95% confidence interval, which is NaN below three samples. */
    record Timing(double mean, double error, long samples) {
        /** A trial may measure something other than time. */
        String in(Work.Unit unit) {
            return unit == Work.Unit.MILLISECONDS ? toString() : Results.withError(mean, error) + " " + unit.label;
        }

        @Override
        public String toString() {
            double unit = mean < 0.1 ? 1e-3 : mean < 1000 ? 1 : 1e3;
            return Results.withError(mean / unit, error / unit) + (unit < 1 ? " µs" : unit > 1 ? " s" : " ms");
        }
    }

    Optional<Timing> of(Point point) {
        return Optional.ofNullable(timings.get(point));
    }

    /** To three significant digits, and the error to as many places. */
    static String withError(double value, double error) {
        String format = "%,." + (value >= 100 ? 0 : value >= 10 ? 1 : 2) + "f";
        return String.format(Locale.ROOT, format, value)
                + (Double.isNaN(error) ? "" : " ± " + String.format(Locale.ROOT, format, error));
    }
}

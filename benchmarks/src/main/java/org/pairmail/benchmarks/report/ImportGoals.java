package org.pairmail.benchmarks.report;

import java.util.List;
import org.pairmail.benchmarks.BusyEnrolmentBenchmark;
import org.pairmail.benchmarks.EnrolmentBenchmark;
import org.pairmail.benchmarks.ScimBenchmark;

/** The speed goals of importing people, by SCIM or from a staff list. */
final class ImportGoals {
    private ImportGoals() {}

    static List<Goal> all() {
        Point imported = Point.of(ScimBenchmark.class, "importAll");
        return List.of(
                new Goal(
                        "A SCIM import of 10,000 people",
                        imported.with("tenths", 10),
                        "one of 1,000",
                        imported.with("tenths", 1),
                        1 / 12.0),
                enrollingDuring("a SCIM import", "SCIM"),
                enrollingDuring("a staff list of 10,000", "staff list"));
    }

    private static Goal enrollingDuring(String work, String source) {
        return new Goal(
                "Enrolling during " + work,
                Point.of(BusyEnrolmentBenchmark.class, "enrol").with("source", source),
                "at an idle server",
                Point.of(EnrolmentBenchmark.class, "enrol").with("curve", "a1536"),
                1 / 3.0);
    }
}

package org.pairmail.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import org.pairmail.benchmarks.ConsoleBenchmark;

/** The console's speed goals. */
final class ConsoleGoals {
    private ConsoleGoals() {}

    static List<Goal> all() {
        List<Goal> goals = new ArrayList<>();
        for (String database : List.of("SQLite", ConsoleBenchmark.POSTGRESQL)) {
            for (ConsoleBenchmark.Page page : ConsoleBenchmark.Page.values()) {
                Point load = Point.of(ConsoleBenchmark.class, "load")
                        .with("database", database)
                        .with("page", page);
                goals.add(new Goal(
                        "Console on " + database + " with 100,000 people: " + page.title,
                        load.with("percent", 100),
                        "1,000",
                        load.with("percent", 1),
                        1 / 2.0));
            }
        }
        return goals;
    }
}

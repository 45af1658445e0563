package org.pairmail.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.pairmail.benchmarks.MessageBenchmark;
import org.pairmail.benchmarks.processes.Trial;
import org.pairmail.benchmarks.processes.Work;

class ReportTest {
    private static final Point OURS = Point.of(MessageBenchmark.class, "seal");
    private static final Point RIVAL = OURS.with("tool", "jagged");
    private static final Point ABSENT = OURS.with("tool", "age");
    private static final Results RESULTS = new Results(
            Map.of("Hardware", "<b>fast</b>"),
            Map.of(OURS, new Results.Timing(0.05, 0.0015, 5), RIVAL, new Results.Timing(2, 0.08, 5)),
            Map.of());

    @Test
    void aGoalIsJudgedByTheRatioOfOneRun() {
        assertThat(new Goal("Work", OURS, "them", RIVAL, 50).summary(RESULTS))
                .isEqualTo("missed       Work, against them: 40.0 ± 2.0× as fast (goal: at least 50× as fast)");
        assertThat(new Goal("Work", OURS, "them", RIVAL, 10).verdict(RESULTS)).isEqualTo("met");
        assertThat(new Goal("Work", RIVAL, "us", OURS, 1 / 1.5).summary(RESULTS))
                .isEqualTo("missed       Work, against us: 40.0 ± 2.0× the time (goal: at most 1.5× the time)");
        assertThat(new Goal("Work", OURS, "a blink", Cell.Quoted.of(0.001), 1).verdict(RESULTS))
                .isEqualTo("missed");
        assertThat(new Goal("Work", OURS, "an hour", Cell.Quoted.of(3_600_000), 1).verdict(RESULTS))
                .isEqualTo("met");
        assertThat(new Goal("Work", OURS, "nobody", ABSENT, 1).verdict(RESULTS)).isEqualTo("not measured");
    }

    @Test
    void aCountIsJudgedByItsLimit() {
        Point renamed =
                Point.of(new Trial(Work.RENAME, Trial.Program.PAIRMAIL, new Trial.Account(Trial.Content.INBOX, 10, 0)));
        Goal goal = new Goal("Work", renamed, "a limit", Cell.Quoted.of(0), 1);
        assertThat(Stream.of(0, 1)
                        .map(count -> new Results(
                                Map.of(), Map.of(renamed, new Results.Timing(count, Double.NaN, 1)), Map.of()))
                        .map(goal::summary))
                .containsExactly(
                        "met          Work, against a limit: 0.00 bodies (goal: at most 0 bodies)",
                        "missed       Work, against a limit: 1.00 bodies (goal: at most 0 bodies)");
    }

    @Test
    void everyKindOfTrialServesAGoal() {
        assertThat(Goals.all().stream()
                        .flatMap(goal -> Stream.of(goal.ours(), goal.rival()))
                        .flatMap(cell -> cell instanceof Point point ? point.trial().stream() : Stream.empty())
                        .map(Trial::work))
                .contains(Work.values());
    }

    @Test
    void thePageSaysWhatWasNotMeasured() throws IOException {
        Document page = page();

        assertThat(page.select("td").eachText())
                .containsExactly("1,064 / 922 ms", "50.0 ± 1.5 µs", "not measured", "not measured");
    }

    @Test
    void thePageChartsOnlyWhatWasMeasured() throws IOException {
        Document page = page();

        assertThat(page.select("svg .bar")).hasSize(2);
        assertThat(page.select("svg .error")).hasSize(1);
    }

    @Test
    void thePageShowsMarkupAsText() throws IOException {
        Document page = page();

        assertThat(page.select("dd").text()).isEqualTo("<b>fast</b>");
    }

    @Test
    void theReportCoversEveryBenchmark() {
        Stream<Cell> cells = Stream.concat(
                Goals.all().stream().flatMap(goal -> Stream.of(goal.ours(), goal.rival())),
                Stream.of(List.of(Goals.arithmetic()), PaperTables.all(), GatewayTables.all())
                        .flatMap(List::stream)
                        .flatMap(Table::cells));
        Set<String> reported =
                Effort.ONCE
                        .among(cells.filter(Point.class::isInstance)
                                .map(Point.class::cast)
                                .toList())
                        .stream()
                        .filter(point -> point.trial().isEmpty())
                        .map(point -> point.benchmark().getName() + "." + point.method())
                        .collect(Collectors.toSet());

        assertThat(BenchmarkList.defaultList()
                        .getAll(OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT), List.of()))
                .map(entry -> entry.getUsername())
                .hasSameElementsAs(reported);
    }

    private static Document page() throws IOException {
        Table table = new Table(
                "T",
                "",
                List.of("Paper", "Version 1", "age"),
                List.of(
                        Table.Row.of("row", true, Cell.Quoted.of(1064, 922), OURS, ABSENT),
                        Table.Row.of("no chart", true, ABSENT)));

        return Jsoup.parse(HtmlReport.of(RESULTS, List.of(), List.of(table)));
    }
}

package org.pairmail.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** A run's results as one page that loads nothing. */
final class HtmlReport {
    private final Results results;

    private HtmlReport(Results results) {
        this.results = results;
    }

    static String of(Results results, List<Goal> goals, List<Table> tables) throws IOException {
        Document page;
        try (InputStream template = requireNonNull(HtmlReport.class.getResourceAsStream("report.html"))) {
            page = Jsoup.parse(template, UTF_8.name(), "");
        }
        HtmlReport report = new HtmlReport(results);
        results.circumstances().forEach((name, value) -> {
            page.expectFirst("#run").appendElement("dt").text(name);
            page.expectFirst("#run").appendElement("dd").text(value);
        });
        goals.forEach(goal -> report.addGoal(page.expectFirst("#goals"), goal));
        tables.forEach(table -> report.addTable(page.expectFirst("main"), table));
        return page.outerHtml();
    }

    private void addGoal(Element body, Goal goal) {
        Element row = body.appendElement("tr");
        row.appendElement("th").text(goal.work());
        row.appendElement("td").text(textOf(goal.ours()));
        row.appendElement("td").addClass("words").text(goal.rivalName());
        Stream.of(
                        textOf(goal.rival())
                                + (goal.rival() instanceof Cell.Quoted
                                        ? " " + goal.ours().unit().label
                                        : ""),
                        goal.result(results),
                        goal.target())
                .forEach(text -> row.appendElement("td").text(text));
        row.appendElement("td")
                .addClass(goal.verdict(results).replace(' ', '-'))
                .text(goal.verdict(results));
    }

    private void addTable(Element main, Table table) {
        main.appendElement("h2").text(table.title());
        if (!table.note().isEmpty()) {
            main.appendElement("p").text(table.note());
        }
        Element charts = main.appendElement("div").addClass("charts");
        table.rows().stream()
                .filter(row -> row.charted() && !barsOf(table, row).isEmpty())
                .forEach(row -> Chart.draw(charts, row.label(), barsOf(table, row)));
        Element grid = main.appendElement("div").addClass("scrolls").appendElement("table");
        Element head = grid.appendElement("thead").appendElement("tr");
        head.appendElement("th");
        table.columns().forEach(column -> head.appendElement("th").text(column));
        Element body = grid.appendElement("tbody");
        for (Table.Row row : table.rows()) {
            Element line = body.appendElement("tr");
            line.appendElement("th").text(row.label());
            for (Cell cell : row.cells()) {
                boolean isSize = row.cells().stream().anyMatch(Cell.Size.class::isInstance);
                line.appendElement("td").text(textOf(cell) + (cell instanceof Cell.Quoted && !isSize ? " ms" : ""));
            }
        }
    }

    private List<Chart.Bar> barsOf(Table table, Table.Row row) {
        List<Chart.Bar> bars = new ArrayList<>();
        for (int i = 0; i < row.cells().size(); i++) {
            String column = table.columns().get(i);
            Cell cell = row.cells().get(i);
            if (cell instanceof Point point) {
                results.of(point)
                        .ifPresent(timing -> bars.add(
                                new Chart.Bar(column, column.startsWith("Version 1") ? "ours" : "other", timing)));
            } else if (cell instanceof Cell.Quoted quoted) {
                double mean = quoted.values().stream()
                        .mapToDouble(Double::doubleValue)
                        .average()
                        .orElseThrow();
                bars.add(new Chart.Bar(column, "quoted", new Results.Timing(mean, Double.NaN, 1)));
            }
        }
        return bars;
    }

    private String textOf(Cell cell) {
        if (cell instanceof Point point) {
            return results.of(point).map(timing -> timing.in(point.unit())).orElse("not measured");
        }
        if (cell instanceof Cell.Quoted quoted) {
            return quoted.values().stream().map(HtmlReport::grouped).collect(Collectors.joining(" / "));
        }
        return cell instanceof Cell.Size size
                ? grouped(requireNonNull(results.sizes().get(size)))
                : "–";
    }

    private static String grouped(Number number) {
        return String.format(Locale.ROOT, "%,.2f", number.doubleValue()).replaceFirst("\\.00$", "");
    }
}

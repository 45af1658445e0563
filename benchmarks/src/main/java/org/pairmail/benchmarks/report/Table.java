package org.pairmail.benchmarks.report;

import java.util.List;
import java.util.stream.Stream;

/** A table of the report. Some of its rows are drawn as a chart too. */
record Table(String title, String note, List<String> columns, List<Row> rows) {
    record Row(String label, boolean charted, List<Cell> cells) {
        static Row of(String label, boolean charted, Cell... cells) {
            return new Row(label, charted, List.of(cells));
        }
    }

    Stream<Cell> cells() {
        return rows.stream().flatMap(row -> row.cells.stream());
    }
}

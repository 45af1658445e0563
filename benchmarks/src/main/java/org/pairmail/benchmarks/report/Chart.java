package org.pairmail.benchmarks.report;

import java.util.List;
import org.jsoup.nodes.Element;

/** Times as bars on a logarithmic scale, with their errors, in SVG. */
final class Chart {
    private static final int WIDTH = 560;
    private static final int LEFT = 160;
    private static final int PLOT = 285;
    private static final int ROW = 24;

    /** {@code style} is a class of the page's style sheet. */
    record Bar(String label, String style, Results.Timing timing) {}

    private final int firstDecade;
    private final int lastDecade;

    private Chart(List<Bar> bars) {
        double[] logs = bars.stream()
                .mapToDouble(bar -> Math.log10(bar.timing.mean()))
                .sorted()
                .toArray();
        firstDecade = (int) Math.floor(logs[0] - 0.2);
        lastDecade = (int) Math.ceil(logs[logs.length - 1]);
    }

    static void draw(Element parent, String title, List<Bar> bars) {
        Chart chart = new Chart(bars);
        Element figure = parent.appendElement("figure");
        figure.appendElement("figcaption").text(title);
        int bottom = ROW * bars.size();
        Element svg = figure.appendElement("svg")
                .attr("width", "" + WIDTH)
                .attr("height", "" + (bottom + ROW))
                .attr("role", "img")
                .attr("aria-label", title);
        for (int decade = chart.firstDecade; decade <= chart.lastDecade; decade++) {
            long x = chart.xOf(Math.pow(10, decade));
            path(svg, "grid", "M" + x + " 0V" + bottom);
            if (chart.lastDecade - chart.firstDecade < 7 || decade % 2 == 0) {
                text(svg, "tick", x, bottom + 15, tick(decade));
            }
        }
        for (int i = 0; i < bars.size(); i++) {
            chart.add(svg, bars.get(i), ROW * i + ROW / 2);
        }
    }

    private void add(Element svg, Bar bar, int middle) {
        double millis = bar.timing.mean();
        text(svg, "label", LEFT - 8, middle + 4, bar.label);
        path(svg, "bar " + bar.style, "M" + LEFT + " " + middle + "H" + xOf(millis));
        if (Double.isFinite(bar.timing.error())) {
            long low = xOf(millis - bar.timing.error());
            long high = xOf(millis + bar.timing.error());
            path(svg, "error", "M" + low + " " + (middle - 4) + "v8m0 -4H" + high + "m0 -4v8");
        }
        text(svg, "value", LEFT + PLOT + 10, middle + 4, bar.timing.toString());
    }

    private long xOf(double millis) {
        double share = millis <= 0 ? 0 : (Math.log10(millis) - firstDecade) / (lastDecade - firstDecade);
        return LEFT + Math.round(PLOT * Math.max(0, Math.min(1, share)));
    }

    private static String tick(int decade) {
        int unit = Math.max(-2, Math.min(1, Math.floorDiv(decade, 3)));
        return Math.round(Math.pow(10, decade - 3 * unit))
                + List.of(" ns", " µs", " ms", " s").get(unit + 2);
    }

    private static void path(Element svg, String style, String outline) {
        svg.appendElement("path").attr("class", style).attr("d", outline);
    }

    private static void text(Element svg, String style, long x, long y, String words) {
        svg.appendElement("text")
                .attr("class", style)
                .attr("x", "" + x)
                .attr("y", "" + y)
                .text(words);
    }
}

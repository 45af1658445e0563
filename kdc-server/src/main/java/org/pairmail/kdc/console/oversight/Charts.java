package org.pairmail.kdc.console.oversight;

import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;

import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.pairmail.kdc.console.web.Html;

/** Inline SVG. Widths are in percent and heights in pixels, so a chart fills any page and its text keeps its size. */
final class Charts {
    private static final int HEIGHT = 176;
    private static final int DAYS_BETWEEN_LABELS = 7;
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);

    private Charts() {}

    /** One part of a whole. */
    record Share(String label, Html.Tone tone, long count) {}

    /** The figures are in the text, so the bar is hidden from screen readers. */
    static DomContent shares(List<Share> shares) {
        double total = Math.max(1, shares.stream().mapToLong(Share::count).sum());
        List<DomContent> parts = new ArrayList<>();
        long before = 0;
        for (Share share : shares) {
            parts.add(rectangle(share.tone, before / total, share.count / total).attr("height", "100%"));
            before += share.count;
        }
        return each(
                tag("svg").with(parts).attr("class", "shares").attr("aria-hidden", "true"),
                dl().withClass("figures")
                        .with(shares.stream()
                                .map(share -> div(
                                        dt(share.label).withClass(share.tone.style()), dd(Html.count(share.count))))));
    }

    static DomContent keysAndRefusals(List<Figures.Day> days) {
        long keys = days.stream().mapToLong(Figures.Day::keys).sum();
        long refusals = days.stream().mapToLong(Figures.Day::refusals).sum();
        long top = roundUp(days.stream()
                .mapToLong(day -> Math.max(day.keys(), day.refusals()))
                .max()
                .orElse(0));
        List<DomContent> parts = new ArrayList<>();
        for (int half = 0; half <= 2; half++) {
            int y = HEIGHT - half * HEIGHT / 2;
            parts.add(tag("line").attr("x2", "100%").attr("y1", y).attr("y2", y));
            parts.add(caption(Html.count(top * half / 2), "end").attr("x", -8).attr("y", y + 4));
        }
        double step = 1.0 / days.size();
        for (int i = 0; i < days.size(); i++) {
            Figures.Day day = days.get(i);
            parts.add(tag("g").with(
                            title(DAY.format(day.date()) + ": " + inWords(day.keys(), day.refusals())),
                            bar(Html.Tone.INFO, (i + 0.1) * step, 0.4 * step, day.keys(), top),
                            bar(Html.Tone.BAD, (i + 0.5) * step, 0.4 * step, day.refusals(), top)));
            if ((days.size() - 1 - i) % DAYS_BETWEEN_LABELS == 0) {
                parts.add(caption(DAY.format(day.date()), "middle")
                        .attr("x", percent((i + 0.5) * step))
                        .attr("y", HEIGHT + 18));
            }
        }
        return each(
                p(
                                span(Html.count(keys, "key", "keys")).withClass(Html.Tone.INFO.style()),
                                span(Html.count(refusals, "refusal", "refusals"))
                                        .withClass(Html.Tone.BAD.style()))
                        .withClass("legend"),
                div(tag("svg")
                                .with(parts)
                                .attr("height", HEIGHT)
                                .attr("role", "img")
                                .attr(
                                        "aria-label",
                                        inWords(keys, refusals) + " in " + days.size()
                                                + " days. The table below has each day."))
                        .withClass("chart"),
                details(
                        summary("Show as a table"),
                        Html.rows(
                                "Days with keys or refusals",
                                List.of("Day", "Keys", "Refusals"),
                                days.stream()
                                        .filter(day -> day.keys() + day.refusals() > 0)
                                        .toList(),
                                day -> List.of(
                                        text(day.date().toString()),
                                        text(Html.count(day.keys())),
                                        text(Html.count(day.refusals()))),
                                "There were none.")));
    }

    private static String inWords(long keys, long refusals) {
        return Html.count(keys, "key", "keys") + " and " + Html.count(refusals, "refusal", "refusals");
    }

    /** To a number that is round, and whose half is too. */
    static long roundUp(long highest) {
        long unit = 1;
        while (10 * unit < highest) {
            unit *= 10;
        }
        return Math.max(1, (highest + 2 * unit - 1) / (2 * unit)) * 2 * unit;
    }

    /** One refusal among thousands of keys still shows. */
    private static DomContent bar(Html.Tone tone, double x, double width, long count, long top) {
        long height = count == 0 ? 0 : Math.max(2, HEIGHT * count / top);
        return rectangle(tone, x, width)
                .attr("y", HEIGHT - height)
                .attr("height", height)
                .attr("rx", 1.5);
    }

    private static ContainerTag<?> rectangle(Html.Tone tone, double x, double width) {
        return tag("rect").attr("class", tone.style()).attr("x", percent(x)).attr("width", percent(width));
    }

    private static ContainerTag<?> caption(String words, String anchor) {
        return tag("text").withText(words).attr("text-anchor", anchor);
    }

    private static String percent(double fraction) {
        return String.format(Locale.ROOT, "%.3f%%", 100 * fraction);
    }
}

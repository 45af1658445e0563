package org.pairmail.kdc.console.web;

import static j2html.TagCreator.a;
import static j2html.TagCreator.button;
import static j2html.TagCreator.caption;
import static j2html.TagCreator.code;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.time;
import static j2html.TagCreator.tr;
import static j2html.TagCreator.ul;
import static java.nio.charset.StandardCharsets.UTF_8;

import j2html.tags.DomContent;
import j2html.tags.specialized.PTag;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.pairmail.support.Failure;

/** The parts that pages are made of. Every string is shown as text. */
public final class Html {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Html() {}

    /** The colour of a badge or a notice. */
    public enum Tone {
        NEUTRAL,
        INFO,
        GOOD,
        WARNING,
        BAD;

        /** Its class in the style sheet. */
        public String style() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A term and its value. */
    public record Fact(String term, DomContent value) {}

    /** {@code query} has names and values in turn. Those with an empty value are left out. */
    public static String url(String path, String... query) {
        String pairs = IntStream.range(0, query.length / 2)
                .filter(i -> !query[2 * i + 1].isEmpty())
                .mapToObj(i -> query[2 * i] + "=" + URLEncoder.encode(query[2 * i + 1], UTF_8))
                .collect(Collectors.joining("&"));
        return pairs.isEmpty() ? path : path + "?" + pairs;
    }

    /** The sentence under a page's heading. */
    public static PTag lead(String words) {
        return p(words).withClass("lead");
    }

    public static DomContent muted(String words) {
        return span(words).withClass("muted");
    }

    /** A box with a heading. */
    public static DomContent card(String heading, DomContent... content) {
        return section(h2(heading), each(content)).withClass("card");
    }

    /** Cards side by side, where there is room. */
    public static DomContent columns(DomContent... cards) {
        return div(cards).withClass("columns");
    }

    /** Buttons, links and one-button forms in a row. */
    public static DomContent actions(DomContent... buttons) {
        return div(buttons).withClass("actions");
    }

    public static DomContent linkButton(String label, String url) {
        return a(label).withHref(url).withClass("button");
    }

    public static DomContent primaryLink(String label, String url) {
        return a(label).withHref(url).withClass("button primary");
    }

    public static DomContent notice(Tone tone, String words) {
        return notice(tone, p(words));
    }

    public static DomContent notice(Tone tone, DomContent... content) {
        return div(content).withClass("notice " + tone.style());
    }

    public static DomContent badge(Tone tone, String words) {
        return span(words).withClass("badge " + tone.style());
    }

    public static DomContent bullets(List<String> items) {
        return ul().with(items.stream().map(item -> li(item)));
    }

    public static Fact fact(String term, String value) {
        return new Fact(term, text(value));
    }

    public static Fact fact(String term, DomContent value) {
        return new Fact(term, value);
    }

    public static DomContent facts(Fact... facts) {
        return dl().with(Stream.of(facts).map(fact -> div(dt(fact.term), dd(fact.value))))
                .withClass("facts");
    }

    /**
     * At phone width each row becomes a block.
     *
     * @param name for screen readers
     * @param headings an empty one is for a column of buttons
     * @param none what is said in place of a table with no rows
     */
    public static <T> DomContent rows(
            String name, List<String> headings, List<T> items, Function<T, List<DomContent>> cells, String none) {
        if (items.isEmpty()) {
            return p(none).withClass("empty");
        }
        return div(table(
                        caption(name).withClass("unseen"),
                        thead(tr().with(headings.stream()
                                .map(heading -> (heading.isEmpty()
                                                ? th(span("Actions").withClass("unseen"))
                                                : th(heading))
                                        .withScope("col")))),
                        tbody().with(items.stream()
                                .map(cells)
                                .map(row -> tr().with(IntStream.range(0, row.size())
                                        .mapToObj(i -> td(row.get(i)).withData("label", headings.get(i))))))))
                .withClass("table");
    }

    /** Links under a list, each of which is left out if its URL is empty. */
    public static DomContent pager(String backLabel, Optional<String> back, String onLabel, Optional<String> on) {
        List<DomContent> links = Stream.concat(
                        back.map(url -> linkButton(backLabel, url)).stream(),
                        on
                                .map(url -> a(onLabel)
                                        .withHref(url)
                                        .withClass("button")
                                        .withRel("next"))
                                .stream())
                .toList();
        return links.isEmpty() ? each() : div().with(links).withClass("pager");
    }

    /** A link, a token or a command, with a button that copies it. */
    public static DomContent copyable(String value) {
        return div(code(value), button("Copy").withType("button").withData("copy", ""))
                .withClass("copyable");
    }

    public static DomContent when(Instant instant) {
        return time(TIME.format(instant) + " UTC").withDatetime(instant.toString());
    }

    /** With commas between thousands. */
    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long number, String one, String several) {
        return count(number) + " " + (number == 1 ? one : several);
    }

    /** A failure's message, which is written to follow a colon, as a sentence. */
    public static String sentence(String message) {
        String capital = message.matches("(?s)[a-z]+[ ,].*")
                ? message.substring(0, 1).toUpperCase(Locale.ROOT) + message.substring(1)
                : message;
        return capital.endsWith(".") ? capital : capital + ".";
    }

    public static DomContent error(Failure failure) {
        List<String> further = Stream.of(failure.getSuppressed())
                .filter(Failure.class::isInstance)
                .map(each -> sentence(String.valueOf(each.getMessage())))
                .toList();
        return div(p(sentence(String.valueOf(failure.getMessage()))), further.isEmpty() ? each() : bullets(further))
                .withClass("notice bad")
                .attr("role", "alert")
                .withData("code", failure.code().toString());
    }
}

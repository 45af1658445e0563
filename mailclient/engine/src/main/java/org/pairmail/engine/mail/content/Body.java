package org.pairmail.engine.mail.content;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * The pieces that a mail shows, in their order. The two lists differ where its writer gave alternatives.
 *
 * @param plain for a reader of text
 * @param rich for a reader of HTML
 */
record Body(List<Body.Piece> plain, List<Body.Piece> rich) {
    static final Body EMPTY = new Body(List.of(), List.of());

    /** Longer HTML is taken to say something, and is spared a parse. */
    private static final int MAX_BLANK_HTML_LENGTH = 16 << 10;

    private static final int START_LENGTH = 300;

    /** The transform makes the box hold even what has a fixed position. */
    private static final String CONFINING_STYLE = "overflow:auto;position:relative;z-index:0;transform:translate(0)";

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");

    static final class Piece {
        private final String content;
        private final boolean isHtml;
        private final boolean confined;

        /** Each level of alternatives asks again. */
        private @Nullable Boolean blank;

        private Piece(String content, boolean isHtml, boolean confined) {
            this.confined = confined;
            this.content = content;
            this.isHtml = isHtml;
        }

        private Piece confine() {
            return confined || !isHtml ? this : new Piece(content, true, true);
        }

        private String words() {
            return isHtml ? HtmlText.of(content) + "\n" : content;
        }

        private boolean isBlank() {
            if (blank == null) {
                boolean parsed = isHtml && content.length() <= MAX_BLANK_HTML_LENGTH;
                blank = parsed ? showsNothing(startOfTheBody()) && showsNothing(content) : content.isBlank();
            }
            return blank;
        }

        /** Most mail shows something there, and need not be parsed further. It ends with a tag, since half of one would be text. */
        private String startOfTheBody() {
            return content.substring(0, content.indexOf('>', content.indexOf("<body") + START_LENGTH) + 1);
        }

        private static boolean showsNothing(String html) {
            Element body = Jsoup.parse(html).body();
            return body.text().isBlank() && body.selectFirst("img") == null;
        }
    }

    static Body ofText(String text) {
        return of(new Piece(text, false, false));
    }

    static Body ofHtml(String html) {
        return of(new Piece(html, true, false));
    }

    private static Body of(Piece piece) {
        return new Body(List.of(piece), List.of(piece));
    }

    static Body inOrder(List<Body> bodies) {
        return new Body(
                bodies.stream().flatMap(body -> body.plain.stream()).toList(),
                bodies.stream().flatMap(body -> body.rich.stream()).toList());
    }

    /** The last alternative is the best (RFC 2046), unless it is blank. */
    static Body bestOf(List<Body> alternatives) {
        Optional<List<Piece>> text = last(alternatives, Body::plain, pieces -> !hasHtml(pieces));
        Optional<List<Piece>> html = last(alternatives, Body::rich, Body::hasHtml);
        if (text.isEmpty() && html.isEmpty()) {
            return alternatives.isEmpty() ? EMPTY : alternatives.get(0);
        }
        return new Body(
                text.or(() -> last(alternatives, Body::plain, pieces -> true)).orElse(List.of()),
                html.or(() -> text).orElseThrow());
    }

    private static Optional<List<Piece>> last(
            List<Body> alternatives, Function<Body, List<Piece>> view, Predicate<List<Piece>> suits) {
        for (int i = alternatives.size() - 1; i >= 0; i--) {
            List<Piece> pieces = view.apply(alternatives.get(i));
            if (suits.test(pieces) && !pieces.stream().allMatch(Piece::isBlank)) {
                return Optional.of(pieces);
            }
        }
        return Optional.empty();
    }

    private static boolean hasHtml(List<Piece> pieces) {
        return pieces.stream().anyMatch(piece -> piece.isHtml);
    }

    boolean isBlank() {
        return rich.stream().allMatch(Piece::isBlank);
    }

    boolean isPlainWords() {
        return !hasHtml(rich) && !isBlank();
    }

    /** For another writer's HTML, which must not hide or cover the words of whoever passes it on. */
    Body confined() {
        return new Body(plain, rich.stream().map(Piece::confine).toList());
    }

    boolean hasAllWordsOf(Body other) {
        Set<String> own = words().collect(Collectors.toSet());
        return other.words().allMatch(own::contains);
    }

    private Stream<String> words() {
        return plain.stream()
                .flatMap(piece -> BETWEEN_WORDS.splitAsStream(piece.words()))
                .filter(word -> !word.isEmpty());
    }

    /** Empty if all of it is HTML. */
    Optional<String> text() {
        return plain.stream().allMatch(piece -> piece.isHtml)
                ? Optional.empty()
                : Optional.of(plain.stream().map(Piece::words).collect(Collectors.joining("\n")));
    }

    /** Pieces are parsed one by one, so that a tag which one leaves open cannot swallow the next. */
    Optional<String> html() {
        if (!hasHtml(rich) || rich.size() == 1) {
            return rich.stream()
                    .filter(piece -> piece.isHtml)
                    .map(piece -> piece.content)
                    .findFirst();
        }
        Document page = Document.createShell("");
        page.outputSettings().prettyPrint(false);
        for (Piece piece : rich) {
            Element block = page.body().appendElement("div");
            if (piece.isHtml) {
                Document parsed = Jsoup.parse(piece.content);
                if (piece.confined) {
                    parsed.select("style").remove();
                    block.attr("style", CONFINING_STYLE);
                }
                page.head().appendChildren(parsed.head().select("style"));
                parsed.select("plaintext").tagName("pre");
                block.appendChild(HtmlBlock.of(parsed));

            } else {
                block.attr("style", "white-space:pre-wrap;margin:1em 0").text(piece.content);
            }
            page.body().appendText("\n");
        }
        return Optional.of(page.outerHtml());
    }
}

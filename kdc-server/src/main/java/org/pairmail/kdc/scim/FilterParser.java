package org.pairmail.kdc.scim;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pairmail.kdc.scim.Attribute.Trait;

/** Reads the filters of RFC 7644, section 3.4.2.2. */
final class FilterParser {
    private static final int MAX_LENGTH = 1000;
    private static final int MAX_DEPTH = 10;
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"";

    /** A string, a bracket, or a word. A path is one word with its own filter. */
    private static final Pattern TOKEN = Pattern.compile("\\G\\s*+(" + STRING
            + "|[()]|[^\\s()\\[\\]\"]++(?:\\[(?:[^\\[\\]\"]++|" + STRING + ")*+][^\\s()\\[\\]\"]*+)?)");

    private final Attribute within;
    private final Deque<String> tokens = new ArrayDeque<>();

    private FilterParser(Attribute within) {
        this.within = within;
    }

    static Filter parse(Attribute within, String text) throws ScimError {
        if (text.length() > MAX_LENGTH) {
            throw bad("it has over " + MAX_LENGTH + " characters");
        }
        FilterParser parser = new FilterParser(within);
        Matcher token = TOKEN.matcher(text);
        int end = 0;
        while (token.find()) {
            parser.tokens.add(token.group(1));
            end = token.end();
        }
        Filter filter = parser.alternatives(0);
        if (!parser.tokens.isEmpty() || !text.substring(end).isBlank()) {
            throw bad("something is left over at its end");
        }
        return filter;
    }

    private Filter alternatives(int depth) throws ScimError {
        Filter filter = conjunction(depth);
        while (take("or")) {
            filter = new Filter(filter.test().or(conjunction(depth).test()));
        }
        return filter;
    }

    private Filter conjunction(int depth) throws ScimError {
        Filter filter = term(depth);
        while (take("and")) {
            filter = filter.and(term(depth));
        }
        return filter;
    }

    private Filter term(int depth) throws ScimError {
        if (depth > MAX_DEPTH) {
            throw bad("it is nested over " + MAX_DEPTH + " deep");
        }
        if (take("not")) {
            return new Filter(term(depth + 1).test().negate());
        }
        if (take("(")) {
            Filter inner = alternatives(depth + 1);
            if (!take(")")) {
                throw bad("a bracket is not closed");
            }
            return inner;
        }
        AttributePath path = path(next());
        if ((path.filter().isPresent() && path.part().isEmpty()) || take("pr")) {
            Map<String, String> equalities = new HashMap<>();
            path.filter()
                    .ifPresent(inner -> inner.equalities()
                            .forEach((part, value) ->
                                    equalities.put(path.attribute().name() + "." + part, value)));
            return new Filter(
                    resource -> path.valuesIn(resource)
                            .anyMatch(value ->
                                    !value.isTextual() || !value.asText().isEmpty()),
                    equalities);
        }
        return comparison(path, next().toLowerCase(Locale.ROOT), literal(next()));
    }

    private AttributePath path(String text) throws ScimError {
        Optional<AttributePath> path;
        try {
            path = AttributePath.parse(within, text);
        } catch (ScimError e) {
            throw bad(String.valueOf(e.getMessage()));
        }
        return path.orElseThrow(() -> bad(ScimError.quoted(text) + " is not kept here"));
    }

    private static Filter comparison(AttributePath typed, String operator, String literal) throws ScimError {
        AttributePath path = new AttributePath(
                typed.attribute(),
                typed.filter(),
                typed.part().or(() -> typed.attribute().part("value")));
        Attribute compared = path.part().orElse(path.attribute());
        String wanted = comparable(compared, literal);
        Predicate<String> test = switch (operator) {
            case "eq", "ne" -> wanted::equals;
            case "co" -> value -> value.contains(wanted);
            case "sw" -> value -> value.startsWith(wanted);
            case "ew" -> value -> value.endsWith(wanted);
            case "gt" -> value -> value.compareTo(wanted) > 0;
            case "ge" -> value -> value.compareTo(wanted) >= 0;
            case "lt" -> value -> value.compareTo(wanted) < 0;
            case "le" -> value -> value.compareTo(wanted) <= 0;
            default -> throw bad(ScimError.quoted(operator) + " is not an operator");
        };
        Predicate<JsonNode> any =
                resource -> path.valuesIn(resource).anyMatch(value -> test.test(comparable(compared, value.asText())));
        return new Filter(
                operator.equals("ne") ? any.negate() : any,
                operator.equals("eq") ? Map.of(nameOf(path), literal) : Map.of());
    }

    /** As in {@code userName} or {@code emails.value}. */
    private static String nameOf(AttributePath path) {
        return path.attribute().name()
                + path.part().map(part -> "." + part.name()).orElse("");
    }

    private static String comparable(Attribute attribute, String text) {
        if (attribute.type().equals("dateTime")) {
            try {
                return String.format(
                        Locale.ROOT,
                        "%020d",
                        OffsetDateTime.parse(text).toInstant().toEpochMilli());
            } catch (DateTimeParseException | ArithmeticException notATime) {
                return text;
            }
        }
        return attribute.is(Trait.CASE_EXACT) ? text : text.toLowerCase(Locale.ROOT);
    }

    /** A bare word counts as a string too. */
    private static String literal(String token) throws ScimError {
        try {
            String text = token.startsWith("\"") ? ScimApi.JSON.readTree(token).asText() : token;
            if (!Attribute.isStorable(text)) {
                throw bad("a value is too long, or has a control character");
            }
            return text;
        } catch (JsonProcessingException e) {
            throw bad(ScimError.quoted(token) + " is not a JSON string");
        }
    }

    private boolean take(String word) {
        boolean found = word.equalsIgnoreCase(tokens.peek());
        if (found) {
            tokens.remove();
        }
        return found;
    }

    private String next() throws ScimError {
        return Optional.ofNullable(tokens.poll()).orElseThrow(() -> bad("it ends too soon"));
    }

    private static ScimError bad(String why) {
        return ScimError.bad("invalidFilter", "the filter cannot be used: " + why);
    }
}

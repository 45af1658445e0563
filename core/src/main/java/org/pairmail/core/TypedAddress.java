package org.pairmail.core;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the address inside what a person typed or pasted. */
final class TypedAddress {
    private static final int MAX_TYPED_LENGTH = 2000;
    private static final int MAX_QUOTED_LENGTH = 80;

    // Address books put direction marks and odd spaces around what they copy.
    private static final String PADDING = "[\\s\\p{Z}\\p{Cf}]";
    private static final Pattern EDGES = Pattern.compile("^" + PADDING + "+|(?:" + PADDING + "|[,;]){1,40}$");
    private static final Pattern NAMED = Pattern.compile("([^<>]*)<([^<>]*)>");
    private static final Pattern QUOTED_NAME = Pattern.compile("^\"(?:[^\"\\\\]|\\\\.)*+\"");
    private static final Pattern TRAILING_COMMENT = Pattern.compile("\\([^()@]*\\)$");
    private static final Pattern QUOTES = Pattern.compile("[\"'“„‘«]([^\"]*)[\"'”“’»]");
    /** Unicode's default-ignorable code points, format characters, and blanks other than the space. */
    private static final Pattern INVISIBLE = Pattern.compile(
            "[\\p{Cf}\\p{Z}\\u034f\\u115f\\u1160\\u17b4\\u17b5\\u180b-\\u180f\\u2800\\u3164\\ufe00-\\ufe0f"
                    + "\\uffa0\\ufff0-\\ufff8\\x{e0000}-\\x{e0fff}&&[^ ]]");

    private static final String MAILTO = "mailto:";

    private TypedAddress() {}

    static String bare(String typed) throws PairmailException {
        if (typed.length() > MAX_TYPED_LENGTH) {
            throw refusal(typed, "it is longer than the limit of 254 bytes");
        }
        String text = trim(TRAILING_COMMENT.matcher(trim(typed)).replaceFirst(""));
        Matcher named = NAMED.matcher(QUOTED_NAME.matcher(text).replaceFirst(""));
        if (named.matches()) {
            if (named.group(1).chars().filter(c -> c == '"').count() % 2 == 1) {
                throw refusal(typed, "a quotation mark in it is not closed");
            }
            text = unwrap(named.group(2));
            // "ann@a.test, Bob <bob@b.test>" must not quietly become Bob alone.
            if (named.group(1).contains("@") && !unwrap(named.group(1)).equalsIgnoreCase(text)) {
                throw refusal(typed, "it holds more than one address");
            }
        } else {
            text = unwrap(text);
        }
        if (text.indexOf('@') != text.lastIndexOf('@')) {
            throw refusal(typed, "it has more than one @");
        }
        // More than readers refuse, so that no key is made for an address that passes for another.
        Matcher invisible = INVISIBLE.matcher(text.substring(0, Math.max(0, text.indexOf('@'))));
        if (invisible.find()) {
            throw refusal(
                    typed,
                    String.format(
                            Locale.ROOT,
                            "it has the invisible character U+%04X before the @",
                            invisible.group().codePointAt(0)));
        }
        if (text.indexOf('\uFFFD') >= 0) {
            throw refusal(typed, "a letter in it was lost to a wrong text encoding; use UTF-8");
        }
        return text;
    }

    static PairmailException refusal(String typed, String reason) {
        String shown = typed.length() > MAX_QUOTED_LENGTH ? typed.substring(0, MAX_QUOTED_LENGTH) + "…" : typed;
        return new PairmailException(
                Outcome.BAD_ADDRESS,
                "\"" + shown.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}]", "?") + "\" cannot be used as an address: " + reason);
    }

    static String trim(String text) {
        return EDGES.matcher(text).replaceAll("");
    }

    private static String unwrap(String wrapped) {
        String text = trim(wrapped);
        Matcher quoted = QUOTES.matcher(text);
        if (quoted.matches()) {
            text = trim(quoted.group(1));
        }
        return DomainName.lowerAscii(text).startsWith(MAILTO) ? text.substring(MAILTO.length()) : text;
    }
}

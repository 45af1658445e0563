package org.pairmail.engine.mail;

import java.util.regex.Pattern;

/** Keeps other people's text from steering a terminal, or from reordering what stands beside it. */
public final class SafeText {
    private static final int MAX_LINE_LENGTH = 100_000;
    private static final Pattern DIRECTION_OVERRIDES = Pattern.compile("[\\u202a-\\u202e\\u2066-\\u2069]");

    private SafeText() {}

    public static String block(String text) {
        char[] chars = text.toCharArray();
        int length = 0;
        for (int at = 0; at < chars.length; at++) {
            if (chars[at] != '\r' || at + 1 == chars.length || chars[at + 1] != '\n') {
                chars[length++] = harmless(chars[at]);
            }
        }
        return new String(chars, 0, length);
    }

    private static char harmless(char c) {
        return switch (c) {
            case '\n', '\r', '\u0085', '\u2028', '\u2029' -> '\n';
            case '\t' -> c;
            default -> Character.isISOControl(c) ? '\uFFFD' : c;
        };
    }

    public static String line(String text) {
        String bounded = text.length() > MAX_LINE_LENGTH ? text.substring(0, MAX_LINE_LENGTH) + "…" : text;
        return DIRECTION_OVERRIDES
                .matcher(block(bounded))
                .replaceAll("")
                .replaceAll("[\\n\\t]+", " ")
                .strip();
    }
}

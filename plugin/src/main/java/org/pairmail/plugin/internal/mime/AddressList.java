package org.pairmail.plugin.internal.mime;

import java.util.ArrayList;
import java.util.List;

/** Cuts a list of addresses into its entries in one pass. Jakarta Mail's parser can take quadratic time. */
final class AddressList {
    private AddressList() {}

    /** Group names are dropped. */
    static List<String> entriesOf(String header) {
        List<String> entries = new ArrayList<>();
        int start = 0;
        int i = 0;
        while (i < header.length()) {
            char c = header.charAt(i);
            if (c == ',' || c == ';') {
                entries.add(header.substring(start, i));
            }
            i = switch (c) {
                case '"' -> after('"', header, i);
                case '(' -> after(')', header, i);
                case '<' -> after('>', header, i);
                case '[' -> after(']', header, i);
                default -> i + 1;
            };
            if (c == ',' || c == ';' || c == ':') {
                start = i;
            }
        }
        entries.add(header.substring(start));
        entries.removeIf(String::isBlank);
        return entries;
    }

    private static int after(char closing, String header, int opening) {
        int i = opening + 1;
        while (i < header.length() && header.charAt(i) != closing) {
            i += header.charAt(i) == '\\' ? 2 : 1;
        }
        return Math.min(i + 1, header.length());
    }
}

package org.pairmail.plugin.internal.mime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A Content-Type or Content-Disposition, with RFC 2231's continuations. Unlike Jakarta Mail's parser it takes
 * unquoted spaces, raw UTF-8 and stray semicolons.
 */
public final class ParameterizedValue {
    private static final int MAX_PARAMETERS = 100;

    private final String value;
    private final Map<String, String> parameters = new HashMap<>();

    ParameterizedValue(String header) {
        List<String> fields = split(header);
        value = fields.get(0).strip().split("[\\s(]", 2)[0].toLowerCase(Locale.ROOT);
        for (String field : fields.subList(1, Math.min(fields.size(), MAX_PARAMETERS + 1))) {
            String[] halves = field.split("=", 2);
            if (halves.length == 2) {
                parameters.putIfAbsent(halves[0].strip().toLowerCase(Locale.ROOT), unquote(halves[1].strip()));
            }
        }
    }

    /** In lower case; empty if the header is missing. */
    public String value() {
        return value;
    }

    /** Many programs put encoded words into a file name, where only RFC 2231 is allowed. */
    Optional<String> text(String name) {
        return parameters.containsKey(name + "*")
                ? parameter(name)
                : parameter(name).map(EncodedWords::decode);
    }

    public Optional<String> parameter(String name) {
        List<String> keys = new ArrayList<>();
        for (int i = 0; parameters.containsKey(name + "*" + i) || parameters.containsKey(name + "*" + i + "*"); i++) {
            keys.add(parameters.containsKey(name + "*" + i) ? name + "*" + i : name + "*" + i + "*");
        }
        if (parameters.containsKey(name + "*")) {
            keys = List.of(name + "*");
        }
        if (keys.isEmpty()) {
            return Optional.ofNullable(parameters.get(name));
        }
        String charset = "";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String key : keys) {
            String text = requireNonNull(parameters.get(key));
            String[] labelled = text.split("'", 3);
            if (key.endsWith("*") && key.equals(keys.get(0)) && labelled.length == 3) {
                charset = labelled[0];
                text = labelled[2];
            }
            bytes.writeBytes(key.endsWith("*") ? EncodedWords.unescape(text, '%') : text.getBytes(UTF_8));
        }
        return Optional.of(Charsets.decode(bytes.toByteArray(), charset));
    }

    private static List<String> split(String header) {
        List<String> fields = new ArrayList<>();
        boolean quoted = false;
        boolean escaped = false;
        int start = 0;
        for (int i = 0; i < header.length(); i++) {
            char c = header.charAt(i);
            quoted ^= c == '"' && !escaped;
            escaped = quoted && !escaped && c == '\\';
            if (c == ';' && !quoted) {
                fields.add(header.substring(start, i));
                start = i + 1;
            }
        }
        fields.add(header.substring(start));
        return fields;
    }

    private static String unquote(String text) {
        if (!text.startsWith("\"")) {
            return text;
        }
        int end = text.lastIndexOf('"');
        return text.substring(1, end > 0 ? end : text.length()).replaceAll("\\\\([\\\\\"])", "$1");
    }
}

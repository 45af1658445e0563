package org.pairmail.plugin.internal.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * RFC 2047. Jakarta Mail's decoder is not used: it fails on unknown charsets and on characters that are split
 * between words, and is made lenient only by properties of the whole JVM.
 */
final class EncodedWords {
    private static final Pattern WORD =
            Pattern.compile("=\\?([^?*\\s]{1,40})(?:\\*[^?\\s]{0,20})?\\?([bBqQ])\\?([^?]*+)\\?=");

    private EncodedWords() {}

    static String decode(String text) {
        StringBuilder decoded = new StringBuilder();
        ByteArrayOutputStream run = new ByteArrayOutputStream();
        String charset = "";
        int end = 0;
        for (Matcher word = WORD.matcher(text); word.find(); end = word.end()) {
            String between = text.substring(end, word.start());
            boolean adjacent = end > 0 && between.isBlank();
            if (!adjacent || !charset.equalsIgnoreCase(word.group(1))) {
                decoded.append(Charsets.decode(run.toByteArray(), charset)).append(adjacent ? "" : between);
                run.reset();
                charset = word.group(1);
            }
            run.writeBytes(
                    word.group(2).equalsIgnoreCase("b")
                            ? LenientBase64.decodeAll(
                                    ByteBuffer.wrap(word.group(3).getBytes(ISO_8859_1)))
                            : unescape(word.group(3).replace('_', ' '), '='));
        }
        return end == 0 ? text : decoded + Charsets.decode(run.toByteArray(), charset) + text.substring(end);
    }

    /** Turns {@code =C3} or {@code %C3} into its byte, and leaves a stray escape character as it is. */
    static byte[] unescape(String text, char escape) {
        byte[] bytes = text.getBytes(UTF_8);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int i = 0;
        while (i < bytes.length) {
            if (bytes[i] == escape
                    && i + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[i + 1])
                    && HexFormat.isHexDigit(bytes[i + 2])) {
                out.write(HexFormat.fromHexDigit(bytes[i + 1]) << 4 | HexFormat.fromHexDigit(bytes[i + 2]));
                i += 3;
            } else {
                out.write(bytes[i++]);
            }
        }
        return out.toByteArray();
    }
}

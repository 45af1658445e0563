package org.pairmail.plugin.internal.mime;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Turns mail's bytes into text, by what the charset labels mean in practice. */
final class Charsets {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    /** Programs label text with the standard's name and use their vendor's larger set. Keys lack punctuation. */
    private static final Map<String, String> MEANT = Map.ofEntries(
            Map.entry("iso88591", "windows-1252"),
            Map.entry("latin1", "windows-1252"),
            Map.entry("iso88599", "windows-1254"),
            Map.entry("iso88598i", "ISO-8859-8"),
            Map.entry("tis620", "x-windows-874"),
            Map.entry("gb2312", "GB18030"),
            Map.entry("gbk", "GB18030"),
            Map.entry("xgbk", "GB18030"),
            Map.entry("big5", "x-windows-950"),
            Map.entry("ksc56011987", "x-windows-949"),
            Map.entry("euckr", "x-windows-949"),
            Map.entry("cp949", "x-windows-949"),
            Map.entry("shiftjis", "windows-31j"),
            Map.entry("xsjis", "windows-31j"),
            Map.entry("cp932", "windows-31j"),
            Map.entry("iso2022jp", "x-windows-50221"),
            Map.entry("macintosh", "x-MacRoman"));

    private Charsets() {}

    static String decode(byte[] bytes, String label) {
        String name = MEANT.getOrDefault(label.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ""), label.strip());
        Charset charset = name.isEmpty() || name.equalsIgnoreCase("utf-8")
                ? UTF_8
                : Installed.BY_NAME.get(name.toLowerCase(Locale.ROOT));
        return charset == null || name.isEmpty() || charset.equals(US_ASCII)
                ? guess(bytes)
                : new String(bytes, charset);
    }

    /** {@code Charset.forName} searches the class path at each unknown name, and a mail can hold thousands. */
    private static final class Installed {
        static final Map<String, Charset> BY_NAME = new HashMap<>();

        static {
            for (Charset charset : Charset.availableCharsets().values()) {
                BY_NAME.put(charset.name().toLowerCase(Locale.ROOT), charset);
                charset.aliases().forEach(alias -> BY_NAME.put(alias.toLowerCase(Locale.ROOT), charset));
            }
        }
    }

    /** For bytes without a usable label. Hardly any other text happens to be valid UTF-8. */
    static String guess(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, WINDOWS_1252);
        }
    }
}

package org.pairmail.plugin.internal.mime;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds envelopes by their first bytes, whatever a server did to their type, name or nesting. */
public final class Envelopes {
    private static final byte[] MAGIC = "PAIRMAIL".getBytes(US_ASCII);

    private Envelopes() {}

    /** Leaves the stream, which supports marks, where it was. */
    public static boolean beginsAsEnvelope(InputStream in) throws IOException {
        in.mark(MAGIC.length);
        byte[] start = in.readNBytes(MAGIC.length);
        in.reset();
        return Arrays.equals(start, MAGIC);
    }

    /** In the order in which they stand. */
    public static List<MimeNode> in(MimeNode part) throws IOException {
        List<MimeNode> found = new ArrayList<>();
        for (MimeNode child : part.children()) {
            found.addAll(in(child));
        }
        if (part.children().isEmpty()) {
            if (isEnvelope(part)) {
                found.add(part);
            } else if (part.isAttachedMail()) {
                found.addAll(in(part.asMail()));
            }
        }
        return found;
    }

    /** A letter may begin with the word PAIRMAIL; then text follows it, and not a version byte. */
    private static boolean isEnvelope(MimeNode part) throws IOException {
        InputStream content = part.content();
        if (!beginsAsEnvelope(content)) {
            return false;
        }
        content.skipNBytes(MAGIC.length);
        int next = content.read();
        return !part.mediaType().startsWith("text/") || (next >= 0 && next < '\t');
    }
}

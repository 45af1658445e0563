package org.pairmail.plugin.internal.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.regex.Pattern;

/** Writes a mail as any program takes it: parts that were binary inside an envelope become base64, and all else stays. */
final class PortableMail {
    private static final Pattern ENCODING = Pattern.compile("(?im)^Content-Transfer-Encoding\\s*:\\s*binary");
    private static final Pattern HIDDEN = Pattern.compile("(?im)^(?:Resent-)?Bcc[ \\t]*:.*+\\R(?:[ \\t].*+\\R)*+");

    private PortableMail() {}

    /** The sender's own copy names the Bcc recipients, who must not be passed on with it. */
    static void write(MimeNode root, boolean keepBcc, OutputStream out) throws IOException {
        ByteBuffer mail = root.bytes;
        int written = mail.arrayOffset();
        byte[] all = mail.array();
        for (MimeNode part : root.withDescendants().toList()) {
            boolean binary = part.children().isEmpty()
                    && part.encoding.equals("binary")
                    && !part.mediaType().startsWith("message/");
            int start = part.bytes.arrayOffset();
            String headers = new String(all, start, part.body.arrayOffset() - start, ISO_8859_1);
            out.write(all, written, start - written);
            headers = binary ? ENCODING.matcher(headers).replaceAll("Content-Transfer-Encoding: base64") : headers;
            out.write((keepBcc ? headers : HIDDEN.matcher(headers).replaceAll("")).getBytes(ISO_8859_1));
            written = part.body.arrayOffset();
            if (binary) {
                try (OutputStream base64 = Base64.getMimeEncoder().wrap(new KeptOpen(out))) {
                    base64.write(all, written, part.body.limit());
                }
                written += part.body.limit();
            }
        }
        out.write(all, written, root.bytes.arrayOffset() + root.bytes.limit() - written);
    }
}

package org.pairmail.plugin.internal.mime;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.PairmailException;

/** A mail as a reader sees it: one plain body, one HTML body, and the parts that can be saved. */
public final class MailContent {
    private final MailHeaders headers;
    private final List<String> texts = new ArrayList<>();
    private final List<String> htmls = new ArrayList<>();
    private final List<MimeNode> attachments = new ArrayList<>();

    private final MimeNode root;

    private MailContent(MimeNode root) throws PairmailException {
        this.root = root;
        headers = root.headers();
    }

    public static MailContent of(byte[] mail) throws IOException {
        return of(ByteBuffer.wrap(mail));
    }

    private static MailContent of(ByteBuffer mail) throws IOException {
        MimeNode root = MimeNode.parse(mail);
        MailContent content = new MailContent(root);
        content.collect(root);
        return content;
    }

    /** An envelope need not hold a mail; anything else is offered as a file. */
    public static MailContent ofSealed(InputStream plaintext) throws IOException {
        ByteBuffer bytes = BufferStream.rest(plaintext, Integer.MAX_VALUE);
        if (MailHeaders.ifWithinLimit(bytes).filter(MailHeaders::belongToAMail).isPresent()) {
            return of(bytes);
        }
        byte[] header = "Content-Type: application/octet-stream; name=sealed-file\r\n\r\n".getBytes(US_ASCII);
        return of(ByteBuffer.allocate(header.length + bytes.limit())
                .put(header)
                .put(bytes)
                .array());
    }

    /** For a mail whose body cannot be shown. Headers past their limit are left out too. */
    public static MailContent headersOf(byte[] mail) {
        try {
            int length = MailHeaders.ifWithinLimit(mail)
                    .map(headers -> headers.length)
                    .orElse(0);
            return new MailContent(MimeNode.parse(ByteBuffer.wrap(Arrays.copyOf(mail, length))));
        } catch (PairmailException headersPastTheirLimit) {
            return headersOf(new byte[0]);
        }
    }

    /** The whole mail, for other programs. */
    public void writeTo(OutputStream out, boolean keepBcc) throws IOException {
        PortableMail.write(root, keepBcc, out);
    }

    private void collect(MimeNode part) throws IOException {
        for (MimeNode child : part.children()) {
            collect(child);
        }
        if (!part.children().isEmpty()) {
            return;
        }
        boolean isBody = part.fileName().isEmpty() && !part.isMarkedAsAttachment();
        if (isBody && part.mediaType().equals("text/plain")) {
            texts.add(plainText(part));
        } else if (isBody && part.mediaType().equals("text/html")) {
            htmls.add(part.text());
        } else {
            attachments.add(part);
        }
    }

    private static String plainText(MimeNode part) throws IOException {
        String text = part.text().replace("\r\n", "\n");
        return part.typeParameter("format").orElse("").equalsIgnoreCase("flowed")
                ? FlowedText.join(text, part.typeParameter("delsp").orElse("").equalsIgnoreCase("yes"))
                : text;
    }

    public MailHeaders headers() {
        return headers;
    }

    public Optional<String> text() {
        return joined(texts);
    }

    /** Not sanitised. */
    public Optional<String> html() {
        return joined(htmls);
    }

    /** Every part that is not a body, with a file name or without. */
    public List<MimeNode> attachments() {
        return Collections.unmodifiableList(attachments);
    }

    private static Optional<String> joined(List<String> bodies) {
        return bodies.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", bodies));
    }
}

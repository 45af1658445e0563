package org.pairmail.plugin.provider;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.OuterNote;

/** Recognises Pairmail's own output. It is strict, since whatever passes is sent as it is. */
final class AlreadySealed {

    private static final byte[] START = "PAIRMAIL\1".getBytes(US_ASCII);

    private static final byte[] TAGS = "PMKWTAGS\1".getBytes(US_ASCII);

    private AlreadySealed() {}

    static boolean is(MimeMessage mail) throws IOException, MessagingException {
        return Arrays.equals(mail.getHeader("Subject"), new String[] {Envelopes.SUBJECT})
                && mail.isMimeType("multipart/mixed")
                && mail.getContent() instanceof MimeMultipart parts
                && parts.getCount() >= 2
                && areTags(parts)
                && Objects.requireNonNullElse(parts.getPreamble(), "").isBlank()
                && OuterNote.matches(new String(startOf(parts.getBodyPart(0), OuterNote.MAX_LENGTH), US_ASCII))
                && parts.getBodyPart(0).getSize() < OuterNote.MAX_LENGTH
                && Arrays.equals(startOf(parts.getBodyPart(1), START.length), START);
    }

    private static boolean areTags(Multipart parts) throws IOException, MessagingException {
        for (int i = 2; i < parts.getCount(); i++) {
            if (!Arrays.equals(startOf(parts.getBodyPart(i), TAGS.length), TAGS)) {
                return false;
            }
        }
        return true;
    }

    private static byte[] startOf(Part part, int length) throws IOException, MessagingException {
        try (InputStream content = part.getInputStream()) {
            return content.readNBytes(length);
        }
    }
}

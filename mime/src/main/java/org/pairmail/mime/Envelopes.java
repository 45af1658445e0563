package org.pairmail.mime;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds envelopes by their first bytes, whatever a server did to their type, name or nesting. */
public final class Envelopes {
    private static final byte[] MAGIC = "PAIRMAIL".getBytes(US_ASCII);

    /** What the mail around an envelope says, for those who cannot open it, where it can link to no key server. */
    public static final String NOTE = """
            This mail is end-to-end encrypted with Pairmail.

            To read it, open it in the Pairmail app. If you have not set that up
            yet, ask your organisation's administrator for an invitation; mail
            that was sent to you before then opens too.
            """;

    /** What stands outside in place of the real one. */
    public static final String SUBJECT = "[...]";

    /** For each recipient who wants them, however many words there are. */
    public static final int TAGS_PER_MAIL = 16;

    /** The type of a part with keyword tags. Its parameter {@code for} is their recipient, URL-encoded. */
    public static final String TAGS_TYPE = "application/x-pairmail-tags";

    /** The outer mail from its subject to the envelope, where the readers' key server is not known. */
    public static final String BEFORE = before(Optional.empty());

    public static final String AFTER = "\r\n--=_pairmail--\r\n";

    private Envelopes() {}

    /**
     * The outer mail from its subject to the envelope, for readers with this key server. The boundary can be fixed, since no
     * line of the note or of base64 begins with a hyphen.
     */
    public static String before(Optional<URI> keyServer) {
        return """
            Subject: %s
            MIME-Version: 1.0
            Content-Type: multipart/mixed; boundary="=_pairmail"

            --=_pairmail
            Content-Type: text/plain; charset=us-ascii
            Content-Transfer-Encoding: 7bit

            %s

            --=_pairmail
            Content-Type: application/x-pairmail; name="message.pairmail"
            Content-Disposition: attachment; filename="message.pairmail"
            Content-Transfer-Encoding: base64

            """.formatted(SUBJECT, OuterNote.linkingTo(keyServer)).replace("\n", "\r\n");
    }

    /** Whether a server, or someone who passed it on, has put anything around a sealed mail. */
    public static boolean hasMoreThanItsNote(byte[] mail) throws IOException {
        if (beginsAsEnvelope(new ByteArrayInputStream(mail))) {
            return false;
        }
        List<MimeNode> parts = MimeNode.parse(ByteBuffer.wrap(mail)).children().stream()
                .filter(part -> !part.mediaType().equals(TAGS_TYPE))
                .toList();
        return parts.size() != 2
                || parts.get(0).sizeBound() > 4 * OuterNote.MAX_LENGTH
                || !OuterNote.matches(parts.get(0).text());
    }

    /** Leaves the stream, which supports marks, where it was. */
    public static boolean beginsAsEnvelope(InputStream in) throws IOException {
        in.mark(MAGIC.length);
        byte[] start = in.readNBytes(MAGIC.length);
        in.reset();
        return Arrays.equals(start, MAGIC);
    }

    /** By its header, which nothing has checked. */
    public static boolean isFromAGuest(ByteBuffer envelope) {
        int kind = MAGIC.length + 1 + 32 + Integer.BYTES + 32;
        return envelope.limit() > kind
                && envelope.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))
                && envelope.get(kind) == 2;
    }

    /** What an envelope says in the clear about the key that it needs. */
    public record Label(String realmId, long period) {}

    /** The distinct ones of a mail, or that of a bare envelope. */
    public static Set<Label> labelsIn(ByteBuffer mail) throws IOException {
        Set<Label> labels = new LinkedHashSet<>();
        if (beginsAsEnvelope(BufferStream.of(mail))) {
            labelOf(BufferStream.of(mail)).ifPresent(labels::add);
        } else {
            for (MimeNode part : in(MimeNode.parse(mail))) {
                labelOf(part.content()).ifPresent(labels::add);
            }
        }
        return labels;
    }

    private static Optional<Label> labelOf(InputStream envelope) throws IOException {
        int realm = MAGIC.length + 1;
        int period = realm + 32;
        byte[] start = envelope.readNBytes(period + Integer.BYTES);
        return start.length < period + Integer.BYTES
                ? Optional.empty()
                : Optional.of(new Label(
                        HexFormat.of().formatHex(start, realm, period),
                        Integer.toUnsignedLong(ByteBuffer.wrap(start).getInt(period))));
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

    /** A text may begin with the word PAIRMAIL; then text follows it, and not a version byte. */
    private static boolean isEnvelope(MimeNode part) throws IOException {
        InputStream content = part.content();
        if (!Arrays.equals(content.readNBytes(MAGIC.length), MAGIC)) {
            return false;
        }
        int next = content.read();
        return !part.mediaType().startsWith("text/") || (next >= 0 && next < '\t');
    }
}

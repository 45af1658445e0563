package org.pairmail.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.InternetHeaders;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.util.SharedByteArrayInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.URI;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.Opener;
import org.pairmail.core.Realm;
import org.pairmail.core.split.Roster;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.NonClosingOutputStream;
import org.pairmail.mime.SmtpAddresses;
import org.pairmail.mime.Spool;

/** Builds the outer mail around an inner one. */
final class OuterMailBuilder {
    private static final String[] VISIBLE_HEADERS = {"From", "To", "Cc", "Date", "Message-ID"};

    /** No envelope's header is longer. */
    private static final int MAX_HEADER_BYTES = 96 << 10;

    private final Session session;

    private final Spool inner;
    private final List<String> visibleLines;

    OuterMailBuilder(Session session, Spool inner) throws MessagingException {
        this.session = session;
        this.inner = inner;
        // These strings hold one byte in each character, so the lines are copied unchanged.
        visibleLines = Collections.list(new InternetHeaders(inner.read()).getMatchingHeaderLines(VISIBLE_HEADERS));
    }

    void discard() throws IOException {
        inner.discard();
    }

    void carry(SealedMail.Group group, byte[] extraInnerHeaderLines, OutputStream out) throws IOException {
        for (String line : visibleLines) {
            out.write((line + "\r\n").getBytes(ISO_8859_1));
        }
        out.write(Envelopes.before(keyServerOf(group.sealer().realm())).getBytes(US_ASCII));
        ByteArrayOutputStream start = new ByteArrayOutputStream();
        int wanted = group.taggings().isEmpty() ? 0 : MAX_HEADER_BYTES;
        try (OutputStream base64 = Base64.getMimeEncoder().wrap(new NonClosingOutputStream(out))) {
            group.sealer()
                    .seal(
                            new SequenceInputStream(new ByteArrayInputStream(extraInnerHeaderLines), inner.read()),
                            new FilterOutputStream(base64) {
                                @Override
                                public void write(byte[] bytes, int offset, int length) throws IOException {
                                    start.write(bytes, offset, Math.min(length, wanted - start.size()));
                                    base64.write(bytes, offset, length);
                                }
                            },
                            group.recipients());
        }
        for (Tagging tagging : group.taggings()) {
            out.write(tagging.part(Opener.envelopeId(new ByteArrayInputStream(start.toByteArray()))));
        }
        out.write(Envelopes.AFTER.getBytes(US_ASCII));
    }

    /** The realm is the recipients', so the link says nothing of a guest who writes to them. */
    private static Optional<URI> keyServerOf(Realm realm) {
        return realm.kdc()
                .or(() -> Roster.of(realm).map(roster -> roster.holders().get(0).url()));
    }

    MimeMessage asMessage(byte[] outer, List<Address> recipients) throws MessagingException {
        return new MimeMessage(session, new SharedByteArrayInputStream(outer)) {
            /** Static {@code Transport.send} saves the message, and would give each copy an ID of its own. */
            @Override
            protected void updateMessageID() {}

            /** It also sends to these, and the headers of a Bcc copy name other people. */
            @Override
            public InternetAddress[] getAllRecipients() {
                return SmtpAddresses.of(recipients);
            }
        };
    }
}

package org.pairmail.mime;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.pairmail.core.SenderProof;

/** A sender proof holds for one envelope alone, so it is taken out of a mail that goes into another. */
public final class ProofFields {
    private ProofFields() {}

    /** The mail without any such field in its own header block. Empty if it has none, and so can stay as it is. */
    public static Optional<InputStream> removedFrom(InputStream mail) throws IOException {
        byte[] start = mail.readNBytes(MailHeaders.MAX_BYTES + 1);
        Optional<MailHeaders> headers = MailHeaders.ifWithinLimit(start)
                .filter(found -> found.values(SenderProof.FIELD).findAny().isPresent());
        if (headers.isEmpty()) {
            return Optional.empty();
        }
        int body = headers.get().length();
        byte[] block = HeaderBlock.of(ByteBuffer.wrap(start))
                .without(SenderProof.FIELD::equalsIgnoreCase)
                .bytes();
        return Optional.of(new SequenceInputStream(
                new ByteArrayInputStream(block),
                new SequenceInputStream(new ByteArrayInputStream(start, body, start.length - body), mail)));
    }
}

package org.pairmail.plugin.internal.mime;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;

/** The limit on one mail. */
public final class MailSize {
    public static final int DEFAULT_LIMIT = 256 << 20;

    private MailSize() {}

    public static byte[] readWithin(InputStream mail, int limit) throws IOException {
        check(mail.available(), limit);
        // A file says how long it is, and is then read without a second copy.
        byte[] promised = new byte[Math.min(mail.available(), limit)];
        int length = mail.readNBytes(promised, 0, promised.length);
        byte[] more = mail.readNBytes(limit - length);
        check(mail.read() < 0 ? 0 : Long.MAX_VALUE, limit);
        return length == promised.length && more.length == 0
                ? promised
                : ByteBuffer.allocate(length + more.length)
                        .put(promised, 0, length)
                        .put(more)
                        .array();
    }

    public static void check(long size, int limit) throws PairmailException {
        if (size > limit) {
            String amount = limit % (1 << 20) == 0 ? (limit >> 20) + " MiB" : limit + " bytes";
            throw new PairmailException(Outcome.TOO_LARGE, "the mail is larger than the limit of " + amount);
        }
    }
}

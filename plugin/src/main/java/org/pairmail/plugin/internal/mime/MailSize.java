package org.pairmail.plugin.internal.mime;

import java.io.IOException;
import java.io.InputStream;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;

/** The limit on one mail. */
public final class MailSize {
    public static final int DEFAULT_LIMIT = 256 << 20;

    private MailSize() {}

    public static byte[] readWithin(InputStream mail, int limit) throws IOException {
        check(mail.available(), limit);
        byte[] bytes = mail.readNBytes(limit);
        check(mail.read() < 0 ? bytes.length : Long.MAX_VALUE, limit);
        return bytes;
    }

    public static void check(long size, int limit) throws PairmailException {
        if (size > limit) {
            String amount = limit % (1 << 20) == 0 ? (limit >> 20) + " MiB" : limit + " bytes";
            throw new PairmailException(Outcome.TOO_LARGE, "the mail is larger than the limit of " + amount);
        }
    }
}

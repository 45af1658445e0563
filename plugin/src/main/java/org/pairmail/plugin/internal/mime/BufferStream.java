package org.pairmail.plugin.internal.mime;

import jakarta.mail.util.SharedByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A stream over bytes in memory that can hand them on without a copy, which a large mail could not afford. */
public final class BufferStream extends SharedByteArrayInputStream {
    public BufferStream(ByteBuffer bytes) {
        super(bytes.array(), bytes.arrayOffset(), bytes.limit());
    }

    /** What is left of any stream, which is then at its end. */
    public static ByteBuffer rest(InputStream in, int limit) throws IOException {
        if (!(in instanceof BufferStream shared)) {
            return ByteBuffer.wrap(MailSize.readWithin(in, limit));
        }
        MailSize.check(shared.available(), limit);
        ByteBuffer rest =
                ByteBuffer.wrap(shared.buf, shared.pos, shared.available()).slice();
        shared.pos = shared.count;
        return rest;
    }

    /** Gathers bytes whose number is known not to pass a bound. */
    public static final class Sink extends ByteArrayOutputStream {
        public Sink(int bound) {
            super(bound);
        }

        public ByteBuffer bytes() {
            return ByteBuffer.wrap(buf, 0, count).slice();
        }
    }
}

package org.pairmail.plugin.internal.mime;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/** Base64 with missing padding or a cut end, on which both the JDK's and Jakarta Mail's decoders give up. */
final class LenientBase64 extends InputStream {
    private static final int MAX_DIGITS = 16 << 10;

    private final ByteBuffer encoded;
    private final byte[] digits;
    private ByteBuffer decoded = ByteBuffer.allocate(0);

    LenientBase64(ByteBuffer encoded) {
        this.encoded = encoded.slice();
        digits = new byte[Math.min(MAX_DIGITS, encoded.remaining())];
    }

    static byte[] decodeAll(ByteBuffer encoded) {
        byte[] bytes = new byte[encoded.remaining()];
        LenientBase64 in = new LenientBase64(encoded);
        int length = 0;
        while (in.fill()) {
            length += in.read(bytes, length, bytes.length - length);
        }
        return Arrays.copyOf(bytes, length);
    }

    @Override
    public int read() {
        return fill() ? decoded.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, decoded.remaining());
        decoded.get(bytes, offset, count);
        return count;
    }

    /** Padding ends the data, so a footer that a server put after it is dropped. */
    private boolean fill() {
        if (!decoded.hasRemaining()) {
            int count = 0;
            while (count < digits.length && encoded.hasRemaining()) {
                byte c = encoded.get();
                if (c == '=') {
                    encoded.position(encoded.limit());
                } else if (c == '+' || c == '/' || (c > 0 && Character.isLetterOrDigit(c))) {
                    digits[count++] = c;
                }
            }
            decoded = Base64.getDecoder().decode(ByteBuffer.wrap(digits, 0, count % 4 == 1 ? count - 1 : count));
        }
        return decoded.hasRemaining();
    }
}

package org.pairmail.mime;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/** Base64 with missing padding, a cut end or padding on each line. The JDK, Jakarta Mail and Mime4j each lose one of these. */
final class LenientBase64 extends InputStream {
    private static final int MAX_DIGITS = 16 << 10;

    /** Many a part is only asked how it begins. */
    private static final int FIRST_DIGITS = 64;

    private static final boolean[] DIGITS = digits();

    private final ByteBuffer encoded;
    private byte[] digits = {};
    private ByteBuffer decoded = ByteBuffer.allocate(0);

    LenientBase64(ByteBuffer encoded) {
        this.encoded = encoded.slice();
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

    private boolean fill() {
        while (!decoded.hasRemaining() && encoded.hasRemaining()) {
            if (digits.length < MAX_DIGITS) {
                digits = new byte[Math.max(FIRST_DIGITS, 16 * digits.length)];
            }
            int count = 0;
            boolean padded = false;
            int at = encoded.position();
            for (int end = encoded.limit(); count < digits.length && at < end && !padded; at++) {
                byte c = encoded.get(at);
                padded = c == '=';
                if (isDigit(c)) {
                    digits[count++] = c;
                }
            }
            encoded.position(at);
            if (padded) {
                skipToNextPiece();
            }
            decoded = Base64.getDecoder().decode(ByteBuffer.wrap(digits, 0, count % 4 == 1 ? count - 1 : count));
        }
        return decoded.hasRemaining();
    }

    /** After padding, the data goes on only with a line of whole groups, and at once. So a server's footer is dropped. */
    private void skipToNextPiece() {
        int start = skip(skip(skip(encoded.position(), '='), ' '), '\r');
        start += start < encoded.limit() && encoded.get(start) == '\n' ? 1 : 0;
        int end = start;
        while (end < encoded.limit() && isDigit(encoded.get(end))) {
            end++;
        }
        int afterPadding = skip(end, '=');
        int afterBlanks = skip(afterPadding, ' ');
        boolean ends = afterPadding > end
                || afterBlanks == encoded.limit()
                || encoded.get(afterBlanks) == '\r'
                || encoded.get(afterBlanks) == '\n';
        encoded.position(end > start && ends && (afterPadding - start) % 4 == 0 ? start : encoded.limit());
    }

    private int skip(int from, char skipped) {
        int at = from;
        while (at < encoded.limit() && encoded.get(at) == skipped) {
            at++;
        }
        return at;
    }

    static boolean isDigit(byte c) {
        return DIGITS[c & 0xff];
    }

    private static boolean[] digits() {
        boolean[] digits = new boolean[256];
        for (int c = 0; c < 0x80; c++) {
            digits[c] = c == '+' || c == '/' || Character.isLetterOrDigit(c);
        }
        return digits;
    }
}

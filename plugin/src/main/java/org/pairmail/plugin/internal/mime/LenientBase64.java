package org.pairmail.plugin.internal.mime;

import java.nio.ByteBuffer;
import java.util.Base64;

/** Base64 with missing padding or a cut end, on which both the JDK's and Jakarta Mail's decoders give up. */
final class LenientBase64 {
    private LenientBase64() {}

    /** Padding ends the data, so a footer that a server put after it is dropped. */
    static byte[] decode(ByteBuffer encoded) {
        byte[] digits = new byte[encoded.remaining()];
        int count = 0;
        for (int i = encoded.position(); i < encoded.limit() && encoded.get(i) != '='; i++) {
            byte c = encoded.get(i);
            if (c == '+' || c == '/' || (c > 0 && Character.isLetterOrDigit(c))) {
                digits[count++] = c;
            }
        }
        ByteBuffer decoded = Base64.getDecoder().decode(ByteBuffer.wrap(digits, 0, count % 4 == 1 ? count - 1 : count));
        byte[] bytes = new byte[decoded.remaining()];
        decoded.get(bytes);
        return bytes;
    }
}

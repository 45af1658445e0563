package org.pairmail.plugin;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Bytes in memory, in pieces, so that growing never needs them twice. */
final class Spool extends OutputStream {
    private static final int PIECE_BYTES = 256 << 10;

    private final List<byte[]> pieces = new ArrayList<>();
    private final ByteArrayOutputStream last = new ByteArrayOutputStream();

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        last.write(bytes, offset, length);
        if (last.size() >= PIECE_BYTES) {
            pieces.add(last.toByteArray());
            last.reset();
        }
    }

    /** {@code first}, and then all that was written. */
    InputStream after(byte[] first) {
        return new SequenceInputStream(
                Collections.enumeration(Stream.of(List.of(first), pieces, List.of(last.toByteArray()))
                        .flatMap(List::stream)
                        .map(ByteArrayInputStream::new)
                        .toList()));
    }
}

package org.pairmail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WriteBehindTest {
    @Test
    void allBytesArriveInOrder() throws IOException {
        Random random = new Random(1);
        byte[] bytes = new byte[5_000_001];
        random.nextBytes(bytes);
        ByteArrayOutputStream file = new ByteArrayOutputStream();

        try (OutputStream out = new WriteBehind(file)) {
            for (int done = 0, count; done < bytes.length; done += count) {
                count = Math.min(bytes.length - done, random.nextInt(1_500_000));
                out.write(bytes, done, count);
            }
        }

        assertThat(Arrays.mismatch(file.toByteArray(), bytes)).isEqualTo(-1);
    }

    @Test
    void aFailureOfTheLastFullBufferIsReported() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        OutputStream out = new WriteBehind(closed);
        out.write(new byte[WriteBehind.BUFFER_BYTES]);

        assertThatIOException().isThrownBy(out::close).havingRootCause().withMessage("Stream closed");
    }
}

package org.pairmail.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Writes to a file on another thread, since the system takes longer to store an envelope than AES takes to make it. */
final class WriteBehind extends OutputStream {
    /** Under half of a region of G1, which would otherwise give each buffer whole regions. */
    static final int BUFFER_BYTES = 256 << 10;

    private final OutputStream file;
    private final ExecutorService writer = Executors.newSingleThreadExecutor();
    private ByteBuffer filling = ByteBuffer.allocate(BUFFER_BYTES);

    /** Gives the other buffer, once that has been written. */
    private CompletableFuture<ByteBuffer> written =
            CompletableFuture.completedFuture(ByteBuffer.allocate(BUFFER_BYTES));

    WriteBehind(OutputStream file) {
        this.file = file;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, filling.remaining());
            filling.put(bytes, offset + done, count);
            done += count;
            if (!filling.hasRemaining()) {
                ByteBuffer full = filling;
                filling = awaitWritten();
                written = CompletableFuture.supplyAsync(() -> emptied(full), writer);
            }
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // Both buffers are allocated here.
    private ByteBuffer emptied(ByteBuffer buffer) {
        try {
            file.write(buffer.array(), 0, buffer.position());
            return buffer.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ByteBuffer awaitWritten() throws IOException {
        try {
            return written.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failed) {
                throw new IOException(failed.getCause());
            }
            throw e;
        }
    }

    @Override
    public void flush() throws IOException {
        awaitWritten();
        file.write(filling.array(), 0, filling.position());
        filling.clear();
        file.flush();
    }

    /** It leaves the file open. */
    @Override
    public void close() throws IOException {
        try {
            flush();
        } finally {
            writer.shutdown();
        }
    }
}

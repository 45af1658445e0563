package org.pairmail.core;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ForkJoinTask;

/** Chunks that wait for their digests. Hashing is most of the work on a long message, so other cores share it. */
final class ChunkQueue {
    /** Fewer in a small heap, of which G1 gives each chunk 2 MiB. */
    private static final int CAPACITY =
            (int) Math.max(1, Math.min(8, Runtime.getRuntime().maxMemory() >> 23));

    private final ChunkCipher cipher;
    private final Deque<Chunk> chunks = new ArrayDeque<>(CAPACITY);

    /** Its buffer must not change until it has left the queue. */
    final class Chunk {
        final long index;
        final int word;
        final byte[] ciphertext;
        private final ForkJoinTask<byte[]> digest;

        private Chunk(long index, int word, byte[] ciphertext) {
            this.index = index;
            this.word = word;
            this.ciphertext = ciphertext;
            digest = ForkJoinTask.adapt(() -> cipher.digest(index, word, ciphertext));
        }

        int length() {
            return word & ~ChunkCipher.LAST_FLAG;
        }

        byte[] digest() {
            return digest.join();
        }
    }

    ChunkQueue(ChunkCipher cipher) {
        this.cipher = cipher;
    }

    /** The last chunk is hashed at once, so a short message never leaves its thread. */
    void add(long index, int word, byte[] ciphertext) {
        Chunk chunk = new Chunk(index, word, ciphertext);
        chunks.add(chunk);
        if (chunk.length() == word) {
            chunk.digest.fork();
        } else {
            chunk.digest.invoke();
        }
    }

    boolean isFull() {
        return chunks.size() == CAPACITY;
    }

    boolean isEmpty() {
        return chunks.isEmpty();
    }

    /** Takes the oldest chunk. While that is being hashed elsewhere, this thread hashes the newest. */
    Chunk remove() {
        Chunk newest = chunks.getLast();
        Chunk oldest = chunks.remove();
        if (!oldest.digest.isDone() && newest.digest.tryUnfork()) {
            newest.digest.invoke();
        }
        return oldest;
    }
}

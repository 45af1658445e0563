package org.pairmail.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.pairmail.core.io.Hashing;

/** Writes one envelope, once the pair keys are known. */
final class EnvelopeWriter {
    private static final int FIRST_BUFFER_BYTES = 1024;

    private final List<SlotSecrets> slots = new ArrayList<>();
    private final byte[] header;
    private final ChunkCipher cipher;
    // Most mail is short, so both buffers grow only as the input proves longer.
    private byte[] slice = new byte[FIRST_BUFFER_BYTES];
    private byte[] chunk = {};
    private boolean ended;

    EnvelopeWriter(Origin origin, List<byte[]> pairKeys, SecureRandom random) {
        Hashing hashing = new Hashing();
        byte[] nonce = new byte[Hashing.LENGTH];
        do {
            random.nextBytes(nonce);
            slots.clear();
            for (byte[] pairKey : pairKeys) {
                slots.add(new SlotSecrets(hashing, pairKey, nonce));
            }
            slots.sort(SlotSecrets.BY_HINT);
        } while (hintsCollide());
        byte[] messageKey = new byte[Hashing.LENGTH];
        random.nextBytes(messageKey);
        PayloadKey key = new PayloadKey(hashing, nonce, messageKey);
        header = Header.of(origin, nonce, key.commit, slots, messageKey).encode();
        Arrays.fill(messageKey, (byte) 0);
        cipher = new ChunkCipher(hashing, key, header);
    }

    byte[] headerHash() {
        return cipher.headerHash;
    }

    private boolean hintsCollide() {
        for (int i = 1; i < slots.size(); i++) {
            if (slots.get(i - 1).hint == slots.get(i).hint) {
                return true;
            }
        }
        return false;
    }

    void write(InputStream plaintext, OutputStream out) throws IOException {
        out.write(header);
        ChunkQueue queue = new ChunkQueue(cipher);
        long index = 0;
        int length = 0;
        cipher.beginChunk(index);
        for (int size = readSlice(plaintext, length); size > 0; size = readSlice(plaintext, length)) {
            // A chunk is known not to be the last only once more has been read.
            if (length == ChunkCipher.CHUNK_BYTES) {
                queue.add(index++, length, chunk);
                chunk = queue.isFull() ? emit(queue.remove(), out) : new byte[length];
                length = 0;
                cipher.beginChunk(index);
            }
            if (chunk.length < length + size) {
                chunk = Arrays.copyOf(chunk, Math.min(ChunkCipher.CHUNK_BYTES, 2 * length + size));
            }
            cipher.apply(slice, 0, size, chunk, length);
            length += size;
        }
        // Only the end of the input, never a failure, leads here.
        queue.add(index, length | ChunkCipher.LAST_FLAG, chunk);
        while (!queue.isEmpty()) {
            emit(queue.remove(), out);
        }
        cipher.finish();
        out.flush();
    }

    /** Reads no further than the chunk's end, and returns 0 at the input's end. */
    private int readSlice(InputStream plaintext, int filled) throws IOException {
        if (filled >= slice.length && slice.length < ChunkCipher.SLICE_BYTES) {
            slice = new byte[4 * slice.length];
        }
        int wanted = Math.min(slice.length, ChunkCipher.CHUNK_BYTES - filled % ChunkCipher.CHUNK_BYTES);
        // A terminal signals its end only once.
        int size = ended ? 0 : plaintext.readNBytes(slice, 0, wanted);
        ended = size < wanted;
        return size;
    }

    /** Returns the chunk's buffer, which is free again. */
    private byte[] emit(ChunkQueue.Chunk encrypted, OutputStream out) throws IOException {
        out.write(ByteBuffer.allocate(4).putInt(encrypted.word).array());
        int length = encrypted.length();
        for (int offset = 0; offset < length; offset += ChunkCipher.SLICE_BYTES) {
            out.write(encrypted.ciphertext, offset, Math.min(ChunkCipher.SLICE_BYTES, length - offset));
        }
        byte[] digest = encrypted.digest();
        ByteBuffer tags = ByteBuffer.allocate(ChunkCipher.TAG_BYTES * slots.size());
        for (SlotSecrets slot : slots) {
            tags.put(cipher.tag(slot, digest));
        }
        out.write(tags.array());
        return encrypted.ciphertext;
    }
}

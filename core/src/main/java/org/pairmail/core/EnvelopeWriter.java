package org.pairmail.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes one envelope, once the pair keys are known. */
final class EnvelopeWriter {
    private static final int FIRST_BUFFER_BYTES = 1024;

    private final List<SlotSecrets> slots = new ArrayList<>();
    private final byte[] header;
    private final ChunkCipher cipher;
    private byte[] chunk = new byte[FIRST_BUFFER_BYTES];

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
        int filled = 0;
        for (long index = 0; ; index++) {
            int length = fill(plaintext, filled);
            // Only the end of the input, never a failure, makes a chunk the last.
            int lookahead = length == ChunkCipher.CHUNK_BYTES ? plaintext.read() : -1;
            writeChunk(index, length, lookahead < 0, out);
            if (lookahead < 0) {
                out.flush();
                return;
            }
            chunk[0] = (byte) lookahead;
            filled = 1;
        }
    }

    /** Most mail is short, so the buffer grows only as the input proves longer. */
    private int fill(InputStream plaintext, int alreadyFilled) throws IOException {
        int length = alreadyFilled + plaintext.readNBytes(chunk, alreadyFilled, chunk.length - alreadyFilled);
        while (length == chunk.length && length < ChunkCipher.CHUNK_BYTES) {
            chunk = Arrays.copyOf(chunk, 4 * length);
            length += plaintext.readNBytes(chunk, length, chunk.length - length);
        }
        return length;
    }

    private void writeChunk(long index, int length, boolean last, OutputStream out) throws IOException {
        int word = last ? length | ChunkCipher.LAST_FLAG : length;
        cipher.apply(index, chunk, length);
        byte[] digest = cipher.digest(index, word, chunk);
        ByteBuffer tags = ByteBuffer.allocate(ChunkCipher.TAG_BYTES * slots.size());
        for (SlotSecrets slot : slots) {
            tags.put(cipher.tag(slot, digest));
        }
        out.write(ByteBuffer.allocate(4).putInt(word).array());
        out.write(chunk, 0, length);
        out.write(tags.array());
    }
}

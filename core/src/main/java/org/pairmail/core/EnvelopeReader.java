package org.pairmail.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;

/** Reads one envelope through one slot: the last two checks of the format's reading table. */
final class EnvelopeReader {
    private final SlotSecrets slot;
    private final int slotIndex;
    private final int slotCount;
    private final ChunkCipher cipher;

    EnvelopeReader(Hashing hashing, Header header, SlotSecrets slot, int slotIndex) throws PairmailException {
        PayloadKey key = new PayloadKey(hashing, header.nonce, slot.mask(header.maskedKeyAt(slotIndex)));
        Header.require(MessageDigest.isEqual(key.commit, header.commit));
        this.slot = slot;
        this.slotIndex = slotIndex;
        slotCount = header.slotCount();
        cipher = new ChunkCipher(hashing, key, header.encode());
    }

    byte[] headerHash() {
        return cipher.headerHash;
    }

    void read(InputStream in, OutputStream plaintext) throws IOException {
        byte[] chunk = {};
        boolean last = false;
        for (long index = 0; !last; index++) {
            int word = Header.take(in, 4).getInt();
            int length = word & ~ChunkCipher.LAST_FLAG;
            last = word != length;
            Header.require(last ? length <= ChunkCipher.CHUNK_BYTES : length == ChunkCipher.CHUNK_BYTES);
            Header.require(length > 0 || index == 0);
            if (chunk.length < length) {
                chunk = new byte[length];
            }
            Header.require(in.readNBytes(chunk, 0, length) == length);
            byte[] ownTag = new byte[ChunkCipher.TAG_BYTES];
            Header.take(in, ownTag.length * slotCount).get(ownTag.length * slotIndex, ownTag);
            Header.require(MessageDigest.isEqual(ownTag, cipher.tag(slot, cipher.digest(index, word, chunk))));
            Header.require(!last || in.read() < 0);
            decrypt(index, chunk, length, plaintext);
        }
        plaintext.flush();
    }

    private void decrypt(long index, byte[] chunk, int length, OutputStream plaintext) throws IOException {
        byte[] slice = new byte[Math.min(length, ChunkCipher.SLICE_BYTES)];
        cipher.beginChunk(index);
        for (int offset = 0; offset < length; offset += slice.length) {
            int size = Math.min(slice.length, length - offset);
            cipher.apply(chunk, offset, size, slice, 0);
            plaintext.write(slice, 0, size);
        }
    }
}

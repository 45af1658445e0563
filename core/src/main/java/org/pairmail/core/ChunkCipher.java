package org.pairmail.core;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;

/** The cryptography of one envelope's chunks, for one thread. */
final class ChunkCipher {
    static final int CHUNK_BYTES = 1 << 20;
    static final int LAST_FLAG = 1 << 31;
    static final int TAG_BYTES = 16;

    /** The JVM switches to the CPU's AES and SHA instructions after a number of calls, not of bytes. */
    private static final int SLICE_BYTES = 4096;

    final byte[] headerHash;

    private final Hashing hashing;
    private final PayloadKey key;
    private final MessageDigest sha256 = Hashing.sha256();
    private final Cipher aes;
    private final byte[] slice = new byte[SLICE_BYTES];

    ChunkCipher(Hashing hashing, PayloadKey key, byte[] encodedHeader) {
        this.hashing = hashing;
        this.key = key;
        headerHash = sha256.digest(encodedHeader);
        try {
            aes = Cipher.getInstance("AES/CTR/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK has no AES-CTR", e);
        }
    }

    /** Encrypts or decrypts in place. */
    void apply(long index, byte[] chunk, int length) {
        try {
            byte[] counter = ByteBuffer.allocate(16).putLong(index).array();
            aes.init(Cipher.ENCRYPT_MODE, key.aesKey, new IvParameterSpec(counter));
            for (int offset = 0; offset < length; offset += SLICE_BYTES) {
                int size = Math.min(SLICE_BYTES, length - offset);
                // Given one array for both sides, the JDK would allocate a copy on each call.
                System.arraycopy(chunk, offset, slice, 0, size);
                if (aes.update(slice, 0, size, chunk, offset) != size) {
                    throw new IllegalStateException("this provider's AES-CTR holds bytes back");
                }
            }
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK has no AES-256", e);
        }
    }

    /** What each recipient's tag is computed over. */
    byte[] digest(long index, int word, byte[] ciphertext) {
        sha256.update(headerHash);
        sha256.update(ByteBuffer.allocate(12).putLong(index).putInt(word).array());
        int length = word & ~LAST_FLAG;
        for (int offset = 0; offset < length; offset += SLICE_BYTES) {
            sha256.update(ciphertext, offset, Math.min(SLICE_BYTES, length - offset));
        }
        return sha256.digest();
    }

    byte[] tag(SlotSecrets slot, byte[] digest) {
        return Arrays.copyOf(hashing.hmac(slot.macKey, digest), TAG_BYTES);
    }
}

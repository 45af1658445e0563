package org.pairmail.engine.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** AES-256-GCM for all that is stored, and keyed hashes for what has to be looked up. */
public final class StoreCipher {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    static final int OVERHEAD = NONCE_BYTES + TAG_BYTES;

    /** The JVM uses the processor's AES only in code that has been called thousands of times, which whole mails would take long to do. */
    private static final int SLICE_BYTES = 512;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final SecretKeySpec sealingKey;

    private final Mac hmac;

    /** Each thread borrows one, so that none waits for another. */
    private final Queue<Cipher> idle = new ConcurrentLinkedQueue<>();

    StoreCipher(byte[] storeKey) {
        try {

            hmac = Mac.getInstance("HmacSHA256");
            sealingKey = new SecretKeySpec(derive(storeKey, "pairmail/1 store seal"), "AES");
            hmac.init(new SecretKeySpec(derive(storeKey, "pairmail/1 store hash"), "HmacSHA256"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-GCM and HMAC", e);
        }
    }

    private static byte[] derive(byte[] storeKey, String purpose) {
        HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
        hkdf.init(HKDFParameters.skipExtractParameters(storeKey, purpose.getBytes(US_ASCII)));
        byte[] key = new byte[32];
        hkdf.generateBytes(key, 0, key.length);
        return key;
    }

    public byte[] seal(String place, byte[] bytes) {
        return seal(place, bytes, 0, bytes.length);
    }

    /** {@code place} is authenticated, so that nothing sealed can be moved to another. */
    byte[] seal(String place, byte[] bytes, int offset, int length) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        byte[] sealed = Arrays.copyOf(nonce, length + OVERHEAD);
        try {
            Cipher aes = borrow();
            aes.init(Cipher.ENCRYPT_MODE, sealingKey, new GCMParameterSpec(8 * TAG_BYTES, nonce));
            aes.updateAAD(place.getBytes(UTF_8));
            int written = NONCE_BYTES;
            int done = 0;
            for (; length - done > SLICE_BYTES; done += SLICE_BYTES) {
                written += aes.update(bytes, offset + done, SLICE_BYTES, sealed, written);
            }
            aes.doFinal(bytes, offset + done, length - done, sealed, written);
            idle.add(aes);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-GCM", e);
        }
    }

    private Cipher borrow() throws GeneralSecurityException {
        Cipher aes = idle.poll();
        return aes == null ? Cipher.getInstance("AES/GCM/NoPadding") : aes;
    }

    public byte[] open(String place, byte[] sealed) throws Failure {
        try {
            Cipher aes = borrow();
            aes.init(Cipher.DECRYPT_MODE, sealingKey, new GCMParameterSpec(8 * TAG_BYTES, sealed, 0, NONCE_BYTES));
            aes.updateAAD(place.getBytes(UTF_8));
            byte[] bytes = aes.doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
            idle.add(aes);
            return bytes;
        } catch (GeneralSecurityException | IllegalArgumentException | ProviderException e) {
            throw damaged();
        }
    }

    /** For rows of which one that is damaged must not stop the others. */
    public Optional<byte[]> tryOpen(String place, byte[] sealed) {
        try {
            return Optional.of(open(place, sealed));
        } catch (Failure damaged) {
            return Optional.empty();
        }
    }

    public static Failure damaged() {
        return new Failure(ErrorCode.DAMAGED_STORE, "part of the mail that is kept on this device is damaged");
    }

    public synchronized long hash(String text) {
        return ByteBuffer.wrap(hmac.doFinal(text.getBytes(UTF_8))).getLong();
    }
}

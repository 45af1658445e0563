package org.pairmail.core;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** SHA-256, its HMAC and its HKDF (RFC 5869), on the JDK's providers, which use the CPU's instructions. */
final class Hashing {
    static final int LENGTH = 32;
    private static final String HMAC = "HmacSHA256";

    /** Copying one is quicker than asking the providers. */
    private static final MessageDigest SHA256 = newSha256();

    private final Mac mac;

    /** An instance is for one thread. */
    Hashing() {
        try {
            mac = Mac.getInstance(HMAC);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has HMAC-SHA-256", e);
        }
    }

    static MessageDigest sha256() {
        try {
            return (MessageDigest) SHA256.clone();
        } catch (CloneNotSupportedException e) {
            return newSha256();
        }
    }

    private static MessageDigest newSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    byte[] hmac(byte[] key, byte[] message) {
        use(key);
        return mac.doFinal(message);
    }

    byte[] extract(byte[] salt, byte[] material) {
        return hmac(salt, material);
    }

    byte[] expand(byte[] key, byte[] info, int length) {
        use(key);
        byte[] output = new byte[length];
        byte[] block = {};
        for (int offset = 0; offset < length; offset += LENGTH) {
            mac.update(block);
            mac.update(info);
            mac.update((byte) (offset / LENGTH + 1));
            block = mac.doFinal();
            System.arraycopy(block, 0, output, offset, Math.min(LENGTH, length - offset));
        }
        return output;
    }

    private void use(byte[] key) {
        try {
            mac.init(new SecretKeySpec(key, HMAC));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("HMAC takes any key", e);
        }
    }
}

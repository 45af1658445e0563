package org.pairmail.core.io;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** SHA-256, its HMAC and its HKDF (RFC 5869), on the JDK's providers, which use the CPU's instructions. */
public final class Hashing {
    public static final int LENGTH = 32;

    /** HKDF counts its blocks in one byte. */
    private static final int MAX_EXPANDED = 255 * LENGTH;

    private static final String HMAC = "HmacSHA256";

    /** Copying one is quicker than asking the providers. */
    private static final MessageDigest SHA256 = newSha256();

    /** The same for the HMAC, apart so that a program which only hashes does not load the ciphers' providers. */
    private static final class UnkeyedMac {
        static final Mac MAC = newMac();
    }

    private final Mac mac;

    /** An instance is for one thread. */
    public Hashing() {
        mac = copyOfMac();
    }

    private static Mac copyOfMac() {
        try {
            return (Mac) UnkeyedMac.MAC.clone();
        } catch (CloneNotSupportedException e) {
            return newMac();
        }
    }

    private static Mac newMac() {
        try {
            return Mac.getInstance(HMAC);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has HMAC-SHA-256", e);
        }
    }

    public static MessageDigest sha256() {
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

    public byte[] hmac(byte[] key, byte[] message) {
        use(key);
        return mac.doFinal(message);
    }

    public byte[] extract(byte[] salt, byte[] material) {
        // The JDK takes no empty key, and RFC 5869 puts zeros for a missing salt.
        return hmac(salt.length == 0 ? new byte[LENGTH] : salt, material);
    }

    public byte[] expand(byte[] key, byte[] info, int length) {
        if (length > MAX_EXPANDED) {
            throw new IllegalArgumentException("HKDF gives at most " + MAX_EXPANDED + " bytes");
        }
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

package org.pairmail.benchmarks;

import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-256-CTR and SHA-256 and nothing else: the floor for version 1's work on a long message. */
final class BareLoop implements Contender {
    private final Cipher aes = Cipher.getInstance("AES/CTR/NoPadding");
    private final MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
    private final byte[] buffer = new byte[16 << 10];

    BareLoop() throws GeneralSecurityException {}

    @Override
    public void seal(byte[] text, OutputStream out) throws IOException, GeneralSecurityException {
        aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[32], "AES"), new IvParameterSpec(new byte[16]));
        for (int offset = 0; offset < text.length; offset += buffer.length) {
            int length = aes.update(text, offset, Math.min(buffer.length, text.length - offset), buffer);
            sha256.update(buffer, 0, length);
            out.write(buffer, 0, length);
        }
        out.write(sha256.digest(), 0, 0);
    }

    /** Counter mode undoes itself, and the work is the same. */
    @Override
    public void open(byte[] sealed, OutputStream out) throws IOException, GeneralSecurityException {
        seal(sealed, out);
    }
}

package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Set;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.io.FieldFile;
import org.pairmail.core.internal.io.MalformedFileException;
import org.pairmail.core.internal.io.SecretHex;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.PassphraseLock;

/** The two things that a key server keeps under its passphrase. */
record Secrets(MasterKey master, KeyPair tlsKey) {
    private static final String PURPOSE = "key server's secrets";

    byte[] lock(char[] passphrase) throws Failure {
        String text = "master-secret " + SecretHex.encode(master.exportSecret())
                + "\ntls-private " + SecretHex.encode(tlsKey.getPrivate().getEncoded())
                + "\ntls-public " + SecretHex.encode(tlsKey.getPublic().getEncoded()) + "\n";
        return PassphraseLock.create(PURPOSE, passphrase).lock(text.getBytes(US_ASCII));
    }

    static Secrets unlock(byte[] locked, char[] passphrase, Realm realm) throws IOException {
        FieldFile fields = new FieldFile(
                new String(PassphraseLock.of(PURPOSE, locked, passphrase).open(locked), US_ASCII),
                Set.of("master-secret", "tls-private", "tls-public"));
        try {
            KeyFactory factory = KeyFactory.getInstance("EC");
            return new Secrets(
                    MasterKey.restore(realm, fields.one("master-secret").hex()),
                    new KeyPair(
                            factory.generatePublic(new X509EncodedKeySpec(
                                    fields.one("tls-public").hex())),
                            factory.generatePrivate(new PKCS8EncodedKeySpec(
                                    fields.one("tls-private").hex()))));
        } catch (MalformedFileException | GeneralSecurityException e) {
            throw new Failure("damaged", "the " + PURPOSE + " are damaged; restore them from a backup");
        }
    }
}

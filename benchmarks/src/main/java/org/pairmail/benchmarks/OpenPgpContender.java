package org.pairmail.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.SecureRandom;
import java.security.Security;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.bouncycastle.bcpg.AEADAlgorithmTags;
import org.bouncycastle.bcpg.PublicKeyAlgorithmTags;
import org.bouncycastle.bcpg.PublicKeyPacket;
import org.bouncycastle.bcpg.SymmetricKeyAlgorithmTags;
import org.bouncycastle.crypto.generators.X25519KeyPairGenerator;
import org.bouncycastle.crypto.params.X25519KeyGenerationParameters;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openpgp.PGPEncryptedDataGenerator;
import org.bouncycastle.openpgp.PGPEncryptedDataList;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPKeyPair;
import org.bouncycastle.openpgp.PGPLiteralData;
import org.bouncycastle.openpgp.PGPLiteralDataGenerator;
import org.bouncycastle.openpgp.PGPPublicKeyEncryptedData;
import org.bouncycastle.openpgp.PGPSessionKey;
import org.bouncycastle.openpgp.PGPSessionKeyEncryptedData;
import org.bouncycastle.openpgp.bc.BcPGPObjectFactory;
import org.bouncycastle.openpgp.operator.bc.BcPGPKeyPair;
import org.bouncycastle.openpgp.operator.bc.BcPublicKeyDataDecryptorFactory;
import org.bouncycastle.openpgp.operator.bc.BcPublicKeyKeyEncryptionMethodGenerator;
import org.bouncycastle.openpgp.operator.jcajce.JcePGPDataEncryptorBuilder;
import org.bouncycastle.openpgp.operator.jcajce.JceSessionKeyDataDecryptorFactoryBuilder;

/**
 * Bouncy Castle's OpenPGP with X25519 keys and AES-256, unsigned and uncompressed. The data goes through the JDK's
 * ciphers, which use the CPU's instructions as Bouncy Castle's own cannot.
 */
final class OpenPgpContender implements Contender {
    private static final int GCM_CHUNK_POWER = 16;

    private final List<PGPKeyPair> keys = new ArrayList<>();
    private final boolean gcm;
    private final Date now = Date.from(Instant.now());
    private final SecureRandom random = new SecureRandom();
    private final byte[] outerBuffer = new byte[BUFFER_BYTES];
    private final byte[] innerBuffer = new byte[BUFFER_BYTES];

    /** {@code gcm} picks RFC 9580's AEAD packets over the older CFB with SHA-1. */
    OpenPgpContender(int count, boolean gcm) throws PGPException {
        this.gcm = gcm;
        // AEAD needs its HKDF. Added last, it leaves AES to the JDK.
        Security.addProvider(new BouncyCastleProvider());
        X25519KeyPairGenerator generator = new X25519KeyPairGenerator();
        generator.init(new X25519KeyGenerationParameters(random));
        int version = gcm ? PublicKeyPacket.VERSION_6 : PublicKeyPacket.VERSION_4;
        for (int i = 0; i < count; i++) {
            keys.add(new BcPGPKeyPair(version, PublicKeyAlgorithmTags.X25519, generator.generateKeyPair(), now));
        }
    }

    @Override
    public void seal(byte[] text, OutputStream out) throws IOException, PGPException {
        JcePGPDataEncryptorBuilder cipher =
                new JcePGPDataEncryptorBuilder(SymmetricKeyAlgorithmTags.AES_256).setSecureRandom(random);
        PGPEncryptedDataGenerator generator = new PGPEncryptedDataGenerator(
                gcm
                        ? cipher.setWithAEAD(AEADAlgorithmTags.GCM, GCM_CHUNK_POWER)
                                .setUseV6AEAD()
                        : cipher.setWithIntegrityPacket(true));
        keys.forEach(key -> generator.addMethod(
                new BcPublicKeyKeyEncryptionMethodGenerator(key.getPublicKey()).setSecureRandom(random)));
        try (OutputStream encrypted = generator.open(out, outerBuffer);
                OutputStream literal =
                        new PGPLiteralDataGenerator().open(encrypted, PGPLiteralData.BINARY, "", now, innerBuffer)) {
            literal.write(text);
        }
    }

    @Override
    public void open(byte[] sealed, OutputStream out) throws IOException, PGPException {
        int middle = keys.size() / 2;
        PGPEncryptedDataList slots = new PGPEncryptedDataList(sealed);
        PGPSessionKey key = ((PGPPublicKeyEncryptedData) slots.get(middle))
                .getSessionKey(new BcPublicKeyDataDecryptorFactory(keys.get(middle)));
        PGPSessionKeyEncryptedData data = slots.extractSessionKeyEncryptedData();
        InputStream clear = data.getDataStream(new JceSessionKeyDataDecryptorFactoryBuilder().build(key));
        InputStream literal = ((PGPLiteralData) new BcPGPObjectFactory(clear).nextObject()).getInputStream();
        for (int length = literal.read(innerBuffer); length >= 0; length = literal.read(innerBuffer)) {
            out.write(innerBuffer, 0, length);
        }
        if (!data.verify()) {
            throw new PGPException("the integrity check failed");
        }
    }
}

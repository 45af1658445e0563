package org.pairmail.core.group;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.security.MessageDigest;
import org.bouncycastle.util.BigIntegers;
import org.pairmail.core.delegation.Delegator;
import org.pairmail.core.io.Bytes;
import org.pairmail.core.io.Hashing;
import org.pairmail.core.pairing.CurveParameters;
import org.pairmail.core.pairing.G1;
import org.pairmail.core.pairing.Pairing;
import org.pairmail.core.pairing.PreparedPoint;
import org.pairmail.core.pairing.RawPoint;
import org.pairmail.core.pairing.Scalar;

/**
 * The mathematics of one realm: sections 2 and 3 of the format.
 *
 * <p>A hashed point is {@code h·R} for a raw point R, and multiplying by h costs more than a pairing.
 * Since {@code e(S, h·R) = e(h·S, R)}, the factor is moved to the argument that stays fixed.
 */
public final class RealmGroup {
    public final Pairing pairing;
    public final G1 masterPublic;
    public final byte[] realmId;

    private final RawPoint rawGenerator;
    private final Lazy<G1> generator;
    private final Lazy<PreparedPoint> preparedMasterPublic;
    private final Lazy<HessSignatures> signatures = new Lazy<>(() -> new HessSignatures(this));

    public RealmGroup(Pairing pairing, G1 masterPublic, int periodDays) {
        CurveParameters curve = pairing.curve();
        this.pairing = pairing;
        this.masterPublic = masterPublic;
        realmId = Hashing.sha256()
                .digest(new Bytes()
                        .ascii("pairmail/1 realm")
                        .lp(BigIntegers.asUnsignedByteArray(curve.q()))
                        .lp(BigIntegers.asUnsignedByteArray(curve.order()))
                        .add(masterPublic.encode())
                        .u32(periodDays)
                        .toArray());
        rawGenerator = rawGenerator(curve);
        generator = new Lazy<>(() -> generatorOf(pairing));
        preparedMasterPublic = new Lazy<>(masterPublic::prepare);
    }

    /** {@code B}. */
    public static G1 generatorOf(Pairing pairing) {
        return finite(pairing.clearCofactor(rawGenerator(pairing.curve())));
    }

    public G1 generator() {
        return generator.get();
    }

    /** {@code P(address, period)}. */
    public G1 publicKey(byte[] address, long period) {
        return pointAt(rawPublicKey(address, period));
    }

    /** The last step of the format's {@code point(salt, data)}. */
    public G1 pointAt(RawPoint hashed) {
        return finite(pairing.clearCofactor(hashed));
    }

    /** {@code point(SHA-256(label ‖ realm_id), text)}, short of its last step. */
    public RawPoint rawStatement(String label, byte[] text) {
        return hash(
                pairing.curve(),
                Hashing.sha256().digest(new Bytes().ascii(label).add(realmId).toArray()),
                text);
    }

    public HessSignatures signatures() {
        return signatures.get();
    }

    public PreparedPoint preparedMasterPublic() {
        return preparedMasterPublic.get();
    }

    /** {@code e(signature, B) = e(signer, h·hashed)}. Both sides lack the power h, which is invertible modulo ρ. */
    public boolean isSignature(PreparedPoint signature, PreparedPoint signer, RawPoint hashed) {
        return MessageDigest.isEqual(
                signature.pair(rawGenerator).encode(), signer.pair(hashed).encode());
    }

    /** {@code e(S, B) = e(Ppub, P)}. */
    public boolean isPrivateKey(PreparedPoint key, byte[] address, long period) {
        return isSignature(key, preparedMasterPublic.get(), rawPublicKey(address, period));
    }

    /** Prepares {@code h·secret}, for {@link #sharedSecret}. */
    public PreparedPoint prepareForAddresses(G1 secret) {
        CurveParameters curve = pairing.curve();
        return secret.times(Scalar.ofPublic(curve, curve.cofactor())).prepare();
    }

    /** {@code fe(Re(e(secret, P(peer, period))))}. */
    public byte[] sharedSecret(PreparedPoint preparedForAddresses, byte[] peer, long period) {
        byte[] shared = preparedForAddresses.pairReal(rawPublicKey(peer, period));
        if (isOne(shared)) {
            throw hashedToInfinity();
        }
        return shared;
    }

    public Delegator delegatorOf(G1 secret) {
        return new Delegator(pairing, secret, generator());
    }

    public static boolean isOne(byte[] fieldElement) {
        byte[] one = new byte[fieldElement.length];
        one[one.length - 1] = 1;
        return MessageDigest.isEqual(fieldElement, one);
    }

    public RawPoint rawPublicKey(byte[] address, long period) {
        return hash(
                pairing.curve(), realmId, new Bytes().u32(period).add(address).toArray());
    }

    private static RawPoint rawGenerator(CurveParameters curve) {
        return hash(curve, new byte[Hashing.LENGTH], "generator".getBytes(US_ASCII));
    }

    /** The format's {@code point(salt, data)}, short of its last step. */
    private static RawPoint hash(CurveParameters curve, byte[] salt, byte[] data) {
        Hashing hashing = new Hashing();
        int width = curve.fieldBytes() + 16;
        byte[] w = hashing.expand(hashing.extract(salt, data), "pairmail/1 point".getBytes(US_ASCII), width + 1);
        return RawPoint.atEitherSign(curve, new BigInteger(1, w, 0, width).mod(curve.q()), (w[width] & 1) == 1);
    }

    private static G1 finite(G1 hashed) {
        if (hashed.isInfinity()) {
            throw hashedToInfinity();
        }
        return hashed;
    }

    /** Its chance is one in ρ. */
    private static IllegalStateException hashedToInfinity() {
        return new IllegalStateException("a hash gave the point at infinity");
    }
}

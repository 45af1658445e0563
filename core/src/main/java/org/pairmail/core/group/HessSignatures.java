package org.pairmail.core.group;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.pairmail.core.io.Bytes;
import org.pairmail.core.io.Hashing;
import org.pairmail.core.io.Primitives;
import org.pairmail.core.pairing.CurveParameters;
import org.pairmail.core.pairing.G1;
import org.pairmail.core.pairing.Gt;
import org.pairmail.core.pairing.InvalidEncodingException;
import org.pairmail.core.pairing.PreparedPoint;
import org.pairmail.core.pairing.Scalar;

/** Hess's identity-based signature (SAC 2002) under one realm's keys. A signature is {@code c ‖ W}. */
public final class HessSignatures {
    private static final int MAX_SIGNERS = 1024;

    private final RealmGroup group;
    private final CurveParameters curve;
    private final Lazy<PreparedPoint> preparedGenerator;

    /** {@code e(B, B)}. */
    private final Lazy<Gt> base;

    /** By period and address, the unfinished pairing of Ppub and the raw P. It is public, and a third of a check's work. */
    private final Map<ByteBuffer, Gt> signers = new ConcurrentHashMap<>();

    HessSignatures(RealmGroup group) {
        this.group = group;
        curve = group.pairing.curve();
        preparedGenerator = new Lazy<>(() -> group.generator().prepare());
        base = new Lazy<>(() -> preparedGenerator.get().pair(group.generator()));
    }

    public byte[] sign(G1 key, byte[] message, SecureRandom random) {
        Scalar k = nonce(key, message, random);
        try {
            return signWith(k, key, message);
        } finally {
            k.wipe();
        }
    }

    /** One k for two messages gives the key away. Since it depends on both, not even a stuck generator can cause that. */
    private Scalar nonce(G1 key, byte[] message, SecureRandom random) {
        byte[] fresh = new byte[Hashing.LENGTH];
        random.nextBytes(fresh);
        Hashing hashing = new Hashing();
        byte[] seed = hashing.extract(fresh, Primitives.join(key.encode(), message));
        AtomicInteger attempt = new AtomicInteger();
        Scalar k = Scalar.sampled(curve, candidate -> {
            byte[] info = new Bytes()
                    .ascii("pairmail/1 sender nonce")
                    .u32(attempt.getAndIncrement())
                    .toArray();
            byte[] bytes = hashing.expand(seed, info, candidate.length);
            System.arraycopy(bytes, 0, candidate, 0, candidate.length);
            Arrays.fill(bytes, (byte) 0);
        });
        Arrays.fill(seed, (byte) 0);
        return k;
    }

    byte[] signWith(Scalar k, G1 key, byte[] message) {
        byte[] c = challenge(message, base.get().power(k));
        G1 w = key.times(Scalar.ofPublic(curve, new BigInteger(1, c)))
                .plus(group.generator().times(k));
        return Primitives.join(c, w.encode());
    }

    /** False also for a signature of another length, and for a W that is not in the group. */
    public boolean verify(byte[] address, long period, byte[] message, byte[] signature) {
        if (signature.length != Hashing.LENGTH + 2 * curve.fieldBytes()) {
            return false;
        }
        byte[] c = Arrays.copyOf(signature, Hashing.LENGTH);
        G1 w;
        try {
            w = group.pairing.decode(Arrays.copyOfRange(signature, c.length, signature.length));
        } catch (InvalidEncodingException notInTheGroup) {
            return false;
        }
        // The pairing is symmetric on G1, so B can be the argument that is prepared. P's cofactor moves to the
        // exponent.
        Scalar exponent = Scalar.ofPublic(
                curve, new BigInteger(1, c).multiply(curve.cofactor()).negate());
        Gt r = group.pairing.finish(preparedGenerator
                .get()
                .pairUnfinished(w)
                .times(signer(address, period).power(exponent)));
        return MessageDigest.isEqual(c, challenge(message, r));
    }

    private Gt signer(byte[] address, long period) {
        ByteBuffer name = ByteBuffer.wrap(new Bytes().u32(period).add(address).toArray());
        Gt value = signers.get(name);
        if (value == null) {
            value = group.preparedMasterPublic().pairUnfinished(group.rawPublicKey(address, period));
            if (signers.size() >= MAX_SIGNERS) {
                signers.clear();
            }
            signers.put(name, value);
        }
        return value;
    }

    private static byte[] challenge(byte[] message, Gt r) {
        return Primitives.sha256("pairmail/1 sender".getBytes(US_ASCII), message, r.encode());
    }
}

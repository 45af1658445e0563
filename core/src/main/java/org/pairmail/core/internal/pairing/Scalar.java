package org.pairmail.core.internal.pairing;

import java.math.BigInteger;
import java.security.SecureRandom;
import org.bouncycastle.util.BigIntegers;

/** A number in {@code [0, ρ-1]}, possibly secret, held at the full width of ρ. */
public final class Scalar {
    private final byte[] bigEndian;

    private Scalar(byte[] bigEndian) {
        this.bigEndian = bigEndian;
    }

    /** Uniform in {@code [1, ρ-1]}. */
    public static Scalar random(CurveParameters curve, SecureRandom random) {
        byte[] candidate = new byte[curve.scalarBytes()];
        do {
            random.nextBytes(candidate);
            candidate[0] &=
                    (byte) (0xff >>> (8 * candidate.length - curve.order().bitLength()));
        } while (!isUnit(curve, candidate));
        return new Scalar(candidate);
    }

    /** Reads a secret in {@code [1, ρ-1]}. */
    public static Scalar decode(CurveParameters curve, byte[] encoded) throws InvalidEncodingException {
        if (encoded.length != curve.scalarBytes() || !isUnit(curve, encoded)) {
            throw new InvalidEncodingException("it is not a number between 1 and the group's order");
        }
        return new Scalar(encoded.clone());
    }

    /** Reduces a public number: BigInteger does not keep secrets. */
    public static Scalar ofPublic(CurveParameters curve, BigInteger value) {
        return new Scalar(BigIntegers.asUnsignedByteArray(curve.scalarBytes(), value.mod(curve.order())));
    }

    private static boolean isUnit(CurveParameters curve, byte[] value) {
        byte[] order = BigIntegers.asUnsignedByteArray(value.length, curve.order());
        int borrow = 0;
        int anyBit = 0;
        for (int i = value.length - 1; i >= 0; i--) {
            borrow = ((value[i] & 0xff) - (order[i] & 0xff) + borrow) >> 8;
            anyBit |= value[i] & 0xff;
        }
        return (borrow & -anyBit) < 0;
    }

    public byte[] encode() {
        return bigEndian.clone();
    }
}

package org.pairmail.core.pairing;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.Consumer;
import org.bouncycastle.util.BigIntegers;

/** A number in {@code [0, ρ-1]}, possibly secret, held at a width that does not depend on it. */
public final class Scalar {
    private final byte[] bigEndian;

    private Scalar(byte[] bigEndian) {
        this.bigEndian = bigEndian;
    }

    /** Uniform in {@code [1, ρ-1]}. */
    public static Scalar random(CurveParameters curve, SecureRandom random) {
        return sampled(curve, random::nextBytes);
    }

    /** The first number in {@code [1, ρ-1]} among those that {@code source} fills in, one at each call. */
    public static Scalar sampled(CurveParameters curve, Consumer<byte[]> source) {
        byte[] candidate = new byte[curve.scalarBytes()];
        do {
            source.accept(candidate);
            candidate[0] &=
                    (byte) (0xff >>> (8 * candidate.length - curve.order().bitLength()));
        } while (!isUnit(curve, candidate));
        return new Scalar(candidate);
    }

    /** Uniform below 2^64, and four times as quick to multiply by. */
    public static Scalar randomShort(SecureRandom random) {
        byte[] bytes = new byte[Long.BYTES];
        random.nextBytes(bytes);
        return new Scalar(bytes);
    }

    /** {@code 1/(this·other)}. A random factor keeps both from the timing of BigInteger's product and reduction. */
    public Scalar inverseOfProduct(Scalar other, CurveParameters curve, SecureRandom random) {
        BigInteger order = curve.order();
        BigInteger mask = new BigInteger(1, random(curve, random).bigEndian);
        BigInteger masked = mask.multiply(new BigInteger(1, bigEndian))
                .mod(order)
                .multiply(new BigInteger(1, other.bigEndian))
                .mod(order);
        return ofPublic(curve, BigIntegers.modOddInverse(order, masked).multiply(mask));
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

    /** A small public number at its own width, which makes it quick to multiply a point by. */
    public static Scalar ofSmall(BigInteger positive) {
        return new Scalar(BigIntegers.asUnsignedByteArray(positive));
    }

    /** The sum modulo ρ of two scalars of full width, in constant time. */
    public Scalar plus(Scalar other, CurveParameters curve) {
        byte[] sum = bigEndian.clone();
        addInto(sum, other.bigEndian, -1, BigIntegers.asUnsignedByteArray(sum.length, curve.order()));
        return new Scalar(sum);
    }

    /** The product modulo ρ, by doubling and adding in constant time. This scalar is of full width. */
    public Scalar times(Scalar other, CurveParameters curve) {
        byte[] order = BigIntegers.asUnsignedByteArray(bigEndian.length, curve.order());
        byte[] product = new byte[bigEndian.length];
        for (byte digit : other.bigEndian) {
            for (int bit = Byte.SIZE - 1; bit >= 0; bit--) {
                addInto(product, product, -1, order);
                addInto(product, bigEndian, -((digit >> bit) & 1), order);
            }
        }
        return new Scalar(product);
    }

    /** Adds {@code term & mask}, and takes the order off unless the sum is below it. */
    private static void addInto(byte[] sum, byte[] term, int mask, byte[] order) {
        int carry = 0;
        int borrow = 0;
        for (int i = sum.length - 1; i >= 0; i--) {
            carry += (sum[i] & 0xff) + (term[i] & mask & 0xff);
            sum[i] = (byte) carry;
            borrow = ((carry & 0xff) - (order[i] & 0xff) + borrow) >> 8;
            carry >>= 8;
        }
        int reduce = ~((carry + borrow) >> 31);
        borrow = 0;
        for (int i = sum.length - 1; i >= 0; i--) {
            borrow += (sum[i] & 0xff) - (order[i] & reduce & 0xff);
            sum[i] = (byte) borrow;
            borrow >>= 8;
        }
    }

    /** Makes it zero. Copies that the garbage collector has made are out of reach. */
    public void wipe() {
        Arrays.fill(bigEndian, (byte) 0);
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

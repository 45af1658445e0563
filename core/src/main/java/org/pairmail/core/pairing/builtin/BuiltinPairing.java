package org.pairmail.core.pairing.builtin;

import java.util.Arrays;
import org.pairmail.core.pairing.CurveParameters;
import org.pairmail.core.pairing.G1;
import org.pairmail.core.pairing.Gt;
import org.pairmail.core.pairing.InvalidEncodingException;
import org.pairmail.core.pairing.Pairing;
import org.pairmail.core.pairing.RawPoint;

/** The default engine. */
public final class BuiltinPairing implements Pairing {
    final Field field;
    final Exponent cofactor;
    final LucasChain cofactorChain;
    private final CurveParameters curve;

    public BuiltinPairing(CurveParameters curve) {
        this.curve = curve;
        this.field = new Field(curve.q());
        this.cofactor = Exponent.ofPublic(curve.cofactor());
        this.cofactorChain = new LucasChain(curve.cofactor());
    }

    @Override
    public CurveParameters curve() {
        return curve;
    }

    @Override
    public G1 decode(byte[] encoded) throws InvalidEncodingException {
        curve.requirePointLength(encoded);
        int length = curve.fieldBytes();
        Fq x = field.decode(Arrays.copyOfRange(encoded, 0, length));
        Fq y = field.decode(Arrays.copyOfRange(encoded, length, 2 * length));
        if (y.squared().equalMask(Affine.ySquaredAt(x)) == 0) {
            throw new InvalidEncodingException("it is not a point of the curve");
        }
        if (x.zeroMask() != 0 || Ladder.annihilates(Exponent.ofPublic(curve.order()), x) == 0) {
            throw new InvalidEncodingException("it does not have the group's order");
        }
        return new GroupPoint(this, new Affine(x, y));
    }

    @Override
    public Gt decodeValue(byte[] encoded) throws InvalidEncodingException {
        curve.requirePointLength(encoded);
        Fq real = field.decode(Arrays.copyOf(encoded, curve.fieldBytes()));
        Fq imaginary = field.decode(Arrays.copyOfRange(encoded, curve.fieldBytes(), encoded.length));
        // At norm 1, only 1 has the trace 2.
        if (real.squared().plus(imaginary.squared()).equalMask(field.one) == 0
                || Lucas.ladder(real.doubled(), Exponent.ofPublic(curve.order()))
                                .atExponent()
                                .equalMask(field.one.doubled())
                        == 0) {
            throw new InvalidEncodingException("it is not in the pairing's group");
        }
        return new Unitary(real, imaginary);
    }

    @Override
    public Gt finish(Gt unfinished) {
        return ((Unitary) unfinished).power(cofactor);
    }

    @Override
    public G1 clearCofactor(RawPoint point) {
        return new GroupPoint(this, Ladder.multiply(Affine.of(field, point), cofactor));
    }

    @Override
    public G1 hashAsJpbc(byte[] digest) {
        return clearCofactor(RawPoint.hashAsJpbc(curve, digest));
    }
}

package org.pairmail.core.internal.pairing.builtin;

import java.util.List;
import org.pairmail.core.internal.pairing.Gt;
import org.pairmail.core.internal.pairing.PreparedPoint;
import org.pairmail.core.internal.pairing.RawPoint;

/**
 * The reduced Tate pairing with a fixed first argument.
 *
 * <p>Miller's function is evaluated in {@code F_q[z]/(z² + y²)}, where {@code z} stands for {@code y·i}.
 * That needs only {@code y² = x³ + x}, so the real part of a pairing costs no square root.
 */
final class TatePairing implements PreparedPoint {
    private final BuiltinPairing engine;
    private final List<MillerLines.Line> lines;

    /** {@code a + b·z}. */
    private record Value(Fq a, Fq b) {}

    TatePairing(BuiltinPairing engine, Affine first) {
        this.engine = engine;
        this.lines = MillerLines.of(first, engine.curve().order());
    }

    @Override
    public Gt pair(RawPoint other) {
        return pair(Affine.of(engine.field, other));
    }

    Unitary pair(Affine other) {
        Value f = miller(other.x(), other.y().squared());
        // f^(q-1) is the conjugate of f over f, or the conjugate's square over the norm.
        Fq imaginary = f.b.times(other.y());
        Fq realSquared = f.a.squared();
        Fq imaginarySquared = imaginary.squared();
        Fq inverseNorm = realSquared.plus(imaginarySquared).inverse();
        return new Unitary(
                        realSquared.minus(imaginarySquared).times(inverseNorm),
                        f.a.times(imaginary).doubled().negated().times(inverseNorm))
                .power(engine.cofactor);
    }

    @Override
    public byte[] pairReal(RawPoint other) {
        Fq x = engine.field.of(other.x());
        Fq ySquared = Affine.ySquaredAt(x);
        Value f = miller(x, ySquared);
        Fq realSquared = f.a.squared();
        Fq imaginarySquared = f.b.squared().times(ySquared);
        Fq trace = realSquared
                .minus(imaginarySquared)
                .doubled()
                .times(realSquared.plus(imaginarySquared).inverse());
        return engine.cofactorChain.apply(trace).times(engine.field.half).encode();
    }

    private Value miller(Fq x, Fq ySquared) {
        Fq a = engine.field.one;
        Fq b = engine.field.zero;
        for (MillerLines.Line line : lines) {
            // With this at hand, a square takes three products and a line two more.
            Fq scaledB = b.times(ySquared);
            if (line.tangent()) {
                Fq ab = a.times(b);
                Fq scaledAb = a.times(scaledB);
                a = a.plus(b).times(a.minus(scaledB)).plus(scaledAb).minus(ab);
                b = ab.doubled();
                scaledB = scaledAb.doubled();
            }
            Fq constant = line.slope().times(x).plus(line.offset());
            Fq nextA = a.times(constant).minus(scaledB);
            b = b.times(constant).plus(a);
            a = nextA;
        }
        return new Value(a, b);
    }
}

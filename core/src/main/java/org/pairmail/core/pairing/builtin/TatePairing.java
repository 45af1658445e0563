package org.pairmail.core.pairing.builtin;

import java.util.ArrayList;
import java.util.List;
import org.pairmail.core.pairing.G1;
import org.pairmail.core.pairing.Gt;
import org.pairmail.core.pairing.PreparedPoint;
import org.pairmail.core.pairing.RawPoint;

/** The reduced Tate pairing with a fixed first argument. */
final class TatePairing implements PreparedPoint {
    private final BuiltinPairing engine;
    private final List<MillerStep> steps = new ArrayList<>();

    TatePairing(BuiltinPairing engine, Affine first) {
        this.engine = engine;
        for (MillerStep.Line line : MillerLines.of(first, engine.curve().order())) {
            int last = steps.size() - 1;
            if (line.tangent() && last >= 0 && steps.get(last) instanceof MillerStep.Line before && before.tangent()) {
                steps.set(last, MillerStep.TwoTangents.of(before, line));
            } else {
                steps.add(line);
            }
        }
    }

    @Override
    public Gt pair(RawPoint other) {
        return pair(Affine.of(engine.field, other));
    }

    @Override
    public Gt pair(G1 other) {
        return other.isInfinity()
                ? new Unitary(engine.field.one, engine.field.zero)
                : pair(((GroupPoint) other).point());
    }

    @Override
    public Gt pairUnfinished(RawPoint other) {
        return unfinished(Affine.of(engine.field, other));
    }

    @Override
    public Gt pairUnfinished(G1 other) {
        return other.isInfinity() ? pair(other) : unfinished(((GroupPoint) other).point());
    }

    Unitary pair(Affine other) {
        return unfinished(other).power(engine.cofactor);
    }

    /** {@code f^(q-1)}, which lacks the power h. */
    private Unitary unfinished(Affine other) {
        MillerValue f = miller(other.x());
        Fq inverseNorm = inverseNorm(f);
        Fq imaginary = f.a().times(f.b()).times(other.y()).doubled().negated().times(inverseNorm);
        return new Unitary(realOfQuotient(f, inverseNorm), imaginary);
    }

    @Override
    public byte[] pairReal(RawPoint other) {
        MillerValue f = miller(engine.field.of(other.x()));
        Fq trace = realOfQuotient(f, inverseNorm(f)).doubled();
        return engine.cofactorChain.apply(trace).times(engine.field.half).encode();
    }

    private MillerValue miller(Fq x) {
        MillerValue.At at = MillerValue.At.of(x);
        MillerValue f = at.value(engine.field.one, engine.field.zero);
        for (MillerStep step : steps) {
            f = step.apply(f, at);
        }
        return f;
    }

    /** {@code f^(q-1)} is the conjugate of f over f, which is the conjugate's square over the norm. */
    private static Fq realOfQuotient(MillerValue f, Fq inverseNorm) {
        return f.a().squared().minus(f.b().times(f.scaledB())).times(inverseNorm);
    }

    private static Fq inverseNorm(MillerValue f) {
        return f.a().squared().plus(f.b().times(f.scaledB())).inverse();
    }
}

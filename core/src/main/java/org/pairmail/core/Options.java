package org.pairmail.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.pairing.Pairing;
import org.pairmail.core.pairing.builtin.BuiltinPairing;
import org.pairmail.core.pairing.jpbc.JpbcPairing;
import org.pairmail.core.pairing.jpbc.MissingEngineException;

/** Choices that apply when a realm is created or read. */
public final class Options {
    private static final Options DEFAULTS = new Options(false, Engine.BUILTIN);

    private final boolean weakCurves;
    private final Engine engine;

    private Options(boolean weakCurves, Engine engine) {
        this.engine = engine;
        this.weakCurves = weakCurves;
    }

    /** The built-in engine, and only curves of full strength. */
    public static Options defaults() {
        return DEFAULTS;
    }

    /** Admits curves with q under 1536 bits or an order under 256, which are for tests only. */
    public Options allowingWeakCurves() {
        return new Options(true, engine);
    }

    /** A missing engine is reported as {@link Outcome#MISSING_ENGINE} when a realm is created or read. */
    public Options withEngine(Engine other) {
        return new Options(weakCurves, other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Options options && weakCurves == options.weakCurves && engine == options.engine;
    }

    @Override
    public int hashCode() {
        return Objects.hash(weakCurves, engine);
    }

    Pairing pairingOn(Curve curve) throws PairmailException {
        if (curve.isWeak() && !weakCurves) {
            throw new PairmailException(
                    Outcome.WEAK_CURVE,
                    "the curve (" + curve + ") is too small to protect mail; use a1536, or allow weak curves"
                            + " (--allow-weak) for a test");
        }
        try {
            return engine == Engine.JPBC ? new JpbcPairing(curve.parameters) : new BuiltinPairing(curve.parameters);
        } catch (MissingEngineException e) {
            throw new PairmailException(Outcome.MISSING_ENGINE, String.valueOf(e.getMessage()));
        }
    }
}

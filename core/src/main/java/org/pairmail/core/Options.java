package org.pairmail.core;

import org.pairmail.core.internal.pairing.Pairing;
import org.pairmail.core.internal.pairing.builtin.BuiltinPairing;

/** Choices that apply when a realm is created or read. */
public final class Options {
    private static final Options DEFAULTS = new Options(false);

    private final boolean weakCurves;

    private Options(boolean weakCurves) {
        this.weakCurves = weakCurves;
    }

    /** Only curves of full strength. */
    public static Options defaults() {
        return DEFAULTS;
    }

    /** Admits curves with q under 1536 bits or an order under 256, which are for tests only. */
    public Options allowingWeakCurves() {
        return new Options(true);
    }

    Pairing pairingOn(Curve curve) throws PairmailException {
        if (curve.isWeak() && !weakCurves) {
            throw new PairmailException(
                    Outcome.WEAK_CURVE,
                    "the curve (" + curve + ") is too small to protect mail; use a1536, or allow weak curves"
                            + " (--allow-weak) for a test");
        }
        return new BuiltinPairing(curve.parameters);
    }
}

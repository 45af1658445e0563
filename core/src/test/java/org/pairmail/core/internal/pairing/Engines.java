package org.pairmail.core.internal.pairing;

import java.util.List;
import org.pairmail.core.internal.pairing.builtin.BuiltinPairing;

/** The engines that the tests run on. */
final class Engines {
    private Engines() {}

    static List<Pairing> on(CurveParameters curve) {
        return List.of(new BuiltinPairing(curve));
    }
}

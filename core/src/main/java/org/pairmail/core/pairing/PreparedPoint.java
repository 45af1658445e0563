package org.pairmail.core.pairing;

/**
 * The first argument of many pairings, as secret as the point that it came from.
 *
 * <p>The second argument of a Tate pairing counts only modulo ρ·E, so it need not have order ρ.
 */
public interface PreparedPoint {
    Gt pair(RawPoint other);

    /** Here the second argument may be secret too. */
    Gt pair(G1 other);

    /**
     * What {@link Pairing#finish} turns into {@code pair(other)}. Products and powers may come before that step, so several pairings can
     * share it. Until then the value has no meaning.
     */
    default Gt pairUnfinished(RawPoint other) {
        return pair(other);
    }

    /** The same for a point of the group. */
    default Gt pairUnfinished(G1 other) {
        return pair(other);
    }

    /** {@code fe(Re(pair(other)))}, which is the same for either root {@code y}, and cheaper. */
    byte[] pairReal(RawPoint other);
}

package org.pairmail.core.pairing;

/** One engine's arithmetic on one curve. Everything that it returns is immutable. */
public interface Pairing {
    CurveParameters curve();

    /** Reads {@code x ‖ y}, and accepts only a point of the curve that has order ρ. */
    G1 decode(byte[] encoded) throws InvalidEncodingException;

    /** Reads {@code a ‖ b}, and accepts only a value of norm 1 whose order divides ρ. */
    Gt decodeValue(byte[] encoded) throws InvalidEncodingException;

    /** Whatever part of the final exponentiation {@code PreparedPoint.pairUnfinished} has left out. */
    default Gt finish(Gt unfinished) {
        return unfinished;
    }

    /** Returns {@code h·point}. */
    G1 clearCofactor(RawPoint point);

    /** JPBC's hash to G1, which only the paper's scheme as printed uses. */
    G1 hashAsJpbc(byte[] digest);
}

package org.pairmail.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.pairmail.core.group.HessSignatures;
import org.pairmail.core.group.RealmGroup;
import org.pairmail.core.pairing.CurveParameters;
import org.pairmail.core.pairing.G1;
import org.pairmail.core.pairing.Pairing;
import org.pairmail.core.pairing.Scalar;
import org.pairmail.core.pairing.builtin.BuiltinPairing;

/** A sender proof's signature on a1536, without the envelope around it. */
@State(Scope.Thread)
public class SenderProofBenchmark {
    /** A statement and a header's hash. */
    private static final byte[] MESSAGE = Fixtures.text(92);

    private static final byte[] SENDER = Fixtures.person(0).getBytes(UTF_8);

    private final SecureRandom random = new SecureRandom();
    private HessSignatures signatures;
    private G1 key;
    private byte[] signature;
    private long next = 1;

    @Setup
    public void setUp() {
        Pairing pairing = new BuiltinPairing(CurveParameters.A1536);
        Scalar master = Scalar.random(pairing.curve(), random);
        RealmGroup group =
                new RealmGroup(pairing, RealmGroup.generatorOf(pairing).times(master), 0);
        signatures = group.signatures();
        key = group.publicKey(SENDER, 0).times(master);
        signature = make();
        if (!checkKnownSender()) {
            throw new IllegalStateException("a true proof was refused");
        }
    }

    @Benchmark
    public byte[] make() {
        return signatures.sign(key, MESSAGE, random);
    }

    @Benchmark
    public boolean checkKnownSender() {
        return signatures.verify(SENDER, 0, MESSAGE, signature);
    }

    /** Under ever new names, so that no cache helps. The check fails only at its last step, the comparison of the hashes. */
    @Benchmark
    public boolean checkNewSender() {
        return signatures.verify(Fixtures.person(next++).getBytes(UTF_8), 0, MESSAGE, signature);
    }
}

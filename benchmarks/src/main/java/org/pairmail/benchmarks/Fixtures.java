package org.pairmail.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.core.pairing.CurveParameters;
import org.pairmail.core.pairing.Pairing;
import org.pairmail.core.pairing.builtin.BuiltinPairing;
import org.pairmail.core.pairing.jpbc.JpbcPairing;
import org.pairmail.core.pairing.jpbc.MissingEngineException;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.Vault;
import org.pairmail.support.Tokens;

/** Turns the names in benchmark parameters into engines, realms and people. */
public final class Fixtures {
    static final Options WEAK = Options.defaults().allowingWeakCurves();

    private Fixtures() {}

    public static Pairing pairing(String engine, CurveParameters curve) throws MissingEngineException {
        return engine.equals("jpbc") ? new JpbcPairing(curve) : new BuiltinPairing(curve);
    }

    static CurveParameters parameters(String curve) {
        return curve.equals("a512") ? CurveParameters.A512 : CurveParameters.A1536;
    }

    /** Its keys never change, so no run can straddle two periods. */
    public static MasterKey realm(String curve) throws PairmailException {
        return MasterKey.generate(curve.equals("a512") ? Curve.A512 : Curve.A1536, 0, WEAK)
                .withDomains(List.of("example.test"));
    }

    /** In a new temporary folder. */
    static Vault vault() throws IOException {
        return Vault.create(
                new Profile(Files.createTempDirectory("pairmail-bench-"), WEAK, Clock.systemUTC()),
                Tokens.random(16).toCharArray());
    }

    static String headers(long number) {
        return "From: Person " + number % 500 + " <" + person(number % 500) + ">\r\nTo: " + person(0)
                + "\r\nSubject: The figures for item " + number + "\r\nMessage-ID: <" + number + "@example.test>\r\n";
    }

    public static String person(long number) {
        return "user" + number + "@example.test";
    }

    static List<Address> people(long first, int count) throws PairmailException {
        List<Address> people = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            people.add(Address.parse(person(first + i)));
        }
        return people;
    }

    /** Ever new, and of one length. */
    static String addressOfLength(int length, long number) {
        String address = person(number);
        return "x".repeat(Math.max(0, length - address.length())) + address;
    }

    public static byte[] text(int length) {
        byte[] text = new byte[length];
        new SplittableRandom(length).nextBytes(text);
        return text;
    }

    /** A benchmark of something that does not work would be worthless. */
    static void requireSame(byte[] actual, byte[] expected) {
        if (!Arrays.equals(actual, expected)) {
            throw new IllegalStateException("what was sealed did not come back");
        }
    }
}

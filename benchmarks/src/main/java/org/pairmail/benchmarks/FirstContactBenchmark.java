package org.pairmail.benchmarks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Sealer;

/** Version 1 through its public API, always with people whom the key has never met, so that no cache helps. */
@State(Scope.Thread)
public class FirstContactBenchmark {
    @Param("a1536")
    public String curve;

    @Param("1")
    public int recipients;

    @Param("21")
    public int addressLength;

    private MasterKey master;

    private Sealer sealer;
    private long next = 1;

    @Setup
    public void setUp() throws IOException {
        master = Fixtures.realm(curve);
        MemberKey key = master.issue(Address.parse(Fixtures.person(0)), 0);
        sealer = Sealer.from(key).withoutOwnSlot();
        // The key's Miller lines are computed once, at its first use.
        sealer.seal(InputStream.nullInputStream(), OutputStream.nullOutputStream(), List.of(key.address()));
    }

    @Benchmark
    public ByteArrayOutputStream seal() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        sealer.seal(InputStream.nullInputStream(), out, Fixtures.people(next, recipients));
        next += recipients;
        return out;
    }

    /** The same, run where the common pool has no workers. */
    @Benchmark
    public ByteArrayOutputStream sealOnOneThread() throws IOException {
        return seal();
    }

    @Benchmark
    public MemberKey issue() throws PairmailException {
        return master.issue(Address.parse(Fixtures.addressOfLength(addressLength, next++ % 1000)), 0);
    }
}

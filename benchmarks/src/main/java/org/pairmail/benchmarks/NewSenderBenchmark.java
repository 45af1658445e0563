package org.pairmail.benchmarks;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Receipt;
import org.pairmail.core.Sealer;

/** Opening an empty message from someone whom the key has never met. */
@State(Scope.Thread)
public class NewSenderBenchmark {
    @Param("a1536")
    public String curve;

    private MasterKey master;
    private MemberKey key;
    private byte[] envelope;
    private long next = 1;

    @Setup
    public void setUp() throws IOException {
        master = Fixtures.realm(curve);
        key = master.issue(Address.parse(Fixtures.person(0)), 0);
    }

    /** Both this and the benchmark take milliseconds, so JMH can leave this out cleanly. */
    @Setup(Level.Invocation)
    public void writeAsAStranger() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Sealer.from(master.issue(Address.parse(Fixtures.person(next++)), 0))
                .withoutOwnSlot()
                .seal(InputStream.nullInputStream(), out, List.of(key.address()));
        envelope = out.toByteArray();
    }

    @Benchmark
    public Receipt open() throws IOException {
        return Opener.with(key).open(new ByteArrayInputStream(envelope), OutputStream.nullOutputStream());
    }
}

package org.pairmail.benchmarks;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Whole messages between people who know each other's keys: version 1 beside its peers. */
@State(Scope.Thread)
public class MessageBenchmark {
    @Param("pairmail")
    public String tool;

    @Param("1")
    public int recipients;

    @Param("524")
    public int bytes;

    private Contender contender;
    private byte[] text;
    private byte[] sealed;

    @Setup
    public void setUp() throws Exception {
        contender = Contender.named(tool, recipients);
        text = Fixtures.text(bytes);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        contender.seal(text, out);
        sealed = out.toByteArray();
        if (contender.opensItsOwn()) {
            out.reset();
            contender.open(sealed, out);
            Fixtures.requireSame(out.toByteArray(), text);
        }
    }

    public static long size(String tool, int recipients, int bytes) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Contender.named(tool, recipients).seal(Fixtures.text(bytes), out);
        return out.size();
    }

    @Benchmark
    public void seal(Blackhole sink) throws Exception {
        contender.seal(text, into(sink));
    }

    @Benchmark
    public void open(Blackhole sink) throws Exception {
        contender.open(sealed, into(sink));
    }

    private static OutputStream into(Blackhole sink) {
        return new OutputStream() {
            @Override
            public void write(int value) {
                sink.consume(value);
            }

            @Override
            public void write(byte[] buffer, int offset, int length) {
                sink.consume(buffer);
            }
        };
    }
}

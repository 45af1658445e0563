package org.pairmail.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.pairmail.core.MemberKey;
import org.pairmail.core.internal.io.PrivateFiles;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.core.internal.support.Tokens;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcServer;
import org.pairmail.plugin.internal.kdc.Device;
import org.pairmail.plugin.internal.kdc.KdcClient;

/** Registration as a client lives it: a new TLS connection, the database's commit, the key, and its check. */
@State(Scope.Thread)
public class EnrolmentBenchmark {
    @Param("a1536")
    public String curve;

    private Path folder;
    private Kdc kdc;
    private KdcServer server;
    private Invitation invitation;
    private long next;

    @Setup
    public void start() throws IOException {
        folder = Files.createTempDirectory("pairmail-bench-");
        char[] passphrase = Tokens.random(16).toCharArray();
        kdc = Kdc.create(folder, Fixtures.realm(curve), passphrase, Clock.systemUTC());
        server = KdcServer.start(kdc.unlock(passphrase), InetAddress.getLoopbackAddress(), 0);
    }

    @Setup(Level.Invocation)
    public void invite() throws IOException {
        invitation = kdc.invite(Fixtures.people(next++, 1), Duration.ofHours(1)).get(0);
    }

    @Benchmark
    public MemberKey enrol() throws IOException {
        return new KdcClient(Device.invitedBy(invitation), Fixtures.WEAK).enrol(invitation);
    }

    @TearDown
    public void stop() throws IOException {
        server.close();
        PrivateFiles.deleteFolder(folder);
    }
}

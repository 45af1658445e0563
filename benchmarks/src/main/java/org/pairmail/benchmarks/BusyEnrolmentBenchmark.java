package org.pairmail.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.kdc.AccessGrants;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.ValidationErrors;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcClient;

/** {@link EnrolmentBenchmark}, while an import by SCIM or of staff lists runs as fast as it can. */
@State(Scope.Thread)
public class BusyEnrolmentBenchmark {
    private static final int ROWS = 10_000;

    @Param("SCIM")
    public String source;

    private LocalKdc local;
    private Invitation invitation;
    private FutureTask<Boolean> importing;
    private long next;
    private volatile boolean stopped;

    @Setup
    public void start() throws IOException {
        local = new LocalKdc(Fixtures.realm("a1536"));
        ScimProvider provider = new ScimProvider(local);
        importing = new FutureTask<>(() -> {
            for (int round = 0; !stopped; round++) {
                if (source.equals("SCIM")) {
                    provider.addPerson();
                } else {
                    inviteStaff(round);
                }
            }
            return true;
        });
        new Thread(importing, "import").start();
    }

    private void inviteStaff(int round) throws IOException {
        List<AccessGrants.Invitee> staff = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            staff.add(new AccessGrants.Invitee(Address.parse("staff" + round + "." + row + "@example.test"), "", ""));
        }
        Administration.local(local.kdc)
                .grants()
                .inviteInTurns(
                        staff,
                        new AccessGrants.Terms(Duration.ofHours(1), false, false, AccessGrants.Cancellation.NONE),
                        new ValidationErrors(),
                        made -> {});
    }

    @Setup(Level.Invocation)
    public void invite() throws IOException {
        invitation = Administration.local(local.kdc)
                .grants()
                .invite(Address.parse(Fixtures.person(next++)), Duration.ofHours(1));
    }

    @Benchmark
    public MemberKey enrol() throws IOException {
        return new KdcClient(DeviceCredentials.invitedBy(invitation), Fixtures.WEAK).enrol(invitation, "");
    }

    /** It fails if the import has ended early. */
    @TearDown
    public void stop() throws IOException, InterruptedException, ExecutionException {
        stopped = true;
        try {
            importing.get();
        } finally {
            local.close();
        }
    }
}

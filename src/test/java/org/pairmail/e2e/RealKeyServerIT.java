package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcApi;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.serving.HttpsPort;
import org.pairmail.serving.ServerKeys;
import org.pairmail.serving.ServerOptions;
import org.pairmail.serving.ThrottledLog;

class RealKeyServerIT extends KeyServerContract {
    private static KeyServer server;
    private static long founded;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = new KeyServer(folder, "example.test", Curve.A512, Optional.empty());
        founded = server.period();
    }

    @AfterAll
    static void stop() {
        server.close();
        assertThat(server.problems).isEmpty();
    }

    @Override
    KdcApi.Factory clients() {
        return KdcClient::new;
    }

    @Override
    MasterKey master() {
        return server.master;
    }

    @Override
    KeyServer.SettableClock clock() {
        return server.clock;
    }

    @Override
    long founded() {
        return founded;
    }

    @Override
    Invitation invite(Address person) throws IOException {
        return server.invite(person.toString());
    }

    @Override
    void alias(Address alias, Address person) throws IOException {
        server.grants().alias(alias, person);
    }

    @Override
    void revokeAll(Address person) throws IOException {
        server.revocations().revokeAll(person);
    }

    @Override
    void setSuspended(Address person, boolean suspended) throws IOException {
        server.revocations().setSuspended(person, suspended);
    }

    @Override
    void addDomain(String domain) throws IOException {
        server.stop();
        Files.writeString(server.realmFile(), "domain " + domain + "\n", StandardOpenOption.APPEND);
        server.start();
    }

    @Override
    void pin(OtherOrganisation other) throws IOException {
        new OrganisationPins(server.administration()).pin(other.realm());
    }

    @Override
    void setReachable(boolean reachable) throws IOException {
        if (reachable) {
            server.start();
        } else {
            server.stop();
        }
    }

    @Override
    void describe(Address address, String name, String... groups) throws IOException {
        server.administration().directory().describe(address, Optional.of(name), Optional.of(List.of(groups)));
    }

    @Override
    void offerDirectory(boolean offered) throws IOException {
        server.administration().directory().setOffered(offered);
    }

    @Test
    void aKeyServerFromBeforeTheDirectoryHasNone() throws IOException {
        DeviceCredentials device = DeviceCredentials.invitedBy(server.invite("old"));
        try (ThrottledLog log = new ThrottledLog(server.problems::add, System::nanoTime);
                HttpsPort old = new HttpsPort(
                        ServerOptions.onLoopback(0),
                        new ServerKeys(server.secrets.tlsKey(), List.of("localhost", "127.0.0.1"), Optional.empty()),
                        log,
                        1024,
                        "--port",
                        routes -> {})) {
            KdcClient client = new KdcClient(
                    new DeviceCredentials(
                            old.url(), device.tlsPin(), device.realmId(), device.address(), device.credential()),
                    KeyServer.OPTIONS);

            assertThat(client.directory(Optional.empty())).isEmpty();
        }
    }
}

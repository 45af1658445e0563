package org.pairmail.kdc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.kdc.console.ConsoleServer;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.serving.SelfSignedCertificates;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.Failure;

/** A realm for example.test on SQLite with its console running, on a clock that tests can move. Share one between tests. */
public final class ConsoleFixture implements AutoCloseable {
    public static final Options WEAK = Options.defaults().allowingWeakCurves();
    public static final char[] PASSPHRASE = "a passphrase for tests".toCharArray();

    public final Kdc kdc;
    public final ServerSecrets secrets;
    /** As at the command line. */
    public final Administration administration;

    public final URI url;
    /** What the server would have logged. */
    public final List<Failure> problems = new CopyOnWriteArrayList<>();

    private final ConsoleServer server;
    private final AtomicReference<Duration> ahead;

    private ConsoleFixture(Kdc kdc, ServerSecrets secrets, AtomicReference<Duration> ahead) throws IOException {
        this.kdc = kdc;
        this.secrets = secrets;
        this.ahead = ahead;
        administration = new Administration(kdc, new Actor("admin:root", ""));
        url = URI.create("http://localhost:" + freePort());
        new Administrators(administration).setUrl(Optional.of(url));
        server = serverAt(url.getPort());
        linkFor("owner@example.test", ConsoleRole.OWNER);
    }

    /** Founds the realm in {@code folder}. Its only account is owner@example.test. */
    public static ConsoleFixture start(Path folder) throws IOException {
        return start(folder, Optional.empty());
    }

    public static ConsoleFixture start(Path folder, Optional<DatabaseUrl> shared) throws IOException {
        MasterKey master = MasterKey.generate(Curve.A512, 30, WEAK).withDomains(List.of("example.test"));
        ServerSecrets secrets = new ServerSecrets(master, SelfSignedCertificates.newKey());
        AtomicReference<Duration> ahead = new AtomicReference<>(Duration.ZERO);
        Clock clock = ((InstantSource) () -> Instant.now().plus(ahead.get())).withZone(ZoneOffset.UTC);
        long period = master.realm().periodAt(clock.instant());
        new KdcFolder(folder)
                .create(
                        secrets,
                        PASSPHRASE,
                        shared,
                        clock,
                        database -> Kdc.begin(database, secrets, period, new Actor("admin:root", "")));
        return new ConsoleFixture(Kdc.open(folder, WEAK, clock), secrets, ahead);
    }

    /** For a key server that a test has made itself, such as a holder. Closing this closes {@code kdc}. */
    public static ConsoleFixture on(Kdc kdc, ServerSecrets secrets) throws IOException {
        return new ConsoleFixture(kdc, secrets, new AtomicReference<>(Duration.ZERO));
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private ConsoleServer serverAt(int port) throws IOException {
        return new ConsoleServer(
                kdc,
                secrets,
                url,
                new ServerOptions(
                        ServerOptions.onLoopback(port).address(), Optional.empty(), false, Set.of(), problems::add));
    }

    /** As owner@, help-desk@ or auditor@example.test. It ends that account's earlier sessions. */
    public ConsoleClient signIn(ConsoleRole role) throws IOException {
        return signIn(role.label() + "@example.test", role);
    }

    /** The account is made if there is none. */
    public ConsoleClient signIn(String address, ConsoleRole role) throws IOException {
        ConsoleClient client = new ConsoleClient(url);
        client.get(linkFor(address, role).toString()).submit("Sign in");
        return client;
    }

    public URI linkFor(String address, ConsoleRole role) throws IOException {
        Administrators accounts = new Administrators(administration);
        return kdc.database
                        .read(transaction -> transaction.administrators.find(address))
                        .isPresent()
                ? accounts.newLink(Address.parse(address))
                : accounts.add(Address.parse(address), role);
    }

    public void pass(Duration time) {
        ahead.updateAndGet(time::plus);
    }

    public List<AuditEntry> audit() throws IOException {
        return KdcFixture.auditOf(kdc);
    }

    @Override
    public void close() {
        server.close();
        kdc.close();
    }
}

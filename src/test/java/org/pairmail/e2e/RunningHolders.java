package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import javax.net.ssl.HttpsURLConnection;
import org.pairmail.core.Address;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.Withdrawals;
import org.pairmail.kdc.http.KdcServer;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.Limit;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.HttpsClient;
import org.pairmail.protocol.client.PinnedSocketFactory;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.Failure;

/** The holders h1, h2 and so on of a split realm for example.test, as servers in the test's JVM with one clock. */
final class RunningHolders implements AutoCloseable {
    final KeyServer.SettableClock clock = new KeyServer.SettableClock();
    final SplitFolders folders;
    final List<Server> all = new ArrayList<>();

    /** One holder. Its port is its own from before the ceremony. */
    final class Server {
        final String name = "h" + (all.size() + 1);
        final List<Failure> problems = new CopyOnWriteArrayList<>();
        final URI url;
        Kdc kdc;
        ServerSecrets secrets;
        private final ServerSocket reserved = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        private KdcServer server;
        private PinnedSocketFactory sockets;

        Server() throws IOException {
            url = URI.create("https://127.0.0.1:" + reserved.getLocalPort());
            all.add(this);
        }

        void start() throws IOException {
            start(folders.folder(name));
        }

        void start(Path folder) throws IOException {
            stop();
            if (kdc != null) {
                kdc.close();
            }
            kdc = Kdc.open(folder, KeyServer.OPTIONS, clock);
            secrets = kdc.unlock(KeyServer.PASSPHRASE);
            sockets = new PinnedSocketFactory(kdc.tlsPin()::equals);
            for (Limit limit : Limit.values()) {
                administration().setLimit(limit, Limit.MAX);
            }
            reserved.close();
            server = KdcServer.start(
                    kdc,
                    secrets,
                    new ServerOptions(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), url.getPort()),
                            Optional.empty(),
                            false,
                            Set.of(),
                            problems::add));
        }

        /** Its commands go on working. */
        void stop() {
            if (server != null) {
                server.close();
                server = null;
            }
        }

        String pin() {
            return kdc.tlsPin();
        }

        Administration administration() {
            return Administration.local(kdc);
        }

        Withdrawals withdrawals() throws IOException {
            return administration().withdrawals();
        }

        Invitation invite(Address address) throws IOException {
            return administration().grants().invite(address, Duration.ofDays(14));
        }

        /** Over a connection that is kept, since handshakes would be most of the tests' time. */
        HttpsClient.Reply send(String credential, String method, String path, Map<String, String> fields)
                throws IOException {
            String query = fields.entrySet().stream()
                    .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                    .collect(Collectors.joining("&"));
            boolean posted = method.equals("POST");
            HttpsURLConnection connection = (HttpsURLConnection)
                    url.resolve(posted ? path : path + "?" + query).toURL().openConnection(Proxy.NO_PROXY);
            connection.setSSLSocketFactory(sockets);
            connection.setRequestMethod(method);
            connection.setRequestProperty("Authorization", "Bearer " + credential);
            connection.setDoOutput(posted);
            if (posted) {
                connection.getOutputStream().write(query.getBytes(UTF_8));
            }
            int status = connection.getResponseCode();
            try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return new HttpsClient.Reply(status, new String(body.readAllBytes(), UTF_8), 0);
            }
        }

        /** Waits until exactly these holders have said that they apply its latest withdrawal about the address. */
        void awaitAppliedBy(Address address, List<Server> holders) throws Exception {
            List<String> names = holders.stream().map(holder -> holder.name).toList();
            long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
            Withdrawals.Spread spread;
            do {
                Thread.sleep(25);
                spread = withdrawals().awaitSpread(address, Duration.ZERO);
            } while (!spread.applying().equals(names) && System.nanoTime() < deadline);
            assertThat(spread.applying()).isEqualTo(names);
        }

        List<AuditEntry> audit() throws IOException {
            List<AuditEntry> entries = new ArrayList<>();
            kdc.database.change(transaction -> transaction.audit.visit(entries::add));
            return entries;
        }
    }

    RunningHolders(Path root, int threshold, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            new Server();
        }
        folders = SplitFolders.found(
                root,
                clock,
                threshold,
                all.stream().map(holder -> holder.url.toString()).toList());
        for (Server holder : all) {
            holder.start();
        }
    }

    /** From 1 on. */
    Server at(int number) {
        return all.get(number - 1);
    }

    /** One that has a folder, and can start once a ceremony has made it a holder. */
    Server newcomer() throws IOException {
        Server holder = new Server();
        folders.add(holder.name, holder.url.toString());
        return holder;
    }

    Roster roster() throws IOException {
        return at(1).secrets.share().roster();
    }

    long period() throws IOException {
        return roster().realm().periodAt(clock.now);
    }

    @Override
    public void close() throws IOException {
        all.forEach(Server::stop);
        for (Server holder : all) {
            holder.reserved.close();
            if (holder.kdc != null) {
                holder.kdc.close();
            }
        }
    }
}

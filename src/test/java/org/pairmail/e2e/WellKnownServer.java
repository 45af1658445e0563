package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.pairmail.core.Realm;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.serving.SelfSignedCertificates;

/** Stands on loopback for the hosts at which domains publish their realms. */
final class WellKnownServer implements AutoCloseable {
    final String certificate;

    /** Each as its path and the names of its headers. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    volatile HttpHandler answer = exchange -> reply(exchange, 404, "");
    private final HttpsServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    WellKnownServer() throws Exception {
        KeyStore store = SelfSignedCertificates.keyStore(
                SelfSignedCertificates.newKey(), List.of("127.0.0.1"), KeyServer.PASSPHRASE);
        certificate = "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder()
                        .encodeToString(store.getCertificate(SelfSignedCertificates.ALIAS)
                                .getEncoded())
                + "\n-----END CERTIFICATE-----\n";
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, KeyServer.PASSPHRASE);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().keySet());
            answer.handle(exchange);
        });
        server.start();
    }

    static void reply(HttpExchange exchange, int status, String text) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(text.getBytes(UTF_8));
        }
    }

    void publish(Realm realm) {
        answer = exchange -> reply(exchange, 200, realm.toText());
    }

    String url() {
        return "https://127.0.0.1:" + server.getAddress().getPort();
    }

    /** It asks this server about these domains, and nobody about any other. */
    RealmLookup lookupOf(String... domains) {
        return RealmLookup.of(String.join(
                        ",",
                        Stream.of(domains).map(domain -> domain + "=" + url()).toList()))
                .trusting(certificate);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}

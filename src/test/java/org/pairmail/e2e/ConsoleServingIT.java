package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.console.ConsoleServer;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.TrustedCertificates;

/** The console's port: at {@code kdc serve}, with TLS, on two servers, and at a holder. */
class ConsoleServingIT {
    @TempDir
    Path folder;

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private static HttpResponse<String> useLink(HttpClient client, URI link) throws Exception {
        return client.send(
                HttpRequest.newBuilder(link.resolve(link.getPath()))
                        .header("Origin", link.getScheme() + "://" + link.getAuthority())
                        .POST(HttpRequest.BodyPublishers.ofString(link.getQuery()))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static String cookieOf(HttpResponse<String> response) {
        return response.headers().firstValue("Set-Cookie").orElseThrow();
    }

    private static HttpResponse<String> get(HttpClient client, URI url, String cookie) throws Exception {
        return client.send(
                HttpRequest.newBuilder(url)
                        .header("Cookie", cookie.split(";")[0])
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static URI turnOn(Kdc kdc, URI url) throws IOException {
        Administrators accounts = new Administrators(Administration.local(kdc));
        accounts.setUrl(Optional.of(url));
        return accounts.add(Address.parse("ida@example.test"), ConsoleRole.OWNER);
    }

    private static boolean listens(int port) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (ConnectException refused) {
            return false;
        }
    }

    private static boolean prints(Process process, String start) throws Exception {
        return CompletableFuture.supplyAsync(
                        () -> process.inputReader(UTF_8).lines().anyMatch(line -> line.startsWith(start)))
                .get(2, TimeUnit.MINUTES);
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        for (int i = 0; i < 1200 && !condition.call(); i++) {
            Thread.sleep(50);
        }
        assertThat(condition.call()).isTrue();
    }

    /** Makes cert.pem and key.pem, and returns what trusts them. */
    private SSLContext certify(String host) throws Exception {
        Needs.program("openssl", "openssl");
        String certify =
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
                        + " -subj /CN=" + host + " -addext subjectAltName=DNS:" + host;
        Run.of(new ProcessBuilder(certify.split(" ")).directory(folder.toFile()), new byte[0])
                .succeeds();
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(TrustedCertificates.store(Files.readString(folder.resolve("cert.pem")), List.of()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return tls;
    }

    @Test
    void aRunningServerFollowsTheCommandsOverTls() throws Exception {
        HttpClient client =
                HttpClient.newBuilder().sslContext(certify("localhost")).build();
        new KeyServer(folder).close();
        Cli admin = new Cli(folder);
        int port = freePort();
        Process server = admin.command(
                        "kdc serve --dir kdc --port 0 --tls-cert cert.pem --tls-key key.pem --console-port " + port)
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(prints(server, "Listening on")).isTrue();
            assertThat(listens(port)).isFalse();

            admin.inThisProcess("kdc console on --dir kdc --url https://localhost:" + port);
            URI link = URI.create(admin.inThisProcess("kdc console add --dir kdc Ida@example.test --role owner")
                    .strip());
            assertThat(prints(server, "The console is at https://localhost:" + port))
                    .isTrue();
            String cookie = cookieOf(useLink(client, link));

            assertThat(cookie).startsWith("__Secure-").contains("; Secure", "; HttpOnly", "; SameSite=Lax");
            assertThat(get(client, link.resolve("/"), cookie).body()).contains("Roll-out");
            assertThat(admin.inThisProcess("kdc console status --dir kdc")).contains("ida@example.test  owner");
            admin.inThisProcess("kdc console off --dir kdc");
            await(() -> !listens(port));
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    @Test
    void beyondLoopbackItServesOverTls() throws Exception {
        SSLContext tls = certify("console.example.test");
        int port = freePort();
        URI url = URI.create("https://console.example.test:" + port);
        URI link;
        try (KeyServer founded = new KeyServer(folder)) {
            link = turnOn(founded.kdc, url);
        }
        Process server = new Cli(folder)
                .command("kdc serve --dir kdc --port 0 --tls-cert cert.pem --tls-key key.pem --console-bind 0.0.0.0")
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(prints(server, "The console is at " + url)).isTrue();
            // A port that is bound to 127.0.0.1 alone does not answer at this address.
            try (Socket plain = new Socket("127.0.0.2", port);
                    Socket socket = tls.getSocketFactory().createSocket(plain, url.getHost(), port, true)) {
                String request = String.join(
                        "\r\n",
                        "POST " + link.getPath() + " HTTP/1.1",
                        "Host: " + url.getAuthority(),
                        "Origin: " + url,
                        "Connection: close",
                        "Content-Length: " + link.getQuery().length(),
                        "",
                        link.getQuery());
                socket.getOutputStream().write(request.getBytes(UTF_8));

                assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                        .contains("Location: /account", "Set-Cookie: __Host-", "; Path=/;", "; Secure");
            }
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    @Test
    void beyondLoopbackItDoesNotListenWithoutTls() throws Exception {
        try (KeyServer server = new KeyServer(folder, "example.test", Curve.A512, Optional.empty())) {
            ServerOptions everywhere = new ServerOptions(
                    new InetSocketAddress(0), Optional.empty(), false, Set.of(), server.problems::add);

            assertThatThrownBy(() -> new ConsoleServer(
                                    server.kdc, server.secrets, URI.create("https://console.example.test"), everywhere)
                            .close())
                    .hasMessageContaining("needs TLS");
        }
    }

    @Test
    @SuppressWarnings("try") // The servers only have to run.
    void twoServersActAsOne() throws Exception {
        Optional<DatabaseUrl> shared = Optional.of(DatabaseUrl.postgresql(Postgres.newDatabase()));
        URI url = URI.create("http://localhost:" + freePort());
        try (KeyServer server = new KeyServer(folder, "example.test", Curve.A512, shared);
                Kdc other = Kdc.open(folder.resolve("kdc"), KeyServer.OPTIONS, server.clock);
                ConsoleServer first =
                        new ConsoleServer(server.kdc, server.secrets, url, ServerOptions.onLoopback(url.getPort()))) {
            ServerOptions elsewhere = ServerOptions.onLoopback(freePort());
            try (ConsoleServer second = new ConsoleServer(other, server.secrets, url, elsewhere)) {
                HttpClient toFirst = HttpClient.newHttpClient();
                // As a load balancer would, it sends the same URL to another port.
                HttpClient toSecond = HttpClient.newBuilder()
                        .proxy(ProxySelector.of(elsewhere.address()))
                        .build();
                URI link = turnOn(server.kdc, url);

                String cookie = cookieOf(useLink(toFirst, link));

                assertThat(get(toSecond, url.resolve("/audit?action=sign-in&from=2020-01-01"), cookie)
                                .body())
                        .contains("by a link");
                assertThat(useLink(toSecond, link).statusCode()).isEqualTo(403);
            }
        }
    }

    @Test
    @SuppressWarnings("try") // The server only has to run.
    void theOverviewNamesAHolderWhileItIsBehind() throws Exception {
        URI origin = URI.create("http://localhost:" + freePort());
        URI url = origin.resolve("/");
        try (RunningHolders holders = new RunningHolders(folder, 2, 3);
                ConsoleServer console = new ConsoleServer(
                        holders.at(1).kdc, holders.at(1).secrets, origin, ServerOptions.onLoopback(url.getPort()))) {
            HttpClient client = HttpClient.newHttpClient();
            String cookie = cookieOf(useLink(client, turnOn(holders.at(1).kdc, origin)));
            Address ann = Address.parse("ann@example.test");
            assertThat(get(client, url, cookie).body()).doesNotContain("is behind");
            holders.at(3).stop();

            holders.at(1).invite(ann);
            holders.at(1).administration().revocations().setSuspended(ann, true);
            holders.at(1).awaitAppliedBy(ann, holders.all.subList(0, 2));

            assertThat(get(client, url, cookie).body())
                    .contains("The holder h3 is behind")
                    .doesNotContain("h2 is behind");
            holders.at(3).start();
            await(() -> !get(client, url, cookie).body().contains("is behind"));
        }
    }
}

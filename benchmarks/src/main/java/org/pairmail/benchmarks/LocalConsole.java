package org.pairmail.benchmarks;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pairmail.core.Address;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.console.ConsoleServer;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.DatabaseDump;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.kdc.store.Listings;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.Tokens;

/** The console of a {@link Workforce}, on loopback, with an owner signed in. */
final class LocalConsole implements Closeable {
    private static final Pattern MENU_LINK = Pattern.compile("<li><a href=\"(/[^\"]*)\"");
    private static final String BOUNDARY = "a-boundary";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Deque<Closeable> parts = new ArrayDeque<>();
    private final URI url = URI.create("http://localhost:" + LocalPostgres.freePort());
    private String cookie = "";
    private String csrf = "";

    LocalConsole() throws IOException {}

    /** Whatever it has started by a failure, {@link #close} stops. */
    void start(boolean onPostgres, int people) throws IOException {
        Path root = Files.createTempDirectory("pairmail-bench-");
        parts.push(() -> PrivateFiles.deleteFolder(root));
        Optional<LocalPostgres> postgres = onPostgres ? Optional.of(new LocalPostgres()) : Optional.empty();
        postgres.ifPresent(parts::push);
        char[] passphrase = Tokens.random(16).toCharArray();
        Kdc.create(
                root.resolve("kdc"),
                Fixtures.realm("a1536"),
                passphrase,
                onPostgres
                        ? Optional.of(
                                DatabaseUrl.postgresql(postgres.orElseThrow().url()))
                        : Optional.empty(),
                Clock.systemUTC(),
                Actor.localAdministrator());
        Kdc kdc = Kdc.open(root.resolve("kdc"), Fixtures.WEAK, Clock.systemUTC());
        parts.push(kdc::close);
        fill(kdc, people, root.resolve("rows"));
        if (postgres.isPresent()) {
            postgres.get().vacuum();
        }
        Administrators accounts = new Administrators(Administration.local(kdc));
        accounts.setUrl(Optional.of(url));
        parts.push(new ConsoleServer(kdc, kdc.unlock(passphrase), url, ServerOptions.onLoopback(url.getPort()))::close);
        signIn(accounts.add(Address.parse("owner@example.test"), ConsoleRole.OWNER));
    }

    private static void fill(Kdc kdc, int people, Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            new Workforce(
                            out,
                            people,
                            kdc.clock.instant(),
                            kdc.firstPeriod(),
                            kdc.database.read(transaction -> transaction.audit.head()))
                    .write();
        }
        try (InputStream rows = Files.newInputStream(file)) {
            kdc.database.change(transaction -> DatabaseDump.load(rows, transaction));
        }
        Listings.build(kdc.database);
    }

    private void signIn(URI link) throws IOException {
        String token = find("name=\"token\" value=\"([^\"]+)\"", get(link.toString()));
        cookie = send(posting(Administrators.LINK_PATH, Map.of("token", token), ""), 303)
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow()
                .split(";", 2)[0];
        csrf = find("name=\"_csrf\" value=\"([^\"]+)\"", get("/settings"));
    }

    private static String find(String pattern, String page) throws IOException {
        Matcher found = Pattern.compile(pattern).matcher(page);
        if (!found.find()) {
            throw new IOException("the page lacks " + pattern);
        }
        return found.group(1);
    }

    List<String> menu() throws IOException {
        return MENU_LINK
                .matcher(get("/settings"))
                .results()
                .map(link -> link.group(1))
                .toList();
    }

    String get(String path) throws IOException {
        return send(HttpRequest.newBuilder(url.resolve(path)), 200).body();
    }

    /** {@code list} is a staff list to upload, or empty. */
    String post(String path, Map<String, String> fields, String list) throws IOException {
        return send(posting(path, fields, list), 200).body();
    }

    private HttpRequest.Builder posting(String path, Map<String, String> fields, String list) {
        String start = "--" + BOUNDARY + "\r\nContent-Disposition: form-data; name=";
        StringBuilder body = new StringBuilder(start + "\"_csrf\"\r\n\r\n" + csrf + "\r\n");
        fields.forEach((name, value) -> body.append(start + "\"" + name + "\"\r\n\r\n" + value + "\r\n"));
        if (!list.isEmpty()) {
            body.append(start + "\"list\"; filename=\"staff.csv\"\r\n\r\n" + list + "\r\n");
        }
        return HttpRequest.newBuilder(url.resolve(path))
                .header("Origin", url.toString())
                .header("Content-Type", "multipart/form-data; boundary=" + BOUNDARY)
                .POST(HttpRequest.BodyPublishers.ofString(body + "--" + BOUNDARY + "--\r\n"));
    }

    /** A refusal would be quick, so it ends the benchmark. */
    private HttpResponse<String> send(HttpRequest.Builder request, int status) throws IOException {
        try {
            HttpResponse<String> response =
                    http.send(request.header("Cookie", cookie).build(), HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != status) {
                throw new IOException(response.uri() + " answered " + response.statusCode());
            }
            return response;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        while (!parts.isEmpty()) {
            parts.pop().close();
        }
    }
}

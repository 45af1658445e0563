package org.pairmail.protocol.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** HTTPS requests that follow no redirect, check the host name, and wait a little when a server asks for that. */
public final class HttpsClient {

    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int READ_TIMEOUT_MILLIS = 30_000;
    private static final int MAX_REPLY_BYTES = 16 << 20;
    private static final int MAX_TRIES = 3;
    private static final int MAX_WAIT_SECONDS = 5;

    private final SSLSocketFactory sockets;
    private final Map<String, String> headers;
    private final int maxReplyBytes;

    /**
     * A status with its body.
     *
     * @param retryAfter in seconds, or 0
     */
    public record Reply(int status, String text, long retryAfter) {
        /** The word that a key server's refusal begins with. */
        String outcome() {
            return text.substring(0, Math.max(0, text.indexOf(':')));
        }

        @Override
        public String toString() {
            return "Reply[" + status + ", hidden]";
        }
    }

    public HttpsClient(SSLSocketFactory sockets, Map<String, String> headers) {
        this(sockets, headers, MAX_REPLY_BYTES);
    }

    /** It reads no more of a reply than this. */
    HttpsClient(SSLSocketFactory sockets, Map<String, String> headers, int maxReplyBytes) {
        this.maxReplyBytes = maxReplyBytes;
        this.sockets = sockets;
        this.headers = headers;
    }

    /** The fields go into the query of a GET, and into the body of a POST. */
    public Reply send(String method, URI url, Map<String, String> fields) throws IOException {
        String form = fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        boolean inQuery = !method.equals("POST") && !form.isEmpty();
        for (int tries = 1; ; tries++) {
            Reply reply = exchange(method, inQuery ? URI.create(url + "?" + form) : url, form);
            if (reply.retryAfter < 1 || reply.retryAfter > MAX_WAIT_SECONDS || tries == MAX_TRIES) {
                return reply;
            }
            try {
                TimeUnit.SECONDS.sleep(reply.retryAfter);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return reply;
            }
        }
    }

    /** Connects and checks the certificate, but asks for nothing. Returns the route that worked. */
    public Proxy reach(URI url) throws IOException {
        Link link = connect("GET", url);
        link.connection.disconnect();
        return link.route;
    }

    private record Link(HttpsURLConnection connection, Proxy route) {}

    /** No request has left by the time this ends, so trying a further route repeats nothing. */
    private Link connect(String method, URI url) throws IOException {
        List<Proxy> routes;
        try {
            routes = Routes.to(url);
        } catch (Failure unusable) {
            throw unreachable(url, Failure.rootMessage(unusable), unusable);
        }
        List<String> reasons = new ArrayList<>();
        Optional<Failure> untrusted = Optional.empty();
        for (int i = 0; ; i++) {
            Proxy route = routes.get(i);
            AtomicBoolean wrongHost = new AtomicBoolean();
            HttpsURLConnection connection = prepare(method, url, route, wrongHost);
            try {
                connection.connect();
                return new Link(connection, route);
            } catch (IOException e) {
                connection.disconnect();
                boolean direct = route.type() == Proxy.Type.DIRECT;
                String reason = wrongHost.get() ? "its certificate is for another host name" : reasonFor(e);
                reasons.add(direct && i == 0 ? reason : Routes.describe(route) + ": " + reason);
                if (wrongHost.get() || Failure.hasCause(e, CertificateException.class)) {
                    untrusted = Optional.of(new Failure(
                            ErrorCode.UNTRUSTED_SERVER,
                            "https://" + url.getRawAuthority() + " is not trusted: " + reason
                                    + "; tell your administrator"
                                    + (direct
                                            ? ""
                                            : ". It was reached " + Routes.describe(route)
                                                    + ", which must not inspect its TLS"),
                            e));
                }
                if (i == routes.size() - 1) {
                    throw untrusted.orElseGet(() -> unreachable(url, String.join("; ", reasons), e));
                }
            }
        }
    }

    /** It may quote a proxy. */
    private static String reasonFor(IOException thrown) {
        return Failure.rootMessage(thrown).replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }

    private static Failure unreachable(URI url, String reason, IOException cause) {
        return new Failure(
                ErrorCode.KDC_UNREACHABLE,
                "the server https://" + url.getRawAuthority() + " did not answer (" + reason + "); try again later",
                cause);
    }

    private HttpsURLConnection prepare(String method, URI url, Proxy route, AtomicBoolean wrongHost)
            throws IOException {
        HttpsURLConnection connection = (HttpsURLConnection) url.toURL().openConnection(route);
        connection.setSSLSocketFactory(sockets);
        // The JDK asks this only after its own check of the name has failed. The JVM's default might say yes.
        connection.setHostnameVerifier((host, session) -> {
            wrongHost.set(true);
            return false;
        });
        connection.setRequestMethod(method);
        connection.setDoOutput(method.equals("POST"));
        connection.setInstanceFollowRedirects(false);
        connection.setUseCaches(false);
        connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        connection.setReadTimeout(READ_TIMEOUT_MILLIS);
        headers.forEach(connection::setRequestProperty);
        return connection;
    }

    private Reply exchange(String method, URI url, String form) throws IOException {
        HttpsURLConnection connection = connect(method, url).connection;
        try {

            if (method.equals("POST")) {

                connection.getOutputStream().write(form.getBytes(US_ASCII));
            }
            int status = connection.getResponseCode();
            InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
            return new Reply(
                    status,
                    body == null ? "" : new String(body.readNBytes(maxReplyBytes), UTF_8),
                    status == 429 || status == 503 ? connection.getHeaderFieldLong("Retry-After", 0) : 0);
        } catch (IOException e) {
            throw unreachable(url, reasonFor(e), e);

        } finally {
            connection.disconnect();
        }
    }
}

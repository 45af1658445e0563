package org.pairmail.protocol.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSocketFactory;
import org.pairmail.core.Address;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.protocol.KdcProtocol;
import org.pairmail.protocol.ServerUrl;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * Asks {@code https://pairmail.<domain>/.well-known/pairmail} for a domain's realm, with no redirect and no credential. The
 * request tells that domain that someone is interested in it, so only a user's own act may cause one.
 *
 * @param servers empty for the usual hosts. Otherwise the only ones that are asked, as {@code DOMAIN=URL} with commas between
 *     them, or {@code off} for none
 * @param authorities those to trust besides the system's, in PEM
 * @param timeLimit for the whole of one lookup
 */
public record RealmLookup(String servers, String authorities, Duration timeLimit) {
    /** The environment variable that gives {@link #servers}. */
    public static final String VARIABLE = "PAIRMAIL_LOOKUP";

    /** It asks nobody. */
    public static final RealmLookup OFF = of("off");

    private static final int MAX_BYTES = 256 << 10;
    private static final int SECONDS = 15;

    /** The names of RFC 2606 and 6761, which are nobody's, and those without a dot, which a resolver would complete. */
    private static final Pattern NOT_PUBLIC =
            Pattern.compile("[^.]*|(.*\\.)?(example|test|invalid|localhost|example\\.(com|net|org))");

    /**
     * A realm as a domain publishes it. Nobody has agreed to it yet, and the domains that it names are only its claim.
     *
     * @param server the one that answered
     * @param text its whole answer
     */
    public record Found(String domain, Realm realm, URI server, String text) {
        /** What may be pinned: the realm for the domain that was asked about, whatever else its file claims. */
        public Realm forDomainAlone() throws PairmailException {
            return realm.withDomains(List.of(domain)).withPartners(List.of());
        }

        /** The key server that the file names, or else the server that answered. */
        public URI kdc() throws Failure {
            return ServerUrl.parse(realm.kdc().orElse(server).toString());
        }
    }

    public static RealmLookup of(String servers) {
        return new RealmLookup(servers.strip(), "", Duration.ofSeconds(SECONDS));
    }

    public static RealmLookup ofEnvironment() {
        return of(System.getenv().getOrDefault(VARIABLE, ""));
    }

    /** Asks this server about this canonical domain, and no other. The URL may end in the well-known path. */
    public static RealmLookup at(String domain, String typedUrl) throws Failure {
        return of(domain + "=" + ServerUrl.parse(typedUrl.strip().replace(KdcProtocol.WELL_KNOWN, "")));
    }

    public RealmLookup trusting(String moreAuthorities) {
        return new RealmLookup(servers, authorities + moreAuthorities, timeLimit);
    }

    /** The canonical form of a domain as people type one, with or without an address around it. */
    public static String domainIn(String typed) throws PairmailException {
        String text = typed.strip();
        return Address.parse(text.lastIndexOf('@') > 0 ? text : "x@" + text.replaceFirst("^@", ""))
                .domain();
    }

    /** The server that is asked about this canonical domain, if any is. */
    public Optional<URI> serverOf(String domain) throws IOException {
        if (servers.isEmpty()) {
            return NOT_PUBLIC.matcher(domain).matches()
                    ? Optional.empty()
                    : Optional.of(ServerUrl.parse("pairmail." + domain));
        }
        Map<String, URI> named = new HashMap<>();
        for (String entry : servers.equals("off") ? new String[0] : servers.split(",", -1)) {
            String[] sides = entry.split("=", 2);
            if (sides.length != 2) {
                throw new Failure(
                        ErrorCode.BAD_SETTING, VARIABLE + " is \"off\", or DOMAIN=URL with commas between several");
            }
            named.put(domainIn(sides[0]), ServerUrl.parse(sides[1]));
        }
        return Optional.ofNullable(named.get(domain));
    }

    /** Throws {@code NO_REALM}, with the reason, unless a server that {@code sockets} trust gives a usable realm in time. */
    public Found find(String typedDomain, SSLSocketFactory sockets, Options options) throws IOException {
        String domain = domainIn(typedDomain);
        URI server = serverOf(domain)
                .orElseThrow(() -> noRealm(
                        domain, servers.isEmpty() ? "it is not a public domain" : "lookups are turned off for it"));
        List<Socket> opened = new CopyOnWriteArrayList<>();
        SSLSocketFactory watched = new ConfiguringSocketFactory(sockets, (tls, plain) -> opened.add(plain));
        // A socket's own timeout bounds neither the resolver nor a server that sends a byte now and then.
        FutureTask<Found> task = new FutureTask<>(() -> ask(domain, server, watched, options));
        Thread thread = new Thread(task, "realm lookup");
        thread.setDaemon(true);
        thread.start();
        try {
            return task.get(timeLimit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw noRealm(
                    domain,
                    String.valueOf(
                            Failure.of(e.getCause() == null ? e : e.getCause()).getMessage()));
        } catch (TimeoutException e) {
            throw noRealm(domain, server + " did not answer in time");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(ErrorCode.CANCELLED, "the lookup was cancelled", e);
        } finally {
            task.cancel(true);
            opened.forEach(RealmLookup::close);
        }
    }

    private static Found ask(String domain, URI server, SSLSocketFactory sockets, Options options) throws IOException {
        HttpsClient.Reply reply = new HttpsClient(sockets, Map.of(), MAX_BYTES + 1)
                .send("GET", server.resolve(KdcProtocol.WELL_KNOWN), Map.of());
        if (reply.status() != 200) {
            throw new Failure(
                    ErrorCode.NO_REALM,
                    server + " answered with "
                            + (reply.status() / 100 == 3 ? "a redirect, which is not followed" : reply.status()));
        }
        if (reply.text().getBytes(UTF_8).length > MAX_BYTES) {
            throw new Failure(ErrorCode.TOO_LARGE, "the answer of " + server + " is over 256 KiB");
        }
        return new Found(domain, Realm.parse(reply.text(), options), server, reply.text());
    }

    private static Failure noRealm(String domain, String reason) {
        return new Failure(
                ErrorCode.NO_REALM,
                "no realm was found for " + domain + ": "
                        + reason.replaceFirst("; (try again later|tell your administrator)", ""));
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            DiagnosticLog.note(Failure.of(e));
        }
    }
}

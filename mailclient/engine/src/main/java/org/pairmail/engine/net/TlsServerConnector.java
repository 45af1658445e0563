package org.pairmail.engine.net;

import jakarta.mail.MessagingException;
import jakarta.mail.Service;
import jakarta.mail.Session;
import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import javax.net.ssl.SSLSocketFactory;
import org.eclipse.angus.mail.imap.IMAPFolder;
import org.eclipse.angus.mail.imap.IMAPStore;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.vault.Account;
import org.pairmail.engine.vault.Tls;
import org.pairmail.protocol.client.ConfiguringSocketFactory;
import org.pairmail.protocol.client.Routes;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.MailEndpoint;

/** Connects to an account's servers: always TLS, always with the host name checked, always with time-outs. */
public final class TlsServerConnector implements ServerConnector {

    private static final int MAX_ALERTS = 10;

    final Account account;
    private final AccessTokens tokens;
    private final SSLSocketFactory sockets;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final CredentialMask mask = new CredentialMask();
    private final Set<String> alerts = new LinkedHashSet<>();
    private final Map<MailEndpoint, ConnectionTrace> traces = new ConcurrentHashMap<>();
    private final Map<MailEndpoint, Proxy> workingRoutes = new ConcurrentHashMap<>();
    private volatile boolean aborted;

    public TlsServerConnector(Account account, AccessTokens tokens) throws IOException {
        this.account = account;
        this.tokens = tokens;
        sockets = new ConfiguringSocketFactory(Tls.trusting(account.authorities()), (tls, plain) -> {
            open.removeIf(Socket::isClosed);
            open.add(plain);
            sendAtOnce(plain);
            if (aborted) {
                abort();
            }
        });
    }

    /** Otherwise commands that are sent one after another would wait for the first to be acknowledged. */
    @SuppressWarnings("EmptyCatch")
    private static void sendAtOnce(Socket socket) {
        try {
            socket.setTcpNoDelay(true);
        } catch (SocketException closed) {
            // Its first use reports that.
        }
    }

    @Override
    public Account account() {
        return account;
    }

    @Override
    public ImapSession imap() throws IOException {
        DiagnosticLog.note(
                DiagnosticLog.Event.CONNECTING_BY_IMAP_TO_PORT, account.imap().port());
        return logIn("imap", account.imap(), attempt -> {
            IMAPStore store = attempt.dialogue.imap(Session.getInstance(attempt.properties));
            attempt.connect(store);
            if (attempt.dialogue.isExchange()) {
                reachMailbox(store);
            }
            return new AngusImapSession(store, attempt.dialogue.isExchange(), this);
        });
    }

    /** Exchange accepts a login to a mailbox that it will not open, and says so at the next request. */
    private static void reachMailbox(IMAPStore store) throws MessagingException {
        try {

            ((IMAPFolder) store.getDefaultFolder()).doCommand(protocol -> {
                protocol.simpleCommand("LIST \"\" INBOX", null);
                return protocol;
            });
        } catch (MessagingException e) {
            hangUp(store);
            throw e;
        }
    }

    @Override
    public SmtpSession smtp(boolean utf8) throws IOException {
        DiagnosticLog.note(
                DiagnosticLog.Event.CONNECTING_BY_SMTP_TO_PORT, account.smtp().port());
        return logIn("smtp", account.smtp(), attempt -> {
            Properties properties = attempt.properties;
            properties.setProperty("mail.smtp.auth", "true");
            properties.setProperty("mail.smtp.from", account.address());
            // The default would look this machine's name up, and give it away.
            properties.setProperty("mail.smtp.localhost", "[127.0.0.1]");
            properties.setProperty("mail.smtp.quitwait", "false");
            properties.setProperty("mail.mime.allowutf8", Boolean.toString(utf8));
            SMTPTransport transport = attempt.dialogue.smtp(Session.getInstance(properties));
            attempt.connect(transport);
            return new AngusSmtpSession(transport, attempt.socket(), this);
        });
    }

    private interface Opening<T> {
        T open(LoginAttempt attempt) throws IOException, MessagingException;
    }

    private <T> T logIn(String protocol, MailEndpoint server, Opening<T> opening) throws IOException {
        long start = System.nanoTime();
        Account.Login login = account.login();
        traces.remove(server);
        boolean mayRenew = login.oauth() != null;
        Deque<Proxy> routes = new ArrayDeque<>(routesTo(protocol, server));
        List<LoginAttempt> failed = new ArrayList<>();
        while (true) {
            String secret = login.oauth() == null ? login.secret() : tokens.current(account);
            mask.add(login.user(), secret);
            LoginAttempt attempt = new LoginAttempt(
                    protocol,
                    server,
                    routes.getFirst(),
                    new Account.Login(login.user(), secret, login.oauth()),
                    sockets,
                    this::noteAlert);
            try {
                T session = opening.open(attempt);
                attempt.dialogue.succeeded();
                traces.put(server, attempt.trace(failed, mask));
                workingRoutes.put(server, attempt.route);
                DiagnosticLog.note(
                        DiagnosticLog.Event.LOGGED_IN_AFTER_MILLISECONDS,
                        Duration.ofNanos(System.nanoTime() - start).toMillis());
                return session;
            } catch (MessagingException e) {
                attempt.failedWith(e);
            }
            if (aborted) {
                throw Progress.cancelled();
            }
            if (mayRenew
                    && attempt.refusal(mask)
                            .filter(LoginRefusal::blamesCredential)
                            .isPresent()) {
                // A token can be withdrawn before its time.
                mayRenew = false;
                tokens.forget(account);
                continue;
            }
            failed.add(attempt);
            routes.removeFirst();
            // Without TLS no login was sent, so another route repeats nothing.
            if (attempt.isSecure() || routes.isEmpty()) {
                throw explain(server, failed);
            }
        }
    }

    /** The one that worked last comes first, so that a proxy that never answers is waited for only once. */
    private List<Proxy> routesTo(String protocol, MailEndpoint server) throws Failure {
        Proxy working = workingRoutes.get(server);
        return Routes.to(URI.create(protocol + "://" + server)).stream()
                .sorted(Comparator.comparing(route -> !route.equals(working)))
                .toList();
    }

    /** By the try that came furthest, with what befell the others. */
    private Failure explain(MailEndpoint server, List<LoginAttempt> failed) {
        LoginAttempt furthest = failed.stream()
                .reduce((earlier, later) -> earlier.isConnected() && !later.isConnected() ? earlier : later)
                .orElseThrow();
        traces.put(server, furthest.trace(failed, mask));
        Failure failure =
                furthest.refusal(mask).map(LoginRefusal::failure).orElseGet(() -> explain(server, furthest.thrown()));
        if (furthest.isSecure()) {
            return failure;
        }
        // Before TLS anyone on the way could ask for a long wait, so from here on none is kept.
        if (failed.stream().allMatch(attempt -> attempt.route.type() == Proxy.Type.DIRECT)) {
            return new Failure(failure.code(), String.valueOf(failure.getMessage()), failure);
        }
        return new Failure(
                failure.code(),
                failure.getMessage() + ". It was tried "
                        + failed.stream()
                                .map(attempt -> attempt.describeFailure(mask))
                                .collect(Collectors.joining(" and "))
                        + ". Your administrator may have to let port " + server.port()
                        + " through the proxy or the firewall");
    }

    private void noteAlert(String words) {
        String shown = mask.shown(words);
        synchronized (alerts) {
            if (alerts.size() < MAX_ALERTS && !shown.isEmpty()) {
                alerts.add(shown);
            }
        }
    }

    @Override
    public List<String> takeAlerts() {
        synchronized (alerts) {
            List<String> taken = List.copyOf(alerts);
            alerts.clear();
            return taken;
        }
    }

    @Override
    public Optional<ConnectionTrace> trace(MailEndpoint server) {
        return Optional.ofNullable(traces.get(server));
    }

    @SuppressWarnings("EmptyCatch")
    @Override
    public void abort() {
        aborted = true;
        for (Socket socket : open) {
            try {
                socket.close();
            } catch (IOException closedAllTheSame) {
                // The others must still be closed.
            }
        }
    }

    /** The work is done by now, so a server that drops the line first has done no harm. */
    @SuppressWarnings("EmptyCatch")
    static void hangUp(Service service) {
        try {
            service.close();
        } catch (MessagingException alreadyGone) {
            // Jakarta Mail closes the socket all the same.
        }
    }

    Failure explain(MailEndpoint server, Exception thrown) {
        String cause = mask.shown(Failure.rootMessage(thrown));
        if (aborted) {
            return Progress.cancelled();
        }
        Optional<Failure> busy = Throttling.in(server, cause);
        if (busy.isPresent()) {
            return busy.get();
        }

        if (Failure.hasCause(thrown, CertificateException.class)) {
            return new Failure(
                    ErrorCode.UNTRUSTED_SERVER,
                    "the certificate of " + server + " is not trusted (" + cause
                            + "); check the server's name and this computer's clock, or add your organisation's CA certificate to the system or to the account");
        }
        if (cause.contains("unrecognized SSL message")) {
            return new Failure(
                    ErrorCode.MAIL_SERVER_ERROR,
                    server + " does not begin with TLS; check the port, or set the account's security to STARTTLS");
        }
        if (Failure.hasCause(thrown, UnknownHostException.class)) {
            return new Failure(
                    ErrorCode.MAIL_SERVER_ERROR, server.host() + " was not found; check the name and your network");
        }
        return new Failure(
                ErrorCode.MAIL_SERVER_ERROR,
                "the connection to " + server + " with " + server.security() + " failed (" + cause
                        + "); check your network and the account's settings");
    }
}

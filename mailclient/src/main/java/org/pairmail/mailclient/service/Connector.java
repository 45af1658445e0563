package org.pairmail.mailclient.service;

import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Service;
import jakarta.mail.Session;
import jakarta.mail.Store;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.SSLSocketFactory;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Server;

/** Connects to an account's servers: always TLS, always with the host name checked, always with time-outs. */
final class Connector {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration READ_WRITE_TIMEOUT = Duration.ofSeconds(60);

    final Account account;
    private final SSLSocketFactory sockets;

    Connector(Account account) throws IOException {
        this.account = account;
        sockets = Tls.trusting(account.authorities());
    }

    Store imap() throws Failure {
        Properties properties = propertiesFor("imap", account.imap());
        properties.setProperty("mail.imap.peek", "true");
        properties.setProperty("mail.imap.fetchsize", Integer.toString(1 << 20));
        try {
            Store store = Session.getInstance(properties).getStore("imap");
            store.connect(account.imap().host(), account.imap().port(), account.user(), account.password());
            return store;
        } catch (MessagingException e) {
            throw explain(account.imap(), e);
        }
    }

    /** {@code utf8} is for addresses outside ASCII, which not every server takes. */
    SMTPTransport smtp(boolean utf8) throws Failure {
        Properties properties = propertiesFor("smtp", account.smtp());
        properties.setProperty("mail.smtp.auth", "true");
        properties.setProperty("mail.smtp.from", account.address());
        // The default would look this machine's name up, and give it away.
        properties.setProperty("mail.smtp.localhost", "[127.0.0.1]");
        properties.setProperty("mail.smtp.quitwait", "false");
        properties.setProperty("mail.mime.allowutf8", Boolean.toString(utf8));
        try {
            SMTPTransport transport =
                    (SMTPTransport) Session.getInstance(properties).getTransport("smtp");
            transport.connect(account.smtp().host(), account.smtp().port(), account.user(), account.password());
            return transport;
        } catch (MessagingException e) {
            throw explain(account.smtp(), e);
        }
    }

    /** The work is done by now, so a server that drops the line first has done no harm. */
    @SuppressWarnings("EmptyCatch")
    static void hangUp(@Nullable Service service) {
        try {
            if (service != null) {
                service.close();
            }
        } catch (MessagingException alreadyGone) {
            // Jakarta Mail closes the socket all the same.
        }
    }

    private Properties propertiesFor(String protocol, Server server) {
        boolean startTls = server.security() == Server.Security.STARTTLS;
        Map<String, Object> settings = Map.of(
                "ssl.enable", Boolean.toString(!startTls),
                "starttls.enable", Boolean.toString(startTls),
                "starttls.required", Boolean.toString(startTls),
                "ssl.checkserveridentity", "true",
                "ssl.protocols", "TLSv1.3 TLSv1.2",
                "ssl.socketFactory", sockets,
                "socketFactory.fallback", "false",
                "connectiontimeout", Long.toString(CONNECT_TIMEOUT.toMillis()),
                "timeout", Long.toString(READ_WRITE_TIMEOUT.toMillis()),
                "writetimeout", Long.toString(READ_WRITE_TIMEOUT.toMillis()));
        Properties properties = new Properties();
        settings.forEach((name, value) -> properties.put("mail." + protocol + "." + name, value));
        return properties;
    }

    Failure explain(Server server, Exception thrown) {
        String cause = Failure.rootMessage(thrown);
        if (thrown instanceof AuthenticationFailedException) {
            return new Failure(
                    "login-refused", server + " refused the user " + account.user() + " or the password; check both");
        }
        if (Failure.hasCause(thrown, CertificateException.class)) {
            return new Failure(
                    "untrusted-server",
                    "the certificate of " + server + " is not trusted (" + cause
                            + "); check the server's name, or give your organisation's CA certificate");
        }
        if (thrown instanceof SendFailedException) {
            return new Failure("send-refused", server + " refused the mail: " + cause);
        }
        if (Failure.hasCause(thrown, UnknownHostException.class)) {
            return new Failure("mail-server-error", server.host() + " was not found; check the name and your network");
        }
        return new Failure(
                "mail-server-error",
                "the connection to " + server + " with " + server.security() + " failed (" + cause
                        + "); check your network and the account's settings");
    }
}

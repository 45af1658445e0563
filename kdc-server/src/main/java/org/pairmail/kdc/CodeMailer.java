package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.jspecify.annotations.Nullable;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MailedCode;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.MailEndpoint;
import org.pairmail.support.TrustedCertificates;

/**
 * The SMTP server through which codes and invitations go. These names are stored.
 *
 * @param plain without TLS, which only a server on loopback may be
 * @param user empty for no login
 * @param authorities certificates in PEM that are trusted instead of the system's; may be empty
 * @param oauth what takes the password's place, if anything does
 */
public record CodeMailer(
        MailEndpoint server,
        boolean plain,
        String from,
        String user,
        String password,
        String authorities,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable MailerGrant oauth) {
    private static final String TIMEOUT_MILLIS = "20000";

    private static final String MAIL_TEXT = """
            Someone has asked to set up Pairmail for this address. If that was you,
            enter this code where you asked for it, within one hour:

                %s

            Give it to nobody: it opens your encrypted mail. If you did not ask for
            it, do nothing with it, and tell your administrator.
            """;

    private static final String AT_A_HOLDER = """

            Your organisation has several key servers, and this code is for one of
            them. If Pairmail does not take it, update Pairmail.
            """;

    /** One that logs in by a password, or not at all. */
    public CodeMailer(
            MailEndpoint server, boolean plain, String from, String user, String password, String authorities) {
        this(server, plain, from, user, password, authorities, null);
    }

    /** Logs in and names the sender, which is when a relay says whether it serves this machine. It sends nothing. */
    public void check() throws IOException {
        boolean utf8 = !US_ASCII.newEncoder().canEncode(from);
        try (SMTPTransport smtp = connect(session(utf8))) {
            if (smtp.simpleCommand("MAIL FROM:<" + from + ">" + (utf8 ? " SMTPUTF8" : "")) / 100 != 2) {
                throw new Failure(
                        ErrorCode.SEND_REFUSED,
                        server + " does not take mail from " + from + " ("
                                + String.valueOf(smtp.getLastServerResponse())
                                        .replaceAll("\\p{C}+", " ")
                                        .strip()
                                + "); allow that at the server, or check --from and --user");
            }
        } catch (MessagingException e) {
            throw trouble(e);
        }
    }

    /** To the canonical address, whatever was typed. */
    void send(Invitation invitation) throws IOException {
        try (Connection connection = new Connection()) {
            connection.send(
                    invitation.address().toString(),
                    "Your Pairmail code",
                    MAIL_TEXT.formatted(MailedCode.of(invitation)) + (invitation.ofHolder() ? AT_A_HOLDER : ""));
        }
    }

    /** For several mails. It logs in for the first, and again once the server has hung up. */
    final class Connection implements AutoCloseable {
        private @Nullable SMTPTransport open;
        private boolean openForUtf8;

        /** The subject and the text are ASCII. */
        void send(String address, String subject, String text) throws IOException {
            boolean utf8 = !US_ASCII.newEncoder().canEncode(address + from);
            Session session = session(utf8);
            try {
                SMTPTransport smtp = open;
                if (smtp == null || utf8 != openForUtf8 || !smtp.isConnected()) {
                    close();
                    smtp = connect(session);
                    open = smtp;
                    openForUtf8 = utf8;
                }
                // Jakarta Mail would go on regardless, and the secret might reach another mailbox.
                if (utf8 && !smtp.supportsExtension("SMTPUTF8")) {
                    throw new Failure(
                            ErrorCode.SEND_REFUSED, server + " does not take addresses with letters outside ASCII");
                }
                InternetAddress recipient = new InternetAddress();
                recipient.setAddress(address);
                MimeMessage mail = new MimeMessage(session);
                mail.setHeader("From", from);
                mail.setHeader("To", address);
                mail.setHeader("Auto-Submitted", "auto-generated");
                mail.setSubject(subject);
                mail.setText(text, "US-ASCII");
                smtp.sendMessage(mail, new InternetAddress[] {recipient});
            } catch (MessagingException e) {
                if (e.getNextException() instanceof SMTPAddressFailedException refusal) {
                    throw new Failure(
                            ErrorCode.SEND_REFUSED,
                            server + " refused the address ("
                                    + String.valueOf(refusal.getMessage())
                                            .replaceAll("\\p{C}+", " ")
                                            .strip() + ")");
                }
                throw trouble(e);
            }
        }

        @Override
        public void close() {
            try {
                if (open != null) {
                    open.close();
                }
            } catch (MessagingException afterTheMailWasTaken) {
                // A server that hangs up without an answer has lost nothing.
            } finally {
                open = null;
            }
        }
    }

    private SMTPTransport connect(Session session) throws MessagingException, Failure {
        String secret = oauth == null ? password : oauth.accessToken(user);
        SMTPTransport smtp = (SMTPTransport) session.getTransport("smtp");
        smtp.connect(server.host(), server.port(), user.isEmpty() ? null : user, user.isEmpty() ? null : secret);
        return smtp;
    }

    private Session session(boolean utf8) throws IOException {
        if (plain && !InetAddress.getByName(server.host()).isLoopbackAddress()) {
            throw new Failure(
                    ErrorCode.BAD_SERVER, server + " is not on this machine, so mail cannot go to it without TLS");
        }
        boolean startTls = !plain && server.security() == MailEndpoint.Security.STARTTLS;
        Properties properties = new Properties();
        properties.setProperty("mail.from", from);
        properties.setProperty("mail.mime.allowutf8", Boolean.toString(utf8));
        properties.setProperty("mail.smtp.from", from);
        // Google's relay hangs up on a client that calls itself localhost.
        properties.setProperty("mail.smtp.localhost", from.substring(from.lastIndexOf('@') + 1));
        if (oauth != null) {
            properties.setProperty("mail.smtp.auth.mechanisms", "XOAUTH2");
        }
        properties.setProperty("mail.smtp.ssl.enable", Boolean.toString(!plain && !startTls));
        properties.setProperty("mail.smtp.starttls.enable", Boolean.toString(startTls));
        properties.setProperty("mail.smtp.starttls.required", Boolean.toString(startTls));
        properties.setProperty("mail.smtp.ssl.checkserveridentity", "true");
        properties.setProperty("mail.smtp.socketFactory.fallback", "false");
        for (String timeout : List.of("connectiontimeout", "timeout", "writetimeout")) {
            properties.setProperty("mail.smtp." + timeout, TIMEOUT_MILLIS);
        }
        if (!authorities.isEmpty()) {
            properties.put("mail.smtp.ssl.socketFactory", sockets());
        }
        return Session.getInstance(properties);
    }

    private SSLSocketFactory sockets() throws IOException {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(TrustedCertificates.store(authorities, List.of()));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw trouble(e);
        }
    }

    private Failure trouble(Exception thrown) {
        String advice = Failure.hasCause(thrown, CertificateException.class)
                ? "its certificate is not trusted; check the host name, or give its CA certificate with --ca"
                : Failure.hasCause(thrown, SSLException.class)
                        ? "it does not speak TLS on that port; try --security starttls"
                        : thrown instanceof AuthenticationFailedException
                                ? loginAdvice()
                                : "check --smtp and --security";
        return new Failure(
                ErrorCode.MAIL_SERVER_ERROR,
                "mail cannot be sent through " + server + " (" + Failure.rootMessage(thrown) + "): " + advice);
    }

    private String loginAdvice() {
        return oauth == null
                ? "it refused the login; check --user and the password. If it takes no password, give --oauth-client or --google-credentials"
                : "it refused the token; check --user, that the client may send as that mailbox, and that SMTP AUTH is on for it";
    }

    @Override
    public String toString() {
        return "CodeMailer[" + server + ", hidden]";
    }
}

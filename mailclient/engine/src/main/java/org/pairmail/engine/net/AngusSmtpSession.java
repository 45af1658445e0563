package org.pairmail.engine.net;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPMessage;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.mime.MailSize;
import org.pairmail.mime.SmtpAddresses;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.MailEndpoint;

/** SMTP over Angus's transport. */
final class AngusSmtpSession implements SmtpSession {

    /** What RFC 5321 asks for the answer to a mail, which the server may be scanning. Giving up sooner leaves the outcome unknown. */
    private static final int VERDICT_MILLIS = 600_000;

    private final SMTPTransport transport;
    private final Socket socket;
    private final TlsServerConnector connector;

    AngusSmtpSession(SMTPTransport transport, Socket socket, TlsServerConnector connector) {
        this.socket = socket;
        this.transport = transport;
        this.connector = connector;
    }

    @Override
    public void check(Collection<String> addresses, long size) throws IOException {
        MailEndpoint server = connector.account.smtp();
        if (SmtpSession.needsUtf8(addresses) && !transport.supportsExtension("SMTPUTF8")) {
            throw new Failure(
                    ErrorCode.SEND_REFUSED,
                    server + " does not take addresses with letters outside ASCII before the @");
        }
        MailSize.check(size, SizeLimit.ofMail());
        String limit = Objects.requireNonNullElse(transport.getExtensionParameter("SIZE"), "");
        if (limit.matches("[1-9][0-9]{0,17}") && size > Long.parseLong(limit)) {
            throw new PairmailException(
                    Outcome.TOO_LARGE,
                    String.format(
                            Locale.ROOT,
                            "the mail has %.1f MB as it would travel, and %s has a limit of %.1f MB; remove an attachment",
                            size / 1e6,
                            server,
                            Long.parseLong(limit) / 1e6));
        }
    }

    @Override
    public void send(SmtpMessage mail) throws IOException {

        SMTPMessage streamed = new SMTPMessage((Session) null) {
            @Override
            public void writeTo(OutputStream out, String[] ignored) throws IOException {
                mail.content().writeTo(out);
                socket.setSoTimeout(VERDICT_MILLIS);
            }
        };
        if (mail.eightBit() && transport.supportsExtension("8BITMIME")) {
            streamed.setMailExtension("BODY=8BITMIME");
        }
        try {
            transport.sendMessage(streamed, SmtpAddresses.of(mail.recipients()));
        } catch (MessagingException | IllegalStateException failedOrDisconnected) {
            throw explain(failedOrDisconnected);
        }
    }

    private Failure explain(Exception thrown) {
        MailEndpoint server = connector.account.smtp();
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof Failure own) {
                return own;
            }
            int code = cause instanceof SMTPAddressFailedException refusal
                    ? refusal.getReturnCode()
                    : cause instanceof SMTPSendFailedException refusal ? refusal.getReturnCode() : 0;
            if (code >= 400) {
                return new Failure(
                        code >= 500 ? ErrorCode.SEND_REFUSED : ErrorCode.SEND_DEFERRED,
                        server + " refused the mail: " + SafeText.line(String.valueOf(cause.getMessage())));
            }
        }
        return connector.explain(server, thrown);
    }

    @Override
    public void close() {
        TlsServerConnector.hangUp(transport);
    }
}

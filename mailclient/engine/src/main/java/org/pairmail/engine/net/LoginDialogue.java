package org.pairmail.engine.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.URLName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.iap.Response;
import org.eclipse.angus.mail.imap.IMAPStore;
import org.eclipse.angus.mail.imap.protocol.FetchItem;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.eclipse.angus.mail.util.MailLogger;
import org.jspecify.annotations.Nullable;

/** What a server says on one connection until the login has ended. Angus itself keeps only the last line, and not the greeting. */
final class LoginDialogue {
    private static final int MAX_LINES = 100;
    private static final Pattern IMAP_STATUS = Pattern.compile("(?is)\\S+ (OK|PREAUTH|NO|BAD|BYE) +(\\[ALERT] *)?(.*)");

    /** Google gives its reason for refusing a token as a challenge: JSON in base64. */
    private static final Pattern TOKEN_ERROR = Pattern.compile("(?:\\+|334) (eyJ[A-Za-z0-9+/]+)=*");

    private final boolean byToken;
    private final Consumer<String> laterAlerts;
    private final List<String> lines = new ArrayList<>();
    private final List<String> alerts = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private final List<String> reasons = new ArrayList<>();
    private volatile boolean ended;
    private boolean authenticating;
    private boolean mechanismMissing;

    /** {@code laterAlerts} gets those of a login that succeeds, and of the rest of the connection. */
    LoginDialogue(boolean byToken, Consumer<String> laterAlerts) {
        this.byToken = byToken;
        this.laterAlerts = laterAlerts;
    }

    IMAPStore imap(Session session) {
        return new IMAPStore(session, new URLName("imap", null, -1, null, null, null)) {
            @Override
            protected IMAPProtocol newIMAPProtocol(String host, int port) throws IOException, ProtocolException {
                // A response handler could be added only after the constructor has read the greeting.
                return new HeardProtocol(name, host, port, session.getProperties(), isSSL, logger);
            }
        };
    }

    private final class HeardProtocol extends IMAPProtocol {
        HeardProtocol(String name, String host, int port, Properties settings, boolean tls, MailLogger log)
                throws IOException, ProtocolException {
            super(name, host, port, settings, tls, log);
        }

        @Override
        public Response readResponse() throws IOException, ProtocolException {
            Response response = super.readResponse();
            if (!ended || response.isOK() || response.isNO() || response.isBAD() || response.isBYE()) {
                hearImap(response.toString().strip(), isSSL());
            }
            return response;
        }

        @Override
        public FetchItem[] getFetchItems() {
            return new FetchItem[] {new GmailId()};
        }

        /** Angus waits to be asked for the password, even where it may come with the command (RFC 4959). */
        @Override
        public synchronized void authplain(@Nullable String onBehalfOf, String user, String password)
                throws ProtocolException {
            if (!hasCapability("SASL-IR")) {
                super.authplain(onBehalfOf, user, password);
                return;
            }
            byte[] login = ("\0" + user + "\0" + password).getBytes(UTF_8);
            Response[] responses =
                    command("AUTHENTICATE PLAIN " + Base64.getEncoder().encodeToString(login), null);
            handleCapabilityResponse(responses);
            handleLoginResult(responses[responses.length - 1]);
            setCapabilities(responses[responses.length - 1]);
        }

        /** Its answer would change nothing, and is not waited for. */
        @Override
        @SuppressWarnings("EmptyCatch")
        public void logout() throws ProtocolException {
            try {
                writeCommand("LOGOUT", null);
            } catch (IOException alreadyGone) {
                // The work is done.
            } finally {
                disconnect();
            }
        }

        /** Where XOAUTH2 is not offered, Angus would send the token as a password. */
        @Override
        public void login(String user, String password) throws ProtocolException {
            if (byToken) {
                mechanismMissing = true;
                throw new ProtocolException("XOAUTH2 is not offered");
            }
            super.login(user, password);
        }
    }

    SMTPTransport smtp(Session session) {
        return new SMTPTransport(session, new URLName("smtp", null, -1, null, null, null)) {
            @Override
            protected int readServerResponse() throws MessagingException {
                int code = super.readServerResponse();
                if (!ended && code > 0) {
                    hearSmtp(code, getLastServerResponse().strip());
                }
                return code;
            }

            /** The verdict on a token comes only after an empty answer to the challenge, which Angus does not give. */
            @Override
            public synchronized int simpleCommand(String command) throws MessagingException {
                authenticating |= command.startsWith("AUTH ");
                int code = super.simpleCommand(command);
                return code == 334 && command.startsWith("AUTH XOAUTH2 ") ? super.simpleCommand("") : code;
            }

            @Override
            public synchronized boolean supportsAuthentication(String mechanism) {
                boolean offered = super.supportsAuthentication(mechanism);
                mechanismMissing = !offered;
                return offered;
            }
        };
    }

    private void hearImap(String line, boolean secure) {
        Matcher status = IMAP_STATUS.matcher(line);
        // Before TLS anyone on the way can write an alert (RFC 9051, section 7.1).
        boolean alert = status.matches() && status.group(2) != null;
        if (alert && !secure) {
            return;
        }
        if (ended) {
            if (alert) {
                laterAlerts.accept(status.group(3));
            }
        } else if (keep(line) && status.matches()) {
            if (alert) {
                alerts.add(status.group(3));
            }
            if (status.group(1).matches("(?i)NO|BAD|BYE")) {
                refusals.add(status.group(3));
            }
        }
    }

    private void hearSmtp(int code, String reply) {
        reply.lines().forEach(this::keep);
        if (code == 250 && !authenticating) {
            // A refusal of EHLO has been made good by HELO.
            refusals.clear();
        } else if (code >= 400 && refusals.isEmpty()) {
            // Each further line repeats the codes.
            refusals.add(reply.replaceAll("\\s*\\n[0-9]{3}[- ]([245]\\.[0-9]+\\.[0-9]+ +)?", " ")
                    .replaceFirst("^([0-9]{3})-", "$1 "));
        }
    }

    private boolean keep(String line) {
        if (lines.size() >= MAX_LINES) {
            return false;
        }
        Matcher error = TOKEN_ERROR.matcher(line);
        if (byToken && error.matches() && error.group(1).length() % 4 != 1) {
            String reason = new String(Base64.getDecoder().decode(error.group(1)), UTF_8).strip();
            reasons.add(reason);
            lines.add(line.substring(0, error.start(1)) + "(in base64) " + reason);
        } else {
            lines.add(line);
        }
        return true;
    }

    void succeeded() {
        ended = true;
        alerts.forEach(laterAlerts);
    }

    boolean isExchange() {
        return !lines.isEmpty() && lines.get(0).contains("Microsoft Exchange");
    }

    /** Whether the server offers no way to log in with what the account has. */
    boolean mechanismMissing() {
        return mechanismMissing;
    }

    /** They may hold a secret. */
    List<String> lines() {
        return lines;
    }

    /** With the alerts and reasons that came before it. It may hold a secret. */
    Optional<String> refusal() {
        List<String> words = new ArrayList<>(refusals);
        words.addAll(alerts);
        words.addAll(reasons);
        return refusals.isEmpty() && reasons.isEmpty()
                ? Optional.empty()
                : Optional.of(String.join(" ", words.stream().distinct().toList()));
    }
}

package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.pairmail.engine.net.AccessTokens;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.net.ServerTraits;
import org.pairmail.engine.net.SmtpMessage;
import org.pairmail.engine.net.SmtpSession;
import org.pairmail.engine.vault.Account;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.MailEndpoint;

/** IMAP and SMTP for example.test in memory, for one thread. {@link MailServerContract} holds it to what {@link MailServer} does. */
final class FakeMailServer implements ServerConnector.Factory {
    static final int SIZE_LIMIT = 1_000_000;
    static final List<String> SPECIAL_FOLDERS = List.of("Drafts", "Sent", "Archive", "Junk", "Trash");

    final Clock clock;

    /** It is asked before each request. */
    Supplier<Fault> faults = () -> Fault.NONE;

    ServerTraits traits = ServerTraits.USUAL;

    /** What a refusal for now asks for. */
    Duration askedWait = Duration.ZERO;

    /** Each wait of a client, which takes no time. */
    final List<Duration> waits = new ArrayList<>();

    /** Whether it has CONDSTORE. */
    boolean countsChanges = true;

    /** Whether it names the UID of mail that is added, copied or moved. */
    boolean tellsNewUids = true;

    /** Whether its PERMANENTFLAGS allow new keywords. */
    boolean keepsKeywords = true;

    boolean renamesSubfolders = true;

    /** Whether it refuses mail that it is given with a time of arrival, for good or for now. */
    boolean full;

    boolean defersAppends;

    /** What it makes of a mail that it is given with a time of arrival. */
    UnaryOperator<String> rewriting = UnaryOperator.identity();

    int logins;

    /** How many whole mails it has given. */
    int downloads;

    private final Map<String, Map<String, FakeFolder>> mailboxes = new HashMap<>();
    private long lastValidity;

    /** What befalls one request. */
    enum Fault {
        NONE,
        /** The connection breaks, and nothing is done. */
        REQUEST_LOST,
        /** It is done, and the connection breaks. */
        ANSWER_LOST,
        REFUSED,
        /** A refusal that is only for now. */
        DEFERRED,
        KILLED_BEFORE,
        KILLED_AFTER
    }

    /** Stands for the end of the client's process: the engine does not catch it, so it records nothing more. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    interface Request<T> {
        T run() throws IOException;
    }

    FakeMailServer(Clock clock) {
        this.clock = clock;
    }

    static Account account(String address) {
        MailEndpoint unused = new MailEndpoint("localhost", 1, MailEndpoint.Security.TLS);
        return new Account(address, "", "", Account.Login.byPassword(address, MailServer.PASSWORD), unused, unused, "");
    }

    /** Someone's folders, by name. */
    Map<String, FakeFolder> mailbox(String address) {
        return mailboxes.computeIfAbsent(address, unused -> {
            Map<String, FakeFolder> folders = new LinkedHashMap<>(Map.of("INBOX", newFolder()));
            SPECIAL_FOLDERS.forEach(name -> folders.put(name, newFolder()));
            return folders;
        });
    }

    FakeFolder newFolder() {
        lastValidity += 1000;
        return new FakeFolder(lastValidity);
    }

    static String sourceOf(SmtpMessage mail) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        mail.content().writeTo(out);
        return out.toString(ISO_8859_1);
    }

    @Override
    public ServerConnector create(Account account, AccessTokens tokens) {
        return new Connector(account);
    }

    private final class Connector implements ServerConnector {
        private final Account account;
        private volatile boolean aborted;

        Connector(Account account) {
            this.account = account;
        }

        @Override
        public Account account() {
            return account;
        }

        @Override
        public ImapSession imap() throws IOException {
            return new FakeImapSession(FakeMailServer.this, mailbox(account.address()), logIn());
        }

        @Override
        public SmtpSession smtp(boolean utf8) throws IOException {
            return new FakeSmtpSession(FakeMailServer.this, logIn());
        }

        private Connection logIn() throws IOException {
            logins++;
            Connection connection = new Connection(this);
            if (!connection.request(
                    ErrorCode.LOGIN_REFUSED,
                    ErrorCode.MAIL_SERVER_BUSY,
                    () -> account.login().secret().equals(MailServer.PASSWORD))) {
                throw new Failure(ErrorCode.LOGIN_REFUSED, "wrong password");
            }
            return connection;
        }

        @Override
        public void pause(Duration time) {
            waits.add(time);
        }

        @Override
        public void abort() {
            aborted = true;
        }
    }

    /** Once it is broken, it stays so. */
    final class Connection {
        private final Connector connector;
        private boolean broken;

        private Connection(Connector connector) {
            this.connector = connector;
        }

        <T> T request(ErrorCode refusal, ErrorCode deferral, Request<T> request) throws IOException {
            if (connector.aborted) {
                throw new Failure(ErrorCode.CANCELLED, "cancelled");
            }
            return switch (broken ? Fault.REQUEST_LOST : faults.get()) {
                case NONE -> request.run();
                case REFUSED -> throw new Failure(refusal, "the server refuses");
                case DEFERRED -> throw Failure.retryAfter(askedWait, deferral, "the server refuses for now");
                case REQUEST_LOST -> throw cut();
                case KILLED_BEFORE -> throw new Killed();
                case ANSWER_LOST -> {
                    request.run();
                    throw cut();
                }
                case KILLED_AFTER -> {
                    request.run();
                    throw new Killed();
                }
            };
        }

        Failure cut() {
            close();
            return new Failure(ErrorCode.MAIL_SERVER_ERROR, "the connection is broken");
        }

        void close() {
            broken = true;
        }
    }
}

package org.pairmail.engine.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.Flags;
import jakarta.mail.MessagingException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.angus.mail.iap.Argument;
import org.eclipse.angus.mail.iap.BadCommandException;
import org.eclipse.angus.mail.iap.CommandFailedException;
import org.eclipse.angus.mail.iap.ConnectionException;
import org.eclipse.angus.mail.iap.Literal;
import org.eclipse.angus.mail.iap.LiteralException;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.iap.Response;
import org.eclipse.angus.mail.imap.IMAPFolder;
import org.eclipse.angus.mail.imap.IMAPStore;
import org.eclipse.angus.mail.imap.ResyncData;
import org.eclipse.angus.mail.imap.protocol.BASE64MailboxEncoder;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;
import org.eclipse.angus.mail.imap.protocol.IMAPResponse;
import org.eclipse.angus.mail.imap.protocol.ListInfo;
import org.eclipse.angus.mail.imap.protocol.Namespaces;
import org.jspecify.annotations.Nullable;
import org.pairmail.engine.mail.Flag;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * IMAP by UIDs on Angus's protocol layer: Jakarta Mail's folders would
 * keep an object for each mail, and trust the server's account of its structure.
 */
final class AngusImapSession implements ImapSession {
    /** A refusal's tag and code, and the timing that Dovecot adds. */
    private static final String PROTOCOL_NOISE =
            "^[A-Z]+[0-9]+ (NO|BAD) (\\[[A-Z]+] (?=\\S))?| \\([0-9.+ ]+ secs\\)\\.?$";

    /** From RFC 5530. */
    private static final Pattern PASSING_TROUBLE =
            Pattern.compile("(?i)\\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG|CORRUPTION)]");

    final IMAPProtocol protocol;
    final UidCommands uidCommands = new UidCommands(this);
    private final IMAPStore store;
    private final boolean isExchange;
    private final TlsServerConnector connector;
    private String lastSelected = "";

    interface Command<T> {
        T run() throws ProtocolException, IOException;
    }

    AngusImapSession(IMAPStore store, boolean isExchange, TlsServerConnector connector) throws MessagingException {
        this.isExchange = isExchange;
        this.store = store;
        this.connector = connector;
        protocol = (IMAPProtocol) ((IMAPFolder) store.getDefaultFolder()).doCommand(connected -> connected);
    }

    @Override
    public ServerTraits traits() {
        if (protocol.hasCapability("X-GM-EXT-1")) {
            return ServerTraits.GMAIL;
        }
        return isExchange ? ServerTraits.EXCHANGE : ServerTraits.USUAL;
    }

    @Override
    public List<RemoteFolder> folders() throws IOException {
        // A server need not name special uses unless it is asked (RFC 6154).
        boolean extended = protocol.hasCapability("SPECIAL-USE") && protocol.hasCapability("LIST-EXTENDED");
        List<ListInfo> listed =
                foldersIn(command("LIST \"\" \"*\"" + (extended ? " RETURN (SPECIAL-USE)" : ""), null), "LIST");

        return listed.stream()
                .filter(info -> info.canOpen && Stream.of(info.attrs).noneMatch("\\NonExistent"::equalsIgnoreCase))
                .map(info -> new RemoteFolder(
                        info.name.equalsIgnoreCase("INBOX") ? "INBOX" : info.name, info.separator, attributesOf(info)))
                .toList();
    }

    @Override
    public boolean lacks(String folder) throws IOException {
        Response[] responses =
                exchange("STATUS", folderArgument(folder).writeArgument(new Argument().writeAtom("MESSAGES")));
        Response verdict = responses[responses.length - 1];
        for (Response response : responses) {
            if (response.isTagged() || response.isBYE()) {
                checkForTheAccount(response);
            }
        }
        return verdict.isNO()
                && busy(verdict).isEmpty()
                && !PASSING_TROUBLE.matcher(verdict.toString()).find();
    }

    /** Fails for a goodbye and for a wait that is asked of the whole account, but not for one folder's trouble. */
    void checkForTheAccount(Response verdict) throws IOException {
        if (verdict.isBYE()
                || busy(verdict)
                        .filter(failure -> !failure.retryAfter().isZero())
                        .isPresent()) {
            check(new Response[] {verdict});
        }
    }

    @Override
    public Set<String> unchangedAmong(List<KnownFolder> known) throws IOException {
        return FolderSurvey.unchangedAmong(this, known);
    }

    void noteSelecting(String folder) {
        lastSelected = folder;
    }

    boolean mayHaveSelected(String folder) {
        return lastSelected.equals(folder);
    }

    /** Gmail archives into its folder of all mail. Elsewhere that is only a view (RFC 6154). */
    private List<String> attributesOf(ListInfo info) {
        return Stream.of(info.attrs)
                .map(attribute -> attribute.equalsIgnoreCase("\\All") && traits().hasLabels() ? "\\Archive" : attribute)
                .toList();
    }

    @Override
    public String create(String path) throws IOException {
        Namespaces.Namespace[] offered = protocol.hasCapability("NAMESPACE") ? run(protocol::namespace).personal : null;
        Optional<Namespaces.Namespace> personal =
                Stream.ofNullable(offered).flatMap(Stream::of).findFirst();
        // A prefix ends in its delimiter, and a flat namespace has none (RFC 2342).
        String prefix = personal.map(namespace -> namespace.prefix).orElse("");
        char delimiter = personal.isPresent()
                ? personal.get().delimiter
                : folders().stream().map(RemoteFolder::separator).findFirst().orElse('/');
        String name = prefix + (delimiter == 0 ? path : path.replace('/', delimiter));
        return run(() -> {
            protocol.create(name);
            protocol.subscribe(name);
            return name;
        });
    }

    @Override
    public void rename(String from, String to) throws IOException {
        leaveFolder();
        run(() -> {
            protocol.rename(from, to);
            return true;
        });
        // Other programs show only what is subscribed, and a server need not rename that (RFC 9051, section 6.3.6).
        for (ListInfo info : foldersIn(exchange("LSUB \"\" \"*\"", null), "LSUB")) {
            if (info.name.equals(from) || info.name.startsWith(from + info.separator)) {
                exchange("SUBSCRIBE", folderArgument(to + info.name.substring(from.length())));
                exchange("UNSUBSCRIBE", folderArgument(info.name));
            }
        }
    }

    @Override
    public void delete(String name) throws IOException {
        leaveFolder();
        run(() -> {
            protocol.delete(name);
            return true;
        });
        exchange("UNSUBSCRIBE", folderArgument(name));
    }

    /** A server may hang up when the selected folder goes (RFC 2180). CLOSE would expunge, and UNSELECT is an extension. */
    private void leaveFolder() throws IOException {
        noteSelecting("INBOX");
        run(() -> protocol.examine("INBOX"));
    }

    private List<ListInfo> foldersIn(Response[] responses, String key) throws IOException {
        List<ListInfo> listed = new ArrayList<>();
        for (Response response : responses) {
            if (response instanceof IMAPResponse folder && folder.keyEquals(key)) {
                listed.add(run(() -> new ListInfo(folder)));
            }
        }
        return listed;
    }

    @Override
    public SelectedFolder select(String name) throws IOException {
        noteSelecting(name);
        return new AngusSelectedFolder(
                this,
                run(() -> protocol.select(name, protocol.hasCapability("CONDSTORE") ? ResyncData.CONDSTORE : null)));
    }

    @Override
    public void append(String folder, SmtpMessage mail, boolean draft) throws IOException {
        Flags marks = new Flags(Flags.Flag.SEEN);
        if (draft) {
            marks.add(Flags.Flag.DRAFT);
        }
        append(folder, mail, marks, null);
    }

    @Override
    public Optional<NewUid> append(String folder, SmtpMessage mail, int flags, Instant arrival) throws IOException {
        Flags marks = new Flags();
        Stream.of(Flag.values())
                .filter(flag -> flag.isIn(flags))
                // Angus writes a user flag's name as it is, so this does for the system's flags too.
                .forEach(flag -> marks.add(flag.imap));
        return append(folder, mail, marks, Date.from(arrival));
    }

    private Optional<NewUid> append(String folder, SmtpMessage mail, Flags marks, @Nullable Date arrival)
            throws IOException {
        long size = mail.size();
        return run(() -> Optional.ofNullable(protocol.appenduid(
                        folder,
                        marks,
                        arrival,
                        new Literal() {
                            @Override
                            public int size() {
                                return Math.toIntExact(size);
                            }

                            @Override
                            public void writeTo(OutputStream out) throws IOException {
                                mail.content().writeTo(out);
                            }
                        },
                        true)))
                .filter(named -> named.uid > 0)
                .map(named -> new NewUid(named.uidvalidity, named.uid));
    }

    @Override
    public void watch(String folder, Runnable changed) throws IOException {
        if (!protocol.hasCapability("IDLE")) {
            return;
        }
        run(() -> {
            protocol.examine(folder);
            protocol.addResponseHandler(response -> {
                if (response instanceof IMAPResponse news
                        && Stream.of("EXISTS", "EXPUNGE", "FETCH").anyMatch(news::keyEquals)) {
                    changed.run();
                }
            });
            // Something may have come before the watch began.
            changed.run();
            while (true) {
                idleUntilQuiet();
            }
        });
    }

    /** After a minute of silence the server has to answer, so that a dead link shows. */
    private void idleUntilQuiet() throws ProtocolException {
        protocol.idleStart();
        boolean ending = false;
        boolean idling = true;
        while (idling) {
            Response response = protocol.readIdleResponse();
            if (!ending && response.getException() instanceof SocketTimeoutException) {
                ending = true;
                protocol.idleAbort();
            } else if (response.isBYE()) {
                throw new ConnectionException(protocol, response);
            } else {
                idling = protocol.processIdleResponse(response);
            }
        }
    }

    Argument folderArgument(String name) {
        return protocol.supportsUtf8()
                ? new Argument().writeString(name, UTF_8)
                : new Argument().writeString(BASE64MailboxEncoder.encode(name));
    }

    Response[] command(String text, @Nullable Argument more) throws IOException {
        return check(exchange(text, more));
    }

    /** Also returns what came before a refusal, or before the line broke. */
    Response[] exchange(String text, @Nullable Argument more) {
        return protocol.command(text, more);
    }

    Response[] check(Response[] responses) throws IOException {
        // A goodbye stands last, and may follow the refusal that gives the reason.
        for (Response response : responses) {
            Optional<Failure> busy = response.isTagged() ? busy(response) : Optional.empty();
            if (busy.isPresent()) {
                throw busy.get();
            }
        }
        return run(() -> {
            protocol.handleResult(responses[responses.length - 1]);
            return responses;
        });
    }

    private Optional<Failure> busy(@Nullable Response response) {
        return response == null || response.isOK()
                ? Optional.empty()
                : Throttling.in(connector.account.imap(), response.toString().replaceFirst("^\\S+ (NO|BAD|BYE) ", ""));
    }

    <T> T run(Command<T> command) throws IOException {
        try {
            return command.run();
        } catch (CommandFailedException | BadCommandException | LiteralException e) {
            throw busy(e.getResponse())
                    .orElseGet(() -> new Failure(
                            ErrorCode.IMAP_REFUSED,
                            connector.account.imap() + " refused a request: "
                                    + Failure.rootMessage(e).replaceAll(PROTOCOL_NOISE, ""),
                            e));

        } catch (ProtocolException e) {
            // After half a command, saying goodbye would only wait for the time-out.
            protocol.disconnect();
            throw busy(e.getResponse()).orElseGet(() -> connector.explain(connector.account.imap(), e));
        }
    }

    @Override
    public void close() {
        TlsServerConnector.hangUp(store);
    }
}

package org.pairmail.e2e;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.pairmail.engine.mail.FetchedHeaders;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.mail.ImapKeywords;
import org.pairmail.engine.net.FlagListing;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.net.ServerTraits;
import org.pairmail.engine.net.SmtpMessage;
import org.pairmail.mime.MailSize;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** A connection to a {@link FakeMailServer}, which is a server without IDLE. */
final class FakeImapSession implements ImapSession {
    private final FakeMailServer server;
    private final Map<String, FakeFolder> mailbox;
    private final FakeMailServer.Connection connection;
    private Selected current;

    FakeImapSession(FakeMailServer server, Map<String, FakeFolder> mailbox, FakeMailServer.Connection connection) {
        this.server = server;
        this.mailbox = mailbox;
        this.connection = connection;
    }

    private <T> T request(FakeMailServer.Request<T> request) throws IOException {
        return connection.request(ErrorCode.IMAP_REFUSED, ErrorCode.MAIL_SERVER_BUSY, request);
    }

    private FakeFolder folder(String name) throws Failure {
        if (!mailbox.containsKey(name)) {
            throw new Failure(ErrorCode.IMAP_REFUSED, "there is no such folder");
        }
        return mailbox.get(name);
    }

    @Override
    public ServerTraits traits() {
        return server.traits;
    }

    @Override
    public List<RemoteFolder> folders() throws IOException {
        return request(() -> mailbox.keySet().stream()
                .map(name -> new RemoteFolder(
                        name, '/', FakeMailServer.SPECIAL_FOLDERS.contains(name) ? List.of("\\" + name) : List.of()))
                .toList());
    }

    @Override
    public boolean lacks(String folder) throws IOException {
        return request(() -> !mailbox.containsKey(folder));
    }

    @Override
    public Set<String> unchangedAmong(List<KnownFolder> known) throws IOException {
        current = null;
        return request(() ->
                known.stream().filter(this::isUnchanged).map(KnownFolder::name).collect(Collectors.toSet()));
    }

    private boolean isUnchanged(KnownFolder known) {
        FakeFolder folder = mailbox.get(known.name());
        if (folder == null || folder.validity != known.validity() || folder.mails.size() != known.count()) {
            return false;
        }
        return known.modseq() > 0
                ? server.countsChanges && folder.modseq == known.modseq()
                : folder.mails.entrySet().stream()
                        .allMatch(mail -> known.flags().getOrDefault(mail.getKey(), -1)
                                        == mail.getValue().flags()
                                && known.keywords()
                                        .getOrDefault(mail.getKey(), Set.of())
                                        .equals(ImapKeywords.tracked(
                                                mail.getValue().keywords())));
    }

    @Override
    public String create(String path) throws IOException {
        return request(() -> {
            if (mailbox.putIfAbsent(path, server.newFolder()) != null) {
                throw new Failure(ErrorCode.IMAP_REFUSED, "that folder exists");
            }
            return path;
        });
    }

    @Override
    public void rename(String from, String to) throws IOException {
        current = null;
        request(() -> {
            folder(from);
            if (mailbox.containsKey(to)) {
                throw new Failure(ErrorCode.IMAP_REFUSED, "that folder exists");
            }
            for (String name : List.copyOf(mailbox.keySet())) {
                if (name.equals(from) || (server.renamesSubfolders && name.startsWith(from + "/"))) {
                    mailbox.put(to + name.substring(from.length()), mailbox.remove(name));
                }
            }
            return true;
        });
    }

    @Override
    public void delete(String name) throws IOException {
        current = null;
        request(() -> mailbox.remove(name, folder(name)));
    }

    @Override
    public SelectedFolder select(String name) throws IOException {
        current = null;
        current = request(() -> new Selected(folder(name)));
        return current;
    }

    @Override
    public void append(String folder, SmtpMessage mail, boolean draft) throws IOException {
        int flags = Flag.SEEN.bit | (draft ? Flag.DRAFT.bit : 0);
        request(() -> folder(folder).add(FakeMailServer.sourceOf(mail), server.clock.instant(), flags));
    }

    @Override
    public Optional<NewUid> append(String folder, SmtpMessage mail, int flags, Instant arrival) throws IOException {
        return request(() -> {
            if (mail.size() > FakeMailServer.SIZE_LIMIT) {
                throw new Failure(ErrorCode.IMAP_REFUSED, "the mail is too large");
            }
            if (server.full) {
                throw new Failure(ErrorCode.IMAP_REFUSED, "Quota exceeded");
            }
            if (server.defersAppends) {
                throw Failure.retryAfter(Duration.ZERO, ErrorCode.MAIL_SERVER_BUSY, "the server refuses for now");
            }
            long uid = folder(folder).add(server.rewriting.apply(FakeMailServer.sourceOf(mail)), arrival, flags);
            return Optional.of(new NewUid(folder(folder).validity, uid)).filter(named -> server.tellsNewUids);
        });
    }

    @Override
    public void watch(String folder, Runnable changed) {
        // Without IDLE there is nothing to wait for.
    }

    @Override
    public void close() {
        connection.close();
    }

    private final class Selected implements SelectedFolder {
        private final FakeFolder folder;
        private final long validity;
        private final int count;
        private final long modseq;

        Selected(FakeFolder folder) {
            this.folder = folder;
            validity = folder.validity;
            count = folder.mails.size();
            modseq = server.countsChanges ? folder.modseq : 0;
        }

        private <T> T inFolder(FakeMailServer.Request<T> request) throws IOException {
            if (current != this) {
                throw new AssertionError("a real server would do this in the folder that was selected last");
            }
            return request(() -> {
                // UIDs must not change within a session (RFC 3501, section 2.3.1.1), so the server ends it.
                if (folder.validity != validity) {
                    throw connection.cut();
                }
                return request.run();
            });
        }

        private void forEach(Collection<Long> uids, LongConsumer action) throws IOException {
            if (!uids.isEmpty()) {
                inFolder(() -> {
                    uids.stream().sorted().filter(folder.mails::containsKey).forEach(action::accept);
                    return true;
                });
            }
        }

        @Override
        public long validity() {
            return validity;
        }

        @Override
        public int count() {
            return count;
        }

        @Override
        public long modseq() {
            return modseq;
        }

        @Override
        public FlagListing flagsSince(long since) throws IOException {
            FlagListing listing = new FlagListing(count, since > 0);
            return count == 0
                    ? listing
                    : inFolder(() -> {
                        folder.mails.forEach((uid, mail) -> {
                            if (mail.modseq() > since) {
                                listing.add(folder.mails.headMap(uid, true).size(), uid, mail.flags(), mail.keywords());
                            }
                        });
                        return listing;
                    });
        }

        @Override
        public FlagListing flagsOtherThan(Map<Long, Integer> known, Map<Long, Set<String>> keywords)
                throws IOException {
            FlagListing listing = new FlagListing(count, true);
            long newest = known.keySet().stream().max(Long::compare).orElse(0L);
            return count == 0
                    ? listing
                    : inFolder(() -> {
                        folder.mails.forEach((uid, mail) -> {
                            if (uid > newest
                                    || known.getOrDefault(uid, mail.flags()) != mail.flags()
                                    || !keywords.getOrDefault(uid, Set.of())
                                            .equals(ImapKeywords.tracked(mail.keywords()))) {
                                listing.add(folder.mails.headMap(uid, true).size(), uid, mail.flags(), mail.keywords());
                            }
                        });
                        return listing;
                    });
        }

        @Override
        public Map<Long, String> sharedIds(Collection<Long> uids) {
            throw new AssertionError("this server has no labels");
        }

        @Override
        public Map<Long, Long> copy(Collection<Long> uids, String target, long targetValidity) throws IOException {
            FakeFolder destination = folder(target);
            Map<Long, Long> newUids = new HashMap<>();
            forEach(uids, uid -> newUids.put(uid, folder.copy(uid, destination)));
            return server.tellsNewUids && destination.validity == targetValidity ? newUids : Map.of();
        }

        @Override
        public void list(Collection<Long> uids, List<String> headerNames, Map<Long, FetchedHeaders> listed)
                throws IOException {
            Map<Long, FetchedHeaders> answer = new HashMap<>();
            forEach(uids, uid -> {
                FakeFolder.Mail mail = folder.mails.get(uid);
                answer.put(
                        uid,
                        new FetchedHeaders(
                                uid,
                                mail.flags(),
                                mail.arrival().truncatedTo(ChronoUnit.SECONDS),
                                mail.source().length(),
                                mail.headers(headerNames),
                                Optional.empty()));
            });
            listed.putAll(answer);
        }

        @Override
        public Map<Long, byte[]> download(Collection<Long> uids) throws IOException {
            Map<Long, byte[]> bodies = new HashMap<>();
            forEach(uids, uid -> bodies.put(uid, folder.mails.get(uid).bytes()));
            server.downloads += bodies.size();
            return bodies;
        }

        @Override
        public void download(long uid, int limit, OutputStream out) throws IOException {
            byte[] body = download(List.of(uid)).get(uid);
            if (body == null) {
                throw new Failure(ErrorCode.NO_SUCH_MAIL, "the server no longer has that mail");
            }
            MailSize.check(body.length, limit);
            out.write(body);
        }

        @Override
        public List<Long> withMessageId(String messageId) throws IOException {
            return inFolder(() -> folder.mails.entrySet().stream()
                    .filter(mail -> !Flag.DELETED.isIn(mail.getValue().flags())
                            && mail.getValue().header("Message-ID").contains(messageId))
                    .map(Map.Entry::getKey)
                    .toList());
        }

        @Override
        public void setFlag(Collection<Long> uids, Flag flag, boolean set) throws IOException {
            forEach(uids, uid -> folder.setFlag(uid, flag, set));
        }

        @Override
        public boolean keeps(String keyword) {
            return server.keepsKeywords;
        }

        @Override
        public void setKeyword(Collection<Long> uids, String keyword, boolean set) throws IOException {
            forEach(uids, uid -> folder.setKeyword(uid, keyword, set && server.keepsKeywords));
        }

        @Override
        public Map<Long, Long> move(Collection<Long> uids, String target, long targetValidity) throws IOException {
            FakeFolder destination = folder(target);
            Map<Long, Long> newUids = new HashMap<>();
            forEach(uids, uid -> newUids.put(uid, folder.move(uid, destination)));
            return server.tellsNewUids && destination.validity == targetValidity ? newUids : Map.of();
        }

        @Override
        public void purge(Collection<Long> uids) throws IOException {
            setFlag(uids, Flag.DELETED, true);
            forEach(uids, folder::remove);
        }
    }
}

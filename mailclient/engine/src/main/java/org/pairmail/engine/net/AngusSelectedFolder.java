package org.pairmail.engine.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.mail.Flags;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.angus.mail.iap.Argument;
import org.eclipse.angus.mail.iap.Response;
import org.eclipse.angus.mail.imap.protocol.BODY;
import org.eclipse.angus.mail.imap.protocol.FLAGS;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.IMAPResponse;
import org.eclipse.angus.mail.imap.protocol.INTERNALDATE;
import org.eclipse.angus.mail.imap.protocol.MailboxInfo;
import org.eclipse.angus.mail.imap.protocol.RFC822SIZE;
import org.eclipse.angus.mail.imap.protocol.UID;
import org.eclipse.angus.mail.imap.protocol.UIDSet;
import org.pairmail.engine.mail.FetchedHeaders;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.mail.ImapKeywords;
import org.pairmail.mime.MailSize;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The IMAP commands that work on the selected folder. */
final class AngusSelectedFolder implements SelectedFolder {
    private static final Pattern COPIED = Pattern.compile("\\[COPYUID ([0-9]{1,10}) ([0-9:,]+) ([0-9:,]+)]");
    private static final int MAX_HEADER_BYTES = 8 << 10;
    private static final int PIECE_BYTES = 1 << 20;

    private static final Map<Flag, Flags.Flag> FLAGS = Map.of(
            Flag.SEEN,
            Flags.Flag.SEEN,
            Flag.FLAGGED,
            Flags.Flag.FLAGGED,
            Flag.ANSWERED,
            Flags.Flag.ANSWERED,
            Flag.DELETED,
            Flags.Flag.DELETED,
            Flag.DRAFT,
            Flags.Flag.DRAFT);

    private final long validity;
    private final int count;
    private final long modseq;
    private final long nextUid;
    private final AngusImapSession session;
    private final Flags unkept;
    private final Flags permanent;
    private final Set<String> keywordsInUse;

    AngusSelectedFolder(AngusImapSession session, MailboxInfo info) {
        this.session = session;
        validity = info.uidvalidity;
        count = info.total;
        unkept = new Flags(info.availableFlags);
        unkept.remove(info.permanentFlags);
        permanent = info.permanentFlags;
        keywordsInUse = ImapKeywords.tracked(List.of(info.availableFlags.getUserFlags()));
        // Yahoo gives a number, but cannot be asked what has changed since.
        modseq = session.protocol.hasCapability("CONDSTORE") ? Math.max(0, info.highestmodseq) : 0;
        nextUid = info.uidnext;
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

    /** A server that gives only the newest is asked for the older. */
    @Override
    public FlagListing flagsSince(long since) throws IOException {
        FlagListing listing = new FlagListing(count, since > 0);
        long askedBelow = Long.MAX_VALUE;
        String range = "1:*";
        while (count != 0) {
            Response[] responses = session.command(
                    "UID FETCH " + range + " (FLAGS)" + (since > 0 ? " (CHANGEDSINCE " + since + ")" : ""), null);
            listing.take(responses);
            long reached = MessageLimit.in(responses)
                    .map(MessageLimit::lowestUid)
                    .orElse(OptionalLong.empty())
                    .orElse(listing.lowestUid());
            if (listing.isComplete() || reached <= 1 || reached >= askedBelow) {
                break;
            }
            askedBelow = reached;
            range = "1:" + (reached - 1);
        }
        return listing;
    }

    @Override
    public FlagListing flagsOtherThan(Map<Long, Integer> known, Map<Long, Set<String>> keywords) throws IOException {
        NavigableMap<Long, Integer> sorted = new TreeMap<>(known);
        Set<Long> changed = new HashSet<>();
        Set<String> possible = new HashSet<>(keywordsInUse);
        keywords.values().forEach(possible::addAll);
        if (count == 0
                || sorted.isEmpty()
                || !findChanged(sorted, part -> FlagSearch.forOtherThan(part, keywords, possible), changed)) {
            return flagsSince(0);
        }
        FlagListing listing = new FlagListing(count, true);
        session.uidCommands.fetch(changed, "(FLAGS)", response -> listing.take(new Response[] {response}));
        if (nextUid != sorted.lastKey() + 1) {
            listing.take(session.command("UID FETCH " + (sorted.lastKey() + 1) + ":* (FLAGS)", null));
        }
        return listing;
    }

    /** In as many searches as the server's limits need. Returns false if it will not do them. */
    private boolean findChanged(
            NavigableMap<Long, Integer> known, Function<NavigableMap<Long, Integer>, String> search, Set<Long> changed)
            throws IOException {
        String criteria = search.apply(known);
        if (criteria.length() <= FlagSearch.MAX_LENGTH && known.size() <= session.uidCommands.mailsAtATime()) {
            Response[] responses = session.exchange("UID SEARCH " + criteria, null);
            if (MessageLimit.in(responses).isEmpty()) {
                return takeFound(responses, changed);
            }
            if (!session.uidCommands.learnLimit(responses, known.size())) {
                return false;
            }
        }
        long middle = List.copyOf(known.keySet()).get(known.size() / 2);
        return known.size() > 1
                && findChanged(known.headMap(middle, false), search, changed)
                && findChanged(known.tailMap(middle, true), search, changed);
    }

    private boolean takeFound(Response[] responses, Set<Long> found) throws IOException {
        try {
            found.addAll(uidsIn(session.check(responses)));
            return true;
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.IMAP_REFUSED) {
                throw failure;
            }
            return false;
        }
    }

    static List<Long> uidsIn(Response[] responses) {
        List<Long> uids = new ArrayList<>();
        for (Response response : responses) {
            if (response instanceof IMAPResponse found && found.keyEquals("SEARCH")) {
                for (long uid = found.readLong(); uid > 0; uid = found.readLong()) {
                    uids.add(uid);
                }
            }
        }
        return uids;
    }

    @Override
    public Map<Long, String> sharedIds(Collection<Long> uids) throws IOException {
        Map<Long, String> ids = new HashMap<>();
        session.uidCommands.fetch(
                uids,
                "(" + GmailId.NAME + ")",
                response -> GmailId.in(response).ifPresent(id -> ids.put(response.getItem(UID.class).uid, id)));
        return ids;
    }

    @Override
    public void list(Collection<Long> uids, List<String> headerNames, Map<Long, FetchedHeaders> listed)
            throws IOException {
        session.uidCommands.fetch(
                uids,
                "(" + (session.traits().hasLabels() ? GmailId.NAME + " " : "")
                        + "FLAGS INTERNALDATE RFC822.SIZE BODY.PEEK[HEADER.FIELDS (" + String.join(" ", headerNames)
                        + ")]<0." + MAX_HEADER_BYTES + ">)",
                response -> {
                    if (response.getItem(RFC822SIZE.class) != null && response.getItem(BODY.class) != null) {
                        long uid = response.getItem(UID.class).uid;
                        // Without a time from the server, the present is the latest at which the mail can have arrived.
                        Instant arrival = Optional.ofNullable(response.getItem(INTERNALDATE.class))
                                .map(INTERNALDATE::getDate)
                                .map(Date::toInstant)
                                .orElseGet(Instant::now);
                        listed.put(
                                uid,
                                new FetchedHeaders(
                                        uid,
                                        flagsOf(response),
                                        arrival,
                                        response.getItem(RFC822SIZE.class).size,
                                        new String(bodyOf(response), ISO_8859_1),
                                        GmailId.in(response)));
                    }
                });
    }

    @Override
    public Map<Long, byte[]> download(Collection<Long> uids) throws IOException {
        return bodies(uids, "");
    }

    private Map<Long, byte[]> bodies(Collection<Long> uids, String range) throws IOException {
        Map<Long, byte[]> bodies = new HashMap<>();
        session.uidCommands.fetch(uids, "(BODY.PEEK[]" + range + ")", response -> {
            byte[] body = bodyOf(response);
            if (body.length > 0) {
                bodies.put(response.getItem(UID.class).uid, body);
            }
        });
        return bodies;
    }

    @Override
    public void download(long uid, int limit, OutputStream out) throws IOException {
        for (long offset = 0; ; offset += PIECE_BYTES) {
            // With a byte that is known to exist, a mail that goes meanwhile cannot pass for one that has ended (RFC
            // 2180).
            int known = offset == 0 ? 0 : 1;
            byte[] piece = bodies(List.of(uid), "<" + (offset - known) + "." + (PIECE_BYTES + known) + ">")
                    .get(uid);
            if (piece == null) {

                throw new Failure(ErrorCode.NO_SUCH_MAIL, "the server no longer has that mail");
            }
            MailSize.check(offset + piece.length - known, limit);
            out.write(piece, known, piece.length - known);
            if (piece.length - known != PIECE_BYTES) {
                return;
            }
        }
    }

    /** A server with a limit looks only at its newest mail, which is where a copy of just now would be. */
    @Override
    public List<Long> withMessageId(String messageId) throws IOException {
        Argument id = new Argument().writeString(messageId);
        if (session.traits().equals(ServerTraits.EXCHANGE)) {
            // Microsoft may give its own copy a new one.
            return uidsIn(session.command(
                    "UID SEARCH UNDELETED OR HEADER Message-ID",
                    id.writeAtom("HEADER X-Microsoft-Original-Message-ID").writeString(messageId)));
        }
        return uidsIn(session.command("UID SEARCH UNDELETED HEADER Message-ID", id));
    }

    @Override
    public void setFlag(Collection<Long> uids, Flag flag, boolean set) throws IOException {
        // The server would say OK, and forget it (RFC 3501, section 7.1).
        if (!uids.isEmpty() && unkept.contains(FLAGS.get(flag))) {
            throw new Failure(ErrorCode.IMAP_REFUSED, "the server does not let you change that folder");
        }
        store(uids, flag.imap, set);
    }

    @Override
    public boolean keeps(String keyword) {
        return permanent.contains(Flags.Flag.USER) || permanent.contains(keyword);
    }

    @Override
    public void setKeyword(Collection<Long> uids, String keyword, boolean set) throws IOException {
        store(uids, keyword, set);
    }

    private void store(Collection<Long> uids, String flag, boolean set) throws IOException {
        session.uidCommands.change(
                uids, uidSet -> "UID STORE " + uidSet + (set ? " +" : " -") + "FLAGS.SILENT (" + flag + ")", null);
    }

    @Override
    public Map<Long, Long> move(Collection<Long> uids, String target, long targetValidity) throws IOException {
        if (session.protocol.hasCapability("MOVE")) {
            return transfer("UID MOVE ", uids, target, targetValidity);
        }
        Map<Long, Long> renumbered = copy(uids, target, targetValidity);
        purge(uids);
        return renumbered;
    }

    @Override
    public Map<Long, Long> copy(Collection<Long> uids, String target, long targetValidity) throws IOException {
        return transfer("UID COPY ", uids, target, targetValidity);
    }

    private Map<Long, Long> transfer(String command, Collection<Long> uids, String target, long targetValidity)
            throws IOException {
        Map<Long, Long> renumbered = new HashMap<>();
        for (Response response :
                session.uidCommands.change(uids, set -> command + set, session.folderArgument(target))) {

            Matcher copied = COPIED.matcher(response.toString());
            if (copied.find() && Long.parseLong(copied.group(1)) == targetValidity) {
                UIDSet[] from = UIDSet.parseUIDSets(copied.group(2));
                UIDSet[] to = UIDSet.parseUIDSets(copied.group(3));
                // Yahoo is reported to pair several mails wrongly. They are then known again by their headers.
                long trusted = session.protocol.hasCapability("XYMHIGHESTMODSEQ") ? 1 : uids.size();
                if (UIDSet.size(from) == UIDSet.size(to) && UIDSet.size(from) <= trusted) {
                    long[] olds = UIDSet.toArray(from);
                    long[] news = UIDSet.toArray(to);
                    IntStream.range(0, olds.length).forEach(i -> renumbered.put(olds[i], news[i]));
                }
            }
        }

        return renumbered;
    }

    /** Without UIDPLUS they stay marked as deleted, since EXPUNGE would also take what other programs have marked. */
    @Override
    public void purge(Collection<Long> uids) throws IOException {
        setFlag(uids, Flag.DELETED, true);
        if (session.protocol.hasCapability("UIDPLUS")) {
            session.uidCommands.change(uids, set -> "UID EXPUNGE " + set, null);
        }
    }

    static int flagsOf(FetchResponse response) {
        Flags given = response.getItem(FLAGS.class);
        int bits = 0;
        for (Map.Entry<Flag, Flags.Flag> flag : FLAGS.entrySet()) {
            bits |= given != null && given.contains(flag.getValue()) ? flag.getKey().bit : 0;
        }
        return bits;
    }

    private static byte[] bodyOf(FetchResponse response) {
        BODY body = response.getItem(BODY.class);
        return body == null || body.getByteArray() == null
                ? new byte[0]
                : body.getByteArray().getNewBytes();
    }
}

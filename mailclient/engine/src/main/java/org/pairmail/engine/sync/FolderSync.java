package org.pairmail.engine.sync;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.engine.mail.FetchedHeaders;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.mail.ImapKeywords;
import org.pairmail.engine.net.FlagListing;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.profile.DownloadBudget;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailKeywords;
import org.pairmail.engine.store.MailRow;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** One folder's exchange with the server. Each step is noted only once it is done, and can be done again. */
final class FolderSync {
    private static final int FIRST_HEADERS = 200;
    private static final int HEADERS_AT_A_TIME = 5000;

    /** What a server's answer takes for each mail, besides any headers. */
    private static final int FLAG_LINE_BYTES = 60;

    private static final int HEADER_LINE_BYTES = 250;

    private final LocalStore store;
    private final ImapConnection connection;
    private final HeaderFetcher listing;
    private final AccountSync.Listener listener;

    FolderSync(LocalStore store, ImapConnection connection, HeaderFetcher listing, AccountSync.Listener listener) {
        this.connection = connection;
        this.store = store;
        this.listing = listing;
        this.listener = listener;
    }

    /** Returns the folders into which it has moved mail. */
    Set<Long> run(MailFolder folder) throws IOException {
        Set<Long> targets = new HashSet<>(pull(folder, listing.selected()));
        pushKeywords(folder, listing.selected());
        List<MailRow> changed = store.copies.changedIn(folder.id());
        for (List<MailRow> group :
                changed.stream().collect(Collectors.groupingBy(MailRow::folder)).values()) {
            try {
                new ChangePusher(store, connection.session(), folder, listing.selected())
                        .push(group)
                        .ifPresent(targets::add);
            } catch (Failure failure) {
                if (failure.code() != ErrorCode.IMAP_REFUSED) {
                    throw failure;
                }
                store.copies.revert(group);
                listener.refused(new Failure(
                        failure.code(),
                        "a change in " + folder.path() + " was undone, since " + failure.getMessage(),
                        failure));
                listener.changed();
            }
        }
        return targets;
    }

    /** Before any move, so that they go along with their mail. */
    private void pushKeywords(MailFolder folder, SelectedFolder selected) throws IOException {
        for (MailKeywords.Change change : store.keywords.changedIn(folder.id())) {
            try {
                if (change.set() && !selected.keeps(change.keyword())) {
                    store.keywords.noteRefused(change);
                } else {
                    selected.setKeyword(change.uidsById().values(), change.keyword(), change.set());
                    store.keywords.notePushed(change);
                }
            } catch (Failure failure) {
                if (failure.code() != ErrorCode.IMAP_REFUSED) {
                    throw failure;
                }
                store.keywords.noteRefused(change);
                if (!change.keyword().equals(ImapKeywords.RULES_MARKER)) {
                    listener.refused(new Failure(
                            failure.code(),
                            "a tag in " + folder.path()
                                    + (change.set() ? " stays on this device alone" : " was not removed") + ", since "
                                    + failure.getMessage(),
                            failure));
                    listener.changed();
                }
            }
        }
    }

    /** Returns the folders into which the server has moved mail without an answer. */
    private Set<Long> pull(MailFolder folder, SelectedFolder selected) throws IOException {
        boolean sameNumbers = selected.validity() == folder.validity();
        if (!sameNumbers) {
            store.copies.startOver(folder.id(), selected.validity());
        }
        Map<Long, Set<String>> knownKeywords = store.keywords.syncedIn(folder.id());
        FlagListing answer =
                sameNumbers && folder.complete() ? changesIn(folder, selected, knownKeywords) : selected.flagsSince(0);
        Map<Long, Integer> known = answer.hasOnlyChanges()
                ? store.copies.flagsOf(folder.id(), answer.flags().keySet())
                : store.copies.flagsIn(folder.id());
        connection.budget().spend((long) answer.flags().size() * FLAG_LINE_BYTES);
        if (connection.session().traits().hasLabels()) {
            addSharedIds(folder, selected);
        }

        List<Long> fresh = absentFrom(known, answer.flags());
        List<Long> gone = known.keySet().stream().filter(answer::provesGone).toList();
        Map<Long, List<MailRow>> moved = store.moves.among(folder.id(), gone);
        for (Map.Entry<Long, List<MailRow>> group : moved.entrySet()) {
            store.copies.noteMoved(group.getValue(), store.folders.get(group.getKey()), Map.of());
        }
        Added added = addHeaders(folder, fresh, answer);
        boolean marked = noteMarks(folder, answer, known, knownKeywords);
        // Mail that was left out would not be among the later changes, so the next look is at everything.
        boolean allFound = answer.isComplete() && added.count == fresh.size();
        int removed = store.copies.finish(folder.id(), gone, allFound, allFound ? selected.modseq() : 0);
        if (added.count > 0 || removed > 0) {
            DiagnosticLog.note(DiagnosticLog.Event.NEW_MAILS_IN_A_FOLDER, added.count);
            DiagnosticLog.note(DiagnosticLog.Event.MAILS_GONE_FROM_A_FOLDER, removed);
        }
        if (removed > 0 || marked) {
            listener.changed();
        }

        if (sameNumbers && added.unread > 0 && folder.role() == MailFolder.Role.INBOX) {
            listener.arrived(added.unread);
        }
        return moved.keySet();
    }

    /** Returns whether the flags or keywords of any known mail have changed. */
    private boolean noteMarks(
            MailFolder folder, FlagListing answer, Map<Long, Integer> known, Map<Long, Set<String>> knownKeywords)
            throws IOException {
        Map<Long, Integer> changed = new HashMap<>(answer.flags());
        changed.entrySet()
                .removeIf(mail ->
                        known.getOrDefault(mail.getKey(), mail.getValue()).equals(mail.getValue()));
        store.copies.setFlags(folder.id(), changed);
        Map<Long, Set<String>> retagged = new HashMap<>(answer.keywords());
        retagged.entrySet()
                .removeIf(mail -> !known.containsKey(mail.getKey())
                        || knownKeywords.getOrDefault(mail.getKey(), Set.of()).equals(mail.getValue()));
        store.keywords.noteOnServer(folder.id(), retagged);
        return !changed.isEmpty() || !retagged.isEmpty();
    }

    /** Only of what has changed since the last look, if that tells all. */
    private FlagListing changesIn(MailFolder before, SelectedFolder selected, Map<Long, Set<String>> keywords)
            throws IOException {
        long since = before.modseq();
        int count = store.copies.counts().getOrDefault(before.id(), 0);
        if (since > 0 && selected.modseq() == since && selected.count() == count) {
            return new FlagListing(count, true);
        }
        FlagListing changes = since > 0 && selected.modseq() >= since
                ? selected.flagsSince(since)
                : selected.modseq() == 0
                        ? selected.flagsOtherThan(store.copies.flagsIn(before.id()), keywords)
                        : selected.flagsSince(0);
        if (!changes.hasOnlyChanges()) {
            return changes;
        }
        // What has changed says nothing of what is gone, but the count does.
        int fresh = changes.flags().size()
                - store.copies.flagsOf(before.id(), changes.flags().keySet()).size();
        return changes.isComplete() && count + fresh == selected.count() ? changes : selected.flagsSince(0);
    }

    /** For mail from an older store, in which each label had a copy of its own. */
    private void addSharedIds(MailFolder folder, SelectedFolder selected) throws IOException {
        List<MailRow> rows = store.copies.withoutSharedId(folder.id());
        if (!rows.isEmpty()) {
            connection.budget().spend((long) rows.size() * FLAG_LINE_BYTES);
            store.copies.setSharedIds(
                    folder,
                    rows,
                    selected.sharedIds(
                            rows.stream().map(row -> row.uid().orElseThrow()).toList()));
        }
    }

    /** The highest UID first. */
    private static List<Long> absentFrom(Map<Long, Integer> these, Map<Long, Integer> candidates) {
        return candidates.keySet().stream()
                .filter(uid -> !these.containsKey(uid))
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    private record Added(int count, int unread) {}

    /** The newest are shown while the rest still come. */
    private Added addHeaders(MailFolder folder, List<Long> uids, FlagListing answer) throws IOException {
        int count = 0;
        int unread = 0;
        int done = 0;
        DownloadBudget budget = connection.budget();
        while (done < uids.size() && (done == 0 || budget.hasRoomForOldMail())) {
            int end = Math.min(uids.size(), done + (done == 0 ? FIRST_HEADERS : HEADERS_AT_A_TIME));
            List<FetchedHeaders> listed = listing.of(uids.subList(done, end));
            budget.spend(listed.stream()
                    .mapToLong(mail -> mail.headers().length() + HEADER_LINE_BYTES)
                    .sum());
            Map<Long, FetchedHeaders> uploaded = new UploadMatcher(
                            store,
                            folder,
                            listing.selected(),
                            connection.session().traits().hasLabels())
                    .among(listed);
            List<FetchedHeaders> others = new ArrayList<>(listed);
            others.removeAll(Set.copyOf(uploaded.values()));
            // At once, or the rules could meet a mail without its marker.
            store.atOnce(() -> {
                for (Map.Entry<Long, FetchedHeaders> upload : uploaded.entrySet()) {
                    store.copies.noteUploaded(upload.getKey(), folder, upload.getValue());
                }
                store.copies.add(folder, others);
                store.keywords.noteOnServer(
                        folder.id(),
                        listed.stream()
                                .collect(Collectors.toMap(
                                        FetchedHeaders::uid,
                                        mail -> answer.keywords().getOrDefault(mail.uid(), Set.of()))));
            });
            unread += (int) others.stream()
                    .filter(mail -> !Flag.SEEN.isIn(mail.flags()))
                    .count();
            count += listed.size();
            done = end;
            listener.changed();
        }
        return new Added(count, unread);
    }
}

package org.pairmail.engine.sync;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.reading.MailLoader;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Chooses which mail is fetched whole next, and has it examined. */
final class BodyFetcher {
    private final LocalStore store;
    private final ImapConnection connection;
    private final MessageIndexer indexer;
    private final MailLoader reading;
    private final BodyDownloader downloader;

    BodyFetcher(LocalStore store, ImapConnection connection, MessageIndexer indexer, MailLoader reading) {
        this.store = store;
        this.connection = connection;
        this.indexer = indexer;
        this.reading = reading;
        downloader = new BodyDownloader(store, reading, connection.backOff::isLasting);
    }

    /** Returns how many mails it was. That is 0 also if the rest must wait for another day. */
    int batch(List<MailFolder> folders, int most) throws IOException {
        Set<Long> waiting = store.mail.foldersToExamine();
        List<MailFolder> left = new ArrayList<>(folders);
        left.removeIf(folder -> !waiting.contains(folder.id()));
        if (left.isEmpty()) {
            return 0;
        }
        int size = Math.min(most, Examination.MAX_MAILS);
        try (Examination examination = indexer.begin()) {
            boolean goesOn = true;
            while (goesOn && !examination.isFull() && examination.count() < size) {
                List<MailRow> rows = next(left, size - examination.count());
                goesOn = !rows.isEmpty();
                if (goesOn) {
                    MailFolder folder = store.folders.get(rows.get(0).serverFolder());
                    left.removeIf(other -> other.id() == folder.id());
                    Optional<SelectedFolder> selected = selectIfUnchanged(folder);
                    if (selected.isPresent() && !fetch(examination, folder, selected.get(), rows)) {
                        return Math.max(1, examination.count());
                    }
                    // Under a daily limit, the rest of this folder may come before the next.
                    goesOn = examination.count() == 0 || !connection.budget().isLimited();
                }
            }
            return examination.count();
        }
    }

    /** All of one folder. Folders go in their order, but under a daily limit the account's newest mail goes first. */
    private List<MailRow> next(List<MailFolder> folders, int size) throws IOException {
        List<MailRow> waiting = new ArrayList<>();
        for (MailFolder folder : folders) {
            waiting.addAll(store.mail.unexamined(folder.id(), size));
            if (!waiting.isEmpty() && !connection.budget().isLimited()) {
                return waiting;
            }
        }
        if (waiting.isEmpty()) {
            return waiting;
        }
        waiting.sort(Comparator.comparing(MailRow::arrival).reversed());
        Set<Long> seen = new HashSet<>();
        List<MailRow> newest = waiting.stream()
                .filter(row -> seen.add(row.contentId()))
                .limit(size)
                .toList();
        List<MailRow> chosen = new ArrayList<>(connection.budget().affordable(toDownload(newest)));
        chosen.addAll(atHand(newest));
        Set<Long> contents = chosen.stream().map(MailRow::contentId).collect(Collectors.toSet());
        return waiting.stream()
                .filter(row -> contents.contains(row.contentId())
                        && row.serverFolder() == chosen.get(0).serverFolder())
                .toList();
    }

    /** Mail past the size limit is never downloaded. */
    private List<MailRow> toDownload(List<MailRow> rows) throws IOException {
        int limit = SizeLimit.ofMail();
        Set<Long> atHand =
                store.blobs.atHandAmong(rows.stream().map(MailRow::id).toList());
        return rows.stream()
                .filter(row -> row.size() <= limit && !atHand.contains(row.id()))
                .toList();
    }

    private List<MailRow> atHand(List<MailRow> rows) throws IOException {
        Set<MailRow> missing = Set.copyOf(toDownload(rows));
        return rows.stream().filter(row -> !missing.contains(row)).toList();
    }

    /** Some servers hang up on one damaged mail. If this one answers again, it returns false, and the next batch goes on. */
    private boolean fetch(Examination examination, MailFolder folder, SelectedFolder selected, List<MailRow> rows)
            throws IOException {
        List<MailRow> left = rows.stream().filter(row -> !examination.has(row)).toList();
        Set<Long> sent = indexer.sentAmong(folder, left);
        try {
            while (!left.isEmpty() && !examination.isFull()) {
                List<MailRow> portion = BodyDownloader.firstPortionOf(left);
                List<MailRow> missing = toDownload(portion);
                connection
                        .budget()
                        .spend(missing.stream().mapToLong(MailRow::size).sum());
                Map<Long, byte[]> small = downloader.fetchSmallTogether(selected, missing);
                for (MailRow row : portion) {
                    examination.add(folder, sent.contains(row.contentId()), row, openingOf(row, selected, small));
                }
                left = left.subList(portion.size(), left.size());
            }
            return true;
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.MAIL_SERVER_ERROR) {
                throw failure;
            }
            connection.reconnect();
            return false;
        }
    }

    private Examination.Opening openingOf(MailRow row, SelectedFolder selected, Map<Long, byte[]> small)
            throws IOException {
        byte[] source = small.get(row.id());
        if (source != null) {
            return () -> reading.open(row, source);
        }
        Optional<Failure> refusal = downloader.fetchAlone(selected, row);
        if (refusal.isPresent()) {
            return () -> {
                throw refusal.get();
            };
        }
        return () -> reading.open(row.id(), Progress.none());
    }

    private Optional<SelectedFolder> selectIfUnchanged(MailFolder folder) throws IOException {
        ImapSession session = connection.session();
        try {
            return Optional.of(session.select(folder.name()))
                    .filter(selected -> selected.validity() == folder.validity());
        } catch (Failure failure) {
            if (!connection.backOff.isLasting(failure)) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}

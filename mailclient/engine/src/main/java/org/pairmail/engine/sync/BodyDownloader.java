package org.pairmail.engine.sync;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.reading.MailLoader;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailRow;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Fetches whole mails of one folder for an {@link Examination}. One that the server cannot give holds up no other. */
final class BodyDownloader {
    private static final int MAILS_AT_A_TIME = 400;
    private static final int BYTES_AT_A_TIME = 8 << 20;
    private static final int MAX_HANG_UPS = 2;
    private static final int SMALL_BYTES = 512 << 10;

    private final LocalStore store;
    private final MailLoader reading;
    private final Predicate<Failure> isLasting;

    /** By mail, how often the connection broke while it alone was being fetched. A mail that is here is not fetched with others. */
    private final Map<Long, Integer> hangUps = new HashMap<>();

    /** A refusal that {@code isLasting} marks its mail, and any other ends the work. */
    BodyDownloader(LocalStore store, MailLoader reading, Predicate<Failure> isLasting) {
        this.store = store;
        this.reading = reading;
        this.isLasting = isLasting;
    }

    /** The first of them, as many as one request fetches. */
    static List<MailRow> firstPortionOf(List<MailRow> waiting) {
        int end = 1;
        long bytes = waiting.get(0).size();
        while (end < Math.min(MAILS_AT_A_TIME, waiting.size())
                && bytes + waiting.get(end).size() <= BYTES_AT_A_TIME) {
            bytes += waiting.get(end++).size();
        }
        return waiting.subList(0, end);
    }

    /** Keeps the small ones, and returns them by id. */
    Map<Long, byte[]> fetchSmallTogether(SelectedFolder selected, List<MailRow> missing) throws IOException {
        Map<Long, Long> idsByUid = new HashMap<>();
        for (MailRow row : missing) {
            if (row.size() <= SMALL_BYTES && !hangUps.containsKey(row.id())) {
                idsByUid.put(row.uid().orElseThrow(), row.id());
            }
        }
        try {
            Map<Long, byte[]> byId = new TreeMap<>();
            selected.download(idsByUid.keySet())
                    .forEach((uid, mail) ->
                            Optional.ofNullable(idsByUid.get(uid)).ifPresent(id -> byId.put(id, mail)));
            store.blobs.keepMails(byId);
            // One that is larger than the server had said is read from the store, within the limits.
            byId.values().removeIf(mail -> mail.length > SMALL_BYTES);
            return byId;
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.MAIL_SERVER_BUSY || isLasting.test(failure)) {
                // Then each is asked for alone.
                idsByUid.values().forEach(id -> hangUps.put(id, 0));
            }
            if (!isLasting.test(failure)) {
                throw failure;
            }
            return Map.of();
        }
    }

    /** Returns why the server will not give it. */
    Optional<Failure> fetchAlone(SelectedFolder selected, MailRow row) throws IOException {
        Optional<Failure> refusal = hangUps.getOrDefault(row.id(), 0) >= MAX_HANG_UPS
                ? Optional.of(new Failure(ErrorCode.MAIL_SERVER_ERROR, "the server hangs up on this mail"))
                : tryToFetch(selected, row);
        hangUps.remove(row.id());
        return refusal;
    }

    private Optional<Failure> tryToFetch(SelectedFolder selected, MailRow row) throws IOException {
        try {
            if (!store.blobs.hasMail(row.id())) {
                reading.fetch(selected, row, Progress.none());
            }
            return Optional.empty();
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            Failure failure = Failure.of(e);
            if (failure.code() == ErrorCode.MAIL_SERVER_ERROR) {
                hangUps.merge(row.id(), 1, Integer::sum);
                throw failure;
            }
            if (failure.code() == ErrorCode.MAIL_SERVER_BUSY && !isLasting.test(failure)) {
                throw failure;
            }
            return Optional.of(failure);
        }
    }
}

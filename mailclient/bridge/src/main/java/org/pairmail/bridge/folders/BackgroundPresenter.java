package org.pairmail.bridge.folders;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.pairmail.bridge.presenting.Presentation;
import org.pairmail.bridge.presenting.Presenter;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.engine.outbox.MailTraces;
import org.pairmail.engine.store.MailChanges;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.mime.MailSize;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Follows the store and presents mail behind the sync, in a thread of its own, so that no client waits for that. */
final class BackgroundPresenter {

    /** Nothing tells of what other programs do to the store. */
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    private static final Duration BETWEEN_RETRIES = Duration.ofMinutes(3);
    private static final Duration AFTER_A_FAILURE = Duration.ofSeconds(2);
    /** New mail waits for the batch that is under way. */
    private static final Duration LONGEST_BATCH = Duration.ofMillis(150);

    private static final int BATCH_MAILS = 200;
    private static final int BATCH_BYTES = 8 << 20;

    private final MailService service;
    private final MessageIndex index;
    private final StoreFollower follower;
    private final SentCopies sentCopies;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile boolean stopped;
    private long nextRetry = System.nanoTime();

    /** {@code rows} is by content, and has none for mail that is gone. */
    private record Batch(Presenter presenter, Map<Long, List<MailChanges.State>> rows) {}

    BackgroundPresenter(MailService service, MessageIndex index, StoreFollower follower, SentCopies sentCopies) {
        this.service = service;
        this.index = index;
        this.follower = follower;
        this.sentCopies = sentCopies;
    }

    void start() {
        Thread thread = new Thread(this::work, "pairmail-bridge-folders");
        thread.setDaemon(true);
        thread.start();
    }

    void wake() {
        wakeUps.release();
    }

    void stop() {
        stopped = true;
        wake();
    }

    private void work() {
        while (!stopped) {
            Duration pause;
            try {
                wakeUps.drainPermits();
                pause = presentSome() ? Duration.ZERO : BETWEEN_LOOKS;
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                Failure failure = Failure.of(e);
                if (failure.code() == ErrorCode.LOCKED) {
                    return;
                }
                DiagnosticLog.note(failure);
                pause = AFTER_A_FAILURE;
            }
            try {
                wakeUps.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    /** Returns whether there was any mail to present. Opening it happens outside the index's lock. */
    synchronized boolean presentSome() throws IOException {
        Batch batch = index.locked(this::nextBatch);
        Map<Long, List<MailChanges.State>> attempted = new LinkedHashMap<>();
        Map<Long, Presentation> fresh = new HashMap<>();
        List<String> traces = new ArrayList<>();
        long start = System.nanoTime();
        long bytes = 0;
        for (Map.Entry<Long, List<MailChanges.State>> mail : batch.rows.entrySet()) {
            attempted.put(mail.getKey(), mail.getValue());
            Optional<Presentation> presented = mail.getValue().isEmpty()
                    ? Optional.empty()
                    : tryToPresent(batch.presenter, mail.getValue(), traces);
            presented.ifPresent(made -> fresh.put(mail.getKey(), made));
            bytes += presented.map(Presentation::size).orElse(0);
            if (bytes > BATCH_BYTES || System.nanoTime() - start > LONGEST_BATCH.toNanos()) {
                break;
            }
        }
        if (attempted.isEmpty()) {
            return false;
        }
        if (!traces.isEmpty()) {
            service.store().outgoingMails.marks.add(traces);
        }
        return index.locked(() -> {
            follower.follow();
            sentCopies.adopt(attempted, fresh);
            follower.presented(attempted, fresh);
            return true;
        });
    }

    private Batch nextBatch() throws IOException {
        follower.followSettings();
        follower.follow();
        // While mail waits, the outbox's copy of a sent mail may be among it.
        if (System.nanoTime() - nextRetry >= 0 && follower.next(1).isEmpty()) {
            nextRetry = System.nanoTime() + BETWEEN_RETRIES.toNanos();
            follower.tryAgain();
            sentCopies.uploadUnclaimed();
        }
        Map<Long, List<MailChanges.State>> rows = new LinkedHashMap<>();
        follower.next(BATCH_MAILS).forEach(content -> rows.put(content, new ArrayList<>()));
        for (MailChanges.State state : follower.visibleRowsOf(rows.keySet())) {
            Optional.ofNullable(rows.get(state.row().contentId())).ifPresent(labels -> labels.add(state));
        }
        return new Batch(follower.presenter(), rows);
    }

    /** One mail that fails holds up no other. */
    private Optional<Presentation> tryToPresent(Presenter presenter, List<MailChanges.State> rows, List<String> traces)
            throws IOException {
        MailChanges.State state = rows.get(0);
        List<MailFolder> folders = rows.stream()
                .flatMap(label -> index.folder(label.row().folder().orElseThrow()).stream())
                .map(FolderState::folder)
                .toList();
        boolean filedByTheUser = folders.stream().anyMatch(MailFolder::isOutgoing)
                && folders.stream().noneMatch(folder -> folder.role() == MailFolder.Role.INBOX);
        try {
            if (!state.atHand() && state.level().equals(Optional.of(Protection.Level.UNREADABLE))) {
                MailSize.check(state.row().size(), SizeLimit.ofMail());
                throw new Failure(ErrorCode.IMAP_REFUSED, "the mail server has not handed it over");
            }
            byte[] source = service.reading.source(state.row().id(), Progress.none());
            ShownMail mail = service.reading.openToShow(state.row(), source);
            if (mail.failure().isPresent() && state.level().isEmpty()) {
                // The sync is about to look at it, and may have more luck.
                return Optional.empty();
            }
            if (state.row().stage() != MailRow.Stage.INDEXED) {
                // The user may answer it before the sync has noted that an answer must be sealed.
                folders.forEach(folder -> traces.addAll(MailTraces.of(mail, state.row(), folder, filedByTheUser)));
            }
            return Optional.of(presenter.forArrival(state.row().arrival()).of(source, mail, filedByTheUser));
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            Failure failure = Failure.of(e);
            if (failure.code() == ErrorCode.LOCKED) {
                throw failure;
            }
            return failure.code() == ErrorCode.NO_SUCH_MAIL
                    ? Optional.empty()
                    : explained(presenter, state.row(), failure, filedByTheUser);
        }
    }

    private Optional<Presentation> explained(Presenter presenter, MailRow row, Failure why, boolean filedByTheUser)
            throws IOException {
        return Optional.of(presenter
                .forArrival(row.arrival())
                .ofMissing(service.store().mail.headersOf(row), why, filedByTheUser));
    }
}

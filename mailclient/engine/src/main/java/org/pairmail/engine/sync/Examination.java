package org.pairmail.engine.sync;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.store.EventVersions;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.engine.store.Premises;
import org.pairmail.engine.store.SearchIndex;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;

/**
 * One batch of mail, which is opened and indexed on all cores while its owner fetches more. Closing it keeps what was found, also
 * after a failure, or each mail that breaks the line would repeat the work on those before it.
 */
final class Examination implements Closeable {
    static final int MAX_MAILS = 4000;

    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final int THREADS =
            (int) Math.max(1, Math.min(Math.min(8, Runtime.getRuntime().availableProcessors()), HEAP_BYTES >> 26));

    /** Of the mail that waits for a thread. */
    private static final int WAITING_BYTES = (int) Math.min(24 << 20, HEAP_BYTES / 16);

    /** A batch's index is in memory, and may be nearly as large as its mail. */
    private static final long MAX_BYTES = Math.min(128 << 20, HEAP_BYTES / 8);

    /** Lists show nothing of a batch, and other work on the account waits, until it has ended. */
    private static final Duration LONGEST = Duration.ofSeconds(5);

    /** Opening takes many times a mail's size, so above this mails take turns. */
    private static final int MEDIUM_BYTES = 512 << 10;

    /** Above this, nothing else is fetched or opened meanwhile. */
    private static final int LARGE_BYTES = Math.min(4 << 20, WAITING_BYTES);

    private final LocalStore store;
    private final Premises.Setting setting;
    private final long start = System.nanoTime();
    private final Set<Long> contents = new HashSet<>();
    private final Map<Integer, Finding> findings = new ConcurrentSkipListMap<>();
    private final Semaphore room = new Semaphore(WAITING_BYTES);
    private final Object mediumMail = new Object();
    private final AtomicReference<@Nullable Throwable> trouble = new AtomicReference<>();
    private final SearchIndex.Batch words = new SearchIndex.Batch();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, Examination::newThread);
    private long bytes;

    interface Opening {
        ShownMail open() throws IOException;
    }

    Examination(LocalStore store, Premises.Setting setting) throws IOException {
        this.store = store;
        this.setting = setting;
    }

    @SuppressWarnings("ThreadPriorityCheck") // The window and commands should go first, but nothing depends on it.
    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "pairmail-examine");
        thread.setDaemon(true);
        thread.setPriority(Thread.MIN_PRIORITY);
        return thread;
    }

    int count() {
        return contents.size();
    }

    boolean isFull() {
        return count() >= MAX_MAILS
                || bytes >= MAX_BYTES
                || (count() > 0 && System.nanoTime() - start >= LONGEST.toNanos());
    }

    /** Also under another label. */
    boolean has(MailRow row) {
        return contents.contains(row.contentId());
    }

    /** Waits while too much is in memory. {@code opening} runs in another thread. */
    void add(MailFolder folder, boolean sent, MailRow row, Opening opening) throws IOException {
        throwTrouble();
        if (!contents.add(row.contentId())) {
            return;
        }
        int place = count();
        bytes += row.size();
        InterProcessLock.Act act = () -> {
            synchronized (row.size() > MEDIUM_BYTES ? mediumMail : row) {
                examine(place, folder, sent, row, opening);
            }
        };
        if (row.size() > LARGE_BYTES) {
            awaitAll();
            act.run();
        } else {
            inAThread((int) Math.max(1, row.size()), act);
        }
    }

    private void inAThread(int weight, InterProcessLock.Act act) {
        room.acquireUninterruptibly(weight);
        try {
            threads.execute(() -> {
                try {
                    if (trouble.get() == null) {
                        act.run();
                    }
                } catch (IOException | RuntimeException | Error e) {
                    trouble.compareAndSet(null, e);
                } finally {
                    room.release(weight);
                }
            });
        } catch (OutOfMemoryError noThread) {
            trouble.compareAndSet(null, noThread);
            room.release(weight);
        }
    }

    private void awaitAll() {
        room.acquireUninterruptibly(WAITING_BYTES);
        room.release(WAITING_BYTES);
    }

    private void throwTrouble() throws IOException {
        Throwable thrown = trouble.get();

        if (thrown != null) {
            // A new one, since closing may throw it a second time.
            Failure failure = Failure.of(thrown);
            throw new Failure(failure.code(), String.valueOf(failure.getMessage()), failure);
        }
    }

    /** A mail that fails is marked, and holds up no other. */
    private void examine(int place, MailFolder folder, boolean sent, MailRow row, Opening opening) throws IOException {
        ShownMail mail;
        try {
            mail = opening.open();
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            mail = unreadable(row, e);
        }
        Finding finding;
        SearchIndex.Words text;
        try {
            finding = Finding.of(store.events, folder, sent, row, mail);
            text = SearchIndex.Words.of(row, mail);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            mail = unreadable(row, e);
            finding = Finding.of(store.events, folder, sent, row, mail);
            text = SearchIndex.Words.of(row, mail);
        }
        words.add(text);
        findings.put(place, finding);
    }

    private ShownMail unreadable(MailRow row, Throwable cause) throws IOException {
        return ShownMail.unreadable(store.mail.headersOf(row), Failure.of(cause));
    }

    @Override
    public void close() throws IOException {
        try (words) {
            awaitAll();
            for (int part = 0; part < Math.min(THREADS, findings.size()); part++) {
                inAThread(1, words::finishAPart);
            }
            awaitAll();
            if (!findings.isEmpty()) {
                keep(List.copyOf(findings.values()));
            }
        } finally {
            threads.shutdown();
        }
        throwTrouble();
    }

    /** The index comes first: if this is cut short, the mail is examined again, and is not missed by searches. */
    private void keep(List<Finding> found) throws IOException {
        store.index.add(words);
        store.atOnce(() -> {
            store.mail.describe(found.stream().map(Finding::description).toList());
            store.premises.keep(found.stream().map(Finding::premise).toList(), setting);
            store.contacts.add(
                    found.stream().flatMap(each -> each.contacts().stream()).toList());
            store.outgoingMails.marks.add(
                    found.stream().flatMap(each -> each.traces().stream()).toList());
            for (EventVersions.Version event :
                    found.stream().flatMap(each -> each.event().stream()).toList()) {
                store.events.note(event);
            }
        });
        DiagnosticLog.note(DiagnosticLog.Event.MAILS_INDEXED, found.size());
    }
}

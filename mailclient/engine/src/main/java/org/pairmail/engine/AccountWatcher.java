package org.pairmail.engine;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.outbox.Outbox;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Keeps one account up to date: at once when the server or the user has news, and now and then in any case. */
public final class AccountWatcher implements AutoCloseable {

    private static final Duration BETWEEN_FULL_LOOKS = Duration.ofMinutes(3);
    private static final Duration FIRST_RETRY = Duration.ofSeconds(2);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

    /** A wait does not count the time for which the computer sleeps, and a command may schedule mail too. */
    private static final Duration BETWEEN_LOOKS_AT_THE_CLOCK = Duration.ofSeconds(20);

    private final MailService service;
    private final ProfileContext context;
    private final String account;
    private final Listener listener;
    private final Semaphore wakeUps = new Semaphore(0);
    private final Semaphore outboxChanges = new Semaphore(0);
    private final Set<Long> wanted = ConcurrentHashMap.newKeySet();
    private volatile boolean fullLookWanted = true;
    private volatile boolean closed;
    private volatile @Nullable AccountSync sync;
    private volatile @Nullable ServerConnector idling;
    private long lastFullLook = System.nanoTime();
    private long nextRenewal = System.nanoTime();
    private String keys = "";
    private boolean fullLookOwed;
    private final SendSchedule sendSchedule = new SendSchedule(System::nanoTime);
    private volatile boolean idleRefused;
    private volatile Optional<Failure> problem = Optional.empty();

    /**
     * How the account stands.
     *
     * @param toFetch how many mails are not yet on this device; when it is not busy, they wait for the next day
     */
    public record Status(boolean busy, long toFetch, Optional<Failure> problem) {}

    public interface Listener extends AccountSync.Listener {
        void status(Status status);

        /** Mail that waited in the outbox has gone, or scheduled mail has had its first try, and nothing needs the user. */
        default void tried(Outbox.Report report) {}

        /** All that is wrong with the keys now, which is mostly nothing. */
        default void keysChecked(List<Failure> problems) {
            problems.forEach(this::refused);
        }
    }

    AccountWatcher(MailService service, ProfileContext context, String account, Listener listener) {
        this.service = service;
        this.context = context;
        this.account = account;
        this.listener = listener;
        inBackground(this::work);
        inBackground(this::sendScheduledMail);
    }

    /** Looks at everything now, and gives mail that would not open another try. */
    public void refresh() {
        fullLookWanted = true;
        wakeUps.release();
    }

    /** Sends what has been done here, and looks at the inbox and at these folders. A refused login is tried again only by {@link #refresh}. */
    public void nudge(Collection<Long> folders) {
        wanted.addAll(folders);
        if (problem.filter(failure -> failure.code() == ErrorCode.LOGIN_REFUSED).isEmpty()) {
            wakeUps.release();
        }
        outboxChanges.release();
    }

    /** Beside the syncing, which may be busy for minutes. Mail whose first try fails is then queued like any other. */
    private void sendScheduledMail() {
        while (!closed) {
            Duration pause = BETWEEN_LOOKS_AT_THE_CLOCK;
            try {
                outboxChanges.drainPermits();
                List<Outbox.Report> reports = service.outbox.flushScheduled(account);
                if (!reports.isEmpty()) {
                    tell(reports, report -> true);
                    wanted.add(context.store()
                            .folders
                            .withRole(account, MailFolder.Role.SENT)
                            .id());
                    wakeUps.release();
                }
                tellOfWaitingMail();
                pause = untilNextIsDue();
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                DiagnosticLog.note(Failure.of(e));
            }
            sleep(outboxChanges, pause);
        }
    }

    /** While the account cannot be reached nothing is tried, so mail from the bridge would wait without a word. */
    private void tellOfWaitingMail() throws IOException {
        Optional<Failure> lasting = problem;
        if (lasting.isPresent() && service.outbox.hasQueued(account)) {
            service.outbox.tellOfWaitingMail(account, lasting.get());
            listener.changed();
        }
    }

    /** What is overdue is being sent by someone else, and is looked at again in a second. */
    private Duration untilNextIsDue() throws IOException {
        return service.outbox.all().stream()
                .filter(outgoing -> outgoing.account().equals(account))
                .flatMap(outgoing -> outgoing.due().stream())
                .map(due -> Duration.between(context.now(), due))
                .map(left -> left.isNegative() ? Duration.ofSeconds(1) : left.plusMillis(1))
                .reduce(BETWEEN_LOOKS_AT_THE_CLOCK, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    private void work() {
        Duration retry = FIRST_RETRY;
        while (!closed) {
            Duration pause = BETWEEN_FULL_LOOKS;
            boolean hadConnection = sync != null;
            try {
                pause = look() ? LONGEST_RETRY : pause;
                retry = FIRST_RETRY;
                problem = Optional.empty();
                listener.status(new Status(false, countPostponed(), Optional.empty()));
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                Failure failure = Failure.of(e);
                DiagnosticLog.note(failure);
                disconnect();
                // A connection that has lain idle may just have been dropped.
                if (closed || (hadConnection && failure.code() == ErrorCode.MAIL_SERVER_ERROR)) {
                    continue;
                }
                problem = Optional.of(failure);
                outboxChanges.release();
                listener.status(new Status(false, 0, Optional.of(failure)));
                // Trying a wrong password again and again gets accounts locked.
                pause = failure.code() == ErrorCode.LOGIN_REFUSED
                        ? Duration.ofDays(1)
                        : Collections.max(List.of(retry, failure.retryAfter()));
                retry = Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
                examineAtHand();
            }
            sleep(wakeUps, pause);
        }
        disconnect();
    }

    /** After a look, this is the mail that a daily limit has left for later. */
    private long countPostponed() throws IOException {
        AccountSync connected = sync;
        return connected == null || wakeUps.availablePermits() > 0 ? 0 : connected.countPostponed();
    }

    /** While the server is away, what is on this device can still be indexed. */
    @SuppressWarnings("EmptyCatch")
    private void examineAtHand() {
        try {
            while (!closed && wakeUps.availablePermits() == 0 && service.examineSomeAtHand()) {
                listener.changed();
            }
        } catch (IOException | RuntimeException | OutOfMemoryError reportedByTheNextLook) {
            // The status has the problem that came first.
        }
    }

    /** Returns whether mail is still waiting to be sent. */
    private boolean look() throws IOException {
        wakeUps.drainPermits();
        boolean asked = fullLookWanted;
        fullLookWanted = false;
        fullLookOwed |= asked;
        boolean full = fullLookOwed || System.nanoTime() - lastFullLook >= BETWEEN_FULL_LOOKS.toNanos();
        Set<Long> folders = Set.copyOf(wanted);
        wanted.removeAll(folders);
        if (asked) {
            listener.status(new Status(true, 0, Optional.empty()));
            tellOfDamagedDrafts();
            sendSchedule.reset();
            nextRenewal = System.nanoTime();
        }
        renewKeysIfDue();
        if (idleRefused) {
            // The old connection would hide that the password is no longer good.
            idleRefused = false;
            disconnect();
        }
        AccountSync connected = sync == null ? service.connect(account, listener) : sync;
        sync = connected;

        boolean hadMailToSend = sendSchedule.isDue() && service.outbox.hasQueued(account);
        if (hadMailToSend) {
            send();
        }
        connected.headers(folder -> full
                || folder.role() == MailFolder.Role.INBOX
                || folders.contains(folder.id())
                || (hadMailToSend && folder.role() == MailFolder.Role.SENT));
        startIdling();
        if (full) {
            fullLookOwed = false;
            lastFullLook = System.nanoTime();
            connected.retryDelayedMail();
        }
        if (asked || !keys.equals(context.keyring.state())) {
            keys = context.keyring.state();
            connected.retryUnopenedMail();
        }
        fetchBodies(connected);
        if (full) {
            context.store().tidy();

            context.keyring.keepPairKeys();
        }
        return !sendSchedule.waitsForTheUser() && service.outbox.hasQueued(account);
    }

    private void tellOfDamagedDrafts() throws IOException {
        if (service.outbox.hasDamaged()) {
            listener.refused(new Failure(ErrorCode.PARTLY_SENT, Outbox.SET_ASIDE));
        }
    }

    private void send() throws IOException {
        List<Outbox.Report> reports = service.outbox.flush(account);
        sendSchedule.note(reports);
        tell(reports, report -> report.delivery().reachedAll() && report.error().isEmpty());
    }

    private void tell(List<Outbox.Report> reports, Predicate<Outbox.Report> isNews) {
        for (Outbox.Report report : reports) {
            if (report.needsTheUser()) {
                listener.refused(new Failure(
                        ErrorCode.PARTLY_SENT,
                        "mail in the outbox needs you: " + report.delivery().describeProblems()));
            } else if (isNews.test(report)) {
                listener.tried(report);
            }
        }
        listener.changed();
    }

    /** Beside the mail, so that neither server waits for the other. */
    private void renewKeysIfDue() {
        if (System.nanoTime() - nextRenewal >= 0) {
            nextRenewal = System.nanoTime() + BETWEEN_FULL_LOOKS.toNanos();
            inBackground(() -> {
                List<Failure> problems = new ArrayList<>(context.keyring.renew());
                // A conflict about another organisation's realm may stand for weeks.
                if (problems.stream().allMatch(found -> found.code() == ErrorCode.REALM_CONFLICT)) {
                    problems.addAll(service.renewRules());
                }
                listener.keysChecked(problems);
                if (service.people.refreshIfDue()) {
                    listener.changed();
                }
            });
        }
    }

    /** It gives way to news after each batch. */
    private void fetchBodies(AccountSync connected) throws IOException {
        // The first batch is small, so that the top of the list is soon complete.
        for (int most = 40;
                connected.bodies(folder -> true, most) + connected.uploadBatch() > 0;
                most = Integer.MAX_VALUE) {
            listener.changed();
            listener.status(new Status(true, connected.countToFetch(), Optional.empty()));

            if (closed || wakeUps.availablePermits() > 0) {
                return;
            }
        }
    }

    /** Only after a login has worked. If the watch breaks, the next look starts another. */
    private void startIdling() throws IOException {
        if (idling != null || closed) {
            return;
        }
        ServerConnector connector = context.connector(account);
        idling = connector;
        inBackground(() -> {
            try (ImapSession imap = connector.imap()) {
                imap.watch("INBOX", () -> {
                    connector.takeAlerts().forEach(listener::alert);
                    wakeUps.release();
                });
                // The server has no IDLE.
                while (!closed) {
                    LockSupport.parkNanos(LONGEST_RETRY.toNanos());
                    wakeUps.release();
                }
            } catch (IOException | RuntimeException broken) {
                idleRefused = Failure.of(broken).code() == ErrorCode.LOGIN_REFUSED;
                LockSupport.parkNanos(5 * FIRST_RETRY.toNanos());
                idling = null;
                wakeUps.release();
            }
        });
        if (closed) {
            connector.abort();
        }
    }

    private void sleep(Semaphore alarm, Duration pause) {
        try {
            alarm.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            closed = true;
        }
    }

    private void disconnect() {
        AccountSync old = sync;
        sync = null;
        if (old != null) {
            old.abort();
            old.close();
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "pairmail-sync");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
        wakeUps.release();
        outboxChanges.release();
        Optional.ofNullable(sync).ifPresent(AccountSync::abort);
        Optional.ofNullable(idling).ifPresent(ServerConnector::abort);
    }
}

package org.pairmail.engine.sync;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;

/** One account is synced by one thread of one program at a time. A long sync lets go after each batch. */
final class SyncLock {
    /** Long enough for a sync that finds little. */
    private static final Duration SHORT_WAIT = Duration.ofSeconds(2);

    private static final int MANY_MAILS = 200;

    private final LocalStore store;
    private final String account;
    private final Runnable waiting;
    private boolean givesWay;

    SyncLock(LocalStore store, String account, Runnable waiting) {
        this.store = store;
        this.account = account;
        this.waiting = waiting;
    }

    void giveWay() {
        givesWay = true;
    }

    <T> T take(InterProcessLock.Work<T> work) throws IOException {
        Optional<T> result = givesWay ? takeIfFree(work) : within(InterProcessLock.FOR_EVER, work);
        if (result.isEmpty() && !hasMuchToFetch()) {
            result = within(SHORT_WAIT, work);
        }
        return result.orElseThrow(
                () -> new Failure(ErrorCode.MAIL_SERVER_BUSY, "another Pairmail program is still syncing " + account));
    }

    <T> Optional<T> takeIfFree(InterProcessLock.Work<T> work) throws IOException {
        return within(Duration.ZERO, work);
    }

    private <T> Optional<T> within(Duration patience, InterProcessLock.Work<T> work) throws IOException {
        return store.lock("sync " + account).takeInTurn(patience, waiting, work);
    }

    private boolean hasMuchToFetch() throws IOException {
        List<MailFolder> folders = store.folders.of(account);
        return folders.stream().anyMatch(folder -> folder.onServer() && !folder.complete())
                || store.mail.countUnexamined(
                                folders.stream().map(MailFolder::id).toList())
                        >= MANY_MAILS;
    }
}

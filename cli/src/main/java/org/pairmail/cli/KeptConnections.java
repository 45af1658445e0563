package org.pairmail.cli;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.pairmail.engine.MailService;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.engine.vault.Account;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** A host keeps each account's last connection for the next command, which then needs no handshake and no login. */
final class KeptConnections implements AutoCloseable {
    /** Short, since a connection that a change of network has cut would hold a command up until its time-out. */
    private static final Duration KEPT_FOR = Duration.ofSeconds(30);

    private final MailService service;
    private final Map<Account, Kept> kept = new HashMap<>();
    private boolean closed;

    /** The time tells one wait of a connection from its next, which an earlier timer must not end. */
    private record Kept(AccountSync sync, Instant since) {}

    KeptConnections(MailService service) {
        this.service = service;
    }

    /** {@code exchange} must be safe to repeat. */
    void use(String address, AccountSync.Listener listener, MailCommand.Exchange exchange) throws IOException {
        Account account = service.accounts.get(address);
        Optional<AccountSync> old = take(account);
        if (old.isPresent()) {
            try {
                old.get().reportTo(listener);
                useThenKeep(account, old.get(), exchange);
                return;
            } catch (Failure failure) {
                // The server may have dropped it, or the last command's end may have broken it off.
                if (failure.code() != ErrorCode.MAIL_SERVER_ERROR && failure.code() != ErrorCode.CANCELLED) {
                    throw failure;
                }
            }
        }
        useThenKeep(account, service.connect(address, listener), exchange);
    }

    private void useThenKeep(Account account, AccountSync sync, MailCommand.Exchange exchange) throws IOException {
        boolean isKept = false;
        try {
            exchange.with(sync);
            sync.reportTo(AccountSync.Listener.none());
            isKept = keep(account, sync);
        } finally {
            if (!isKept) {
                sync.close();
            }
        }
    }

    private Instant now() {
        return service.vault.profile.clock().instant();
    }

    private synchronized Optional<AccountSync> take(Account account) {
        // The timer stands still while the computer sleeps.
        Kept waiting = kept.get(account);
        if (waiting != null && now().isAfter(waiting.since.plus(KEPT_FOR))) {
            dropUnlessUsed(account, waiting);
        }
        return Optional.ofNullable(kept.remove(account)).map(Kept::sync);
    }

    private synchronized boolean keep(Account account, AccountSync sync) {
        Kept entry = new Kept(sync, now());
        if (closed || kept.putIfAbsent(account, entry) != null) {
            return false;
        }
        CompletableFuture.delayedExecutor(KEPT_FOR.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> dropUnlessUsed(account, entry));
        return true;
    }

    private synchronized void dropUnlessUsed(Account account, Kept entry) {
        if (kept.remove(account, entry)) {
            drop(entry);
        }
    }

    /** Without waiting for the server. */
    private static void drop(Kept entry) {
        entry.sync.abort();
        entry.sync.close();
    }

    @Override
    public synchronized void close() {
        closed = true;
        kept.values().forEach(KeptConnections::drop);
        kept.clear();
    }
}

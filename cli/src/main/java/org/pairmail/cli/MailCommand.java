package org.pairmail.cli;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.engine.MailService;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.engine.vault.Account;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import picocli.CommandLine.Option;

/** A command about the mail of an account. It works from this device where the server is out of reach. */
abstract class MailCommand extends ProfileCommand {
    @Option(
            names = "--account",
            paramLabel = "ADDRESS",
            description = "Which account, if there are several. Default: the first.")
    private @Nullable String account;

    @Option(names = "--offline", description = "Uses what this device has, without asking the server for news.")
    boolean offline;

    interface Exchange {
        void with(AccountSync sync) throws IOException;
    }

    abstract void run(MailService service, String account) throws IOException;

    /** Whether one of {@link HandOver#COMMANDS}, with these options, can share a process with other work. */
    boolean mayBeHandedOver() {
        return true;
    }

    boolean dependsOnLocale() {
        return false;
    }

    @Override
    final void run() throws IOException {
        Optional<MailService> shared = caller().unlocked(passphrase());
        if (shared.isPresent()) {
            runIn(shared.get());
            return;
        }
        try (MailService service = unlock()) {
            runIn(service);
        }
    }

    private void runIn(MailService service) throws IOException {
        warnOfDamagedDrafts(service);
        Account chosen = account == null
                ? service.accounts.first()
                : service.accounts.get(Address.parse(account).toString());
        run(service, chosen.address());
    }

    /** The one that was named, or else all. */
    final List<String> chosenAccounts(MailService service, String named) {
        return account == null
                ? service.accounts.all().stream().map(Account::address).toList()
                : List.of(named);
    }

    final void online(MailService service, String address, Exchange exchange) throws IOException {
        AccountSync.Listener listener = new AccountSync.Listener() {
            @Override
            public void refused(Failure failure) {
                DiagnosticLog.note(failure);
                warn(failure);
            }

            @Override
            public void alert(String text) {
                err().println("The server of " + address + " says: " + text);
            }

            @Override
            public void waiting() {
                err().println("Waiting for another Pairmail program that is syncing " + address + ".");
            }
        };
        caller().connect(service, address, listener, sync -> {
            caller().abortWith(sync::abort);
            try {
                exchange.with(sync);
            } finally {
                caller().abortWith(() -> {});
            }
        });
    }

    /** A server that is busy or does not answer is worth a warning, and any other trouble is a failure. */
    final void ifOnline(MailService service, String address, Exchange exchange) throws IOException {
        try {
            if (!offline) {
                online(service, address, exchange);
            }
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.MAIL_SERVER_ERROR && failure.code() != ErrorCode.MAIL_SERVER_BUSY) {
                throw failure;
            }
            warn(new Failure(failure.code(), "this is what this device has, since " + failure.getMessage(), failure));
        }
    }
}

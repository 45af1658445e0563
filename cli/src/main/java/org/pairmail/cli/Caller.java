package org.pairmail.cli;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import org.pairmail.core.Options;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.engine.vault.Profile;
import org.pairmail.support.PassphraseSource;

/** The process that the user has started. By default it is this one; for a command that was handed over it is another. */
class Caller {
    static final Caller THIS_PROCESS = new Caller();

    /** Whether both standard input and standard output are a terminal. */
    boolean isInteractive() {
        return Terminal.isInteractive();
    }

    InputStream input() {
        return Terminal.standardInput();
    }

    OutputStream output() {
        return Terminal.streamFor(FileDescriptor.out);
    }

    Profile profile() {
        return Profile.ofUser(Options.defaults());
    }

    /** The profile, if it is unlocked already. The command must leave it open. */
    Optional<MailService> unlocked(PassphraseSource passphrase) throws IOException {
        return Optional.empty();
    }

    void connect(MailService service, String account, AccountSync.Listener listener, MailCommand.Exchange exchange)
            throws IOException {
        try (AccountSync sync = service.connect(account, listener)) {
            exchange.with(sync);
        }
    }

    /** It cancels the work once the caller has ended. */
    Progress progress() {
        return Progress.none();
    }

    /** What breaks off the present work if the caller ends. It takes the place of the one before. */
    void abortWith(Runnable abort) {}

    /** See {@link Subcommand#noteSuccess}. */
    void noteSuccess() {}

    /** A message with the names of files as the user has given them. */
    String asTyped(String message) {
        return message;
    }
}

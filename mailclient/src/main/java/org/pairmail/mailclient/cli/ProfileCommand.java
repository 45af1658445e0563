package org.pairmail.mailclient.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.internal.support.PassphraseSource;
import org.pairmail.mailclient.service.Keyring;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Profile;
import org.pairmail.mailclient.service.SafeText;
import picocli.CommandLine.Option;

/** A command that works on the user's profile. */
abstract class ProfileCommand extends Subcommand {
    @Option(
            names = "--passphrase-file",
            paramLabel = "FILE",
            description = "Holds the vault's passphrase. Default: PAIRMAIL_PASSPHRASE, or a prompt.")
    private @Nullable Path passphraseFile;

    final PassphraseSource passphrase() {
        return new PassphraseSource("vault passphrase", passphraseFile, "--passphrase-file", "PAIRMAIL_PASSPHRASE");
    }

    /** Jakarta Mail would log to standard error what the commands say better. A logger must be held to keep its level. */
    private static final class MailLog {
        static final Logger LOGGER = Logger.getLogger("org.eclipse.angus.mail");
    }

    final MailService unlock() throws IOException {
        MailLog.LOGGER.setLevel(Level.OFF);
        Profile profile = Profile.ofUser(options());
        if (!profile.hasVault()) {
            throw Keyring.notEnrolled();
        }
        return profile.unlock(passphrase().read());
    }

    final void renew(MailService service) {
        service.keyring()
                .renew()
                .forEach(problem -> err().println("Warning: " + SafeText.line(String.valueOf(problem.getMessage()))));
    }
}

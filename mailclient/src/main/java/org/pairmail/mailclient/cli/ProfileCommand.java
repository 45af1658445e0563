package org.pairmail.mailclient.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.internal.support.PassphraseSource;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Profile;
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

    final MailService unlock() throws IOException {
        Profile profile = Profile.ofUser(options());
        if (!profile.hasVault()) {
            throw MailService.notEnrolled();
        }
        return profile.unlock(passphrase().read());
    }
}

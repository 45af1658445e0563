package org.pairmail.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.credentials.PassphraseStrength;
import org.pairmail.engine.MailService;
import org.pairmail.engine.outbox.Outbox;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.SystemKeyring;
import org.pairmail.engine.vault.Vault;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.LibraryLogs;
import org.pairmail.support.PassphraseSource;
import picocli.CommandLine.Option;

/** A command that works on the user's profile. */
abstract class ProfileCommand extends Subcommand {
    static final String PASSPHRASE_VARIABLE = "PAIRMAIL_PASSPHRASE";

    @Option(
            names = "--passphrase-file",
            paramLabel = "FILE",
            description =
                    "Holds the vault's passphrase. Default: PAIRMAIL_PASSPHRASE, the system keyring, or a prompt.")
    private @Nullable Path passphraseFile;

    final PassphraseSource passphrase() {
        return new PassphraseSource("vault passphrase", passphraseFile, "--passphrase-file", PASSPHRASE_VARIABLE);
    }

    final MailService unlock() throws IOException {
        LibraryLogs.silence();
        Profile profile = Profile.ofUser(options());
        if (!profile.hasVault()) {
            throw Keyring.notEnrolled();
        }
        DiagnosticLog.keepIn(profile.logFolder());
        Optional<char[]> given = passphrase().given();
        Optional<Vault> remembered = given.isPresent() ? Optional.empty() : SystemKeyring.unlock(profile);
        return new MailService(
                remembered.isPresent()
                        ? remembered.get()
                        : Vault.unlock(
                                profile,
                                given.isPresent() ? given.get() : passphrase().read()));
    }

    final MailService unlockOrCreate() throws IOException {
        Profile profile = Profile.ofUser(options());
        return profile.hasVault() ? unlock() : MailService.create(profile, PassphraseStrength.readNew(passphrase()));
    }

    final void renew(MailService service) {
        service.keyring.renew().forEach(this::warn);
    }

    final void warnOfDamagedDrafts(MailService service) throws IOException {
        if (service.outbox.hasDamaged()) {
            warn(new Failure(ErrorCode.DAMAGED_STORE, Outbox.SET_ASIDE + "; see: pairmail outbox"));
        }
    }
}

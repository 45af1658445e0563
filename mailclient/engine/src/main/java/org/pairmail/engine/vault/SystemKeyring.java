package org.pairmail.engine.vault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.pairmail.core.io.FileRetry;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The desktop's own store of passwords. It gets the key that is derived from the passphrase, not the passphrase. */
public final class SystemKeyring {
    private static final String SERVICE = "Pairmail";

    private SystemKeyring() {}

    private interface Use<T> {
        T of(com.github.javakeyring.Keyring keyring, String entry) throws Exception;
    }

    /** The keyring is not even asked unless the user has chosen it. */
    public static boolean isChosenFor(Profile profile) {
        return Files.exists(marker(profile));
    }

    public static void remember(Vault vault) throws IOException {
        use(vault.profile, (keyring, entry) -> {
            keyring.setPassword(SERVICE, entry, vault.exportKey());
            return true;
        });
        PrivateFiles.write(marker(vault.profile), new byte[0]);
    }

    /** For after a change of passphrase. */
    public static void keepUp(Vault vault) throws IOException {
        if (isChosenFor(vault.profile)) {
            remember(vault);
        }
    }

    public static void forget(Profile profile) throws IOException {
        if (isChosenFor(profile)) {
            FileRetry.deleteIfExists(marker(profile));
            use(profile, (keyring, entry) -> {
                keyring.deletePassword(SERVICE, entry);
                return true;
            });
        }
    }

    /** Empty if the passphrase is needed after all. */
    public static Optional<Vault> unlock(Profile profile) {
        try {
            return isChosenFor(profile)
                    ? Optional.of(Vault.unlockWithKey(
                            profile, use(profile, (keyring, entry) -> keyring.getPassword(SERVICE, entry))))
                    : Optional.empty();
        } catch (IOException lockedOrOutOfDate) {
            return Optional.empty();
        }
    }

    @SuppressWarnings("try") // Its close() is declared to throw anything.
    private static <T> T use(Profile profile, Use<T> use) throws Failure {
        try (com.github.javakeyring.Keyring keyring = com.github.javakeyring.Keyring.create()) {
            return use.of(keyring, profile.folder().toAbsolutePath().normalize().toString());
        } catch (Exception | LinkageError e) {
            throw new Failure(
                    ErrorCode.NO_KEYRING,
                    "the system keyring is missing or locked; the passphrase still opens the vault",
                    e);
        }
    }

    private static Path marker(Profile profile) {
        return profile.folder().resolve("in-system-keyring");
    }
}

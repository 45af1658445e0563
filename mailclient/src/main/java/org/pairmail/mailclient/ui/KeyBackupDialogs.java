package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import javafx.scene.control.PasswordField;
import javafx.stage.Window;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.vault.KeyBackup;

/** Asks for a key backup's file and passphrase, and returns the slow work. */
final class KeyBackupDialogs {
    private KeyBackupDialogs() {}

    interface Restoring {
        List<String> into(MailService service) throws IOException;
    }

    static Optional<Restoring> restore(Window owner, FileDialogs dialogs) {
        PasswordField passphrase = named("backup-passphrase", new PasswordField());
        return dialogs.open(owner).stream()
                .findFirst()
                .filter(file ->
                        Questions.ask(owner, "restore", FormPage.labelled(Words.of("unlock.passphrase"), passphrase)))
                .map(file -> {
                    char[] typed = passphrase.getText().toCharArray();
                    return service -> KeyBackup.restore(service.vault, service.keyring, file, typed);
                });
    }

    static Optional<Callable<Path>> backUp(Window owner, FileDialogs dialogs, MailService service) {
        PasswordField passphrase = named("backup-passphrase", new PasswordField());
        PasswordField repeated = named("backup-repeated", new PasswordField());
        if (!Questions.ask(
                owner,
                "backup",
                FormPage.labelled(Words.of("unlock.passphrase"), passphrase),
                FormPage.labelled(Words.of("invitation.repeat"), repeated))) {
            return Optional.empty();
        }
        String first = passphrase.getText();
        String second = repeated.getText();
        return dialogs.save(owner, "pairmail-keys.backup").map(file -> () -> {
            KeyBackup.write(service.vault, file, typedTwice(first, second));
            return file;
        });
    }

    static char[] typedTwice(String first, String second) throws Failure {
        if (!first.equals(second)) {
            throw new Failure("wrong-passphrase", Words.of("invitation.mismatch"));
        }
        return first.toCharArray();
    }
}

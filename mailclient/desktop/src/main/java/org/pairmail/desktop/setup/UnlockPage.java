package org.pairmail.desktop.setup;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.util.function.Consumer;
import javafx.scene.Parent;
import javafx.scene.control.PasswordField;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Profile;

/** Asks for the vault's passphrase. */
public final class UnlockPage {
    private UnlockPage() {}

    /** {@code submitted} runs whenever a passphrase is about to be tried. */
    public static Parent of(Profile profile, Runnable submitted, Consumer<MailService> done) {
        FormPage page = new FormPage(Messages.of("unlock.title"), Messages.of("unlock.intro"));
        PasswordField passphrase = named("passphrase", new PasswordField());
        page.add(FormPage.labelled(Messages.of("unlock.passphrase"), passphrase));
        page.addNote(styled(
                Controls.paragraph(Messages.of("unlock.forgotten", profile.folder())),
                Styles.TEXT_MUTED,
                Styles.TEXT_SMALL));
        page.addSubmit(
                Messages.of("unlock.submit"),
                () -> {
                    char[] typed = passphrase.getText().toCharArray();
                    submitted.run();
                    return progress -> MailService.unlock(profile, typed);
                },
                done);
        return page.root();
    }
}

package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;

import java.io.IOException;
import java.util.function.Consumer;
import javafx.scene.Parent;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextArea;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.VBox;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.mailclient.service.Keyring;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Profile;

/** The pages that lead to an unlocked, enrolled profile. */
final class SetupPages {
    private SetupPages() {}

    static Parent unlock(Profile profile, Consumer<MailService> done) {
        FormPage page = new FormPage(Words.of("unlock.title"), Words.of("unlock.intro"));
        PasswordField passphrase = named("passphrase", new PasswordField());
        page.add(FormPage.labelled(Words.of("unlock.passphrase"), passphrase));
        page.addSubmit(
                Words.of("unlock.submit"),
                () -> {
                    char[] typed = passphrase.getText().toCharArray();
                    return () -> profile.unlock(typed);
                },
                done);
        return page.root();
    }

    static Parent firstInvitation(Profile profile, Consumer<MailService> done) {
        FormPage page = invitationPage();
        TextArea invitation = addInvitationField(page);
        PasswordField passphrase = named("passphrase", new PasswordField());
        PasswordField repeated = named("repeated", new PasswordField());
        passphrase.setPromptText(Words.of("invitation.passphrasePrompt"));
        VBox passphrases = new VBox(
                12,
                FormPage.labelled(Words.of("invitation.passphrase"), passphrase),
                FormPage.labelled(Words.of("invitation.repeat"), repeated));
        page.add(passphrases);
        page.addSubmit(
                Words.of("continue"),
                () -> {
                    String pasted = invitation.getText();
                    char[] typed = passphrase.getText().toCharArray();
                    boolean same = passphrase.getText().equals(repeated.getText());
                    return () -> {
                        Invitation parsed = Invitation.parse(pasted);
                        if (!same) {
                            throw new Failure("wrong-passphrase", Words.of("invitation.mismatch"));
                        }
                        // A first try that failed at the key server has left its vault behind.
                        return enrolled(profile.hasVault() ? profile.unlock(typed) : profile.create(typed), parsed);
                    };
                },
                done);
        return page.root();
    }

    /** For a vault whose enrolment did not finish. */
    static Parent invitation(MailService service, Consumer<MailService> done) {
        FormPage page = invitationPage();
        TextArea invitation = addInvitationField(page);
        page.addSubmit(
                Words.of("continue"),
                () -> {
                    String pasted = invitation.getText();
                    return () -> enrolled(service, Invitation.parse(pasted));
                },
                done);
        return page.root();
    }

    private static MailService enrolled(MailService service, Invitation invitation) throws IOException {
        service.keyring().enrol(invitation, Keyring.usualDeviceName());
        return service;
    }

    private static FormPage invitationPage() {
        return new FormPage(Words.of("invitation.title"), Words.of("invitation.intro"));
    }

    private static TextArea addInvitationField(FormPage page) {
        TextArea field = named("invitation", new TextArea());
        field.setPromptText(Words.of("invitation.prompt"));
        field.setWrapText(true);
        field.setPrefRowCount(5);
        // Tab moves on, as in the other fields; with Ctrl held a text area does that.
        field.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.TAB && !key.isControlDown()) {
                key.consume();
                field.fireEvent(
                        new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, key.isShiftDown(), true, false, false));
            }
        });
        page.add(FormPage.labelled(Words.of("invitation.label"), field));
        return field;
    }
}

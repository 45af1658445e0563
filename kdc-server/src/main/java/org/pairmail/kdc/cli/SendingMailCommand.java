package org.pairmail.kdc.cli;

import java.io.IOException;
import org.pairmail.kdc.CodeMailer;
import picocli.CommandLine.Command;

@Command(name = "mail", description = "Sets how the key server mails invitations and outsiders' codes.")
final class SendingMailCommand extends MailerCommand {
    @Override
    void run() throws IOException {
        if (position == Switch.OFF) {
            administration().mailSettings().remove();
            print("The key server sends no mail, so members cannot add outsiders.", object().put("mail", false));
            return;
        }
        CodeMailer mailer = mailer();
        administration().mailSettings().set(passphrase.unlock(kdc()), mailer);
        print(
                "The key server sends its mail through " + mailer.server() + ". Self-service stays as it was.",
                object().put("mail", true));
    }
}

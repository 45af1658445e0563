package org.pairmail.kdc.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.pairmail.kdc.CodeMailer;
import org.pairmail.kdc.SelfService;
import org.pairmail.kdc.store.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "self-service",
        description = "Lets people enrol their first device with a code that is mailed to them.")
final class SelfServiceCommand extends MailerCommand {
    @Option(names = "--days", paramLabel = "N", description = "After so long it turns itself off. Default: 30.")
    private int days = Settings.SELF_SERVICE_DAYS;

    @Override
    void run() throws IOException {
        if (position == Switch.OFF) {
            administration().turnSelfServiceOff();
            print("Self-service is off, and the codes that were sent are void.", object().put("selfService", false));
            return;
        }
        requireUsage(days >= 1 && days <= 3650, "--days is from 1 to 3650");
        CodeMailer mailer = mailer();
        administration().turnSelfServiceOn(passphrase.unlock(kdc()), mailer, Duration.ofDays(days));
        String warning = kdc().isHolder() ? warningAtAHolder() : SelfService.WARNING;
        err().println("Warning: " + warning);
        print(
                "Self-service is on for " + days + " days. People begin with: pairmail enrol --kdc " + kdc().url()
                        + " --address ADDRESS",
                object().put("selfService", true).put("warning", warning));
    }

    private String warningAtAHolder() throws IOException {
        List<String> names = administration().withdrawals().withSelfService();
        int threshold = kdc().rosterAsHolder().threshold();
        return "Self-service is on at " + String.join(", ", names)
                + ". Whoever can read a newcomer's mail, your mail provider included, counts as "
                + names.size() + " of the " + threshold + " holders that a key takes"
                + (names.size() >= threshold
                        ? ", and so can enrol as them alone and read all their encrypted mail. Leave it on at fewer holders."
                        : ".");
    }
}

package org.pairmail.mailclient.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Outcome;
import org.pairmail.mailclient.service.Attachment;
import org.pairmail.mailclient.service.Box;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.SafeText;
import org.pairmail.mailclient.service.ShownMail;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "read", description = "Shows one mail from the server.")
final class ReadCommand extends ProfileCommand {
    private static final long MAX_UID = 0xffff_ffffL;

    @Parameters(paramLabel = "ID", description = "The number that list gives.")
    private long uid;

    @Option(names = "--folder", paramLabel = "inbox|sent", description = "Default: inbox.")
    private Box box = Box.INBOX;

    @Option(names = "--save", paramLabel = "DIR", description = "Saves the attachments there, overwriting nothing.")
    private @Nullable Path saveIn;

    @Option(names = "--json", description = "Prints a JSON object.")
    private boolean json;

    @Option(names = "--raw", description = "Prints the mail as the server holds it.")
    private boolean raw;

    @Option(names = "--outer", description = "Shows the unprotected mail around the envelope instead.")
    private boolean outer;

    @Override
    void run() throws IOException {
        if (uid < 1 || uid > MAX_UID) {
            throw wrongUsage("ID is one of the numbers that list gives");
        }
        if (raw && (json || saveIn != null)) {
            throw wrongUsage("--raw goes with neither --json nor --save");
        }
        try (MailService service = unlock()) {
            ShownMail shown = service.read(service.idOf(box, uid));
            ShownMail mail = outer && shown.isSealed() ? shown.outer() : shown;
            if (raw) {
                printSource(mail);
            } else if (mail.failure().isPresent()) {
                throw mail.failure().get();
            } else if (json) {
                MailPrinter.printJson(out(), MailPrinter.newObject().put("id", uid), mail);
            } else {
                MailPrinter.print(out(), mail, true);
            }
            if (saveIn != null) {
                for (Attachment attachment : mail.attachments()) {
                    err().println("Saved " + attachment.saveIn(saveIn));
                }
            }
        }
    }

    private void printSource(ShownMail mail) throws IOException {
        if (mail.failure()
                .filter(failure -> failure.code().equals(Outcome.TOO_LARGE.code()))
                .isPresent()) {
            throw mail.failure().get();
        }
        if (!Terminal.isInteractive()) {
            Streams.output(null, out -> out.write(mail.source().get()));
        } else {
            out().println(SafeText.block(new String(mail.source().get(), UTF_8)));
        }
    }
}

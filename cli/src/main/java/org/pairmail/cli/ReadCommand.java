package org.pairmail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Attachment;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.mail.ShownMail;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "read", description = "Shows one mail, and marks it as read.")
final class ReadCommand extends MailCommand {
    @Parameters(paramLabel = "ID", description = "The number that list or search gives.")
    private long id;

    @Option(names = "--save", paramLabel = "DIR", description = "Saves the attachments there, overwriting nothing.")
    private @Nullable Path saveIn;

    @Option(names = "--json", description = "Prints a JSON object.")
    private boolean json;

    @Option(names = "--raw", description = "Prints the mail as the server holds it.")
    private boolean raw;

    @Option(names = "--outer", description = "Shows the unprotected mail around the envelope instead.")
    private boolean outer;

    @Override
    void run(MailService service, String account) throws IOException {
        if (raw && (json || saveIn != null)) {
            throw wrongUsage("--raw goes with neither --json nor --save");
        }
        if (raw) {
            printSource(service.reading.source(id, caller().progress()));
            return;
        }
        ShownMail mail = outer
                ? ShownMail.unprotected(service.reading.source(id, caller().progress()))
                : service.reading.read(id, caller().progress());
        if (mail.failure().isPresent()) {
            throw mail.failure().get();
        } else if (json) {
            MailPrinter.printJson(
                    out(),
                    MailPrinter.withWarning(
                            MailPrinter.newObject().put("id", id), service.people.warningAbout(id, mail)),
                    mail);
        } else {
            MailPrinter.print(out(), mail, service.people.known(), true, service.people.warningAbout(id, mail));
        }
        if (saveIn != null) {
            for (Attachment attachment : mail.attachments()) {
                err().println(caller().asTyped(
                                "Saved " + attachment.saveIn(saveIn, service.vault.profile.decryptedFiles())));
            }
        }
        ifOnline(service, account, sync -> {
            sync.giveWayToOtherSyncs();
            sync.headers(folder -> false);
        });
    }

    private void printSource(byte[] source) throws IOException {
        if (caller().isInteractive()) {
            out().println(SafeText.block(new String(source, UTF_8)));
        } else {
            caller().output().write(source);
        }
    }
}

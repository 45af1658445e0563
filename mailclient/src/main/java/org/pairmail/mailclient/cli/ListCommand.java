package org.pairmail.mailclient.cli;

import java.io.IOException;
import java.time.ZoneId;
import java.util.Locale;
import org.pairmail.mailclient.service.Box;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Summary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Lists the newest mail, with the real subjects.")
final class ListCommand extends ProfileCommand {
    @Option(names = "--folder", paramLabel = "inbox|sent", description = "Default: inbox.")
    private Box box = Box.INBOX;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Default: 50.")
    private int limit = 50;

    @Option(names = "--json", description = "Prints one JSON object a line.")
    private boolean json;

    @Override
    void run() throws IOException {
        if (limit < 1) {
            throw wrongUsage("--limit is at least 1");
        }
        try (MailService service = unlock()) {
            MailService.Page page = service.list(box, limit);
            for (Summary row : page.rows()) {
                print(row);
            }
            if (page.rows().isEmpty() || page.hasOlder()) {
                err().println(page.hasOlder() ? "There is older mail; raise --limit." : "There is no mail here.");
            }
            renew(service);
        }
    }

    private void print(Summary row) throws IOException {
        if (json) {
            MailPrinter.printJson(
                    out(),
                    MailPrinter.newObject()
                            .put("id", row.id().uid())
                            .put("arrival", row.arrival().toString())
                            .put("unread", row.unread())
                            .put("status", Statuses.label(row.level()))
                            .put("correspondent", row.correspondent())
                            .put("subject", row.subject()));
        } else {
            out().println(String.format(
                    Locale.ROOT,
                    "%5d %s %tF %<tR  %-13s  %-30s  %s",
                    row.id().uid(),
                    row.unread() ? "*" : " ",
                    row.arrival().atZone(ZoneId.systemDefault()),
                    Statuses.label(row.level()),
                    row.correspondent(),
                    row.subject()));
        }
    }
}

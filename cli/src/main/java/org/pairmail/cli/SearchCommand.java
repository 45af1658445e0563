package org.pairmail.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pairmail.engine.MailService;
import org.pairmail.engine.store.MailFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "search", description = "Searches all mail, encrypted or not, after fetching what is new.")
final class SearchCommand extends MailCommand {
    @Parameters(
            arity = "0..*",
            paramLabel = "WORD",
            description =
                    "Also \"a phrase\", from:, to:, subject:, has:attachment, is:unread, is:flagged, in:FOLDER, tag:NAME, OR,"
                            + " and after:, before: or on: with YYYY-MM-DD. A minus excludes; put -- before the first one.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--saved", paramLabel = "NAME", description = "Runs a saved search. Any words narrow it.")
    private @Nullable String saved;

    @Mixin
    private ListPrinter printer;

    @Override
    boolean dependsOnLocale() {
        return printer.sortsText();
    }

    @Override
    void run(MailService service, String account) throws IOException {
        printer.check(this);
        if (saved == null && words.isEmpty()) {
            throw wrongUsage("give words to search for, or --saved");
        }
        String query = (saved == null ? "" : service.searches.get(saved).query() + " ") + String.join(" ", words);
        List<String> accounts = chosenAccounts(service, account);
        for (String each : accounts) {
            ifOnline(service, each, sync -> {
                sync.giveWayToOtherSyncs();
                sync.everything();
            });
        }
        if (service.examineSomeAtHand()) {
            err().println("Indexing the mail on this device.");
            boolean more = true;
            while (more) {
                caller().progress().at(0, 0);
                more = service.examineSomeAtHand();
            }
        }
        List<MailFolder> folders = service.queries.folders().stream()
                .filter(folder -> accounts.contains(folder.account()))
                .toList();
        printer.print(this, service.queries.search(query, printer.request(folders)), folders, service.people.known());

        if (service.queries.unindexed() > 0) {
            err().println(service.queries.unindexed() + " mails are not indexed yet; run: pairmail sync");
        }
    }
}

package org.pairmail.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.TypedNames;
import org.pairmail.engine.store.ListOptions;
import org.pairmail.engine.store.MailFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Lists the newest mail of a folder, with the real subjects.")
final class ListCommand extends MailCommand {
    @Option(
            names = "--folder",
            paramLabel = "NAME",
            description = "Such as sent, archive or Projects/2026. Default: inbox.")
    private String name = "inbox";

    @Option(names = "--all-accounts", description = "Lists that folder of every account together, as a unified inbox.")
    private boolean allAccounts;

    @Mixin
    private ListPrinter printer;

    @Override
    boolean dependsOnLocale() {
        return printer.sortsText();
    }

    @Override
    void run(MailService service, String account) throws IOException {
        printer.check(this);
        List<MailFolder> folders = new ArrayList<>();
        for (String each : allAccounts ? chosenAccounts(service, account) : List.of(account)) {
            fetch(service, each);
            folders.add(service.queries.folder(each, name));
        }
        printer.print(this, service.queries.list(printer.request(folders)), folders, service.people.known());
    }

    private void fetch(MailService service, String account) throws IOException {
        ifOnline(service, account, sync -> {
            sync.giveWayToOtherSyncs();
            // The folder may be new to this device.
            sync.headers(folder -> Stream.of(name, "INBOX/" + name)
                            .map(TypedNames::clean)
                            .anyMatch(TypedNames.clean(folder.path())::equalsIgnoreCase)
                    || folder.role().name().equalsIgnoreCase(name.strip()));
            sync.retryUnopenedMail();
            long id = service.queries.folder(account, name).id();
            int left = printer.options().equals(ListOptions.USUAL) ? printer.limit : Integer.MAX_VALUE;
            while (left > 0) {
                int done = sync.bodies(folder -> folder.id() == id, left);
                left = done == 0 ? 0 : left - done;
            }

            renew(service);
            service.keyring.keepPairKeys();
        });
    }
}

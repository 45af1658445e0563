package org.pairmail.cli;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.engine.people.ShownPerson;
import org.pairmail.engine.store.ListOptions;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailLists;
import org.pairmail.engine.store.MailScan;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.engine.store.MailTag;
import picocli.CommandLine.Option;

/** The options and the output that lists of mail share. */
final class ListPrinter {
    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Default: 50.")
    int limit = 50;

    @Option(names = "--json", description = "Prints one JSON object a line.")
    private boolean json;

    @Option(
            names = "--sort",
            paramLabel = "KEY",
            description = "date (newest first), sender, subject, or size (largest first). Default: date.")
    private String sort = "date";

    @Option(names = "--reverse", description = "Turns the order round.")
    private boolean reverse;

    @Option(names = "--unread", description = "Only unread mail.")
    private boolean unread;

    @Option(names = "--flagged", description = "Only flagged mail.")
    private boolean flagged;

    @Option(names = "--attachments", description = "Only mail with attachments.")
    private boolean attachments;

    private Optional<ListOptions.Sort> sortKey() {
        return Stream.of(ListOptions.Sort.values())
                .filter(key -> key.name().equalsIgnoreCase(sort))
                .findFirst();
    }

    boolean sortsText() {
        return sortKey()
                .filter(key -> key == ListOptions.Sort.SENDER || key == ListOptions.Sort.SUBJECT)
                .isPresent();
    }

    /** For after {@link #check}. */
    ListOptions options() {
        return ListOptions.USUAL
                .sortedBy(sortKey().orElseThrow(), reverse)
                .with(ListOptions.Filter.UNREAD, unread)
                .with(ListOptions.Filter.FLAGGED, flagged)
                .with(ListOptions.Filter.ATTACHMENTS, attachments);
    }

    MailScan.Request request(List<MailFolder> folders) {
        return new MailScan.Request(folders, options(), Set.of(), limit);
    }

    void check(Subcommand command) {
        if (sortKey().isEmpty()) {
            throw command.wrongUsage("--sort is date, sender, subject or size");
        }
        if (limit < 1) {
            throw command.wrongUsage("--limit is at least 1");
        }
    }

    void print(Subcommand command, MailLists.Page page, List<MailFolder> folders, KnownPeople known)
            throws IOException {
        for (MailSummary row : page.rows()) {
            MailFolder folder = folders.stream()
                    .filter(each -> each.id() == row.folder())
                    .findFirst()
                    .orElseThrow();
            String correspondent = folder.isOutgoing() ? row.to() : row.sender();
            String status = row.level().map(Statuses::label).orElse("not-fetched");
            if (json) {
                MailPrinter.printJson(
                        command.out(),
                        MailPrinter.withWarning(
                                        MailPrinter.newObject(),
                                        known.warningAbout(row).filter(unused -> !folder.isOutgoing()))
                                .put("id", row.id())
                                .put("account", folder.account())
                                .put("folder", folder.path())
                                .put("arrival", row.arrival().toString())
                                .put("unread", !row.has(Flag.SEEN))
                                .put("flagged", row.has(Flag.FLAGGED))
                                .put("status", status)
                                .put("correspondent", correspondent)
                                .put("subject", row.subject())
                                .putPOJO(
                                        "tags",
                                        row.tags().stream().map(MailTag::name).toList()));
            } else {
                command.out()
                        .println(String.format(
                                Locale.ROOT,
                                "%5d %s %tF %<tR  %-17s  %-30s  %s",
                                row.id(),
                                row.has(Flag.SEEN) ? " " : "*",
                                row.arrival().atZone(ZoneId.systemDefault()),
                                status,
                                folder.isOutgoing() ? row.to() : senders(row, known),
                                row.subject()));
            }
        }
        if (page.rows().isEmpty() || page.hasOlder()) {
            command.err()
                    .println(
                            page.hasOlder()
                                    ? "There is "
                                            + (options().sort() == ListOptions.Sort.DATE && !reverse ? "older" : "more")
                                            + " mail; raise --limit."
                                    : "No mail was found.");
        }
    }

    /** Addresses alone. What a mail gives in place of one is not shown, since it could be anybody's name. */
    private static String senders(MailSummary row, KnownPeople known) {
        List<ShownPerson> senders =
                row.from().stream().map(claimed -> known.sender(claimed, false)).toList();
        boolean resembles =
                senders.stream().anyMatch(sender -> sender.resembles().isPresent());
        String mark = known.warningAbout(row)
                .filter(warning -> warning.standsOut() && !resembles)
                .map(warning -> "(" + warning.kind().word + ") ")
                .orElse("");
        return mark
                + senders.stream()
                        .map(sender -> (sender.resembles().isPresent() ? "(look-alike) " : "")
                                + (sender.address().isEmpty() ? MailPrinter.NO_ADDRESS : sender.address()))
                        .collect(Collectors.joining(", "));
    }
}

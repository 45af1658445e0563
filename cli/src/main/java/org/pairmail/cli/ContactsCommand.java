package org.pairmail.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.engine.MailService;
import org.pairmail.engine.people.Listed;
import org.pairmail.engine.people.MistypedAddresses;
import org.pairmail.engine.store.Contact;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "contacts",
        description =
                "Lists or changes your address book, and lists your organisation's directory and those you have written to.",
        subcommands = {
            ContactEditCommands.Add.class,
            ContactEditCommands.Remove.class,
            ContactFileCommands.Import.class,
            ContactFileCommands.Export.class
        })
final class ContactsCommand extends ProfileCommand {
    @Option(
            names = "--find",
            paramLabel = "TEXT",
            description = "Only those with this in a name, an address, a group or an organisation.")
    private String find = "";

    @Option(names = "--group", paramLabel = "NAME", description = "Only those in this group.")
    private @Nullable String group;

    @Option(names = "--source", paramLabel = "book|directory|mail", description = "Only those from there.")
    private @Nullable String source;

    @Option(
            names = "--offline",
            description = "Uses this device's copy of the directory, without asking the key server.")
    private boolean offline;

    @Option(names = "--json", description = "Prints one JSON object a line.")
    private boolean json;

    @Override
    void run() throws IOException {
        if (source != null && !source.matches("book|directory|mail")) {
            throw wrongUsage("--source is book, directory or mail");
        }
        try (MailService service = unlock()) {
            if (!offline) {
                service.people.refresh();
            }
            List<Listed> found = service.people.everyone().stream()
                    .filter(one -> source == null || sourceOf(one).equals(source))
                    .filter(one -> one.matches(find) && (group == null || one.isIn(group)))
                    .toList();
            for (Listed one : found) {
                print(one);
            }
            if (found.isEmpty()) {
                err().println("Nobody was found.");
            }
        }
    }

    private static String sourceOf(Listed one) {
        return one.source().name().toLowerCase(Locale.ROOT);
    }

    private void print(Listed one) throws IOException {
        Contact contact = one.contact();
        if (json) {
            ObjectNode fields = MailPrinter.newObject()
                    .put("source", sourceOf(one))
                    .put("name", contact.name())
                    .put("organisation", contact.organisation())
                    .put("notes", contact.notes());
            contact.addresses().forEach(fields.putArray("addresses")::add);
            contact.groups().forEach(fields.putArray("groups")::add);
            contact.phones().forEach(fields.putArray("phones")::add);
            MailPrinter.printJson(out(), fields);
        } else {
            out().println(String.format(
                            Locale.ROOT,
                            "%-9s  %-30s  %s%s",
                            sourceOf(one),
                            String.join(", ", contact.addresses()),
                            contact.name().isEmpty() ? contact.organisation() : contact.name(),
                            contact.groups().isEmpty() ? "" : "  [" + String.join("; ", contact.groups()) + "]")
                    .strip());
        }
    }

    /** By this device's copy of the directory, which is fetched anew before it is said to lack someone. */
    static void warnOfMistyped(Subcommand command, MailService service, Collection<Address> recipients)
            throws IOException {
        if (recipients.stream().map(Address::toString).allMatch(service.people.known()::isColleague)) {
            return;
        }
        MistypedAddresses known = service.people.mistyped();
        if (recipients.stream().map(Address::toString).map(known::doubtAbout).anyMatch(Optional::isPresent)
                && service.people.refresh()) {
            known = service.people.mistyped();
        }
        for (Address address : recipients) {
            known.doubtAbout(address.toString())
                    .ifPresent(doubt -> command.err()
                            .println("Warning: " + address
                                    + (doubt.unlisted()
                                            ? " is not in your organisation's directory."
                                            : " may be mistyped.")
                                    + doubt.nearMatch()
                                            .map(near -> " Did you mean " + near + "?")
                                            .orElse("")));
        }
    }
}

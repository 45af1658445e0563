package org.pairmail.kdc.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.pairmail.kdc.AccessExpiry;
import org.pairmail.kdc.Outsiders;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "outsiders",
        description = "Lets members make outsiders partners, who then enrol by a mailed code.",
        subcommands = {
            OutsidersCommand.On.class,
            OutsidersCommand.Off.class,
            OutsidersCommand.Status.class,
            OutsidersCommand.AppUrl.class
        })
final class OutsidersCommand {
    private OutsidersCommand() {}

    /** A command that ends by showing the settings. */
    abstract static class Showing extends FolderCommand {
        final Outsiders outsiders() throws IOException {
            return new Outsiders(administration());
        }

        final void show(List<Outsiders.Entry> entries) throws IOException {
            Outsiders.State state = outsiders().state();
            String page = kdc().url() + Outsiders.START_PAGE;
            List<String> lines = new ArrayList<>(List.of(
                    state.limit()
                            .map(limit -> state.mailIsSetUp()
                                    ? "Each member may add " + limit + " outsiders in " + Outsiders.WINDOW.toDays()
                                            + " days."
                                    : "Members cannot add outsiders until the key server can send mail again.")
                            .orElse("Members cannot add outsiders."),
                    "First-time readers are sent to " + page + ", which "
                            + state.appUrl()
                                    .map(url -> "links to the app at " + url)
                                    .orElse("has no link to the app; set one with: pairmail kdc outsiders app-url")));
            ObjectNode fields = object().put("on", state.limit().isPresent() && state.mailIsSetUp())
                    .put("limit", state.limit().orElse(null))
                    .put("page", page)
                    .put("appUrl", state.appUrl().map(URI::toString).orElse(null));
            ArrayNode listed = entries.isEmpty() ? fields.arrayNode() : fields.putArray("outsiders");
            for (Outsiders.Entry entry : entries) {
                String progress = entry.progress().name().toLowerCase(Locale.ROOT);
                lines.add(entry.address() + "  " + progress + ", added by " + entry.addedBy() + " on "
                        + AccessExpiry.words(entry.added()));
                listed.addObject()
                        .put("address", entry.address())
                        .put("state", progress)
                        .put("addedBy", entry.addedBy())
                        .put("added", timeOf(entry.added()));
            }
            print(String.join(System.lineSeparator(), lines), fields);
        }
    }

    @Command(name = "on", description = "Allows it. The key server must be able to send mail.")
    static final class On extends Showing {
        @Option(
                names = "--limit",
                paramLabel = "N",
                description = "How many each member may add in 30 days. Default: 10.")
        private int limit = Outsiders.USUAL_LIMIT;

        @Override
        void run() throws IOException {
            outsiders().allow(limit);
            show(List.of());
            err().println("Warning: " + Outsiders.WARNING);
            err().println("Browsers warn about that page unless the server runs with --tls-cert.");
            noteThreshold("an outsider has to be allowed by, and get a code from,");
        }
    }

    @Command(name = "off", description = "Ends it. Those who have enrolled stay partners, and the others get no code.")
    static final class Off extends Showing {
        @Override
        void run() throws IOException {
            outsiders().forbid();
            show(List.of());
        }
    }

    @Command(name = "status", description = "Shows the settings, and whom members have added.")
    static final class Status extends Showing {
        @Override
        void run() throws IOException {
            show(outsiders().added(0, Integer.MAX_VALUE));
        }
    }

    @Command(name = "app-url", description = "Sets where the page for first-time readers sends them for the app.")
    static final class AppUrl extends Showing {
        @Parameters(paramLabel = "URL|off")
        private String url = "";

        @Override
        void run() throws IOException {
            outsiders().setAppUrl(url.equals("off") ? "" : url);
            show(List.of());
        }
    }
}

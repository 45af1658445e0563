package org.pairmail.kdc.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Realm;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.support.Tokens;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "organisations",
        description = "Pins the realms of other organisations, for all members' devices.",
        subcommands = {
            OrganisationsCommand.Listing.class,
            OrganisationsCommand.Pin.class,
            OrganisationsCommand.Replace.class,
            OrganisationsCommand.Remove.class
        })
final class OrganisationsCommand {
    private static final String SOON = " Devices learn it within an hour.";

    private OrganisationsCommand() {}

    private static Set<String> canonical(List<String> typed) throws IOException {
        Set<String> domains = new LinkedHashSet<>();
        for (String domain : typed) {
            domains.add(RealmLookup.domainIn(domain));
        }
        return domains;
    }

    @Command(name = "list", description = "Lists the pinned realms, and those that they have replaced.")
    static final class Listing extends FolderCommand {
        @Override
        void run() throws IOException {
            List<OrganisationPins.Entry> all = new OrganisationPins(administration()).all();
            for (OrganisationPins.Entry entry : all) {
                ObjectNode fields = object().put("realm", entry.realmId())
                        .put("since", entry.replaced() ? null : timeOf(entry.time()))
                        .put("replaced", entry.replaced() ? timeOf(entry.time()) : null);
                print(
                        entry.realmId() + " " + String.join(", ", entry.domains())
                                + (entry.replaced() ? " (replaced " + timeOf(entry.time()) + ")" : ""),
                        fields.set("domains", tree(entry.domains())));
            }
            if (all.isEmpty()) {
                err().println("No organisation is pinned; add one with: pairmail kdc organisations pin");
            }
        }
    }

    /** What pinning and replacing have in common. */
    abstract static class WithRealm extends FolderCommand {
        @Parameters(
                arity = "1..*",
                split = ",",
                paramLabel = "DOMAIN",
                description = "The realm speaks for these alone, whatever its file claims.")
        private List<String> domains = new ArrayList<>();

        @Option(
                names = "--fingerprint",
                required = true,
                paramLabel = "HEX",
                description = "The one that the other organisation has told you, by a route that you trust.")
        private String fingerprint = "";

        @Option(
                names = "--from",
                paramLabel = "FILE|URL",
                description = "Its realm file, or its key server. Default: https://pairmail.<the first domain>.")
        private @Nullable String place;

        /** Returns what was done, in words. */
        abstract String apply(OrganisationPins pins, Realm realm) throws IOException;

        @Override
        final void run() throws IOException {
            Set<String> named = canonical(domains);
            requireUsage(!named.isEmpty(), "name the organisation's domains");
            OrganisationPins pins = new OrganisationPins(administration());
            Realm realm = OrganisationPins.confirmed(read(pins, named.iterator().next()), fingerprint, named);
            print(apply(pins, realm) + SOON, object().put("realm", realm.id()).set("domains", tree(realm.domains())));
            for (String partner : pins.partnersIn(realm)) {
                err().println("Mail to the partner " + partner
                        + " stays in your own realm until you retire that address.");
            }
            noteThreshold("devices believe in another organisation once it is pinned by");
        }

        private Realm read(OrganisationPins pins, String domain) throws IOException {
            if (place == null) {
                return pins.published(domain, RealmLookup.ofEnvironment());
            }
            return place.contains("://")
                    ? pins.published(domain, RealmLookup.at(domain, place))
                    : Realm.read(Path.of(place), options());
        }
    }

    @Command(name = "pin", description = "Pins an organisation's realm for its domains, or for further ones.")
    static final class Pin extends WithRealm {
        @Override
        String apply(OrganisationPins pins, Realm realm) throws IOException {
            pins.pin(realm);
            return "Pinned " + Tokens.grouped(realm.id()) + " for " + String.join(", ", realm.domains()) + ".";
        }
    }

    @Command(name = "replace", description = "Pins an organisation's new realm in place of its old one.")
    static final class Replace extends WithRealm {
        @Override
        String apply(OrganisationPins pins, Realm realm) throws IOException {
            pins.replace(realm);
            return "Pinned " + Tokens.grouped(realm.id()) + " for " + String.join(", ", realm.domains())
                    + ". The old realm verifies mail that arrives within the next 7 days, and none after that.";
        }
    }

    @Command(name = "remove", description = "Forgets the realms of these domains, which are then outsiders again.")
    static final class Remove extends FolderCommand {
        @Parameters(arity = "1..*", split = ",", paramLabel = "DOMAIN")
        private List<String> domains = new ArrayList<>();

        @Override
        void run() throws IOException {
            Set<String> named = canonical(domains);
            new OrganisationPins(administration()).remove(named);
            print(
                    "Removed " + String.join(", ", named) + ". Mail to there can no longer be encrypted, and mail from"
                            + " there is no longer verified." + SOON,
                    object().set("domains", tree(named)));
            noteThreshold("devices believe in an organisation for as long as it is pinned by");
        }
    }
}

package org.pairmail.cli;

import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Realm;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.OtherRealms;
import org.pairmail.engine.vault.RealmChange;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.protocol.device.RealmPins;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "realms",
        description = "Lists, finds, imports or removes the realms of other organisations.",
        subcommands = {
            RealmFindCommand.class,
            RealmImportCommand.class,
            RealmsCommand.Accept.class,
            RealmsCommand.Keep.class,
            RealmsCommand.Remove.class
        })
final class RealmsCommand extends ProfileCommand {
    @Option(names = "--json", description = "Prints one JSON object a line, for each domain and realm.")
    private boolean json;

    @Override
    void run() throws IOException {
        try (MailService service = unlock()) {
            service.keyring.learn();
            RealmPins pins = service.keyring.others.pins();
            List<DomainPin> all = Stream.concat(pins.inForce().stream(), pins.replaced().stream())
                    .toList();
            if (json) {
                printJson(all);
            } else {
                print(all);
            }
            service.keyring.others.changes().forEach(this::mention);
            if (all.isEmpty()) {
                err().println("No other realm is pinned; add one with: pairmail realms find DOMAIN");
            }
        }
    }

    private void mention(RealmChange change) {
        if (change.declined()) {
            err().println("You have kept your realm for " + change.domain() + ", though another has turned up.");
        } else {
            warn(change.asWarning());
        }
    }

    private void print(List<DomainPin> pins) {
        pins.stream()
                .collect(Collectors.groupingBy(
                        pin -> List.of(pin.realmId(), noteOn(pin)),
                        LinkedHashMap::new,
                        Collectors.mapping(DomainPin::domain, Collectors.joining(", "))))
                .forEach((realm, domains) -> out().println(realm.get(0) + " " + domains + realm.get(1)));
    }

    private static String noteOn(DomainPin pin) {
        if (pin.wasReplaced()) {
            return " (replaced " + Instant.ofEpochSecond(pin.replacedAt()) + ")";
        }
        return pin.own() ? "" : " (pinned by your administrator)";
    }

    private void printJson(List<DomainPin> pins) throws IOException {
        for (DomainPin pin : pins) {
            MailPrinter.printJson(
                    out(),
                    MailPrinter.newObject()
                            .put("domain", pin.domain())
                            .put("realm", pin.realmId())
                            .put("pinnedBy", pin.own() ? "user" : "administrator")
                            .put(
                                    "replaced",
                                    pin.wasReplaced()
                                            ? Instant.ofEpochSecond(pin.replacedAt())
                                                    .toString()
                                            : null));
        }
    }

    private static RealmChange changeOf(MailService service, String typedDomain) throws IOException {
        String domain = OtherRealms.domainIn(typedDomain);
        service.keyring.learn();
        return service.keyring
                .others
                .changeOf(domain)
                .orElseThrow(() -> new Failure(
                        ErrorCode.NO_REALM,
                        "no other realm has turned up for " + domain + "; to ask it, run: pairmail realms find "
                                + domain));
    }

    @Command(name = "accept", description = "Takes a domain's new realm in place of the one that you have pinned.")
    static final class Accept extends ProfileCommand {
        @Parameters(paramLabel = "DOMAIN")
        private String domain = "";

        @Mixin
        private FingerprintOption fingerprint = new FingerprintOption();

        @Override
        void run() throws IOException {
            try (MailService service = unlock()) {
                RealmChange change = changeOf(service, domain);
                out().println("Pinned: " + Tokens.grouped(change.pinned().realmId()));
                out().println("New:    " + Tokens.grouped(change.other().realmId())
                        + (change.byAdministrator() ? " (pinned by your administrator)" : ""));
                fingerprint.confirm(change.other().realmId(), "Has the organisation confirmed the new fingerprint?");
                service.keyring.others.accept(change);
                out().println("Mail to " + change.domain() + " is now encrypted for the new realm.");
            }
        }
    }

    @Command(
            name = "keep",
            description = "Keeps the realm that you have pinned, and ends the reminders of the new one.")
    static final class Keep extends ProfileCommand {
        @Parameters(paramLabel = "DOMAIN")
        private String domain = "";

        @Override
        void run() throws IOException {
            try (MailService service = unlock()) {
                RealmChange change = changeOf(service, domain);
                service.keyring.others.decline(change);
                out().println("Mail to " + change.domain() + " stays encrypted for the realm that you pinned.");
            }
        }
    }

    @Command(name = "remove", description = "Forgets a realm that you have pinned.")
    static final class Remove extends ProfileCommand {
        @Parameters(paramLabel = "DOMAIN|FINGERPRINT")
        private String name = "";

        @Override
        void run() throws IOException {
            try (MailService service = unlock()) {
                String domain = name.contains(".") ? OtherRealms.domainIn(name) : "";
                boolean administered = service.keyring.others.pins().inForce().stream()
                        .anyMatch(pin -> pin.domain().equals(domain) || Tokens.isFingerprint(name, pin.realmId()));
                Realm realm = service.keyring.otherRealms().stream()
                        .filter(held -> held.domains().contains(domain) || Tokens.isFingerprint(name, held.id()))
                        .findFirst()
                        .orElseThrow(() -> new Failure(
                                ErrorCode.NO_REALM,
                                administered
                                        ? "your administrator has pinned that realm, and only they can remove it"
                                        : "no pinned realm has that domain or fingerprint; see: pairmail realms"));
                service.keyring.unpin(realm);
                out().println("Removed the realm of " + String.join(", ", realm.domains()) + ".");
            }
        }
    }
}

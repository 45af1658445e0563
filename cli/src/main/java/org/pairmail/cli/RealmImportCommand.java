package org.pairmail.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Realm;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.RealmChange;
import org.pairmail.engine.vault.RealmOffer;
import org.pairmail.protocol.device.RealmPins;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;
import org.pairmail.support.TrustedCertificates;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Shows a realm's fingerprint and domains, and pins it once you confirm them.")
final class RealmImportCommand extends ProfileCommand {
    @Parameters(paramLabel = "FILE|URL", description = "A realm file, or the other organisation's key server.")
    private String place;

    @Mixin
    private FingerprintOption fingerprint = new FingerprintOption();

    @Option(names = "--replace", description = "Pins it in place of the realm that you have pinned for those domains.")
    private boolean replacing;

    @Option(
            names = "--domain",
            split = ",",
            paramLabel = "NAME",
            description = "Pins it for these domains, instead of those that it names. Repeats.")
    private List<String> domains = new ArrayList<>();

    @Option(names = "--ca", paramLabel = "FILE", description = "A CA certificate to trust besides the system's.")
    private @Nullable Path authority;

    @Override
    void run() throws IOException {
        RealmOffer offer =
                RealmOffer.from(place, authority == null ? "" : TrustedCertificates.read(authority), options());
        out().println("Fingerprint: " + RealmOffer.grouped(offer.realm()));
        Realm realm = domains.isEmpty() ? offer.realm() : offer.realm().withDomains(domains);
        if (realm.domains().isEmpty()) {
            realm = realm.withDomains(List.of(Terminal.ask("The file names no domain. Which is it for? ")
                    .orElseThrow(() -> new Failure(
                            ErrorCode.BAD_REALM, "the realm file names no domain; say which it is for with --domain"))
                    .strip()
                    .split("[\\s,;]+", -1)));
        }
        out().println("Domains:     " + String.join(", ", realm.domains()));
        if (!offer.authenticated()) {
            err().println("No authority vouches for that server, so only the fingerprint shows whose realm this is.");
        }
        try (MailService service = unlock()) {
            List<RealmChange> changes = replacing ? service.keyring.others.changesTo(realm) : List.of();
            if (!replacing) {
                checkReplacesNothing(service.keyring.others.pins(), realm);
                service.keyring.checkPinnable(realm);
            }
            changes.forEach(change -> out().println(
                            "Replaces:    " + Tokens.grouped(change.pinned().realmId()) + " for " + change.domain()));
            fingerprint.confirm(
                    realm.id(), "Has the organisation confirmed this fingerprint, and are those its domains?");
            for (RealmChange change : changes) {
                service.keyring.others.accept(change);
            }
            service.keyring.pin(realm);
        }
        out().println("Pinned. Mail to those domains is encrypted, and their senders can be verified.");
    }

    /** Removing the old realm instead would leave its mail unverified. */
    private static void checkReplacesNothing(RealmPins pins, Realm realm) throws Failure {
        for (String domain : realm.domains()) {
            if (pins.inForce(domain)
                    .filter(pin -> pin.own() && !pin.realmId().equals(realm.id()))
                    .isPresent()) {
                throw new Failure(
                        ErrorCode.REALM_CONFLICT,
                        "you have pinned another realm for " + domain
                                + "; if its organisation confirms this one, add --replace");
            }
        }
    }
}

package org.pairmail.cli;

import java.io.IOException;
import java.util.Optional;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.OtherRealms;
import org.pairmail.engine.vault.RealmOffer;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.support.Tokens;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "find",
        description =
                "Asks a domain for its realm, shows the fingerprint, and pins it for that domain once you confirm.")
final class RealmFindCommand extends ProfileCommand {
    @Parameters(paramLabel = "DOMAIN|ADDRESS", description = "The request goes to https://pairmail.<domain>.")
    private String typed = "";

    @Mixin
    private FingerprintOption fingerprint = new FingerprintOption();

    @Override
    void run() throws IOException {
        String domain = OtherRealms.domainIn(typed);
        try (MailService service = unlock()) {
            service.keyring.learn();
            OtherRealms others = service.keyring.others;
            Optional<DomainPin> administered = others.pins().inForce(domain).filter(pin -> !pin.own());
            if (administered.isPresent()) {
                out().println("Fingerprint: "
                        + Tokens.grouped(administered.get().realmId()));
                fingerprint.checkIfGiven(administered.get().realmId());
                out().println("Your administrator has pinned this realm for " + domain + ".");
                return;
            }
            OtherRealms.Finding found = others.lookUp(domain);
            out().println("Fingerprint: " + RealmOffer.grouped(found.realm()));
            if (found.isPinned()) {
                fingerprint.checkIfGiven(found.realm().id());
                out().println("You have pinned this realm for " + domain + " already.");
            } else if (found.pinned().isPresent()) {
                out().println("Pinned:      "
                        + Tokens.grouped(found.pinned().get().realmId()));
                throw others.changeOf(domain).orElseThrow().asWarning();
            } else {
                pin(service, found);
            }
        }
    }

    private void pin(MailService service, OtherRealms.Finding found) throws IOException {
        service.people
                .known()
                .domains
                .resembledBy(found.domain())
                .ifPresent(known -> err().println("Warning: " + found.domain() + " looks like " + known.domain()
                        + ", but is another domain. A forger can publish a realm too."));
        fingerprint.confirm(found.realm().id(), "Pin this realm for " + found.domain() + "?");
        service.keyring.others.add(found.realm());
        out().println("Pinned. Mail to " + found.domain() + " is encrypted, and its senders can be verified.");
    }
}

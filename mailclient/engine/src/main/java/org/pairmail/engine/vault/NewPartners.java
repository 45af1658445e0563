package org.pairmail.engine.vault;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.protocol.PartnerVerdict;
import org.pairmail.protocol.device.Membership;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Makes outsiders partners of an author's realm, so that mail to them can be encrypted at once. */
public final class NewPartners {
    private final Keyring keyring;
    private final String author;

    public NewPartners(Keyring keyring, String author) {
        this.keyring = keyring;
        this.author = author;
    }

    /** By what the key server last said; it asks nobody. */
    public boolean areAllowed() {
        return membership().isPresent();
    }

    private Optional<Membership> membership() {
        return keyring.holding(author).filter(own -> own.memberStatus().rights().addsPartners());
    }

    /** Adds those for whom no realm speaks, and returns them. If one is refused, those before it stay partners. */
    public List<Address> addAmong(Collection<Address> recipients) throws IOException {
        keyring.learn();
        List<Address> outsiders = new ArrayList<>();
        for (Address recipient : recipients) {
            if (!outsiders.contains(recipient)
                    && new SealingPolicy(keyring, Address.parse(author)).reach(recipient) == SealingPolicy.Reach.NONE) {
                outsiders.add(recipient);
            }
        }
        for (Address outsider : outsiders) {
            add(outsider);
        }
        return outsiders;
    }

    private void add(Address outsider) throws IOException {
        Membership own = keyring.holding(author)
                .orElseThrow(() -> new Failure(
                        ErrorCode.NOT_YOURS,
                        "you have no key for " + author + ", and so cannot add a partner from it"));
        // Where the key server does not answer, this says so. What it said before may be out of date.
        if (!areAllowed()) {
            own.refresh();
        }
        PartnerVerdict verdict = areAllowed()
                ? PartnerVerdict.parse(own.ask(
                        client -> client.request("POST", PartnerVerdict.PATH, Map.of("address", outsider.toString()))))
                : PartnerVerdict.NOT_ALLOWED;
        verdict.check(outsider);
        own.refresh();
    }
}

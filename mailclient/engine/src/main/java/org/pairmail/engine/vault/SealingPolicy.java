package org.pairmail.engine.vault;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Sealer;
import org.pairmail.core.keywords.Keyword;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Labels;
import org.pairmail.plugin.MailSealer;
import org.pairmail.plugin.SealedMail;
import org.pairmail.protocol.device.Membership;
import org.pairmail.support.Failure;

/** Decides how one of the user's addresses seals mail, and to whom it can. */
public final class SealingPolicy {
    private final Keyring keyring;
    private final Address from;

    /** What a recipient would get. */
    public enum Reach {
        VERIFIED,
        /** Encrypted for another organisation, with a proof for readers who have pinned the sender's realm. */
        PROVEN,
        /** Encrypted, but from an address with no key or with a partner's, which the reader cannot verify. */
        GUEST,
        NONE
    }

    public SealingPolicy(Keyring keyring, Address from) {
        this.keyring = keyring;
        this.from = from;
    }

    /** By what is known here; it asks no server. */
    public Reach reach(Address recipient) throws PairmailException {
        Optional<Membership> own = keyring.holding(from.toString());
        if (own.isPresent() && own.get().realm().speaksFor(recipient)) {
            return Reach.VERIFIED;
        }
        if (keyring.realmsFor(List.of(recipient)).stream().noneMatch(realm -> realm.speaksFor(recipient))) {
            return Reach.NONE;
        }
        return own.isPresent() && own.get().realm().domains().contains(from.domain()) ? Reach.PROVEN : Reach.GUEST;
    }

    /** As a member within the address's own realm, if it has one, and otherwise as a guest. */
    public SealedMail seal(MimeMessage message, Draft draft, List<Address> recipients)
            throws IOException, MessagingException {
        try {
            return sealer(draft, recipients).seal(message);
        } catch (PairmailException refusal) {
            if (refusal.outcome() != Outcome.OUTSIDE_REALM) {
                throw refusal;
            }
        }
        keyring.learn();
        for (Address recipient : recipients) {
            keyring.checkUndisputed(recipient);
        }
        return sealer(draft, recipients).seal(message);
    }

    private MailSealer sealer(Draft draft, List<Address> recipients) throws IOException {
        Optional<Membership> own = keyring.holding(from.toString());
        Sealer sealer = own.isPresent()
                ? own.get().sealer(from)
                : Sealer.asGuest(first().realm()).withClock(keyring.clock());
        MailSealer untagged =
                MailSealer.using(keyring.sealers.apply(sealer)).withOtherRealms(keyring.realmsFor(recipients));
        return own.isPresent() ? tagging(untagged, draft, recipients, own.get(), sealer.period()) : untagged;
    }

    private MailSealer tagging(
            MailSealer untagged, Draft draft, List<Address> recipients, Membership membership, long period)
            throws IOException {
        boolean labelled = !draft.labels().isBlank();
        List<Keyword> words = Labels.keywordsOf(draft);
        if (labelled) {
            membership.refreshNowAndThen();
        }
        if (membership.memberStatus().gateway().isEmpty()) {
            return untagged;
        }
        KeywordDirectory directory = keyring.keywordDirectory(membership);
        directory.refresh(labelled);
        MailSealer sealer = untagged;
        for (Address recipient : recipients) {
            Optional<PublishedKey> published = directory.keyOf(recipient);
            if (published.isPresent() && published.get().isPrivate()) {
                byte[] shared = membership
                        .key(from.toString(), period)
                        .keywordPairKey(from, Address.parse(published.get().address()), period);
                sealer = sealer.withTags(
                        recipient,
                        published.get().key(),
                        words.stream().map(word -> word.under(shared)).toList());
            } else if (published.isPresent()) {
                sealer = sealer.withTags(recipient, published.get().key(), words);
            }
        }
        return sealer;
    }

    /** A guest of the recipient's realm, whichever that is. It asks no server, and uses no helper. */
    public Sealer guestFor(Address recipient) throws IOException {
        return Sealer.asGuest(keyring.realmsFor(List.of(recipient)).stream()
                        .filter(realm -> realm.speaksFor(recipient))
                        .findFirst()
                        .orElseThrow(() -> new PairmailException(
                                Outcome.OUTSIDE_REALM, "no realm that you know speaks for " + recipient)))
                .withClock(keyring.clock());
    }

    /** The address to which drafts and sent copies are sealed: the sender's, or if that has no key, the profile's first. */
    public String draftOwner() throws Failure {
        return keyring.holding(from.toString()).isPresent() ? from.toString() : first().address();
    }

    /** Sealed for the {@link #draftOwner} alone. */
    public SealedMail.Delivery ownCopy(MimeMessage message) throws IOException, MessagingException {
        Sealer sealer = keyring.holding(draftOwner()).orElseThrow().sealer(Address.parse(draftOwner()));
        return MailSealer.using(sealer).ownCopy(message);
    }

    private Membership first() throws Failure {
        return keyring.memberships().stream().findFirst().orElseThrow(Keyring::notEnrolled);
    }
}

package org.pairmail.plugin;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.Realm;
import org.pairmail.core.Receipt;
import org.pairmail.core.SenderProof;
import org.pairmail.mime.MailHeaders;
import org.pairmail.protocol.KeySchedule;

/** The rules by which one opened mail's sender is verified: section 6 of the format, and the reading of sender proofs. */
final class SenderCheck {
    private final Receipt receipt;
    private final Optional<MailHeaders> inner;
    private final Optional<Instant> arrival;
    private final KnownRealms known;

    /**
     * What the rules have found.
     *
     * @param doubt empty for a verified sender
     * @param vouching the other realm, if its proof verifies the sender
     */
    record Finding(SenderStatus status, Optional<String> doubt, Optional<SenderProof> proof, Optional<Realm> vouching) {
        static Finding guest(String why, Optional<SenderProof> proof) {
            return new Finding(SenderStatus.GUEST, Optional.of(why), proof, Optional.empty());
        }

        static Finding unverified(String why, Optional<SenderProof> proof) {
            return new Finding(SenderStatus.UNVERIFIED, Optional.of(why), proof, Optional.empty());
        }

        static Finding verified(Optional<SenderProof> proof, Optional<Realm> vouching) {
            return new Finding(SenderStatus.VERIFIED, Optional.empty(), proof, vouching);
        }
    }

    SenderCheck(Receipt receipt, Optional<MailHeaders> inner, Optional<Instant> arrival, KnownRealms known) {
        this.receipt = receipt;
        this.inner = inner;
        this.arrival = arrival;
        this.known = known;
    }

    Finding run() {
        return receipt.sender().map(this::ofMember).orElseGet(this::ofGuest);
    }

    private Finding ofMember(Address sender) {
        if (!receipt.realm().speaksFor(sender)) {
            return Finding.unverified(
                    "it was sealed as " + sender + ", for whom the realm does not speak", Optional.empty());
        }
        return doubtAboutAuthor(sender)
                .or(() -> doubtAboutKey(sender, receipt.realm(), receipt.period()))
                .or(() -> doubtAboutLeft(receipt.realm()))
                .map(doubt -> Finding.unverified(doubt, Optional.empty()))
                .orElseGet(() -> Finding.verified(Optional.empty(), Optional.empty()));
    }

    private Finding ofGuest() {
        List<String> fields = inner.stream()
                .flatMap(headers -> headers.values(SenderProof.FIELD))
                .limit(2)
                .toList();
        if (fields.isEmpty()) {
            return Finding.guest("it was sealed without a key, which anyone can do", Optional.empty());
        }
        if (fields.size() > 1) {
            return Finding.unverified("it has more than one proof of its sender", Optional.empty());
        }
        return SenderProof.parse(fields.get(0))
                .map(this::ofProof)
                .orElseGet(() -> Finding.unverified("the proof of its sender cannot be read", Optional.empty()));
    }

    private Finding ofProof(SenderProof proof) {
        Optional<SenderProof> found = Optional.of(proof);
        if (proof.realmId().equals(receipt.realm().id())) {
            return Finding.unverified("the proof of its sender names your own realm, whose members need none", found);
        }
        List<KnownRealms.Pin> pins = known.pinsOf(proof.realmId());
        if (pins.isEmpty()) {
            return Finding.guest(
                    "its sender names an organisation that you have not pinned, so it could be from anyone", found);
        }
        if (proof.sender().isEmpty()) {
            return Finding.unverified("the proof of its sender cannot be read", found);
        }
        Address sender = proof.sender().get();
        // A realm may have been replaced for one of its domains, and not for another.
        Optional<KnownRealms.Pin> pin = pins.stream()
                // A fingerprint does not cover a file's partner lines, which could name anyone.
                .filter(each -> each.realm().withPartners(List.of()).speaksFor(sender))
                .max(Comparator.comparing(each -> each.replaced().orElse(Instant.MAX)));
        if (pin.isEmpty()) {
            return Finding.unverified(
                    "it was sealed as " + sender + " in another organisation, which does not speak for that address",
                    found);
        }
        Realm realm = pin.get().realm();
        // No other doubt may name the sender before the proof has shown who that is.
        if (!proof.holdsFor(receipt, realm)) {
            return Finding.unverified("the proof of its sender is false, or was made for another mail", found);
        }
        return doubtAboutAuthor(sender)
                .or(() -> doubtAboutKey(sender, realm, proof.period()))
                .or(this::doubtAboutEnvelope)
                .or(() -> doubtAboutReplaced(pin.get(), sender))
                .or(() -> doubtAboutLeft(realm))
                .or(() -> doubtAboutLeft(receipt.realm()))
                .map(doubt -> Finding.unverified(doubt, found))
                .orElseGet(() -> Finding.verified(found, Optional.of(realm)));
    }

    private Optional<String> doubtAboutAuthor(Address sender) {
        Optional<Address> author = inner.flatMap(MailHeaders::soleAuthor);
        return author.equals(Optional.of(sender))
                ? Optional.empty()
                : Optional.of("it was sealed by " + sender
                        + (author.isPresent() ? ", but its From line says otherwise" : ", but names no single author"));
    }

    private Optional<String> doubtAboutKey(Address sender, Realm realm, long period) {
        return arrivedLongAfter(realm.periodStart(period + 1))
                ? Optional.of(
                        "it was sealed with the key of " + sender + " for " + realm.describePeriod(period)
                                + ", which had run out over 7 days before the mail arrived; the key may be stolen, or the sender's clock slow")
                : Optional.empty();
    }

    /** Whoever has the recipient's old key can put another text under an old header, and keep its proof. */
    private Optional<String> doubtAboutEnvelope() {
        return arrivedLongAfter(receipt.realm().periodStart(receipt.period() + 1))
                ? Optional.of(
                        "it was sealed for your key of " + receipt.realm().describePeriod(receipt.period())
                                + ", which had run out over 7 days before the mail arrived; that key may be stolen, or the sender's clock slow")
                : Optional.empty();
    }

    private Optional<String> doubtAboutReplaced(KnownRealms.Pin pin, Address sender) {
        return pin.replaced()
                .filter(this::mayHaveArrivedLongAfter)
                .map(time -> "its proof is from the realm that " + sender.domain() + " had until "
                        + LocalDate.ofInstant(time, ZoneOffset.UTC)
                        + (arrival.isPresent()
                                ? ", and it arrived over 7 days after that; that realm's secret may be stolen, or the sender has not moved yet"
                                : ", and nothing shows when it arrived"));
    }

    private Optional<String> doubtAboutLeft(Realm realm) {
        return known.left(realm.id())
                .filter(this::mayHaveArrivedLongAfter)
                .map(time ->
                        "it was sealed under the realm that you left on " + LocalDate.ofInstant(time, ZoneOffset.UTC)
                                + (arrival.isPresent()
                                        ? ", and arrived over 7 days after that"
                                        : ", and nothing shows when it arrived")
                                + "; that realm's secret may be stolen, or the sender has not moved yet");
    }

    private boolean mayHaveArrivedLongAfter(Instant end) {
        return arrival.isEmpty() || arrivedLongAfter(end);
    }

    private boolean arrivedLongAfter(Instant end) {
        return arrival.filter(time -> time.minus(KeySchedule.GRACE).isAfter(end))
                .isPresent();
    }
}

package org.pairmail.cli;

import java.util.Locale;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.Receipt;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.plugin.SenderStatus;

/** A sender's status, in words for the terminal. */
final class Statuses {
    static final String PASSED_ON = "It arrived under another sender's name, so someone may have passed it on.";
    private static final String GUEST = "Sealed by a guest, who could be anyone.";

    private Statuses() {}

    /** For a bare envelope, which need not hold a mail. */
    static String ofEnvelope(Receipt receipt) {
        return receipt.sender()
                .map(sender -> sealedBy(sender, receipt)
                        + (receipt.realm().speaksFor(sender)
                                ? ""
                                : " Unverified: the realm does not speak for that address."))
                .orElse(GUEST);
    }

    /** For a mail whose time of arrival is unknown. */
    static String ofMail(OpenedMail mail) {
        String status = mail.receipt()
                .sender()
                .map(sender -> sealedBy(sender, mail.receipt())
                        + mail.doubt()
                                .map(doubt -> " Unverified: " + doubt + ".")
                                .orElse(""))
                .orElseGet(() -> mail.senderStatus() == SenderStatus.UNVERIFIED
                        ? GUEST + " Unverified: " + mail.doubt().orElseThrow() + "."
                        : GUEST
                                + (mail.proof().isPresent()
                                        ? " To check its sender proof, use: pairmail show --realm FILE"
                                        : ""));
        return mail.outerFromDiffers() ? status + " " + PASSED_ON : status;
    }

    /** Where another organisation vouches for the sender. */
    static Optional<String> periodOfProof(OpenedMail mail) {
        return mail.vouchingRealm()
                .map(realm -> realm.describePeriod(mail.proof().orElseThrow().period()));
    }

    static String of(Protection protection) {
        return SafeText.line(
                label(protection.level()) + (protection.detail().isEmpty() ? "" : ": " + protection.detail()));
    }

    static String label(Protection.Level level) {
        return level.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String sealedBy(Address sender, Receipt receipt) {
        return "Sealed by " + sender + " in " + receipt.realm().describePeriod(receipt.period()) + ".";
    }
}

package org.pairmail.engine.mail;

import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.engine.mail.content.MailContent;
import org.pairmail.engine.mail.content.OtherEncryption;
import org.pairmail.mime.MailHeaders;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.plugin.SenderStatus;
import org.pairmail.protocol.mix.PacketTransfer;

/** What a reader may believe of a mail. {@code detail} is a phrase in lower case, or empty. */
public record Protection(Level level, String detail) {
    public enum Level {
        /** By the reader's own realm: a colleague, or an invited partner. */
        VERIFIED,
        /** By a sender proof, for which another organisation vouches. */
        VERIFIED_EXTERNAL,
        UNVERIFIED,
        GUEST,
        /** From a guest who gives no address, as through a cascade. */
        ANONYMOUS,
        NOT_ENCRYPTED,
        /** Encrypted, but not for Pairmail to open. */
        OPENPGP,
        SMIME,
        /** It may be sealed or not; only the outer headers are shown. */
        UNREADABLE;

        /** Whether the From address can be believed, whoever vouches for it. */
        public boolean isVerified() {
            return this == VERIFIED || this == VERIFIED_EXTERNAL;
        }
    }

    /** Of a mail that has no envelope. */
    static Protection of(MailContent content) {
        return content.otherEncryption()
                .map(kind -> new Protection(
                        kind == OtherEncryption.OPENPGP ? Level.OPENPGP : Level.SMIME,
                        "it needs a program that has your " + (kind == OtherEncryption.OPENPGP ? "OpenPGP" : "S/MIME")
                                + " key. Whatever can be read here was not encrypted, and the sender could be anyone"))
                .orElseGet(() -> new Protection(Level.NOT_ENCRYPTED, ""));
    }

    static Protection of(OpenedMail opened, MailHeaders inner) {
        if (opened.senderStatus() == SenderStatus.GUEST
                && opened.proof().isEmpty()
                && inner.soleAuthor().map(Address::toString).equals(Optional.of(PacketTransfer.AUTHOR))) {
            return new Protection(Level.ANONYMOUS, "anyone could have written it, and it cannot be answered");
        }
        Level level = switch (opened.senderStatus()) {
            case VERIFIED -> opened.vouchingRealm().isPresent() ? Level.VERIFIED_EXTERNAL : Level.VERIFIED;
            case UNVERIFIED -> Level.UNVERIFIED;
            case GUEST -> Level.GUEST;
        };
        return new Protection(level, opened.doubt().orElseGet(() -> vouchedFor(opened)));
    }

    private static String vouchedFor(OpenedMail opened) {
        Address sender = opened.verifiedSender().orElseThrow();
        return "it was sealed by " + sender
                + organisationOf(opened)
                        .map(name -> ", for whom the organisation " + name + " vouches")
                        .orElse(
                                opened.receipt().realm().partners().contains(sender)
                                        ? ", a partner whom your organisation has invited"
                                        : "");
    }

    /** A realm has no name that anybody has checked, so it goes by a domain that it is pinned for. */
    static Optional<String> organisationOf(OpenedMail opened) {
        return opened.vouchingRealm().map(realm -> {
            String domain = opened.verifiedSender().orElseThrow().domain();
            return realm.domains().contains(domain)
                    ? domain
                    : realm.domains().stream().findFirst().orElse(domain);
        });
    }
}

package org.pairmail.engine.uploading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetHeaders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.Sealer;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.SealingPolicy;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.NonClosingOutputStream;
import org.pairmail.mime.ProofFields;
import org.pairmail.support.Failure;

/** Seals a mail for one of the user's own addresses alone. */
final class OwnerSealer {

    /** The same as outside any sealed mail. */
    private static final String[] VISIBLE_HEADERS = {"From", "To", "Cc", "Date", "Message-ID"};

    private final Address owner;
    private final Sealer sealer;

    private OwnerSealer(Address owner, Sealer sealer) {
        this.owner = owner;
        this.sealer = sealer;
    }

    /** With the author's key, if the user has it. Fails unless this device has today's key, as when it has been revoked. */
    static OwnerSealer asMember(ProfileContext context, String account, Optional<Address> author) throws IOException {
        Keyring keyring = context.keyring;
        Address from = author.filter(named -> keyring.holding(named.toString()).isPresent())
                .orElse(Address.parse(account));
        Address owner = Address.parse(new SealingPolicy(keyring, from).draftOwner());
        return new OwnerSealer(
                owner,
                keyring.holding(owner.toString())
                        .orElseThrow(Keyring::notEnrolled)
                        .sealer(owner));
    }

    /** Fails in the same way, since the user could not open the result. */
    static OwnerSealer asGuest(ProfileContext context, String account) throws IOException {
        OwnerSealer member = asMember(context, account, Optional.empty());
        return new OwnerSealer(member.owner, member.sealer.asGuestOf(member.sealer.realm()));
    }

    /** The mail goes inside byte for byte, but for a sender proof, where {@code MailSealer} would take out its Bcc and give it a date. */
    void seal(byte[] mail, OutputStream out) throws IOException {
        try {
            InternetHeaders headers = new InternetHeaders(new ByteArrayInputStream(mail));
            for (String line : Collections.list(headers.getMatchingHeaderLines(VISIBLE_HEADERS))) {
                out.write((line + "\r\n").getBytes(ISO_8859_1));
            }
        } catch (MessagingException e) {
            throw Failure.of(e);
        }
        out.write(Envelopes.BEFORE.getBytes(US_ASCII));
        try (OutputStream base64 = Base64.getMimeEncoder().wrap(new NonClosingOutputStream(out))) {
            sealer.seal(
                    ProofFields.removedFrom(new ByteArrayInputStream(mail))
                            .orElseGet(() -> new ByteArrayInputStream(mail)),
                    base64,
                    List.of(owner));
        }
        out.write(Envelopes.AFTER.getBytes(US_ASCII));
    }
}

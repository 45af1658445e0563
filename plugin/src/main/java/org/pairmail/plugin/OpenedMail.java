package org.pairmail.plugin;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.pairmail.core.Address;
import org.pairmail.core.Realm;
import org.pairmail.core.Receipt;
import org.pairmail.core.SenderProof;
import org.pairmail.mime.MailHeaders;

/** The inner message of a sealed mail. It holds nothing of the outer mail, which anyone could have written. */
public final class OpenedMail {

    private final Supplier<InputStream> content;
    private final Receipt receipt;
    private final Optional<MailHeaders> inner;
    private final Optional<Instant> arrival;
    private final SenderCheck.Finding sender;
    private final boolean outerFromDiffers;

    OpenedMail(
            Supplier<InputStream> content,
            Optional<MailHeaders> inner,
            Receipt receipt,
            Optional<MailHeaders> outer,
            Optional<Instant> arrival,
            KnownRealms known) {
        this.content = content;
        this.receipt = receipt;
        this.inner = inner;
        this.arrival = arrival;
        sender = new SenderCheck(receipt, inner, arrival, known).run();
        outerFromDiffers = outer.isPresent() && !outer.map(OpenedMail::authors).equals(inner.map(OpenedMail::authors));
    }

    OpenedMail(OpenedMail opened, KnownRealms known) {
        content = opened.content;
        receipt = opened.receipt;
        inner = opened.inner;
        arrival = opened.arrival;
        sender = new SenderCheck(receipt, inner, arrival, known).run();
        outerFromDiffers = opened.outerFromDiffers;
    }

    private static List<String> authors(MailHeaders headers) {
        return headers.mailboxes("From").stream()
                .map(mailbox -> mailbox.canonical().map(Address::toString).orElse(mailbox.address()))
                .toList();
    }

    /** The inner message, byte for byte as it was sealed. */
    public InputStream content() {
        return content.get();
    }

    public MimeMessage message(Session session) throws MessagingException {
        return new MimeMessage(session, content());
    }

    public Receipt receipt() {
        return receipt;
    }

    public SenderStatus senderStatus() {
        return sender.status();
    }

    /** The From address, if it is verified. Unlike {@link Receipt#sender}, it also names a sender in another organisation. */
    public Optional<Address> verifiedSender() {
        return sender.doubt().isPresent()
                ? Optional.empty()
                : receipt.sender().or(() -> proof().flatMap(SenderProof::sender));
    }

    /** The pinned realm of another organisation, if that is what verifies the sender. Empty for a member of the reader's realm. */
    public Optional<Realm> vouchingRealm() {
        return sender.vouching();
    }

    /** The one readable proof in a guest's envelope, true or not. With the status {@code GUEST}, its realm is not pinned. */
    public Optional<SenderProof> proof() {
        return sender.proof();
    }

    /** Why the sender is not verified, in words to show; empty when it is. */
    public Optional<String> doubt() {
        return sender.doubt();
    }

    /** Whether the mail arrived under another From than it has inside, as when someone passed it on. */
    public boolean outerFromDiffers() {
        return outerFromDiffers;
    }
}

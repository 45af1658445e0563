package org.pairmail.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Opener;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Receipt;
import org.pairmail.mime.BufferStream;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.MailHeaders;
import org.pairmail.mime.MailSize;
import org.pairmail.mime.MimeNode;
import org.pairmail.mime.Spool;

/** Opens sealed mails, which it holds in memory. It is immutable, and safe to share between threads. */
public final class MailOpener {
    /** Each costs a pairing, and a stranger can fit thousands into one mail. */
    private static final int MAX_ENVELOPES = 32;

    private final Opener opener;
    private final int maxBytes;

    private final KnownRealms known;

    private MailOpener(Opener opener, int maxBytes, KnownRealms known) {
        this.known = known;
        this.opener = opener;
        this.maxBytes = maxBytes;
    }

    public static MailOpener using(Opener opener) {
        return new MailOpener(opener, MailSize.DEFAULT_LIMIT, KnownRealms.NONE);
    }

    /** Replaces the limit of 256 MiB on one mail. */
    public MailOpener withSizeLimit(int bytes) {
        return new MailOpener(opener, bytes, known);
    }

    /**
     * For a realm that the reader left at that time, as after its master secret was stolen. Its mail still opens, but is verified
     * only if it is known to have arrived no later than 7 days after that.
     */
    public MailOpener withFormerRealm(String realmId, Instant left) {
        return new MailOpener(opener, maxBytes, known.leaving(realmId, left));
    }

    /**
     * Also pins these realms of other organisations, whose sender proofs then count. Each is believed for its
     * {@linkplain Realm#domains domains}, or for every address if it has none, but never for its partners. A fingerprint covers neither, so check the domains.
     * Keep the instances, which remember their senders.
     */
    public MailOpener withOtherRealms(List<Realm> realms) {
        return new MailOpener(opener, maxBytes, known.pinning(realms, Optional.empty()));
    }

    /**
     * Also pins a realm that another organisation had until that time. It verifies only mail that is known to have arrived no later
     * than 7 days after that.
     */
    public MailOpener withReplacedRealm(Realm realm, Instant replaced) {
        return new MailOpener(opener, maxBytes, known.pinning(List.of(realm), Optional.of(replaced)));
    }

    /**
     * Opens a mail, or a bare envelope, whose time of arrival is not known. The key's age then goes unchecked,
     * so show {@link Realm#describePeriod} beside a verified sender.
     *
     * @throws PairmailException {@code NOT_PAIRMAIL} for a mail that carries no envelope, {@code TOO_LARGE}, or
     *     the reason why no envelope opened
     */
    public OpenedMail openWithUnknownArrival(InputStream mail) throws IOException {
        return open(mail, Optional.empty());
    }

    /** Opens a mail that the mail server received at {@code arrival}. Never pass the Date header for that. */
    public OpenedMail open(InputStream mail, Instant arrival) throws IOException {
        return open(mail, Optional.of(arrival));
    }

    /** Judges an opened mail's sender by this opener's realms, as after the one that its proof names has been pinned. */
    public OpenedMail checkAgain(OpenedMail opened) {
        return new OpenedMail(opened, known);
    }

    private OpenedMail open(InputStream mail, Optional<Instant> arrival) throws IOException {
        ByteBuffer bytes = BufferStream.rest(mail, maxBytes);
        if (Envelopes.beginsAsEnvelope(BufferStream.of(bytes))) {
            return openEnvelope(BufferStream.of(bytes), bytes.limit(), bytes.hasArray(), Optional.empty(), arrival);
        }
        MimeNode outer = MimeNode.parse(bytes);
        MailHeaders outerHeaders = outer.headers();
        PairmailException refusal = null;
        int tried = 0;
        for (MimeNode part : Envelopes.in(outer)) {
            if (++tried > MAX_ENVELOPES) {
                throw new PairmailException(
                        Outcome.TOO_LARGE, "the mail holds more than the limit of 32 envelopes that do not open");
            }
            try {
                return openEnvelope(
                        part.content(), part.sizeBound(), bytes.hasArray(), Optional.of(outerHeaders), arrival);
            } catch (PairmailException e) {
                // A key that can be fetched is the most useful thing to report.
                if (refusal == null
                        || (refusal.missingPeriod().isEmpty()
                                && e.missingPeriod().isPresent())) {
                    refusal = e;
                }
            }
        }
        throw refusal != null
                ? refusal
                : new PairmailException(
                        Outcome.NOT_PAIRMAIL, "this is neither a Pairmail envelope nor a mail that carries one");
    }

    /** A mail that was too large for the heap as it came does not go there when it is opened. */
    private OpenedMail openEnvelope(
            InputStream envelope,
            int sizeBound,
            boolean inMemory,
            Optional<MailHeaders> outer,
            Optional<Instant> arrival)
            throws IOException {
        if (inMemory) {
            BufferStream.Sink plaintext = new BufferStream.Sink(sizeBound);
            Receipt receipt = opener.open(envelope, plaintext);
            ByteBuffer bytes = plaintext.bytes();
            return new OpenedMail(
                    () -> new BufferStream(bytes), MailHeaders.ifWithinLimit(bytes), receipt, outer, arrival, known);
        }
        Spool plaintext = new Spool();
        Receipt receipt = opener.open(envelope, plaintext);
        return new OpenedMail(plaintext::read, MailHeaders.atStartOf(plaintext.read()), receipt, outer, arrival, known);
    }
}

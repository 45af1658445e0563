package org.pairmail.engine.uploading;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.pairmail.core.Realm;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.MimeNode;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.protocol.KeySchedule;
import org.pairmail.protocol.device.Membership;

/** The time of arrival that a mail may be given if it is uploaded with an envelope from elsewhere. */
final class SealedArrivals {

    /** Of an envelope, enough to tell its kind. */
    private static final int START_BYTES = 128;

    private SealedArrivals() {}

    static Instant of(ProfileContext context, byte[] mail, Instant claimed) throws IOException {
        List<Realm> realms = new ArrayList<>();
        for (Membership membership : context.keyring.memberships()) {
            realms.add(membership.realm());
        }
        Instant safe = earliest(Envelopes.labelsIn(ByteBuffer.wrap(mail)), realms, claimed, context.now());
        List<MimeNode> envelopes = Envelopes.in(MimeNode.parse(ByteBuffer.wrap(mail)));
        if (!hasGuest(mail, envelopes)) {
            return safe;
        }
        // A guest's envelope may hold a sender proof, whose key and realm have an age of their own.
        Optional<OpenedMail> today = envelopes.size() == 1 ? asIfArrivingNow(context, mail) : Optional.empty();
        if (today.filter(opened ->
                        opened.proof().isEmpty() || opened.verifiedSender().isPresent())
                .isPresent()) {
            return claimed;
        }
        return envelopes.size() == 1 && !safe.equals(claimed) ? safe : context.now();
    }

    /**
     * Every reader judges a sender's key by the arrival on the server, and whoever supplied the mail chose {@code claimed}. So a mail
     * whose key has run out by now arrives no earlier than the first second at which it no longer verifies.
     */
    private static Instant earliest(Set<Envelopes.Label> labels, List<Realm> realms, Instant claimed, Instant now) {
        return labels.stream()
                .flatMap(label -> realms.stream()
                        .filter(realm -> realm.id().equals(label.realmId()))
                        .findFirst()
                        .map(realm -> Optional.of(realm.periodStart(label.period() + 1))
                                .filter(end -> now.minus(KeySchedule.GRACE).isAfter(end))
                                .map(end -> end.plus(KeySchedule.GRACE).plusSeconds(1)))
                        // The periods of an unknown realm cannot be told, and another device may know it.
                        .orElse(Optional.of(now))
                        .stream())
                .reduce(claimed, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    private static boolean hasGuest(byte[] mail, List<MimeNode> envelopes) throws IOException {
        boolean found = Envelopes.isFromAGuest(ByteBuffer.wrap(mail));
        for (MimeNode envelope : envelopes) {
            found |= Envelopes.isFromAGuest(ByteBuffer.wrap(envelope.content().readNBytes(START_BYTES)));
        }
        return found;
    }

    private static Optional<OpenedMail> asIfArrivingNow(ProfileContext context, byte[] mail) {
        try {
            return Optional.of(context.keyring.open(mail, context.now()));
        } catch (IOException doesNotOpenHere) {
            return Optional.empty();
        }
    }
}

package org.pairmail.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.delegation.Delegator;
import org.pairmail.core.group.Lazy;
import org.pairmail.core.group.RealmGroup;
import org.pairmail.core.pairing.CurveParameters;
import org.pairmail.core.pairing.G1;
import org.pairmail.core.pairing.PreparedPoint;
import org.pairmail.core.pairing.Scalar;

/** Seals envelopes, as a member of a realm or as a guest. */
public final class Sealer {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Realm realm;
    private final @Nullable MemberKey member;
    private final boolean ownSlot;
    private final Clock clock;
    private final SecureRandom random;

    private final @Nullable Delegation delegation;

    /** The member of another realm whose proof a guest's envelope carries. */
    private final @Nullable MemberKey prover;

    private Sealer(
            Realm realm,
            @Nullable MemberKey member,
            boolean ownSlot,
            Clock clock,
            SecureRandom random,
            @Nullable Delegation delegation,
            @Nullable MemberKey prover) {
        this.prover = prover;
        this.delegation = delegation;
        this.realm = realm;
        this.member = member;
        this.ownSlot = ownSlot;
        this.clock = clock;
        this.random = random;
    }

    /** Recipients can be sure of the sender, who can open the envelope too. */
    public static Sealer from(MemberKey sender) {
        return new Sealer(sender.realm(), sender, true, Clock.systemUTC(), RANDOM, null, null);
    }

    /** Needs no key. Recipients learn nothing of the sender, who cannot open the envelope again. */
    public static Sealer asGuest(Realm realm) {
        return new Sealer(realm, null, false, Clock.systemUTC(), RANDOM, null, null);
    }

    /** A guest of another realm, by the same clock. */
    public Sealer asGuestOf(Realm other) {
        return new Sealer(other, null, false, clock, random, delegation, null);
    }

    /**
     * As {@link #asGuestOf}, but each plaintext gets the header field with a {@link SenderProof} put before it. So it must be a mail
     * that has no such field; {@code MailSealer} sees to that.
     *
     * @throws IllegalStateException for a guest, who has nothing to prove
     * @throws IllegalArgumentException for the member's own realm
     */
    public Sealer provingSenderTo(Realm other) {
        if (member == null) {
            throw new IllegalStateException("a guest has no key to make a proof with");
        }
        if (other.id().equals(realm.id())) {
            throw new IllegalArgumentException("a proof is for another realm than the sender's");
        }
        return new Sealer(other, null, false, clock, random, delegation, member);
    }

    /** The sender gets no slot, unless it is named as a recipient. */
    public Sealer withoutOwnSlot() {
        return new Sealer(realm, member, false, clock, random, delegation, prover);
    }

    /** The clock decides the key period. */
    public Sealer withClock(Clock other) {
        return new Sealer(realm, member, ownSlot, other, random, delegation, prover);
    }

    /**
     * New recipients' pairings go to a helper, which makes no difference to the envelope. If the helper cheats or does not
     * answer, {@code report} is told, and the work is done here.
     */
    public Sealer withHelper(PairingHelper helper, Consumer<IOException> report) {
        return new Sealer(realm, member, ownSlot, clock, random, new Delegation(helper, report), prover);
    }

    /** Not public: an {@code r} or {@code K} that is used twice gives the plaintext away. */
    Sealer withRandom(SecureRandom other) {
        return new Sealer(realm, member, ownSlot, clock, other, delegation, prover);
    }

    public Realm realm() {
        return realm;
    }

    /** The key period that it would seal in now. */
    public long period() {
        return realm.periodAt(clock.instant());
    }

    /** The member who seals, or empty for a guest. */
    public Optional<Address> sender() {
        return Optional.ofNullable(member).map(MemberKey::address);
    }

    /**
     * Refuses now what {@link #seal} would refuse for these recipients, at no cost in pairings.
     *
     * @throws PairmailException {@code OUTSIDE_REALM}, {@code MISSING_PERIOD_KEY} or {@code TOO_LARGE}
     */
    public void check(Collection<Address> recipients) throws PairmailException {
        slotsFor(recipients, period());
        if (prover != null) {
            currentKeyOf(prover);
        }
    }

    /**
     * Seals all of {@code plaintext}, in constant memory. An address that repeats gets one slot. If either
     * stream fails, what has been written so far does not open.
     *
     * @throws PairmailException as {@link #check} does, before anything is written
     * @throws IllegalArgumentException if nobody would get a slot
     */
    public void seal(InputStream plaintext, OutputStream envelope, Collection<Address> recipients) throws IOException {
        long period = period();
        List<Address> slots = slotsFor(recipients, period);
        EnvelopeWriter writer = member == null ? guestWriter(period, slots) : memberWriter(member, period, slots);
        if (prover == null) {
            writer.write(plaintext, envelope);
            return;
        }
        SenderProof proof = SenderProof.make(prover, currentKeyOf(prover), writer.headerHash(), random);
        // A SequenceInputStream would close the caller's stream.
        byte[] field = proof.field();
        PushbackInputStream proven = new PushbackInputStream(plaintext, field.length);
        proven.unread(field);
        writer.write(proven, envelope);
    }

    private PeriodKey currentKeyOf(MemberKey key) throws PairmailException {
        return key.keyOf(key.realm().periodAt(clock.instant()));
    }

    private List<Address> slotsFor(Collection<Address> recipients, long period) throws PairmailException {
        Set<Address> slots = new LinkedHashSet<>(recipients);
        for (Address recipient : slots) {
            if (!realm.speaksFor(recipient)) {
                throw new PairmailException(
                        Outcome.OUTSIDE_REALM,
                        "mail to " + recipient + " cannot be encrypted: the realm speaks only for "
                                + String.join(", ", realm.domains()));
            }
        }
        if (member != null && !member.periods().contains(period)) {
            throw PairmailException.missingKey(realm, period);
        }
        if (member != null && ownSlot) {
            slots.add(member.address());
        }
        if (slots.isEmpty()) {
            throw new IllegalArgumentException("an envelope needs a recipient");
        }
        if (slots.size() > Header.MAX_SLOTS) {
            throw new PairmailException(
                    Outcome.TOO_LARGE,
                    "an envelope has a limit of 2,048 recipients, the sender included; split the list");
        }
        return List.copyOf(slots);
    }

    private EnvelopeWriter memberWriter(MemberKey sender, long period, List<Address> slots) throws PairmailException {
        PeriodKey key = sender.keyOf(period);
        List<byte[]> pairKeys = new ArrayList<>();
        List<Address> strangers = new ArrayList<>();
        for (Address recipient : slots) {
            PairCache.Pair known = sender.knownPair(period, recipient);
            if (known == null) {
                strangers.add(recipient);
            } else {
                pairKeys.add(known.toPeer);
            }
        }
        delegated(key.delegator::get, strangers, period)
                .forEach((recipient, shared) -> sender.remember(period, recipient, shared));
        pairKeys.addAll(onAllCores(strangers, recipient -> sender.pairWith(key, recipient).toPeer));
        return new EnvelopeWriter(Origin.member(realm, period, sender.address()), pairKeys, random);
    }

    private EnvelopeWriter guestWriter(long period, List<Address> slots) {
        RealmGroup group = realm.group;
        CurveParameters curve = group.pairing.curve();
        Scalar t = Scalar.random(curve, random);
        byte[] abscissa = Arrays.copyOf(group.generator().times(t).encode(), curve.fieldBytes());
        Origin origin = new Origin(group.realmId, period, abscissa, null);
        G1 secret = group.masterPublic.times(t);
        Map<Address, byte[]> known = delegated(() -> group.delegatorOf(secret), slots, period);
        Lazy<PreparedPoint> prepared = new Lazy<>(() -> group.prepareForAddresses(secret));
        List<byte[]> pairKeys = onAllCores(
                slots,
                recipient -> origin.pairKey(
                        Objects.requireNonNullElseGet(
                                known.get(recipient),
                                () -> group.sharedSecret(prepared.get(), recipient.utf8(), period)),
                        recipient));
        return new EnvelopeWriter(origin, pairKeys, random);
    }

    private Map<Address, byte[]> delegated(Supplier<Delegator> delegator, List<Address> recipients, long period) {
        return delegation == null || recipients.isEmpty()
                ? Map.of()
                : delegation.sharedSecrets(delegator.get(), realm.group, recipients, period);
    }

    private static List<byte[]> onAllCores(List<Address> recipients, Function<Address, byte[]> pairKey) {
        return recipients.isEmpty()
                ? List.of()
                : recipients.parallelStream().map(pairKey).toList();
    }
}

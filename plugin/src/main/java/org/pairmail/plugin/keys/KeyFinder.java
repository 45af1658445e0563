package org.pairmail.plugin.keys;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Receipt;
import org.pairmail.mime.BufferStream;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.MailHeaders;
import org.pairmail.mime.Mailbox;
import org.pairmail.plugin.MailOpener;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.protocol.MemberRights;
import org.pairmail.protocol.device.Membership;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * Finds the key for one mail. An envelope does not name its recipients, so this tries the keys at hand, and then fetches
 * those of the person's other addresses and of the tags that the outer headers name.
 */
public final class KeyFinder {
    /** A stranger decides how many periods and tags a mail names, and each costs a request. */
    private static final int MAX_PERIODS = 3;

    private static final int MAX_TAGS = 4;

    /** Of the stored tags that a mail does not name. Each costs a pairing, and all must fit into memory at once. */
    private static final int MAX_UNNAMED_TAGS = Membership.MAX_KEYS_IN_MEMORY / 2;

    private static final List<String> RECIPIENT_HEADERS =
            List.of("Delivered-To", "X-Original-To", "X-Delivered-To", "Envelope-To", "To", "Cc", "From");
    private static final Pattern RECEIVED_FOR = Pattern.compile("\\sfor\\s+<?([^\\s<>;]{3,254})");

    private final List<Membership> memberships;
    private final ByteBuffer mail;
    private final int maxBytes;
    private final Optional<Instant> arrival;
    private final Pins pins;
    private @Nullable IOException error;

    /** Other organisations' realms. Each takes milliseconds to read, so only the one that a proof names is asked for. */
    public interface Pins {
        /** The opener, with whatever is pinned under that id. */
        MailOpener addTo(MailOpener opener, String realmId) throws IOException;
    }

    private record Wanted(Membership membership, long period) {}

    public KeyFinder(List<Membership> memberships, ByteBuffer mail, Optional<Instant> arrival, int maxBytes) {
        this(memberships, mail, arrival, maxBytes, (opener, realmId) -> opener);
    }

    private KeyFinder(
            List<Membership> memberships, ByteBuffer mail, Optional<Instant> arrival, int maxBytes, Pins pins) {
        this.pins = pins;
        this.maxBytes = maxBytes;
        this.memberships = memberships;
        this.mail = mail;
        this.arrival = arrival;
    }

    /** The memberships' realms count without being pinned. */
    public KeyFinder withPins(Pins others) {
        return new KeyFinder(memberships, mail, arrival, maxBytes, others);
    }

    public OpenedMail open() throws IOException {
        List<Wanted> wanted = new ArrayList<>();
        for (Envelopes.Label label : Envelopes.labelsIn(mail)) {
            for (Membership membership : memberships) {
                if (membership.realm().id().equals(label.realmId())
                        && wanted.stream().map(Wanted::period).distinct().count() < MAX_PERIODS) {
                    wanted.add(new Wanted(membership, label.period()));
                }
            }
        }
        try {
            return believing(openWith(keys(wanted, false)), wanted);
        } catch (PairmailException refusal) {
            if (wanted.isEmpty() || !wantsAKey(refusal)) {
                throw refusal;
            }
        }
        try {
            return believing(openWith(keys(wanted, true)), wanted);
        } catch (PairmailException refusal) {
            throw error != null && wantsAKey(refusal) ? error : refusal;
        }
    }

    private static boolean wantsAKey(PairmailException refusal) {
        return Set.of(Outcome.OTHER_REALM, Outcome.MISSING_PERIOD_KEY, Outcome.NOT_A_RECIPIENT)
                .contains(refusal.outcome());
    }

    /** The sender may be a partner of whom this device has not heard yet. */
    private OpenedMail believing(OpenedMail opened, List<Wanted> wanted) throws IOException {
        Receipt receipt = opened.receipt();
        Optional<Address> outsider =
                receipt.sender().filter(sender -> !receipt.realm().speaksFor(sender));
        for (Wanted each : wanted) {
            if (outsider.isPresent()
                    && each.membership.refreshNowAndThen()
                    && each.membership.realm().speaksFor(outsider.get())
                    && each.membership.realm().id().equals(receipt.realm().id())) {
                return openWith(List.of(each.membership.key(receipt.recipient().toString(), receipt.period())));
            }
        }
        return opened;
    }

    private OpenedMail openWith(List<MemberKey> keys) throws IOException {
        MailOpener opener = MailOpener.using(Opener.with(keys)).withSizeLimit(maxBytes);
        for (Membership former : memberships) {
            // A device may have come back to a realm, with some of its addresses.
            if (memberships.stream()
                    .noneMatch(each -> each.realmId().equals(former.realmId())
                            && each.leftAt().isEmpty())) {
                opener =
                        opener.withFormerRealm(former.realmId(), former.leftAt().orElseThrow());
            }
        }
        OpenedMail opened = arrival.isPresent()
                ? opener.open(BufferStream.of(mail), arrival.get())
                : opener.openWithUnknownArrival(BufferStream.of(mail));
        return opened.proof().isEmpty()
                ? opened
                : knowing(opened.proof().get().realmId(), opener).checkAgain(opened);
    }

    private MailOpener knowing(String realmId, MailOpener opener) throws IOException {
        List<Realm> own = new ArrayList<>();
        for (Membership membership : memberships) {
            if (membership.realmId().equals(realmId)) {
                own.add(membership.realm());
            }
        }
        return pins.addTo(opener.withOtherRealms(own), realmId);
    }

    private List<MemberKey> keys(List<Wanted> wanted, boolean widely) {
        List<MemberKey> keys = new ArrayList<>();
        for (Wanted each : wanted) {
            Membership membership = each.membership;
            List<String> atHand = membership.addressesWithKey(each.period);
            if (widely && !atHand.isEmpty()) {
                membership.refreshNowAndThen();
            }
            Set<String> addresses = new LinkedHashSet<>();
            membership.memberStatus().holdings().forEach(held -> addresses.add(held.address()));
            MemberRights rights = membership.memberStatus().rights();
            addresses.addAll(rights.recoveredIn(each.period));
            namedRecipients()
                    .filter(address -> !addresses.contains(address)
                            && (atHand.contains(address)
                                    || rights.recovers(address, each.period)
                                    || membership.holding(address).isPresent()))
                    .distinct()
                    .limit(MAX_TAGS)
                    .toList()
                    .forEach(addresses::add);
            if (widely) {
                atHand.stream().filter(address -> !address.contains("+")).forEach(addresses::add);
                atHand.stream()
                        .filter(address -> address.contains("+"))
                        .limit(MAX_UNNAMED_TAGS / wanted.size())
                        .forEach(addresses::add);
            } else {
                addresses.retainAll(atHand);
            }
            for (String address : addresses) {
                boolean newerHolding = !address.equals(membership.address())
                        && !rights.recovers(address, each.period)
                        && membership
                                .holding(address)
                                .filter(held -> held.firstPeriod() > each.period)
                                .isPresent();
                if (atHand.contains(address) || !newerHolding) {
                    keyOf(membership, address, each.period).ifPresent(keys::add);
                }
            }
        }
        return keys;
    }

    private Optional<MemberKey> keyOf(Membership membership, String address, long period) {
        try {
            return Optional.of(membership.key(address, period));
        } catch (IOException e) {
            if (error == null && Failure.of(e).code() != ErrorCode.NOT_YOURS) {
                error = e;
            }
            return Optional.empty();
        }
    }

    private Stream<String> namedRecipients() {
        return MailHeaders.ifWithinLimit(mail).stream()
                .flatMap(headers -> Stream.concat(
                        RECIPIENT_HEADERS.stream().flatMap(name -> headers.mailboxes(name).stream()),
                        headers.raw("Received").stream()
                                .flatMap(line -> RECEIVED_FOR.matcher(line).results())
                                .map(found -> new Mailbox("", found.group(1)))))
                .filter(mailbox -> mailbox.address().contains("+"))
                .flatMap(mailbox -> mailbox.canonical().stream())
                .map(Address::toString);
    }
}

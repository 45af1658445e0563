package org.pairmail.protocol.holders;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.Organisations;

/**
 * The status that a device believes, item by item. A new item takes t holders. One that t have named before stays until so
 * many leave it out that no t are left, so one holder cannot take it away while another is down.
 */
final class StatusVote {
    private static final Duration CLOCKS_AGREE_WITHIN = Duration.ofMinutes(5);

    /** Of one holder, which must not be able to fill the vault. */
    private static final int MAX_DISPUTED = 10_000;

    private static final int MAX_DISPUTED_LENGTH = 330;
    private static final int MAX_NAME_LENGTH = 400;

    /** Lines that differ between honest holders. */
    private static final Set<String> NOT_VOTED = Set.of(
            "time",
            "this-device",
            "holds",
            "device",
            "roster-epoch",
            "admitted-by",
            "invited-at",
            Organisations.CURRENT,
            Organisations.REPLACED);

    private static final Set<String> REALM_ITEMS = Set.of("domain", "partner", StatusVote.HAS_REALM);

    /** An item that holders who pin different realms for a domain still have in common. */
    private static final String HAS_REALM = "has-realm";

    private final Quorum quorum;
    private final Poll<MemberStatus> poll;
    private final Tally tally;

    StatusVote(Quorum quorum, Poll<MemberStatus> poll) {
        this.quorum = quorum;
        this.poll = poll;
        tally = new Tally(poll, quorum.threshold(), StatusVote::itemsIn);
    }

    /** Whether no further answer could change the outcome. */
    static boolean isSettled(Poll<MemberStatus> poll, int threshold) {
        List<Long> times = timesIn(poll);
        return poll.hasQuorum()
                && IntStream.rangeClosed(threshold, times.size())
                        .anyMatch(end ->
                                times.get(end - 1) - times.get(end - threshold) <= CLOCKS_AGREE_WITHIN.toSeconds())
                && new Tally(poll, threshold, StatusVote::itemsIn).isSettled();
    }

    private static Stream<String> itemsIn(MemberStatus status) {
        return Stream.of(
                        status.toText().lines().filter(line -> !NOT_VOTED.contains(nameOf(line))),
                        status.holdings().stream().map(StatusVote::itemOf),
                        status.organisations().pins().stream()
                                .flatMap(pin -> Stream.of(pin.claim(), HAS_REALM + " " + pin.domain())),
                        status.devices().stream().map(peer -> "device " + peer.id()))
                .flatMap(items -> items);
    }

    private static String itemOf(MemberStatus.Holding held) {
        return "holds " + held.kind() + " " + held.address();
    }

    private static String nameOf(String line) {
        return line.split(" ", 2)[0];
    }

    private static String valueOf(String line) {
        return line.substring(line.indexOf(' ') + 1);
    }

    /** Lines with the same slot exclude each other. */
    private static String slotOf(String line) {
        return switch (nameOf(line)) {
            case "domain", "partner", "holds", "device", "recovered", HAS_REALM, Organisations.REPLACED -> line;
            case "oauth-client", Organisations.CURRENT, Organisations.REALM ->
                nameOf(line) + " " + nameOf(valueOf(line));
            default -> nameOf(line);
        };
    }

    private Collection<String> believedItems() {
        List<String> kept = quorum.store.believed().stream()
                .flatMap(StatusVote::itemsIn)
                .filter(tally::isPossible)
                .toList();
        // What was believed keeps its place, so that the order does not depend on who answered first.
        Map<String, String> bySlot = new LinkedHashMap<>();
        Stream.concat(kept.stream(), tally.agreed())
                // Where t is half of the holders or less, t may have replaced a realm that t others still name.
                .filter(item -> !nameOf(item).equals(Organisations.CURRENT)
                        || !tally.isAgreed(Organisations.REPLACED + " " + valueOf(item)))
                .forEach(item -> bySlot.merge(
                        slotOf(item),
                        item,
                        (first, other) -> tally.votesFor(other) > tally.votesFor(first) ? other : first));
        // A pin is of no use without its realm's file, and its domain then counts as disputed.
        return bySlot.values().stream()
                .filter(item -> !nameOf(item).equals(Organisations.CURRENT)
                        || bySlot.containsKey(Organisations.REALM + " " + valueOf(valueOf(item))))
                .toList();
    }

    /** Stores what is disputed, and then throws unless t have answered. */
    MemberStatus conclude() throws IOException {
        List<String> disputed = disputed();
        quorum.change(device -> device.withDisputed(disputed));
        poll.requireQuorum();
        List<String> lines = new ArrayList<>(List.of(
                "time " + time(), "this-device " + quorum.device.id(), "roster-epoch " + quorum.roster.epoch()));
        List<MemberStatus.Holding> holdings = new ArrayList<>();
        // One holder's warning is enough, since it grants nothing.
        lines.add("invited-at "
                + poll.answers.values().stream()
                        .mapToLong(status -> status.notices().invitedAt())
                        .max()
                        .orElse(0));
        Map<String, Long> pinTimes = pinTimes();
        for (String item : believedItems()) {
            switch (nameOf(item)) {
                case "holds" -> holdings.add(holding(item));
                case "device" -> lines.add(deviceLine(valueOf(item)));
                case Organisations.CURRENT, Organisations.REPLACED -> lines.add(item + " " + pinTimes.get(item));
                default -> lines.add(item);
            }
        }
        holdings.sort(Comparator.comparing(held -> !held.address().equals(quorum.store.address())));
        holdings.forEach(held -> lines.add("holds " + held.kind() + " " + held.firstPeriod() + " " + held.address()));
        return MemberStatus.parse(String.join("\n", lines));
    }

    /** The earliest that anyone names, so that no holder can lengthen the life of a replaced realm. */
    private Map<String, Long> pinTimes() {
        return Stream.concat(poll.answers.values().stream(), quorum.store.believed().stream())
                .flatMap(status -> status.organisations().pins().stream())
                .collect(Collectors.toMap(Organisations.Pin::claim, Organisations.Pin::time, Math::min));
    }

    /** From the first period for which t holders may give shares, so that one which answers early cannot hide old keys. */
    private MemberStatus.Holding holding(String item) {
        Function<MemberStatus, Stream<MemberStatus.Holding>> named = status -> status.holdings().stream()
                .filter(held -> itemOf(held).equals(item))
                .limit(1);
        return poll.answers.values().stream()
                .flatMap(named)
                .sorted(Comparator.comparing(MemberStatus.Holding::firstPeriod))
                .skip(Math.max(0, quorum.threshold() - 1L - poll.silent()))
                .findFirst()
                .or(() -> quorum.store.believed().stream().flatMap(named).findFirst())
                .orElseThrow();
    }

    private String deviceLine(String id) {
        MemberStatus.Peer peer = merged(Stream.concat(poll.answers.values().stream(), quorum.store.believed().stream())
                .flatMap(status -> status.devices().stream()
                        .filter(each -> each.id().equals(id))
                        .limit(1))
                .toList());
        return "device " + id + " " + peer.enrolled() + " " + peer.seen() + " " + peer.name();
    }

    /** One device, from what several say of it: the middle of the times, and the commonest name. */
    static MemberStatus.Peer merged(List<MemberStatus.Peer> reports) {
        List<String> names = reports.stream()
                .map(peer -> peer.name().length() > MAX_NAME_LENGTH ? "" : peer.name())
                .toList();
        return new MemberStatus.Peer(
                reports.get(0).id(),
                reports.stream().mapToLong(MemberStatus.Peer::enrolled).sorted().toArray()[(reports.size() - 1) / 2],
                reports.stream().mapToLong(MemberStatus.Peer::seen).sorted().toArray()[reports.size() / 2],
                Collections.max(names, Comparator.comparing(name -> Collections.frequency(names, name))));
    }

    /** The device's own, unless t holders put it earlier, or t later. */
    private long time() {
        List<Long> times = timesIn(poll);
        long own = quorum.store.clock().instant().getEpochSecond();
        long atLeast = times.get(times.size() - quorum.threshold());
        long atMost = times.get(quorum.threshold() - 1);
        if ((own < atLeast) == (own > atMost)) {
            return own;
        }
        return own < atLeast ? atLeast : atMost;
    }

    private static List<Long> timesIn(Poll<MemberStatus> poll) {
        return poll.answers.values().stream().map(MemberStatus::time).sorted().toList();
    }

    /**
     * The domains and partners that are not believed, though one holder names them and no t deny them. Also the domains
     * of other organisations for which no one realm has t holders. */
    private List<String> disputed() {
        Set<String> believed = new HashSet<>(believedItems());
        Set<String> slots = believed.stream().map(StatusVote::slotOf).collect(Collectors.toSet());
        // Too few answers settle no earlier dispute.
        Stream<String> earlier = poll.hasQuorum() ? Stream.empty() : quorum.device.disputed().stream();
        Stream<String> named = poll.answers.values().stream()
                .flatMap(status -> itemsIn(status)
                        .filter(item -> REALM_ITEMS.contains(nameOf(item)) && item.length() <= MAX_DISPUTED_LENGTH)
                        .filter(item -> nameOf(item).equals(HAS_REALM)
                                ? !slots.contains(Organisations.CURRENT + " " + valueOf(item))
                                        && (believed.contains(item) || !tally.isDenied(item))
                                : !believed.contains(item) && !tally.isDenied(item))
                        .limit(MAX_DISPUTED))
                .map(StatusVote::valueOf);
        return Stream.concat(earlier, named)
                .distinct()
                .limit((long) MAX_DISPUTED * quorum.size())
                .sorted()
                .toList();
    }
}

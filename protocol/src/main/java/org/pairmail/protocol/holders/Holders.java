package org.pairmail.protocol.holders;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.core.PairmailException;
import org.pairmail.core.split.Roster;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.DirectoryPage;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.PartnerVerdict;
import org.pairmail.protocol.ServerNotices;
import org.pairmail.protocol.client.KdcApi;
import org.pairmail.protocol.client.UnpinnedKdcClient;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** A split realm's holders, standing in for one key server. Any t of them will do, and nothing rests on one's word. */
public final class Holders implements KdcApi {
    /** A holder that has revoked the device refuses each time, and counts that against the network that it came from. */
    private static final Duration JOIN_AGAIN_AFTER = Duration.ofHours(1);

    private final HolderStore store;
    private final Requests requests;
    private final Map<String, Instant> joinsByPin = new ConcurrentHashMap<>();

    public Holders(HolderStore store, Requests requests) {
        this.store = store;
        this.requests = requests;
    }

    private Quorum quorum() throws PairmailException {
        return Quorum.of(store, requests);
    }

    public int threshold() throws PairmailException {
        return quorum().threshold();
    }

    public long epoch() throws PairmailException {
        return quorum().roster.epoch();
    }

    /** In the roster's order. It asks nobody. */
    public List<KnownHolder> all() {
        return store.device().holders();
    }

    /** Refuses an address of which the holders cannot say whether the realm speaks for it. It must not pass for an outsider's. */
    public void checkUndisputed(Address address) throws Failure {
        List<String> disputed = store.device().disputed();
        if (disputed.contains(address.domain()) || disputed.contains(address.toString())) {
            throw new Failure(
                    ErrorCode.TOO_FEW_HOLDERS,
                    "the realm's holders do not agree whether it speaks for " + address
                            + ", so nothing was sent; try again later, or tell your administrators");
        }
    }

    @Override
    public MemberKey enrol(Invitation invitation, String deviceName) throws Failure {
        throw new Failure(ErrorCode.SPLIT_REALM, "a split realm takes an invitation from each of several holders");
    }

    @Override
    public MemberKey fetch(Address address, long period) throws IOException {
        KeyAssembly assembly = new KeyAssembly(quorum(), address, period, true);
        try {
            return taken(assembly.run(1));
        } catch (Failure failure) {
            // Holders that stay may have new URLs.
            return underFirstOf(assembly.laterRosters(), address, period).orElseThrow(() -> failure);
        }
    }

    private Optional<MemberKey> underFirstOf(Collection<Roster> later, Address address, long period)
            throws IOException {
        for (Roster roster : later) {
            try {
                return Optional.of(
                        taken(new KeyAssembly(quorum().under(roster), address, period, false).run(roster.epoch())));
            } catch (Failure unproven) {
                DiagnosticLog.note(unproven);
            }
        }
        return Optional.empty();
    }

    /** This is the only way to a later roster: t of its holders have just given valid shares under it. */
    private MemberKey taken(KeyAssembly.Result result) throws IOException {
        if (result.roster().epoch() > epoch()) {
            quorum().change(device -> device.under(result.roster()));
            joinsByPin.clear();
            // Now, since it takes t of those that stay, and one of them may be down the next time.
            if (store.device().admitting().size() < all().size()) {
                probe();
            }
        }
        return result.key();
    }

    /** For holders that have all moved: one of them answers at this URL. */
    public void followRosterAt(URI url) throws IOException {
        Optional<Roster> shown = Roster.of(UnpinnedKdcClient.realmAt(url, store.options()))
                .filter(roster -> roster.realm().id().equals(store.realmId()));
        if (shown.isEmpty() || shown.get().epoch() <= epoch() || !follow(List.of(shown.get()))) {
            throw new Failure(
                    ErrorCode.SPLIT_REALM,
                    "holders move by a new roster, and " + url
                            + " shows no later one of this realm under which enough holders serve this device");
        }
    }

    private boolean follow(Collection<Roster> later) throws IOException {
        return underFirstOf(later, Address.parse(store.address()), presentPeriod())
                .isPresent();
    }

    private long presentPeriod() throws PairmailException {
        long period = quorum().roster.realm().periodAt(store.holdersTime());
        long last =
                store.believed().map(status -> status.notices().lastPeriod()).orElse(ServerNotices.NO_LAST_PERIOD);
        return last == ServerNotices.NO_LAST_PERIOD ? period : Math.min(period, last);
    }

    @Override
    public MemberStatus memberStatus() throws IOException {
        Quorum quorum = quorum();
        Map<String, Roster> later = new ConcurrentHashMap<>();
        Poll<MemberStatus> poll = askStatus(quorum, later);
        if (follow(Set.copyOf(later.values()))) {
            quorum = quorum();
            poll = askStatus(quorum, later);
        }
        MemberStatus believed = new StatusVote(quorum, poll).conclude();
        joinTheRest(quorum, poll);
        return believed;
    }

    private static Poll<MemberStatus> askStatus(Quorum quorum, Map<String, Roster> later) throws Failure {
        return quorum.<MemberStatus>poll(client -> {
                    MemberStatus status = client.api.memberStatus();
                    if (status.notices().epoch() > quorum.roster.epoch()) {
                        Optional.of(client.roster())
                                .filter(roster -> roster.epoch() > quorum.roster.epoch())
                                .ifPresent(roster -> later.put(client.holder.pin(), roster));
                    }
                    return status;
                })
                .await(poll -> StatusVote.isSettled(poll, quorum.threshold()));
    }

    /** In the background: those that were down or are new, and those that have lost the device, as in a restore. */
    private void joinTheRest(Quorum quorum, Poll<MemberStatus> poll) {
        quorum.device.holders().stream()
                .filter(holder -> !holder.admitted() || isRefusal(Optional.ofNullable(poll.failures.get(holder))))
                .forEach(holder -> joinNowAndThen(quorum, holder));
        poll.afterwards(reply -> {
            if (isRefusal(reply.failure())) {
                joinNowAndThen(quorum, reply.holder());
            }
        });
    }

    private static boolean isRefusal(Optional<Failure> failure) {
        return failure.map(Failure::code).equals(Optional.of(ErrorCode.REFUSED));
    }

    private void joinNowAndThen(Quorum quorum, KnownHolder holder) {
        Instant now = store.clock().instant();
        if (Duration.between(joinsByPin.getOrDefault(holder.pin(), Instant.EPOCH), now)
                        .abs()
                        .compareTo(JOIN_AGAIN_AFTER)
                >= 0) {
            joinsByPin.put(holder.pin(), now);
            requests.start(holder.pin(), () -> Vouching.join(quorum, quorum.clientOf(holder)));
        }
    }

    /** Asks each holder for a share and checks it, and gets the device into those that lack it. A slow one gets a few seconds. */
    public List<HolderState> probe() throws IOException {
        Quorum quorum = quorum();
        KeyAssembly assembly = new KeyAssembly(quorum, Address.parse(store.address()), presentPeriod(), true);
        Poll<HolderState> poll = new Poll<>(quorum, quorum.device.holders(), client -> {
            MemberStatus status = statusOnceAdmitted(quorum, client);
            Duration skew = Duration.between(store.clock().instant(), Instant.ofEpochSecond(status.time()));
            return new HolderState(
                    client.holder,
                    Optional.empty(),
                    assembly.probe(client),
                    skew,
                    status.notices().admittedBy());
        });
        poll.awaitAny(quorum.threshold());
        List<HolderState> states = new ArrayList<>();
        for (KnownHolder asked : quorum.device.holders()) {
            KnownHolder holder = store.device().withPin(asked.pin()).orElse(asked);
            HolderState state = poll.answers.get(asked);
            states.add(
                    state == null
                            ? HolderState.failing(holder, poll.failures.getOrDefault(asked, Poll.unanswered()))
                            : new HolderState(
                                    holder, state.problem(), state.epoch(), state.skew(), state.admittedBy()));
        }
        return states;
    }

    private static MemberStatus statusOnceAdmitted(Quorum quorum, HolderClient client) throws IOException {
        if (client.holder.admitted()) {
            try {
                return client.api.memberStatus();
            } catch (Failure failure) {
                if (failure.code() != ErrorCode.REFUSED) {
                    throw failure;
                }
            }
        }
        try {
            Vouching.join(quorum, client);
        } catch (Failure failure) {
            throw client.holder.admitted()
                    ? new Failure(ErrorCode.REFUSED, "it no longer serves this device; ask its administrator", failure)
                    : failure;
        }
        return client.api.memberStatus();
    }

    /** Also those that too few holders serve to get a key, as after half an enrolment. */
    public List<HeldDevices.Listed> devices() throws IOException {
        return new HeldDevices(quorum()).list();
    }

    /** The whole of it. One holder cannot take an entry out of the copy from {@code before} while another is down. */
    public List<DirectoryEntry> directorySince(List<DirectoryEntry> before) throws IOException {
        return List.copyOf(DirectoryVote.of(quorum(), before).values());
    }

    /** Each page costs the whole directory of every holder, so prefer {@link #directorySince}. */
    @Override
    public Optional<DirectoryPage> directory(Optional<String> after) throws IOException {
        List<DirectoryEntry> entries =
                DirectoryVote.of(quorum(), List.of()).tailMap(after.orElse(""), false).values().stream()
                        .limit(DirectoryPage.MAX_ENTRIES)
                        .toList();
        return Optional.of(new DirectoryPage(
                entries,
                entries.stream()
                        .skip(DirectoryPage.MAX_ENTRIES - 1)
                        .map(DirectoryEntry::address)
                        .findFirst()));
    }

    @Override
    public Invitation inviteDevice() throws IOException {
        return new HeldDevices(quorum()).invite();
    }

    @Override
    public List<String> descendantsOf(String id) throws IOException {
        return new HeldDevices(quorum()).descendantsOf(id);
    }

    @Override
    public String revokeDevice(String id, Collection<String> keep) throws IOException {
        return new HeldDevices(quorum()).revoke(id, keep);
    }

    @Override
    public String request(String method, String path, Map<String, String> fields) throws IOException {
        return path.equals(PartnerVerdict.PATH)
                ? PartnerVote.of(quorum(), fields).toText()
                : new KeywordVote(quorum()).request(path, fields);
    }
}

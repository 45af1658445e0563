package org.pairmail.protocol.device;

import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.Subaddresses;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcApi;
import org.pairmail.protocol.holders.Holders;
import org.pairmail.protocol.holders.KnownHolder;
import org.pairmail.protocol.holders.Requests;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** This device's place in one realm: its keys, and what it knows and may ask of that realm's key server or holders. */
public final class Membership {
    /** A folder of old mail must not wait for a dead key server once for each message. */
    private static final Duration PAUSE = Duration.ofSeconds(30);

    private static final Duration STATUS_LIFETIME = Duration.ofHours(1);
    private static final Duration TOLERATED_SKEW = Duration.ofDays(1);

    static final Set<ErrorCode> NO_OUTAGE = Set.of(ErrorCode.NO_SUCH_PERIOD, ErrorCode.NOT_YOURS);

    /** A key that is ready for use takes about 130 KB. */
    public static final int MAX_KEYS_IN_MEMORY = 64;

    private final String id;
    private final EnrolmentStore enrolments;
    private final Requests requests;
    private final Holders holders;
    private final KeysInMemory parsed = new KeysInMemory(this::isCurrent);

    private final Object refreshing = new Object();
    private volatile @Nullable Outage outage;
    private volatile Instant refreshed = Instant.EPOCH;

    private record Outage(Failure failure, Instant since) {}

    public interface Request<T> {
        T send(KdcApi client) throws IOException;
    }

    public Membership(String id, EnrolmentStore enrolments, Requests requests) {
        this.id = id;
        this.enrolments = enrolments;
        this.requests = requests;
        holders = new Holders(new StoredDevice(enrolments, realmId(), address(), false), requests);
    }

    public String address() {
        return stored().device().address();
    }

    public String realmId() {
        return stored().device().realmId();
    }

    /** In a split realm, the first holder's. */
    public URI kdc() {
        return stored().split().holders().stream()
                .map(KnownHolder::url)
                .findFirst()
                .orElse(stored().device().kdc());
    }

    /** Empty for a realm with one key server. */
    public Optional<Holders> holders() {
        return Optional.of(holders).filter(unused -> stored().hasHolders());
    }

    /** When the device moved on to another realm. Since then it seals nothing under this one. */
    public Optional<Instant> leftAt() {
        return Optional.of(stored()).filter(Enrolment::hasLeft).map(left -> Instant.ofEpochSecond(left.leftAt()));
    }

    /** Holders that have lied, and a move that is due. It asks nobody. */
    public List<Failure> warnings() {
        return MembershipWarnings.of(stored());
    }

    /** With the domains and partners that this device believes it to speak for. */
    public Realm realm() throws PairmailException {
        return enrolments.realmIn(stored().realm());
    }

    /** As of the last time that the key server was asked. */
    public MemberStatus memberStatus() {
        return stored().memberStatus();
    }

    /** Those of the person's own address whose keys are on this device. */
    public Set<Long> periods() {
        return new TreeSet<>(stored().keys().getOrDefault(address(), Map.of()).keySet());
    }

    /** The person's address, alias or shared mailbox that this address is, or is a tag of. */
    public Optional<MemberStatus.Holding> holding(String address) {
        return Subaddresses.withBases(address).stream()
                .flatMap(base -> memberStatus().holdings().stream()
                        .filter(held -> held.address().equals(base)))
                .findFirst();
    }

    public boolean speaksFor(String address) {
        try {
            return realm().speaksFor(Address.parse(address));
        } catch (PairmailException unusable) {
            return false;
        }
    }

    /** Keys stay when an address is taken away, so that its old mail still opens. */
    public List<String> addressesWithKey(long period) {
        Enrolment stored = stored();
        return stored.keys().keySet().stream()
                .filter(address -> stored.has(address, period))
                .toList();
    }

    public void refresh() throws IOException {
        outage = null;
        askMemberStatus();
    }

    /** A refusal of the device that a new enrolment has replaced says nothing of the new one. */
    void forgetOutage() {
        outage = null;
    }

    boolean refreshIfPossible() {
        outage = null;
        return tryRefresh();
    }

    /** For what a stranger's mail can cause. Returns whether the status is up to date. */
    public boolean refreshNowAndThen() {
        synchronized (refreshing) {
            return isWithin(PAUSE, refreshed) || tryRefresh();
        }
    }

    /** Asks only if the status is an hour old. */
    public void refreshIfDue() {
        if (!isWithin(STATUS_LIFETIME, Instant.ofEpochSecond(stored().checkedAt()))) {
            refreshNowAndThen();
        }
    }

    public boolean tryRefresh() {
        try {
            askMemberStatus();
            return true;
        } catch (IOException reportedOnceAKeyIsNeeded) {
            return false;
        }
    }

    private void askMemberStatus() throws IOException {
        MemberStatus fresh = ask(KdcApi::memberStatus);
        // A realm that was left may be a thief's now, and gains no domain or partner.
        Realm trusted =
                stored().hasLeft() ? realm() : RealmTrustPolicy.trusted(realm(), fresh, enrolments.rivalsOf(realmId()));
        refreshed = enrolments.clock().instant();
        change(stored -> stored.withMemberStatus(trusted, fresh, refreshed));
    }

    public NewDevices newDevices() {
        return new NewDevices(id, enrolments);
    }

    public Invitation inviteDevice() throws IOException {
        return client().inviteDevice();
    }

    /** Asks which devices would be revoked with this one unless they are kept. This device is never among them. */
    public List<MemberStatus.Peer> descendantsOf(String deviceId) throws IOException {
        List<String> ids = client().descendantsOf(idIn(deviceId));
        refresh();
        return memberStatus().devices().stream()
                .filter(peer -> ids.contains(peer.id()))
                .toList();
    }

    private static String idIn(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT);
    }

    /** Ends it and its descendants, but for this device and those to keep. Returns how long their keys stay useful. */
    public String revokeDevice(String deviceId, Collection<String> keep) throws IOException {
        String expiry = client().revokeDevice(
                        idIn(deviceId), keep.stream().map(Membership::idIn).toList());
        tryRefresh();
        return expiry.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+", " ");
    }

    /** For a key server that has moved. It has to show the same pinned key there. */
    public void moveTo(URI url) throws IOException {
        if (stored().hasHolders()) {
            holders.followRosterAt(url);
            return;
        }
        DeviceCredentials old = stored().device();
        DeviceCredentials moved =
                new DeviceCredentials(url, old.tlsPin(), old.realmId(), old.address(), old.credential());
        requests.client(moved, enrolments.options()).memberStatus();
        change(stored -> stored.withDevice(moved));
    }

    /** Learns what has changed, and fetches the keys that are due. Throws only what waiting will not mend. */
    public void renew() throws IOException {
        try {
            if (!isWithin(STATUS_LIFETIME, Instant.ofEpochSecond(stored().checkedAt()))) {
                askMemberStatus();
            }
            DueKeys.fetchPresent(this, enrolments.clock().instant().minus(skew()));
        } catch (Failure failure) {
            if (Set.of(ErrorCode.REFUSED, ErrorCode.SUSPENDED, ErrorCode.UNTRUSTED_SERVER)
                    .contains(failure.code())) {
                throw failure;
            }
            return;
        }
        if (skew().abs().compareTo(TOLERATED_SKEW) > 0) {
            throw MembershipWarnings.wrongClock(skew());
        }
    }

    /** Fetches every key of the person's addresses that is not here yet. Returns why some are still missing. */
    public Optional<Failure> fetchPastKeys() {
        return DueKeys.fetchPast(this, leftAt().orElse(enrolments.clock().instant()));
    }

    public Sealer sealer(Address from) throws IOException {
        if (stored().hasLeft()) {
            throw new Failure(ErrorCode.NOT_ENROLLED, "this device has left that realm, and seals nothing under it");
        }
        Instant time = timeForSealing(from.toString());
        // The note around a mail names the key server as this device reaches it.
        MemberKey key = key(from.toString(), realm().periodAt(time));
        return Sealer.from(key.withRealm(key.realm().withKdc(kdc()))).withClock(Clock.fixed(time, ZoneOffset.UTC));
    }

    /** A slow clock would seal with an old key, which may be one that has since been withdrawn. */
    private Instant timeForSealing(String from) throws IOException {
        Realm realm = realm();
        Instant now = enrolments.clock().instant();
        long period = realm.periodAt(now);
        if (period >= realm.periodAt(serverTime()) && stored().has(from, period)) {
            return now;
        }
        boolean fresh = refreshNowAndThen();
        Instant server = fresh ? now.minus(skew()) : serverTime();
        if (realm.periodAt(server) == period || (!fresh && server.isBefore(now))) {
            return now;
        }
        if (Duration.between(server, now).abs().compareTo(TOLERATED_SKEW) > 0) {
            throw MembershipWarnings.wrongClock(Duration.between(server, now));
        }
        return server;
    }

    /** From storage, or else from the key server. */
    public MemberKey key(String address, long period) throws IOException {
        MemberKey key = parsed.get(address, period);
        if (key != null) {
            return key.withRealm(realm());
        }
        // Threads that miss the same key make one request, and share its pair keys.
        synchronized (parsed.lockFor(period)) {
            return load(address, period);
        }
    }

    private MemberKey load(String address, long period) throws IOException {
        MemberKey key = parsed.get(address, period);
        if (key == null) {
            try {
                key = stored().has(address, period)
                        ? MemberKey.parse(stored().keyFile(address, period), enrolments.options())
                        : fetch(address, period);
            } catch (Failure failure) {
                throw failure.code() == ErrorCode.NOT_YOURS
                        ? failure
                        : new Failure(
                                ErrorCode.MISSING_PERIOD_KEY,
                                "the key for " + realm().describePeriod(period) + " is needed, but "
                                        + DueKeys.whyMissing(this, failure, period),
                                failure);
            }
            key.importPairKeys(Base64.getDecoder().decode(enrolments.pairKeys(KeysInMemory.pairKeysName(key))));
            parsed.put(address, period, key);
        }
        return key.withRealm(realm());
    }

    /** The least recently used first. */
    public List<MemberKey> keysInMemory() {
        return parsed.all();
    }

    private boolean isCurrent(MemberKey key) {
        return Collections.max(key.periods())
                        >= key.realm().periodAt(enrolments.clock().instant())
                && stored().holds(key.address().toString());
    }

    public Map<String, String> pairKeys() {
        return parsed.pairKeys();
    }

    void fetchIfMissing(String address, long period) throws IOException {
        if (!stored().has(address, period)) {
            fetch(address, period);
        }
    }

    private MemberKey fetch(String address, long period) throws IOException {
        Address parsedAddress = Address.parse(address);
        MemberKey fetched = ask(client -> client.fetch(parsedAddress, period));
        if (stored().hasRoomForAKeyOf(address)) {
            change(stored -> stored.withKey(fetched));
        }
        return fetched;
    }

    /** The pin of the key with which the key server signs. A split realm has none. */
    public String kdcPin() {
        return stored().device().tlsPin();
    }

    /** For a while after the key server has failed, this fails at once. */
    public <T> T ask(Request<T> request) throws IOException {
        Outage last = outage;
        if (last != null && isWithin(PAUSE, last.since)) {
            throw last.failure;
        }
        try {
            return request.send(client());
        } catch (Failure failure) {
            if (!NO_OUTAGE.contains(failure.code())) {
                outage = new Outage(failure, enrolments.clock().instant());
            }
            throw failure;
        }
    }

    /** Either way, since the clock may have been put back. */
    private boolean isWithin(Duration span, Instant then) {
        return Duration.between(then, enrolments.clock().instant()).abs().compareTo(span) < 0;
    }

    private Instant serverTime() {
        return Instant.ofEpochSecond(memberStatus().time());
    }

    /** How far this device's clock was ahead of the key server's. */
    private Duration skew() {
        return Duration.ofSeconds(stored().checkedAt() - memberStatus().time());
    }

    private KdcApi client() {
        return stored().hasHolders() ? holders : requests.client(stored().device(), enrolments.options());
    }

    private Enrolment stored() {
        return enrolments.enrolments().withId(id).orElseThrow();
    }

    private void change(UnaryOperator<Enrolment> change) throws IOException {
        enrolments.change(all -> all.with(change.apply(all.withId(id).orElseThrow())));
    }
}

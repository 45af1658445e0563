package org.pairmail.engine.vault;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.mime.Envelopes;
import org.pairmail.plugin.MailOpener;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.plugin.keys.KeyFinder;
import org.pairmail.plugin.keys.PinnedOpeners;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.Subaddresses;
import org.pairmail.protocol.client.KdcApi;
import org.pairmail.protocol.device.Enroller;
import org.pairmail.protocol.device.Enrolment;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.device.Move;
import org.pairmail.protocol.holders.EnrolmentProgress;
import org.pairmail.protocol.holders.Holders;
import org.pairmail.protocol.holders.KnownHolder;
import org.pairmail.protocol.holders.Requests;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** A profile's realms: those that it is enrolled in, and those of other organisations that it has pinned. */
public final class Keyring {
    public final OtherRealms others;

    private final Profile profile;
    private static final Duration PAST_KEYS_ARE_SOUGHT_FOR = Duration.ofDays(30);

    private final Set<String> havePastKeys = ConcurrentHashMap.newKeySet();
    private final Vault vault;
    private final Requests requests;
    private final Enroller enroller;
    private final Map<String, Membership> memberships = new ConcurrentHashMap<>();
    private final VaultEnrolmentStore enrolmentStore;
    volatile UnaryOperator<Sealer> sealers = UnaryOperator.identity();

    public Keyring(Vault vault, KdcApi.Factory kdcs) {
        profile = vault.profile;
        this.vault = vault;
        requests = new Requests(kdcs);
        enrolmentStore = new VaultEnrolmentStore(vault);
        others = new OtherRealms(vault, enrolmentStore);
        enroller = new Enroller(enrolmentStore, requests, this::membership);
    }

    public static Failure notEnrolled() {
        return new Failure(ErrorCode.NOT_ENROLLED, "this device has no key yet; begin with: pairmail enrol");
    }

    /** As {@link #notEnrolled}, but it says what an enrolment that has begun still needs. */
    public Failure whyNotEnrolled() {
        try {
            return unfinishedEnrolments().stream()
                    .findFirst()
                    .map(progress ->
                            new Failure(ErrorCode.NOT_ENROLLED, progress.describe() + ", and run: pairmail enrol"))
                    .orElseGet(Keyring::notEnrolled);
        } catch (PairmailException unreadable) {
            return Failure.of(unreadable);
        }
    }

    public List<Membership> memberships() {
        return everyMembership().stream()
                .filter(membership -> membership.leftAt().isEmpty())
                .toList();
    }

    /** In the realms that this device has moved away from. They only open mail. */
    public List<Membership> formerMemberships() {
        return everyMembership().stream()
                .filter(membership -> membership.leftAt().isPresent())
                .toList();
    }

    private List<Membership> everyMembership() {
        return vault.contents().enrolments().stream()
                .map(enrolment -> membership(enrolment.id()))
                .toList();
    }

    private Membership membership(String id) {
        return memberships.computeIfAbsent(id, unused -> new Membership(id, enrolmentStore, requests));
    }

    /** The one that has the keys of this address, in a realm that is believed to speak for it. */
    public Optional<Membership> holding(String address) {
        return memberships().stream()
                .filter(membership -> membership.holding(address).isPresent() && membership.speaksFor(address))
                .findFirst();
    }

    /** For an invitation that is no move, or to a realm that the user has agreed to move to. */
    public Membership enrol(Invitation invitation, String deviceName) throws IOException {
        return enrol(invitation, deviceName, Move.Consent.NONE);
    }

    /** With too few invitations to a split realm it throws {@code MISSING_INVITATIONS}, and keeps what it has. */
    public Membership enrol(Invitation invitation, String deviceName, Move.Consent consent) throws IOException {
        Membership membership = enroller.enrol(invitation, deviceName, consent);
        others.believeAnew();
        return membership;
    }

    /** What to ask the user before this invitation is used, if it would move the device to another realm. It asks servers. */
    public Optional<Move> moveBy(Invitation invitation) throws IOException {
        return enroller.question(invitation);
    }

    /** Those in split realms that have some of their invitations. It asks no server. */
    public List<EnrolmentProgress> unfinishedEnrolments() throws PairmailException {
        return enroller.unfinished();
    }

    /** Forgets the address's unfinished enrolment. The invitations that it has used are lost. */
    public void startOver(String address) throws IOException {
        enrolmentStore.change(all -> all.withoutPendingOf(address));
    }

    /** Refuses a recipient for whom no realm speaks only because a split realm's holders disagree, or its pin cannot be used. */
    public void checkUndisputed(Address recipient) throws IOException {
        if (realmsFor(List.of(recipient)).stream().noneMatch(realm -> realm.speaksFor(recipient))) {
            for (Holders holders : memberships().stream()
                    .flatMap(membership -> membership.holders().stream())
                    .toList()) {
                holders.checkUndisputed(recipient);
            }
            others.pins().checkOutside(recipient);
        }
    }

    /** Returns whether every request to a holder has ended within that time, those whose answers nobody needed included. */
    public boolean awaitHolders(Duration limit) {
        return requests.awaitIdle(limit);
    }

    /** Gives holders a last moment to answer. No later answer is written to the vault. */
    public void close() {
        requests.close();
    }

    public static String usualDeviceName() {
        return System.getProperty("os.name");
    }

    /** Those of other organisations that were pinned on this device. */
    public List<Realm> otherRealms() throws PairmailException {
        return enrolmentStore.ownPins();
    }

    /** Refuses what {@link #pin} would refuse. */
    public void checkPinnable(Realm realm) throws IOException {
        others.checkPinnable(realm);
    }

    /** For exactly its domains. */
    public void pin(Realm realm) throws IOException {
        others.pin(realm);
    }

    public void unpin(Realm realm) throws IOException {
        others.remove(otherRealms().stream()
                .filter(held -> held.id().equals(realm.id()))
                .flatMap(held -> held.domains().stream())
                .toList());
    }

    /** By realm id, a text that changes whenever a proof that names that realm might be judged otherwise. */
    public Map<String, String> pinStates() throws PairmailException {
        Map<String, String> states = new TreeMap<>(others.pins().states());
        for (Enrolment held : vault.contents().enrolments()) {
            states.merge(held.device().realmId(), Tokens.hash(held.realm() + held.leftAt()), String::concat);
        }
        return states;
    }

    /** The same in every process. It changes whenever mail that would not open might. */
    public String state() {
        return Tokens.hash(vault.contents().enrolments().stream()
                .map(held -> List.of(
                        held.id(),
                        held.realm(),
                        held.leftAt(),
                        held.device().kdc(),
                        // Enrolling again may bring keys that a revoked device was refused.
                        held.memberStatus().device(),
                        held.split().holders().stream()
                                .map(KnownHolder::admitted)
                                .toList(),
                        held.memberStatus().holdings(),
                        new TreeMap<>(held.memberStatus().rights().recovered()),
                        held.keys().entrySet().stream()
                                .map(keys -> keys.getKey()
                                        + new TreeSet<>(keys.getValue().keySet()))
                                .sorted()
                                .toList()))
                .toList()
                .toString());
    }

    Clock clock() {
        return profile.clock();
    }

    /** So that known correspondents cost no pairing after a restart. */
    public void keepPairKeys() throws IOException {
        Map<String, String> inUse = new TreeMap<>();
        memberships().forEach(membership -> inUse.putAll(membership.pairKeys()));
        inUse.values().removeIf(String::isEmpty);
        if (!vault.contents().pairKeys().entrySet().containsAll(inUse.entrySet())) {
            vault.update(contents -> contents.withPairKeys(inUse));
        }
    }

    /** Asks each key server that answers for new partners and aliases. */
    public void learn() {
        memberships().forEach(Membership::tryRefresh);
        try {
            others.dropPartnersInPinnedDomains();
        } catch (IOException toldByRenew) {
            DiagnosticLog.note(Failure.of(toldByRenew));
        }
    }

    /** Fetches the keys that are due. Returns what the user should know, such as that the device was revoked. */
    public List<Failure> renew() {
        List<Failure> problems = new ArrayList<>();
        for (Membership membership : memberships()) {
            try {
                membership.renew();
            } catch (IOException e) {
                problems.add(Failure.of(e));
            }
            problems.addAll(membership.newDevices().warning());
            membership.warnings().stream()
                    .filter(warning ->
                            warning.code() == ErrorCode.KEY_RUNS_OUT || warning.code() == ErrorCode.NEW_INVITATION)
                    .forEach(problems::add);
        }
        fetchKeysOfRealmsJustLeft();
        try {
            others.dropPartnersInPinnedDomains();
            problems.addAll(others.warnings());
        } catch (IOException e) {
            problems.add(Failure.of(e));
        }
        return problems;
    }

    /** A move may have been cut short, and the old key server will not be there for ever. */
    private void fetchKeysOfRealmsJustLeft() {
        Instant since = vault.profile.clock().instant().minus(PAST_KEYS_ARE_SOUGHT_FOR);
        for (Membership former : formerMemberships()) {
            if (former.leftAt().filter(since::isBefore).isPresent() && !havePastKeys.contains(former.realmId())) {
                former.fetchPastKeys().ifPresentOrElse(DiagnosticLog::note, () -> havePastKeys.add(former.realmId()));
            }
        }
    }

    public OpenedMail open(byte[] mail, Instant arrival) throws IOException {
        return new KeyFinder(everyMembership(), ByteBuffer.wrap(mail), Optional.of(arrival), SizeLimit.ofMail())
                .withPins(this::trustingPins)
                .open();
    }

    /** Whether the mail is sealed in the mailbox's realm, for a period in which this device has no key of that address. */
    public boolean lacksKeyOf(String mailbox, byte[] mail) throws IOException {
        Set<Envelopes.Label> labels = Envelopes.labelsIn(ByteBuffer.wrap(mail));
        List<Membership> inItsRealm = everyMembership().stream()
                .filter(membership -> membership.speaksFor(mailbox))
                .filter(membership ->
                        labels.stream().anyMatch(label -> label.realmId().equals(membership.realmId())))
                .toList();
        return !inItsRealm.isEmpty()
                && inItsRealm.stream()
                        .flatMap(membership ->
                                labels.stream().flatMap(label -> membership.addressesWithKey(label.period()).stream()))
                        .noneMatch(Subaddresses.withBases(mailbox)::contains);
    }

    /** A file has no time of arrival, so its key's age goes unchecked. */
    public OpenedMail openFile(byte[] file) throws IOException {
        return new KeyFinder(everyMembership(), ByteBuffer.wrap(file), Optional.empty(), SizeLimit.ofMail())
                .withPins(this::trustingPins)
                .open();
    }

    private MailOpener trustingPins(MailOpener opener, String realmId) throws PairmailException {
        return PinnedOpeners.trusting(opener, others.pins().withId(realmId));
    }

    /** Those that the device is enrolled in, and then the pinned ones that speak for any of these. */
    List<Realm> realmsFor(List<Address> recipients) throws PairmailException {
        return Stream.concat(enrolmentStore.enrolledRealms().stream(), others.pins().speakingFor(recipients).stream())
                .toList();
    }

    Realm realmIn(String text) throws PairmailException {
        return enrolmentStore.realmIn(text);
    }

    KeywordDirectory keywordDirectory(Membership membership) throws IOException {
        return new KeywordDirectory(vault, membership);
    }

    /** Whether any of the realms offers keyword search. */
    public boolean hasGateway() {
        return memberships().stream()
                .anyMatch(membership -> !membership.memberStatus().gateway().isEmpty());
    }

    /** For as long as this is open, each of its sealers is first changed so, as to give it a helper. */
    public void sealThrough(UnaryOperator<Sealer> change) {
        sealers = change;
    }
}

package org.pairmail.engine.vault;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.protocol.device.Enrolment;
import org.pairmail.protocol.device.RealmPins;
import org.pairmail.protocol.device.RealmTrustPolicy;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The realms of other organisations that a profile believes: its administrator's pins, and those that the user makes. */
public final class OtherRealms {
    private final Vault vault;
    private final VaultEnrolmentStore store;
    private volatile @Nullable Snapshot latest;

    private record Snapshot(VaultContents contents, RealmPins pins) {}

    /**
     * What a domain publishes, beside what is pinned for it.
     *
     * @param realm for that domain alone
     */
    public record Finding(String domain, Realm realm, Optional<DomainPin> pinned) {
        public boolean isPinned() {
            return pinned.filter(pin -> pin.realmId().equals(realm.id())).isPresent();
        }
    }

    OtherRealms(Vault vault, VaultEnrolmentStore store) {
        this.vault = vault;
        this.store = store;
    }

    /** The same object for as long as the vault has not changed. It asks nobody. */
    @SuppressWarnings("ReferenceEquality") // Each change makes a new object, and comparing them would read every key.
    public RealmPins pins() throws PairmailException {
        VaultContents contents = vault.contents();
        Snapshot known = latest;
        if (known == null || known.contents != contents) {
            known = new Snapshot(contents, new RealmPins(store, ownPinsIn(contents)));
            latest = known;
        }
        return known.pins;
    }

    private List<DomainPin> ownPinsIn(VaultContents contents) throws PairmailException {
        List<DomainPin> own = new ArrayList<>(RealmPins.ownPinsOf(
                store.realmsIn(contents.realms()), contents.pinHistory().since()));
        own.addAll(contents.pinHistory().replaced());
        return own;
    }

    /** Refuses what {@link #pin} would refuse. */
    void checkPinnable(Realm realm) throws IOException {
        checkAnothers(realm);
        RealmPins pins = pins();
        for (String domain : realm.domains()) {
            if (pins.inForce(domain)
                    .filter(pin -> !pin.own() && !pin.realmId().equals(realm.id()))
                    .isPresent()) {
                throw new Failure(
                        ErrorCode.REALM_CONFLICT,
                        "your administrator has pinned another realm for " + domain + "; tell them if it has changed");
            }
        }
        RealmTrustPolicy.checkNoRival(
                realm,
                Stream.concat(store.enrolledRealms().stream(), store.ownPins().stream())
                        .toList());
    }

    private void checkAnothers(Realm realm) throws IOException {
        if (realm.domains().isEmpty()) {
            throw new Failure(ErrorCode.BAD_REALM, "the realm file names no domain; say which it is for");
        }
        if (store.enrolledRealms().stream().anyMatch(held -> held.id().equals(realm.id()))) {
            throw new Failure(ErrorCode.REALM_CONFLICT, "you are a member of that realm already");
        }
        if (hasBeenIn(realm)) {
            throw new Failure(ErrorCode.REALM_CONFLICT, "this device has left that realm, and seals nothing under it");
        }
    }

    private boolean hasBeenIn(Realm realm) {
        return store.enrolments().finished().stream()
                .anyMatch(held -> held.device().realmId().equals(realm.id()));
    }

    /** For its domains alone: another organisation's word on single outsiders is not taken. */
    void pin(Realm realm) throws IOException {
        checkPinnable(realm);
        vault.update(contents -> {
            List<String> dropped = store.realmsIn(contents.realms()).stream()
                    .filter(held -> held.id().equals(realm.id()))
                    .flatMap(held -> held.domains().stream())
                    .filter(domain -> !realm.domains().contains(domain))
                    .toList();
            return adding(realm, forgetting(dropped, contents));
        });
        believeAnew();
    }

    /** Adds these domains to those that the realm is pinned for already. */
    public void add(Realm realm) throws IOException {
        checkPinnable(realm);
        vault.update(contents -> adding(realm, contents));
        believeAnew();
    }

    private VaultContents adding(Realm realm, VaultContents contents) throws IOException {
        List<Realm> held = store.realmsIn(contents.realms());
        // Another program may have pinned one since the user was asked.
        RealmTrustPolicy.checkNoRival(realm, held);
        List<String> domains = Stream.concat(
                        held.stream().filter(same -> same.id().equals(realm.id())), Stream.of(realm))
                .flatMap(same -> same.domains().stream())
                .toList();
        return contents.withRealms(Stream.concat(
                                held.stream().filter(other -> !other.id().equals(realm.id())),
                                Stream.of(realm.withDomains(domains).withPartners(List.of())))
                        .map(Realm::toText)
                        .toList())
                .withPinHistory(contents.pinHistory().pinning(realm.id(), realm.domains(), now()));
    }

    private VaultContents unpinning(Collection<String> domains, VaultContents contents) throws PairmailException {
        List<String> rest = new ArrayList<>();
        for (Realm held : store.realmsIn(contents.realms())) {
            List<String> kept = held.domains().stream()
                    .filter(domain -> !domains.contains(domain))
                    .toList();
            if (!kept.isEmpty()) {
                rest.add(held.withDomains(kept).toText());
            }
        }
        return contents.withRealms(rest);
    }

    private VaultContents forgetting(Collection<String> domains, VaultContents contents) throws PairmailException {
        return unpinning(domains, contents).withPinHistory(contents.pinHistory().forgetting(domains));
    }

    /** The user's own pins for these domains, and those that they replaced. An administrator's stay. */
    public void remove(Collection<String> domains) throws IOException {
        vault.update(contents -> forgetting(domains, contents));
    }

    /** The canonical form of a domain as people type one, with or without an address around it. */
    public static String domainIn(String typed) throws PairmailException {
        return RealmLookup.domainIn(typed);
    }

    /** Whether {@link #lookUp} would ask a server about this canonical domain. */
    public boolean hasServerFor(String domain) throws IOException {
        return vault.profile.lookup().serverOf(domain).isPresent();
    }

    /** Asks the domain, so only for an act of the user's. It pins nothing, but remembers a realm that differs from their pin. */
    public Finding lookUp(String typedDomain) throws IOException {
        String domain = RealmLookup.domainIn(typedDomain);
        if (store.enrolments().current().stream()
                .anyMatch(held -> RealmPins.domainsOf(held).contains(domain))) {
            throw new Failure(ErrorCode.REALM_CONFLICT, domain + " belongs to a realm that you are enrolled in");
        }
        Realm realm = vault.profile.findRealm(domain).forDomainAlone();
        checkAnothers(realm);
        Finding finding = new Finding(domain, realm, pins().inForce(domain));
        Optional<DomainPin> differing = Optional.of(
                        RealmPins.ownPinsOf(List.of(realm), Map.of()).get(0))
                .filter(unused -> !finding.isPinned()
                        && finding.pinned.filter(DomainPin::own).isPresent());
        if (!differing.equals(
                Optional.ofNullable(vault.contents().pinHistory().published().get(domain)))) {
            vault.update(contents -> contents.withPinHistory(differing
                    .map(contents.pinHistory()::withPublished)
                    .orElseGet(() -> contents.pinHistory().withoutPublished(domain))));
        }
        return finding;
    }

    /** The user's pins for which another realm has turned up. Where the administrator has a pin, only that counts. */
    public List<RealmChange> changes() throws PairmailException {
        RealmPins pins = pins();
        PinHistory history = vault.contents().pinHistory();
        List<RealmChange> changes = new ArrayList<>();
        for (DomainPin pin : pins.inForce()) {
            pins.administered(pin.domain())
                    .or(() -> Optional.ofNullable(history.published().get(pin.domain())))
                    .filter(other -> pin.own() && !other.realmId().equals(pin.realmId()))
                    .ifPresent(other -> changes.add(new RealmChange(
                            pin,
                            other,
                            other.realmId().equals(history.declined().get(pin.domain())))));
        }
        return changes;
    }

    public Optional<RealmChange> changeOf(String domain) throws PairmailException {
        return changes().stream()
                .filter(change -> change.domain().equals(domain))
                .findFirst();
    }

    /** What it would take to pin this realm for its domains in place of the user's pins. It refuses to overrule anything else. */
    public List<RealmChange> changesTo(Realm realm) throws IOException {
        checkAnothers(realm);
        RealmPins pins = pins();
        List<Realm> unchangeable = new ArrayList<>(store.enrolledRealms());
        List<RealmChange> changes = new ArrayList<>();
        for (DomainPin next : RealmPins.ownPinsOf(List.of(realm), Map.of())) {
            Optional<DomainPin> administered = pins.administered(next.domain());
            if (administered.isPresent()) {
                unchangeable.add(pins.realmOf(administered.get()));
            }
            pins.inForce(next.domain())
                    .filter(pin -> pin.own() && !pin.realmId().equals(realm.id()))
                    .ifPresent(pin -> changes.add(new RealmChange(pin, next, false)));
        }
        RealmTrustPolicy.checkNoRival(realm, unchangeable);
        return changes;
    }

    /** Only once the user has seen both fingerprints and agreed. The old realm goes on verifying the mail of its time. */
    public void accept(RealmChange change) throws IOException {
        Realm next = pins().realmOf(change.other());
        checkAnothers(next);
        vault.update(contents -> {
            if (ownPinsIn(contents).stream().noneMatch(change.pinned()::equals)) {
                throw new Failure(
                        ErrorCode.REALM_CONFLICT,
                        "the pin for " + change.domain() + " has changed meanwhile; look again");
            }
            VaultContents without = unpinning(next.domains(), contents)
                    .withPinHistory(contents.pinHistory()
                            .pinning(next.id(), next.domains(), now())
                            .withReplaced(change.pinned().replacedAt(now())));
            return change.byAdministrator() ? without : adding(next, without);
        });
    }

    /** The pin stays, and only the composer and the settings go on showing the change. */
    public void decline(RealmChange change) throws IOException {
        vault.update(contents -> contents.withPinHistory(contents.pinHistory().declining(change.other())));
    }

    /** Takes from a key backup the pins that contradict nothing here. */
    void restore(VaultContents saved) throws IOException {
        for (Realm realm : store.realmsIn(saved.realms())) {
            boolean replacedHere =
                    pins().replaced().stream().anyMatch(old -> old.realmId().equals(realm.id()));
            if (!hasBeenIn(realm)
                    && !replacedHere
                    && store.allRealms().stream()
                            .allMatch(held -> !held.id().equals(realm.id())
                                    && Collections.disjoint(held.domains(), realm.domains()))) {
                add(realm);
            }
        }
        for (DomainPin old : saved.pinHistory().replaced()) {
            RealmPins pins = pins();
            if (!pins.replaced().contains(old)
                    && pins.inForce(old.domain())
                            .filter(now -> !now.realmId().equals(old.realmId()))
                            .isPresent()) {
                vault.update(contents ->
                        contents.withPinHistory(contents.pinHistory().withReplaced(old)));
            }
        }
    }

    /** A new realm's domains take the place of other realms' partners in them. */
    void believeAnew() throws IOException {
        for (Enrolment held : store.enrolments().current()) {
            Realm trusted = RealmTrustPolicy.trusted(
                    store.realmIn(held.realm()),
                    held.memberStatus(),
                    store.rivalsOf(held.device().realmId()));
            if (!trusted.toText().equals(held.realm())) {
                vault.update(contents -> contents.withEnrolment(contents.enrolment(held.id())
                        .orElseThrow()
                        .withMemberStatus(trusted, held.memberStatus(), Instant.ofEpochSecond(held.checkedAt()))));
            }
        }
    }

    /** A key server that stays silent must not keep its partners in a domain that the user's administrator has pinned since. */
    void dropPartnersInPinnedDomains() throws IOException {
        List<Realm> enrolled = store.enrolledRealms();
        RealmPins pins = pins();
        if (enrolled.size() > 1
                && enrolled.stream()
                        .flatMap(realm -> realm.partners().stream())
                        .anyMatch(partner -> pins.inForce(partner.domain()).isPresent())) {
            believeAnew();
        }
    }

    /** Of each domain for which mail is not sealed under the realm that the administrator, or the domain itself, names. */
    List<Failure> warnings() throws PairmailException {
        List<Failure> warnings = new ArrayList<>();
        changes().stream().filter(change -> !change.declined()).forEach(change -> warnings.add(change.asWarning()));
        for (String domain : pins().claimedByOtherEnrolments()) {
            warnings.add(new Failure(
                    ErrorCode.REALM_CONFLICT,
                    "mail to " + domain
                            + " is encrypted for a realm that you are enrolled in, but your administrator has"
                            + " pinned another; ask them which is right"));
        }
        return warnings;
    }

    private long now() {
        return store.clock().instant().getEpochSecond();
    }
}

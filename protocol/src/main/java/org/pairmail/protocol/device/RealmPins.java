package org.pairmail.protocol.device;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.io.FieldFile;
import org.pairmail.protocol.Organisations;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * Which realm a device believes for each domain of other organisations, at one moment. A domain of a realm that the device is
 * enrolled in has no pin. Otherwise the device's own pin comes first, and then its administrator's.
 *
 * <p>An office may pin hundreds of realms and checking one is slow, so each is read only when it is needed.
 */
public final class RealmPins {
    private final EnrolmentStore store;
    private final Map<String, DomainPin> inForce = new TreeMap<>();
    private final Map<String, DomainPin> administered = new TreeMap<>();

    /** By domain and realm id. */
    private final Map<String, DomainPin> replaced = new TreeMap<>();

    private final Set<String> withReplacedRealm = new HashSet<>();

    /** {@code own} has the device's pins, those that it has replaced included. */
    public RealmPins(EnrolmentStore store, List<DomainPin> own) {
        this(store, own, store.enrolments().current());
    }

    RealmPins(EnrolmentStore store, List<DomainPin> own, List<Enrolment> sources) {
        this.store = store;
        Set<String> ownDomains = new HashSet<>();
        store.enrolments().current().forEach(held -> ownDomains.addAll(domainsOf(held)));
        Set<String> ownRealms = store.enrolments().finished().stream()
                .map(held -> held.device().realmId())
                .collect(Collectors.toSet());
        Stream.concat(own.stream(), sources.stream().flatMap(RealmPins::administeredIn))
                .filter(pin -> !ownDomains.contains(pin.domain()) && !ownRealms.contains(pin.realmId()))
                .forEach(this::add);
    }

    private void add(DomainPin pin) {
        if (pin.wasReplaced()) {
            withReplacedRealm.add(pin.domain());
            replaced.merge(keyOf(pin), pin, (one, other) -> one.replacedAt() <= other.replacedAt() ? one : other);
            return;
        }
        inForce.putIfAbsent(pin.domain(), pin);
        if (!pin.own()) {
            administered.putIfAbsent(pin.domain(), pin);
        }
    }

    private static String keyOf(DomainPin pin) {
        return pin.domain() + " " + pin.realmId();
    }

    /** Those that the device believes its realm to speak for. */
    public static List<String> domainsOf(Enrolment enrolment) {
        return new FieldFile(enrolment.realm(), Set.of("domain"))
                .all("domain").stream().map(FieldFile.Entry::text).toList();
    }

    /** Whether its key server is the person's own, and not that of an organisation which has made them a partner. */
    public static boolean isAsMember(Enrolment enrolment) {
        String address = enrolment.device().address();
        return domainsOf(enrolment).contains(address.substring(address.lastIndexOf('@') + 1));
    }

    private static Stream<DomainPin> administeredIn(Enrolment enrolment) {
        Organisations all = isAsMember(enrolment) ? enrolment.memberStatus().organisations() : Organisations.NONE;
        return all.pins().stream().map(pin -> {
            DomainPin current = new DomainPin(
                    pin.domain(), pin.realmId(), all.realms().getOrDefault(pin.realmId(), ""), false, pin.time(), 0);
            return pin.replaced() ? current.replacedAt(pin.time()) : current;
        });
    }

    /** A pin of this device's for each of the realm's domains. {@code since} has the times that were noted, by domain. */
    public static List<DomainPin> ownPinsOf(List<Realm> realms, Map<String, Long> since) {
        List<DomainPin> pins = new ArrayList<>();
        for (Realm realm : realms) {
            String parameters = Organisations.parametersOf(realm);
            realm.domains()
                    .forEach(domain -> pins.add(
                            new DomainPin(domain, realm.id(), parameters, true, since.getOrDefault(domain, 0L), 0)));
        }
        return pins;
    }

    /** The pins under which mail is sealed, in the order of their domains. */
    public List<DomainPin> inForce() {
        return List.copyOf(inForce.values());
    }

    public Optional<DomainPin> inForce(String domain) {
        return Optional.ofNullable(inForce.get(domain));
    }

    /** The administrator's, whether or not the device has a pin of its own. */
    public Optional<DomainPin> administered(String domain) {
        return Optional.ofNullable(administered.get(domain));
    }

    /** The administrator's pins that are not in force, since the device has its own of another realm. */
    public List<DomainPin> overruled() {
        return administered.values().stream()
                .filter(pin -> inForce(pin.domain())
                        .filter(own -> !own.realmId().equals(pin.realmId()))
                        .isPresent())
                .toList();
    }

    /** The domains that an administrator has pinned in vain, since another realm that the device is enrolled in claims them. */
    public List<String> claimedByOtherEnrolments() {
        List<Enrolment> all = store.enrolments().current();
        Map<String, String> enrolled = new HashMap<>();
        all.forEach(held -> domainsOf(held)
                .forEach(domain -> enrolled.put(domain, held.device().realmId())));
        return all.stream()
                .flatMap(source -> administeredIn(source)
                        .filter(pin -> !pin.wasReplaced() && enrolled.containsKey(pin.domain()))
                        .filter(pin -> !List.of(pin.realmId(), source.device().realmId())
                                .contains(enrolled.get(pin.domain()))))
                .map(DomainPin::domain)
                .distinct()
                .toList();
    }

    /** Those that only verify mail from before their time. */
    public List<DomainPin> replaced() {
        return replaced.values().stream()
                .filter(old -> administered(old.domain())
                        .filter(again -> again.realmId().equals(old.realmId()))
                        .isEmpty())
                .toList();
    }

    /** Those in force for any of these addresses, each once. Of one that cannot be used, {@link #checkOutside} says why. */
    public List<Realm> speakingFor(Collection<Address> addresses) {
        return usable(addresses.stream()
                .flatMap(address -> inForce(address.domain()).stream())
                .toList());
    }

    /** The administrator's that are in force and can be used. It reads every one. */
    List<Realm> administeredRealms() {
        return usable(inForce.values().stream().filter(pin -> !pin.own()).toList());
    }

    private List<Realm> usable(Collection<DomainPin> pins) {
        List<Realm> realms = new ArrayList<>();
        for (List<DomainPin> ofOneRealm : pins.stream()
                .collect(Collectors.groupingBy(DomainPin::realmId, LinkedHashMap::new, Collectors.toList()))
                .values()) {
            try {
                realms.add(realmOf(ofOneRealm.get(0))
                        .withDomains(ofOneRealm.stream().map(DomainPin::domain).toList()));
            } catch (PairmailException unusable) {
                DiagnosticLog.note(Failure.of(unusable));
            }
        }
        return realms;
    }

    /** For the pin's domain alone. */
    public Realm realmOf(DomainPin pin) throws PairmailException {
        Realm realm = store.realmIn(pin.parameters());
        if (!realm.id().equals(pin.realmId())) {
            throw new PairmailException(Outcome.BAD_FILE, "it does not have the fingerprint that was pinned");
        }
        return realm.withDomains(List.of(pin.domain()));
    }

    /** Refuses an address whose domain is known to have a realm, though none can be used. That is no reason for plain text. */
    public void checkOutside(Address address) throws Failure {
        Optional<DomainPin> pin = inForce(address.domain());
        try {
            if (pin.isPresent()) {
                realmOf(pin.get());
            } else if (withReplacedRealm.contains(address.domain())) {
                throw new Failure(
                        ErrorCode.REALM_CONFLICT,
                        "the realm of " + address.domain() + " was replaced and its new one is not pinned, so nothing"
                                + " was sent; tell your administrator");
            }
        } catch (PairmailException unusable) {
            throw new Failure(
                    ErrorCode.BAD_REALM,
                    "the realm that is pinned for " + address.domain() + " cannot be used (" + unusable.getMessage()
                            + "), so nothing was sent; tell your administrator",
                    unusable);
        }
    }

    /** An own pin that the administrator has replaced is still written to until the user agrees, but vouches no longer. */
    private Collection<DomainPin> forReading() {
        Map<String, DomainPin> all = new TreeMap<>();
        inForce.values().forEach(pin -> all.put(keyOf(pin), pin));
        replaced().forEach(pin -> all.put(keyOf(pin), pin));
        return all.values();
    }

    /** What a proof that names this realm is checked against. It may be current for one domain and replaced for another. */
    public List<PinnedRealm> withId(String realmId) {
        List<PinnedRealm> found = new ArrayList<>();
        forReading().stream()
                .filter(pin -> pin.realmId().equals(realmId))
                .collect(Collectors.groupingBy(DomainPin::replacedAt, TreeMap::new, Collectors.toList()))
                .forEach((time, pins) -> usable(pins)
                        .forEach(realm -> found.add(new PinnedRealm(
                                realm, Optional.of(time).filter(at -> at != 0).map(Instant::ofEpochSecond)))));
        return found;
    }

    /** By realm id, a text that changes whenever {@link #withId} would answer otherwise. */
    public Map<String, String> states() {
        Map<String, String> states = new HashMap<>();
        forReading()
                .forEach(pin -> states.merge(
                        pin.realmId(), pin.domain() + " " + pin.replacedAt(), (one, other) -> one + " " + other));
        return states;
    }
}

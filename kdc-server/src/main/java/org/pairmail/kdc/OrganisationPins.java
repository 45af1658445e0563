package org.pairmail.kdc;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.core.Realm;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.Organisations;
import org.pairmail.protocol.Organisations.Pin;
import org.pairmail.protocol.client.PinnedSocketFactory;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** An administrator's acts for the realms of other organisations, which all members' devices then believe. */
public final class OrganisationPins {
    /** The audit log's action. Its detail is "pin", "replace", "remove" or "await", a domain, and a realm's id. */
    static final String ACTION = "organisation";

    /** Each device fetches them all every hour. Replaced realms count. */
    private static final int MAX_REALMS = 250;

    private static final int MAX_PINS = 2000;
    private static final int MAX_DOMAIN_LENGTH = 253;

    private final Administration administration;
    private final Kdc kdc;

    /**
     * One realm, with the domains for which it is pinned.
     *
     * @param time when it was replaced, or else since when the first of its domains has had a pin
     */
    public record Entry(String realmId, List<String> domains, boolean replaced, Instant time) {}

    public OrganisationPins(Administration administration) {
        this.administration = administration;
        kdc = administration.kdc;
    }

    /** Those in force and then the replaced ones, each in the order of their domains. */
    public List<Entry> all() throws IOException {
        return stored().pins().stream()
                .collect(Collectors.groupingBy(
                        pin -> pin.realmId() + (pin.replaced() ? " " + pin.time() : ""),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(pins -> new Entry(
                        pins.get(0).realmId(),
                        pins.stream().map(Pin::domain).toList(),
                        pins.get(0).replaced(),
                        Instant.ofEpochSecond(
                                pins.stream().mapToLong(Pin::time).min().orElseThrow())))
                .sorted((one, other) -> Boolean.compare(one.replaced, other.replaced))
                .toList();
    }

    public Organisations stored() throws IOException {
        return kdc.database.read(transaction -> transaction.settings.organisations());
    }

    /** What the domain publishes. Any certificate will do, since only the fingerprint vouches for a realm here. */
    public Realm published(String domain, RealmLookup lookup) throws IOException {
        Rights.requireOwner(administration.role, "look an organisation up");
        return lookup.find(domain, new PinnedSocketFactory(pin -> true), kdc.options)
                .realm();
    }

    /** The realm for exactly these domains, if it has the fingerprint that its organisation has given. */
    public static Realm confirmed(Realm realm, String fingerprint, Collection<String> domains) throws IOException {
        if (!Tokens.isFingerprint(fingerprint, realm.id())) {
            // It does not say the realm's own, which a hurried administrator would copy.
            throw new Failure(
                    ErrorCode.UNTRUSTED_SERVER,
                    "the realm does not have the fingerprint that you gave, so nothing was pinned; check all 64"
                            + " characters with the other organisation");
        }
        return realm.withDomains(domains);
    }

    /** The members' partners in the realm's domains, to whom mail stays sealed under this server's realm. */
    public List<String> partnersIn(Realm realm) throws IOException {
        return kdc.database.read(transaction -> transaction.addresses.partners().stream()
                .map(AddressRow::address)
                .filter(address -> realm.domains().contains(address.substring(address.lastIndexOf('@') + 1)))
                .toList());
    }

    /** For its domains, beside any that it has already. None of them may have another realm. */
    public void pin(Realm realm) throws IOException {
        Rights.requireOwner(administration.role, "pin an organisation");
        set(realm, false);
    }

    /** In place of the realm that its domains have, which goes on verifying the mail of its time. */
    public void replace(Realm realm) throws IOException {
        Rights.requireOwner(administration.role, "replace an organisation's realm");
        set(realm, true);
    }

    private void set(Realm realm, boolean replacing) throws IOException {
        kdc.database.change(transaction -> {
            Organisations before = transaction.settings.organisations();
            check(transaction, realm, replacing);
            checkLimits(0, realm.domains().size());
            List<Pin> pins = new ArrayList<>(before.pins());
            for (String domain : realm.domains()) {
                Optional<Pin> old = before.currentFor(domain);
                if (old.filter(pin -> pin.realmId().equals(realm.id())).isPresent()) {
                    continue;
                }
                old.ifPresent(pin -> retire(pin, transaction.now, pins, transaction, administration.actor));
                pins.removeIf(pin -> pin.domain().equals(domain)
                        && Set.of(realm.id(), Organisations.AWAITED).contains(pin.realmId()));
                pins.add(new Pin(
                        domain, realm.id(), false, old.map(Pin::time).orElse(transaction.now.getEpochSecond())));
                transaction.audit.add(administration.actor, ACTION, "", "pin " + domain + " " + realm.id());
            }
            Map<String, String> realms = new HashMap<>(before.realms());
            realms.put(realm.id(), Organisations.parametersOf(realm));
            checkLimits(realms.size(), pins.size());
            transaction.settings.setOrganisations(new Organisations(pins, realms));
        });
    }

    /** Refuses what {@link #pin} or {@link #replace} would refuse, but for the limits. */
    public void check(Realm realm, boolean replacing) throws IOException {
        kdc.database.read(transaction -> {
            check(transaction, realm, replacing);
            return true;
        });
    }

    private void check(Transaction transaction, Realm realm, boolean replacing) throws Failure {
        checkAnothers(realm);
        if (Move.stateIn(transaction).successor().equals(realm.id())) {
            throw new Failure(ErrorCode.REALM_CONFLICT, "that is the realm that your own people are moving to");
        }
        Organisations before = transaction.settings.organisations();
        for (String domain : realm.domains()) {
            Optional<Pin> old =
                    before.currentFor(domain).filter(pin -> !pin.realmId().equals(realm.id()));
            if (replacing && !before.isKnown(domain)) {
                throw new Failure(
                        ErrorCode.NO_REALM, "no realm is pinned for " + domain + ", so there is none to replace");
            }
            if (old.isPresent() && !replacing) {
                throw new Failure(
                        ErrorCode.REALM_CONFLICT,
                        domain + " is pinned to the realm " + old.get().realmId()
                                + ". If its organisation confirms a new realm, replace that one");
            }
        }
    }

    private static void checkLimits(int realms, int pins) throws Failure {
        if (realms > MAX_REALMS || pins > MAX_PINS) {
            throw new Failure(
                    ErrorCode.TOO_LARGE,
                    "at most " + MAX_REALMS + " realms and " + MAX_PINS + " domains can be pinned; remove some first");
        }
    }

    private void checkAnothers(Realm realm) throws Failure {
        if (realm.domains().isEmpty()) {
            throw new Failure(ErrorCode.BAD_REALM, "name the domains that the organisation may speak for");
        }
        if (realm.id().equals(kdc.realm.id())) {
            throw new Failure(ErrorCode.REALM_CONFLICT, "that is your own realm; give the other organisation's");
        }
        for (String domain : realm.domains()) {
            if (kdc.realm.domains().contains(domain)) {
                throw new Failure(
                        ErrorCode.REALM_CONFLICT,
                        domain + " is your own domain, and no other organisation can speak for it");
            }
            if (domain.length() > MAX_DOMAIN_LENGTH) {
                throw new Failure(ErrorCode.BAD_ADDRESS, "a domain has at most " + MAX_DOMAIN_LENGTH + " characters");
            }
        }
    }

    private static void retire(Pin pin, Instant time, List<Pin> pins, Transaction transaction, Actor actor) {
        pins.remove(pin);
        pins.add(new Pin(pin.domain(), pin.realmId(), true, time.getEpochSecond()));
        transaction.audit.add(actor, ACTION, "", "replace " + pin.domain() + " " + pin.realmId());
    }

    /** Forgets every realm that these canonical domains have had. They are outsiders again. */
    public void remove(Set<String> domains) throws IOException {
        Rights.requireOwner(administration.role, "remove an organisation");
        kdc.database.change(transaction -> {
            Organisations before = transaction.settings.organisations();
            for (String domain : domains) {
                if (!before.isKnown(domain)) {
                    throw new Failure(ErrorCode.NO_REALM, "no realm is pinned for " + domain);
                }
            }
            before.pins().stream()
                    .filter(pin -> domains.contains(pin.domain()))
                    .forEach(pin -> transaction.audit.add(
                            administration.actor, ACTION, "", "remove " + pin.domain() + " " + pin.realmId()));
            transaction.settings.setOrganisations(before.without(domains));
        });
    }

    /**
     * For catching up: ends the pin that a later log's entry has replaced or removed, or stops mail to a domain that it has
     * pinned, and returns what it did. It pins nothing
     * and makes no domain an outsider, since a forged entry could then have mail sent to the forger, or in plain text.
     */
    static Optional<String> repeat(String detail, Instant time, Transaction transaction, Actor actor) {
        String[] words = detail.split(" ", -1);
        Organisations before = transaction.settings.organisations();
        if (words.length != 3) {
            return Optional.empty();
        }
        if (words[0].equals("pin") || words[0].equals("await")) {
            return before.awaiting(words[1], transaction.now.getEpochSecond())
                    .filter(after -> after.pins().size() <= MAX_PINS)
                    .map(after -> {
                        transaction.settings.setOrganisations(after);
                        transaction.audit.add(actor, ACTION, "", "await " + words[1] + " " + words[2]);
                        return "mail to " + words[1] + " is refused until you pin it again or remove it";
                    });
        }
        return before.currentFor(words[1])
                .filter(pin -> pin.realmId().equals(words[2]))
                .map(pin -> {
                    List<Pin> pins = new ArrayList<>(before.pins());
                    boolean possible = time.isAfter(Instant.EPOCH) && time.isBefore(transaction.now);
                    retire(pin, possible ? time : transaction.now, pins, transaction, actor);
                    transaction.settings.setOrganisations(new Organisations(pins, before.realms()));
                    return "ended the pin of " + pin.domain() + "; mail to it is refused until you pin or remove it";
                });
    }
}

package org.pairmail.engine.people;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.engine.store.Contacts;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.Subaddresses;

/** Which addresses look mistyped. It does not change, and reads nothing. */
public final class MistypedAddresses {
    private final KnownPeople known;

    /** By domain and then by what is before the @, those in the user's own domains that are known to exist. */
    private final Map<String, Map<String, Mailbox>> existing = new HashMap<>();

    /**
     * Why an address may be mistyped.
     *
     * @param unlisted whether it is in the user's own domain, whose directory lacks it
     */
    public record Doubt(boolean unlisted, Optional<Mailbox> nearMatch) {}

    MistypedAddresses(KnownPeople known, List<Contacts.Correspondent> met) {
        this.known = known;
        List<String> listed =
                known.directory().stream().map(DirectoryEntry::address).toList();
        List<String> inBook = known.book().values().stream()
                .flatMap(contact -> contact.addresses().stream())
                .toList();
        // The most used come first, so that of two near matches the likelier is named.
        met.stream()
                .filter(one -> known.hasDirectoryFor(one.person().address())
                        ? known.isColleague(one.person().address())
                        : one.heardFrom())
                .forEach(one -> noteExisting(one.person()));
        Stream.concat(listed.stream(), inBook.stream().filter(address -> !known.hasDirectoryFor(address)))
                .forEach(address -> noteExisting(new Mailbox("", address)));
    }

    private void noteExisting(Mailbox person) {
        String domain = KnownPeople.domainOf(person.address());
        if (known.ownDomains().contains(domain)) {
            existing.computeIfAbsent(domain, unused -> new LinkedHashMap<>())
                    .putIfAbsent(localPartOf(person.address()), person);
        }
    }

    private static String localPartOf(String address) {
        return address.substring(0, address.lastIndexOf('@'));
    }

    /** For a canonical address. What the user has put into the address book is meant. */
    public Optional<Doubt> doubtAbout(String address) {
        if (known.isColleague(address) || known.isInBook(address)) {
            return Optional.empty();
        }
        String domain = KnownPeople.domainOf(address);
        List<String> bases = Subaddresses.withBases(address).stream()
                .map(MistypedAddresses::localPartOf)
                .toList();
        String local = bases.get(bases.size() - 1);
        if (!known.ownDomains().contains(domain)) {
            return Spelling.nearest(domain, existing.keySet())
                    .map(meant -> existing.getOrDefault(meant, Map.of()).get(local))
                    .map(near -> new Doubt(false, Optional.of(known.shown(near))));
        }
        Map<String, Mailbox> there = existing.getOrDefault(domain, Map.of());
        if (bases.stream().anyMatch(there::containsKey)) {
            return Optional.empty();
        }
        Optional<Mailbox> near =
                Spelling.nearest(local, there.keySet()).map(there::get).map(known::shown);
        return known.hasDirectoryFor(address) || near.isPresent()
                ? Optional.of(new Doubt(known.hasDirectoryFor(address), near))
                : Optional.empty();
    }
}

package org.pairmail.engine.people;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.engine.mail.DisplayNames;
import org.pairmail.engine.store.Contacts;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.DirectoryEntry;

/** What to offer while an address is typed. It does not change, and reads nothing. */
public final class Completions {
    public static final Completions NONE = new Completions(KnownPeople.NOBODY, List.of());

    public final MistypedAddresses mistyped;

    private final KnownPeople known;

    private final List<Mailbox> correspondents = new ArrayList<>();
    private final List<Indexed> offers = new ArrayList<>();

    public enum Kind {
        PERSON,
        DIRECTORY_GROUP,
        OWN_GROUP
    }

    /**
     * One completion.
     *
     * @param label the person with their address, or the group's name
     */
    public record Offer(Kind kind, String label, List<Mailbox> people) {
        /** As it goes into a list of recipients. */
        public String text() {
            return people.stream().map(Mailbox::toString).collect(Collectors.joining(", "));
        }
    }

    /** {@code words} has a space before each place where a match may begin. */
    private record Indexed(Offer offer, String words) {}

    public Completions(KnownPeople known, List<Contacts.Correspondent> met) {
        this.known = known;
        mistyped = new MistypedAddresses(known, met);
        List<String> listed =
                known.directory().stream().map(DirectoryEntry::address).toList();
        List<String> inBook = known.book().values().stream()
                .flatMap(contact -> contact.addresses().stream())
                .toList();
        Map<String, Mailbox> ranked = new LinkedHashMap<>();
        for (Contacts.Correspondent one : met) {
            String address = one.person().address();
            if (one.heardFrom() || mistyped.doubtAbout(address).isEmpty()) {
                Mailbox person = known.shown(one.person());
                correspondents.add(person);
                if (one.uses() > 0) {
                    ranked.put(address, person);
                }
            }
        }
        Stream.concat(inBook.stream(), listed.stream())
                .forEach(address -> ranked.computeIfAbsent(address, unused -> known.shown(new Mailbox("", address))));
        addGroups();
        correspondents.forEach(person -> ranked.putIfAbsent(person.address(), person));
        Map<String, String> ownNames = new HashMap<>();
        known.book()
                .values()
                .forEach(contact -> contact.addresses().forEach(address -> ownNames.put(address, contact.title())));
        offers.addAll(
                0,
                ranked.values().stream()
                        .map(person -> indexed(
                                new Offer(
                                        Kind.PERSON,
                                        new ShownPerson(person.name(), person.address(), false, Optional.empty())
                                                .inFull(),
                                        List.of(person)),
                                person.address() + " " + person.name() + " "
                                        + ownNames.getOrDefault(person.address(), "")))
                        .toList());
    }

    /** Someone with several addresses gets a group's mail at the first. */
    private void addGroups() {
        Map<String, List<Mailbox>> own = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        known.book()
                .values()
                .forEach(contact -> contact.addresses().stream()
                        .findFirst()
                        .ifPresent(address -> join(own, contact.groups(), address)));
        Map<String, List<Mailbox>> listed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        known.directory().forEach(entry -> join(listed, entry.groups(), entry.address()));
        own.forEach((name, people) -> offers.add(indexed(new Offer(Kind.OWN_GROUP, name, people), name)));
        listed.forEach((name, people) -> offers.add(indexed(new Offer(Kind.DIRECTORY_GROUP, name, people), name)));
    }

    private void join(Map<String, List<Mailbox>> all, List<String> groups, String address) {
        if (!groups.isEmpty()) {
            Mailbox person = known.shown(new Mailbox("", address));
            groups.forEach(group ->
                    all.computeIfAbsent(group, unused -> new ArrayList<>()).add(person));
        }
    }

    private static Indexed indexed(Offer offer, String text) {
        String folded = DisplayNames.folded(text);
        // The domain is left out of the parts, or its first letter would match every colleague.
        return new Indexed(
                offer, " " + folded + " " + String.join(" ", DisplayNames.wordsOf(folded.replaceAll("@\\S*", ""))));
    }

    /** Those with a word that begins with each typed word, the most used first. A group that matches always has a place. */
    public List<Offer> matching(String typed, int limit) {
        String folded = DisplayNames.folded(typed).strip();
        List<String> starts = Stream.of(folded.split("[\\s\"]+", -1))
                .filter(word -> !word.isEmpty())
                .map(word -> " " + word)
                .toList();
        List<Offer> all = offers.stream()
                .filter(each -> !starts.isEmpty() && starts.stream().allMatch(each.words::contains))
                .map(Indexed::offer)
                .toList();
        // Tab after a whole address must not put a longer one in its place.
        if (all.stream()
                .anyMatch(offer -> offer.kind == Kind.PERSON
                        && offer.people.get(0).address().equalsIgnoreCase(typed.strip()))) {
            return List.of();
        }
        List<Offer> groups = all.stream()
                .filter(offer -> offer.kind != Kind.PERSON)
                .limit(Math.max(1, limit / 3))
                .toList();
        return Stream.concat(
                        all.stream().filter(offer -> offer.kind == Kind.PERSON).limit(limit - groups.size()),
                        groups.stream())
                .toList();
    }

    /** Those written to or heard from, the most used first, without the mistyped. */
    public List<Mailbox> correspondents() {
        return List.copyOf(correspondents);
    }
}

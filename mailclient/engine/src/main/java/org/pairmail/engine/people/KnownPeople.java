package org.pairmail.engine.people;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.engine.mail.DisplayNames;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.store.Contact;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.Subaddresses;

/** The directory and the address book at one moment. It does not change, and reads nothing, so a window may ask it. */
public final class KnownPeople {
    public static final KnownPeople NOBODY = new KnownPeople(Set.of(), List.of(), Map.of());

    private static final int MAX_CLAIM_LENGTH = 300;
    private static final Pattern ADDRESS_IN_A_NAME = Pattern.compile("[^\\s<>\"'(),;]+@[^\\s<>\"'(),;]+");

    public final KnownDomains domains;

    /** Of the realms that the user is a member of. */
    private final Set<String> ownDomains;

    private final Set<String> listedDomains = new HashSet<>();
    private final Map<String, DirectoryEntry> directory = new LinkedHashMap<>();
    private final Map<Long, Contact> book;
    private final Map<String, Contact> bookByAddress = new HashMap<>();
    private final LookAlikes lookAlikes = new LookAlikes();

    public KnownPeople(Set<String> ownDomains, List<DirectoryEntry> entries, Map<Long, Contact> book) {
        this(ownDomains, entries, book, List.of());
    }

    KnownPeople(
            Set<String> ownDomains,
            List<DirectoryEntry> entries,
            Map<Long, Contact> book,
            List<KnownDomains.Known> usingPairmail) {
        domains = new KnownDomains(
                usingPairmail,
                book.values().stream()
                        .flatMap(contact -> contact.addresses().stream())
                        .map(KnownPeople::domainOf)
                        .collect(Collectors.toSet()));
        this.ownDomains = Set.copyOf(ownDomains);
        this.book = Collections.unmodifiableMap(new LinkedHashMap<>(book));
        for (DirectoryEntry entry : entries) {
            String name = DisplayNames.clean(entry.name());
            directory.put(entry.address(), new DirectoryEntry(entry.address(), name, entry.groups()));
            listedDomains.add(domainOf(entry.address()));
            lookAlikes.add(new Mailbox(name, entry.address()));
        }
        for (Contact contact : book.values()) {
            for (String address : contact.addresses()) {
                bookByAddress.putIfAbsent(address, contact);
                lookAlikes.add(new Mailbox(DisplayNames.clean(contact.name()), address));
            }
        }
    }

    static String domainOf(String address) {
        return address.substring(address.lastIndexOf('@') + 1);
    }

    public List<DirectoryEntry> directory() {
        return List.copyOf(directory.values());
    }

    /** By id. */
    public Map<Long, Contact> book() {
        return book;
    }

    Set<String> ownDomains() {
        return ownDomains;
    }

    /** Whether a directory says who is in this address's domain. */
    boolean hasDirectoryFor(String address) {
        return listedDomains.contains(domainOf(address));
    }

    /** Whether the directory has this address, or one that it is a tag of. */
    public boolean isColleague(String address) {
        return entryFor(address).isPresent();
    }

    public boolean isInBook(String address) {
        return bookByAddress.containsKey(address);
    }

    private Optional<DirectoryEntry> entryFor(String address) {
        return Subaddresses.withBases(address).stream()
                .flatMap(base -> Stream.ofNullable(directory.get(base)))
                .findFirst();
    }

    /** The name that the administrator or the user has given, or empty. */
    private String givenName(String address) {
        return entryFor(address)
                .map(DirectoryEntry::name)
                .filter(name -> !name.isEmpty())
                .or(() -> Optional.ofNullable(bookByAddress.get(address))
                        .map(contact -> DisplayNames.clean(contact.name())))
                .orElse("");
    }

    /** Anyone can write a colleague's address into a mail, so it brings that colleague's name only if it is {@code verified}. */
    public ShownPerson sender(Mailbox claimed, boolean verified) {
        ShownPerson person = recipient(claimed);
        return verified
                ? person
                : new ShownPerson(
                        isColleague(person.address()) ? "" : person.name(),
                        person.address(),
                        false,
                        person.resembles());
    }

    /** Another organisation's word counts for the address book's names, and never for the directory's. */
    public ShownPerson sender(Mailbox claimed, Protection.Level level) {
        boolean outsider = claimed.canonical()
                .filter(address -> !isColleague(address.toString()) && !ownDomains.contains(address.domain()))
                .isPresent();
        return sender(claimed, level == Protection.Level.VERIFIED || (level.isVerified() && outsider));
    }

    /** The people in one of a mail's headers. */
    public Stream<ShownPerson> in(ShownMail mail, String header) {
        return mail.content().headers().mailboxes(header).stream()
                .map(person ->
                        header.equals("From") ? sender(person, mail.protection().level()) : recipient(person));
    }

    public Optional<DomainWarning> warningAbout(ShownMail mail, Instant arrival) {
        return domains.about(
                        mail.content().headers().mailboxes("From"),
                        Optional.of(mail.protection().level()))
                .filter(warning -> warning.concerns(arrival));
    }

    public Optional<DomainWarning> warningAbout(MailSummary mail) {
        return domains.about(mail.from(), mail.level()).filter(warning -> warning.concerns(mail.arrival()));
    }

    public ShownPerson recipient(Mailbox claimed) {
        String address = claimed.canonical().map(Address::toString).orElseGet(() -> unusable(claimed.address()));
        String given = givenName(address);
        if (!given.isEmpty()) {
            return new ShownPerson(
                    given,
                    address,
                    lookAlikes.named(given).stream().allMatch(other -> isSame(other, address)),
                    Optional.empty());
        }
        String claim = claimed.name().isEmpty() && address.isEmpty() ? claimed.address() : claimed.name();
        String name = DisplayNames.clean(claim);
        Optional<Mailbox> resembled = resembled(claim.substring(0, Math.min(claim.length(), MAX_CLAIM_LENGTH)), address)
                .or(() -> resembled(name, address));
        return new ShownPerson(resembled.isPresent() || namesOwnDomain(name) ? "" : name, address, false, resembled);
    }

    /** With the name that may be shown for that address. */
    Mailbox shown(Mailbox person) {
        return new Mailbox(recipient(person).name(), person.address());
    }

    /** What is no address must not pass for a name, nor for the address that it would be without its hidden characters. */
    private static String unusable(String text) {
        return text.contains("@")
                ? text.substring(0, Math.min(text.length(), MAX_CLAIM_LENGTH)).replaceAll("[^!-~]", "?")
                : "";
    }

    private Optional<Mailbox> resembled(String claim, String address) {
        Stream<Mailbox> addressesInName = ADDRESS_IN_A_NAME
                .matcher(DisplayNames.folded(claim))
                .results()
                .flatMap(found -> lookAlikes.at(found.group()).stream());
        boolean known = isColleague(address) || isInBook(address);
        return Stream.of(
                        lookAlikes.mentionedIn(claim).stream(),
                        addressesInName,
                        known ? Stream.<Mailbox>empty() : addressesLike(address))
                .flatMap(people -> people)
                .filter(other -> !isSame(other, address))
                .findFirst();
    }

    /** Also bob@example.org for bob@example.org.evil.test or bob@my-example.org, which a narrow list would cut to it. */
    private Stream<Mailbox> addressesLike(String address) {
        String domain = domainOf(address);
        String start = address.substring(0, address.length() - domain.length());
        return Stream.concat(
                        Stream.of(address),
                        ownDomains.stream()
                                .filter(own -> domain.contains(own) && !domain.endsWith("." + own))
                                .map(own -> start + own))
                .flatMap(each -> lookAlikes.at(each).stream());
    }

    /** As "bob at example.org" does, with whatever stands for the @. */
    private boolean namesOwnDomain(String name) {
        return name.contains(".")
                && DisplayNames.looksOf(name).stream()
                        .map(words -> String.join(" ", words))
                        .anyMatch(look -> ownDomains.stream()
                                .flatMap(domain -> DisplayNames.looksOf(domain).stream())
                                .anyMatch(words -> look.contains(String.join(" ", words))));
    }

    private boolean isSame(Mailbox other, String address) {
        return Subaddresses.withBases(address).contains(other.address())
                || bookByAddress
                        .getOrDefault(address, Contact.EMPTY)
                        .addresses()
                        .contains(other.address());
    }
}

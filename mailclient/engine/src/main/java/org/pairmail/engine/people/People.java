package org.pairmail.engine.people;

import com.ibm.icu.text.Collator;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.pairmail.core.Address;
import org.pairmail.core.Realm;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.store.Contact;
import org.pairmail.engine.store.Contacts;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailRow;
import org.pairmail.engine.store.PeopleRows;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.DirectoryPage;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.client.KdcApi;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.device.RealmPins;
import org.pairmail.protocol.holders.Holders;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The directory, the address book and the user's correspondents, from this device. Only what says so asks a key server. */
public final class People {
    /** Past this, the rest of a directory is not fetched. It is well within a key server's limit of requests a minute. */
    private static final int MAX_PAGES = 100;

    private static final Duration LIFETIME = Duration.ofHours(6);
    private static final Duration PAUSE = Duration.ofSeconds(30);

    public final AddressBook book;

    private final ProfileContext context;
    private final Object fetching = new Object();
    private Optional<Snapshot> latest = Optional.empty();

    private record Snapshot(long version, List<KnownDomains.Known> domains, KnownPeople people) {}

    public People(ProfileContext context) {
        this.context = context;
        book = new AddressBook(context);
    }

    /** The same object for as long as nothing has changed. */
    public synchronized KnownPeople known() throws IOException {
        PeopleRows rows = context.store().people;
        long version = rows.version();
        Set<String> domains = new HashSet<>();
        for (Membership membership : asMember()) {
            domains.addAll(membership.realm().domains());
        }
        List<KnownDomains.Known> usingPairmail = usingPairmail();
        if (latest.filter(held -> held.version == version && held.domains.equals(usingPairmail))
                .isEmpty()) {
            List<DirectoryEntry> entries = new ArrayList<>();
            for (Membership membership : asMember()) {
                Realm realm = membership.realm();
                // A key server's word on addresses in other domains is not taken.
                rows.directory(realm.id()).stream()
                        .flatMap(directory -> directory.entries().stream())
                        .filter(entry -> realm.domains().contains(KnownPeople.domainOf(entry.address())))
                        .forEach(entries::add);
            }
            latest = Optional.of(new Snapshot(
                    version, usingPairmail, new KnownPeople(domains, entries, rows.book(), usingPairmail)));
        }
        return latest.orElseThrow().people;
    }

    private List<KnownDomains.Known> usingPairmail() throws IOException {
        List<KnownDomains.Known> all = new ArrayList<>();
        for (Membership membership : context.keyring.memberships()) {
            Set<String> domains = membership.realm().domains();
            KnownDomains.Source source = domains.contains(KnownPeople.domainOf(membership.address()))
                    ? KnownDomains.Source.OWN
                    : KnownDomains.Source.ADMINISTRATOR;
            Instant since = Instant.ofEpochSecond(membership.memberStatus().devices().stream()
                    .mapToLong(MemberStatus.Peer::enrolled)
                    .min()
                    .orElse(0));
            domains.forEach(domain -> all.add(new KnownDomains.Known(domain, membership.realmId(), source, since)));
        }
        RealmPins pins = context.keyring.others.pins();
        for (DomainPin pin : pins.inForce()) {
            // The administrator's word and time count, whichever pin is in force.
            DomainPin weightiest = pins.administered(pin.domain()).orElse(pin);
            all.add(new KnownDomains.Known(
                    pin.domain(),
                    pin.realmId(),
                    weightiest.own() ? KnownDomains.Source.USER : KnownDomains.Source.ADMINISTRATOR,
                    Instant.ofEpochSecond(Math.min(pin.since(), weightiest.since()))));
        }
        pins.replaced().stream()
                .filter(old -> pins.inForce(old.domain()).isEmpty())
                .forEach(old -> all.add(new KnownDomains.Known(
                        old.domain(),
                        old.realmId(),
                        KnownDomains.Source.ADMINISTRATOR,
                        Instant.ofEpochSecond(old.since()))));
        return all;
    }

    /** For a mail of the store. There is none for the user's drafts and sent mail. */
    public Optional<DomainWarning> warningAbout(long id, ShownMail mail) throws IOException {
        MailRow row = context.store().mail.get(id);
        boolean outgoing = context.store().folders.all().stream()
                .anyMatch(folder -> folder.isOutgoing() && row.folder().equals(OptionalLong.of(folder.id())));
        return outgoing ? Optional.empty() : known().warningAbout(mail, row.arrival());
    }

    public Completions completions() throws IOException {
        return new Completions(known(), context.store().contacts.all());
    }

    /** Far less work than {@link #completions}, which has the same. */
    public MistypedAddresses mistyped() throws IOException {
        return new MistypedAddresses(known(), context.store().contacts.all());
    }

    /** The address book, the directory and the other correspondents, each in the order of the names. */
    public List<Listed> everyone() throws IOException {
        KnownPeople known = known();
        List<Listed> all = new ArrayList<>();
        List<Mailbox> correspondents = completions().correspondents();
        Map<String, String> names = new HashMap<>();
        correspondents.forEach(person -> names.put(person.address(), person.name()));
        context.vault.accounts().stream()
                .filter(account -> !account.name().isBlank())
                .forEach(account -> names.put(account.address(), account.name()));
        // The name that a list of mail would show. A directory need not have one.
        UnaryOperator<String> nameOf = address -> known.recipient(new Mailbox(names.getOrDefault(address, ""), address))
                .name();
        known.book()
                .forEach((id, contact) ->
                        all.add(new Listed(Listed.Source.BOOK, Optional.of(id), named(contact, known, nameOf))));
        known.directory()
                .forEach(entry -> all.add(listed(
                        Listed.Source.DIRECTORY,
                        entry.name().isEmpty() ? nameOf.apply(entry.address()) : entry.name(),
                        entry.address(),
                        entry.groups())));
        correspondents.stream()
                .filter(person -> !known.isColleague(person.address()) && !known.isInBook(person.address()))
                .forEach(person -> all.add(listed(Listed.Source.MAIL, person.name(), person.address(), List.of())));
        all.sort(Comparator.comparing(Listed::source)
                .thenComparing(one -> one.contact().title(), Collator.getInstance()));
        return all;
    }

    /** A colleague who was added by the address alone. */
    private static Contact named(Contact contact, KnownPeople known, UnaryOperator<String> nameOf) {
        return contact.addresses().stream()
                .filter(address -> contact.name().isEmpty() && known.isColleague(address))
                .findFirst()
                .map(address -> new Contact(
                        nameOf.apply(address),
                        contact.addresses(),
                        contact.groups(),
                        contact.organisation(),
                        contact.phones(),
                        contact.notes()))
                .orElse(contact);
    }

    private static Listed listed(Listed.Source source, String name, String address, List<String> groups) {
        return new Listed(source, Optional.empty(), new Contact(name, List.of(address), groups, "", List.of(), ""));
    }

    /** Unless the directory has them, its addresses are offered again only after a later mail. */
    public void remove(Listed one) throws IOException {
        LocalStore store = context.store();
        store.atOnce(() -> {
            if (one.id().isPresent()) {
                store.people.remove(one.id().get());
            }
            store.contacts.add(one.contact().addresses().stream()
                    .map(address ->
                            new Contacts.Sighting(new Mailbox("", address), Contacts.Evidence.DROPPED, context.now()))
                    .toList());
        });
    }

    private List<Membership> asMember() throws IOException {
        List<Membership> own = new ArrayList<>();
        for (Membership membership : context.keyring.memberships()) {
            if (membership.realm().domains().contains(KnownPeople.domainOf(membership.address()))) {
                own.add(membership);
            }
        }
        return own;
    }

    /** Asks the key servers whose directories are some hours old. Returns whether one has changed. */
    public boolean refreshIfDue() {
        return refresh(LIFETIME);
    }

    /** The same for a copy of any age but the last moments, as when someone is missing from it. */
    public boolean refresh() {
        return refresh(PAUSE);
    }

    /** Trouble leaves the copy as it is. Whatever of it the user can mend is reported when keys are renewed. */
    private boolean refresh(Duration lifetime) {
        boolean changed = false;
        synchronized (fetching) {
            try {
                for (Membership membership : asMember()) {
                    changed |= refresh(membership, lifetime);
                }
            } catch (IOException e) {
                DiagnosticLog.note(Failure.of(e));
            }
        }
        return changed;
    }

    private boolean refresh(Membership membership, Duration lifetime) throws IOException {
        PeopleRows rows = context.store().people;
        String realmId = membership.realm().id();
        long now = context.now().getEpochSecond();
        Optional<PeopleRows.Directory> old = rows.directory(realmId);
        if (old.filter(held -> Math.abs(now - held.fetched()) < lifetime.toSeconds())
                .isPresent()) {
            return false;
        }
        List<DirectoryEntry> entries;
        try {
            List<DirectoryEntry> before = old.map(PeopleRows.Directory::entries).orElse(List.of());
            entries = membership.ask(client -> client instanceof Holders holders
                    ? holders.directorySince(before).stream()
                            .filter(People::isCanonical)
                            .toList()
                    : fetch(client));
        } catch (Failure failure) {
            DiagnosticLog.note(failure);
            if (failure.code() != ErrorCode.REFUSED) {
                return false;
            }
            // A revoked device gives its copy up.
            entries = List.of();
        }
        rows.keepDirectory(realmId, new PeopleRows.Directory(now, entries));
        return !entries.equals(old.map(PeopleRows.Directory::entries).orElse(List.of()));
    }

    private static List<DirectoryEntry> fetch(KdcApi client) throws IOException {
        List<DirectoryEntry> entries = new ArrayList<>();
        Optional<String> after = Optional.empty();
        for (int pages = 0; pages < MAX_PAGES && (pages == 0 || after.isPresent()); pages++) {
            Optional<DirectoryPage> page = client.directory(after);
            if (page.isEmpty()) {
                return List.of();
            }
            page.get().entries().stream()
                    .limit(DirectoryPage.MAX_ENTRIES)
                    .filter(People::isCanonical)
                    .forEach(entries::add);
            after = page.get().next();
        }
        return entries;
    }

    private static boolean isCanonical(DirectoryEntry entry) {
        return new Mailbox("", entry.address())
                .canonical()
                .map(Address::toString)
                .equals(Optional.of(entry.address()));
    }
}

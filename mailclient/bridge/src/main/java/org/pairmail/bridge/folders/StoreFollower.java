package org.pairmail.bridge.folders;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.pairmail.bridge.presenting.Colleagues;
import org.pairmail.bridge.presenting.Presentation;
import org.pairmail.bridge.presenting.Presenter;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailChanges;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.protocol.device.Membership;

/** Keeps the mailboxes as the mail store has them, and notes which mail is yet to be presented. For use under the index's lock. */
final class StoreFollower {

    private static final int LARGE_BYTES = 4 << 20;
    private static final int ROWS_AT_A_TIME = 1000;
    /** So few at once are new mail, which goes before any backlog. */
    private static final int FEW = 50;

    private final MailService service;
    private final LocalStore store;
    private final String account;
    private final MessageIndex index;
    private final FlagMapping flags;
    private final BooleanSupplier remoteContentAllowed;

    private final Set<Long> urgent = new LinkedHashSet<>();
    private final Set<Long> backlog = new LinkedHashSet<>();
    /** Mail whose presenting has not helped, and how it stood then. It is not tried again before something changes. */
    private final Map<Long, Attempt> tried = new HashMap<>();

    private final Set<Long> suspect = new HashSet<>();
    private Presenter presenter;
    private KnownPeople people = KnownPeople.NOBODY;
    private List<Object> organisation = List.of();
    private boolean fullLookOwed = true;
    private long position;

    private record Attempt(Optional<Protection.Level> level, boolean atHand) {
        static Attempt at(MailChanges.State state) {
            return new Attempt(state.level(), state.atHand());
        }
    }

    StoreFollower(
            MailService service,
            String account,
            MessageIndex index,
            FlagMapping flags,
            BooleanSupplier remoteContentAllowed)
            throws IOException {
        this.service = service;
        this.account = account;
        this.index = index;
        this.flags = flags;
        this.remoteContentAllowed = remoteContentAllowed;
        store = service.store();
        presenter = new Presenter(new Colleagues(Set.of(), List.of(), account::equals), false);
    }

    Presenter presenter() {
        return presenter;
    }

    /** Learns of a new directory or setting, which can change how any mail looks. */
    void followSettings() throws IOException {
        Colleagues colleagues = presenter.colleagues();
        KnownPeople known = service.people.known();
        if (!known.equals(people)) {
            Set<String> domains = ownDomains();
            List<Object> now = List.of(domains, known.directory(), known.domains);
            if (!now.equals(organisation)) {
                colleagues = new Colleagues(domains, known.directory(), this::isOwn, known.domains);
            }
            people = known;
            organisation = now;
        }
        Presenter current = new Presenter(colleagues, remoteContentAllowed.getAsBoolean());
        if (!current.equals(presenter)) {
            presenter = current;
            tried.clear();
            fullLookOwed = true;
        }
    }

    /** A partner has keys in a realm, but no colleagues there. */
    private Set<String> ownDomains() throws IOException {
        Set<String> domains = new HashSet<>();
        for (Membership membership : service.keyring.memberships()) {
            Collection<String> ofRealm = membership.realm().domains();
            if (ofRealm.stream().anyMatch(domain -> membership.address().endsWith("@" + domain))) {
                domains.addAll(ofRealm);
            }
        }
        return domains;
    }

    /** What another account of this profile holds does not count, since that has a password of its own. */
    private boolean isOwn(String address) {
        return address.equals(account)
                || service.keyring
                        .holding(address)
                        .flatMap(membership -> membership.holding(account))
                        .isPresent();
    }

    /** Its work follows the number of changes, unless it has fallen far behind. */
    void follow() throws IOException {
        MailChanges.Since changes = fullLookOwed
                ? new MailChanges.Since(store.changes.position(), Optional.empty())
                : store.changes.since(position);
        Set<Long> contents = new HashSet<>(changes.mail().orElse(Set.of(MailChanges.FOLDERS)));
        contents.addAll(suspect);
        List<FolderState> gone = contents.remove(MailChanges.FOLDERS) ? followFolders(contents) : List.of();
        if (changes.mail().isEmpty()) {
            contents.addAll(index.contents());
            contents.addAll(store.changes.allIn(
                    index.folders().stream().map(folder -> folder.id).toList()));
        }
        if (!contents.isEmpty()) {
            List<MailChanges.State> visible = visibleRowsOf(contents);
            gone.forEach(
                    folder -> visible.removeIf(state -> state.row().folder().orElseThrow() == folder.id));
            reconcile(contents, visible, Map.of());
        }
        for (FolderState folder : gone) {
            index.remove(folder);
        }
        position = changes.position();
        fullLookOwed = false;
        suspect.clear();
    }

    /** Adds the mail of folders that have come or gone to {@code contents}, and returns those that have gone. */
    private List<FolderState> followFolders(Set<Long> contents) throws IOException {
        List<MailFolder> existing = folders();
        List<Long> fresh = existing.stream()
                .map(MailFolder::id)
                .filter(id -> index.folder(id).isEmpty())
                .toList();
        // Should this look fail, nothing would tell the next one that these folders' mail is missing.
        fullLookOwed = true;
        List<FolderState> gone = index.follow(existing);
        contents.addAll(store.changes.allIn(fresh));
        gone.forEach(folder -> folder.messages().stream()
                .filter(message -> !message.source().isNone())
                .forEach(message -> contents.add(message.source().content())));
        return gone;
    }

    List<MailFolder> folders() throws IOException {
        return service.queries.folders().stream()
                .filter(folder -> folder.account().equals(account))
                .toList();
    }

    /** With a row for each label. */
    List<MailChanges.State> visibleRowsOf(Collection<Long> contents) throws IOException {
        List<Long> all = contents.stream().sorted().toList();
        List<MailChanges.State> visible = new ArrayList<>();
        for (int start = 0; start < all.size(); start += ROWS_AT_A_TIME) {
            for (MailChanges.State state :
                    store.changes.statesOf(all.subList(start, Math.min(all.size(), start + ROWS_AT_A_TIME)))) {
                OptionalLong folder = state.row().folder();
                if (folder.isPresent()
                        && index.folder(folder.getAsLong()).isPresent()
                        && !FlagMapping.isDeletedOnTheServer(state.row())) {
                    visible.add(state);
                }
            }
        }
        return visible;
    }

    private void reconcile(Set<Long> contents, List<MailChanges.State> visible, Map<Long, Presentation> fresh)
            throws IOException {
        Reconciliation reconciliation = new Reconciliation(index, flags, presenter, fresh);
        reconciliation.run(contents, visible);
        index.commit(reconciliation.update);
        List<MailChanges.State> wanted = reconciliation.unpresented.stream()
                .filter(StoreFollower::isReady)
                .toList();
        withoutAny(contents, wanted).forEach(tried::remove);
        List<Long> waiting = wanted.stream()
                .filter(state -> !Attempt.at(state).equals(tried.get(state.row().contentId())))
                .sorted(Comparator.comparing(state -> roleOf(state) != MailFolder.Role.INBOX))
                .map(state -> state.row().contentId())
                .toList();
        (waiting.size() <= FEW ? urgent : backlog).addAll(waiting);
    }

    /** The sync fetches mail, since it keeps to the server's limits. Memory may not allow both to open a large one at once. */
    private static boolean isReady(MailChanges.State state) {
        return state.row().stage() != MailRow.Stage.NEW
                || (state.atHand()
                        && (state.row().size() <= LARGE_BYTES || state.level().isPresent()));
    }

    private static Set<Long> withoutAny(Set<Long> contents, List<MailChanges.State> states) {
        Set<Long> rest = new HashSet<>(contents);
        states.forEach(state -> rest.remove(state.row().contentId()));
        return rest;
    }

    MailFolder.Role roleOf(MailChanges.State state) {
        return index.folder(state.row().folder().orElseThrow())
                .map(known -> known.folder().role())
                .orElse(MailFolder.Role.OTHER);
    }

    /** The mail that is to be presented next. It stays in line until it is {@link #presented}. */
    List<Long> next(int most) {
        return (urgent.isEmpty() ? backlog : urgent).stream().limit(most).toList();
    }

    /**
     * Shows what has been presented.
     *
     * @param attempted with its rows as they stood before
     * @param fresh by content, without the mail for which it has failed
     */
    void presented(Map<Long, List<MailChanges.State>> attempted, Map<Long, Presentation> fresh) throws IOException {
        attempted.forEach((content, rows) -> {
            urgent.remove(content);
            backlog.remove(content);
            rows.stream().findFirst().ifPresent(row -> tried.put(content, Attempt.at(row)));
        });
        try {
            reconcile(attempted.keySet(), visibleRowsOf(attempted.keySet()), fresh);
        } catch (IOException | RuntimeException e) {
            tried.keySet().removeAll(attempted.keySet());
            suspect.addAll(attempted.keySet());
            throw e;
        }
    }

    /** Gives another try to all mail whose presenting has not helped. */
    void tryAgain() {
        suspect.addAll(tried.keySet());
        tried.clear();
    }

    /** Has this mail compared at the next look, though the store may have no change to tell of. */
    void suspect(long content) {
        suspect.add(content);
    }
}

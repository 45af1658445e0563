package org.pairmail.desktop.model;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.stage.Stage;
import javafx.stage.Window;
import javafx.util.Duration;
import org.pairmail.desktop.controls.Action;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.ProgressTask;
import org.pairmail.engine.MailService;
import org.pairmail.engine.folders.FolderTree;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.engine.reading.Listing;
import org.pairmail.engine.store.ListOptions;
import org.pairmail.engine.store.ListedMail;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.engine.store.OutgoingMail;
import org.pairmail.engine.vault.Account;

/** The state of the folders and the list. It is used on the UI thread alone. */
public final class MailModel {
    private static final int PAGE_SIZE = 100;

    public final MailService service;
    public final DesktopServices desktop;
    public final Window window;
    public final Action lock;
    public final Notifications notices = new Notifications();
    public final ProgressTask settingsTask = new ProgressTask(BackgroundExecutor.inOrder());
    public final ComposerHost composers;
    public final ObservableList<FolderSelection> locations = FXCollections.observableArrayList();
    public final ObjectProperty<FolderSelection> location = new SimpleObjectProperty<>(FolderSelection.outbox(0));
    public final StringProperty query = new SimpleStringProperty("");
    public final ObjectProperty<ListOptions> options = new SimpleObjectProperty<>(ListOptions.USUAL);
    public final ObjectProperty<View> view =
            new SimpleObjectProperty<>(new View(new FolderSelection.Key.Outbox(), "", ListOptions.USUAL));
    public final ObjectProperty<List<ListRow>> rows = new SimpleObjectProperty<>(List.of());
    public final ObjectProperty<List<ListRow>> selection = new SimpleObjectProperty<>(List.of());
    public final StringProperty whyEmpty = new SimpleStringProperty(Messages.of("main.loading"));
    public final ObjectProperty<List<OutgoingMail>> outbox = new SimpleObjectProperty<>(List.of());
    public final ObjectProperty<KnownPeople> people = new SimpleObjectProperty<>(KnownPeople.NOBODY);
    /** How many mails are on this device alone until a server takes them. */
    public final IntegerProperty toUpload = new SimpleIntegerProperty();

    public final AccountConnections connections;
    public final AppBridge bridge;
    public final StringProperty title = new SimpleStringProperty(Messages.of("app.name"));

    /** Changes reach the store in the order in which the user made them. */
    public final BackgroundExecutor changes = BackgroundExecutor.inOrder();

    private final Set<Long> openThreads = new HashSet<>();

    /** Under "unread", mail would otherwise leave as it is read, and the next would be selected and read in turn. */
    private final Set<Long> everSelected = ConcurrentHashMap.newKeySet();

    private Listing page = Listing.EMPTY;
    private int limit = PAGE_SIZE;
    private Optional<FolderSelection.Key> chosen = Optional.empty();
    private boolean loading;
    private boolean stale;
    private boolean hasLoaded;
    private boolean closed;

    /** What the list is of. It changes just before the rows do. */
    public record View(FolderSelection.Key location, String query, ListOptions options) {}

    public MailModel(
            MailService service,
            DesktopServices desktop,
            Window window,
            Action lock,
            Function<MailModel, ComposerHost> composers) {
        this.lock = lock;
        this.service = service;
        this.desktop = desktop;
        this.window = window;
        bridge = new AppBridge(service, this::changedByClient, notices.problem::set);
        // A first sync tells of changes all the time, and loading the list for each would take a core from it.
        Runnable synced = new Throttle(Duration.millis(250), this::storeChanged);
        connections = new AccountConnections(service, notices, synced, () -> {
            if (!window.isFocused()) {
                desktop.newMailSignal().run();
            }
        });
        query.addListener((property, before, now) -> startOver());
        options.set(SortOrder.of(service.vault.profile));
        options.addListener((property, before, now) -> {
            startOver();
            if (now.sort() != before.sort() || now.reversed() != before.reversed()) {
                changes.act(() -> SortOrder.keep(service.vault.profile, now), () -> {}, notices.problem::set);
            }
        });
        selection.addListener((property, before, now) ->
                now.forEach(row -> row.mail().stored().ifPresent(mail -> everSelected.add(mail.id()))));
        this.composers = composers.apply(this);
    }

    public void start(Runnable then) {
        changes.run(
                service.drafts::recover,
                recovered -> {
                    if (recovered > 0) {
                        notices.tell(Messages.of("main.recovered", recovered));
                    }
                    watchAccountsBehindTheList();
                    if (!closed) {
                        bridge.startIfChosen();
                        then.run();
                    }
                },
                notices.problem::set);
    }

    /** Connecting would take a core from drawing the first list. */
    private void watchAccountsBehindTheList() {
        PauseTransition pause = new PauseTransition(Duration.millis(50));
        pause.setOnFinished(
                event -> Platform.runLater(hasLoaded || closed ? this::watchAccounts : pause::playFromStart));
        reload();
        pause.play();
    }

    /** Also after the accounts have changed. */
    public void watchAccounts() {
        if (!closed) {
            connections.start();
            reload();
        }
    }

    public boolean isClosed() {
        return closed;
    }

    public void go(FolderSelection target) {
        chosen = Optional.of(target.key());
        if (!target.key().equals(location.get().key()) || isSearching()) {
            location.set(target);
            query.set("");
            // A filter that is left on would hide the next folder's mail.
            options.set(new ListOptions(options.get().sort(), options.get().reversed(), Set.of()));
            startOver();
            connections.nudge(target.folder().map(MailFolder::id).stream().toList());
        }
    }

    /** For a line that the user has just made or renamed, and that the sidebar does not have yet. */
    public void goToNew(FolderSelection.Key key) {
        chosen = Optional.of(key);
        query.set("");
        changed();
    }

    public boolean isSearching() {
        return !query.get().isBlank();
    }

    private void startOver() {
        limit = PAGE_SIZE;
        openThreads.clear();
        everSelected.clear();
        reload();
    }

    public void showOlder() {
        if (page.hasOlder() && !loading) {
            limit += Math.max(PAGE_SIZE, limit / 2);
            reload();
        }
    }

    public void setOpen(ListRow row, boolean open) {
        Optional<Long> thread = threadOf(row.mail());
        if (thread.isPresent() && (open ? openThreads.add(thread.get()) : openThreads.remove(thread.get()))) {
            layOut();
        }
    }

    private static Optional<Long> threadOf(ListedMail mail) {
        return mail.stored().map(MailSummary::thread);
    }

    /** After the user has changed something in the store. */
    public void changed() {
        storeChanged();
        connections.nudge(List.of());
    }

    /** After a command that has run in this process. It has told the server itself, or left that to the next sync. */
    public void changedByCommand() {
        if (!closed) {
            storeChanged();
        }
    }

    private void storeChanged() {
        reload();
        bridge.changed();
    }

    private void changedByClient(List<Long> folders) {
        reload();
        connections.nudge(folders);
    }

    /** The account of the folder in view. */
    public String account() {
        return location.get()
                .node()
                .map(FolderTree.Node::account)
                .orElseGet(() -> service.accounts.all().get(0).address());
    }

    private ListLoader.Request request() {
        return new ListLoader.Request(chosen, query.get().strip(), options.get(), limit);
    }

    /** However often it is called, one load runs at a time, and the last one sees everything. */
    public void reload() {
        stale = loading;
        if (!loading && !closed) {
            loading = true;
            ListLoader.Request request = request();
            BackgroundExecutor.ANY_ORDER.run(
                    () -> load(request),
                    snapshot -> loaded(() -> {
                        if (request.equals(request())) {
                            show(snapshot);
                        }
                    }),
                    problem -> loaded(() -> whyEmpty.set(problem)));
        }
    }

    private void loaded(Runnable show) {
        loading = false;
        hasLoaded = true;
        show.run();
        if (stale) {
            reload();
        }
    }

    private ListLoader.Snapshot load(ListLoader.Request request) throws IOException {
        List<OutgoingMail> unsent = service.outbox.all();
        Platform.runLater(() -> outbox.set(unsent));
        KnownPeople known = service.people.known();
        Platform.runLater(() -> people.set(known));
        int waiting = countUploads();
        Platform.runLater(() -> toUpload.set(waiting));
        return new ListLoader(service, everSelected).load(request, unsent);
    }

    private int countUploads() throws IOException {
        int count = 0;
        for (Account account : service.accounts.all()) {
            count += service.uploads.countWaiting(account.address());
        }
        return count;
    }

    private void show(ListLoader.Snapshot snapshot) {
        chosen = Optional.of(snapshot.location().key());
        location.set(snapshot.location());

        if (!locations.equals(snapshot.locations())) {
            if (hasUnsent(locations) && !hasUnsent(snapshot.locations())) {
                notices.outboxWasEmptied();
            }
            locations.setAll(snapshot.locations());
        }
        view.set(new View(snapshot.location().key(), query.get().strip(), options.get()));
        page = snapshot.page();
        keepSelectionInSight();
        layOut();
        whyEmpty.set(snapshot.whyEmpty()
                .orElseGet(() -> Messages.of(whyEmpty(snapshot.location().folder()))));

        int unread = locations.stream()
                .filter(each -> each.is(MailFolder.Role.INBOX))
                .mapToInt(FolderSelection::count)
                .sum();
        title.set(Messages.of("app.titleFor", account(), unread));
    }

    /** With no {@code folder}, of all inboxes. */
    private String whyEmpty(Optional<MailFolder> folder) {
        if (folder.isPresent() && folder.get().onServer() && folder.get().validity() == 0) {
            return connections.problemOf(folder.get().account()).isPresent() ? "main.offline" : "main.loading";
        }
        return folder.filter(own -> own.role() != MailFolder.Role.INBOX).isPresent() ? "empty.folder" : "empty.inbox";
    }

    private static boolean hasUnsent(List<FolderSelection> among) {
        return among.stream().anyMatch(each -> each.isOutbox() && each.count() > 0);
    }

    /** A reply that arrives must not take the place of the mail that is being read. */
    private void keepSelectionInSight() {
        if (selection.get().size() == 1) {
            ListedMail.Key selected = selection.get().get(0).mail().key();
            page.threads().stream()
                    .filter(thread ->
                            thread.stream().skip(1).anyMatch(mail -> mail.key().equals(selected)))
                    .forEach(thread -> threadOf(thread.get(0)).ifPresent(openThreads::add));
        }
    }

    private void layOut() {
        List<ListRow> lines = new ArrayList<>();
        Map<Long, MailFolder> folders = foldersById();
        for (List<ListedMail> thread : page.threads()) {
            boolean open = threadOf(thread.get(0)).filter(openThreads::contains).isPresent();
            for (ListedMail mail : open ? thread : thread.subList(0, 1)) {
                Optional<MailFolder> home = mail.stored().map(stored -> folders.get(stored.folder()));
                lines.add(new ListRow(
                        mail,
                        thread,
                        open,
                        home.map(MailFolder::isOutgoing).orElse(true),
                        home.map(this::whereOf).orElse("")));
            }
        }

        if (!lines.equals(rows.get())) {
            rows.set(lines);
        }
    }

    private String whereOf(MailFolder home) {
        if (isSearching() || location.get().query().isPresent()) {
            return FolderSelection.nameOf(home);
        }
        return location.get().key() instanceof FolderSelection.Key.AllInboxes ? shortNameOf(home.account()) : "";
    }

    /** The whole address would crowd out the sender. */
    private String shortNameOf(String account) {
        String domain = account.substring(account.lastIndexOf('@'));
        boolean shared = service.accounts.all().stream()
                .anyMatch(other ->
                        other.address().endsWith(domain) && !other.address().equals(account));
        return shared ? account.substring(0, account.length() - domain.length()) : domain.substring(1);
    }

    private Map<Long, MailFolder> foldersById() {
        return locations.stream()
                .flatMap(each -> each.folder().stream())
                .collect(Collectors.toMap(MailFolder::id, folder -> folder));
    }

    public Optional<MailFolder> folderOf(ListedMail mail) {
        return mail.stored().map(stored -> foldersById().get(stored.folder()));
    }

    public void close() {
        closed = true;
        connections.stop();
        notices.task.abandon();
        settingsTask.abandon();
        List.copyOf(Window.getWindows()).stream()
                .filter(other -> other instanceof Stage owned && window.equals(owned.getOwner()))
                .forEach(Window::hide);
        changes.act(bridge::close, () -> {}, problem -> {});
        changes.act(service::close, () -> {}, problem -> {});
    }
}

package org.pairmail.engine.sync;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.pairmail.engine.folders.FolderList;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.outbox.OwnCopy;
import org.pairmail.engine.outbox.ProviderCopies;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.reading.MailLoader;
import org.pairmail.engine.rules.RuleRunner;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.engine.store.OutgoingMail;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** One account's connection to its IMAP server, for one thread. Only {@link #abort} may come from another. */
public final class AccountSync implements AutoCloseable {
    private static final Set<Protection.Level> OPENED = Set.of(Protection.Level.VERIFIED, Protection.Level.UNVERIFIED);

    private final ProfileContext context;

    private final ImapConnection connection;
    private final LocalStore store;
    private final String account;
    private final MessageIndexer indexer;
    private final BodyFetcher bodies;
    private final RuleRunner rules;
    private final SyncLock lock;
    private final UnchangedFolders unchanged;

    private Listener listener;

    /** By Message-ID. They are tried again when the user asks, or with a new connection. */
    private final Set<String> refusedDrafts = new HashSet<>();

    private final Set<String> toldAlerts = new HashSet<>();

    /** What the last comparison of the lists of folders had to say, which the next may only repeat. */
    private List<String> toldOfFolders = List.of();

    /** By folder and validity, the UIDs whose headers the server cannot give. They are tried again in the same way. */
    private final Map<List<Long>, Set<Long>> damaged = new HashMap<>();

    /** It is called in the thread that syncs. */
    public interface Listener {
        static Listener none() {
            return new Listener() {};
        }

        /** Lists may look different now. */
        default void changed() {}

        default void arrived(int unread) {}

        /** The server has refused one thing, and the rest goes on. */
        default void refused(Failure failure) {}

        /** What the server has asked to be shown to the user. It may say the same on each connection. */
        default void alert(String text) {}

        /** Another program is syncing the same account, and this one waits for it. */
        default void waiting() {}
    }

    public AccountSync(ProfileContext context, MailLoader reading, ServerConnector connector, Listener listener)
            throws IOException {
        this.context = context;

        connection = new ImapConnection(context, connector);
        this.listener = listener;
        store = context.store();
        account = connector.account().address();
        lock = new SyncLock(store, account, () -> this.listener.waiting());
        unchanged = new UnchangedFolders(store, connection);
        indexer = new MessageIndexer(context, reading);
        bodies = new BodyFetcher(store, connection, indexer, reading);
        rules = new RuleRunner(context, reading, account);
    }

    /** For when the connection passes to another piece of work, which must find it as a new one. The listener so far hears the server's last alerts. */
    public void reportTo(Listener next) {
        tellAlerts();
        toldAlerts.clear();
        forgetRefusals();
        listener = next;
    }

    private void forgetRefusals() {
        refusedDrafts.clear();
        damaged.clear();
        toldOfFolders = List.of();
        unchanged.tryAgain();
    }

    /** How long a wait for a busy server may be, where nobody is watching for the result. {@code waiting} hears of each. */
    public void waitUpTo(Duration longest, Consumer<Duration> waiting) {
        connection.backOff.waitUpTo(longest, waiting);
    }

    /** For a caller that only reads: from now on, work that would wait long for another sync fails with {@code MAIL_SERVER_BUSY}. */
    public void giveWayToOtherSyncs() {
        lock.giveWay();
    }

    /** How many of the account's mails are not yet fetched and indexed. */
    public long countToFetch() throws IOException {
        return store.mail.countUnexamined(
                store.folders.of(account).stream().map(MailFolder::id).toList());
    }

    /** The same, if the server has a daily limit. After {@link #bodies} has found no more to do, they wait for the next day. */
    public long countPostponed() throws IOException {
        return connection.budget().isLimited() ? countToFetch() : 0;
    }

    public void everything() throws IOException {
        retryUnopenedMail();
        headers(folder -> true);
        while (bodies(folder -> true, Integer.MAX_VALUE) + uploadBatch() > 0) {
            listener.changed();
        }
        store.tidy();
        context.keyring.keepPairKeys();
    }

    public void retryUnopenedMail() throws IOException {
        forgetRefusals();
        store.uploads.retryRefused(account);
        store.premises.retryOthers(MailRow.Stage.UNOPENED);
        retryDelayedMail();
    }

    /** The same, of the mail that may open without other keys or the user's help. */
    public void retryDelayedMail() throws IOException {
        indexer.retryDelayed();
    }

    /** Tells the server of all that was done here, and learns what is new in the chosen folders. */
    public void headers(Predicate<MailFolder> chosen) throws IOException {
        lock.take(() -> {
            List<MailFolder> before = store.folders.of(account);
            FolderChangePusher folderChanges = new FolderChangePusher(store, connection, listener);
            folderChanges.resumeDeletions();
            folderChanges.pushRenames();

            updateFolderList();
            removeReplacedCopies();
            if (!before.equals(store.folders.of(account))) {
                listener.changed();
            }
            // One that is deleted from now on waits for the next sync, since its mail has to leave first.
            List<MailFolder> deleted = store.folders.of(account).stream()
                    .filter(MailFolder::deleted)
                    .toList();
            // First, or the mail would be new in the folder that it went to.
            Set<Long> leftUnanswered = store.moves.sources();
            for (MailFolder folder : store.folders.of(account)) {
                if (leftUnanswered.contains(folder.id())) {
                    look(folder);
                }
            }
            exchangeAll(chosen);
            uploadBatch();
            restoreLabels();
            folderChanges.pushDeletions(deleted);
            uploadDrafts();
            tellAlerts();
            return true;
        });
    }

    /** Those with changes from here go first, since that may change others. Of the rest, only those with news are opened. */
    private void exchangeAll(Predicate<MailFolder> chosen) throws IOException {
        Set<Long> unsettled = store.copies.unsettledFolders();
        Set<Long> again = new HashSet<>();
        List<MailFolder> rest = new ArrayList<>();
        for (MailFolder folder : store.folders.of(account)) {
            if (folder.deleted() || (unsettled.contains(folder.id()) && hasChanges(folder))) {
                again.addAll(exchange(folder));
            } else if (chosen.test(folder)) {
                rest.add(folder);
            }
        }
        rest.removeIf(folder -> again.contains(folder.id()));
        Set<String> withoutNews = unchanged.among(rest);
        for (MailFolder folder : rest) {
            if (!withoutNews.contains(folder.name())) {
                again.addAll(exchange(folder));
            }
        }
        for (long target : again) {
            exchange(store.folders.get(target));
        }
    }

    private boolean hasChanges(MailFolder folder) throws IOException {
        return !store.copies.changedIn(folder.id()).isEmpty()
                || !store.keywords.changedIn(folder.id()).isEmpty();
    }

    private void updateFolderList() throws IOException {
        List<Failure> refusals = connection.retrying(() -> FolderList.update(store, account, connection.session()));
        refusals.stream()
                .filter(refusal -> !toldOfFolders.contains(String.valueOf(refusal.getMessage())))
                .forEach(listener::refused);
        toldOfFolders = refusals.stream()
                .map(refusal -> String.valueOf(refusal.getMessage()))
                .toList();
    }

    /** Gives the server one batch of the mail that was added or copied here, and returns how many it was. {@link #headers} does one too. */
    public int uploadBatch() throws IOException {
        return lock.take(() -> new UploadPusher(context, connection, listener, this::look).pushBatch());
    }

    private void tellAlerts() {
        connection.takeAlerts().stream().filter(toldAlerts::add).forEach(listener::alert);
    }

    private void restoreLabels() throws IOException {
        Set<Long> labels = store.labelsToRestore.labels();
        for (MailFolder label : store.folders.of(account)) {
            List<Long> waiting = labels.contains(label.id()) ? store.labelsToRestore.of(label.id()) : List.of();
            if (!waiting.isEmpty()) {
                try {
                    connection.retrying(() -> {
                        new LabelRestorer(store, connection.session()).restore(label);
                        return true;
                    });
                } catch (Failure failure) {
                    if (failure.code() != ErrorCode.IMAP_REFUSED) {
                        throw failure;
                    }
                    store.labelsToRestore.remove(waiting, label.id());
                    listener.refused(new Failure(
                            failure.code(),
                            "mail did not get the label " + label.path() + " back, since " + failure.getMessage(),
                            failure));
                }
                exchange(label);
            }
        }
    }

    private void removeReplacedCopies() throws IOException {
        try {
            if (!store.accounts.of(account).replacedCopies().isEmpty()) {
                connection.retrying(() -> new ProviderCopies(context, account, connection.session()).removeReplaced());
            }
        } catch (Failure failure) {
            if (!connection.backOff.isLasting(failure)) {
                throw failure;
            }
            listener.refused(new Failure(
                    failure.code(), "a sent mail may be in Sent twice, since " + failure.getMessage(), failure));
        }
    }

    /** Also at the folders into which that moves mail. Returns whether it could be read. */
    private boolean look(MailFolder folder) throws IOException {
        Optional<Set<Long>> targets = tryToExchange(folder);
        for (long target : targets.orElse(Set.of())) {
            look(store.folders.get(target));
        }
        return targets.isPresent();
    }

    /** Returns the folders into which it has moved mail. */
    private Set<Long> exchange(MailFolder folder) throws IOException {
        return tryToExchange(folder).orElse(Set.of());
    }

    private Optional<Set<Long>> tryToExchange(MailFolder folder) throws IOException {
        try {
            return folder.onServer()
                    ? Optional.of(
                            connection.retrying(() -> new FolderSync(store, connection, listingOf(folder), listener)
                                    .run(store.folders.get(folder.id()))))
                    : Optional.empty();
        } catch (Failure failure) {
            if (!connection.backOff.isLasting(failure)) {
                throw failure;
            }
            listener.refused(new Failure(
                    failure.code(), folder.path() + " could not be read: " + failure.getMessage(), failure));
            return Optional.empty();
        }
    }

    private HeaderFetcher listingOf(MailFolder folder) throws IOException {
        SelectedFolder selected = connection.session().select(folder.name());
        return new HeaderFetcher(
                selected,
                () -> connection.reconnect().select(folder.name()),
                connection.backOff::isLasting,
                damaged.computeIfAbsent(List.of(folder.id(), selected.validity()), unused -> new HashSet<>()),
                () -> listener.refused(new Failure(
                        ErrorCode.IMAP_REFUSED,
                        "a mail in " + folder.path()
                                + " is left out, since the server cannot read it; tell its administrator")));
    }

    /** Fetches and indexes one batch of at most so many mails, and returns how many it was. */
    public int bodies(Predicate<MailFolder> chosen, int most) throws IOException {
        int examined = examine(chosen, most) + indexer.batchOfUploads(account);
        if (examined == 0 && indexer.reconsider()) {
            examined = examine(chosen, most) + indexer.batchOfUploads(account);
        }
        if (lock.take(() -> rules.onNewMail(listener::refused))) {
            listener.changed();
            headers(folder -> false);
        }
        return examined;
    }

    private int examine(Predicate<MailFolder> chosen, int most) throws IOException {
        return lock.take(() -> connection.retrying(() ->
                bodies.batch(store.folders.of(account).stream().filter(chosen).toList(), most)));
    }

    /** A draft leaves this device's own keeping only once the server's copy has come back and opened. */
    private void uploadDrafts() throws IOException {
        for (OutgoingMail outgoing : store.outgoingMails.all()) {
            if (outgoing.state() == OutgoingMail.State.DRAFT
                    && !outgoing.draft().anonymous()
                    && outgoing.account().equals(account)
                    && !refusedDrafts.contains(outgoing.messageId())) {
                try {
                    upload(outgoing);
                } catch (IOException e) {
                    Failure failure = Failure.of(e);
                    if (Set.of(
                                    ErrorCode.MAIL_SERVER_ERROR,
                                    ErrorCode.MAIL_SERVER_BUSY,
                                    ErrorCode.CANCELLED,
                                    ErrorCode.DISK_FULL)
                            .contains(failure.code())) {
                        throw e;
                    }
                    refusedDrafts.add(outgoing.messageId());
                    listener.refused(new Failure(
                            failure.code(), "a draft stays on this device alone, since " + failure.getMessage(), e));
                }
            }
        }
    }

    private void upload(OutgoingMail outgoing) throws IOException {
        MailFolder drafts = connection.retrying(() -> OwnCopy.keepInDrafts(context, outgoing, connection.session()));
        exchange(drafts);
        int examined;
        do {
            examined = examine(folder -> folder.id() == drafts.id(), Integer.MAX_VALUE);
        } while (examined > 0);
        store.atOnce(() -> {
            List<Long> copies = store.mail.withMessageId(drafts.id(), outgoing.messageId());
            if (!store.outgoingMails.find(outgoing.id()).equals(Optional.of(outgoing))) {
                // It has been reopened, sent or discarded meanwhile.
                store.mail.purge(copies);
            } else if (store.lists.withIds(copies).stream()
                    .flatMap(copy -> copy.level().stream())
                    .anyMatch(OPENED::contains)) {
                store.outgoingMails.remove(outgoing.id());
                store.mail.purge(outgoing.origin().replaced().stream().toList());
            } else {
                throw new Failure(ErrorCode.DAMAGED, "the server's copy of it does not open");
            }
        });
        for (long trash : exchange(drafts)) {
            exchange(store.folders.get(trash));
        }
        listener.changed();
    }

    public void abort() {
        connection.abort();
    }

    @Override
    public void close() {
        tellAlerts();
        connection.close();
    }
}

package org.pairmail.bridge.folders;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.bridge.mailbox.Flag;
import org.pairmail.bridge.mailbox.FlagChange;
import org.pairmail.bridge.mailbox.Flags;
import org.pairmail.bridge.mailbox.Refusal;
import org.pairmail.bridge.presenting.Presentation;
import org.pairmail.bridge.presenting.Presenter;
import org.pairmail.engine.MailService;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailRow;
import org.pairmail.engine.uploading.Uploads;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;

/**
 * What a mail program does to messages. Each goes to the mail store, from where the sync takes it to the server.
 *
 * <p>A new message is saved just before the store's transaction ends. A message whose row was lost in between is removed at the next
 * look, whereas a row without its message could not be told from mail that has arrived.
 */
final class MessageActions {

    private final MailService service;
    private final LocalStore store;
    private final MessageIndex index;
    private final StoreFollower follower;
    private final FlagMapping flags;
    private final MessageBytes bytes;
    private final ReadAhead readAhead;
    private final SentCopies sentCopies;
    /** The folders to which something has been appended since the start. */
    private final Set<Long> appendedTo = ConcurrentHashMap.newKeySet();

    private final long lastPresentedAtTheStart;

    MessageActions(
            MailService service,
            MessageIndex index,
            StoreFollower follower,
            FlagMapping flags,
            MessageBytes bytes,
            SentCopies sentCopies)
            throws IOException {
        this.service = service;
        this.index = index;
        this.follower = follower;
        this.flags = flags;
        this.bytes = bytes;
        this.sentCopies = sentCopies;
        readAhead = new ReadAhead(bytes);
        store = service.store();
        lastPresentedAtTheStart = index.database.lastPresentedId();
    }

    /** On the store as it is now. What the work does to a mail's other labels shows when this returns. */
    private <T> T in(FolderState folder, InterProcessLock.Work<T> work) throws IOException {
        return index.locked(() -> {
            follower.follow();
            check(folder);
            T result = work.run();
            followIfPossible();
            return result;
        });
    }

    /** The work is done, and a client that heard of a failure would do it again. */
    private void followIfPossible() {
        try {
            follower.follow();
        } catch (IOException e) {
            DiagnosticLog.note(Failure.of(e));
        }
    }

    void check(FolderState folder) throws IOException {
        index.checkOpen();
        if (folder.isGone()) {
            throw new Refusal(Refusal.Reason.NO_SUCH_MAILBOX, "that folder is gone");
        }
    }

    /** Empty if it is gone. A message whose bytes cannot be had as they were is removed, and its mail comes under a new UID. */
    Optional<ByteBuffer> read(FolderState folder, long uid, boolean headerSuffices) throws IOException {
        check(folder);
        for (Optional<Message> found = folder.find(uid); found.isPresent(); found = folder.find(uid)) {
            Message message = found.get();
            Optional<ByteBuffer> read = readAhead.take(folder, uid, headerSuffices);
            if (read.isEmpty()) {
                read = headerSuffices ? bytes.header(message) : bytes.whole(message);
            }
            if (read.isPresent()) {
                return read;
            }
            in(folder, () -> {
                // Otherwise it has just been removed, or has got another row.
                if (folder.find(uid).equals(Optional.of(message))) {
                    removeDamaged(message);
                }
                return true;
            });
        }
        return Optional.empty();
    }

    private void removeDamaged(Message message) throws IOException {
        Update update = new Update(index);
        Stream.concat(Stream.of(message), index.showing(message.source().content()).stream())
                .distinct()
                .filter(other -> other.presented().id() == message.presented().id())
                .forEach(update::remove);
        index.commit(update);
        follower.suspect(message.source().content());
    }

    List<Long> changeFlags(FolderState folder, List<Long> uids, FlagChange change, long unchangedSince)
            throws IOException {
        return in(folder, () -> {
            List<Long> failed = new ArrayList<>();
            Map<List<Flags>, List<Long>> rows = new HashMap<>();
            Update update = new Update(index);
            for (Message message : folder.find(uids)) {
                Flags wanted = flags.withStatus(
                        change.applyTo(message.flags()), message.presented().basis());
                if (message.entry().modSeq() > unchangedSince) {
                    failed.add(message.uid());
                } else if (!wanted.equals(message.flags())) {
                    update.change(message, wanted, message.source());
                    rows.computeIfAbsent(List.of(message.flags(), wanted), unused -> new ArrayList<>())
                            .add(message.source().row());
                }
            }
            if (!rows.isEmpty()) {
                store.atOnce(() -> {
                    for (Map.Entry<List<Flags>, List<Long>> alike : rows.entrySet()) {
                        flags.save(
                                alike.getValue(),
                                alike.getKey().get(0),
                                alike.getKey().get(1));
                    }
                });
            }
            index.commit(update);
            return failed;
        });
    }

    long append(FolderState folder, byte[] given, Flags wanted, OffsetDateTime at) throws IOException {
        OffsetDateTime arrival = at.truncatedTo(ChronoUnit.SECONDS);
        byte[] mail = Presenter.withoutStatus(given);
        Presenter presenter = index.locked(follower::presenter).forArrival(arrival.toInstant());
        // A forgery of the user's address must not get the user's key by being dragged into Sent or Drafts.
        boolean writtenHere = !Presenter.hasArrived(given);
        Presentation presentation =
                presenter.asGiven(mail, writtenHere || folder.folder().isOutgoing());
        OptionalLong repeated = appendedTo.add(folder.id)
                ? in(folder, () -> repeatedAppend(folder, presentation))
                : OptionalLong.empty();
        if (repeated.isPresent()) {
            changeFlags(
                    folder, List.of(repeated.getAsLong()), new FlagChange(FlagChange.Mode.ADD, wanted), Long.MAX_VALUE);
            return repeated.getAsLong();
        }
        if (writtenHere && sentCopies.isTheOutboxsToFile(folder.folder(), Presented.messageIdOf(presentation))) {
            return in(folder, () -> sentCopies.add(folder, presentation, wanted, arrival));
        }
        boolean own = writtenHere
                && folder.folder().isOutgoing()
                && presenter.colleagues().isFromTheUser(presentation.basis().senders());
        try (Uploads.Prepared upload = service.uploads.prepare(
                folder.folder().account(),
                mail,
                own ? Uploads.Sealing.AS_MEMBER : Uploads.Sealing.AS_GUEST,
                FlagMapping.marksOf(wanted, arrival))) {
            return in(folder, () -> {
                Update update = new Update(index);
                store.atOnce(() -> {
                    MailRow row = service.uploads.keep(folder.folder(), upload);
                    follower.suspect(row.contentId());
                    // Only what was sealed already has not grown. It is then shown opened as soon as that can be.
                    Presented presented =
                            update.keep(row.size() == mail.length ? presentation.unopened() : presentation);
                    update.add(
                            folder.id,
                            presented,
                            Message.Source.of(row),
                            flags.withStatus(wanted, presented.basis()),
                            arrival);
                    index.commit(update);
                });
                return update.written.get(0).uid();
            });
        }
    }

    /** The bridge may have ended before it could answer the last APPEND, which the program then sends again as its first. */
    private OptionalLong repeatedAppend(FolderState folder, Presentation given) throws IOException {
        Optional<Message> last = folder.messages().stream()
                .filter(Message::isAsGiven)
                .max(Comparator.comparing(Message::uid))
                .filter(message -> message.presented().id() <= lastPresentedAtTheStart
                        && !message.flags().has(Flag.DELETED)
                        && message.entry().size() == given.size());
        Optional<ByteBuffer> kept = last.isEmpty() ? Optional.empty() : bytes.whole(last.get());
        int headerLength = given.header().limit();
        return kept.filter(mail -> mail.slice(0, headerLength).equals(given.header())
                                && mail.slice(headerLength, given.body().limit())
                                        .equals(given.body()))
                        .isPresent()
                ? OptionalLong.of(last.orElseThrow().uid())
                : OptionalLong.empty();
    }

    SortedMap<Long, Long> copy(FolderState folder, List<Long> uids, FolderState target) throws IOException {
        return in(folder, () -> {
            check(target);
            List<Message> messages = folder.find(uids);
            SortedMap<Long, Long> copied = new TreeMap<>();
            store.atOnce(() -> {
                Map<Long, MailRow> rows = service.uploads.copy(
                        messages.stream().map(message -> message.source().row()).toList(), target.folder());
                Update update = new Update(index);
                for (Message message : messages) {
                    MailRow row = message.source().isNone()
                            ? sentCopies.upload(message, target.folder())
                            : rows.get(message.source().row());
                    if (row != null) {
                        follower.suspect(row.contentId());
                        copied.put(message.uid(), place(message, Message.Source.of(row), target, update));
                    }
                }
                index.commit(update);
            });
            return copied;
        });
    }

    /** With labels, the target may have the mail already. It then gets a new UID, as the program expects. */
    private long place(Message message, Message.Source source, FolderState target, Update update) {
        index.showing(source.content()).stream()
                .filter(other -> other.folder() == target.id)
                .forEach(update::remove);
        return update.add(
                        target.id,
                        message.presented(),
                        source,
                        message.flags(),
                        message.entry().arrival())
                .uid();
    }

    SortedMap<Long, Long> move(FolderState folder, List<Long> uids, FolderState target) throws IOException {
        return in(folder, () -> {
            check(target);
            List<Message> messages = folder.find(uids);
            SortedMap<Long, Long> moved = new TreeMap<>();
            store.atOnce(() -> {
                if (folder.folder().isTrashOrJunk() || target.folder().isTrashOrJunk()) {
                    service.filing.move(rowsOf(messages), target.folder());
                } else {
                    // The app's way of archiving would take off the inbox's label, and not this folder's.
                    store.mail.move(
                            rowsOf(messages), store.folders.get(target.id).id());
                }
                Update update = new Update(index);
                for (Message message : messages) {
                    Message.Source source = message.source().isNone()
                            ? Message.Source.of(sentCopies.upload(message, target.folder()))
                            : message.source();
                    follower.suspect(source.content());
                    if (folder.id != target.id || message.source().isNone()) {
                        update.remove(message);
                    }
                    moved.put(message.uid(), place(message, source, target, update));
                }
                index.commit(update);
            });
            return moved;
        });
    }

    void expunge(FolderState folder, List<Long> uids) throws IOException {
        in(folder, () -> {
            List<Message> doomed = folder.find(uids).stream()
                    .filter(message -> message.flags().has(Flag.DELETED))
                    .toList();
            if (!doomed.isEmpty()) {
                service.filing.expunge(rowsOf(doomed));
                Update update = new Update(index);
                for (Message message : doomed) {
                    update.remove(message);
                    // Mail that has a label cannot leave the folder of all mail, and comes back under a new UID.
                    follower.suspect(message.source().content());
                }
                index.commit(update);
            }
            return true;
        });
    }

    /** With labels, a folder can have several rows of a mail. */
    private List<Long> rowsOf(List<Message> messages) throws IOException {
        Set<Long> folders = messages.stream().map(Message::folder).collect(Collectors.toSet());
        return store
                .mail
                .withOtherLabels(
                        messages.stream().map(message -> message.source().row()).toList())
                .stream()
                .filter(row -> row.folder().stream().anyMatch(folders::contains))
                .map(MailRow::id)
                .toList();
    }
}

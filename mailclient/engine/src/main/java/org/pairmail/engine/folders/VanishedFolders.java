package org.pairmail.engine.folders;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.engine.mail.FetchedHeaders;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.store.Folders;
import org.pairmail.engine.store.ListHeaders;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Folders that the server no longer lists. One that was renamed elsewhere keeps its mail here, and what the user has done to that. */
final class VanishedFolders {
    private static final int MAILS_COMPARED = 20;

    private final LocalStore store;
    private final ImapSession imap;
    private final Map<String, Folders.Name> listed;

    /** By name. Empty for a folder that cannot be selected. */
    private final Map<String, Optional<Long>> validities = new HashMap<>();

    /** By name, and then by UID. */
    private final Map<String, Map<Long, FetchedHeaders>> samples = new HashMap<>();

    VanishedFolders(LocalStore store, ImapSession imap, Map<String, Folders.Name> listed) {
        this.store = store;
        this.imap = imap;
        this.listed = listed;
    }

    /** Returns what the user should hear of. */
    Optional<Failure> settle(MailFolder folder) throws IOException {
        // A list may be incomplete, so the server is asked about the folder itself. One that ignores case would find it
        // under its new name.
        if (folder.role() == MailFolder.Role.INBOX
                || !(listed.keySet().stream().anyMatch(folder.name()::equalsIgnoreCase) || imap.lacks(folder.name()))) {
            return Optional.empty();
        }
        Optional<Folders.Name> renamed = successorOf(folder);
        if (renamed.isPresent()) {
            store.atOnce(() -> {
                store.folders.rename(folder.id(), renamed.get());
                store.copies.startOver(folder.id(), folder.validity());
            });
            return Optional.empty();
        }
        boolean hadChanges = store.copies.hasChangesIn(folder.id())
                || !store.keywords.changedIn(folder.id()).isEmpty();
        if (!store.folders.remove(folder.id())) {
            return Optional.of(new Failure(
                    ErrorCode.NO_SUCH_FOLDER,
                    "the folder " + folder.path()
                            + " is gone from the server, and is made again for the mail that had yet to be uploaded"));
        }
        return hadChanges
                ? Optional.of(new Failure(
                        ErrorCode.NO_SUCH_FOLDER,
                        "the folder " + folder.path()
                                + " is gone from the server, so your last changes to its mail were undone"))
                : Optional.empty();
    }

    /** Some servers give all folders one validity, so a mail must be in its old place too. */
    private Optional<Folders.Name> successorOf(MailFolder folder) throws IOException {
        List<MailRow> sample = store.copies.newestIn(folder.id(), MAILS_COMPARED);
        Set<String> known = store.folders.of(folder.account()).stream()
                .map(MailFolder::name)
                .collect(Collectors.toSet());
        for (Folders.Name name : listed.values()) {
            if (!sample.isEmpty()
                    && !known.contains(name.name())
                    && validityOf(name.name()).equals(Optional.of(folder.validity()))
                    && holdsOneOf(name.name(), sample)) {
                return Optional.of(name);
            }
        }
        for (Folders.Name name : listed.values()) {
            if (!sample.isEmpty() && !known.contains(name.name()) && holdsMailOf(name.name(), folder)) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }

    /** Some servers number a renamed folder anew, and some programs move all mail into a new one. Its oldest mail shows that. */
    private boolean holdsMailOf(String name, MailFolder folder) throws IOException {
        Collection<FetchedHeaders> sample = oldestIn(name);
        return !sample.isEmpty() && 2 * store.copies.countAlike(folder.id(), sample) >= sample.size();
    }

    private Collection<FetchedHeaders> oldestIn(String name) throws IOException {
        Map<Long, FetchedHeaders> sample = samples.get(name);
        if (sample == null) {
            sample = new HashMap<>();
            samples.put(name, sample);
            try {
                SelectedFolder selected = imap.select(name);
                selected.list(
                        selected.flagsSince(0).flags().keySet().stream()
                                .sorted()
                                .limit(MAILS_COMPARED)
                                .toList(),
                        ListHeaders.HEADER_NAMES,
                        sample);
            } catch (Failure failure) {
                if (failure.code() != ErrorCode.IMAP_REFUSED) {
                    throw failure;
                }
            }
        }
        return sample.values();
    }

    private Optional<Long> validityOf(String name) throws IOException {
        if (!validities.containsKey(name)) {
            try {
                validities.put(name, Optional.of(imap.select(name).validity()));
            } catch (Failure failure) {
                if (failure.code() != ErrorCode.IMAP_REFUSED) {
                    throw failure;
                }
                validities.put(name, Optional.empty());
            }
        }
        return validities.getOrDefault(name, Optional.empty());
    }

    private boolean holdsOneOf(String name, List<MailRow> rows) throws IOException {
        Map<Long, FetchedHeaders> there = new HashMap<>();
        try {
            imap.select(name)
                    .list(rows.stream().map(row -> row.uid().orElseThrow()).toList(), List.of("Message-ID"), there);
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.IMAP_REFUSED) {
                throw failure;
            }
        }
        return rows.stream()
                .anyMatch(row -> Optional.ofNullable(there.get(row.uid().orElseThrow()))
                        .filter(mail -> mail.size() == row.size()
                                && mail.arrival().getEpochSecond()
                                        == row.arrival().getEpochSecond())
                        .isPresent());
    }
}

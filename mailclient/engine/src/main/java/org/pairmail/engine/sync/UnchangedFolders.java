package org.pairmail.engine.sync;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Finds the folders that need not be opened, since the server has them as this device knows them. */
final class UnchangedFolders {
    private final LocalStore store;
    private final ImapConnection connection;

    /** A server that throttles so many requests at once would do so at each try. */
    private boolean throttled;

    UnchangedFolders(LocalStore store, ImapConnection connection) {
        this.store = store;
        this.connection = connection;
    }

    /** Their names. One folder alone is opened as quickly as it is asked about. */
    Set<String> among(List<MailFolder> folders) throws IOException {
        Set<Long> unsettled = store.copies.unsettledFolders();
        List<MailFolder> settled = folders.stream()
                .filter(folder -> folder.onServer() && folder.complete() && !unsettled.contains(folder.id()))
                .toList();
        return settled.size() < 2 ? Set.of() : connection.retrying(() -> ask(settled));
    }

    private Set<String> ask(List<MailFolder> folders) throws IOException {
        ImapSession session = connection.session();
        try {
            return throttled
                    ? Set.of()
                    : session.unchangedAmong(known(folders, session.traits().hasLabels()));
        } catch (Failure failure) {
            throttled = failure.code() == ErrorCode.MAIL_SERVER_BUSY;
            if (failure.code() != ErrorCode.IMAP_REFUSED) {
                throw failure;
            }
            return Set.of();
        }
    }

    /** For when the user asks for a sync. */
    void tryAgain() {
        throttled = false;
    }

    private List<ImapSession.KnownFolder> known(List<MailFolder> folders, boolean hasLabels) throws IOException {
        Map<Long, Integer> counts = store.copies.counts();
        List<ImapSession.KnownFolder> known = new ArrayList<>();
        for (MailFolder folder : folders) {
            int count = counts.getOrDefault(folder.id(), 0);
            boolean byFlags = folder.modseq() == 0 && count > 0;
            // In a store of version 2 no mail has its labels joined, and one look joins them all.
            if (!hasLabels || store.copies.newestIn(folder.id(), 1).stream().allMatch(MailRow::hasLabels)) {
                known.add(new ImapSession.KnownFolder(
                        folder.name(),
                        folder.validity(),
                        folder.modseq(),
                        count,
                        byFlags ? store.copies.flagsIn(folder.id()) : Map.of(),
                        byFlags ? store.keywords.syncedIn(folder.id()) : Map.of()));
            }
        }
        return known;
    }
}

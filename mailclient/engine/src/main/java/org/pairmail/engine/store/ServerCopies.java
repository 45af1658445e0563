package org.pairmail.engine.store;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.pairmail.engine.mail.FetchedHeaders;

/** What the server is known to have. Changes that the user has made meanwhile are kept. */
public final class ServerCopies {
    private static final String MERGE_FLAGS =
            "flags = (:flags & ~((flags | synced) - (flags & synced))) | (flags & ~synced), synced = :flags";

    private static final String UNNUMBERED = "home = ? AND uid IS NULL AND NOT " + PendingUploads.IS_PENDING;

    /** The server must copy a mail before it is deleted, or with labels before it is moved, which may be into Trash. */
    private static final String AWAITS_A_COPY = """
            folder <> home AND EXISTS (SELECT 1 FROM uploads JOIN mail copy ON copy.id = uploads.mail WHERE source = mail.id
            AND IIF(mail.shared_id IS NULL, mail.folder = 0, copy.folder <> mail.home))""";

    private final LocalDatabase database;
    private final StoreCipher cipher;

    ServerCopies(LocalDatabase database, StoreCipher cipher) {
        this.database = database;
        this.cipher = cipher;
    }

    /** By UID. */
    public Map<Long, Integer> flagsIn(long serverFolder) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT uid, synced FROM mail WHERE home = ? AND uid IS NOT NULL", serverFolder)
                .reduceResultSet(new HashMap<Long, Integer>(), (flags, row, context) -> {
                    flags.put(row.getLong(1), row.getInt(2));
                    return flags;
                }));
    }

    /** The same, of those of these UIDs that are known. */
    public Map<Long, Integer> flagsOf(long serverFolder, Collection<Long> uids) throws IOException {
        return MailRow.select(
                        database,
                        "home = ? AND uid IN (SELECT value FROM json_each(?))",
                        serverFolder,
                        Columns.json(uids))
                .stream()
                .collect(Collectors.toMap(row -> row.uid().orElseThrow(), MailRow::synced));
    }

    /** By folder, how many of its mails have a UID. */
    public Map<Long, Integer> counts() throws IOException {
        return database.read(handle -> handle.select("SELECT id, numbered FROM folders")
                .reduceResultSet(new HashMap<Long, Integer>(), (counts, row, context) -> {
                    counts.put(row.getLong(1), row.getInt(2));
                    return counts;
                }));
    }

    /** The folders of which the server may have yet to hear something, or that have mail whose UID is still to be found. */
    public Set<Long> unsettledFolders() throws IOException {
        return database.read(handle -> handle.select("""
                        SELECT home FROM mail INDEXED BY mail_to_push WHERE folder <> home OR flags <> synced
                        UNION SELECT home FROM mail_keywords k INDEXED BY keywords_to_push
                            CROSS JOIN mail ON mail.id = k.mail WHERE k.wanted <> k.synced
                        UNION SELECT id FROM folders WHERE EXISTS (SELECT 1 FROM mail WHERE home = folders.id AND uid IS NULL)""").mapTo(long.class).set());
    }

    /** The old UIDs mean nothing now, so nothing is done by them; {@link #add} finds each mail's new one. */
    public void startOver(long serverFolder, long validity) throws IOException {
        database.change(handle -> {
            handle.execute("UPDATE mail SET uid = NULL WHERE home = ?", serverFolder);
            handle.execute(
                    "UPDATE uploads SET uid = NULL WHERE mail IN (SELECT id FROM mail WHERE home = ?)", serverFolder);
            handle.execute(
                    "UPDATE folders SET validity = ?, modseq = 0, complete = 0 WHERE id = ?", validity, serverFolder);
        });
    }

    /** Mail that is here without a UID is known again by its time, size and headers. */
    public void add(MailFolder folder, List<FetchedHeaders> found) throws IOException {
        long serverFolder = folder.id();
        database.change(handle -> {
            Map<Long, Deque<Long>> unnumbered = unnumberedIn(serverFolder);
            try (Statements statements = new Statements(handle)) {
                for (FetchedHeaders mail : found) {
                    long fingerprint = fingerprintOf(mail);
                    Long known = unnumbered.containsKey(fingerprint)
                            ? unnumbered.get(fingerprint).poll()
                            : null;
                    if (known == null) {
                        insert(statements, folder, mail, fingerprint);
                    } else {
                        // SQLite numbers named parameters in the order in which they first appear.
                        statements.execute(
                                "UPDATE mail SET uid = :uid, " + MERGE_FLAGS + " WHERE id = :id",
                                mail.uid(),
                                mail.flags(),
                                known);
                    }
                }
            }
            if (found.stream().anyMatch(mail -> mail.sharedId().isPresent())) {
                takeOverFindings(
                        handle,
                        serverFolder,
                        found.stream().map(FetchedHeaders::uid).toList());
            }
        });
    }

    private void insert(Statements statements, MailFolder folder, FetchedHeaders mail, long fingerprint) {
        statements.execute(
                "INSERT INTO mail (folder, flags, home, uid, synced, arrival, size, print, head, shared_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                folder.id(),
                mail.flags(),
                folder.id(),
                mail.uid(),
                mail.flags(),
                mail.arrival().getEpochSecond(),
                mail.size(),
                fingerprint,
                new ListHeaders(Optional.empty(), false, mail.headers()).seal(cipher, fingerprint),
                mail.sharedId().map(id -> sharedId(folder, id, fingerprint)).orElse(null));
    }

    public long fingerprintOf(FetchedHeaders mail) {
        return cipher.hash("print " + mail.arrival().getEpochSecond() + " " + mail.size() + " " + mail.headers());
    }

    /** Their ids by fingerprint. */
    private Map<Long, Deque<Long>> unnumberedIn(long serverFolder) throws IOException {
        Map<Long, Deque<Long>> unnumbered = new HashMap<>();
        MailRow.select(database, UNNUMBERED + " ORDER BY id", serverFolder)
                .forEach(row -> unnumbered
                        .computeIfAbsent(row.fingerprint(), fingerprint -> new ArrayDeque<>())
                        .add(row.id()));
        return unnumbered;
    }

    /** Those for which {@link #add} would make a new row. */
    public List<FetchedHeaders> unknownAmong(long serverFolder, List<FetchedHeaders> found) throws IOException {
        Map<Long, Deque<Long>> unnumbered = unnumberedIn(serverFolder);
        return found.stream()
                .filter(mail -> unnumbered
                                .getOrDefault(fingerprintOf(mail), new ArrayDeque<>())
                                .poll()
                        == null)
                .toList();
    }

    /** The server has an upload as {@code mail}. Its row stays, with its size and time, and is from now on like any other. */
    public void noteUploaded(long id, MailFolder folder, FetchedHeaders mail) throws IOException {
        long fingerprint = fingerprintOf(mail);
        database.change(handle -> {
            Map<String, Object> before = handle.select("SELECT print, head, shared_id FROM mail WHERE id = ?", id)
                    .mapToMap()
                    .findOne()
                    .orElse(Map.of());
            handle.createUpdate("UPDATE mail SET folder = IIF(folder = home, :home, folder), home = :home, uid = :uid,"
                            + " print = :print, head = :head, " + MERGE_FLAGS + " WHERE id = :id")
                    .bind("home", folder.id())
                    .bind("uid", mail.uid())
                    .bind("print", fingerprint)
                    .bind(
                            "head",
                            ListHeaders.open(cipher, Columns.number(before, "print"), Columns.bytes(before, "head"))
                                    .seal(cipher, fingerprint))
                    .bind("flags", mail.flags())
                    .bind("id", id)
                    .execute();
            handle.execute("DELETE FROM uploads WHERE mail = ?", id);
            Optional<String> serversId = mail.sharedId()
                    .filter(named -> sharedId(folder, named, fingerprint) != Columns.number(before, "shared_id"));
            if (serversId.isPresent()) {
                setSharedIds(folder, MailRow.select(database, "id = ?", id), Map.of(mail.uid(), serversId.get()));
            }
        });
    }

    /** Rows that share it also share their sealed head, which is bound to the fingerprint. */
    private long sharedId(MailFolder folder, String serversId, long fingerprint) {
        return cipher.hash("label " + fingerprint + " " + serversId + " " + folder.account());
    }

    /** A mail that is known under another label need not be examined again. */
    private static void takeOverFindings(Handle handle, long serverFolder, List<Long> uids) {
        handle.execute("""
                UPDATE mail SET (head, stage, message, thread) = (
                    SELECT head, stage, message, thread FROM mail other WHERE other.shared_id = mail.shared_id AND +stage <> 0)
                WHERE home = ? AND uid IN (SELECT value FROM json_each(?))
                    AND EXISTS (SELECT 1 FROM mail other WHERE other.shared_id = mail.shared_id AND +stage <> 0)""", serverFolder, Columns.json(uids));
    }

    /** On a server with labels, the mail that a store of version 2 or older had. */
    public List<MailRow> withoutSharedId(long serverFolder) throws IOException {
        return MailRow.select(database, "home = ? AND uid IS NOT NULL AND shared_id IS NULL", serverFolder);
    }

    /** Their copies become one, which is indexed anew. {@code serversIds} is by UID. */
    public void setSharedIds(MailFolder folder, List<MailRow> rows, Map<Long, String> serversIds) throws IOException {
        database.change(handle -> {
            for (MailRow row : rows) {
                String serversId = serversIds.get(row.uid().orElseThrow());
                if (serversId != null) {
                    long shared = sharedId(folder, serversId, row.fingerprint());
                    handle.execute(
                            "DELETE FROM blobs WHERE mail = ? AND EXISTS (SELECT 1 FROM mail JOIN blobs kept ON kept.mail = mail.id WHERE shared_id = ? AND kept.size IS NOT NULL)",
                            row.id(),
                            shared);
                    handle.execute("UPDATE mail SET shared_id = ?, stage = 0 WHERE id = ?", shared, row.id());
                    handle.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", row.id());
                }
            }
        });
    }

    public void setFlags(long serverFolder, Map<Long, Integer> byUid) throws IOException {
        database.change(handle -> {
            PreparedBatch batch =
                    handle.prepareBatch("UPDATE mail SET " + MERGE_FLAGS + " WHERE home = :home AND uid = :uid");
            byUid.forEach((uid, flags) -> batch.bind("home", serverFolder)
                    .bind("uid", uid)
                    .bind("flags", flags)
                    .add());
            batch.execute();
        });
    }

    /**
     * Ends a look at a folder, and returns how much mail is gone.
     *
     * @param allFound whether all of the server's mail has its row now, so that a row without a UID is of none
     */
    public int finish(long serverFolder, Collection<Long> goneUids, boolean allFound, long modseq) throws IOException {
        return database.write(handle -> {
            handle.execute(
                    "UPDATE folders SET (modseq, complete) = (?, ?) WHERE id = ? AND (modseq, complete) <> (?, ?)",
                    modseq,
                    allFound,
                    serverFolder,
                    modseq,
                    allFound);
            handle.execute(
                    "DELETE FROM moves_under_way WHERE (SELECT home FROM mail WHERE id = mail) = ?", serverFolder);
            return (allFound ? handle.execute("DELETE FROM mail WHERE " + UNNUMBERED, serverFolder) : 0)
                    + handle.execute(
                            "DELETE FROM mail WHERE home = ? AND uid IN (SELECT value FROM json_each(?))",
                            serverFolder,
                            Columns.json(goneUids));
        });
    }

    /** The mail of which the server has yet to hear something. */
    public List<MailRow> changedIn(long serverFolder) throws IOException {
        return MailRow.select(
                database,
                "+uid IS NOT NULL AND id IN (SELECT id FROM mail INDEXED BY mail_to_push WHERE home = ? AND (folder <> home OR flags <> synced))"
                        + " AND NOT (" + AWAITS_A_COPY + ")",
                serverFolder);
    }

    /** Whether the server has yet to hear of something done to its mail, or of mail that is moved into it. */
    public boolean hasChangesIn(long folder) throws IOException {
        return !changedIn(folder).isEmpty()
                || !MailRow.select(database, "folder = ? AND home <> folder LIMIT 1", folder)
                        .isEmpty();
    }

    /** How many of these, which are from another folder, have the time, size and headers of a mail in this one. */
    public int countAlike(long serverFolder, Collection<FetchedHeaders> found) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT COUNT(*) FROM json_each(?) WHERE value IN (SELECT print FROM mail WHERE home = ?)",
                        Columns.json(found.stream().map(this::fingerprintOf).toList()),
                        serverFolder)
                .mapTo(int.class)
                .one());
    }

    /** By UID. */
    public List<MailRow> newestIn(long serverFolder, int limit) throws IOException {
        return MailRow.select(database, "home = ? AND uid IS NOT NULL ORDER BY uid DESC LIMIT ?", serverFolder, limit);
    }

    public void notePushedFlags(List<MailRow> rows) throws IOException {
        database.change(handle ->
                rows.forEach(row -> handle.execute("UPDATE mail SET synced = ? WHERE id = ?", row.flags(), row.id())));
    }

    /** {@code newUids} has those that the server named, by their old ones. */
    public void noteMoved(List<MailRow> rows, MailFolder target, Map<Long, Long> newUids) throws IOException {
        database.change(handle -> {
            for (MailRow row : rows) {
                handle.execute("DELETE FROM moves_under_way WHERE mail = ?", row.id());
                Optional<Long> uid = Optional.ofNullable(newUids.get(row.uid().orElseThrow()));
                if (row.hasLabels()) {
                    uid = replaceOtherLabels(handle, row, target, uid);
                }
                // In a folder of all mail, the target may have had it all along.
                handle.createUpdate("DELETE FROM mail WHERE home = ? AND uid = ?")
                        .bind(0, target.id())
                        .bind(1, uid)
                        .execute();
                handle.createUpdate("UPDATE mail SET home = ?, uid = ? WHERE id = ?")
                        .bind(0, target.id())
                        .bind(1, uid)
                        .bind(2, row.id())
                        .execute();
            }
        });
    }

    /** The row takes the place of one that the target has of the same mail, and in Trash or Junk of all others. Returns its UID. */
    private static Optional<Long> replaceOtherLabels(
            Handle handle, MailRow row, MailFolder target, Optional<Long> named) {
        Optional<Long> uid = named.or(() -> handle.select(
                        "SELECT uid FROM mail WHERE shared_id = ? AND +home = ? AND +uid IS NOT NULL",
                        row.contentId(),
                        target.id())
                .mapTo(long.class)
                .findFirst());
        // The user may have moved that one on meanwhile.
        handle.execute("""
                UPDATE mail SET folder = other.folder FROM mail other
                WHERE mail.id = ? AND mail.folder = other.home AND other.shared_id = mail.shared_id AND +other.home = ? AND other.id <> mail.id""", row.id(), target.id());
        handle.execute(
                "DELETE FROM mail WHERE shared_id = ? AND id <> ? AND (? OR +home = ?)",
                row.contentId(),
                row.id(),
                target.isTrashOrJunk(),
                target.id());
        return uid;
    }

    /** As {@link #noteMoved}, for mail that has gained a label and lost none. A new row takes the old place of each. */
    public void noteCopied(List<MailRow> rows, MailFolder target, Map<Long, Long> newUids) throws IOException {
        database.change(handle -> {
            noteMoved(rows, target, newUids);
            for (MailRow row : rows) {
                handle.execute(
                        """
                INSERT INTO mail (folder, home, uid, flags, synced, arrival, size, print, head, stage, message, thread, shared_id)
                SELECT ?, ?, ?, flags, synced, arrival, size, print, head, stage, message, thread, shared_id FROM mail WHERE id = ?""", row.serverFolder(), row.serverFolder(), row.uid().orElseThrow(), row.id());
                handle.execute(
                        "INSERT INTO mail_keywords SELECT last_insert_rowid(), keyword, wanted, synced FROM mail_keywords WHERE mail = ?",
                        row.id());
            }
        });
    }

    public void notePurged(List<MailRow> rows) throws IOException {
        database.change(handle -> rows.forEach(row -> handle.execute("DELETE FROM mail WHERE id = ?", row.id())));
    }

    /** For changes that the server has refused. */
    public void revert(List<MailRow> rows) throws IOException {
        database.change(handle -> rows.forEach(
                row -> handle.execute("UPDATE mail SET folder = home, flags = synced WHERE id = ?", row.id())));
    }
}

package org.pairmail.engine.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.pairmail.engine.mail.Flag;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What the user does to mail, and what reading it has found. The server hears of it later. */
public final class MailRows {

    private static final String AMONG = " IN (SELECT value FROM json_each(?))";

    private final LocalDatabase database;
    private final StoreCipher cipher;

    MailRows(LocalDatabase database, StoreCipher cipher) {
        this.database = database;
        this.cipher = cipher;
    }

    public MailRow get(long id) throws IOException {
        return withIds(List.of(id)).stream()
                .findFirst()
                .orElseThrow(() ->
                        new Failure(ErrorCode.NO_SUCH_MAIL, "mail " + id + " is not here; list the folder again"));
    }

    public List<MailRow> withIds(Collection<Long> ids) throws IOException {
        return MailRow.select(database, "id" + AMONG, Columns.json(ids));
    }

    /** These, and the rows of their other labels. */
    public List<MailRow> withOtherLabels(Collection<Long> ids) throws IOException {
        return MailRow.select(database, "id" + MailRow.WITH_OTHER_LABELS, Columns.json(ids), Columns.json(ids));
    }

    /** For good. With labels, only a row in the same folder goes with one: a mail in Trash may have been restored elsewhere. */
    public void purge(Collection<Long> ids) throws IOException {
        database.change(handle -> PendingUploads.followTheUser(
                handle,
                Columns.json(handle.select(
                                "UPDATE mail SET folder = ? WHERE id" + MailRow.WITH_OTHER_LABELS_IN_ITS_FOLDER
                                        + " RETURNING id",
                                MailRow.PURGED,
                                Columns.json(ids),
                                Columns.json(ids))
                        .mapTo(long.class)
                        .list())));
    }

    /** Under all of their labels, but for the mark as deleted, which is about one label. */
    public void setFlag(Collection<Long> ids, Flag flag, boolean set) throws IOException {
        database.change(handle -> handle.execute(
                "UPDATE mail SET flags = (flags & ~?) | ? WHERE id" + MailRow.WITH_OTHER_LABELS,
                flag.bit,
                set ? flag.bit : 0,
                Columns.json(ids),
                Columns.json(flag == Flag.DELETED ? List.of() : ids)));
    }

    public void move(Collection<Long> ids, long folder) throws IOException {
        database.change(handle -> {
            handle.execute("UPDATE mail SET folder = ? WHERE id" + AMONG, folder, Columns.json(ids));
            PendingUploads.followTheUser(handle, Columns.json(ids));
        });
    }

    /** The newest that have not been looked at. */
    public List<MailRow> unexamined(long serverFolder, int limit) throws IOException {
        return MailRow.select(
                database,
                "home = ? AND stage = 0 AND stage <> 1 AND uid IS NOT NULL ORDER BY arrival DESC LIMIT ?",
                serverFolder,
                limit);
    }

    /** The same, of those that need no server. */
    public List<MailRow> unexaminedAtHand(long serverFolder, int limit) throws IOException {
        return MailRow.select(
                database,
                "home = ? AND stage = 0 AND stage <> 1 AND EXISTS (SELECT 1 FROM blobs WHERE blobs.size IS NOT NULL AND blobs.mail IN (SELECT mail.id UNION ALL SELECT other.id FROM mail other WHERE other.shared_id = mail.shared_id)) ORDER BY arrival DESC LIMIT ?",
                serverFolder,
                limit);
    }

    /** What another program has found of each mail stays in lists and searches until this one has looked again. */
    public void examineAgainUnlessBy(String program) throws IOException {
        if (!program.equals(database.read(handle -> handle.select("SELECT program FROM examined_by")
                .mapTo(String.class)
                .one()))) {
            database.change(handle -> {
                indexAgain();
                handle.execute("UPDATE examined_by SET program = ?", program);
            });
        }
    }

    public long countUnexamined(Collection<Long> serverFolders) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT COUNT(DISTINCT COALESCE(shared_id, id)) FROM mail WHERE stage = 0 AND stage <> 1 AND home"
                                + AMONG,
                        Columns.json(serverFolders))
                .mapTo(long.class)
                .one());
    }

    /** The folders that have mail which has not been looked at. */
    public Set<Long> foldersToExamine() throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT id FROM folders WHERE EXISTS (SELECT 1 FROM mail WHERE home = folders.id AND stage = 0 AND stage <> 1)")
                .mapTo(long.class)
                .set());
    }

    /** What reading one mail has found. */
    public record Description(MailRow row, ListHeaders head, ThreadIds threadIds, MailRow.Stage stage) {}

    public void describe(MailRow row, ListHeaders head, ThreadIds threadIds, MailRow.Stage stage) throws IOException {
        describe(List.of(new Description(row, head, threadIds, stage)));
    }

    /** Puts each mail into the conversation of the first mail that it refers to, whichever of the two came first. */
    public void describe(List<Description> descriptions) throws IOException {
        database.change(handle -> {
            try (Statements statements = new Statements(handle)) {
                descriptions.forEach(found -> describe(statements, found));
            }
        });
    }

    private void describe(Statements statements, Description found) {
        MailRow row = found.row;
        long message = found.threadIds.own().map(this::hashOf).orElse(row.fingerprint());
        long root = found.threadIds.root().map(this::hashOf).orElse(message);
        long thread = root == message
                ? root
                : statements
                        .number("SELECT thread FROM mail WHERE message = ? LIMIT 1", root)
                        .orElse(root);
        // An upload gets the server's fingerprint when it arrives, and is then examined again.
        statements.execute(
                "UPDATE mail SET head = ?, stage = ?, message = ?, thread = ? WHERE (id = ? OR shared_id = ?) AND print = ?",
                found.head.seal(cipher, row.fingerprint()),
                found.stage.number(),
                message,
                thread,
                row.id(),
                row.contentId(),
                row.fingerprint());
        if (thread != message) {
            statements.execute("UPDATE mail SET thread = ? WHERE thread = ?", thread, message);
        }
    }

    private long hashOf(String messageId) {
        return cipher.hash("message " + messageId);
    }

    public List<Long> withMessageId(long serverFolder, String messageId) throws IOException {
        return MailRow.select(database, "message = ? AND +home = ?", hashOf(messageId), serverFolder).stream()
                .map(MailRow::id)
                .toList();
    }

    /** Those that lists show. */
    public byte[] headersOf(MailRow row) throws IOException {
        Map<String, Object> now = database.read(
                        handle -> handle.select("SELECT print, head FROM mail WHERE id = ?", row.id())
                                .mapToMap()
                                .findOne())
                .orElse(Map.of());
        return ListHeaders.open(cipher, Columns.number(now, "print"), Columns.bytes(now, "head"))
                .headers()
                .getBytes(ISO_8859_1);
    }

    void indexAgain() throws IOException {
        database.change(handle -> handle.execute("UPDATE mail SET stage = 0 WHERE stage <> 0"));
    }

    List<Long> forgotten() throws IOException {
        return database.read(handle ->
                handle.select("SELECT id FROM forgotten").mapTo(long.class).list());
    }

    void clearForgotten(List<Long> ids) throws IOException {
        database.change(handle -> handle.execute("DELETE FROM forgotten WHERE id" + AMONG, Columns.json(ids)));
    }
}

package org.pairmail.engine.store;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/**
 * Where a mail is, here and on the server.
 *
 * @param folder where the user has it; empty if it is to be deleted for good
 * @param serverFolder where the server has it
 * @param uid its number there, if that is known
 * @param synced the flags that the server has
 * @param contentId the same for the rows that show one mail under several labels, and otherwise its own id
 */
public record MailRow(
        long id,
        OptionalLong folder,
        int flags,
        long serverFolder,
        OptionalLong uid,
        int synced,
        Instant arrival,
        long size,
        long fingerprint,
        MailRow.Stage stage,
        long contentId) {
    /** In the column of the folder. */
    static final long PURGED = 0;

    /** For a condition on {@code id}: the rows with the ids that are bound, as JSON and twice, and those of their other labels. */
    private static final String OTHER_LABELS =
            " IN (SELECT value FROM json_each(?) UNION ALL SELECT other.id FROM json_each(?) CROSS JOIN mail own ON own.id = value CROSS JOIN mail other ON other.shared_id = own.shared_id";

    static final String WITH_OTHER_LABELS = OTHER_LABELS + ")";
    static final String WITH_OTHER_LABELS_IN_ITS_FOLDER = OTHER_LABELS + " AND +other.folder = own.folder)";

    public boolean hasLabels() {
        return contentId != id;
    }

    /** How far its content is known. The order is stored. */
    public enum Stage {
        NEW,
        INDEXED,
        /** It may open with other keys or settings. {@link Premises} says when it is tried again. */
        UNOPENED,
        /** It may open at the next try, as when the key server is back. */
        DELAYED;

        @SuppressWarnings("EnumOrdinal")
        int number() {
            return ordinal();
        }
    }

    @SuppressWarnings("EnumOrdinal")
    static List<MailRow> select(LocalDatabase database, String condition, Object... values) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT id, folder, flags, home, uid, synced, arrival, size, print, stage, COALESCE(shared_id, id) FROM mail WHERE "
                                + condition,
                        values)
                .map((row, context) -> new MailRow(
                        row.getLong(1),
                        row.getLong(2) == PURGED ? OptionalLong.empty() : OptionalLong.of(row.getLong(2)),
                        row.getInt(3),
                        row.getLong(4),
                        row.getObject(5) == null ? OptionalLong.empty() : OptionalLong.of(row.getLong(5)),
                        row.getInt(6),
                        Instant.ofEpochSecond(row.getLong(7)),
                        row.getLong(8),
                        row.getLong(9),
                        Stage.values()[row.getInt(10)],
                        row.getLong(11)))
                .list());
    }
}

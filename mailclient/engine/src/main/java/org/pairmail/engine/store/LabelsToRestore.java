package org.pairmail.engine.store;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** On a server with labels, a mail in Trash has lost them. When the user undoes that, it gets them back at the next sync. */
public final class LabelsToRestore {
    private final LocalDatabase database;

    LabelsToRestore(LocalDatabase database) {
        this.database = database;
    }

    public void add(long contentId, long folder) throws IOException {
        database.change(
                handle -> handle.execute("INSERT OR IGNORE INTO labels_to_restore VALUES (?, ?)", contentId, folder));
    }

    /** The content ids of the mail that is to get this label. */
    public List<Long> of(long folder) throws IOException {
        return database.read(handle -> handle.select("SELECT shared_id FROM labels_to_restore WHERE folder = ?", folder)
                .mapTo(long.class)
                .list());
    }

    /** Under whichever labels the mail is now. */
    public List<MailRow> rowsOf(long contentId) throws IOException {
        return MailRow.select(database, "shared_id = ?", contentId);
    }

    public void remove(Collection<Long> contentIds, long folder) throws IOException {
        database.change(handle -> handle.execute(
                "DELETE FROM labels_to_restore WHERE folder = ? AND shared_id IN (SELECT value FROM json_each(?))",
                folder,
                Columns.json(contentIds)));
    }

    /** The labels that some mail is to get back. */
    public Set<Long> labels() throws IOException {
        return database.read(handle -> handle.select("SELECT DISTINCT folder FROM labels_to_restore")
                .mapTo(long.class)
                .set());
    }
}

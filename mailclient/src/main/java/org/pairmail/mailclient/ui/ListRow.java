package org.pairmail.mailclient.ui;

import java.util.List;
import org.pairmail.mailclient.store.Summary;

/**
 * A line of the list.
 *
 * @param thread its conversation, newest first
 * @param open whether each mail of the conversation has a line
 * @param where the folder's name in a search's results, and otherwise empty
 */
record ListRow(Summary mail, List<Summary> thread, boolean open, boolean outgoing, String where) {
    boolean isFirst() {
        return thread.get(0).id() == mail.id();
    }

    /** What an action on this line applies to. */
    List<Summary> covered() {
        return open ? List.of(mail) : thread;
    }
}

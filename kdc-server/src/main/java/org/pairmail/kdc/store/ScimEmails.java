package org.pairmail.kdc.store;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Finds SCIM users by email. The rows have no MAC, so whoever asks checks each user that they name. */
public final class ScimEmails {
    private final Handle handle;

    ScimEmails(Handle handle) {
        this.handle = handle;
    }

    /** The ids of the users who have it, whatever its case. */
    public List<String> usersWith(String email) {
        return handle.select("SELECT user_id FROM scim_emails WHERE email = ?", email.toLowerCase(Locale.ROOT))
                .mapTo(String.class)
                .list();
    }

    /** The ids of those whom an upgrade or a restore has left out. */
    public List<String> unindexedUsers() {
        return handle.select(
                        "SELECT id FROM scim_users WHERE NOT EXISTS (SELECT 1 FROM scim_emails WHERE user_id = id)")
                .mapTo(String.class)
                .list();
    }

    /** A user without any gets an empty one, and so counts as indexed. */
    public void put(String userId, Collection<String> emails) {
        remove(userId);
        (emails.isEmpty() ? Stream.of("") : emails.stream())
                .map(email -> email.toLowerCase(Locale.ROOT))
                .distinct()
                .forEach(email -> handle.execute("INSERT INTO scim_emails VALUES (?, ?)", userId, email));
    }

    public void remove(String userId) {
        handle.execute("DELETE FROM scim_emails WHERE user_id = ?", userId);
    }
}

package org.pairmail.engine.net;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One IMAP connection, for one thread at a time. It stays usable after a request has failed with {@code IMAP_REFUSED}, but not after {@code MAIL_SERVER_BUSY}. */
public interface ImapSession extends AutoCloseable {
    record RemoteFolder(String name, char separator, List<String> attributes) {}

    /** What a server with UIDPLUS says of a mail that it has been given. */
    record NewUid(long validity, long uid) {}

    /**
     * A folder as a look that found all of its mail has left it.
     *
     * @param flags by UID. They and the {@code keywords} are given only where there is no {@code modseq}
     */
    record KnownFolder(
            String name,
            long validity,
            long modseq,
            int count,
            Map<Long, Integer> flags,
            Map<Long, Set<String>> keywords) {}

    ServerTraits traits();

    /** Those that can hold mail. */
    List<RemoteFolder> folders() throws IOException;

    /** Whether the server, asked about this one folder, says that it has none, and not just that it cannot tell now. */
    boolean lacks(String folder) throws IOException;

    /** The names of those that are certainly still so, asked for all at once. No folder is selected afterwards. */
    Set<String> unchangedAmong(List<KnownFolder> known) throws IOException;

    /** Returns its whole name, which on some servers has a prefix. */
    String create(String path) throws IOException;

    /** By whole names. Most servers take its subfolders along. No folder is selected afterwards. */
    void rename(String from, String to) throws IOException;

    /** With any mail in it; on a server with labels, only the label. No folder is selected afterwards. */
    void delete(String name) throws IOException;

    /** It can be used until the next one is selected. */
    SelectedFolder select(String name) throws IOException;

    /** The mail is marked as seen. */
    void append(String folder, SmtpMessage mail, boolean draft) throws IOException;

    /** With these bits of {@code Flag}, as if it had come at {@code arrival}. */
    Optional<NewUid> append(String folder, SmtpMessage mail, int flags, Instant arrival) throws IOException;

    /** Calls {@code changed} at the start and at each change, until the connection fails. Returns at once if the server has no IDLE. */
    void watch(String folder, Runnable changed) throws IOException;

    @Override
    void close();
}

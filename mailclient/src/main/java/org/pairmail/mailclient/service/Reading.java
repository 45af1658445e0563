package org.pairmail.mailclient.service;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.pairmail.core.PairmailException;
import org.pairmail.core.internal.support.Failure;

/** Lists and opens the mail on the server. What it has decrypted stays in memory. */
final class Reading {
    /** Larger mail is fetched whole for the list only if its subject says that it is sealed. */
    private static final int FETCH_WHOLE_BELOW = 256 << 10;

    private final ImapStore imap;
    private final Keyring keyring;
    private final Map<MailId, Summary> summaries = new ConcurrentHashMap<>();

    Reading(ImapStore imap, Keyring keyring) {
        this.imap = imap;
        this.keyring = keyring;
    }

    MailService.Page list(Box box, int limit) throws IOException {
        ImapStore.Listing listing = imap.list(box, limit);
        List<Summary> rows = new ArrayList<>();
        for (ImapStore.Entry entry : listing.entries()) {
            Summary known = summaries.get(entry.id());
            if (known == null) {
                known = Summary.of(entry, preview(entry));
                summaries.put(entry.id(), known);
            }
            rows.add(known.withUnread(entry.unread()));
        }
        return new MailService.Page(rows, listing.total() > limit);
    }

    /** Also a new try for a mail that would not open before. */
    ShownMail read(MailId id) throws IOException {
        ImapStore.Entry entry = imap.find(id);
        ShownMail mail = whole(entry);
        summaries.put(entry.id(), Summary.of(entry, mail));
        if (entry.unread() && mail.failure().isEmpty()) {
            imap.markRead(entry.id());
        }
        return mail;
    }

    private ShownMail preview(ImapStore.Entry entry) throws IOException {
        if (entry.size() >= FETCH_WHOLE_BELOW) {
            byte[] headers = imap.downloadHeaders(entry.id());
            ShownMail outside = ShownMail.of(headers, mail -> keyring.open(mail, entry.arrival()));
            if (!outside.subject().contains("[...]")) {
                return outside;
            }
        }
        return whole(entry);
    }

    private ShownMail whole(ImapStore.Entry entry) throws IOException {
        try {
            return ShownMail.of(imap.download(entry), mail -> keyring.open(mail, entry.arrival()));
        } catch (PairmailException tooLarge) {
            return ShownMail.unreadable(imap.downloadHeaders(entry.id()), Failure.of(tooLarge));
        }
    }
}

package org.pairmail.mailclient.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.mail.FetchProfile;
import jakarta.mail.Flags;
import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Store;
import jakarta.mail.UIDFolder;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.search.MessageIDTerm;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.eclipse.angus.mail.imap.IMAPFolder;
import org.eclipse.angus.mail.imap.IMAPMessage;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.PairmailException;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.plugin.internal.mime.MailSize;

/** One IMAP connection, made again when it has dropped. Mail comes from here as raw bytes. */
final class ImapStore implements AutoCloseable {
    private final Connector connector;
    private @Nullable Store store;
    private @Nullable String sentName;

    /** What the server says of a mail without sending it. */
    record Entry(MailId id, Instant arrival, long size, boolean unread) {}

    /** The newest entries first, and how many the folder has in all. */
    record Listing(List<Entry> entries, int total) {}

    private interface Action<T> {
        T on(IMAPFolder folder) throws MessagingException, IOException;
    }

    ImapStore(Connector connector) {
        this.connector = connector;
    }

    Listing list(Box box, int limit) throws IOException {
        return in(box, Folder.READ_ONLY, folder -> {
            int total = folder.getMessageCount();
            Message[] messages = folder.getMessages(Math.max(0, total - limit) + 1, total);
            FetchProfile wanted = new FetchProfile();
            List.of(
                            UIDFolder.FetchProfileItem.UID,
                            FetchProfile.Item.FLAGS,
                            FetchProfile.Item.SIZE,
                            IMAPFolder.FetchProfileItem.INTERNALDATE)
                    .forEach(wanted::add);
            folder.fetch(messages, wanted);
            List<Entry> entries = new ArrayList<>();
            for (int i = messages.length - 1; i >= 0; i--) {
                if (!messages[i].isExpunged() && !messages[i].isSet(Flags.Flag.DELETED)) {
                    entries.add(entryOf(box, folder, (IMAPMessage) messages[i]));
                }
            }
            return new Listing(entries, total);
        });
    }

    MailId idOf(Box box, long uid) throws IOException {
        return in(box, Folder.READ_ONLY, folder -> new MailId(box, folder.getUIDValidity(), uid));
    }

    Entry find(MailId id) throws IOException {
        return in(id.box(), Folder.READ_ONLY, folder -> entryOf(id.box(), folder, at(folder, id)));
    }

    byte[] download(Entry entry) throws IOException {
        int limit = Profile.mailSizeLimit();
        MailSize.check(entry.size, limit);
        return in(
                entry.id.box(),
                Folder.READ_ONLY,
                folder -> MailSize.readWithin(at(folder, entry.id).getMimeStream(), limit));
    }

    byte[] downloadHeaders(MailId id) throws IOException {
        return in(
                id.box(),
                Folder.READ_ONLY,
                folder -> (String.join("\r\n", Collections.list(at(folder, id).getAllHeaderLines())) + "\r\n\r\n")
                        .getBytes(ISO_8859_1));
    }

    void markRead(MailId id) throws IOException {
        in(id.box(), Folder.READ_WRITE, folder -> {
            at(folder, id).setFlag(Flags.Flag.SEEN, true);
            return id;
        });
    }

    /** Some providers file what passes through their SMTP server by themselves. */
    void keepInSent(MimeMessage copy) throws IOException {
        in(Box.SENT, Folder.READ_WRITE, folder -> {
            if (folder.search(new MessageIDTerm(copy.getMessageID())).length == 0) {
                copy.setFlag(Flags.Flag.SEEN, true);
                folder.appendMessages(new Message[] {copy});
            }
            return copy;
        });
    }

    private static Entry entryOf(Box box, IMAPFolder folder, IMAPMessage message) throws MessagingException {
        // Without a time from the server, the present is the latest at which the mail can have arrived.
        Instant arrival = Optional.ofNullable(message.getReceivedDate())
                .map(Date::toInstant)
                .orElseGet(Instant::now);
        return new Entry(
                new MailId(box, folder.getUIDValidity(), folder.getUID(message)),
                arrival,
                message.getSizeLong(),
                !message.isSet(Flags.Flag.SEEN));
    }

    private static IMAPMessage at(IMAPFolder folder, MailId id) throws MessagingException, Failure {
        Message message = folder.getUIDValidity() == id.uidValidity() ? folder.getMessageByUID(id.uid()) : null;
        if (message == null) {
            throw new Failure(
                    "no-such-mail", "mail " + id.uid() + " is not in " + folder.getName() + "; list it again");
        }
        return (IMAPMessage) message;
    }

    private synchronized <T> T in(Box box, int mode, Action<T> action) throws IOException {
        try {
            if (store == null || !store.isConnected()) {
                store = connector.imap();
            }
            IMAPFolder folder = (IMAPFolder) store.getFolder(box == Box.INBOX ? "INBOX" : sentName(store));
            folder.open(mode);
            try {
                return action.on(folder);
            } finally {
                // Not close(), which would expunge what other programs have marked as deleted.
                if (folder.isOpen()) {
                    folder.close(false);
                }
            }
        } catch (Failure | PairmailException e) {
            throw e;
        } catch (MessagingException | IOException e) {
            throw connector.explain(connector.account.imap(), e);
        }
    }

    /** By its special use (RFC 6154), or else by a usual name; it is created if there is none. */
    private String sentName(Store connected) throws MessagingException {
        if (sentName == null) {
            Folder found = null;
            for (Folder folder : connected.getDefaultFolder().list("*")) {
                boolean special =
                        Arrays.stream(((IMAPFolder) folder).getAttributes()).anyMatch("\\Sent"::equalsIgnoreCase);
                if (special || (found == null && folder.getName().matches("(?i)sent( items| messages| mail)?"))) {
                    found = folder;
                }
            }
            if (found == null) {
                found = connected.getFolder("Sent");
                found.create(Folder.HOLDS_MESSAGES);
            }
            sentName = found.getFullName();
        }
        return sentName;
    }

    @Override
    public synchronized void close() {
        Store open = store;
        store = null;
        Connector.hangUp(open);
    }
}

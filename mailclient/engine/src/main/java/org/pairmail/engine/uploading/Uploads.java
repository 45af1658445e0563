package org.pairmail.engine.uploading;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.pairmail.engine.mail.ImapKeywords;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.engine.net.SmtpMessage;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.reading.MailLoader;
import org.pairmail.engine.store.Blobs;
import org.pairmail.engine.store.ListHeaders;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.engine.sync.MessageIndexer;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.MailHeaders;
import org.pairmail.mime.MailSize;
import org.pairmail.mime.MimeNode;
import org.pairmail.mime.Spool;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * Adds and copies mail. It is here at once, online or not, and can be used like any other. A sync gives it to the server, once, and
 * its row keeps its id, bytes, size and time.
 */
public final class Uploads {

    private static final int MAX_HEADER_LENGTH = 2 << 10;

    private final ProfileContext context;
    private final MailLoader reading;

    /** How a mail is to lie on the server. One that is nothing but an envelope already is never sealed again. */
    public enum Sealing {
        /** The provider can read it. */
        NONE,
        /** It never shows as verified. Under the owner's key, any mail that merely named the owner as its sender would. */
        AS_GUEST,
        /** Only for what the user has written. */
        AS_MEMBER
    }

    /** {@code flags} has bits of {@code Flag}. Keywords that Pairmail does not track are left out. */
    public record Marks(int flags, Set<String> keywords, Instant arrival) {}

    /** A mail that has not been seen on the server yet, and why the server did not take it at the last try. */
    public record Waiting(long id, Optional<String> refusal) {}

    /** A mail as the server is to get it. Closing it frees its temporary file. */
    public static final class Prepared implements AutoCloseable {

        private final Spool bytes;
        private final long size;
        private final String headers;
        private final Marks marks;

        private Prepared(Spool bytes, String headers, Marks marks) throws IOException {
            this.bytes = bytes;
            this.headers = headers;
            this.marks = marks;
            size = new SmtpMessage(List.of(), out -> bytes.read().transferTo(out)).size();
        }

        @Override
        public void close() throws IOException {
            bytes.discard();
        }
    }

    public Uploads(ProfileContext context, MailLoader reading) {
        this.context = context;
        this.reading = reading;
    }

    /** It is on the disk when this returns. Inside a transaction of the caller's, it is indexed only at the next sync. */
    public MailRow add(MailFolder folder, byte[] mail, Sealing sealing, Marks marks) throws IOException {
        try (Prepared prepared = prepare(folder.account(), mail, sealing, marks)) {
            MailRow row = keep(folder, prepared);
            examine(folder.account());
            return row;
        }
    }

    /** Fails as {@link #prepare} would for any mail that is to be sealed. */
    public void checkSealable(String account) throws IOException {
        OwnerSealer.asGuest(context, account);
    }

    /** The slow half of {@link #add}, which changes nothing. It fails if the mail cannot be sealed as asked. */
    public Prepared prepare(String account, byte[] mail, Sealing sealing, Marks marks) throws IOException {
        MailSize.check(mail.length, SizeLimit.ofMail());
        if (mail.length == 0) {
            throw new Failure(ErrorCode.BAD_FILE, "the mail is empty");
        }
        MailHeaders headers = MimeNode.parse(ByteBuffer.wrap(mail)).headers();
        boolean asItIs = sealing == Sealing.NONE || isSealed(mail, headers);
        Spool bytes = new Spool();
        try {
            if (asItIs) {
                bytes.write(mail);
            } else if (sealing == Sealing.AS_MEMBER) {
                OwnerSealer.asMember(context, account, headers.soleAuthor()).seal(mail, bytes);
            } else {
                OwnerSealer.asGuest(context, account).seal(mail, bytes);
            }
            Prepared prepared = new Prepared(
                    bytes,
                    headers.charsetLine() + headers.lines(ListHeaders.HEADER_NAMES, MAX_HEADER_LENGTH),
                    new Marks(
                            marks.flags,
                            ImapKeywords.tracked(marks.keywords),
                            asItIs ? SealedArrivals.of(context, mail, marks.arrival) : marks.arrival));
            // Sealing adds a third, and what is then past the limit would not open.
            MailSize.check(prepared.size, SizeLimit.ofMail());
            return prepared;
        } catch (IOException e) {
            bytes.discard();
            throw e;
        }
    }

    /** Whether it is a sealed mail with nothing readable around it. */
    public static boolean isSealed(byte[] mail, MailHeaders headers) throws IOException {
        if (!headers.text("Subject").equals(Optional.of(Envelopes.SUBJECT))) {
            return false;
        }
        MimeNode root = MimeNode.parse(ByteBuffer.wrap(mail));
        List<MimeNode> envelopes = Envelopes.in(root);
        // One that lies deeper has something around it.
        return !envelopes.isEmpty() && root.children().containsAll(envelopes) && !Envelopes.hasMoreThanItsNote(mail);
    }

    /** The other half of {@link #add}, which may be part of a larger transaction. {@link #examine} follows that. */
    public MailRow keep(MailFolder folder, Prepared mail) throws IOException {
        LocalStore store = context.store();
        AtomicLong kept = new AtomicLong();
        store.atOnce(() -> {
            long id = store.uploads.add(current(folder), mail.headers, mail.marks.flags, mail.marks.arrival, mail.size);
            store.blobs.keepMail(id, out -> mail.bytes.read().transferTo(out));
            for (String keyword : mail.marks.keywords) {
                store.keywords.set(List.of(id), keyword, true);
            }
            kept.set(hiddenFromRules(id, folder).id());
        });
        return store.mail.get(kept.get());
    }

    /**
     * Returns the copies by the ids of their originals, without mail that is gone. The server copies its own bytes. With labels,
     * the mail gains one, and if it has that already, its row there is returned.
     */
    public Map<Long, MailRow> copy(Collection<Long> ids, MailFolder target) throws IOException {
        LocalStore store = context.store();
        Map<Long, MailRow> copies = new LinkedHashMap<>();
        store.atOnce(() -> {
            MailFolder folder = current(target);
            List<Long> ofAccount = store.folders.of(folder.account()).stream()
                    .map(MailFolder::id)
                    .toList();
            for (long id : ids) {
                for (MailRow row : store.mail.withIds(List.of(id))) {
                    if (!ofAccount.contains(row.serverFolder())) {
                        throw new Failure(ErrorCode.OTHER_ACCOUNT, "mail can be copied only within its own account");
                    }
                    if (row.folder().isPresent() && !copies.containsKey(id)) {
                        copies.put(id, copy(row, folder));
                    }
                }
            }
        });
        examine(target.account());
        return copies;
    }

    private MailRow copy(MailRow original, MailFolder folder) throws IOException {
        LocalStore store = context.store();
        Optional<MailRow> labelled = store.mail.withOtherLabels(List.of(original.id())).stream()
                .filter(row -> row.hasLabels() && row.folder().equals(OptionalLong.of(folder.id())))
                .findFirst();
        if (labelled.isPresent()) {
            return labelled.get();
        }
        long id = store.uploads.addCopy(original, folder);
        // With bytes of its own, it outlives an original that another device deletes meanwhile.
        Optional<Blobs.Blob> bytes = store.blobs.ofMail(original.id()).filter(unshared -> !original.hasLabels());
        if (bytes.isPresent()) {
            store.blobs.keepMail(id, out -> store.blobs.open(bytes.get()).transferTo(out));
        }
        return hiddenFromRules(id, folder);
    }

    private MailFolder current(MailFolder folder) throws IOException {
        MailFolder now = context.store().folders.get(folder.id());
        if (now.deleted()) {
            throw new Failure(ErrorCode.NO_SUCH_FOLDER, "that folder is gone");
        }
        return now;
    }

    /** What the user puts into the inbox is no new mail. */
    private MailRow hiddenFromRules(long id, MailFolder folder) throws IOException {
        MailRow row = context.store().mail.get(id);
        if (folder.role() == MailFolder.Role.INBOX) {
            context.store().rules.noteImported(row.arrival(), row.size());
        }
        return row;
    }

    /** Opens and indexes what has been kept. It never fails, since the mail is safe, and a sync makes up for this. */
    public void examine(String account) {
        try {
            LocalStore store = context.store();
            MessageIndexer indexer = new MessageIndexer(context, reading);
            int examined = store.isInTransaction() ? 0 : 1;
            while (examined > 0) {
                examined = indexer.batchOfUploads(account);
            }
        } catch (IOException e) {
            DiagnosticLog.note(Failure.of(e));
        }
    }

    public int countWaiting(String account) throws IOException {
        return context.store().uploads.count(account);
    }

    /** Oldest first. */
    public List<Waiting> waiting(String account) throws IOException {
        Map<Long, String> refusals = context.store().uploads.refusals(account);
        return context.store().uploads.of(account).stream()
                .map(row -> new Waiting(row.id(), Optional.ofNullable(refusals.get(row.id()))))
                .toList();
    }
}

package org.pairmail.engine.reading;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.store.Blobs;
import org.pairmail.engine.store.ListHeaders;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.engine.store.ThreadIds;
import org.pairmail.mime.MailSize;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Opens mail, and fetches it first if this device does not have it. What it decrypts stays in memory. */
public final class MailLoader {
    /** While one is being opened it is in memory twice, so larger ones take turns. */
    private static final int LARGE_BYTES = 4 << 20;

    private final ProfileContext context;
    private final Object largeMail = new Object();

    public MailLoader(ProfileContext context) {
        this.context = context;
    }

    /** Marks it as read if it opens. Each call is a new try for one that would not open before. */
    public ShownMail read(long id, Progress progress) throws IOException {
        LocalStore store = context.store();
        ShownMail mail = open(id, progress);
        MailRow row = store.mail.get(id);
        try {
            if (mail.failure().isEmpty() && !Flag.SEEN.isIn(row.flags())) {
                store.mail.setFlag(List.of(id), Flag.SEEN, true);
            }
            if (row.stage() != MailRow.Stage.INDEXED && mail.failure().isEmpty()) {
                describe(row, mail, MailRow.Stage.NEW);
            }
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.DISK_FULL) {
                throw failure;
            }
        }
        return mail;
    }

    /** Changes nothing. */
    public ShownMail open(long id, Progress progress) throws IOException {
        MailRow row = context.store().mail.get(id);
        int limit = SizeLimit.ofMail();
        try {
            fetchIfMissing(row, progress);
            synchronized (row.size() > LARGE_BYTES ? largeMail : row) {
                return openToShow(row, source(id, progress, in -> MailSize.readMail(in, limit)));
            }
        } catch (PairmailException tooLarge) {
            return ShownMail.unreadable(context.store().mail.headersOf(row), Failure.of(tooLarge));
        }
    }

    /** For a mail that is within the size limit, and in memory as the server holds it. */
    public ShownMail open(MailRow row, byte[] source) {
        return ShownMail.of(source, mail -> context.keyring.open(mail, row.arrival()));
    }

    /** As that, but where the mailbox's own key is missing, a refusal says so and does not blame the sender. */
    public ShownMail openToShow(MailRow row, byte[] source) {
        return ShownMail.of(source, mail -> {
            try {
                return context.keyring.open(mail, row.arrival());
            } catch (PairmailException refusal) {
                if (refusal.outcome() == Outcome.NOT_A_RECIPIENT) {
                    checkKeyOfMailbox(row, mail);
                }
                throw refusal;
            }
        });
    }

    private void checkKeyOfMailbox(MailRow row, byte[] mail) throws IOException {
        for (MailFolder folder : context.store().folders.all()) {
            if (folder.id() == row.serverFolder() && context.keyring.lacksKeyOf(folder.account(), mail)) {
                throw new PairmailException(
                        Outcome.NOT_A_RECIPIENT,
                        "this device has no key of " + folder.account() + " for the time of this mail;"
                                + " ask your administrator (a leaver's newest keys are held back for some weeks)");
            }
        }
    }

    /** As the server holds it. */
    public byte[] source(long id, Progress progress) throws IOException {
        return source(id, progress, in -> MailSize.readWithin(in, Integer.MAX_VALUE));
    }

    private byte[] source(long id, Progress progress, Blobs.MailReader reader) throws IOException {
        LocalStore store = context.store();
        Optional<byte[]> kept = store.blobs.readMail(id, reader);
        if (kept.isPresent()) {
            return kept.get();
        }
        fetchIfMissing(store.mail.get(id), progress);
        return store.blobs
                .readMail(id, reader)
                .orElseThrow(() -> new Failure(ErrorCode.NO_SUCH_MAIL, "that mail is gone"));
    }

    private void fetchIfMissing(MailRow row, Progress progress) throws IOException {
        LocalStore store = context.store();
        if (store.blobs.hasMail(row.id())) {
            return;
        }
        MailSize.check(row.size(), SizeLimit.ofMail());
        // The server may have yet to make a copy.
        MailRow there =
                row.uid().isPresent() ? row : store.uploads.originalOf(row).orElse(row);
        MailFolder serverFolder = store.folders.get(there.serverFolder());
        ServerConnector connector = context.connector(serverFolder.account());
        context.backOff(connector).retrying(() -> {
            try (ImapSession imap = connector.imap()) {
                SelectedFolder selected = imap.select(serverFolder.name());
                if (selected.validity() != serverFolder.validity()
                        || there.uid().isEmpty()) {
                    throw new Failure(
                            ErrorCode.NO_SUCH_MAIL,
                            "the server has numbered its mail anew; check for mail, and try again");
                }
                context.downloadBudget(serverFolder.account(), imap).spend(row.size());
                fetch(selected, there.uid().getAsLong(), row, progress);
                return true;
            }
        });
    }

    public void fetch(SelectedFolder selected, MailRow row, Progress progress) throws IOException {
        fetch(selected, row.uid().orElseThrow(), row, progress);
    }

    private void fetch(SelectedFolder selected, long uid, MailRow row, Progress progress) throws IOException {
        MailSize.check(row.size(), SizeLimit.ofMail());
        context.store()
                .blobs
                .keepMail(
                        row.id(),
                        out -> selected.download(uid, SizeLimit.ofMail(), progress.watching(out, row.size())));
    }

    private void describe(MailRow row, ShownMail mail, MailRow.Stage stage) throws IOException {
        context.store().mail.describe(row, ListHeaders.of(mail), ThreadIds.of(mail), stage);
    }
}

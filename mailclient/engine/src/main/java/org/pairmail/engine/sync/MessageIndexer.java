package org.pairmail.engine.sync;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.reading.MailLoader;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.engine.store.Premises;
import org.pairmail.protocol.device.Membership;

/** Opens the mail that this device has whole, indexes what it says, and decides which mail gets another try. */
public final class MessageIndexer {
    private final ProfileContext context;
    private final MailLoader reading;
    private final LocalStore store;

    public MessageIndexer(ProfileContext context, MailLoader reading) throws IOException {
        this.context = context;
        this.reading = reading;
        store = context.store();
    }

    Examination begin() throws IOException {
        return new Examination(store, setting());
    }

    private Premises.Setting setting() throws IOException {
        return new Premises.Setting(SizeLimit.ofMail() + " " + context.keyring.state(), context.keyring.pinStates());
    }

    /** Has the mail examined again that other keys or pinned realms may show differently. Returns whether there was any. */
    boolean reconsider() throws IOException {
        return store.premises.reconsider(setting());
    }

    /** For mail that may open at the next try. Of all that wait for the same key, one finds out. */
    void retryDelayed() throws IOException {
        store.premises.retryOthers(MailRow.Stage.DELAYED);
        if (store.premises.anyHas(Finding.NEWS_UNHEARD)
                && context.keyring.memberships().stream()
                        .map(Membership::tryRefresh)
                        .reduce(true, Boolean::logicalAnd)) {
            store.premises.clear(Finding.NEWS_UNHEARD);
        }
        reconsider();
        for (Premises.Sample sample : store.premises.samplesExcept(Finding.NEWS_UNHEARD)) {
            Optional<String> obstacle;
            try {
                obstacle = Finding.obstacleTo(reading.open(sample.id(), Progress.none()));
            } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError metAgainWhenExamined) {
                obstacle = Optional.empty();
            }
            store.premises.noteTried(sample, obstacle);
        }
    }

    /** One batch of the mail that needs no server. Returns how many it was. An account that is being synced is left to that sync. */
    public int batchAtHand() throws IOException {
        reconsider();
        Set<Long> waiting = store.mail.foldersToExamine();
        for (MailFolder folder : waiting.isEmpty() ? List.<MailFolder>of() : store.folders.all()) {
            int examined = !waiting.contains(folder.id())
                    ? 0
                    : new SyncLock(store, folder.account(), () -> {})
                            .takeIfFree(() -> examineAtHand(
                                    folder, store.mail.unexaminedAtHand(folder.id(), Examination.MAX_MAILS)))
                            .orElse(0);
            if (examined > 0) {
                return examined;
            }
        }
        return 0;
    }

    /** The same for one account's mail that has yet to be uploaded. */
    public int batchOfUploads(String account) throws IOException {
        List<MailRow> waiting = store.uploads.unexamined(account, Examination.MAX_MAILS);
        if (waiting.isEmpty()) {
            return 0;
        }
        long folder = waiting.get(0).serverFolder();
        return examineAtHand(
                store.folders.get(folder),
                waiting.stream().filter(row -> row.serverFolder() == folder).toList());
    }

    private int examineAtHand(MailFolder folder, List<MailRow> rows) throws IOException {
        if (rows.isEmpty()) {
            return 0;
        }
        Set<Long> sent = sentAmong(folder, rows);
        try (Examination examination = begin()) {
            for (MailRow row : rows) {
                if (!examination.isFull()) {
                    examination.add(
                            folder, sent.contains(row.contentId()), row, () -> reading.open(row.id(), Progress.none()));
                }
            }
            return examination.count();
        }
    }

    /** By content id. With labels, a mail may be met in another folder before it is met in Sent. */
    Set<Long> sentAmong(MailFolder folder, List<MailRow> rows) throws IOException {
        Set<Long> sentFolders = store.folders.of(folder.account()).stream()
                .filter(other -> other.role() == MailFolder.Role.SENT)
                .map(MailFolder::id)
                .collect(Collectors.toSet());
        List<Long> labelled =
                rows.stream().filter(MailRow::hasLabels).map(MailRow::id).toList();
        return Stream.concat(rows.stream(), store.mail.withOtherLabels(labelled).stream())
                .filter(row -> sentFolders.contains(row.serverFolder()))
                .map(MailRow::contentId)
                .collect(Collectors.toSet());
    }
}

package org.pairmail.engine.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;

/** All that one profile keeps of its mail. Several threads and processes may use it at once. */
public final class LocalStore implements AutoCloseable {

    public final Folders folders;
    public final MailRows mail;
    public final Premises premises;
    public final ServerCopies copies;
    public final PendingUploads uploads;
    public final PendingMoves moves;
    public final MailKeywords keywords;
    public final MailLists lists;
    public final Blobs blobs;
    public final OutgoingMails outgoingMails;
    public final WritingData writing;
    public final Contacts contacts;
    public final PeopleRows people;
    public final AccountStates accounts;
    public final LabelsToRestore labelsToRestore;
    public final StoredRules rules;
    public final EventVersions events;
    public final SearchIndex index;
    public final MailScan scan;
    public final StoredSearches searches;

    public final MailChanges changes;
    /** With {@link #cipher}, for modules that keep data of their own beside the mail. */
    public final Path folder;

    public final StoreCipher cipher;
    private final LocalDatabase database;

    /** Its folder is named after its key, so that a new vault never meets an old one's store. */
    public LocalStore(Path profileFolder, byte[] key) throws IOException {
        cipher = new StoreCipher(key);
        folder = profileFolder.resolve(folderName(cipher));
        PrivateFiles.createFolder(folder);
        database = lock("setup").take(() -> new LocalDatabase(folder.resolve("mail.db")));
        folders = new Folders(database, cipher);
        mail = new MailRows(database, cipher);
        premises = new Premises(database, cipher);
        copies = new ServerCopies(database, cipher);
        uploads = new PendingUploads(database, cipher);
        moves = new PendingMoves(database);
        keywords = new MailKeywords(database, cipher);
        changes = new MailChanges(database, cipher, keywords);
        lists = new MailLists(database, cipher, keywords);
        blobs = new Blobs(database, cipher);
        events = new EventVersions(database, cipher);
        outgoingMails = new OutgoingMails(database, cipher, folder);
        writing = new WritingData(database, cipher);
        contacts = new Contacts(database, cipher);
        people = new PeopleRows(database, cipher);
        accounts = new AccountStates(database, cipher);
        labelsToRestore = new LabelsToRestore(database);
        rules = new StoredRules(database, cipher);
        index = new SearchIndex(folder.resolve("index"), cipher, lock("index"), mail);
        scan = new MailScan(database, cipher, lists, keywords, index);
        searches = new StoredSearches(database, cipher);
    }

    static String folderName(StoreCipher cipher) {
        return "mail-" + HexFormat.of().toHexDigits((int) cipher.hash("folder"));
    }

    public InterProcessLock lock(String job) {
        return new InterProcessLock(folder.resolve(HexFormat.of().toHexDigits((int) cipher.hash(job)) + ".lock"));
    }

    /** Takes the mail that is gone out of the index, and gives its room back to the disk. */
    public void tidy() throws IOException {
        index.removeForgotten();
        try {
            database.shrink();
        } catch (Failure failure) {
            // Nothing is lost, and the free room is used for the next mail.
            DiagnosticLog.note(failure);
        }
    }

    /** All of it or none. */
    public void atOnce(InterProcessLock.Act act) throws IOException {
        database.change(handle -> act.run());
    }

    /** Whether this thread is inside {@link #atOnce}, where it must not wait for the index. */
    public boolean isInTransaction() {
        return database.isInTransaction();
    }

    @Override
    public void close() {
        database.close();
        index.close();
        scan.close();
    }
}

package org.pairmail.engine.store;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexFormatTooOldException;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TieredMergePolicy;
import org.apache.lucene.search.FieldDoc;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;

/** The words of all mail, in Lucene. It can be made again from the store, and is when it is lost or damaged. */
public final class SearchIndex {
    static final String ALL = "all";
    static final String ARRIVAL = "arrival";

    private static final String ID = "id";
    private static final int MAX_TEXT_LENGTH = 500_000;

    /** Smaller segments count as this large. At Lucene's own 2 MB, one mail is merged with thousands, and waits seconds for that. */
    private static final double SMALLEST_SEGMENT_MIB = 0.05;

    private final Path folder;
    private final StoreCipher cipher;
    private final InterProcessLock lock;
    private final MailRows mail;
    private volatile boolean closed;

    /** What is indexed of one mail, under its {@link MailRow#contentId}. */
    public record Words(
            long id, Instant arrival, String from, String to, String subject, String rest, boolean hasAttachments) {
        public static Words of(MailRow row, ShownMail mail) {
            String text = mail.content().attachments().stream()
                            .flatMap(part -> part.fileName().stream())
                            .collect(Collectors.joining("\n"))
                    + "\n" + mail.readableText();
            return new Words(
                    row.contentId(),
                    row.arrival(),
                    mail.people("From"),
                    Stream.of("To", "Cc", "Bcc").map(mail::people).collect(Collectors.joining("\n")),
                    mail.subject(),
                    text.substring(0, Math.min(text.length(), MAX_TEXT_LENGTH)),
                    mail.hasAttachments());
        }

        @Override
        public String toString() {
            return "Words[hidden]";
        }
    }

    private interface Use<T> {
        T of(Directory directory) throws IOException;
    }

    SearchIndex(Path folder, StoreCipher cipher, InterProcessLock lock, MailRows mail) {
        this.folder = folder;
        this.cipher = cipher;
        this.lock = lock;
        this.mail = mail;
    }

    /** The words of some mails, which many threads may add to. It is indexed in memory, and so keeps no other program waiting. */
    public static final class Batch implements Closeable {
        private static final int BUFFER_MIB = 32;

        private final Directory directory = new ByteBuffersDirectory();
        private final Analyzer analyzer = new MailAnalyzer();
        private final Queue<Long> ids = new ConcurrentLinkedQueue<>();
        private final IndexWriter writer;

        public Batch() throws IOException {
            writer = new IndexWriter(
                    directory,
                    configWith(analyzer).setMergePolicy(NoMergePolicy.INSTANCE).setRAMBufferSizeMB(BUFFER_MIB));
        }

        /** Each mail only once. */
        public void add(Words words) throws IOException {
            writer.addDocument(documentOf(words));
            ids.add(words.id);
        }

        /** Does one thread's share of the work that is left once all have been added. */
        public void finishAPart() throws IOException {
            writer.flushNextBuffer();
        }

        @Override
        public void close() throws IOException {
            try (directory;
                    analyzer) {
                writer.close();
            }
        }
    }

    private static IndexWriterConfig configWith(Analyzer analyzer) {
        return new IndexWriterConfig(analyzer)
                .setMergePolicy(new TieredMergePolicy().setFloorSegmentMB(SMALLEST_SEGMENT_MIB))
                .setMergeScheduler(new SerialMergeScheduler())
                .setCommitOnClose(false);
    }

    /** In place of what it has of the same mails. */
    public void add(Batch batch) throws IOException {
        batch.writer.commit();
        batch.writer.close();
        write(batch.ids, batch.directory);
    }

    /** Also makes the index anew if it has been removed. */
    void removeForgotten() throws IOException {
        if (!mail.forgotten().isEmpty() || !Files.exists(folder)) {
            write(List.of());
        }
    }

    /** Also takes out the mail that is gone. The writer is not kept, since the app and the commands take turns. */
    private void write(Collection<Long> replaced, Directory... added) throws IOException {
        use(directory -> {
            List<Long> forgotten = mail.forgotten();
            try (Analyzer analyzer = new MailAnalyzer();
                    IndexWriter writer = new IndexWriter(directory, configWith(analyzer))) {
                // First, since a mail with labels comes back under the same number.
                writer.deleteDocuments(Stream.concat(forgotten.stream(), replaced.stream())
                        .map(id -> new Term(ID, id.toString()))
                        .toArray(Term[]::new));
                writer.addIndexes(added);
                if (!forgotten.isEmpty()) {
                    writer.forceMergeDeletes();
                }
                writer.commit();
            }
            mail.clearForgotten(forgotten);
            return true;
        });
    }

    private static Document documentOf(Words words) {
        Document document = new Document();
        document.add(new StringField(ID, Long.toString(words.id), Field.Store.NO));
        document.add(new NumericDocValuesField(ID, words.id));
        document.add(new LongPoint(ARRIVAL, words.arrival.getEpochSecond()));
        document.add(new NumericDocValuesField(ARRIVAL, words.arrival.getEpochSecond()));
        Map.of(
                        "from",
                        words.from,
                        "to",
                        words.to,
                        "subject",
                        words.subject,
                        "has",
                        words.hasAttachments ? "attachment" : "",
                        ALL,
                        String.join("\n", words.from, words.to, words.subject, words.rest))
                .forEach((name, text) -> document.add(new TextField(name, MailAnalyzer.normal(text), Field.Store.NO)));
        return document;
    }

    /** The content ids of the newest mail that matches. */
    List<Long> search(Query query, int limit) throws IOException {
        SortField byId = new SortField(ID, SortField.Type.LONG, true);
        return read(directory -> {
            if (!DirectoryReader.indexExists(directory)) {
                return List.of();
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                return Stream.of(new IndexSearcher(reader)
                                .search(query, limit, new Sort(new SortField(ARRIVAL, SortField.Type.LONG, true), byId))
                                .scoreDocs)
                        .map(hit -> (Long) ((FieldDoc) hit).fields[1])
                        .toList();
            }
        });
    }

    /** A reader sees the last commit, and so needs the lock only to mend the index, or if a writer has removed a file under it. */
    private <T> T read(Use<T> use) throws IOException {
        if (!Files.exists(folder)) {
            return use(use);
        }
        try {
            return openAsItIs(use);
        } catch (IOException perhapsByAWriter) {
            return use(use);
        }
    }

    private <T> T use(Use<T> use) throws IOException {
        checkOpen();
        return lock.take(() -> openOrMend(use));
    }

    private synchronized <T> T openOrMend(Use<T> use) throws IOException {
        checkOpen();
        try {
            return open(use);
        } catch (CorruptIndexException | EOFException | NoSuchFileException | IndexFormatTooOldException | Failure e) {
            if (e instanceof Failure failure && failure.code() != ErrorCode.DAMAGED_STORE) {
                throw e;
            }
            PrivateFiles.deleteFolder(folder);
            return open(use);
        }
    }

    private void checkOpen() throws Failure {
        if (closed) {
            throw new Failure(ErrorCode.LOCKED, "the vault has been locked");
        }
    }

    /** Waits for a write that is under way, so that no file changes once the store is closed. */
    synchronized void close() {
        closed = true;
    }

    private <T> T open(Use<T> use) throws IOException {
        if (!Files.exists(folder)) {
            mail.indexAgain();
            PrivateFiles.createFolder(folder);
        }
        return openAsItIs(use);
    }

    private <T> T openAsItIs(Use<T> use) throws IOException {
        try (Directory directory = new SealedDirectory(new NIOFSDirectory(folder, NoLockFactory.INSTANCE), cipher)) {
            return use.of(directory);
        }
    }
}

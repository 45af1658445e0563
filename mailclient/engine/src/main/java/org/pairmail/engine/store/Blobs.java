package org.pairmail.engine.store;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Whole mails as the server holds them, and the attachments of drafts, in sealed chunks. */
public final class Blobs {
    private static final int CHUNK_BYTES = 1 << 20;

    private final LocalDatabase database;
    private final StoreCipher cipher;

    public record Blob(long id, long size) {}

    Blobs(LocalDatabase database, StoreCipher cipher) {
        this.database = database;
        this.cipher = cipher;
    }

    public void keepMail(long mail, PrivateFiles.Content content) throws IOException {
        Blob kept = write("mail", mail, content);
        // What a killed process left half written.
        database.change(handle ->
                handle.execute("DELETE FROM blobs WHERE mail = ? AND id < ? AND size IS NULL", mail, kept.id));
    }

    /** By id, in one transaction. For many small ones, it is much quicker than keeping each. */
    public void keepMails(Map<Long, byte[]> mails) throws IOException {
        database.change(handle -> {
            try (Statements statements = new Statements(handle)) {
                mails.forEach((mail, bytes) -> {
                    statements.execute("DELETE FROM blobs WHERE mail = ? AND size IS NULL", mail);
                    long blob = statements
                            .number("INSERT INTO blobs (mail) VALUES (?) RETURNING id", mail)
                            .orElseThrow();
                    for (int start = 0; start < bytes.length; start += CHUNK_BYTES) {
                        int number = start / CHUNK_BYTES;
                        byte[] chunk = cipher.seal(
                                place(blob, number), bytes, start, Math.min(CHUNK_BYTES, bytes.length - start));
                        statements.execute("INSERT INTO chunks VALUES (?, ?, ?)", blob, number, chunk);
                    }
                    statements.execute("UPDATE blobs SET size = ? WHERE id = ?", bytes.length, blob);
                });
            }
        });
    }

    /** Those of them that this device has whole. */
    public Set<Long> atHandAmong(Collection<Long> mails) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT own.id FROM json_each(?) CROSS JOIN mail own ON own.id = value WHERE EXISTS (SELECT 1 FROM blobs"
                                + " WHERE blobs.size IS NOT NULL AND blobs.mail IN (SELECT own.id UNION ALL SELECT id FROM mail WHERE shared_id = own.shared_id))",
                        Columns.json(mails))
                .mapTo(long.class)
                .set());
    }

    public Blob keepAttachment(long outgoing, PrivateFiles.Content content) throws IOException {
        return write("letter", outgoing, content);
    }

    public boolean hasMail(long mail) throws IOException {
        return ofMail(mail).isPresent();
    }

    /** Takes as much of a mail as it wants. */
    public interface MailReader {
        byte[] read(InputStream mail) throws IOException;
    }

    /** Empty if it has not been fetched, or is damaged and has to be fetched again. */
    public Optional<byte[]> readMail(long mail, MailReader reader) throws IOException {
        Optional<Blob> blob = ofMail(mail);
        if (blob.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = open(blob.get())) {
            return Optional.of(reader.read(in));

        } catch (Failure failure) {
            if (failure.code() != ErrorCode.DAMAGED_STORE) {
                throw failure;
            }
            remove(blob.get().id);
            return Optional.empty();
        }
    }

    /** By id, those of these mails that are here, sound and no longer than 1 MiB. For many, it is much quicker than reading each. */
    public Map<Long, byte[]> smallMails(Collection<Long> mails) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT own.id, blob, sealed FROM json_each(?) CROSS JOIN mail own ON own.id = value CROSS JOIN blobs"
                                + " ON blobs.mail IN (SELECT own.id UNION ALL SELECT id FROM mail WHERE shared_id = own.shared_id)"
                                + " CROSS JOIN chunks ON blob = blobs.id AND number = 0 WHERE blobs.size <= ?",
                        Columns.json(mails),
                        CHUNK_BYTES)
                .reduceResultSet(new HashMap<Long, byte[]>(), (found, row, context) -> {
                    long mail = row.getLong(1);
                    cipher.tryOpen(place(row.getLong(2), 0), row.getBytes(3))
                            .ifPresent(bytes -> found.put(mail, bytes));
                    return found;
                }));
    }

    public Optional<Blob> ofMail(long mail) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT id, size FROM blobs WHERE size IS NOT NULL AND mail IN (SELECT ? UNION ALL SELECT other.id FROM mail own JOIN mail other USING (shared_id) WHERE own.id = ?)",
                        mail,
                        mail)
                .map((row, context) -> new Blob(row.getLong(1), row.getLong(2)))
                .findFirst());
    }

    public InputStream open(Blob blob) {
        return new InputStream() {
            private ByteBuffer chunk = ByteBuffer.allocate(0);
            private int number;

            @Override
            public int available() {
                return Math.toIntExact(Math.max(0, blob.size - (long) number * CHUNK_BYTES) + chunk.remaining());
            }

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (!chunk.hasRemaining()) {
                    if ((long) number * CHUNK_BYTES >= blob.size) {
                        return -1;
                    }
                    chunk = ByteBuffer.wrap(readChunk(blob.id, number++));
                }
                int count = Math.min(length, chunk.remaining());
                chunk.get(bytes, offset, count);
                return count;
            }
        };
    }

    private byte[] readChunk(long blob, int number) throws IOException {
        return cipher.open(
                place(blob, number),
                database.read(handle -> handle.select(
                                        "SELECT sealed FROM chunks WHERE blob = ? AND number = ?", blob, number)
                                .mapTo(byte[].class)
                                .findOne())
                        .orElseThrow(StoreCipher::damaged));
    }

    /** Each chunk is a transaction of its own, so that a slow source holds up no other writer. */
    private Blob write(String ownerColumn, long owner, PrivateFiles.Content content) throws IOException {
        long id = database.write(
                handle -> handle.select("INSERT INTO blobs (" + ownerColumn + ") VALUES (?) RETURNING id", owner)
                        .mapTo(long.class)
                        .one());
        Chunks chunks = new Chunks(id);
        try {
            content.writeTo(chunks);
            database.change(handle -> {
                chunks.emit();
                handle.execute("UPDATE blobs SET size = ? WHERE id = ?", chunks.size, id);
            });
            return new Blob(id, chunks.size);
        } catch (IOException e) {
            try {
                remove(id);
            } catch (IOException goesWithItsOwner) {
                throw e;
            }
            throw e;
        }
    }

    private void remove(long blob) throws IOException {
        database.change(handle -> handle.execute("DELETE FROM blobs WHERE id = ?", blob));
    }

    private static String place(long blob, int number) {
        return "chunk " + blob + " " + number;
    }

    private final class Chunks extends OutputStream {
        private final long blob;
        private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        private int number;
        long size;

        Chunks(long blob) {
            this.blob = blob;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            int done = 0;
            while (done < length) {
                if (chunk.size() == CHUNK_BYTES) {
                    emit();
                }
                int count = Math.min(length - done, CHUNK_BYTES - chunk.size());
                chunk.write(bytes, offset + done, count);
                done += count;
            }
            size += length;
        }

        void emit() throws IOException {
            byte[] sealed = cipher.seal(place(blob, number), chunk.toByteArray());
            database.change(handle -> handle.execute("INSERT INTO chunks VALUES (?, ?, ?)", blob, number, sealed));
            number++;
            chunk.reset();
        }
    }
}

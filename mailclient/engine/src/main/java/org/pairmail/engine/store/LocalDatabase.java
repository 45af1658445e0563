package org.pairmail.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** SQLite, with one connection that writes and one that reads, so that a long write never holds up the window. */
public final class LocalDatabase implements AutoCloseable {
    private static final int VERSION = 6;

    /** SQLite's number for a file that can be cut down step by step. */
    private static final int INCREMENTAL = 2;

    private static final int FREE_PAGES_KEPT = 64;
    private static final int PAGES_AT_A_TIME = 2048;
    private static final int LOG_BYTES_KEPT = 16 << 20;

    private final Path file;
    private final Class<?> schemaOwner;
    private final int latest;
    private final Jdbi jdbi;
    private final SharedConnection writer = new SharedConnection();
    private final SharedConnection reader = new SharedConnection();
    private volatile boolean closed;

    public interface Work<T> {
        T on(Handle handle) throws IOException;
    }

    public interface Act {
        void on(Handle handle) throws IOException;
    }

    LocalDatabase(Path file) throws IOException {
        this(file, LocalDatabase.class, VERSION);
    }

    /** Its schema is in the resources {@code schema-1.sql} and so on, up to {@code latest}, beside {@code schemaOwner}. */
    public LocalDatabase(Path file, Class<?> schemaOwner, int latest) throws IOException {
        this.file = file;
        this.schemaOwner = schemaOwner;
        this.latest = latest;
        if (!Files.exists(file)) {
            PrivateFiles.createEmpty(file);
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        config.setBusyTimeout(60_000);
        config.enforceForeignKeys(true);
        config.setGetGeneratedKeys(false);
        config.setJournalSizeLimit(LOG_BYTES_KEPT);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri().toASCIIString());
        jdbi = Jdbi.create(source);
        int version = read(
                handle -> handle.select("PRAGMA user_version").mapTo(int.class).one());
        if (version > latest) {
            close();
            throw new Failure(ErrorCode.UNSUPPORTED_VERSION, "a newer Pairmail wrote " + file + "; update Pairmail");
        }
        if (version < latest) {
            try {
                migrateAlone(version);
            } finally {
                // The exclusive lock lasts as long as its connection.
                writer.drop();
            }
        }
    }

    /** An older program that has the store open would go on by its own rules, and could send a queued mail again. */
    private void migrateAlone(int from) throws IOException {
        reader.drop();
        writer.use(handle -> {
            handle.execute("PRAGMA busy_timeout = 2000");
            return handle.execute("PRAGMA locking_mode = EXCLUSIVE");
        });
        try {
            if (from == 0) {
                rewrite();
            }
            change(handle -> migrate(handle, from));
        } catch (Failure failure) {
            throw String.valueOf(failure.getMessage()).contains("SQLITE_BUSY")
                    ? new Failure(
                            ErrorCode.FILE_ERROR,
                            "an older Pairmail has " + file + " open; quit it, and try again",
                            failure)
                    : failure;
        }
    }

    private void migrate(Handle handle, int from) throws IOException {
        for (int next = from + 1; next <= latest; next++) {
            try (InputStream step = requireNonNull(schemaOwner.getResourceAsStream("schema-" + next + ".sql"));
                    Statement statement = handle.getConnection().createStatement()) {
                statement.executeUpdate(new String(step.readAllBytes(), UTF_8) + "PRAGMA user_version = " + next + ";");
            } catch (SQLException e) {
                throw explain(e);
            }
        }
    }

    /** Gives the room of what was deleted back to the disk, in steps between which others may write. */
    void shrink() throws IOException {
        long free = pragma("freelist_count");
        if (free <= FREE_PAGES_KEPT) {
            return;
        }
        if (pragma("auto_vacuum") == INCREMENTAL) {
            for (long done = 0; done < free; done += PAGES_AT_A_TIME) {
                runAlone("PRAGMA incremental_vacuum(" + PAGES_AT_A_TIME + ")");
            }
        } else if (free >= pragma("page_count") / 2) {
            rewrite();
        } else {
            return;
        }
        runAlone("PRAGMA wal_checkpoint(PASSIVE)");
    }

    /** Only this makes a file, whether new or of an earlier version, into one that can be cut down. */
    private void rewrite() throws IOException {
        try {
            // The copy may be too large for memory.
            runAlone("PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
        } finally {
            runAlone("PRAGMA temp_store = MEMORY");
        }
    }

    private long pragma(String name) throws IOException {
        return writer.use(
                handle -> handle.select("PRAGMA " + name).mapTo(long.class).one());
    }

    /** Outside any transaction. */
    private void runAlone(String script) throws IOException {
        writer.use(handle -> {
            try (Statement statement = handle.getConnection().createStatement()) {
                return statement.executeUpdate(script);
            } catch (SQLException e) {
                throw explain(e);
            }
        });
    }

    /** One transaction, which is on the disk when this returns. Inside another, it is part of that. */
    public <T> T write(Work<T> work) throws IOException {
        return writer.use(handle -> handle.inTransaction(work::on));
    }

    public void change(Act act) throws IOException {
        write(handle -> {
            act.on(handle);
            return true;
        });
    }

    public <T> T read(Work<T> work) throws IOException {
        return (isInTransaction() ? writer : reader).use(work);
    }

    boolean isInTransaction() {
        return Thread.holdsLock(writer);
    }

    private final class SharedConnection {
        private @Nullable Handle handle;

        synchronized <T> T use(Work<T> work) throws IOException {
            if (closed) {
                throw new Failure(ErrorCode.LOCKED, "the vault has been locked");
            }
            try {
                if (handle == null) {
                    handle = jdbi.open();
                }
                return work.on(handle);
            } catch (JdbiException e) {
                // SQLite may have rolled back by itself, after which the driver's idea of the transaction is wrong.
                drop();
                throw explain(e);
            }
        }

        @SuppressWarnings("EmptyCatch")
        synchronized void drop() {
            Handle open = handle;
            handle = null;
            try {
                if (open != null) {
                    open.close();
                }
            } catch (JdbiException closedAllTheSame) {
                // Jdbi complains of a transaction that was left open, and SQLite rolls that back.
            }
        }
    }

    private Failure explain(Exception thrown) {
        String cause = Failure.rootMessage(thrown);
        if (cause.matches(".*SQLITE_(FULL|IOERR_WRITE|IOERR_SHMSIZE).*")) {
            return new Failure(
                    ErrorCode.DISK_FULL,
                    "the disk that holds " + file.getParent() + " is full; make room and try again");
        }
        return new Failure(ErrorCode.FILE_ERROR, file + " cannot be used: " + cause);
    }

    @Override
    public void close() {
        closed = true;
        reader.drop();
        writer.drop();
    }
}

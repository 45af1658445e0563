package org.pairmail.kdc.store;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * Runs transactions. Writers take turns, across all servers and commands, since each extends the audit log's one
 * chain. So no decision can rest on a state that another writer is changing.
 */
public final class Database implements AutoCloseable {

    private static final int MAX_STEPS_IN_A_TURN = 1000;
    private static final Duration TURN = Duration.ofMillis(400);

    /** SQLite has no queue: another process that waits tries again every 100 ms. */
    private static final Duration PAUSE = Duration.ofMillis(110);

    final RowKey key;
    private final DatabaseUrl url;
    private final Clock clock;
    private final HikariDataSource pool;
    private final Jdbi jdbi;

    /** SQLite's waiters poll, and PostgreSQL's would each hold a connection. */
    private final Lock writers = new ReentrantLock(true);

    /** A forged row is reported once, however often it is met. */
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    private final AtomicReference<WithdrawalLists.Snapshot> withdrawals =
            new AtomicReference<>(WithdrawalLists.Snapshot.EMPTY);

    private volatile Consumer<Failure> problems = problem -> {};

    public interface Work<T> {
        T in(Transaction transaction) throws IOException;
    }

    public interface Committed {
        void run() throws IOException;
    }

    public interface Act {
        void in(Transaction transaction) throws IOException;
    }

    /** It can be used after {@link #open} or {@link #found}. */
    public Database(DatabaseUrl url, RowKey key, Clock clock) throws Failure {
        this.key = key;
        this.url = url;
        this.clock = clock;
        try {
            pool = new HikariDataSource(url.pool());
        } catch (HikariPool.PoolInitializationException e) {
            throw trouble(e);
        } catch (RuntimeException noDriverTakesIt) {
            throw new Failure(ErrorCode.BAD_URL, url + " is not the URL of a database", noDriverTakesIt);
        }
        jdbi = Jdbi.create(pool);
    }

    /** Who is told of forged rows, besides the audit log. */
    public void reportTo(Consumer<Failure> listener) {
        problems = listener;
    }

    /** Gives an empty database its tables, and in one transaction its first rows. */
    public <T> T found(Work<T> filling) throws IOException {
        int version = version();
        if (version > 0) {
            run(List.of(), this::checkNoRealm);
        }
        migrateFrom(version);
        return write(transaction -> {
            checkNoRealm(transaction);
            transaction.audit.setHead(AuditHead.EMPTY);
            transaction.addresses.index.reset(List.of());
            transaction.settings.addDefaults(transaction.now);
            return filling.in(transaction);
        });
    }

    private boolean checkNoRealm(Transaction transaction) throws Failure {
        if (Schema.realmOf(transaction.handle).isPresent()) {
            throw new Failure(
                    ErrorCode.REALM_EXISTS,
                    "the database holds a realm, which is never overwritten; choose an empty one."
                            + " For a further server of that realm, copy the first server's folder");
        }
        return true;
    }

    /** For a database whose rows were signed with this key. Whatever it now says of itself, none is signed again. */
    public void open() throws IOException {
        int version = versionOfOwnRealm();
        if (version < Schema.WITH_MACS) {
            throw new Failure(
                    ErrorCode.FORGED_ROW,
                    url + " is from before its rows were authenticated, so it was put back or altered;"
                            + " restore a backup with: pairmail kdc restore");
        }
        migrateFrom(version);
    }

    /** Whether this is the key that signed the rows. */
    public boolean hasItsKey() throws IOException {
        return run(
                List.of(),
                transaction -> transaction.settings.get(Settings.Name.REALM_ID).isPresent(),
                new HashSet<>());
    }

    /**
     * Migrates a database from before rows had a MAC, and signs the rows as they are. Only a folder that has never had
     * a row key may ask. Returns false, and signs nothing, if they have been signed already.
     *
     * @param keeping saves the key before the rows depend on it. No other writer runs meanwhile
     */
    public boolean adopt(Act keeping) throws IOException {
        migrateFrom(versionOfOwnRealm());
        return write(transaction -> {
            if (Schema.hasMacs(transaction.handle)) {
                return false;
            }
            keeping.in(transaction);
            // No release wrote the later tables without MACs, so a row there is a forger's.
            EnumSet.range(Table.CHAIN_HEAD, Table.KEYWORD_KEYS).forEach(transaction.rows::adopt);
            transaction.addresses.index.reset(transaction.addresses.all().stream()
                    .map(AddressRow::address)
                    .toList());
            transaction.settings.addDefaults(transaction.now);
            transaction.audit.add(Actor.localAdministrator(), "upgrade", "", "rows are authenticated from here on");
            return true;
        });
    }

    private int versionOfOwnRealm() throws IOException {
        int version = version();
        Optional<String> realm =
                version == 0 ? Optional.empty() : run(List.of(), transaction -> Schema.realmOf(transaction.handle));
        if (realm.isEmpty()) {
            throw new Failure(
                    ErrorCode.DAMAGED, "the key server's database is empty or incomplete; restore it from a backup");
        }
        if (!realm.get().equals(key.realmId)) {
            throw new Failure(ErrorCode.OTHER_REALM, url + " belongs to another realm");
        }
        return version;
    }

    private int version() throws Failure {
        try (Handle handle = jdbi.open()) {
            int version = Schema.versionOf(handle);
            if (version > Schema.LATEST) {
                throw new Failure(
                        ErrorCode.UNSUPPORTED_VERSION,
                        "a newer Pairmail wrote the data for " + url + "; update Pairmail");
            }
            return version;
        } catch (JdbiException | SQLException e) {
            throw trouble(e);
        }
    }

    private void migrateFrom(int version) throws Failure {
        try {
            // Flyway takes a second to start, which most commands can be spared.
            if (version < Schema.LATEST) {
                Schema.migrate(pool);
            }
        } catch (FlywayException e) {
            throw trouble(e);
        }
    }

    /**
     * Reads the audit log of the database that this one took over from, of any release, and changes nothing there.
     * Where that one's row key is known, it also checks that the log ends where the key server left it.
     */
    public void visitEarlierLog(
            DatabaseUrl earlier, Optional<RowKey> earlierKey, boolean sameRowKey, AuditLog.Visitor visitor)
            throws IOException {
        try (Database database = new Database(earlier.readOnly(), sameRowKey ? key : earlierKey.orElse(key), clock)) {
            database.versionOfOwnRealm();
            database.run(
                    database.snapshot(),
                    transaction -> {
                        AtomicReference<AuditHead> last = new AtomicReference<>(AuditHead.EMPTY);
                        transaction.audit.visit(entry -> {
                            visitor.visit(entry);
                            last.set(new AuditHead(entry.number(), entry.hash()));
                        });
                        if ((sameRowKey || earlierKey.isPresent())
                                && !transaction.audit.endsAt(requireNonNull(last.get()))) {
                            throw new Failure(
                                    ErrorCode.AUDIT_BROKEN,
                                    "the audit log in " + earlier
                                            + " was cut short or written anew; give exports from before that happened");
                        }
                        return true;
                    },
                    new HashSet<>());
        }
    }

    /** Returns once the work is committed. An exception undoes all of it. */
    public <T> T write(Work<T> work) throws IOException {
        writers.lock();
        try {
            return run(List.of("UPDATE chain_head SET number = number"), work);
        } finally {
            writers.unlock();
        }
    }

    public void change(Act act) throws IOException {
        write(transaction -> {
            act.in(transaction);
            return true;
        });
    }

    /**
     * For a long job: repeats {@code step} until it returns false, in short transactions between which other writers get
     * their turn. {@code committed} runs after each. An exception undoes only the last.
     */
    public void writeInTurns(Work<Boolean> step, Committed committed) throws IOException {
        while (true) {
            boolean more = write(transaction -> {
                long start = System.nanoTime();
                for (int steps = 1; step.in(transaction); steps++) {
                    if (steps == MAX_STEPS_IN_A_TURN || System.nanoTime() - start > TURN.toNanos()) {
                        return true;
                    }
                }
                return false;
            });
            committed.run();
            if (!more) {
                return;
            }
            if (!url.isPostgresql()) {
                pause();
            }
        }
    }

    private static void pause() throws InterruptedIOException {
        try {
            Thread.sleep(PAUSE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Sees one state throughout, holds up no writer, and may wait for a slow reader of its output. */
    public <T> T read(Work<T> work) throws IOException {
        return run(snapshot(), work);
    }

    private List<String> snapshot() {
        return url.isPostgresql()
                ? List.of(
                        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
                        "SET LOCAL idle_in_transaction_session_timeout = 0")
                : List.of();
    }

    private <T> T run(List<String> opening, Work<T> work) throws IOException {
        Set<String> forged = new LinkedHashSet<>();
        try {
            return run(opening, work, forged);
        } finally {
            report(forged);
        }
    }

    private <T> T run(List<String> opening, Work<T> work, Set<String> forged) throws IOException {
        try {
            return jdbi.inTransaction(handle -> {
                opening.forEach(handle::execute);
                return work.in(new Transaction(
                        handle, new AuthenticatedRows(handle, key, forged), withdrawals, clock.instant()));
            });
        } catch (MissingRow e) {
            forged.add(e.getMessage());
            throw new Failure(
                    ErrorCode.FORGED_ROW,
                    "in " + url + ", " + e.getMessage()
                            + "; restore a backup, and find out who can write to the database",
                    e);
        } catch (JdbiException e) {
            throw trouble(e);
        }
    }

    /** In a transaction of its own, since the one that met them may have been undone, or may only read. */
    private void report(Set<String> forged) {
        List<String> news = forged.stream()
                .filter(row -> reported.size() < AuthenticatedRows.MAX_NOTED && reported.add(row))
                .toList();
        if (news.isEmpty()) {
            return;
        }
        news.forEach(row -> problems.accept(
                new Failure(ErrorCode.FORGED_ROW, row + ", and gets nothing; find out who can write to " + url)));
        try {
            change(transaction -> news.forEach(row -> transaction.audit.add(Actor.server(), "forged", "", row)));
        } catch (IOException e) {
            problems.accept(Failure.of(e));
        }
    }

    private Failure trouble(Exception thrown) {
        return new Failure(
                ErrorCode.DATABASE_ERROR,
                url + " cannot be used: " + Failure.rootMessage(thrown) + url.adviceOn(thrown));
    }

    @Override
    public void close() {
        pool.close();
    }
}

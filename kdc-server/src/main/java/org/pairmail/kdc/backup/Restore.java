package org.pairmail.kdc.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.split.Holder;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.HolderState;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcFolder;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AuditHead;
import org.pairmail.kdc.store.DatabaseDump;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.kdc.store.RestoreState;
import org.pairmail.kdc.store.RowKey;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.KeySchedule;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** A realm's secrets, joined from shares, and its database, checked. */
public final class Restore {
    private static final int MAX_HEADER_BYTES = 4096;

    private final ServerSecrets secrets;
    private final byte[] exported;
    private final long firstPeriod;
    private final Optional<Path> databaseFile;
    private final Optional<DatabaseDump.Header> header;
    private Optional<RowKey> rowKey;

    /** Writes nothing. */
    public Restore(List<Path> shareFiles, Optional<Path> databaseFile, Options options, Consumer<String> warnings)
            throws IOException {
        List<Share> shares = Shares.read(shareFiles, warnings);
        exported = Shares.secretOf(shares);
        secrets = shares.get(0).set().isOfHolder()
                ? ofHolder(HolderState.parse(exported), options)
                : ServerSecrets.parse(exported, Realm.parse(shares.get(0).set().realm(), options));
        firstPeriod = shares.get(0).set().firstPeriod();
        this.databaseFile = databaseFile;
        header = databaseFile.isEmpty() ? Optional.empty() : Optional.of(headerOf(databaseFile.get()));
        rowKey = header.flatMap(DatabaseDump.Header::rowKey);
    }

    private static ServerSecrets ofHolder(HolderState state, Options options) throws IOException {
        if (state.present() == null) {
            throw new Failure(
                    ErrorCode.NO_REALM,
                    "these shares are from before the holder first activated, and so of no database; use those of a later backup, or --without-database");
        }
        return ServerSecrets.of(state, options);
    }

    /** What the shares hold, if they are of a holder that had not activated yet. That is all its folder had. */
    public static Optional<HolderState> beforeActivation(List<Path> shareFiles) throws IOException {
        List<Share> shares = Shares.read(shareFiles, warning -> {});
        return shares.get(0).set().isOfHolder()
                ? Optional.of(HolderState.parse(Shares.secretOf(shares))).filter(state -> state.present() == null)
                : Optional.empty();
    }

    /** Where the server is to be reached, as far as the shares say. */
    public Optional<URI> url() {
        return Roster.of(realm())
                .flatMap(roster -> roster.withPin(Tokens.pinOf(secrets.tlsKey().getPublic())))
                .map(Holder::url)
                .or(realm()::kdc);
    }

    /** For when someone else may have the backup's row key. */
    public Restore withNewRowKey() {
        rowKey = Optional.empty();
        return this;
    }

    /** The whole file has proved authentic before its first line is believed. */
    private DatabaseDump.Header headerOf(Path file) throws IOException {
        byte[] start = Pipe.run(dump -> open(file, dump), dump -> {
            byte[] bytes = dump.readNBytes(MAX_HEADER_BYTES);
            dump.transferTo(OutputStream.nullOutputStream());
            return bytes;
        });
        return DatabaseDump.Header.parse(new String(start, UTF_8).split("\n", 2)[0], realm().id());
    }

    public Realm realm() {
        return secrets.realm();
    }

    /** Returns the time of the database's backup. The key server gives no key before {@link CatchUp}. */
    public Optional<Instant> into(
            Path folder, char[] passphrase, Optional<DatabaseUrl> shared, Clock clock, Actor actor) throws IOException {
        RowKey key = rowKey.orElseGet(() -> RowKey.generate(realm().id()));
        // In one transaction, so that no server ever sees the old rows without the mark that they are old.
        new KdcFolder(folder)
                .create(
                        ServerSecrets.newLock(passphrase).lock(exported),
                        key,
                        shared,
                        clock,
                        database -> database.found(transaction -> fill(transaction, actor)));
        return header.map(DatabaseDump.Header::time);
    }

    private Realm fill(Transaction transaction, Actor actor) throws IOException {
        if (databaseFile.isEmpty()) {
            Kdc.begin(transaction, secrets, firstPeriod, actor);
            return assumeTheWorst(
                    transaction,
                    actor,
                    new RestoreState(true, AuditHead.EMPTY, realm().periodStart(firstPeriod), false));
        }
        Pipe.run(dump -> open(databaseFile.get(), dump), dump -> {
            DatabaseDump.load(dump, transaction);
            return true;
        });
        DatabaseDump.Header saved = header.orElseThrow();
        return assumeTheWorst(
                transaction, actor, new RestoreState(true, transaction.audit.head(), saved.time(), rowKey.isPresent()));
    }

    /** Since the backup, any key may have been issued, any invitation used, anyone enrolled, and anyone revoked. */
    private Realm assumeTheWorst(Transaction transaction, Actor actor, RestoreState restoration) throws IOException {
        transaction.settings.setRestoration(restoration);
        long latest = KeySchedule.latestPeriod(realm(), transaction.now);
        transaction.settings.set(Settings.Name.UNKNOWN_UP_TO, latest);
        transaction.settings.remove(Settings.Name.SELF_SERVICE);
        transaction.settings.remove(Settings.Name.OUTSIDERS);
        transaction.settings.remove(Settings.Name.APP_URL);
        transaction.recoveries.withdrawAll();
        transaction.addresses.assumeIssuedUpTo(latest);
        transaction.devices.assumeIssuedUpTo(latest);
        transaction.invitations.removeAll();
        transaction.audit.add(
                actor,
                "restore",
                "",
                header.map(saved -> "from the backup of " + saved.time()).orElse("without a database")
                        + RestoreState.BEHIND);
        Optional<String> domains = transaction.settings.get(Settings.Name.BACKED_UP_DOMAINS);
        return domains.isPresent() ? realm().withDomains(List.of(domains.get().split(" ", -1))) : realm();
    }

    private void open(Path file, OutputStream dump) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            secrets.open(in, dump);
        } catch (PairmailException e) {
            throw new Failure(
                    ErrorCode.of(e.outcome()),
                    file + " is not a whole backup of this realm's database; use another",
                    e);
        }
    }
}

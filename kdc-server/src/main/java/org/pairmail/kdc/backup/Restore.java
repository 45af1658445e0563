package org.pairmail.kdc.backup;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.KeySchedule;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcFolder;
import org.pairmail.kdc.Secrets;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.kdc.store.Dump;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;

/** A realm's secrets, joined from shares, and its database, checked. */
public final class Restore {
    private final Secrets secrets;
    private final long firstPeriod;
    private final Optional<Path> databaseFile;

    /** Writes nothing. */
    public Restore(List<Path> shareFiles, Optional<Path> databaseFile, Options options, Consumer<String> warnings)
            throws IOException {
        List<Share> shares = Shares.read(shareFiles, warnings);
        secrets = Shares.join(shares, options);
        firstPeriod = shares.get(0).set().firstPeriod();
        this.databaseFile = databaseFile;
        if (databaseFile.isPresent()) {
            open(databaseFile.get(), OutputStream.nullOutputStream());
        }
    }

    public Realm realm() {
        return secrets.master().realm();
    }

    /** Returns the time of the database's backup. */
    public Optional<Instant> into(Path folder, char[] passphrase, Optional<DatabaseUrl> shared, Clock clock)
            throws IOException {
        List<Instant> saved = new ArrayList<>();
        new KdcFolder(folder).create(secrets, passphrase, shared, clock, database -> {
            if (databaseFile.isEmpty()) {
                Kdc.begin(database, secrets, firstPeriod, "init");
            } else {
                saved.add(Pipe.run(dump -> open(databaseFile.get(), dump), dump -> Dump.load(dump, database)));
            }
            return database.write(
                    transaction -> assumeTheWorst(transaction, saved.stream().findFirst()));
        });
        return saved.stream().findFirst();
    }

    /** Since the backup, any key may have been issued, any invitation used, and anyone enrolled. */
    private Realm assumeTheWorst(Transaction transaction, Optional<Instant> saved) throws IOException {
        long latest = KeySchedule.latestPeriod(realm(), transaction.now);
        transaction.settings.set(Settings.Name.UNKNOWN_UP_TO, latest);
        transaction.settings.remove(Settings.Name.SELF_SERVICE);
        transaction.addresses.assumeIssuedUpTo(latest);
        transaction.devices.assumeIssuedUpTo(latest);
        transaction.invitations.removeAll();
        transaction.audit.addAdministrative(
                "restore", "", saved.map(time -> "from the backup of " + time).orElse("without a database"));
        Optional<String> domains = transaction.settings.get(Settings.Name.BACKED_UP_DOMAINS);
        return domains.isPresent() ? realm().withDomains(List.of(domains.get().split(" ", -1))) : realm();
    }

    private void open(Path file, OutputStream dump) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            secrets.open(in, dump);
        } catch (PairmailException e) {
            throw new Failure(
                    e.outcome().code(), file + " is not a whole backup of this realm's database; use another");
        }
    }
}

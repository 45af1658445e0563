package org.pairmail.kdc;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.Database;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.RestoreState;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.Invitation;
import org.pairmail.serving.SelfSignedCertificates;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** A key server's realm and database, which need no passphrase. */
public final class Kdc implements AutoCloseable {
    private static final URI DEFAULT_URL = URI.create("https://127.0.0.1:8443");

    public final Database database;
    public final Clock clock;
    final Realm realm;
    final long firstPeriod;
    final KdcFolder folder;
    private final String tlsPin;
    public final Options options;
    private final boolean holder;

    private Kdc(KdcFolder folder, Options options, Realm realm, Database database, Clock clock, Settings settings) {
        this.folder = folder;
        this.realm = realm;
        this.database = database;
        this.clock = clock;
        this.options = options;
        holder = Roster.of(realm).isPresent();
        firstPeriod = settings.firstPeriod();
        tlsPin = settings.require(Settings.Name.TLS_PIN);
    }

    /** Founds a realm. With no {@code shared} database, it has one of its own in the folder. */
    public static void create(
            Path path, MasterKey master, char[] passphrase, Optional<DatabaseUrl> shared, Clock clock, Actor actor)
            throws IOException {
        ServerSecrets secrets = new ServerSecrets(master, SelfSignedCertificates.newKey());
        new KdcFolder(path)
                .create(
                        secrets,
                        passphrase,
                        shared,
                        clock,
                        database -> begin(database, secrets, master.realm().periodAt(clock.instant()), actor));
    }

    /** Gives an empty database its realm. */
    public static Realm begin(Database database, ServerSecrets secrets, long firstPeriod, Actor actor)
            throws IOException {
        return database.found(transaction -> begin(transaction, secrets, firstPeriod, actor));
    }

    /** Writes the first settings, and the audit log's first entry. */
    public static Realm begin(Transaction transaction, ServerSecrets secrets, long firstPeriod, Actor actor) {
        Realm realm = secrets.realm();
        if (secrets.isHolder()) {
            transaction.withdrawals.begin();
        }
        transaction.settings.set(Settings.Name.REALM_ID, realm.id());
        transaction.settings.set(
                Settings.Name.TLS_PIN, Tokens.pinOf(secrets.tlsKey().getPublic()));
        transaction.settings.set(Settings.Name.FIRST_PERIOD, firstPeriod);
        transaction.audit.add(actor, "init", "", "realm " + realm.id() + " for " + String.join(" ", realm.domains()));
        return realm;
    }

    public static Kdc open(Path path, Options options, Clock clock) throws IOException {
        KdcFolder folder = new KdcFolder(path);
        Realm realm = folder.readRealm(options);
        Database database = folder.openDatabase(realm.id(), clock);
        try {
            return database.read(transaction -> new Kdc(folder, options, realm, database, clock, transaction.settings));
        } catch (IOException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** For what a restored database must not do yet. */
    public static void checkCaughtUp(Transaction transaction) throws Failure {
        Optional<RestoreState> behind = transaction.settings.restoration().filter(RestoreState::behind);
        if (behind.isPresent()) {
            throw new Failure(ErrorCode.NOT_CAUGHT_UP, howToCatchUp(behind.get()));
        }
    }

    public static String howToCatchUp(RestoreState restoration) {
        return "the restored database knows nothing since " + AccessExpiry.words(restoration.time())
                + ", and gives no key until it has caught up. Run \"pairmail kdc catch-up\" with the old server's folder,"
                + " its database's URL or an export of its audit log; or, if that is true, with --nobody-lost-access-since "
                + restoration.day();
    }

    /** The realm as it is published, with no partner: with a holder's present roster, or any URL that the administrator gave. */
    public Realm realm() throws IOException {
        return holder
                ? folder.readRealm(options)
                : publicUrl().map(realm::withKdc).orElse(realm);
    }

    /** Whether it has, or had, a share of a split realm. */
    public boolean isHolder() {
        return holder;
    }

    /** The present roster, which must still have this server in it. */
    public Roster rosterAsHolder() throws IOException {
        Roster roster = Roster.of(realm())
                .orElseThrow(() -> new Failure(
                        ErrorCode.NOT_A_HOLDER, "this is a single key server, not a holder of a split realm"));
        if (roster.withPin(tlsPin).isEmpty()) {
            throw new Failure(ErrorCode.NOT_A_HOLDER, "this server has left the realm's holders; ask a present one");
        }
        return roster;
    }

    public long firstPeriod() {
        return firstPeriod;
    }

    public String tlsPin() {
        return tlsPin;
    }

    public Optional<URI> publicUrl() throws IOException {
        return database.read(transaction ->
                transaction.settings.get(Settings.Name.PUBLIC_URL).map(URI::create));
    }

    /** Where a server listened last, or will by default. */
    public Optional<URI> listeningUrl() throws IOException {
        return database.read(transaction ->
                transaction.settings.get(Settings.Name.LISTENING_URL).map(URI::create));
    }

    /** The URL that invitations hold. */
    public URI url() throws IOException {
        return database.read(Kdc::urlIn);
    }

    static URI urlIn(Transaction transaction) {
        return transaction
                .settings
                .get(Settings.Name.PUBLIC_URL)
                .or(() -> transaction.settings.get(Settings.Name.LISTENING_URL))
                .map(URI::create)
                .orElse(DEFAULT_URL);
    }

    Invitation newInvitation(Transaction transaction, Actor actor, Invitations.Row row) throws PairmailException {
        String secret = Tokens.random(Invitation.SECRET_BYTES);
        transaction.invitations.add(secret, row);
        transaction.settings.addHost(urlIn(transaction).getHost());
        transaction.audit.add(
                actor,
                "invite",
                row.address(),
                "by " + row.inviter() + " until "
                        + Instant.ofEpochSecond(row.expiry().getEpochSecond()));
        Invitation invitation =
                new Invitation(urlIn(transaction), realm.id(), tlsPin, Address.parse(row.address()), secret);
        if (!holder) {
            return invitation;
        }
        transaction.invitations.setTime(secret, new Blocks(this, transaction).now(row.address()));
        return invitation.atHolder();
    }

    public ServerSecrets unlock(char[] passphrase) throws IOException {
        return ServerSecrets.unlock(folder, passphrase, realm(), options);
    }

    @Override
    public void close() {
        database.close();
    }
}

package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Profile;
import org.pairmail.kdc.AccessGrants;
import org.pairmail.kdc.AccessRevocations;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcFolder;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.ValidationErrors;
import org.pairmail.kdc.http.KdcServer;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.HttpsClient;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.protocol.client.PinnedSocketFactory;
import org.pairmail.serving.OwnCertificate;
import org.pairmail.serving.SelfSignedCertificates;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.Failure;

/** A key server inside the test's JVM, with a clock that the test sets. */
final class KeyServer implements AutoCloseable {
    static final char[] PASSPHRASE = Cli.PASSPHRASE.toCharArray();
    static final Options OPTIONS = Options.defaults().allowingWeakCurves();

    final MasterKey master;
    final SettableClock clock = new SettableClock();
    final List<Failure> problems = new CopyOnWriteArrayList<>();
    final Path folder;
    final ServerSecrets secrets;
    Kdc kdc;
    Optional<OwnCertificate> certificate = Optional.empty();
    private final String domain;
    private KdcServer server;

    static final class SettableClock extends Clock {
        volatile Instant now = Instant.now();

        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }

    KeyServer(Path folder) throws IOException {
        this(folder, "example.test", Curve.A1536, Optional.empty());
    }

    KeyServer(Path folder, String domain, Curve curve, Optional<DatabaseUrl> shared) throws IOException {
        this.folder = folder;
        this.domain = domain;
        master = MasterKey.generate(curve, 30, OPTIONS).withDomains(List.of(domain));
        secrets = new ServerSecrets(master, SelfSignedCertificates.newKey());
        new KdcFolder(folder.resolve("kdc"))
                .create(
                        secrets,
                        PASSPHRASE,
                        shared,
                        clock,
                        database -> Kdc.begin(database, secrets, period(), Actor.localAdministrator()));
        CheapLock.write(folder.resolve("kdc/secrets.locked"), "key server's secrets", secrets.export());
        kdc = Kdc.open(folder.resolve("kdc"), OPTIONS, clock);

        start();
    }

    void start() throws IOException {
        kdc.close();
        kdc = Kdc.open(folder.resolve("kdc"), OPTIONS, clock);
        server = KdcServer.start(
                kdc,
                secrets,
                new ServerOptions(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), server == null ? 0 : url().getPort()),
                        certificate,
                        false,
                        Set.of(),
                        problems::add));
    }

    void stop() {
        server.close();
    }

    URI url() {
        return server.url();
    }

    long period() {
        return master.realm().periodAt(clock.now);
    }

    /** Sets the clock to so many days after a period's start. */
    void moveTo(long period, int days) {
        clock.now = master.realm().periodStart(period).plus(Duration.ofDays(days));
    }

    Address address(String name) throws IOException {
        return Address.parse(name.contains("@") ? name : name + "@" + domain);
    }

    Administration administration() {
        return Administration.local(kdc);
    }

    AccessGrants grants() {
        return administration().grants();
    }

    AccessRevocations revocations() {
        return administration().revocations();
    }

    Invitation invite(String name) throws IOException {
        return grants().invite(address(name), Duration.ofDays(14));
    }

    Invitation invitePartner(String address) throws IOException {
        return grants().invite(
                        List.of(new AccessGrants.Invitee(address(address), "")),
                        new AccessGrants.Terms(Duration.ofDays(14), true, false, AccessGrants.Cancellation.NONE),
                        new ValidationErrors())
                .get(0);
    }

    static DeviceCredentials enrolDevice(Invitation invitation) throws IOException {
        DeviceCredentials device = DeviceCredentials.invitedBy(invitation);
        new KdcClient(device, OPTIONS).enrol(invitation, "test");
        return device;
    }

    KdcClient client(String name) throws IOException {
        return new KdcClient(enrolDevice(invite(name)), OPTIONS);
    }

    /** A request that no client has put into shape. */
    static HttpsClient.Reply raw(URI server, String method, String path, String credential, Map<String, String> fields)
            throws IOException {
        return new HttpsClient(new PinnedSocketFactory(pin -> true), Map.of("Authorization", "Bearer " + credential))
                .send(method, server.resolve(path), fields);
    }

    List<AuditEntry> audit() throws IOException {
        List<AuditEntry> entries = new ArrayList<>();
        kdc.database.change(transaction -> transaction.audit.visit(entries::add));
        return entries;
    }

    Path realmFile() {
        return folder.resolve("kdc/realm.txt");
    }

    Profile profile(String name) {
        return new Profile(folder.resolve(name), OPTIONS, clock);
    }

    Person enrol(String name, MailServer mail) throws IOException {
        return enrol(profile(name), invite(name), mail);
    }

    static Person enrol(Profile profile, Invitation invitation, MailServer mail) throws IOException {
        MailService service =
                profile.hasVault() ? MailService.unlock(profile, PASSPHRASE) : CheapLock.newProfile(profile);
        service.keyring.enrol(invitation, "test");
        service.accounts.save(mail.account(invitation.address().toString()));
        return new Person(service);
    }

    static String codeOf(org.assertj.core.api.ThrowableAssert.ThrowingCallable action) {
        IOException thrown = catchThrowableOfType(IOException.class, action);
        return thrown == null ? "success" : Failure.of(thrown).code().toString();
    }

    @Override
    public void close() {
        server.close();
        kdc.close();
    }
}

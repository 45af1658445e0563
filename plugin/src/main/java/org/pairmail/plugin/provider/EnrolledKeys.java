package org.pairmail.plugin.provider;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.pairmail.core.Address;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.plugin.MailOpener;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.plugin.keys.KeyFinder;
import org.pairmail.plugin.keys.PinnedOpeners;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.protocol.device.Enroller;
import org.pairmail.protocol.device.EnrolmentStore;
import org.pairmail.protocol.device.Enrolments;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.device.Move;
import org.pairmail.protocol.device.PendingEnrolment;
import org.pairmail.protocol.device.RealmPins;
import org.pairmail.protocol.device.RealmTrustPolicy;
import org.pairmail.protocol.holders.Holders;
import org.pairmail.protocol.holders.Requests;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;

/** The keys of a program that is a device of its own at a key server. They are renewed as they are used. */
final class EnrolledKeys implements KeySource, EnrolmentStore {
    private static final String DEVICE_NAME = "Jakarta Mail program";

    private final Settings settings;
    private final KeyFiles realmFiles;
    private final InterProcessLock lock;
    private final EnrolmentFile file;
    private final Requests requests = new Requests(KdcClient::new);
    private final Map<String, Membership> memberships = new ConcurrentHashMap<>();
    private final Map<String, Realm> realmsByText = new ConcurrentHashMap<>();
    private final Set<String> logged = ConcurrentHashMap.newKeySet();
    private volatile List<Realm> otherRealms;
    private volatile Enrolments enrolments;

    static EnrolledKeys at(Path path, Settings settings) throws IOException {
        String passphrase =
                settings.passphrase().isBlank() ? System.getenv("PAIRMAIL_PASSPHRASE") : settings.passphrase();
        if (passphrase == null || passphrase.isBlank()) {
            throw new Failure(
                    ErrorCode.NO_PASSPHRASE,
                    "the enrolment file needs a passphrase; set PAIRMAIL_PASSPHRASE or " + Settings.PASSPHRASE);
        }
        InterProcessLock lock = EnrolmentFile.turnAt(path);
        // Holders are asked on threads of their own, which take the file's lock. So enrolling has another.
        return EnrolmentFile.turnToEnrolAt(path).take(() -> {
            EnrolledKeys keys = lock.take(() -> new EnrolledKeys(settings, lock, path, passphrase.toCharArray()));
            keys.enrolIfDue(path);
            return keys;
        });
    }

    private EnrolledKeys(Settings settings, InterProcessLock lock, Path path, char[] passphrase) throws IOException {
        this.settings = settings;
        this.lock = lock;
        realmFiles = new KeyFiles(settings);
        otherRealms = realmFiles.realms();
        file = new EnrolmentFile(path, passphrase);
        enrolments = file.read().enrolments();
    }

    /** An invitation that stays in the settings is ignored, unless it is to a realm that the file has never known. */
    private void enrolIfDue(Path path) throws IOException {
        if (enrolments.current().isEmpty() && settings.invitation().isEmpty()) {
            throw new Failure(
                    ErrorCode.NOT_ENROLLED,
                    "there is no enrolment in " + path + "; for the first start, set " + Settings.INVITATION);
        }
        Enroller enroller = new Enroller(this, requests, this::membership);
        if (enrolments.current().isEmpty()) {
            enroller.enrol(Invitation.parse(settings.invitation()), DEVICE_NAME, Move.Consent.NONE);
            return;
        }
        Optional<Invitation> toNewRealm = givenInvitation()
                .filter(given -> enrolments.finished().stream()
                        .noneMatch(held -> held.device().realmId().equals(given.realmId())));
        if (toNewRealm.isPresent()) {
            move(enroller, toNewRealm.get());
        }
    }

    private Optional<Invitation> givenInvitation() {
        try {
            return Optional.of(Invitation.parse(settings.invitation()));
        } catch (Failure noneIsNeeded) {
            return Optional.empty();
        }
    }

    private void move(Enroller enroller, Invitation invitation) throws IOException {
        if (settings.move().to().isEmpty()) {
            throw new Failure(
                    ErrorCode.UNCONFIRMED,
                    Settings.INVITATION + " is to the realm " + invitation.realmId()
                            + ", and the program is enrolled in "
                            + current().realmId()
                            + ". To move, confirm the new fingerprint with your administrator, and set it as "
                            + Settings.MOVE_TO + "; otherwise remove the invitation");
        }
        // A file holds one enrolment that is in use.
        if (enroller.question(invitation).isEmpty()
                && enrolments.pending().stream().noneMatch(PendingEnrolment::hasBegun)) {
            throw new Failure(
                    ErrorCode.REALM_CONFLICT,
                    "the invitation is not to a new realm for the domain of "
                            + current().address() + "; give it an enrolment file of its own");
        }
        enroller.enrol(invitation, DEVICE_NAME, settings.move());
    }

    private Membership membership(String id) {
        return memberships.computeIfAbsent(id, unused -> new Membership(id, this, requests));
    }

    private Membership current() {
        return membership(enrolments.current().get(0).id());
    }

    /** A device that the key server has revoked stops sending, though it still holds a key. */
    @Override
    public Sealer sealer(Optional<Address> author) throws IOException {
        current().renew();
        // Renewing reads the file, and so may show that another process has moved.
        Membership membership = current();
        membership.warnings().stream()
                .map(SessionConfiguration::describe)
                .filter(logged::add)
                .forEach(warning -> SessionConfiguration.LOG.log(System.Logger.Level.WARNING, warning));
        return membership.sealer(author.filter(address ->
                        membership.holding(address.toString()).isPresent() && membership.speaksFor(address.toString()))
                .orElse(Address.parse(membership.address())));
    }

    @Override
    public List<Realm> realms() throws IOException {
        otherRealms = realmFiles.realms();
        RealmTrustPolicy.checkNoRival(current().realm(), otherRealms);
        for (DomainPin overruled : pins().overruled()) {
            String warning = "realm-conflict: your administrator has pinned the realm " + overruled.realmId() + " for "
                    + overruled.domain() + ", but " + Settings.REALM
                    + " names another, which stays in use until you remove it";
            if (logged.add(warning)) {
                SessionConfiguration.LOG.log(System.Logger.Level.WARNING, warning);
            }
        }
        return allRealms();
    }

    private RealmPins pins() {
        return new RealmPins(this, RealmPins.ownPinsOf(otherRealms, Map.of()));
    }

    @Override
    public void learn() {
        current().refreshNowAndThen();
    }

    @Override
    public void checkOutside(Address address) throws Failure {
        Optional<Holders> holders = current().holders();
        if (holders.isPresent()) {
            holders.get().checkUndisputed(address);
        }
        pins().checkOutside(address);
    }

    @Override
    public OpenedMail open(ByteBuffer mail, Instant arrival) throws IOException {
        List<Membership> all = enrolments.finished().stream()
                .map(held -> membership(held.id()))
                .toList();
        return new KeyFinder(all, mail, Optional.of(arrival), settings.maxBytes())
                .withPins(this::trustingPins)
                .open();
    }

    private MailOpener trustingPins(MailOpener opener, String realmId) throws IOException {
        // A program that only reads would otherwise never hear that a realm was pinned or replaced.
        current().refreshIfDue();
        otherRealms = realmFiles.realms();
        return PinnedOpeners.trusting(opener, pins().withId(realmId));
    }

    @Override
    public Enrolments enrolments() {
        return enrolments;
    }

    @Override
    public void change(UnaryOperator<Enrolments> change) throws IOException {
        lock.run(() -> {
            EnrolmentFile.Contents stored = file.read();
            if (!enrolments.finished().stream()
                    .allMatch(held -> stored.enrolments()
                            .withId(held.id())
                            .filter(same -> same.device().equals(held.device())
                                    && same.split().id().equals(held.split().id()))
                            .isPresent())) {
                throw new Failure(ErrorCode.NOT_ENROLLED, "the enrolment file was replaced; start the program again");
            }
            Enrolments changed = change.apply(stored.enrolments());
            file.write(new EnrolmentFile.Contents(
                    changed,
                    stored.attempt()
                            .filter(attempt -> changed.finished().stream()
                                    .noneMatch(held -> held.device().equals(attempt)))));
            enrolments = changed;
        });
    }

    @Override
    public DeviceCredentials saveAttempt(Invitation invitation) throws IOException {
        DeviceCredentials fresh = DeviceCredentials.invitedBy(invitation);
        return lock.take(() -> {
            EnrolmentFile.Contents stored = file.read();
            DeviceCredentials device = stored.attempt()
                    .filter(old -> old.equals(new DeviceCredentials(
                            fresh.kdc(), fresh.tlsPin(), fresh.realmId(), fresh.address(), old.credential())))
                    .orElse(fresh);
            file.write(new EnrolmentFile.Contents(stored.enrolments(), Optional.of(device)));
            return device;
        });
    }

    @Override
    public Realm realmIn(String text) throws PairmailException {
        Realm known = realmsByText.get(text);
        Realm realm = known != null ? known : Realm.parse(text, options());
        realmsByText.put(text, realm);
        return realm;
    }

    @Override
    public List<Realm> ownPins() {
        return otherRealms;
    }

    /** A program runs for long, so it keeps them in memory alone. */
    @Override
    public String pairKeys(String name) {
        return "";
    }

    @Override
    public Clock clock() {
        return settings.clock();
    }

    @Override
    public Options options() {
        return settings.options();
    }
}

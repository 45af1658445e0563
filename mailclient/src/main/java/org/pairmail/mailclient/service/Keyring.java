package org.pairmail.mailclient.service;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Sealer;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.core.internal.support.KeySchedule;
import org.pairmail.core.internal.support.Tokens;
import org.pairmail.plugin.MailOpener;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.plugin.internal.kdc.Device;
import org.pairmail.plugin.internal.kdc.KdcClient;

/** A profile's keys: it enrols, and fetches the keys of further periods as they are needed. */
final class Keyring {
    /** A folder of old mail must not wait for a dead key server once for each message. */
    private static final Duration PAUSE_AFTER_OUTAGE = Duration.ofSeconds(30);

    private static final Duration PAUSE_BETWEEN_RENEWALS = Duration.ofMinutes(15);

    private final Profile profile;
    private final Vault vault;
    private volatile @Nullable MemberKey key;
    private volatile @Nullable Outage outage;
    private volatile Instant nextRenewal = Instant.MIN;

    private record Outage(Failure failure, Instant until) {}

    Keyring(Profile profile, Vault vault) throws IOException {
        this.profile = profile;
        this.vault = vault;
        key = keyIn(vault.contents());
    }

    Optional<MemberKey> key() {
        return Optional.ofNullable(key);
    }

    MemberKey requireKey() throws Failure {
        return key().orElseThrow(Keyring::notEnrolled);
    }

    static Failure notEnrolled() {
        return new Failure("not-enrolled", "this device has no key yet; begin with: pairmail enrol INVITATION");
    }

    void enrol(Invitation invitation) throws IOException {
        String attempt = Tokens.hash(invitation.toLine());
        // Saved first, so that a vault that cannot be written costs no invitation, and a lost reply none either.
        vault.update(contents -> {
            checkSameOwner(contents, invitation);
            return contents.withAttempt(attempt, Device.invitedBy(invitation));
        });
        Device device = requireNonNull(vault.contents().attempts().get(attempt));
        MemberKey issued = new KdcClient(device, profile.options()).enrol(invitation);

        vault.update(contents -> {
            checkSameOwner(contents, invitation);
            return keep(contents, device, issued);
        });
        key = keyIn(vault.contents());
    }

    private static void checkSameOwner(VaultContents contents, Invitation invitation) throws Failure {
        for (VaultContents.Enrolment held : contents.enrolments()) {
            Device device = held.device();
            if (!device.realmId().equals(invitation.realmId())
                    || !device.address().equals(invitation.address().toString())) {
                throw new Failure(
                        "already-enrolled",
                        "this profile holds the keys of " + device.address() + " in realm " + device.realmId()
                                + "; for another address or realm, set PAIRMAIL_HOME to a new folder");
            }
        }
    }

    Sealer sealer() throws IOException {
        long period = requireKey().realm().periodAt(profile.clock().instant());
        if (!requireKey().periods().contains(period)) {
            fetch(period);
        }
        return Sealer.from(requireKey()).withClock(profile.clock());
    }

    OpenedMail open(byte[] mail, Instant arrival) throws IOException {
        try {
            return opener().open(new ByteArrayInputStream(mail), arrival);
        } catch (PairmailException refusal) {
            fetch(refusal.missingPeriod().orElseThrow(() -> refusal));
            return opener().open(new ByteArrayInputStream(mail), arrival);
        }
    }

    /** Fetches the next period's key ahead of time. */
    void renew() throws Failure {
        long period =
                KeySchedule.latestPeriod(requireKey().realm(), profile.clock().instant());
        Instant now = profile.clock().instant();
        if (requireKey().periods().contains(period) || now.isBefore(nextRenewal)) {
            return;
        }
        try {
            fetch(period);
        } catch (IOException reportedOnceTheKeyIsNeeded) {
            nextRenewal = now.plus(PAUSE_BETWEEN_RENEWALS);
        }
    }

    private MailOpener opener() throws Failure {
        return MailOpener.using(Opener.with(requireKey())).withSizeLimit(Profile.mailSizeLimit());
    }

    private synchronized void fetch(long period) throws IOException {
        Instant now = profile.clock().instant();
        Outage last = outage;
        if (last != null && now.isBefore(last.until)) {
            throw last.failure;
        }
        MemberKey fetched;
        try {
            fetched = new KdcClient(deviceIn(vault.contents()), profile.options()).fetch(period);
        } catch (Failure failure) {
            Failure explained = new Failure(
                    Outcome.MISSING_PERIOD_KEY.code(),
                    "the key for " + requireKey().realm().describePeriod(period) + " is needed, but "
                            + failure.getMessage());
            if (!failure.code().equals(explained.code())) {
                outage = new Outage(explained, profile.clock().instant().plus(PAUSE_AFTER_OUTAGE));
            }
            throw explained;
        }
        vault.update(contents -> keep(contents, deviceIn(contents), requireKey().plus(fetched)));
        key = requireKey().plus(fetched);
    }

    /** The domains are those of {@code fresh}. Only an enrolment may change them, and never a fetch. */
    private VaultContents keep(VaultContents contents, Device device, MemberKey fresh) throws IOException {
        if (fresh.realm().domains().isEmpty()) {
            throw new Failure(
                    "bad-realm", "the realm names no domain, so it could vouch for anyone; tell your administrator");
        }
        MemberKey held = keyIn(contents);
        MemberKey joined = held == null ? fresh : fresh.plus(held);
        return contents.withEnrolment(new VaultContents.Enrolment(device, joined.exportSecret()));
    }

    private static Device deviceIn(VaultContents contents) {
        return contents.enrolments().get(0).device();
    }

    private @Nullable MemberKey keyIn(VaultContents contents) throws PairmailException {
        return contents.enrolments().isEmpty()
                ? null
                : MemberKey.parse(contents.enrolments().get(0).keyFile(), profile.options());
    }
}

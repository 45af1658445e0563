package org.pairmail.kdc;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.RecoveryRow;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.KeySchedule;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * Decides who gets which key, or at a holder which share of it. Each grant is returned only once its entry in the audit log
 * is committed.
 */
final class KeyGrants {
    private static final String BAD_INVITATION = "the invitation is wrong, used or expired";

    private final Kdc kdc;
    private final RequestGuard guard;

    record Grant(Address address, long from, long to) {
        List<Long> periods() {
            return LongStream.rangeClosed(from, to).boxed().toList();
        }
    }

    /**
     * A device that asks to be let in.
     *
     * @param id which it has chosen, at a holder
     */
    record Applicant(String credential, String name, Optional<String> id) {
        @Override
        public String toString() {
            return "Applicant[hidden]";
        }
    }

    KeyGrants(Kdc kdc, RequestGuard guard) {
        this.kdc = kdc;
        this.guard = guard;
    }

    /** For a key file or a share file. */
    Grant issue(Actor actor, Address address, Optional<Instant> since) throws IOException {
        return kdc.database.write(transaction -> {
            Kdc.checkCaughtUp(transaction);
            Optional<AddressRow> held = transaction
                    .addresses
                    .governing(address.toString())
                    .filter(row -> row.kind() != AddressRow.Kind.RETIRED && speaksFor(row, address));
            AddressRow row = held.isPresent()
                    ? held.get()
                    : new AddressAssignments(kdc, transaction).claim(address, AddressRow.Kind.MEMBER);
            List<AddressRow> owners = row.kind() == AddressRow.Kind.ALIAS
                    ? transaction.addresses.holdersOf(row.address()).stream()
                            .flatMap(holder -> transaction.addresses.find(holder).stream())
                            .toList()
                    : List.of();
            if (row.suspended() || owners.stream().anyMatch(AddressRow::suspended)) {
                throw new Failure(
                        ErrorCode.SUSPENDED,
                        "the holder of " + row.address() + " is suspended; first run: pairmail kdc resume");
            }
            Blocks blocks = new Blocks(kdc, transaction);
            blocks.checkNoneOn(row);
            for (AddressRow owner : owners) {
                blocks.checkNoneOn(owner);
            }
            Instant start = since.filter(transaction.now::isAfter).orElse(transaction.now);
            return grant(transaction, actor, row, dueFrom(transaction, row, address, start));
        });
    }

    /** The device that used an invitation, and no other, may ask again. */
    Grant enrol(String source, String secret, Applicant applicant) throws IOException {
        return guard.pass(source, context -> {
            Optional<DeviceRow> used = context.transaction.devices.thatUsed(secret);
            Optional<DeviceRow> caller = context.transaction.devices.withCredential(applicant.credential);
            boolean vouchedFor = used.isEmpty()
                    && caller.filter(device -> device.inviter().equals(Invitations.BY_VOUCHERS))
                            .isPresent();
            if (!used.equals(caller) && !vouchedFor) {
                throw new Refusal(
                        Refusal.Kind.REFUSED,
                        BAD_INVITATION,
                        used.or(() -> caller).orElseThrow().address(),
                        "used invitation or credential");
            }
            DeviceRow device = caller.isPresent()
                    ? context.authenticate(applicant.credential)
                    : redeem(context, secret, applicant);
            if (vouchedFor) {
                // It is in already, and its invitation must not be left for another.
                context.transaction.invitations.remove(secret);
            }
            AddressRow row =
                    context.transaction.addresses.find(device.address()).orElseThrow();
            Grant grant = dueFrom(context.transaction, row, Address.parse(row.address()), context.transaction.now);
            return grant(context, device, row, grant);
        });
    }

    private DeviceRow redeem(RequestContext context, String secret, Applicant applicant) throws IOException {
        Transaction transaction = context.transaction;
        Invitations.Row invitation = transaction
                .invitations
                .find(secret)
                .orElseThrow(() -> new Refusal(Refusal.Kind.REFUSED, BAD_INVITATION, "", "unknown invitation"));
        Address address = Address.parse(invitation.address());
        boolean mailed = invitation.inviter().equals(Invitations.BY_MAIL);
        if (!transaction.now.isBefore(invitation.expiry())
                || (mailed && !SelfService.isOpenTo(kdc, transaction, address))) {
            throw new Refusal(Refusal.Kind.REFUSED, BAD_INVITATION, invitation.address(), "expired invitation");
        }
        DeviceRow device = newDevice(context, invitation, applicant);
        if (kdc.isHolder()) {
            context.checkNo(context.blocks.onInvitation(invitation.address(), transaction.invitations.timeOf(secret)));
            context.checkRoomFor(device);
        }
        AddressRow row = mailed && kdc.realm.speaksFor(address)
                ? new AddressAssignments(kdc, transaction).claim(address, AddressRow.Kind.MEMBER)
                : transaction.addresses.find(invitation.address()).orElseThrow();
        context.checkServed(row);
        check(transaction, row, dueFrom(transaction, row, address, transaction.now));
        transaction.invitations.remove(secret);
        if ((mailed || invitation.inviter().equals(Invitations.BY_SIGN_ON))
                && transaction.devices.of(row.address()).isEmpty()) {
            // Help desk may have made it for a newcomer, and from now on it would open their mail.
            transaction.invitations.removeFor(row.address(), Invitations.BY_ADMIN);
        }
        transaction.devices.add(device, applicant.credential, secret);
        context.welcome(device);
        context.log("enrol", device.address(), "invited by " + device.inviter());
        return device;
    }

    private DeviceRow newDevice(RequestContext context, Invitations.Row invitation, Applicant applicant)
            throws Refusal {
        Transaction transaction = context.transaction;
        long enrolled = context.blocks.now(invitation.address());
        if (Invitations.isDevice(invitation.inviter())) {
            DeviceRow inviter = transaction
                    .devices
                    .withId(invitation.inviter())
                    .filter(found -> !found.revoked())
                    .orElseThrow(() -> new Refusal(
                            Refusal.Kind.REFUSED,
                            BAD_INVITATION,
                            invitation.address(),
                            "invitation of a revoked device"));
            // The new device chooses its id, and could take one that the revocation has spared.
            context.checkNo(context.blocks.on(inviter));
            if (kdc.isHolder()) {
                // Holders that admit it by vouchers know only from this which of the two may have invited the other.
                enrolled = Math.max(enrolled, inviter.enrolled().getEpochSecond() + 1);
            }
        }
        return new DeviceRow(
                applicant.id.orElseGet(transaction.devices::unusedId),
                invitation.address(),
                applicant.name,
                invitation.inviter(),
                Instant.ofEpochSecond(enrolled),
                transaction.now,
                false,
                AddressRow.NO_PERIOD);
    }

    /** With no {@code wanted} address, the key is for the person's own. */
    Grant keyFor(String source, String credential, Optional<Address> wanted, long period) throws IOException {
        return guard.pass(source, context -> {
            DeviceRow device = context.authenticate(credential);
            Address address = wanted.isPresent() ? wanted.get() : Address.parse(device.address());
            Optional<RecoveryRow> recovery =
                    new RecoveredKeys(kdc, context.transaction).granting(device.address(), address, period);
            if (recovery.isPresent()) {
                Recoveries.logKey(context.transaction, context.actor(), recovery.get(), address.toString(), period);
                return new Grant(address, period, period);
            }
            AddressRow row = context.transaction
                    .addresses
                    .governing(address.toString())
                    .orElseThrow(() -> RequestContext.notYours(address.toString()));
            context.checkHolds(device, row, address);
            AddressRow held = context.transaction.addresses.asHeldBy(device.address(), row);
            return grant(context, device, held, new Grant(address, period, period));
        });
    }

    /** Past the server's last period, that is the one that is due. */
    private Grant dueFrom(Transaction transaction, AddressRow row, Address address, Instant start) {
        long last = transaction.settings.lastPeriod().orElse(Long.MAX_VALUE);
        return new Grant(
                address,
                Math.max(row.firstPeriod(), Math.min(last, kdc.realm.periodAt(start))),
                Math.min(last, KeySchedule.latestPeriod(kdc.realm, transaction.now)));
    }

    private Grant grant(RequestContext context, DeviceRow device, AddressRow row, Grant grant) throws Refusal {
        grant(context.transaction, context.actor(), row, grant);
        context.transaction.devices.noteSeen(device, grant.to);
        return grant;
    }

    /** Every key passes here, except one that is recovered. */
    private Grant grant(Transaction transaction, Actor actor, AddressRow row, Grant grant) throws Refusal {
        check(transaction, row, grant);
        transaction.addresses.noteIssued(row, grant.to);
        for (long period = grant.from; period <= grant.to; period++) {
            transaction.audit.add(actor, "key", grant.address.toString(), "period " + period);
        }
        return grant;
    }

    private void check(Transaction transaction, AddressRow row, Grant grant) throws Refusal {
        String address = grant.address.toString();
        if (!speaksFor(row, grant.address) || address.equals(ServerSecrets.OWN_ADDRESS)) {
            throw RequestContext.notYours(address);
        }
        if (grant.from < row.firstPeriod()) {
            throw noSuchPeriod(grant, "before the address was yours", "too early");
        }
        long latest = Math.max(grant.from, grant.to);
        if (latest > KeySchedule.latestPeriod(kdc.realm, transaction.now)) {
            throw noSuchPeriod(grant, "too far ahead", "too far ahead");
        }
        if (latest > transaction.settings.lastPeriod().orElse(Long.MAX_VALUE)) {
            throw noSuchPeriod(grant, "after this key server's last", "after the last");
        }
    }

    private static Refusal noSuchPeriod(Grant grant, String message, String reason) {
        return new Refusal(
                Refusal.Kind.NO_SUCH_PERIOD,
                "that period is " + message,
                grant.address.toString(),
                "period " + grant.from + " is " + reason);
    }

    private boolean speaksFor(AddressRow row, Address address) {
        return kdc.realm.speaksFor(address)
                || (row.kind() == AddressRow.Kind.PARTNER && row.address().equals(address.toString()));
    }
}

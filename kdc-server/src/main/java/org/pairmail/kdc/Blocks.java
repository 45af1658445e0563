package org.pairmail.kdc;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.Withdrawal;
import org.pairmail.kdc.store.WithdrawalLists.Applied;
import org.pairmail.protocol.Subaddresses;
import org.pairmail.protocol.Voucher;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What the withdrawals that a holder applies, its own and others', forbid. At a single key server that is nothing. */
public final class Blocks {
    private final Kdc kdc;
    private final Transaction transaction;

    public Blocks(Kdc kdc, Transaction transaction) {
        this.kdc = kdc;
        this.transaction = transaction;
    }

    private List<Applied> about(String address) {
        return kdc.isHolder() ? transaction.withdrawals.about(address) : List.of();
    }

    private Optional<Applied> first(String address, Predicate<Withdrawal> blocking) {
        return about(address).stream()
                .filter(applied -> blocking.test(applied.withdrawal()))
                .findFirst();
    }

    /** A suspension, or a retirement. The latter holds until the address has a first period after it. */
    public Optional<Applied> on(AddressRow row) {
        return retirementOf(row).or(() -> first(row.address(), each -> each.kind() == Withdrawal.Kind.SUSPEND));
    }

    private Optional<Applied> retirementOf(AddressRow row) {
        return first(
                row.address(),
                each -> each.kind() == Withdrawal.Kind.RETIRE
                        && row.firstPeriod() <= kdc.realm.periodAt(Instant.ofEpochSecond(each.time())));
    }

    /** On a person's use of an address that they hold here. */
    public Optional<Applied> on(String person, AddressRow held) {
        return on(held).or(() -> first(
                held.address(),
                each -> each.kind() == Withdrawal.Kind.UNSHARE && each.subject().equals(person)));
    }

    /** On a plus address that is only a tag here, but was someone's own at the holder that withdrew it. */
    Optional<Applied> onTag(Address wanted, AddressRow governing) {
        return Subaddresses.withBases(wanted.toString()).stream()
                .takeWhile(address -> !address.equals(governing.address()))
                .flatMap(address -> on(new AddressRow(
                                address, governing.kind(), false, governing.firstPeriod(), governing.lastPeriod()))
                        .stream())
                .findFirst();
    }

    /** How many withdrawals of the person's devices this holder has made since then. */
    long revokedHereSince(String person, Instant start) {
        return about(person).stream()
                .filter(each -> each.pin().equals(kdc.tlsPin()))
                .map(Applied::withdrawal)
                .filter(each -> each.kind() == Withdrawal.Kind.REVOKE_DEVICE && each.time() > start.getEpochSecond())
                .count();
    }

    /** On a device, which need not be stored yet. Its address may be blocked besides. */
    public Optional<Applied> on(DeviceRow device) {
        Map<String, Optional<DeviceRow>> known = new HashMap<>();
        return first(device.address(), each -> each.kind().isPermanent() && reaches(each, device, known));
    }

    /** Whoever another holder has withdrawn anything from is known there, and no newcomer. */
    boolean leavesSelfServiceOpen(String address) {
        return about(address).isEmpty();
    }

    /** Whether any holder has revoked one of the person's devices at that time or later. */
    boolean revokedSince(String person, long time) {
        return first(person, each -> each.kind().isPermanent() && each.time() >= time)
                .isPresent();
    }

    /** On an invitation that was made at that time. */
    Optional<Applied> onInvitation(String address, long made) {
        return first(address, each -> endsAllDevices(each) && made <= each.time());
    }

    /** A revocation also ends the devices that a revoked one let in, by the rules of {@link Revoker}. */
    private boolean reaches(Withdrawal revocation, DeviceRow device, Map<String, Optional<DeviceRow>> known) {
        Set<String> passed = new HashSet<>();
        DeviceRow at = device;
        boolean letInLater = true;
        while (passed.add(at.id())) {
            if (revocation.spared().contains(at.id())) {
                if (letInLater) {
                    return false;
                }
            } else if (names(revocation, at, known)) {
                return true;
            }
            if (!at.hasInvitingDevice()) {
                return false;
            }
            Optional<DeviceRow> inviter = known.computeIfAbsent(at.inviter(), transaction.devices::withId);
            if (inviter.isEmpty()) {
                return true;
            }
            letInLater = at.enrolled().getEpochSecond() > revocation.time();
            at = inviter.get();
        }
        return true;
    }

    private boolean names(Withdrawal revocation, DeviceRow device, Map<String, Optional<DeviceRow>> known) {
        boolean enrolledBefore = device.enrolled().getEpochSecond() <= revocation.time();
        if (endsAllDevices(revocation)) {
            return enrolledBefore;
        }
        // Vouchers do not say who invited a device, so it may have been any older one.
        return device.id().equals(revocation.subject())
                || (enrolledBefore
                        && device.inviter().equals(Invitations.BY_VOUCHERS)
                        && known.computeIfAbsent(revocation.subject(), transaction.devices::withId)
                                .filter(revoked -> revoked.address().equals(device.address()))
                                .map(revoked -> device.enrolled().isAfter(revoked.enrolled()))
                                .orElse(true));
    }

    private static boolean endsAllDevices(Withdrawal withdrawal) {
        return withdrawal.kind() == Withdrawal.Kind.REVOKE || withdrawal.kind() == Withdrawal.Kind.RETIRE;
    }

    /**
     * The present in Unix seconds, but after the address's revocations so far. What follows one is then also later by the
     * clock, though it came in the same second or the holders' clocks differ a little.
     */
    long now(String address) {
        long now = transaction.now.getEpochSecond();
        return about(address).stream()
                .map(Applied::withdrawal)
                .filter(each -> each.kind().isPermanent() && each.time() < now + Voucher.VALIDITY.toSeconds())
                .mapToLong(each -> each.time() + 1)
                .reduce(now, Math::max);
    }

    /** For an administrator's command. */
    void checkNoneOn(AddressRow row) throws Failure {
        Optional<Applied> block = on(row);
        if (block.isPresent()) {
            boolean retired = block.get().withdrawal().kind() == Withdrawal.Kind.RETIRE;
            throw new Failure(
                    retired ? ErrorCode.ADDRESS_TAKEN : ErrorCode.SUSPENDED,
                    describe(block.get()) + "; " + (retired ? "retire it here too" : "ask them to resume it")
                            + ", or see: pairmail kdc withdrawals");
        }
    }

    /** As in "the holder legal has suspended ann@example.org". */
    public String describe(Applied block) {
        return (block.pin().equals(kdc.tlsPin()) ? "this holder" : "the holder " + block.holder()) + " has "
                + block.withdrawal().describe();
    }
}

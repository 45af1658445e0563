package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.support.Tokens;

/** The devices. A revoked one stays, so that its credential can never be enrolled again. */
public final class Devices {
    private static final int ID_BYTES = 6;

    private final AuthenticatedRows rows;
    private final Instant now;

    Devices(AuthenticatedRows rows, Instant now) {
        this.rows = rows;
        this.now = now;
    }

    public String unusedId() {
        return Stream.generate(() -> Tokens.random(ID_BYTES))
                .filter(id -> withId(id).isEmpty())
                .findFirst()
                .orElseThrow();
    }

    /** The caller has checked that its id is unused. */
    public void add(DeviceRow device, String credential, String invitationSecret) {
        rows.put(RowValues.of(
                Table.DEVICES,
                device.id(),
                Tokens.hash(credential),
                Tokens.hash(invitationSecret),
                device.address(),
                device.name(),
                device.inviter(),
                device.enrolled().getEpochSecond(),
                device.seen().getEpochSecond(),
                0L,
                AddressRow.NO_PERIOD));
    }

    public Optional<DeviceRow> withId(String id) {
        return rows.find(Table.DEVICES, "id", id).map(Devices::deviceIn);
    }

    public Optional<DeviceRow> withCredential(String credential) {
        return rows.find(Table.DEVICES, "credential_hash", Tokens.hash(credential))
                .map(Devices::deviceIn);
    }

    public Optional<DeviceRow> thatUsed(String invitationSecret) {
        return rows.find(Table.DEVICES, "invitation_hash", Tokens.hash(invitationSecret))
                .map(Devices::deviceIn);
    }

    public List<DeviceRow> of(String address) {
        return sorted(rows.where(Table.DEVICES, "address", address));
    }

    public List<DeviceRow> ofAll(Collection<String> addresses) {
        return sorted(rows.among(Table.DEVICES, "address", addresses));
    }

    public List<DeviceRow> activeOf(String address) {
        return of(address).stream().filter(device -> !device.revoked()).toList();
    }

    /**
     * Those that it let in, and that these let in, even by way of one that is revoked. A device whose inviter's row is
     * gone may descend from any other, so it counts too. So does a later one that came by vouchers, which name no inviter.
     */
    public List<DeviceRow> activeDescendantsOf(DeviceRow device) {
        List<DeviceRow> all = of(device.address());
        Set<String> known = new HashSet<>(Set.of(Invitations.BY_ADMIN, Invitations.BY_MAIL, Invitations.BY_SIGN_ON));
        all.forEach(other -> known.add(other.id()));
        Map<String, List<DeviceRow>> byInviter = all.stream()
                .filter(other -> !other.id().equals(device.id()))
                .collect(Collectors.groupingBy(
                        other -> known.contains(other.inviter()) || isVouchedForBefore(other, device)
                                ? other.inviter()
                                : device.id()));
        List<DeviceRow> line = new ArrayList<>(List.of(device));
        for (int i = 0; i < line.size(); i++) {
            line.addAll(byInviter.getOrDefault(line.get(i).id(), List.of()));
        }
        return line.stream().skip(1).filter(other -> !other.revoked()).toList();
    }

    private static boolean isVouchedForBefore(DeviceRow candidate, DeviceRow revoked) {
        return candidate.inviter().equals(Invitations.BY_VOUCHERS)
                && !candidate.enrolled().isAfter(revoked.enrolled());
    }

    public List<DeviceRow> all() {
        return sorted(rows.all(Table.DEVICES));
    }

    /** {@code period} is that of the key that it gets, if any. */
    public void noteSeen(DeviceRow device, long period) {
        rows.put(issuedUpTo(rows.require(Table.DEVICES, device.id()), period).with("seen_at", now.getEpochSecond()));
    }

    /** For a restored database, which does not know what was issued after its backup. */
    public void assumeIssuedUpTo(long period) {
        rows.all(Table.DEVICES).stream()
                .filter(row -> row.number("revoked") == 0)
                .forEach(row -> rows.put(issuedUpTo(row, period)));
    }

    private static RowValues issuedUpTo(RowValues row, long period) {
        return row.with("last_period", Math.max(period, row.number("last_period")));
    }

    /** With the invitation that it may have made. Returns how many of those were still open. */
    public int revoke(DeviceRow device) {
        rows.put(rows.require(Table.DEVICES, device.id()).with("revoked", 1L));
        return new Invitations(rows, now).removeFor(device.address(), device.id());
    }

    private static List<DeviceRow> sorted(List<RowValues> found) {
        return found.stream()
                .map(Devices::deviceIn)
                .sorted(Comparator.comparing(DeviceRow::address)
                        .thenComparing(DeviceRow::enrolled)
                        .thenComparing(DeviceRow::id))
                .toList();
    }

    private static DeviceRow deviceIn(RowValues row) {
        return new DeviceRow(
                row.text("id"),
                row.text("address"),
                row.text("name"),
                row.text("inviter"),
                Instant.ofEpochSecond(row.number("enrolled_at")),
                Instant.ofEpochSecond(row.number("seen_at")),
                row.number("revoked") != 0,
                row.number("last_period"));
    }
}

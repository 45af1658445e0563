package org.pairmail.protocol.device;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Realm;
import org.pairmail.core.io.FieldFile;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.holders.SplitDevice;

/**
 * What a device keeps of one enrolment. The vault stores these names.
 *
 * @param realm the realm file, with the domains and partners that this device believes
 * @param checkedAt when {@code memberStatus} came, in Unix seconds of this device's clock
 * @param keys by address and period, in hexadecimal
 * @param split in a split realm, the device at its holders. {@code device} then has no pin and no credential
 * @param leftAt when the device moved on to another realm, in Unix seconds, or 0
 * @param newDevices the ids of the person's devices that came after this one, until the user has seen them
 */
public record Enrolment(
        DeviceCredentials device,
        String realm,
        MemberStatus memberStatus,
        long checkedAt,
        Map<String, Map<Long, String>> keys,
        SplitDevice split,
        long leftAt,
        List<String> newDevices) {
    /** Anyone can write to ever new tags. Past this, their keys are fetched but not stored. */
    private static final int MAX_STORED_ADDRESSES = 500;

    private static final int MAX_STORED_TAG_KEYS = 2000;

    public Enrolment {
        // A vault of version 3 has none.
        split = Objects.requireNonNullElse(split, SplitDevice.NONE);
        // Nor has one of version 4 these.
        newDevices = Objects.requireNonNullElse(newDevices, List.of());
    }

    /** At a single key server. */
    public Enrolment(
            DeviceCredentials device,
            String realm,
            MemberStatus memberStatus,
            long checkedAt,
            Map<String, Map<Long, String>> keys) {
        this(device, realm, memberStatus, checkedAt, keys, SplitDevice.NONE, 0, List.of());
    }

    public boolean hasHolders() {
        return !split.holders().isEmpty();
    }

    public boolean hasLeft() {
        return leftAt != 0;
    }

    /** Its keys stay, for old mail. */
    public Enrolment leaving(Instant time) {
        return hasLeft()
                ? this
                : new Enrolment(device, realm, memberStatus, checkedAt, keys, split, time.getEpochSecond(), newDevices);
    }

    Enrolment withSplit(SplitDevice other) {
        return new Enrolment(device, realm, memberStatus, checkedAt, keys, other, leftAt, newDevices);
    }

    public String id() {
        return idOf(device);
    }

    public static String idOf(DeviceCredentials device) {
        return device.realmId() + " " + device.address();
    }

    public Enrolment withMemberStatus(Realm trusted, MemberStatus fresh, Instant now) {
        return new Enrolment(
                device,
                trusted.toText(),
                fresh,
                now.getEpochSecond(),
                keys,
                split,
                leftAt,
                NewDevices.after(this, fresh));
    }

    Enrolment withoutNewDevice(String id) {
        return new Enrolment(
                device,
                realm,
                memberStatus,
                checkedAt,
                keys,
                split,
                leftAt,
                newDevices.stream().filter(other -> !other.equals(id)).toList());
    }

    Enrolment withDevice(DeviceCredentials other) {
        return new Enrolment(other, realm, memberStatus, checkedAt, keys, split, leftAt, newDevices);
    }

    public Enrolment withKey(MemberKey key) {
        Map<Long, String> periods =
                new TreeMap<>(keys.getOrDefault(key.address().toString(), Map.of()));
        for (FieldFile.Entry line : new FieldFile(key.exportSecret(), Set.of("key")).all("key")) {
            periods.put(
                    Long.parseLong(line.firstWord().text()),
                    line.afterFirstWord().text());
        }
        Map<String, Map<Long, String>> more = new TreeMap<>(keys);
        more.put(key.address().toString(), periods);
        return new Enrolment(device, realm, memberStatus, checkedAt, more, split, leftAt, newDevices);
    }

    public Enrolment withKeysOf(Enrolment other) {
        Map<String, Map<Long, String>> all = new TreeMap<>();
        for (Enrolment each : List.of(other, this)) {
            each.keys.forEach((address, periods) ->
                    all.computeIfAbsent(address, unused -> new TreeMap<>()).putAll(periods));
        }
        return new Enrolment(device, realm, memberStatus, checkedAt, all, split, leftAt, newDevices);
    }

    /** Whether it is the person's address, alias or shared mailbox itself, and not a tag of one. */
    boolean holds(String address) {
        return memberStatus.holdings().stream().anyMatch(held -> held.address().equals(address));
    }

    boolean hasRoomForAKeyOf(String address) {
        int tagKeys = keys.entrySet().stream()
                .filter(each -> !holds(each.getKey()))
                .mapToInt(each -> each.getValue().size())
                .sum();
        return holds(address) || (keys.size() < MAX_STORED_ADDRESSES && tagKeys < MAX_STORED_TAG_KEYS);
    }

    boolean has(String address, long period) {
        return keys.getOrDefault(address, Map.of()).containsKey(period);
    }

    /** Of one period, since reading a key file costs a pairing for each. */
    String keyFile(String address, long period) {
        return realm + "address " + address + "\nkey " + period + " "
                + keys.getOrDefault(address, Map.of()).get(period) + "\n";
    }

    @Override
    public String toString() {
        return "Enrolment[hidden]";
    }
}

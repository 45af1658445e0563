package org.pairmail.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Options;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.DirectoryPage;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.KdcProtocol;
import org.pairmail.protocol.KeySchedule;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.Subaddresses;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcApi;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/**
 * A key server in memory, with real keys on a small curve. {@link KeyServerContract} holds it to the real one. It has no
 * partners, shared mailboxes, rate limits or keyword search.
 */
final class FakeKeyServer implements KdcApi.Factory {

    private static final URI URL = URI.create("https://kdc.invalid");

    final KeyServer.SettableClock clock = new KeyServer.SettableClock();
    MasterKey master;
    final List<String> domains = new ArrayList<>();
    final Set<Address> suspended = new HashSet<>();

    /** The status's lines about the organisations that the administrator has pinned. */
    final List<String> organisations = new ArrayList<>();

    boolean reachable = true;
    boolean offersDirectory = true;
    private final Map<String, DirectoryEntry> described = new HashMap<>();
    /** Those that it did not answer count too. */
    int requests;

    private final long founded;
    private final String pin = Tokens.random(32);
    private final Map<String, Holder> holders = new LinkedHashMap<>();
    private final Map<String, Offer> offersBySecret = new HashMap<>();
    private final Map<String, Device> devicesByCredential = new LinkedHashMap<>();
    private final Set<Device> revoked = new HashSet<>();

    private record Holder(Address person, String kind) {}

    private record Offer(String secret, Address person, Optional<Device> inviter, Instant expiry) {}

    private record Device(String id, String name, Instant enrolled, Offer offer) {
        boolean descendsFrom(Device other) {
            return offer.inviter
                    .filter(inviter -> inviter.equals(other) || inviter.descendsFrom(other))
                    .isPresent();
        }
    }

    FakeKeyServer(String domain) {
        domains.add(domain);
        try {
            master = MasterKey.generate(Curve.A512, 30, KeyServer.OPTIONS).withDomains(domains);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        founded = period();
    }

    long period() {
        return master.realm().periodAt(clock.now);
    }

    Invitation invite(Address person) {
        holders.putIfAbsent(person.toString(), new Holder(person, "member"));
        return invitation(person, Optional.empty(), Duration.ofDays(14));
    }

    private Invitation invitation(Address person, Optional<Device> inviter, Duration validity) {
        String secret = Tokens.random(Invitation.SECRET_BYTES);
        offersBySecret.put(secret, new Offer(secret, person, inviter, clock.now.plus(validity)));
        return new Invitation(URL, master.realm().id(), pin, person, secret);
    }

    void describe(Address address, String name, String... groups) {
        holders.putIfAbsent(address.toString(), new Holder(address, "member"));
        described.put(address.toString(), new DirectoryEntry(address.toString(), name, List.of(groups)));
    }

    void alias(Address alias, Address person) {
        holders.put(alias.toString(), new Holder(person, "alias"));
    }

    void revokeAll(Address person) {
        revoked.addAll(activeOf(person));
        offersBySecret.values().removeIf(offer -> offer.person.equals(person));
    }

    private List<Device> activeOf(Address person) {
        return devicesByCredential.values().stream()
                .filter(device -> device.offer.person.equals(person) && !revoked.contains(device))
                .toList();
    }

    @Override
    public KdcApi create(DeviceCredentials device, Options options) {
        return new Client(device);
    }

    private static void require(boolean condition, ErrorCode otherwise) throws Failure {
        if (!condition) {
            throw new Failure(otherwise, "the fake key server says " + otherwise);
        }
    }

    private final class Client implements KdcApi {
        private final DeviceCredentials credentials;

        Client(DeviceCredentials credentials) {
            this.credentials = credentials;
        }

        private void connect() throws Failure {
            requests++;
            require(reachable && credentials.kdc().equals(URL), ErrorCode.KDC_UNREACHABLE);
            require(credentials.tlsPin().equals(pin), ErrorCode.UNTRUSTED_SERVER);
        }

        private Device caller() throws Failure {
            Device device = devicesByCredential.get(credentials.credential());
            require(device != null && !revoked.contains(device), ErrorCode.REFUSED);
            require(!suspended.contains(device.offer.person), ErrorCode.SUSPENDED);
            return device;
        }

        private Device logIn() throws Failure {
            connect();
            return caller();
        }

        @Override
        public MemberKey enrol(Invitation invitation, String deviceName) throws IOException {
            connect();
            if (!devicesByCredential.containsKey(credentials.credential())) {
                Offer offer = offersBySecret.get(invitation.secret());
                require(
                        offer != null
                                && clock.now.isBefore(offer.expiry)
                                && offer.inviter.filter(revoked::contains).isEmpty(),
                        ErrorCode.REFUSED);
                require(!suspended.contains(offer.person), ErrorCode.SUSPENDED);
                offersBySecret.remove(offer.secret);
                devicesByCredential.put(
                        credentials.credential(), new Device(Tokens.random(8), deviceName, clock.now, offer));
            }
            Offer used = caller().offer;
            require(used.secret.equals(invitation.secret()), ErrorCode.REFUSED);
            MemberKey key = issue(used.person, period());
            return latestPeriod() > period() ? key.plus(issue(used.person, latestPeriod())) : key;
        }

        private long latestPeriod() {
            return KeySchedule.latestPeriod(master.realm(), clock.now);
        }

        private MemberKey issue(Address address, long period) throws Failure {
            require(period >= founded && period <= latestPeriod(), ErrorCode.NO_SUCH_PERIOD);
            require(credentials.realmId().equals(master.realm().id()), ErrorCode.UNTRUSTED_SERVER);
            return master.issue(address, period);
        }

        @Override
        public MemberKey fetch(Address address, long period) throws IOException {
            Address person = logIn().offer.person;
            require(
                    Subaddresses.withBases(address.toString()).stream()
                            .filter(holders::containsKey)
                            .findFirst()
                            .filter(held -> holders.get(held).person.equals(person))
                            .isPresent(),
                    ErrorCode.NOT_YOURS);
            return issue(address, period);
        }

        @Override
        public MemberStatus memberStatus() throws IOException {
            Device caller = logIn();
            List<String> lines =
                    new ArrayList<>(List.of("time " + clock.now.getEpochSecond(), "this-device " + caller.id));
            domains.forEach(domain -> lines.add("domain " + domain));
            lines.addAll(organisations);
            holders.forEach((address, holder) -> {
                if (holder.person.equals(caller.offer.person)) {
                    lines.add("holds " + holder.kind + " " + founded + " " + address);
                }
            });
            for (Device device : activeOf(caller.offer.person)) {
                long enrolled = device.enrolled.getEpochSecond();
                lines.add("device " + device.id + " " + enrolled + " " + enrolled + " " + device.name);
            }
            return MemberStatus.parse(String.join("\n", lines));
        }

        @Override
        public Optional<DirectoryPage> directory(Optional<String> after) throws IOException {
            logIn();
            List<DirectoryEntry> entries = holders.keySet().stream()
                    .filter(address -> address.compareTo(after.orElse("")) > 0)
                    .sorted()
                    .limit(DirectoryPage.MAX_ENTRIES)
                    .map(address -> described.getOrDefault(address, new DirectoryEntry(address, "", List.of())))
                    .toList();
            Optional<String> next = entries.stream()
                    .skip(DirectoryPage.MAX_ENTRIES - 1)
                    .map(DirectoryEntry::address)
                    .findFirst();
            return Optional.of(new DirectoryPage(entries, next)).filter(page -> offersDirectory);
        }

        @Override
        public Invitation inviteDevice() throws IOException {
            Device caller = logIn();
            offersBySecret.values().removeIf(offer -> offer.inviter.equals(Optional.of(caller)));
            return invitation(caller.offer.person, Optional.of(caller), Duration.ofDays(1));
        }

        @Override
        public List<String> descendantsOf(String id) throws IOException {
            Device caller = logIn();
            return endingWith(ownDevice(caller, id), caller).map(Device::id).toList();
        }

        @Override
        public String revokeDevice(String id, Collection<String> keep) throws IOException {
            Device caller = logIn();
            Device lost = ownDevice(caller, id);
            for (String kept : keep) {
                require(!kept.equals(id) && !revoked.contains(ownDevice(caller, kept)), ErrorCode.NOT_YOURS);
            }
            revoked.addAll(endingWith(lost, caller)
                    .filter(device -> !keep.contains(device.id))
                    .toList());
            revoked.add(lost);
            return "Revoked.";
        }

        private Stream<Device> endingWith(Device lost, Device caller) {
            return activeOf(caller.offer.person).stream()
                    .filter(device -> device.descendsFrom(lost) && !device.equals(caller));
        }

        private Device ownDevice(Device caller, String id) throws Failure {
            Optional<Device> found = devicesByCredential.values().stream()
                    .filter(device -> device.id.equals(id) && device.offer.person.equals(caller.offer.person))
                    .findFirst();
            require(found.isPresent(), ErrorCode.NOT_YOURS);
            return found.get();
        }

        @Override
        public String request(String method, String path, Map<String, String> fields) throws IOException {
            if (path.equals(KdcProtocol.WELL_KNOWN)) {
                connect();
                return master.realm().toText();
            }
            logIn();
            if (!path.equals("/v1/keyword-keys")) {
                throw new UnsupportedOperationException(path);
            }
            return "";
        }
    }
}

package org.pairmail.kdc;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.DirectoryPage;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.Organisations;
import org.pairmail.protocol.ServerNotices;
import org.pairmail.protocol.SignOnOffer;

/** What a device may learn and do about its own person, keys apart, and what it may learn of colleagues. */
public final class DeviceService {
    private static final Duration INVITATION_VALIDITY = Duration.ofDays(1);

    /** For which a new device must have been in an older one's list. */
    private static final Duration TIME_TO_NOTICE = Duration.ofDays(7);

    private final Kdc kdc;
    private final RequestGuard guard;

    public DeviceService(Kdc kdc, RequestGuard guard) {
        this.kdc = kdc;
        this.guard = guard;
    }

    /**
     * Members learn of every partner, and a partner of no other. One that only another holder has retired is still named, or that
     * holder alone could make it an outsider, to whom a program may write in plain text.
     */
    static Realm realmFor(Transaction transaction, Realm realm, Address reader) throws PairmailException {
        List<Address> partners = new ArrayList<>();
        for (AddressRow partner : transaction.addresses.partners()) {
            if (realm.speaksFor(reader) || partner.address().equals(reader.toString())) {
                partners.add(Address.parse(partner.address()));
            }
        }
        return realm.withPartners(partners);
    }

    /** {@code epoch} is that of a holder's roster, or 0. */
    public MemberStatus of(String source, String credential, long epoch) throws IOException {
        return guard.pass(source, context -> {
            Transaction transaction = context.transaction;
            DeviceRow device = context.authenticate(credential);
            transaction.devices.noteSeen(device, AddressRow.NO_PERIOD);
            Realm realm = realmFor(transaction, kdc.realm, Address.parse(device.address()));
            boolean member = kdc.realm.speaksFor(Address.parse(device.address()));
            return new MemberStatus(
                    transaction.now.getEpochSecond(),
                    device.id(),
                    List.copyOf(realm.domains()),
                    realm.partners().stream().map(Address::toString).toList(),
                    Stream.concat(
                                    transaction.addresses.find(device.address()).stream(),
                                    transaction.addresses.heldBy(device.address()).stream())
                            .filter(row ->
                                    context.blocks.on(device.address(), row).isEmpty())
                            .map(row -> new MemberStatus.Holding(
                                    row.address(), row.kind().label(), row.firstPeriod()))
                            .toList(),
                    context.servedDevicesOf(device.address()).stream()
                            .map(row -> new MemberStatus.Peer(
                                    row.id(),
                                    row.enrolled().getEpochSecond(),
                                    row.seen().getEpochSecond(),
                                    row.name()))
                            .toList(),
                    transaction.settings.oauthClients(),
                    transaction.settings.get(Settings.Name.GATEWAY).orElse(""),
                    // A partner's mail is elsewhere.
                    transaction
                            .settings
                            .get(Settings.Name.MAIL_SERVERS)
                            .filter(unused -> member)
                            .orElse(""),
                    noticesFor(transaction, device, epoch),
                    PartnerRequests.rightsOf(kdc, transaction, device.address()),
                    member ? transaction.settings.organisations().without(realm.domains()) : Organisations.NONE);
        });
    }

    private ServerNotices noticesFor(Transaction transaction, DeviceRow device, long epoch) {
        Move.State move = Move.stateIn(transaction);
        String admittedBy = device.hasInvitingDevice() ? "device" : device.inviter();
        if (admittedBy.equals(Invitations.BY_SIGN_ON)) {
            admittedBy = SignOnSettings.in(transaction)
                    .map(settings ->
                            SignOnOffer.ADMITTED_BY + settings.provider().host())
                    .orElse(admittedBy);
        }
        return new ServerNotices(
                epoch,
                kdc.isHolder() ? admittedBy : "",
                kdc.isHolder() && SelfService.isOn(transaction),
                move.successor(),
                move.due(),
                move.lastPeriod().orElse(ServerNotices.NO_LAST_PERIOD),
                transaction.invitations.reinvitationToTell(device));
    }

    /** Empty for a partner, and for everyone while the directory is off. */
    public Optional<DirectoryPage> directory(String source, String credential, Optional<Address> after)
            throws IOException {
        boolean offered = guard.pass(source, context -> {
            DeviceRow device = context.authenticate(credential);
            return context.transaction.settings.offersDirectory()
                    && kdc.realm.speaksFor(Address.parse(device.address()))
                    && context.transaction
                            .addresses
                            .find(device.address())
                            .filter(row -> row.kind() == AddressRow.Kind.MEMBER)
                            .isPresent();
        });
        // Outside the guard's transaction, which holds up every other request.
        return offered
                ? Optional.of(
                        kdc.database.read(transaction -> transaction.directory.page(after.map(Address::toString))))
                : Optional.empty();
    }

    /** It takes the place of the one that this device made before. */
    public Invitation inviteDevice(String source, String credential) throws IOException {
        return guard.pass(source, context -> {
            Transaction transaction = context.transaction;
            DeviceRow device = context.authenticate(credential);
            context.checkRoomForADeviceOf(device.address());
            transaction.invitations.removeFrom(device.id());
            return kdc.newInvitation(
                    transaction,
                    context.actor(),
                    new Invitations.Row(device.address(), device.id(), transaction.now.plus(INVITATION_VALIDITY)));
        });
    }

    /** The ids of the devices that revoking this one would end with it. */
    public List<String> descendantsOf(String source, String credential, String id) throws IOException {
        return guard.pass(source, context -> {
            DeviceRow caller = context.authenticate(credential);
            return context.transaction.devices.activeDescendantsOf(ownDevice(context, caller, id)).stream()
                    .map(DeviceRow::id)
                    .filter(other -> !other.equals(caller.id()))
                    .toList();
        });
    }

    /** Ends its descendants too, but for the caller and those in {@code keep}. Returns what the person should know. */
    public String revokeDevice(String source, String credential, String id, Set<String> keep) throws IOException {
        return guard.pass(source, context -> {
            DeviceRow caller = context.authenticate(credential);
            DeviceRow device = ownDevice(context, caller, id);
            Revoker revoker = new Revoker(kdc, context.transaction, context.actor());
            // A device gives all holders the same ids, and each may lack some.
            Set<String> checked = kdc.isHolder() && !keep.contains(id) ? Set.of() : keep;
            if (revoker.firstUnkeepable(caller.address(), checked, id).isPresent()) {
                throw new Refusal(
                        Refusal.Kind.NOT_YOURS,
                        "a device to keep is not another of yours",
                        caller.address(),
                        "not their device to keep");
            }
            Set<String> staying = new HashSet<>(keep);
            if (!caller.id().equals(id)) {
                staying.add(caller.id());
            }
            AccessRevocations.Revocation done = revoker.revokeWithDescendants(device, staying);
            if (done.devices().stream().anyMatch(ended -> leftUnnoticed(context, caller, ended))) {
                context.transaction.invitations.noteReinvited(caller.address());
            }
            List<String> others =
                    done.devices().stream().skip(1).map(DeviceRow::id).toList();
            return done.expiry().describe()
                    + (others.isEmpty()
                            ? ""
                            : " Also revoked, since it let them in: " + String.join(", ", others) + ".")
                    + (usesSignOn(context.transaction, caller.address())
                            ? " A further device now needs an invitation, until your administrator rebinds your address for sign-on."
                            : "");
        });
    }

    /** Whoever has someone's login could otherwise sign on, fetch the keys and leave, before an older device tells of it. */
    private static boolean leftUnnoticed(RequestContext context, DeviceRow caller, DeviceRow ended) {
        return ended.inviter().equals(Invitations.BY_SIGN_ON)
                && !ended.revoked()
                && !caller.enrolled().isBefore(ended.enrolled())
                && context.servedDevicesOf(ended.address()).stream()
                        .anyMatch(other -> other.enrolled().isBefore(ended.enrolled())
                                && other.seen().isBefore(ended.enrolled().plus(TIME_TO_NOTICE)));
    }

    private static boolean usesSignOn(Transaction transaction, String person) {
        return SignOnSettings.in(transaction).isPresent()
                && transaction.signOn.find(person).isPresent();
    }

    private static DeviceRow ownDevice(RequestContext context, DeviceRow caller, String id) throws Refusal {
        return context.transaction
                .devices
                .withId(id)
                .filter(found -> found.address().equals(caller.address()))
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.NOT_YOURS,
                        "that device is not one of yours",
                        caller.address(),
                        "not their device"));
    }
}

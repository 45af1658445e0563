package org.pairmail.kdc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.Database;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Listing;
import org.pairmail.kdc.store.Listings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What every administrator may see of people, a page at a time. */
public final class PeopleLists {
    public static final int PAGE_SIZE = 50;

    private final Kdc kdc;

    /**
     * One line of a list.
     *
     * @param state as in {@link PeopleReport.Entry}
     * @param devices those that are served
     */
    public record Item(AddressRow row, DirectoryEntry described, String state, int devices) {}

    /**
     * One of a person's devices.
     *
     * @param block what a holder has done to it, in words, or empty
     */
    public record Device(DeviceRow row, String block) {
        public boolean isServed() {
            return !row.revoked() && block.isEmpty();
        }
    }

    /**
     * All about one address.
     *
     * @param held a person's aliases and shared mailboxes
     * @param holders of an alias or a shared mailbox
     * @param block as of a device
     * @param ownersOnly why only an owner may invite it or give it to someone
     */
    public record Details(
            Item item,
            List<Device> devices,
            List<Invitations.Row> invitations,
            List<AddressRow> held,
            Listings.Page<Item> holders,
            String block,
            boolean followsScim,
            Optional<String> ownersOnly) {}

    public PeopleLists(Kdc kdc) {
        this.kdc = kdc;
    }

    /** {@code after} is empty, or the end of the page before. */
    public Listings.Page<Item> page(Listing listing, String after) throws IOException {
        return read(transaction -> page(transaction, listing, after));
    }

    public Listings.Page<String> groups(String after) throws IOException {
        return read(transaction -> new Listings(transaction).groups(after, PAGE_SIZE));
    }

    /** For a plus address without a row of its own, those of the address that it is a tag of. */
    public Details details(Address address, String holdersAfter) throws IOException {
        return read(transaction -> {
            AddressRow row = transaction
                    .addresses
                    .governing(address.toString())
                    .orElseThrow(() -> new Failure(ErrorCode.UNKNOWN_ADDRESS, address + " has never been invited"));
            Blocks blocks = new Blocks(kdc, transaction);
            List<DeviceRow> devices = transaction.devices.of(row.address());
            List<Invitations.Row> invitations = transaction.invitations.openFor(List.of(row.address()));
            return new Details(
                    itemOf(
                            blocks,
                            new Listings.Listed(row, transaction.directory.of(row.address())),
                            devices,
                            invitations),
                    devices.stream()
                            .map(device -> new Device(
                                    device,
                                    blocks.on(device).map(blocks::describe).orElse("")))
                            .toList(),
                    invitations,
                    transaction.addresses.heldBy(row.address()),
                    page(transaction, Listing.holdersOf(row.address()), holdersAfter),
                    blocks.on(row).map(blocks::describe).orElse(""),
                    transaction
                            .scimLinks
                            .find(row.address())
                            .filter(link -> !link.resourceId().isEmpty())
                            .isPresent(),
                    new UsedKeys(kdc, transaction).reachedThrough(row.address()));
        });
    }

    /** Whether only an owner may invite it, or give it to someone. */
    public boolean reachesUsedKeys(Address address) throws IOException {
        return kdc.database.read(transaction -> new UsedKeys(kdc, transaction)
                .reachedThrough(address.toString())
                .isPresent());
    }

    /** The first members who have never had a key, and have no open invitation. */
    public List<AccessGrants.Invitee> uninvited(int most) throws IOException {
        return read(transaction -> {
            List<AccessGrants.Invitee> found = new ArrayList<>();
            Optional<String> after = Optional.of("");
            while (after.isPresent() && found.size() < most) {
                Listings.Page<Item> page = page(transaction, Listing.WITHOUT_KEY, after.get());
                for (Item item : page.items()) {
                    if (item.state.equals("no-device") && found.size() < most) {
                        found.add(
                                new AccessGrants.Invitee(Address.parse(item.row.address()), "", item.described.name()));
                    }
                }
                after = page.next();
            }
            return found;
        });
    }

    /** The first call after an upgrade or a restore builds the lists, for which it reads every address. */
    private <T> T read(Database.Work<T> work) throws IOException {
        Optional<T> result = kdc.database.read(transaction ->
                new Listings(transaction).areBuilt() ? Optional.of(work.in(transaction)) : Optional.empty());
        if (result.isPresent()) {
            return result.get();
        }
        Listings.build(kdc.database);
        return kdc.database.read(work);
    }

    private Listings.Page<Item> page(Transaction transaction, Listing listing, String after) {
        Listings.Page<Listings.Listed> page = new Listings(transaction).page(listing, after, PAGE_SIZE);
        List<String> addresses =
                page.items().stream().map(listed -> listed.row().address()).toList();
        List<DeviceRow> devices = transaction.devices.ofAll(addresses);
        List<Invitations.Row> invitations = transaction.invitations.openFor(addresses);
        Blocks blocks = new Blocks(kdc, transaction);
        return new Listings.Page<>(
                page.items().stream()
                        .map(listed -> itemOf(blocks, listed, devices, invitations))
                        .toList(),
                page.previous(),
                page.next());
    }

    private static Item itemOf(
            Blocks blocks, Listings.Listed listed, List<DeviceRow> devices, List<Invitations.Row> invitations) {
        AddressRow row = listed.row();
        int served = (int) devices.stream()
                .filter(device -> device.address().equals(row.address()) && !device.revoked())
                .filter(device -> blocks.on(device).isEmpty())
                .count();
        boolean invited = invitations.stream().anyMatch(each -> each.address().equals(row.address()));
        return new Item(row, listed.described(), PeopleReport.stateOf(blocks, row, served > 0, invited), served);
    }
}

package org.pairmail.kdc;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Transaction;

/** Who is known to the key server, and how far each has come. */
public final class PeopleReport {
    private PeopleReport() {}

    /**
     * One address.
     *
     * @param state enrolled, invited, no-device, suspended, retired, blocked by another holder, or for an alias or a shared mailbox, held
     * @param holders of an alias or a shared mailbox
     */
    public record Entry(
            String address, String kind, String state, int devices, int invitations, List<String> holders) {}

    public static List<Entry> of(Kdc kdc) throws IOException {
        return kdc.database.read(transaction -> of(kdc, transaction));
    }

    private static List<Entry> of(Kdc kdc, Transaction transaction) {
        Blocks blocks = new Blocks(kdc, transaction);
        Map<String, Long> devices = transaction.devices.all().stream()
                .filter(device -> !device.revoked() && blocks.on(device).isEmpty())
                .collect(Collectors.groupingBy(DeviceRow::address, Collectors.counting()));
        Map<String, Long> invited = transaction.invitations.open().stream()
                .collect(Collectors.groupingBy(Invitations.Row::address, Collectors.counting()));
        return transaction.addresses.all().stream()
                .map(row -> new Entry(
                        row.address(),
                        row.kind().label(),
                        stateOf(blocks, row, devices.containsKey(row.address()), invited.containsKey(row.address())),
                        devices.getOrDefault(row.address(), 0L).intValue(),
                        invited.getOrDefault(row.address(), 0L).intValue(),
                        row.isPerson() ? List.of() : transaction.addresses.holdersOf(row.address())))
                .toList();
    }

    static String stateOf(Blocks blocks, AddressRow row, boolean enrolled, boolean invited) {
        if (!row.suspended()
                && row.kind() != AddressRow.Kind.RETIRED
                && blocks.on(row).isPresent()) {
            return "blocked";
        }
        if (!row.isPerson()) {
            return row.kind() == AddressRow.Kind.RETIRED ? "retired" : "held";
        }
        if (row.suspended()) {
            return "suspended";
        }
        return enrolled ? "enrolled" : invited ? "invited" : "no-device";
    }
}

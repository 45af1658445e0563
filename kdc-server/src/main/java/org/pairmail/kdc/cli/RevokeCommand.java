package org.pairmail.kdc.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.core.Address;
import org.pairmail.kdc.AccessRevocations;
import org.pairmail.kdc.store.DeviceRow;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "revoke",
        description =
                "Ends the access of a device and of those that it let in, or of all of a person's devices and invitations.")
final class RevokeCommand extends WithdrawingCommand {
    @Parameters(paramLabel = "DEVICE|ADDRESS", description = "An id from kdc devices, or a person's address.")
    private String target;

    @Option(
            names = "--keep",
            split = ",",
            paramLabel = "ID",
            description = "A device that stays, since its owner has it. Repeats.")
    private List<String> keep = new ArrayList<>();

    @Override
    void run() throws IOException, InterruptedException {
        AccessRevocations revocations = revocations();
        Set<String> kept = keep.stream().map(RevokeCommand::idIn).collect(Collectors.toSet());
        AccessRevocations.Revocation done = target.contains("@")
                ? revocations.revokeAll(Address.parse(target), kept)
                : revocations.revokeDevice(idIn(target), kept);
        ObjectNode fields = fieldsOf(done.expiry()).put("invitationsCancelled", done.invitations());
        fields.set("revoked", tree(idsOf(done.devices())));
        fields.set("invitedByIt", tree(target.contains("@") ? List.of() : idsOf(done.kept())));
        fields.set("keywordKeysReplaced", tree(done.keywordKeys()));
        Address person = Address.parse(
                target.contains("@") ? target : done.devices().get(0).address());
        printWithdrawn(
                person,
                "Revoked "
                        + (done.devices().isEmpty()
                                ? "no device"
                                : String.join(", ", idsOf(done.devices())) + " of "
                                        + done.devices().get(0).address())
                        + (done.invitations() == 0 ? "" : ", and " + done.invitations() + " unused invitation(s)")
                        + (done.kept().isEmpty() ? "" : "; kept " + String.join(", ", idsOf(done.kept())))
                        + ". " + done.expiry().describe()
                        + (done.keywordKeys().isEmpty()
                                ? ""
                                : "\nReplaced the keyword key of " + String.join(", ", done.keywordKeys()) + ".")
                        + (revocations.closesSignOnFor(person)
                                ? "\nSign-on is closed for this person. To open it again: pairmail kdc sign-on rebind "
                                        + person
                                : ""),
                fields);
    }

    private static String idIn(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT);
    }

    private static List<String> idsOf(List<DeviceRow> devices) {
        return devices.stream().map(DeviceRow::id).toList();
    }
}

package org.pairmail.kdc.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.core.Address;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.kdc.Kdc;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "invite", description = "Prints an invitation for each address: the address, a space, the invitation.")
final class InviteCommand extends FolderCommand {
    @Parameters(arity = "1..*", paramLabel = "ADDRESS")
    private List<String> typed;

    @Option(
            names = "--valid-days",
            defaultValue = "14",
            paramLabel = "N",
            description = "How long an invitation can be used. Default: 14.")
    private int validDays;

    @Override
    void run() throws IOException {
        requireUsage(validDays >= 1, "--valid-days is at least 1");
        List<Address> addresses = new ArrayList<>();
        for (String address : typed) {
            addresses.add(Address.parse(address));
        }
        Kdc kdc = open();
        for (Invitation invitation : kdc.invite(addresses, Duration.ofDays(validDays))) {
            out().println(invitation.address() + " " + invitation.toLine());
        }
        out().flush();
        err().println("Each invitation enrols one device at " + kdc.url() + " within " + validDays
                + " days. Hand it over in person or by another channel than mail: whoever has it gets the key.");
    }
}

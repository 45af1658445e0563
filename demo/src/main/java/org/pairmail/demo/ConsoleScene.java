package org.pairmail.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import org.pairmail.core.Address;
import org.pairmail.core.Options;
import org.pairmail.engine.MailService;
import org.pairmail.kdc.AccessGrants;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.ValidationErrors;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcClient;

/** The web console, for a small office in the middle of its roll-out. */
final class ConsoleScene {
    private static final List<String> COLLEAGUES = List.of(
            "Carla Costa",
            "Dev Desai",
            "Emi Endo",
            "Finn Fischer",
            "Grace Gumede",
            "Hugo Hernandez",
            "Ines Ivanova",
            "Jon Jensen");
    private static final int ENROLLED = 5;

    private ConsoleScene() {}

    static void play(Office office, MailService ann, MailService bob, PrintWriter out) throws IOException {
        Administration administration = Administration.local(office.kdc());
        for (String name : COLLEAGUES) {
            Address address = Address.parse(name.split(" ", 2)[0] + "@example.test");
            Invitation invitation = administration
                    .grants()
                    .invite(
                            List.of(new AccessGrants.Invitee(address, "", name)),
                            new AccessGrants.Terms(Duration.ofDays(14), false, false, AccessGrants.Cancellation.NONE),
                            new ValidationErrors())
                    .get(0);
            if (COLLEAGUES.indexOf(name) < ENROLLED) {
                new KdcClient(DeviceCredentials.invitedBy(invitation), Options.defaults()).enrol(invitation, "Laptop");
            }
        }
        out.println("Invited " + COLLEAGUES.size() + " colleagues, of whom " + ENROLLED + " have enrolled.");
        out.println(office.openConsole());
        out.println("Press Enter, or Ctrl-C, to end the demo.");
        System.in.read();
    }
}

package org.pairmail.mailclient.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.vault.Keyring;
import org.pairmail.mailclient.vault.SelfEnrolment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "enrol",
        aliases = "enroll",
        description = "Gets this device its keys, with an invitation or a mailed code.")
final class EnrolCommand extends ProfileCommand {
    @Parameters(
            arity = "0..*",
            paramLabel = "INVITATION",
            description =
                    "The line from your administrator or your other device, or the mailed code; - reads it from standard input.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--kdc",
            paramLabel = "URL",
            description = "A key server with self-service. With no code, asks it to mail one.")
    private @Nullable String kdc;

    @Option(names = "--address", paramLabel = "ADDRESS", description = "Your address, for --kdc.")
    private @Nullable String address;

    @Option(
            names = "--device-name",
            paramLabel = "TEXT",
            description = "How lists of devices show this one. Default: the operating system.")
    private String deviceName = Keyring.usualDeviceName();

    @Override
    void run() throws IOException {
        if ((kdc == null) != (address == null) || (kdc == null && words.isEmpty())) {
            throw wrongUsage("give an invitation, or --kdc and --address");
        }
        String pasted = words.equals(List.of("-")) ? Streams.text(null) : String.join(" ", words);
        if (kdc == null || address == null) {
            enrol(Invitation.parse(pasted));
        } else if (words.isEmpty()) {
            SelfEnrolment.of(kdc, address).requestCode();
            out().println(
                            "If this is the address's first device, a code is on its way to it. Within an hour, run the same command with the code at its end.");
        } else {
            enrol(SelfEnrolment.of(kdc, address).withCode(pasted, options()));
        }
    }

    private void enrol(Invitation invitation) throws IOException {
        try (MailService service = unlockOrCreate()) {
            Realm realm = service.keyring.enrol(invitation, deviceName).realm();
            out().println("Enrolled " + invitation.address() + ". You can write to everyone at "
                    + String.join(", ", realm.domains()) + ".");
            out().println("Realm fingerprint: " + realm.id());
            if (service.accounts.awaited().isPresent()) {
                out().println("Next: pairmail account --set-up");
            }
            renew(service);
        }
    }
}

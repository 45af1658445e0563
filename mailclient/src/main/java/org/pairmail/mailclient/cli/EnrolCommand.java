package org.pairmail.mailclient.cli;

import java.io.IOException;
import java.util.List;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Profile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "enrol", aliases = "enroll", description = "Gets this device its keys, with an invitation.")
final class EnrolCommand extends ProfileCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "INVITATION",
            description = "The line from your administrator, or - to read it from standard input.")
    private List<String> words;

    @Override
    void run() throws IOException {
        Invitation invitation =
                Invitation.parse(words.equals(List.of("-")) ? Streams.text(null) : String.join(" ", words));
        Profile profile = Profile.ofUser(options());
        try (MailService service =
                profile.hasVault() ? unlock() : profile.create(passphrase().readNew())) {
            service.enrol(invitation);
            Realm realm = service.realm().orElseThrow();
            out().println("Enrolled " + invitation.address() + ". You can write to everyone at "
                    + String.join(", ", realm.domains()) + ".");
            out().println("Realm fingerprint: " + realm.id());
            if (service.account().isEmpty()) {
                out().println("Next: pairmail account --imap HOST --smtp HOST");
            }
        }
    }
}

package org.pairmail.cli;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.holders.HeldDevices;
import org.pairmail.protocol.holders.Holders;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "devices",
        description = "Lists your devices, invites a further one, or revokes one.",
        subcommands = {DevicesCommand.Invite.class, DevicesCommand.Revoke.class})
final class DevicesCommand extends MembershipCommand {
    @Override
    void run(MailService service, Membership membership) throws IOException {
        membership.refresh();
        Optional<Holders> holders = membership.holders();
        if (holders.isEmpty()) {
            for (MemberStatus.Peer device : membership.memberStatus().devices()) {
                print(device, membership, "");
            }
            return;
        }
        for (HeldDevices.Listed listed : holders.get().devices()) {
            print(
                    listed.device(),
                    membership,
                    listed.notAt().isEmpty() ? "" : " (only at " + String.join(", ", listed.holders()) + ")");
        }
        membership.warnings().forEach(this::warn);
    }

    private void print(MemberStatus.Peer device, Membership membership, String where) throws IOException {
        boolean isNew = membership.newDevices().ids().contains(device.id());
        out().println(SafeText.line(device.id() + "  enrolled " + dayOf(device.enrolled()) + "  seen "
                + dayOf(device.seen()) + "  " + device.name()
                + (device.id().equals(membership.memberStatus().device()) ? " (this device)" : "") + where
                + (isNew ? " (new)" : "")));
        if (isNew) {
            membership.newDevices().noteSeen(device.id());
        }
    }

    private static LocalDate dayOf(long seconds) {
        return LocalDate.ofInstant(Instant.ofEpochSecond(seconds), ZoneId.systemDefault());
    }

    @Command(name = "invite", description = "Prints an invitation for a further device of yours.")
    static final class Invite extends MembershipCommand {
        @Override
        void run(MailService service, Membership membership) throws IOException {
            out().println(service.accounts.inviteDevice(membership).toLine());
            err().println("It enrols one device within a day. Do not send it by mail: whoever has it gets your keys.");
        }
    }

    @Command(
            name = "revoke",
            description = "Ends the access of one of your devices, and of those that it let in, but for this one.")
    static final class Revoke extends MembershipCommand {
        @Parameters(paramLabel = "ID")
        private String id;

        @Option(
                names = "--keep",
                split = ",",
                paramLabel = "ID",
                description = "A device that it let in and that stays, since you have it. Repeats.")
        private List<String> keep = new ArrayList<>();

        @Override
        void run(MailService service, Membership membership) throws IOException {
            out().println("Revoked. " + membership.revokeDevice(id, keep));
            service.renewRules().forEach(this::warn);
        }
    }
}

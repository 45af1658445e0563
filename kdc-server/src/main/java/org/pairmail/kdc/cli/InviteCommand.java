package org.pairmail.kdc.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pairmail.kdc.AccessGrants;
import org.pairmail.kdc.ValidationErrors;
import org.pairmail.kdc.staff.StaffList;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "invite", description = "Prints an invitation for each address: the address, a space, the invitation.")
final class InviteCommand extends FolderCommand {
    @Parameters(arity = "0..*", paramLabel = "ADDRESS")
    private List<String> typed = new ArrayList<>();

    @Option(
            names = {"--list", "--csv"},
            paramLabel = "FILE",
            description = "A staff list: .xlsx, CSV, or one address a line.")
    private @Nullable Path list;

    @Option(names = "--sheet", paramLabel = "NAME", description = "The workbook's sheet, where several hold addresses.")
    private @Nullable String sheet;

    @Option(
            names = "--column",
            paramLabel = "NAME|N",
            description = "The list's column of addresses, where it has several.")
    private @Nullable String column;

    @Option(
            names = "--name",
            paramLabel = "TEXT",
            description = "The name of the one person invited, for their app and the directory.")
    private String name = "";

    @Option(
            names = "--name-column",
            paramLabel = "NAME|N|none",
            description = "The list's column of names. Default: found by its heading.")
    private @Nullable String nameColumn;

    @Option(
            names = "--group-column",
            paramLabel = "NAME|N|none",
            description = "The list's column of groups, for the directory. Default: found by its heading.")
    private @Nullable String groupColumn;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The list's, if an address or a name has letters outside ASCII and it is not Unicode.")
    private @Nullable Charset encoding;

    @Option(
            names = "--new-only",
            description =
                    "Leaves out those who have a device or an open invitation, and all that are not active people.")
    private boolean newOnly;

    @Option(
            names = "--replace",
            description = "Also voids the invitations that their devices have made, and mailed codes.")
    private boolean replacing;

    @Option(
            names = "--keep-earlier",
            description = "Leaves your earlier invitations for them valid, as for a second device.")
    private boolean keeping;

    @Option(
            names = "--joiners",
            description = "Invites all whom SCIM has added, and who have never had a key and have no open invitation.")
    private boolean joiners;

    @Option(names = "--partner", description = "Invites one person outside the realm's domains.")
    private boolean partner;

    @Option(
            names = "--valid-days",
            defaultValue = "14",
            paramLabel = "N",
            description = "How long an invitation can be used. Default: 14.")
    private int validDays;

    @Override
    void run() throws IOException {
        requireUsage(validDays >= 1 && validDays <= 3650, "--valid-days is from 1 to 3650");
        requireUsage(joiners || typed.isEmpty() != (list == null), "give either addresses or --list FILE");
        requireUsage(!joiners || (typed.isEmpty() && list == null), "--joiners takes no addresses and no list");
        newOnly |= joiners;
        requireUsage(!(replacing && keeping), "give either --replace or --keep-earlier");
        requireUsage(!partner || typed.size() == 1, "--partner takes one address");
        requireUsage(name.isEmpty() || typed.size() == 1, "--name takes one address");
        requireUsage(
                name.length() <= Invitation.MAX_NAME_LENGTH,
                "a name has at most " + Invitation.MAX_NAME_LENGTH + " characters");
        requireUsage(nameColumn == null || list != null, "--name-column goes with --list");
        requireUsage(groupColumn == null || list != null, "--group-column goes with --list");
        StaffList staff = list == null
                ? new StaffList(
                        joiners
                                ? administration().scim().people()
                                : addresses(typed).stream()
                                        .map(address -> new AccessGrants.Invitee(address, "", name))
                                        .toList(),
                        List.of(),
                        new ValidationErrors())
                : read(list);
        staff.remarks().forEach(err()::println);
        Set<String> waiting = kdc().database
                .read(transaction -> transaction.invitations.open().stream()
                        .filter(row -> replacing || row.inviter().equals(Invitations.BY_ADMIN))
                        .map(Invitations.Row::address)
                        .collect(Collectors.toSet()));
        AccessGrants.Cancellation cancellation = keeping
                ? AccessGrants.Cancellation.NONE
                : replacing ? AccessGrants.Cancellation.ALL : AccessGrants.Cancellation.ADMINISTRATORS;
        List<Invitation> invitations = new ArrayList<>();
        List<Failure> missed = administration()
                .grants()
                .inviteInTurns(
                        staff.invitees(),
                        new AccessGrants.Terms(Duration.ofDays(validDays), partner, newOnly, cancellation),
                        staff.faults(),
                        invitation -> {
                            invitations.add(invitation);
                            print(invitation);
                        });
        if (!missed.isEmpty()) {
            Failure failure = new Failure(
                    missed.get(0).code(),
                    "invited " + invitations.size() + ", but not " + missed.size()
                            + " who changed while the list was being stored");
            missed.forEach(failure::addSuppressed);
            throw failure;
        }
        summarise(invitations, staff, waiting);
    }

    private void print(Invitation invitation) throws IOException {
        print(
                invitation.address() + " " + invitation.toLine(),
                object().put("address", invitation.address().toString()).put("invitation", invitation.toLine()));
    }

    private void summarise(List<Invitation> invitations, StaffList staff, Set<String> waiting) throws IOException {
        long voided = invitations.stream()
                .filter(invitation ->
                        !keeping && waiting.contains(invitation.address().toString()))
                .count();
        if (voided > 0) {
            err().println("For " + voided + " of them this voids an earlier invitation.");
        }
        int left = staff.invitees().size() - invitations.size();
        err().println("Invited " + invitations.size()
                + (left == 0 ? "" : ", and left out " + left + (newOnly ? " repeated or known" : " repeated"))
                + ". Each invitation enrols one device at " + kdc().url() + " within " + validDays
                + " days. Hand it over in person or by another channel than mail: whoever has it gets the key.");
        noteThreshold("each person needs invitations from");
        if (kdc().isHolder()) {
            err().println("Give yours to the person directly, never by way of another holder.");
        }
    }

    private StaffList read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new FileSystemException(file.toString(), null, "it is a folder, not a file");
        }
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            return StaffList.read(
                    in,
                    Optional.ofNullable(encoding),
                    Optional.ofNullable(sheet),
                    Optional.ofNullable(column),
                    Optional.ofNullable(nameColumn),
                    Optional.ofNullable(groupColumn));
        }
    }
}

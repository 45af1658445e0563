package org.pairmail.kdc;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Mails invitations that an administrator has made. The key server keeps none, so the caller hands them back. */
public final class InvitationMailing {
    public static final String WARNING =
            "The mail is not encrypted. Your mail provider, and whoever else can read it, can use the invitation"
                    + " first, and then read all that person's encrypted mail.";

    private static final String TEXT = """
            Your organisation has invited you to Pairmail, for encrypted mail.

            Open the Pairmail app, and paste the whole of this invitation:

            %s

            It sets up one device, until %s.
            Give it to nobody: it opens your encrypted mail. If the app says
            that it has been used, tell your administrator at once.
            """;
    private static final String AT_A_HOLDER = """

            Your organisation has several key servers, and this invitation is from
            one of them. The app says how many more you need.
            """;

    private final Administration administration;
    private final Kdc kdc;

    public record Unsent(Invitation invitation, String reason) {}

    /**
     * Who got theirs.
     *
     * @param untried those for which the time did not suffice, or that came after the server had failed
     */
    public record Result(List<Invitation> sent, List<Unsent> failed, List<Invitation> untried) {}

    public InvitationMailing(Administration administration) {
        this.administration = administration;
        kdc = administration.kdc;
    }

    /** One refused address stops nothing. No mail is begun after {@code patience}, but for the first. */
    public Result send(ServerSecrets secrets, List<Invitation> invitations, Duration patience) throws IOException {
        Rights.requireHelpDesk(administration.role, "mail invitations");
        CodeMailer mailer = MailSettings.of(kdc, secrets)
                .orElseThrow(() -> new Failure(
                        ErrorCode.BAD_SETTING, "the key server cannot send mail until an owner has set that up"));
        Result result = new Result(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        long deadline = System.nanoTime() + patience.toNanos();
        int tried = 0;
        try (CodeMailer.Connection connection = mailer.new Connection()) {
            for (Invitation invitation : invitations) {
                tried++;
                if (!send(connection, invitation, result) || System.nanoTime() - deadline >= 0) {
                    break;
                }
            }
        }
        result.untried.addAll(invitations.subList(tried, invitations.size()));
        return result;
    }

    /** Whether it is worth going on. The log has its entry before the secret leaves. */
    private boolean send(CodeMailer.Connection connection, Invitation invitation, Result result) {
        try {
            Instant expiry = admit(invitation);
            connection.send(
                    invitation.address().toString(),
                    "Your invitation to Pairmail",
                    TEXT.formatted(invitation.toLine(), AccessExpiry.words(expiry))
                            + (invitation.ofHolder() ? AT_A_HOLDER : ""));
            result.sent.add(invitation);
            return true;
        } catch (IOException e) {
            Failure failure = Failure.of(e);
            result.failed.add(new Unsent(invitation, String.valueOf(failure.getMessage())));
            return List.of(ErrorCode.SEND_REFUSED, ErrorCode.BAD_INVITATION, ErrorCode.FORBIDDEN)
                    .contains(failure.code());
        }
    }

    /** Only this key server's own open invitations, so that its mail cannot lead anyone to another. */
    private Instant admit(Invitation invitation) throws IOException {
        String address = invitation.address().toString();
        return kdc.database.write(transaction -> {
            Optional<Invitations.Row> open = transaction
                    .invitations
                    .find(invitation.secret())
                    .filter(row -> row.address().equals(address)
                            && row.inviter().equals(Invitations.BY_ADMIN)
                            && row.expiry().isAfter(transaction.now));
            if (open.isEmpty()
                    || !invitation.further().isEmpty()
                    || !invitation.kdc().equals(Kdc.urlIn(transaction))
                    || !invitation.tlsPin().equals(kdc.tlsPin())
                    || !invitation.realmId().equals(kdc.realm.id())) {
                throw new Failure(ErrorCode.BAD_INVITATION, "the invitation is used, expired or void");
            }
            new UsedKeys(kdc, transaction)
                    .checkWithinReach(administration.role, address, "mail an invitation to " + address);
            transaction.audit.add(administration.actor, "mail", address, "an invitation");
            return open.get().expiry();
        });
    }
}

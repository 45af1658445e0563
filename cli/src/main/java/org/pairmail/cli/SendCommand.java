package org.pairmail.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.engine.MailService;
import org.pairmail.engine.compose.DraftSession;
import org.pairmail.engine.mail.Addressing;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.DraftAttachment;
import org.pairmail.engine.mail.Recipients;
import org.pairmail.engine.outbox.Outbox;
import org.pairmail.engine.store.DeliveryStatus;
import org.pairmail.engine.vault.NewPartners;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "send", description = "Sends an encrypted mail, or nothing at all.")
final class SendCommand extends MailCommand {
    @Option(
            names = "--from",
            paramLabel = "ADDRESS",
            description = "An alias, a shared mailbox or a +tag of yours. Default: the account's address.")
    private String from = "";

    @Option(names = "--to", paramLabel = "ADDRESS", description = "A recipient, or a list. Repeats.")
    private List<String> to = new ArrayList<>();

    @Option(names = "--cc", paramLabel = "ADDRESS", description = "The same, for copies.")
    private List<String> cc = new ArrayList<>();

    @Option(names = "--bcc", paramLabel = "ADDRESS", description = "The same, for blind copies.")
    private List<String> bcc = new ArrayList<>();

    @Option(
            names = {"-s", "--subject"},
            paramLabel = "TEXT",
            description = "It is encrypted too.")
    private String subject = "";

    @Option(
            names = {"-a", "--attach"},
            paramLabel = "FILE",
            description = "An attachment. Repeats.")
    private List<Path> attachments = new ArrayList<>();

    @Option(
            names = "--label",
            paramLabel = "WORD",
            description = "A keyword for the recipients' gateway, besides the subject's words. Repeats.")
    private List<String> labels = new ArrayList<>();

    @Option(names = "--plaintext", description = "Sends it without any encryption, to all its recipients.")
    private boolean plain;

    @Option(
            names = "--add-partners",
            description = "First makes outsiders among the recipients partners, where your organisation allows it.")
    private boolean addPartners;

    @Option(
            names = "--queue",
            description = "If no server answers, leaves it in the outbox, for sync or the app to send.")
    private boolean queue;

    @Option(
            names = "--anonymous",
            description =
                    "Sends it through the pinned cascade, with no sender, 16 KB a minute. Nobody can reply. With --queue the app or sync sends it.")
    private boolean anonymous;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "Leaves it in the outbox until then, such as 2031-03-01T09:00. The app or sync sends it.")
    private @Nullable String at;

    @Mixin
    private DelegateOption delegation;

    @Parameters(arity = "0..1", paramLabel = "IN", description = "The text. Default: standard input.")
    private @Nullable Path body;

    private void checkUsage() {
        if (offline || (to.isEmpty() && cc.isEmpty() && bcc.isEmpty())) {
            throw wrongUsage(offline ? "to write while offline, give --queue" : "give --to, --cc or --bcc");
        }
        if (anonymous && (plain || !from.isEmpty() || !labels.isEmpty())) {
            throw wrongUsage("--anonymous goes with none of --plaintext, --from and --label");
        }
        if (addPartners && (plain || anonymous)) {
            throw wrongUsage("--add-partners goes with neither --plaintext nor --anonymous");
        }
        if (anonymous && at != null) {
            throw wrongUsage("anonymous mail leaves at a steady rate, so it takes no --at");
        }
    }

    /** In the computer's zone, unless it names an offset. */
    private Instant timeOf(String typed, Instant now) {
        try {
            TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    typed.strip().replace(' ', 'T'), Instant::from, LocalDateTime::from);
            Instant due = parsed instanceof LocalDateTime local
                    ? local.atZone(ZoneId.systemDefault()).toInstant()
                    : Instant.from(parsed);
            if (!due.isAfter(now)) {
                throw wrongUsage("--at " + typed + " has passed; give a time in the future");
            }
            return due;
        } catch (DateTimeParseException e) {
            throw wrongUsage("--at takes a date and a time, such as 2031-03-01T09:00 or 2031-03-01T09:00+01:00");
        }
    }

    static String format(Instant due) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(due.atZone(ZoneId.systemDefault()));
    }

    /** A helper would serve the whole process, and anonymous mail keeps its command waiting for minutes. */
    @Override
    boolean mayBeHandedOver() {
        return !anonymous && !delegation.isChosen();
    }

    @Override
    void run(MailService service, String account) throws IOException {
        checkUsage();
        Optional<Instant> due = Optional.ofNullable(at)
                .map(typed -> timeOf(typed, service.vault.profile.clock().instant()));
        service.keyring.sealThrough(delegation.reportingTo(err()));
        if (Streams.named(body).isEmpty() && caller().isInteractive()) {
            err().println("Type the mail, and end it with " + Terminal.END_OF_INPUT + ".");
        }
        Draft draft = Draft.of("", subject, Streams.text(body, caller()))
                .withFrom(from)
                .withAnonymity(anonymous)
                .withLabels(String.join(", ", labels))
                .withRecipients(String.join("\n", to), String.join("\n", cc), String.join("\n", bcc));
        DraftSession session = service.drafts.begin(account, draft);
        Outbox.Report report;
        try {
            List<DraftAttachment> files = new ArrayList<>();
            for (Path file : attachments) {
                files.add(session.attach(file, caller().progress()));
            }
            if (addPartners) {
                addPartners(service, Addressing.parse(draft, account));
            }
            if (due.isPresent()) {
                session.sendAt(account, draft.withAttachments(files), plain, due.get());
                noteSuccess();
                out().println("In the outbox until " + format(due.get())
                        + ". It leaves only when the app or pairmail sync runs then, or later.");
                return;
            }
            report = session.send(account, draft.withAttachments(files), plain, queue, caller().progress());
        } catch (IOException e) {
            session.abandonUnlessQueued();
            throw withAdvice(e, service, account);
        }
        // A word to the key server now would tell it who has just written.
        if (anonymous) {
            noteSuccess();
            new AnonymousSending(this, service).follow(session.savedId().orElseThrow(), !queue);
            return;
        }
        tell(this, report);
        renew(service);

        service.keyring.keepPairKeys();
        ContactsCommand.warnOfMistyped(
                this, service, report.delivery().recipientStates().keySet());
    }

    private IOException withAdvice(IOException thrown, MailService service, String account) {
        return thrown instanceof Failure failure
                        && failure.code() == ErrorCode.OUTSIDE_REALM
                        && !addPartners
                        && !anonymous
                        && new NewPartners(service.keyring, account).areAllowed()
                ? new Failure(
                        failure.code(),
                        failure.getMessage() + "; to invite them as a partner, give --add-partners",
                        failure)
                : thrown;
    }

    private void addPartners(MailService service, Addressing addressing) throws IOException {
        new NewPartners(service.keyring, addressing.author().toString())
                .addAmong(addressing.recipients())
                .forEach(partner -> err().println(partner + " is now a partner. The mail says how to get in."));
    }

    static void tell(ProfileCommand command, Outbox.Report report) throws Failure {
        DeliveryStatus delivery = report.delivery();
        String reached = Recipients.join(delivery.with(DeliveryStatus.RecipientState.SENT));
        if (delivery.reachedAll()) {
            command.noteSuccess();
            command.out()
                    .println((delivery.plain() ? "Sent, NOT encrypted, to " : "Sent, encrypted, to ") + reached + ".");
        } else if (report.held()
                || !delivery.with(DeliveryStatus.RecipientState.UNSURE).isEmpty()) {
            throw new Failure(
                    !delivery.hasLeft() && report.ranInto(ErrorCode.DISK_FULL)
                            ? ErrorCode.DISK_FULL
                            : ErrorCode.PARTLY_SENT,
                    (reached.isEmpty() ? "" : "the mail went to " + reached + "; ") + delivery.describeProblems()
                            + "; see: pairmail outbox");
        } else {
            command.noteSuccess();
            command.out().println("Queued in the outbox.");
        }
        warnOfProblems(command, delivery);
    }

    private static void warnOfProblems(ProfileCommand command, DeliveryStatus delivery) {
        if (delivery.hasProblems()) {
            command.warn(new Failure(ErrorCode.PARTLY_SENT, delivery.describeProblems()));
        }
    }
}

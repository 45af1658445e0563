package org.pairmail.engine.outbox;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.engine.mail.Addressing;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.net.SmtpMessage;
import org.pairmail.engine.net.SmtpSession;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.store.Contacts;
import org.pairmail.engine.store.DeliveryStatus;
import org.pairmail.engine.store.OutgoingMail;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** One try to bring a mail to its recipients and to Sent. Each recipient's state is on the disk before the next step. */
final class SmtpDelivery {
    /** All that a server has to take in one transaction (RFC 5321, section 4.5.3.1.8). */
    private static final int RECIPIENTS_AT_ONCE = 100;

    private static final String NO_ANSWER = "the server's answer never came, so it may or may not have been sent";

    private final ProfileContext context;
    private final DeliveryRecord record;
    private final Addressing addressing;

    SmtpDelivery(ProfileContext context, DeliveryRecord record, Addressing addressing) {
        this.context = context;
        this.record = record;
        this.addressing = addressing;
    }

    void run(boolean maySend, Progress progress) throws IOException {
        if (maySend) {
            deliver(progress);
            noteCorrespondents();
        }
        keepCopy();
    }

    private void deliver(Progress progress) throws IOException {
        OutgoingMail outgoing = record.outgoing();

        List<String> waiting = record.waiting();
        if (waiting.isEmpty()) {
            return;
        }
        List<String> addresses =
                Stream.concat(Stream.of(outgoing.account()), waiting.stream()).toList();
        try (SmtpSession smtp = context.connector(outgoing.account()).smtp(SmtpSession.needsUtf8(addresses))) {
            for (SmtpMessage mail : new OutgoingSealer(context, outgoing, addressing).deliveries()) {
                List<String> recipients =
                        mail.recipients().stream().filter(waiting::contains).toList();
                for (int first = 0; first < recipients.size(); first += RECIPIENTS_AT_ONCE) {
                    SmtpMessage.Measure measure = mail.measure();
                    smtp.check(addresses, measure.size());
                    transmit(
                            smtp,
                            new SmtpMessage(
                                    recipients.subList(first, Math.min(recipients.size(), first + RECIPIENTS_AT_ONCE)),
                                    out -> mail.content().writeTo(progress.watching(out, measure.size())),
                                    measure.eightBit()));
                }
            }
        }
    }

    private void transmit(SmtpSession smtp, SmtpMessage mail) throws IOException {
        try {
            smtp.send(new SmtpMessage(
                    mail.recipients(),
                    out -> {
                        mail.content().writeTo(out);
                        // The line that ends the mail follows. From then on the server may have taken it.
                        record.noteDoubt(mail.recipients(), NO_ANSWER);
                    },
                    mail.eightBit()));
        } catch (Failure failure) {
            boolean refused = failure.code() == ErrorCode.SEND_REFUSED;
            if (refused) {
                record.noteAnswer(
                        mail.recipients(), DeliveryStatus.RecipientState.REFUSED, String.valueOf(failure.getMessage()));
            } else if (failure.code() == ErrorCode.SEND_DEFERRED) {
                record.noteAnswer(mail.recipients(), DeliveryStatus.RecipientState.WAITING, "");
            }
            // While nobody has it, the whole mail can still be put right.
            if (!refused || !record.outgoing().delivery().hasLeft()) {
                throw failure;
            }
            return;
        }
        record.noteAnswer(mail.recipients(), DeliveryStatus.RecipientState.SENT, "");
    }

    /** The mail has gone, so a failure here must not look like one of sending. */
    private void noteCorrespondents() {
        List<Address> reached = record.outgoing().delivery().with(DeliveryStatus.RecipientState.SENT);
        try {
            context.store()
                    .contacts
                    .add(Stream.of(addressing.to(), addressing.cc(), addressing.bcc())
                            .flatMap(List::stream)
                            .filter(recipient -> reached.contains(recipient.address()))
                            .map(recipient -> new Contacts.Sighting(
                                    recipient.mailbox(), Contacts.Evidence.WRITTEN_TO, context.now()))
                            .toList());
        } catch (IOException e) {
            DiagnosticLog.note(Failure.of(e));
        }
    }

    private void keepCopy() throws IOException {
        OutgoingMail outgoing = record.outgoing();

        if (outgoing.delivery().copied()
                || outgoing.delivery().with(DeliveryStatus.RecipientState.SENT).isEmpty()) {
            return;
        }
        ServerConnector connector = context.connector(outgoing.account());
        context.backOff(connector).retrying(() -> {
            try (ImapSession imap = connector.imap()) {
                new OwnCopy(context, outgoing, imap).keepInSent(addressing, connector);
                return true;
            }
        });

        record.noteCopied();
    }
}

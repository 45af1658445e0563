package org.pairmail.mailclient.service;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.plugin.SealedMail;
import org.pairmail.plugin.internal.mime.MailSize;

/** Takes a sealed mail to the SMTP server, and its own copy to Sent. It never sees an unsealed one. */
final class Sending {
    private final Connector connector;
    private final ImapStore imap;

    Sending(Connector connector, ImapStore imap) {
        this.connector = connector;
        this.imap = imap;
    }

    /** Throws only while nobody has got the mail, so that trying again never sends it twice. */
    SendReport send(SealedMail mail) throws IOException {
        List<SealedMail.Delivery> deliveries = mail.deliveries();
        boolean utf8 = Stream.concat(
                        Stream.of(connector.account.address()),
                        deliveries.stream().flatMap(delivery -> addressesOf(delivery).stream()))
                .anyMatch(address -> !US_ASCII.newEncoder().canEncode(address));
        List<String> reached = new ArrayList<>();
        Map<String, String> missed = new LinkedHashMap<>();
        SMTPTransport smtp = connector.smtp(utf8);
        try {
            if (utf8 && !smtp.supportsExtension("SMTPUTF8")) {
                throw new Failure(
                        "send-refused",
                        connector.account.smtp() + " does not take addresses with letters outside ASCII before the @");
            }
            for (SealedMail.Delivery delivery : deliveries) {
                try {
                    deliver(smtp, delivery);
                    reached.addAll(addressesOf(delivery));
                } catch (IOException e) {
                    if (reached.isEmpty()) {
                        throw e;
                    }
                    missed.put(
                            addressesOf(delivery).get(0),
                            String.valueOf(Failure.of(e).getMessage()));
                }
            }
        } finally {
            Connector.hangUp(smtp);
        }
        return new SendReport(reached, missed, keepCopy(mail));
    }

    private void deliver(SMTPTransport smtp, SealedMail.Delivery delivery) throws IOException {
        try {
            MimeMessage message = delivery.message();
            MailSize.check(message.getSize(), Profile.mailSizeLimit());
            String limit = Objects.requireNonNullElse(smtp.getExtensionParameter("SIZE"), "");
            if (limit.matches("[1-9][0-9]{0,17}") && message.getSize() > Long.parseLong(limit)) {
                throw new PairmailException(
                        Outcome.TOO_LARGE,
                        "the sealed mail has " + message.getSize() + " bytes, and " + connector.account.smtp()
                                + " has a limit of " + limit + "; remove an attachment");
            }
            smtp.sendMessage(message, delivery.recipients());
        } catch (MessagingException | IllegalStateException failedOrDisconnected) {
            throw connector.explain(connector.account.smtp(), failedOrDisconnected);
        }
    }

    private Optional<String> keepCopy(SealedMail mail) {
        try {
            imap.keepInSent(mail.ownCopy().orElseThrow());
            return Optional.empty();
        } catch (IOException | MessagingException | RuntimeException e) {
            return Optional.of("the mail was sent, but there is no copy in Sent: "
                    + Failure.of(e).getMessage());
        }
    }

    private static List<String> addressesOf(SealedMail.Delivery delivery) {
        return Arrays.stream(delivery.recipients())
                .map(InternetAddress::getAddress)
                .toList();
    }
}

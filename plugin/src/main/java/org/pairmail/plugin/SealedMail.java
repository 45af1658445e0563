package org.pairmail.plugin;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;

/** The mails that travel in place of one mail. Each is sealed when it is asked for, to spare memory. */
public final class SealedMail {
    private final Carrier carrier;
    private final List<List<Address>> groups;
    private final byte[] hiddenHeaderLines;

    SealedMail(Carrier carrier, List<List<Address>> groups, byte[] hiddenHeaderLines) {
        this.carrier = carrier;
        this.groups = groups;
        this.hiddenHeaderLines = hiddenHeaderLines;
    }

    /** One SMTP transaction. */
    public final class Delivery {
        private final List<Address> recipients;

        private Delivery(List<Address> recipients) {
            this.recipients = recipients;
        }

        /** Also the message's {@code getAllRecipients()}. Its headers name others, or nobody. */
        public InternetAddress[] recipients() {
            return Carrier.forSmtp(recipients);
        }

        public MimeMessage message() throws IOException, MessagingException {
            return carrier.carry(new byte[0], recipients);
        }
    }

    /** One for all of To and Cc, if there are any, and then one for each Bcc recipient. */
    public List<Delivery> deliveries() {
        return groups.stream().map(Delivery::new).toList();
    }

    /** A copy for the Sent folder, which keeps Bcc inside and opens for the sender alone. A guest has none. */
    public Optional<MimeMessage> ownCopy() throws IOException, MessagingException {
        Optional<Address> sender = carrier.sender();
        return sender.isEmpty()
                ? Optional.empty()
                : Optional.of(carrier.carry(hiddenHeaderLines, List.of(sender.get())));
    }
}

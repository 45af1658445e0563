package org.pairmail.plugin;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.Sealer;

/** The mails that travel in place of one mail. Each is sealed when it is asked for, to spare memory. */
public final class SealedMail {
    private final Carrier carrier;
    private final Sealer own;
    private final List<Group> groups;
    private final byte[] hiddenHeaderLines;

    record Group(Sealer sealer, List<Address> recipients) {}

    SealedMail(Carrier carrier, Sealer own, List<Group> groups, byte[] hiddenHeaderLines) {
        this.carrier = carrier;
        this.own = own;
        this.groups = groups;
        this.hiddenHeaderLines = hiddenHeaderLines;
    }

    /** One SMTP transaction. */
    public final class Delivery {
        private final Group group;

        private Delivery(Group group) {
            this.group = group;
        }

        /** Also the message's {@code getAllRecipients()}. Its headers name others, or nobody. */
        public InternetAddress[] recipients() {
            return Carrier.forSmtp(group.recipients);
        }

        public MimeMessage message() throws IOException, MessagingException {
            return carrier.carry(group.sealer, new byte[0], group.recipients);
        }
    }

    /** One for all of To and Cc in each realm, and then one for each Bcc recipient. */
    public List<Delivery> deliveries() {
        return groups.stream().map(Delivery::new).toList();
    }

    /** A copy for the Sent folder, which keeps Bcc inside and opens for the sender alone. A guest has none. */
    public Optional<MimeMessage> ownCopy() throws IOException, MessagingException {
        Optional<Address> sender = own.sender();
        return sender.isEmpty()
                ? Optional.empty()
                : Optional.of(carrier.carry(own, hiddenHeaderLines, List.of(sender.get())));
    }
}

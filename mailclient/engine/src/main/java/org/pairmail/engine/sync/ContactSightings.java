package org.pairmail.engine.sync;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.store.Contacts;
import org.pairmail.mime.MailHeaders;
import org.pairmail.mime.Mailbox;

/** What one mail shows of the addresses that the user corresponds with. */
final class ContactSightings {
    private static final int MAX_PER_MAIL = 50;

    /** A bounce may arrive before its mail's copy has reached Sent, and must still count as the later. */
    private static final Duration COPYING = Duration.ofMinutes(10);

    private static final Pattern RECIPIENT =
            Pattern.compile("(?im)^(?:Final|Original)-Recipient: *rfc822; *(\\S{1,300}) *$");

    /** No such mailbox, or no such domain (RFC 3463). */
    private static final Pattern NO_SUCH_ADDRESS = Pattern.compile("(?im)^Status: *5\\.(?:1\\.(?:[1236]|10)|4\\.4)\\b");

    private ContactSightings() {}

    static List<Contacts.Sighting> in(ShownMail mail, boolean sent, Instant arrival) {
        boolean verified = mail.protection().level() == Protection.Level.VERIFIED;
        MailHeaders headers = mail.content().headers();
        Stream<Contacts.Sighting> found = Stream.empty();
        // A stranger, or the provider, must not be able to plant a colleague's name on another address.
        if (sent) {
            Contacts.Evidence evidence = verified ? Contacts.Evidence.WRITTEN_TO : Contacts.Evidence.SEEN_IN_SENT;
            found = Stream.of("To", "Cc", "Bcc")
                    .flatMap(header -> headers.mailboxes(header).stream())
                    .map(person -> new Contacts.Sighting(person, evidence, arrival));
        } else if (mail.protection().level().isVerified()) {
            found = headers.mailboxes("From").stream()
                    .map(person -> new Contacts.Sighting(person, Contacts.Evidence.HEARD_FROM, arrival));
        } else if (headers.text("Content-Type")
                .orElse("")
                .toLowerCase(Locale.ROOT)
                .startsWith("multipart/report")) {
            found = Pattern.compile("\n\n")
                    .splitAsStream(mail.readableText())
                    .filter(block -> NO_SUCH_ADDRESS.matcher(block).find())
                    .flatMap(block -> RECIPIENT.matcher(block).results())
                    .map(match -> new Contacts.Sighting(
                            new Mailbox("", match.group(1)), Contacts.Evidence.BOUNCED, arrival.plus(COPYING)));
        }
        return found.limit(MAX_PER_MAIL).toList();
    }
}

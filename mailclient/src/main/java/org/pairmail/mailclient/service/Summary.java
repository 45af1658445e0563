package org.pairmail.mailclient.service;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.pairmail.plugin.internal.mime.Mailbox;

/**
 * A row of a folder's list.
 *
 * @param correspondent the sender, or in Sent the recipients
 */
public record Summary(
        MailId id, Instant arrival, boolean unread, String correspondent, String subject, Protection.Level level) {
    static Summary of(ImapStore.Entry entry, ShownMail mail) {
        List<String> headers = entry.id().box() == Box.SENT ? List.of("To", "Cc", "Bcc") : List.of("From");
        Protection.Level level = mail.protection().level();
        // Addresses alone: a name is whatever its writer chose, and in a narrow list it would hide the address.
        String correspondent = SafeText.line(headers.stream()
                .flatMap(header -> mail.content().headers().mailboxes(header).stream())
                .map(Mailbox::address)
                .collect(Collectors.joining(", ")));
        return new Summary(entry.id(), entry.arrival(), entry.unread(), correspondent, mail.subject(), level);
    }

    public Summary withUnread(boolean isUnread) {
        return new Summary(id, arrival, isUnread, correspondent, subject, level);
    }
}

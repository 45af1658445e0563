package org.pairmail.mailclient.service;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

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
        String correspondent = headers.stream()
                .map(mail::people)
                .filter(people -> !people.isEmpty())
                .collect(Collectors.joining(", "));
        return new Summary(entry.id(), entry.arrival(), entry.unread(), correspondent, mail.subject(), level);
    }

    public Summary withUnread(boolean isUnread) {
        return new Summary(id, arrival, isUnread, correspondent, subject, level);
    }
}

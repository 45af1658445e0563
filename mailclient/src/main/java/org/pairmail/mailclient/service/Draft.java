package org.pairmail.mailclient.service;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.plugin.internal.mime.MailHeaders;
import org.pairmail.plugin.internal.mime.Mailbox;

/**
 * A mail that is being written. The recipients are still as they were typed.
 *
 * @param from empty for the account's own address
 * @param references the IDs of the mails that it answers, the direct parent last
 */
public record Draft(
        String from,
        String to,
        String cc,
        String bcc,
        String subject,
        String text,
        List<Path> attachments,
        List<String> references) {
    public static final Draft EMPTY = new Draft("", "", "", "", "", "", List.of(), List.of());

    private static final Pattern MESSAGE_ID = Pattern.compile("<[!-;=?-~]{1,250}>");
    private static final int MAX_REFERENCES = 20;

    /** Takes everything from the mail as it is shown, and so from the inner headers of a sealed one. */
    public static Draft replyTo(ShownMail mail, Address self, boolean toAll) {
        MailHeaders headers = mail.content().headers();
        List<Mailbox> to = headers.mailboxes(headers.raw("Reply-To").isEmpty() ? "From" : "Reply-To");
        if (headers.soleAuthor().equals(Optional.of(self))
                && !headers.mailboxes("To").isEmpty()) {
            to = headers.mailboxes("To");
        }
        Set<Optional<Address>> named = new HashSet<>(Set.of(Optional.of(self)));
        to.forEach(mailbox -> named.add(mailbox.canonical()));
        List<Mailbox> cc = Stream.of("To", "Cc")
                .flatMap(header -> headers.mailboxes(header).stream())
                .filter(mailbox -> toAll && named.add(mailbox.canonical()))
                .toList();
        List<String> ids = Stream.of("References", "Message-ID")
                .flatMap(header -> headers.raw(header).stream())
                .flatMap(value -> MESSAGE_ID.matcher(value).results())
                .map(MatchResult::group)
                .toList();
        String quote = mail.readableText().lines().map(line -> "> " + line).collect(Collectors.joining("\n"));
        return new Draft(
                "",
                typed(to),
                typed(cc),
                "",
                mail.subject().matches("(?i)re:.*") ? mail.subject() : "Re: " + mail.subject(),
                "\n\n" + mail.people("From") + " wrote:\n" + quote + "\n",
                List.of(),
                ids.subList(Math.max(0, ids.size() - MAX_REFERENCES), ids.size()));
    }

    Address author(Account account) throws PairmailException {
        return Address.parse(from.isBlank() ? account.address() : from);
    }

    private static String typed(List<Mailbox> mailboxes) {
        return mailboxes.stream()
                .map(mailbox -> SafeText.line(mailbox.toString()))
                .collect(Collectors.joining(", "));
    }

    @Override
    public String toString() {
        return "Draft[hidden]";
    }
}

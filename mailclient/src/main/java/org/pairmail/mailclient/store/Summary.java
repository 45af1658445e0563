package org.pairmail.mailclient.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.mailclient.mail.Draft;
import org.pairmail.mailclient.mail.DraftMessage;
import org.pairmail.mailclient.mail.Flag;
import org.pairmail.mailclient.mail.Protection;
import org.pairmail.mailclient.mail.SafeText;
import org.pairmail.plugin.internal.mime.MailHeaders;
import org.pairmail.plugin.internal.mime.Mailbox;

/**
 * A row of a list of mail.
 *
 * @param thread the same for all mail of one conversation
 * @param level empty until the whole mail has been fetched
 */
public record Summary(
        long id,
        long folder,
        long thread,
        Instant arrival,
        int flags,
        List<Mailbox> from,
        String to,
        String subject,
        Optional<Protection.Level> level,
        boolean hasAttachments) {
    static Summary of(Map<String, Object> row, StoreCipher cipher) {
        Head head = Head.open(cipher, Columns.number(row, "print"), Columns.bytes(row, "head"));
        MailHeaders headers =
                MailHeaders.ifWithinLimit(head.headers().getBytes(ISO_8859_1)).orElseThrow();
        long id = Columns.number(row, "id");
        return new Summary(
                id,
                Columns.number(row, "folder"),
                row.get("thread") == null ? id : Columns.number(row, "thread"),
                Instant.ofEpochSecond(Columns.number(row, "arrival")),
                (int) Columns.number(row, "flags"),
                headers.mailboxes("From").stream()
                        .map(mailbox -> new Mailbox(SafeText.line(mailbox.name()), SafeText.line(mailbox.address())))
                        .toList(),
                SafeText.line(headers.text(DraftMessage.TYPED + "To")
                        .orElseGet(() -> Stream.of("To", "Cc", "Bcc")
                                .flatMap(name -> headers.mailboxes(name).stream())
                                .map(Mailbox::address)
                                .collect(Collectors.joining(", ")))),
                SafeText.line(headers.text("Subject").orElse("")),
                head.level(),
                head.hasAttachments());
    }

    /** Its id is the letter's, negated. */
    public static Summary of(Letter letter) {
        Draft draft = letter.draft();
        return new Summary(
                -letter.id(),
                0,
                -letter.id(),
                Instant.ofEpochSecond(letter.time()),
                Flag.SEEN.bit | Flag.DRAFT.bit,
                List.of(),
                SafeText.line(Stream.of(draft.to(), draft.cc(), draft.bcc())
                        .filter(typed -> !typed.isBlank())
                        .collect(Collectors.joining(", "))),
                SafeText.line(draft.subject()),
                Optional.empty(),
                !draft.attachments().isEmpty());
    }

    public boolean isLetter() {
        return id < 0;
    }

    /** In a conversation of its own. */
    public Summary alone() {
        return new Summary(id, folder, id, arrival, flags, from, to, subject, level, hasAttachments);
    }

    public boolean has(Flag flag) {
        return flag.isIn(flags);
    }

    /** Addresses alone: a name is whatever its writer chose. */
    public String sender() {
        return from.stream().map(Mailbox::address).collect(Collectors.joining(", "));
    }
}

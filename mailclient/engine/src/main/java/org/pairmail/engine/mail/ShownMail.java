package org.pairmail.engine.mail;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.SenderProof;
import org.pairmail.engine.mail.content.AttachedFile;
import org.pairmail.engine.mail.content.HtmlText;
import org.pairmail.engine.mail.content.MailContent;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.MailHeaders;
import org.pairmail.mime.Mailbox;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * A mail as it is put before a person. Of a sealed mail, {@code content} is the inner message alone.
 *
 * @param hasTextOutside whether there is more around the envelope than the usual note, such as a server's footer
 * @param failure why it is {@link Protection.Level#UNREADABLE}
 */
public record ShownMail(
        Protection protection,
        MailContent content,
        Optional<OpenedMail> opened,
        Optional<Failure> failure,
        boolean hasTextOutside) {
    private static final Pattern PICTURE_ID = Pattern.compile("(?i)src=[\"']?cid:([^\"'\\s<>]++)");
    private static final Set<ErrorCode> SEALED_BUT_UNOPENED = Stream.of(
                    Outcome.UNSUPPORTED_VERSION,
                    Outcome.DAMAGED,
                    Outcome.OTHER_REALM,
                    Outcome.MISSING_PERIOD_KEY,
                    Outcome.NOT_A_RECIPIENT)
            .map(ErrorCode::of)
            .collect(Collectors.toUnmodifiableSet());

    /** Opens a mail with some keys. */
    public interface Opening {
        OpenedMail open(byte[] mail) throws IOException;
    }

    /** A mail that cannot be opened is shown as such, so that it never blocks the others. */
    public static ShownMail of(byte[] mail, Opening opening) {
        try {
            Optional<OpenedMail> opened = isReport(mail) ? Optional.empty() : openIfSealed(mail, opening);
            if (opened.isEmpty()) {
                return unprotected(mail);
            }
            MailContent content = MailContent.ofSealed(opened.get().content());
            return new ShownMail(
                    Protection.of(opened.get(), content.headers()),
                    content,
                    opened,
                    Optional.empty(),
                    Envelopes.hasMoreThanItsNote(mail));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            return unreadable(mail, Failure.of(e));
        }
    }

    /** Also for the mail around an envelope, on its own and as what it is: not encrypted. */
    public static ShownMail unprotected(byte[] mail) throws IOException {
        MailContent content = MailContent.of(mail);
        return new ShownMail(Protection.of(content), content, Optional.empty(), Optional.empty(), false);
    }

    /** A bounce returns one's own envelope. Showing that would hide the news that it did not arrive. */
    private static boolean isReport(byte[] mail) {
        return MailHeaders.ifWithinLimit(mail)
                .filter(headers -> headers.parameterized("Content-Type").value().equals("multipart/report"))
                .isPresent();
    }

    public static ShownMail unreadable(byte[] mail, Failure failure) {
        return new ShownMail(
                new Protection(Protection.Level.UNREADABLE, String.valueOf(failure.getMessage())),
                MailContent.headersOf(mail),
                Optional.empty(),
                Optional.of(failure),
                false);
    }

    private static Optional<OpenedMail> openIfSealed(byte[] mail, Opening opening) throws IOException {
        try {
            return Optional.of(opening.open(mail));
        } catch (PairmailException refusal) {
            if (refusal.outcome() != Outcome.NOT_PAIRMAIL) {
                throw refusal;
            }
            return Optional.empty();
        }
    }

    /** For a reader that shows the mail's event by itself. */
    public ShownMail besideItsEvent() throws IOException {
        return new ShownMail(protection, content.besideItsEvent(), opened, failure, hasTextOutside);
    }

    public String subject() {
        return SafeText.line(content.headers().text("Subject").orElse(""));
    }

    /** A header's mailboxes on one line. A name that poses as an address is left out. */
    public String people(String header) {
        return SafeText.line(content.headers().mailboxes(header).stream()
                .map(mailbox -> new Mailbox(DisplayNames.clean(mailbox.name()), mailbox.address()).toString())
                .collect(Collectors.joining(", ")));
    }

    public boolean isSealed() {
        return opened.isPresent()
                || failure.filter(cause -> SEALED_BUT_UNOPENED.contains(cause.code()))
                        .isPresent();
    }

    /** The other organisation that vouches for the sender, by its domain. */
    public Optional<String> organisation() {
        return opened.flatMap(Protection::organisationOf);
    }

    /** The id of the realm on whose pin this mail's status depends. */
    public Optional<String> proofRealm() {
        return opened.flatMap(OpenedMail::proof).map(SenderProof::realmId);
    }

    public boolean outerFromDiffers() {
        return opened.isPresent() && opened.get().outerFromDiffers();
    }

    /** The plain body, or else the words of the HTML one. Nothing in it is loaded or run. */
    public String readableText() {
        return SafeText.block(content.text()
                .filter(text -> !text.isBlank())
                .or(() -> content.html().map(HtmlText::of))
                .orElse(""));
    }

    /** For passing it on. The sender's own copy and a draft name the Bcc recipients, who must not go with it. */
    public void writeWithoutBcc(OutputStream out) throws IOException {
        content.writeTo(out, List.of("Bcc", "Resent-Bcc", DraftMessage.TYPED + "Bcc"));
    }

    public List<Attachment> attachments() throws IOException {
        List<Attachment> attachments = new ArrayList<>();
        for (AttachedFile part : content.attachments()) {
            attachments.add(new Attachment(part));
        }
        return attachments;
    }

    /** A picture in the text, such as a signature's logo, does not count. */
    public boolean hasAttachments() {
        if (content.attachments().isEmpty()) {
            return false;
        }
        Set<String> shown = PICTURE_ID
                .matcher(content.html().orElse(""))
                .results()
                .map(found -> found.group(1).replace("%40", "@"))
                .collect(Collectors.toSet());
        return content.attachments().stream()
                .anyMatch(part -> !part.mediaType().startsWith("image/")
                        || part.contentId()
                                .map(id -> id.replaceAll("[<>\\s]", ""))
                                .filter(shown::contains)
                                .isEmpty());
    }

    public Optional<Attachment> calendarFile() throws IOException {
        return content.calendar().isEmpty()
                ? Optional.empty()
                : Optional.of(new Attachment(content.calendar().get().toSave()));
    }
}

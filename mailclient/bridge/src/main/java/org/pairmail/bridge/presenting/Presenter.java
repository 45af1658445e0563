package org.pairmail.bridge.presenting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.internet.MimeUtility;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.bridge.presenting.Colleagues.Proof;
import org.pairmail.bridge.presenting.Presentation.Remote;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.people.DomainWarning;
import org.pairmail.mime.BufferStream;
import org.pairmail.mime.HeaderBlock;
import org.pairmail.mime.HeaderField;
import org.pairmail.mime.MailEditor;
import org.pairmail.mime.MailHeaders;
import org.pairmail.mime.MimeNode;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.support.Failure;

/**
 * Makes the bytes that a mail program sees. It stores nothing, and asks no server.
 *
 * @param arrival that of the mail, since one from long before a domain was pinned needs no proof
 */
public record Presenter(Colleagues colleagues, boolean remoteContentAllowed, Instant arrival) {

    private static final String SUBJECT = "Subject";
    private static final String UNOPENED = "[Cannot be opened]";
    /** What an explanation takes from the mail that it stands for, so that it is listed in its place. */
    private static final List<String> LISTED_FIELDS =
            List.of("From", "To", "Cc", "Date", SUBJECT, "Message-ID", "In-Reply-To", "References");

    private static final int MAX_DETAIL_LENGTH = 600;
    private static final int MAX_LINE_LENGTH = 900;
    private static final Pattern LINE_BREAK = Pattern.compile("[\\r\\n]");

    /** The boundary can be fixed, since no line of base64 begins with a hyphen. */
    private static final String EXPLANATION = """
            --=_pairmail_bridge
            Content-Type: text/plain; charset=utf-8
            Content-Transfer-Encoding: %s

            %s
            """;

    private static final String ORIGINAL = """
            --=_pairmail_bridge
            Content-Type: application/octet-stream; name="original.eml"
            Content-Disposition: attachment; filename="original.eml"
            Content-Transfer-Encoding: base64

            """.replace("\n", "\r\n");
    private static final String END = "\r\n--=_pairmail_bridge--\r\n";

    /** For mail that has just come. */
    public Presenter(Colleagues colleagues, boolean remoteContentAllowed) {
        this(colleagues, remoteContentAllowed, Instant.MAX);
    }

    public Presenter forArrival(Instant time) {
        return new Presenter(colleagues, remoteContentAllowed, time);
    }

    /** Whether the subject gets {@link StatusMarks#WARNING}. */
    public boolean needsWarning(String senders, Proof proof, Optional<Protection.Level> status) {
        return colleagues.needsWarning(senders, proof)
                || domainWarning(senders, proof, status).isPresent();
    }

    private Optional<DomainWarning> domainWarning(String senders, Proof proof, Optional<Protection.Level> status) {
        return colleagues
                .domainWarning(senders, status.orElse(Protection.Level.NOT_ENCRYPTED))
                .filter(warning -> warning.concerns(arrival))
                .filter(warning -> proof != Proof.FILED_BY_THE_USER || !colleagues.isFromTheUser(senders));
    }

    /**
     * Presents a mail that this device has whole.
     *
     * @param source as the server holds it
     * @param filedByTheUser whether it is among the user's drafts or sent mail
     */
    public Presentation of(byte[] source, ShownMail mail, boolean filedByTheUser) throws IOException {
        Proof proof = filedByTheUser ? Proof.FILED_BY_THE_USER : Proof.NONE;
        Failure failure;
        try {
            if (mail.opened().isPresent()) {
                return opened(mail, proof);
            }
            if (mail.failure().isEmpty()) {
                return ordinary(source, mail.protection(), proof);
            }
            failure = mail.failure().get();
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            failure = Failure.of(e);
        }
        return explanation(source, Optional.of(source), failure, proof);
    }

    /** For a mail of which this device has only some header fields, and cannot have more. */
    public Presentation ofMissing(byte[] header, Failure why, boolean filedByTheUser) throws IOException {
        return explanation(header, Optional.empty(), why, filedByTheUser ? Proof.FILED_BY_THE_USER : Proof.NONE);
    }

    private Presentation ordinary(byte[] source, Protection protection, Proof proof) throws IOException {
        int offset = HeaderBlock.lengthIn(ByteBuffer.wrap(source));
        HeaderBlock header = HeaderBlock.of(new String(source, 0, offset, ISO_8859_1));
        Presentation.Basis basis = basis(header, Optional.of(protection.level()), Remote.NOT_CONCERNED, proof, true);
        return new Presentation(
                basis,
                withStatus(header, basis, List.of(protection.detail())),
                Presentation.bodyOf(source, offset),
                OptionalInt.of(offset));
    }

    /** Not a byte of it comes from outside the envelope. */
    private Presentation opened(ShownMail mail, Proof otherwise) throws IOException {
        ByteBuffer inner = MailEditor.withoutBinary(MimeNode.parse(
                asMail(BufferStream.rest(mail.opened().orElseThrow().content(), Integer.MAX_VALUE))));
        Optional<ByteBuffer> inert = RemoteContent.removedFrom(inner);
        Remote remote = inert.isEmpty() ? Remote.NOT_CONCERNED : remoteContentAllowed ? Remote.ALLOWED : Remote.REMOVED;
        ByteBuffer shown = remote == Remote.REMOVED ? inert.orElseThrow() : inner;

        List<String> details = new ArrayList<>(List.of(mail.protection().detail()));
        if (mail.outerFromDiffers()) {
            details.add("it arrived under another sender's name, so someone may have passed it on");
        }
        if (mail.hasTextOutside()) {
            details.add("the Pairmail app shows the unprotected text that came around it");
        }
        if (remote == Remote.REMOVED) {
            details.add("whatever could load remote content was removed");
        }
        Protection.Level level = mail.protection().level();
        HeaderBlock header = HeaderBlock.of(shown);
        Presentation.Basis basis =
                basis(header, Optional.of(level), remote, provesItsAddress(mail) ? Proof.ADDRESS : otherwise, true);
        return new Presentation(basis, withStatus(header, basis, details), bodyIn(shown), OptionalInt.empty());
    }

    /** No other organisation's word makes a colleague. */
    private boolean provesItsAddress(ShownMail mail) {
        return mail.opened()
                .flatMap(OpenedMail::verifiedSender)
                .filter(sender -> mail.organisation().isEmpty() || !colleagues.isInOwnDomain(sender.toString()))
                .isPresent();
    }

    /** An envelope need not hold a mail; anything else becomes the attachment of one. */
    private static ByteBuffer asMail(ByteBuffer plaintext) {
        if (MailHeaders.ifWithinLimit(plaintext)
                .filter(MailHeaders::belongToAMail)
                .isPresent()) {
            return plaintext;
        }
        byte[] header = """
                Subject: A sealed file
                MIME-Version: 1.0
                Content-Type: application/octet-stream
                Content-Disposition: attachment; filename=sealed-file
                Content-Transfer-Encoding: binary

                """.getBytes(US_ASCII);
        return ByteBuffer.allocate(header.length + plaintext.limit())
                .put(header)
                .put(plaintext)
                .flip();
    }

    private Presentation explanation(byte[] start, Optional<byte[]> original, Failure why, Proof proof)
            throws IOException {
        HeaderBlock outer = MailHeaders.ifWithinLimit(start).isPresent()
                ? HeaderBlock.of(ByteBuffer.wrap(start)).only(LISTED_FIELDS)
                : HeaderBlock.of("");
        HeaderBlock header = withPrefix(outer, UNOPENED)
                .with("Content-Type", "multipart/mixed; boundary=\"=_pairmail_bridge\"")
                .with("MIME-Version", "1.0");
        String reason = String.valueOf(why.getMessage());
        String words = "Pairmail cannot open this mail: " + SafeText.line(reason) + ".\r\n\r\n"
                + "If it opens later, it will take the place of this note.\r\n"
                + (original.isPresent()
                        ? "The mail is attached as it arrived. Nothing in it is verified.\r\n"
                        : "The mail itself is still on the server. Deleting this note deletes it there.\r\n");
        boolean isPlain = words.chars().allMatch(c -> c < 0x7f) && words.length() < MAX_LINE_LENGTH;
        Base64.Encoder base64 = Base64.getMimeEncoder();
        byte[] before = (EXPLANATION
                                .replace("\n", "\r\n")
                                .formatted(
                                        isPlain ? "7bit" : "base64",
                                        isPlain ? words : base64.encodeToString(words.getBytes(UTF_8)))
                        + (original.isPresent() ? ORIGINAL : ""))
                .getBytes(US_ASCII);
        byte[] attached = base64.encode(original.orElse(new byte[0]));
        ByteBuffer body = ByteBuffer.allocate(before.length + attached.length + END.length())
                .put(before)
                .put(attached)
                .put(END.getBytes(US_ASCII))
                .flip();
        Presentation.Basis basis = basis(
                header, Optional.of(Protection.Level.UNREADABLE), Remote.NOT_CONCERNED, proof, original.isPresent());
        return new Presentation(basis, withStatus(header, basis, List.of(reason)), body, OptionalInt.empty());
    }

    /** A mail program's own mail without a status that it may claim. The same array if it claims none. */
    public static byte[] withoutStatus(byte[] given) throws IOException {
        ByteBuffer mail = ByteBuffer.wrap(given);
        String block = new String(given, 0, HeaderBlock.lengthIn(mail), ISO_8859_1);
        HeaderBlock header = HeaderBlock.of(block);
        HeaderBlock cleaned = withoutClaims(header);
        // To some parsers, a CR alone begins a field.
        boolean hidesOne = LINE_BREAK
                .splitAsStream(block)
                .anyMatch(line -> !line.startsWith(" ")
                        && !line.startsWith("\t")
                        && StatusMarks.isReservedHeader(line.split(":", 2)[0]));
        if (!hidesOne && cleaned.text().equals(header.text())) {
            return given;
        }
        byte[] start = cleaned.bytes();
        return ByteBuffer.allocate(start.length + given.length - block.length())
                .put(start)
                .put(bodyIn(mail))
                .array();
    }

    private static HeaderBlock withoutClaims(HeaderBlock header) {
        Set<String> withKeyword = MailHeaders.ifWithinLimit(header.bytes()).stream()
                .flatMap(all -> all.fields().stream()
                        .filter(field -> StatusMarks.claimsKeyword(field.name(), () -> all.text(field))))
                .map(HeaderField::name)
                .collect(Collectors.toSet());
        return header.without(name -> StatusMarks.isReservedHeader(name) || withKeyword.contains(name));
    }

    /** Whether a mail program's mail has been delivered or shown without proof, so that anyone may have written it. */
    public static boolean hasArrived(byte[] given) throws IOException {
        HeaderBlock header = HeaderBlock.of(ByteBuffer.wrap(given));
        return header.count("Received") + header.count("Delivered-To") > 0
                || !MailHeaders.ifWithinLimit(
                                header.only(List.of(StatusMarks.HEADER)).bytes())
                        .map(status -> status.values(StatusMarks.HEADER)
                                .allMatch(StatusMarks.word(Protection.Level.VERIFIED)::equals))
                        .orElse(false);
    }

    /** For a mail {@link #withoutStatus}. It stays as it is, unless it names a colleague. If {@code filedByTheUser}, it may name the user. */
    public Presentation asGiven(byte[] given, boolean filedByTheUser) throws IOException {
        ByteBuffer mail = ByteBuffer.wrap(given);
        HeaderBlock header = HeaderBlock.of(mail);
        Presentation.Basis basis = basis(
                header,
                Optional.empty(),
                Remote.NOT_CONCERNED,
                filedByTheUser ? Proof.FILED_BY_THE_USER : Proof.NONE,
                true);
        return new Presentation(
                basis,
                basis.warned()
                        ? ByteBuffer.wrap(
                                withPrefix(header, StatusMarks.WARNING).bytes())
                        : mail.slice(0, HeaderBlock.lengthIn(mail)),
                bodyIn(mail),
                OptionalInt.empty());
    }

    private Presentation.Basis basis(
            HeaderBlock header, Optional<Protection.Level> status, Remote remote, Proof proof, boolean whole) {
        String senders = Colleagues.sendersIn(header);
        return new Presentation.Basis(status, remote, senders, proof, needsWarning(senders, proof, status), whole);
    }

    private ByteBuffer withStatus(HeaderBlock given, Presentation.Basis basis, List<String> details)
            throws IOException {
        HeaderBlock header = withoutClaims(given);
        if (basis.warned()) {
            header = withPrefix(header, StatusMarks.WARNING);
        }
        String detail = SafeText.line(String.join(
                "; ",
                Stream.concat(
                                domainWarning(basis.senders(), basis.proof(), basis.status())
                                        .map(DomainWarning::phrase)
                                        .stream(),
                                details.stream())
                        .filter(phrase -> !phrase.isEmpty())
                        .toList()));
        if (!detail.isEmpty()) {
            String cut = detail.substring(0, Math.min(detail.length(), MAX_DETAIL_LENGTH));
            header = header.with(
                    StatusMarks.DETAIL_HEADER,
                    MimeUtility.fold(
                            StatusMarks.DETAIL_HEADER.length() + 2, MimeUtility.encodeText(cut, "utf-8", "Q")));
        }
        return ByteBuffer.wrap(
                header.with(StatusMarks.HEADER, StatusMarks.word(basis.status().orElseThrow()))
                        .bytes());
    }

    /** Before each subject, since programs differ in which of several they show. */
    private static HeaderBlock withPrefix(HeaderBlock header, String prefix) {
        if (header.count(SUBJECT) == 0) {
            return header.with(SUBJECT, prefix);
        }
        return header.changing(
                SUBJECT,
                subject -> subject.startsWith(prefix)
                        ? subject
                        : prefix + (subject.length() > MAX_LINE_LENGTH ? "\r\n " : " ") + subject);
    }

    private static ByteBuffer bodyIn(ByteBuffer mail) throws IOException {
        int start = HeaderBlock.lengthIn(mail);
        return mail.slice(start, mail.limit() - start);
    }
}

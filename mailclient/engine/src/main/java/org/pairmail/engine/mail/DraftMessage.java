package org.pairmail.engine.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.activation.DataHandler;
import jakarta.activation.DataSource;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.internet.MimePart;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.pairmail.core.Address;
import org.pairmail.mime.MailSize;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.mix.PacketTransfer;
import org.pairmail.support.Tokens;

/** A draft as a MIME message. */
public final class DraftMessage {
    /** A kept draft has its recipients under these names, as they were typed, and so nowhere outside its envelope. */
    public static final String TYPED = "X-Pairmail-Draft-";

    /** The type of an answer to an invitation, which is another form of the mail's text. */
    public static final String CALENDAR_REPLY = "text/calendar; method=REPLY; charset=UTF-8";

    static final String LABELS = "Keywords";
    public static final String QUOTES_SEALED = TYPED + "Quotes-Sealed";

    private static final int CODE_POINTS_PER_WORD = 11;
    private static final String PLAIN_WORDS = "[ -~]{0,68}";

    private static final Pattern USABLE_TYPE = Pattern.compile("(?!multipart/|message/)[a-z0-9]+/[a-z0-9.+-]{1,100}"
            + "(; ?[A-Za-z-]{1,30}=([\\w.+-]{1,60}|\"[\\w .+/-]{1,60}\")){0,5}");

    private final Draft draft;
    private final Mailbox author;
    private final String messageId;
    private final Instant date;
    private final DraftAttachment.Source files;

    public DraftMessage(Draft draft, Mailbox author, String messageId, Instant date, DraftAttachment.Source files) {
        this.draft = draft;
        this.author = author;
        this.messageId = messageId;
        this.date = date;
        this.files = files;
    }

    /** The envelope is encoded as a whole, so inside one, attachments stay binary. Each address stands once, where it came first. */
    public MimeMessage toSend(Addressing addressing, boolean forAnEnvelope) throws IOException, MessagingException {
        MimeMessage message = withoutRecipients(forAnEnvelope);
        Set<Address> named = new HashSet<>();
        for (Map.Entry<String, List<Recipient>> header : List.of(
                Map.entry("To", addressing.to()),
                Map.entry("Cc", addressing.cc()),
                Map.entry("Bcc", addressing.bcc()))) {
            List<Mailbox> people = header.getValue().stream()
                    .filter(person -> named.add(person.address()))
                    .map(Recipient::mailbox)
                    .toList();
            if (!people.isEmpty()) {
                message.setHeader(
                        header.getKey(),
                        people.stream().map(DraftMessage::encode).collect(Collectors.joining(",\r\n ")));
            }
        }
        return message;
    }

    /** With nothing but the day, the bare addresses of To and Cc, and what the user has written. The names in an address book are their owner's. */
    public static MimeMessage anonymous(Draft draft, Addressing addressing, Instant now, DraftAttachment.Source files)
            throws IOException, MessagingException {
        Draft bare = Draft.of("", draft.subject(), draft.text()).withAttachments(draft.attachments());
        Address nobody = Address.parse(PacketTransfer.AUTHOR);
        Instant day = now.truncatedTo(ChronoUnit.DAYS);
        MimeMessage message = new DraftMessage(
                        bare,
                        new Mailbox("Anonymous", PacketTransfer.AUTHOR),
                        "<" + Tokens.random(16) + "@pairmail.invalid>",
                        day,
                        files)
                .toSend(
                        new Addressing(nobody, withoutNames(addressing.to()), withoutNames(addressing.cc()), List.of()),
                        true);
        message.setHeader("Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(day.atZone(ZoneOffset.UTC)));
        return message;
    }

    private static List<Recipient> withoutNames(List<Recipient> people) {
        return people.stream()
                .map(person -> new Recipient("", person.address()))
                .toList();
    }

    /** Its recipients may be missing or half typed. It is addressed to {@code owner} alone. */
    public MimeMessage toKeep(String owner) throws IOException, MessagingException {
        MimeMessage message = withoutRecipients(true);
        message.setHeader("Bcc", owner);
        for (Map.Entry<String, String> typed :
                List.of(Map.entry("To", draft.to()), Map.entry("Cc", draft.cc()), Map.entry("Bcc", draft.bcc()))) {
            message.setHeader(
                    TYPED + typed.getKey(),
                    encode(SafeText.line(typed.getValue().replace("\n", "; ")), PLAIN_WORDS));
        }
        if (draft.quotesSealed()) {
            message.setHeader(QUOTES_SEALED, "yes");
        }
        return message;
    }

    private MimeMessage withoutRecipients(boolean binary) throws IOException, MessagingException {
        Properties properties = new Properties();
        properties.setProperty("mail.mime.allowutf8", "true");
        MimeMessage message = new MimeMessage(Session.getInstance(properties)) {
            /** The default would look this machine's name up. */
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", messageId);
            }
        };
        message.setHeader("From", encode(author));
        message.setHeader("Subject", encode(SafeText.line(draft.subject()), PLAIN_WORDS));
        message.setSentDate(Date.from(date));
        if (!draft.labels().isBlank()) {
            message.setHeader(LABELS, encode(SafeText.line(draft.labels().replace("\n", ", ")), PLAIN_WORDS));
        }
        List<String> references = draft.references();
        if (!references.isEmpty()) {
            message.setHeader("In-Reply-To", references.get(references.size() - 1));
            message.setHeader("References", String.join("\r\n ", references));
        }
        setBody(message, binary);
        message.saveChanges();
        return message;
    }

    private void setBody(MimeMessage message, boolean binary) throws IOException, MessagingException {
        checkSize(draft);
        if (draft.attachments().isEmpty()) {
            setText(message, binary);
            return;
        }
        MimeBodyPart body = new MimeBodyPart();
        setText(body, binary);
        DraftAttachment first = draft.attachments().get(0);
        if (draft.attachments().size() == 1 && first.type().equals(CALENDAR_REPLY)) {
            // As calendar programs write it (RFC 6047, section 4.2). Some take an attachment for a file to import.
            MimeBodyPart answer = file(first, "inline", binary);
            answer.removeHeader("Content-Disposition");
            message.setContent(multipart("alternative", body, answer));
            return;
        }
        MimeMultipart parts = multipart("mixed", body);
        for (DraftAttachment file : draft.attachments()) {
            parts.addBodyPart(file(file, "attachment", binary));
        }
        message.setContent(parts);
    }

    public static void checkSize(Draft draft) throws IOException {
        MailSize.check(draft.files().stream().mapToLong(DraftAttachment::size).sum(), SizeLimit.ofMail());
    }

    private void setText(MimePart body, boolean binary) throws MessagingException {
        String text = withCrLf(draft.text());
        Formatting formatting = draft.formatting();
        if (formatting == null) {
            body.setText(text, "UTF-8");
            return;
        }
        MimeBodyPart plain = new MimeBodyPart();
        plain.setText(text, "UTF-8");
        MimeBodyPart rich = new MimeBodyPart();
        rich.setText(withCrLf(formatting.page()), "UTF-8", "html");
        if (!formatting.pictures().isEmpty()) {
            MimeMultipart related = multipart("related; type=\"text/html\"", rich);
            for (Formatting.Picture picture : formatting.pictures()) {
                MimeBodyPart part = file(picture.file(), "inline", binary);
                part.setContentID("<" + picture.id() + ">");
                related.addBodyPart(part);
            }
            rich = new MimeBodyPart();
            rich.setContent(related);
        }
        body.setContent(multipart("alternative", plain, rich));
    }

    private static String withCrLf(String text) {
        return text.replaceAll("\r\n|\r|\n", "\r\n");
    }

    /** Jakarta Mail's own boundary tells the time, and how many mails this program has written. */
    private static MimeMultipart multipart(String subtype, MimeBodyPart... parts) throws MessagingException {
        return new MimeMultipart(parts) {
            {
                contentType = "multipart/" + subtype + "; boundary=" + Tokens.random(16);
            }
        };
    }

    private MimeBodyPart file(DraftAttachment file, String disposition, boolean binary) throws MessagingException {
        MimeBodyPart part = new MimeBodyPart();
        part.setDataHandler(new DataHandler(new Opaque(file, files)));
        // A forwarded part's type is a stranger's text, and composite types may not be base64.
        boolean usable = USABLE_TYPE.matcher(file.type()).matches();
        part.setHeader("Content-Type", usable ? file.type() : "application/octet-stream");
        part.setHeader("Content-Transfer-Encoding", binary ? "binary" : "base64");
        part.setHeader(
                "Content-Disposition",
                disposition + ";\r\n filename*=UTF-8''"
                        + URLEncoder.encode(file.name(), UTF_8)
                                .replace("+", "%20")
                                .replace("*", "%2A"));
        return part;
    }

    /** With any other type Jakarta Mail would inspect the file, or parse it as a mail. */
    private record Opaque(DraftAttachment file, DraftAttachment.Source files) implements DataSource {
        @Override
        public InputStream getInputStream() throws IOException {
            return files.open(file);
        }

        @Override
        public OutputStream getOutputStream() throws IOException {
            throw new IOException("an attachment is only read");
        }

        @Override
        public String getContentType() {
            return "application/octet-stream";
        }

        @Override
        public String getName() {
            return "";
        }
    }

    private static String encode(Mailbox mailbox) {
        String name = SafeText.line(mailbox.name());
        return name.isEmpty()
                ? mailbox.address()
                : encode(name, "[A-Za-z0-9 '-]{1,60}") + " <" + mailbox.address() + ">";
    }

    /** Jakarta Mail would pass text that looks like an encoded word through, and readers would decode it. */
    private static String encode(String text, String plainPattern) {
        if (text.matches(plainPattern) && !text.contains("=?")) {
            return text;
        }
        int[] codePoints = text.codePoints().toArray();
        StringJoiner words = new StringJoiner("\r\n ");
        for (int i = 0; i < codePoints.length; i += CODE_POINTS_PER_WORD) {
            String piece = new String(codePoints, i, Math.min(CODE_POINTS_PER_WORD, codePoints.length - i));
            words.add("=?UTF-8?B?" + Base64.getEncoder().encodeToString(piece.getBytes(UTF_8)) + "?=");
        }
        return words.toString();
    }
}

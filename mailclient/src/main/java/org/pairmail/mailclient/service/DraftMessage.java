package org.pairmail.mailclient.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.activation.DataHandler;
import jakarta.activation.FileDataSource;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import java.io.IOException;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.pairmail.core.Address;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Tokens;
import org.pairmail.plugin.internal.mime.MailSize;
import org.pairmail.plugin.internal.mime.Mailbox;

/** A draft as the MIME message that goes inside the envelope. */
final class DraftMessage extends MimeMessage {
    private static final int CODE_POINTS_PER_WORD = 11;

    private DraftMessage(Session session) {
        super(session);
    }

    static MimeMessage of(Draft draft, Account account, Instant now) throws IOException, MessagingException {
        Map<String, List<Mailbox>> people = new LinkedHashMap<>();
        people.put(
                "From",
                List.of(new Mailbox(account.name(), draft.author(account).toString())));
        people.put("To", Recipients.parse(draft.to()));
        people.put("Cc", Recipients.parse(draft.cc()));
        people.put("Bcc", Recipients.parse(draft.bcc()));
        people.values().removeIf(List::isEmpty);

        Properties properties = new Properties();
        properties.setProperty("mail.mime.allowutf8", "true");
        MimeMessage message = new DraftMessage(Session.getInstance(properties));
        for (Map.Entry<String, List<Mailbox>> header : people.entrySet()) {
            message.setHeader(
                    header.getKey(),
                    header.getValue().stream().map(DraftMessage::encode).collect(Collectors.joining(",\r\n ")));
        }
        message.setHeader("Subject", encode(SafeText.line(draft.subject()), "[ -~]{0,68}"));
        message.setSentDate(Date.from(now));
        List<String> references = draft.references();
        if (!references.isEmpty()) {
            message.setHeader("In-Reply-To", references.get(references.size() - 1));
            message.setHeader("References", String.join("\r\n ", references));
        }
        setBody(message, draft);
        message.saveChanges();
        String domain = Address.parse(account.address()).domain();
        message.setHeader("Message-ID", "<" + Tokens.random(16) + "@" + domain + ">");
        return message;
    }

    /** The default would look this machine's name up. */
    @Override
    protected void updateMessageID() {}

    private static void setBody(MimeMessage message, Draft draft) throws IOException, MessagingException {
        String text = draft.text().replaceAll("\r\n|\r|\n", "\r\n");
        if (draft.attachments().isEmpty()) {
            message.setText(text, "UTF-8");
            return;
        }
        MimeBodyPart body = new MimeBodyPart();
        body.setText(text, "UTF-8");
        MimeMultipart parts = new MimeMultipart(body);
        long size = 0;
        for (Path file : draft.attachments()) {
            size += Files.size(file);
            MailSize.check(size, Profile.mailSizeLimit());
            parts.addBodyPart(attachment(file));
        }
        message.setContent(parts);
    }

    private static MimeBodyPart attachment(Path file) throws IOException, MessagingException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new Failure("file-error", file + " is not a file that can be read, so it cannot be attached");
        }
        String name = file.getFileName().toString();
        String type =
                Objects.requireNonNullElse(URLConnection.guessContentTypeFromName(name), "application/octet-stream");
        MimeBodyPart part = new MimeBodyPart();
        part.setDataHandler(new DataHandler(new FileDataSource(file.toFile()) {
            /** With any other type Jakarta Mail would inspect the file, or parse it as a mail. */
            @Override
            public String getContentType() {
                return "application/octet-stream";
            }
        }));
        part.setHeader("Content-Type", type);
        // The envelope is encoded as a whole, so encoding its parts too would only add a third.
        part.setHeader("Content-Transfer-Encoding", "binary");
        part.setHeader(
                "Content-Disposition",
                "attachment;\r\n filename*=UTF-8''"
                        + URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A"));
        return part;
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

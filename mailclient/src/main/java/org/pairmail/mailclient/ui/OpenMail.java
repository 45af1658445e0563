package org.pairmail.mailclient.ui;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.pairmail.mailclient.service.Attachment;
import org.pairmail.mailclient.service.ShownMail;
import org.pairmail.mailclient.service.Summary;

/** A mail made ready for the reader in the background, so that showing it costs the UI thread little. */
record OpenMail(
        Summary summary,
        ShownMail mail,
        String subject,
        Map<String, String> people,
        String text,
        List<Attachment> attachments) {
    /** A text area lays all of its text out at once. */
    private static final int MAX_TEXT_LENGTH = 100_000;

    static OpenMail of(Summary summary, ShownMail mail) throws IOException {
        Map<String, String> people = new LinkedHashMap<>();
        for (String header : List.of("From", "To", "Cc", "Bcc")) {
            people.put(header, Controls.shortened(mail.people(header), 4000));
        }
        people.values().removeIf(String::isEmpty);
        return new OpenMail(
                summary,
                mail,
                Controls.shortened(mail.subject(), 300),
                people,
                fitted(mail.readableText()),
                mail.attachments());
    }

    static String fitted(String text) {
        return text.length() <= MAX_TEXT_LENGTH
                ? text
                : text.substring(0, MAX_TEXT_LENGTH) + "\n\n" + Words.of("reader.cut", MAX_TEXT_LENGTH);
    }
}

package org.pairmail.mailclient.store;

import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.mailclient.mail.ShownMail;
import org.pairmail.plugin.internal.mime.MailHeaders;

/** The Message-IDs by which a mail joins a conversation: its own, and the first that it refers to. Either may be missing. */
public record Kinship(Optional<String> own, Optional<String> root) {
    public static Kinship of(ShownMail mail) {
        MailHeaders headers = mail.content().headers();
        return new Kinship(
                headers.messageIds("Message-ID").stream().findFirst(),
                Stream.of("References", "In-Reply-To")
                        .flatMap(name -> headers.messageIds(name).stream())
                        .findFirst());
    }
}

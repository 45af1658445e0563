package org.pairmail.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.pairmail.core.Realm;
import org.pairmail.engine.mail.Attachment;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.mail.content.AttachedFile;
import org.pairmail.engine.mail.content.MailContent;
import org.pairmail.engine.people.DomainWarning;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.mime.Mailbox;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.plugin.SenderStatus;
import org.pairmail.support.Tokens;

/** Prints a mail for a person, or as JSON for a script. */
final class MailPrinter {
    static final String NO_ADDRESS = "(no address)";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern UNESCAPED_CONTROL = Pattern.compile("[\\u007f-\\u009f\\u2028\\u2029]");

    private MailPrinter() {}

    /** Headers take one line each, so nothing in a mail can stand above the first blank line by itself. */
    static void print(PrintWriter out, ShownMail mail, KnownPeople known, boolean arrivalKnown) throws IOException {
        print(out, mail, known, arrivalKnown, Optional.empty());
    }

    static void print(
            PrintWriter out, ShownMail mail, KnownPeople known, boolean arrivalKnown, Optional<DomainWarning> warning)
            throws IOException {
        out.println("Status: " + Statuses.of(mail.protection()));
        if (!arrivalKnown) {
            periodOf(mail).ifPresent(period -> out.println("Key: " + period));
            mail.opened().flatMap(Statuses::periodOfProof).ifPresent(period -> out.println("Sender's key: " + period));
        }
        if (mail.outerFromDiffers()) {
            out.println("Warning: " + Statuses.PASSED_ON);
        }
        warning.ifPresent(doubt -> out.println("Warning: " + doubt.phrase()));
        known.in(mail, "From")
                .flatMap(sender -> sender.resembles().stream())
                .findFirst()
                .ifPresent(other -> out.println("Warning: the sender could be taken for "
                        + SafeText.line(known.recipient(other).inFull()) + ", but has another address"));
        for (String header : List.of("From", "To", "Cc", "Bcc")) {
            String people = known.in(mail, header)
                    .map(person ->
                            person.address().isEmpty() ? (person.name() + " " + NO_ADDRESS).strip() : person.inFull())
                    .collect(Collectors.joining(", "));
            if (!people.isEmpty()) {
                out.println(header + ": " + people);
            }
        }
        mail.content().headers().text("Date").ifPresent(date -> out.println("Date: " + SafeText.line(date)));
        out.println("Subject: " + mail.subject());
        for (Attachment attachment : mail.attachments()) {
            out.println("Attachment: " + attachment.name() + " (" + attachment.size() + " bytes)");
        }
        out.println();
        out.println(mail.readableText().stripTrailing());
    }

    static ObjectNode withWarning(ObjectNode object, Optional<DomainWarning> warning) {
        return object.put(
                        "domainWarning", warning.map(doubt -> doubt.kind().word).orElse(null))
                .put("knownDomain", warning.map(DomainWarning::known).orElse(null));
    }

    static ObjectNode newObject() {
        return JSON.createObjectNode();
    }

    static void printJson(PrintWriter out, ObjectNode object, ShownMail mail) throws IOException {
        MailContent content = mail.content();
        object.put("subject", content.headers().text("Subject").orElse(null))
                .put(
                        "from",
                        content.headers().mailboxes("From").stream()
                                .map(Mailbox::address)
                                .findFirst()
                                .orElse(null))
                .put("text", content.text().orElse(null))
                .put("html", content.html().orElse(null));
        ArrayNode attachments = object.putArray("attachments");
        for (AttachedFile part : content.attachments()) {
            if (part.fileName().isPresent()) {
                byte[] bytes = part.content().readAllBytes();
                attachments
                        .addObject()
                        .put("name", part.fileName().get())
                        .put("size", bytes.length)
                        .put("sha256", Tokens.sha256(bytes));
            }
        }
        SenderStatus sender = mail.opened().map(OpenedMail::senderStatus).orElse(SenderStatus.UNVERIFIED);
        object.put("encrypted", mail.isSealed())
                .put("sender", sender.name().toLowerCase(Locale.ROOT))
                .put("organisation", mail.organisation().orElse(null))
                .put(
                        "senderRealm",
                        mail.opened()
                                .flatMap(OpenedMail::vouchingRealm)
                                .map(Realm::id)
                                .orElse(null))
                .put("doubt", mail.opened().flatMap(OpenedMail::doubt).orElse(null))
                .put("period", periodOf(mail).orElse(null))
                .put("outerFromDiffers", mail.outerFromDiffers())
                .put(
                        "error",
                        mail.failure().map(failure -> failure.code().toString()).orElse(null))
                .put(
                        "otherEncryption",
                        content.otherEncryption()
                                .filter(kind -> !mail.isSealed())
                                .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                                .orElse(null));
        printJson(out, object);
    }

    static void printJson(PrintWriter out, ObjectNode object) throws IOException {
        out.println(UNESCAPED_CONTROL
                .matcher(JSON.writeValueAsString(object))
                .replaceAll(control ->
                        "\\\\u" + HexFormat.of().toHexDigits(control.group().charAt(0))));
    }

    private static Optional<String> periodOf(ShownMail mail) {
        return mail.opened()
                .map(OpenedMail::receipt)
                .map(receipt -> receipt.realm().describePeriod(receipt.period()));
    }
}

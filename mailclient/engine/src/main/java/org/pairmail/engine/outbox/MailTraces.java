package org.pairmail.engine.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.parser.Parser;
import org.pairmail.core.Address;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.mail.Mailto;
import org.pairmail.engine.mail.MessageIds;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.mail.content.AttachedFile;
import org.pairmail.engine.mail.content.HtmlText;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.mime.MailHeaders;

/**
 * What a mail leaves in the store's marks, so that a reply to it or a forward of it is known as that, also once it is deleted.
 * Of its text only the opening counts, with the subject: signatures and disclaimers are the same in sealed and in ordinary mail.
 * These texts are stored, as hashes.
 */
public final class MailTraces {
    /** A mail that was encrypted. */
    static final String SEALED = "sealed ";

    /** A mail whose sender has put {@link UnencryptedMark} where a reply could inherit it. */
    static final String PLANTED = "planted ";

    /** A forward may wrap a subject after this many letters. */
    private static final int SUBJECT_LETTERS = 24;

    /** More than most greetings have, and fewer than a wrapped line. */
    private static final int OPENING_LETTERS = 20;

    private static final int OPENING_LINES = 50;
    private static final int MAX_LINE = 1000;
    private static final Pattern PREFIXES =
            Pattern.compile("^(?:\\s*+(?:\\p{L}{1,20}+(?:\\[\\d++])?\\s?[:：]|\\[[^]]{0,40}+]))++");
    private static final Pattern NO_LETTER = Pattern.compile("[^\\p{L}\\p{N}]+");
    private static final Pattern LINK = Pattern.compile("(?i)mailto:[^\"<>\\r\\n]*+");
    private static final Pattern ADDRESS =
            Pattern.compile("(?<![\\p{L}\\p{N}._+'-])[\\p{L}\\p{N}._+'-]++@[\\p{L}\\p{N}.-]++");

    private MailTraces() {}

    /** A draft leaves none, since the bridge seals the drafts of ordinary mail too. In the inbox, the flag is only the server's word. */
    public static List<String> of(ShownMail mail, MailRow row, MailFolder folder, boolean sent) {
        if (folder.role() == MailFolder.Role.DRAFTS
                || (Flag.DRAFT.isIn(row.flags()) && folder.role() != MailFolder.Role.INBOX)) {
            return List.of();
        }
        List<String> traces = new ArrayList<>();
        if (mail.isSealed()) {
            traces.addAll(ofSealed(mail.content().headers()));
            mail.content().attachments().stream()
                    .filter(file -> file.mediaType().startsWith("message/"))
                    .forEach(file ->
                            traces.addAll(ofAttached(file, mail.content().headers())));
        }
        // The user's own words may go to colleagues in one mail and to outsiders in the next.
        if (mail.isSealed() && !sent) {
            String subject = mail.content().headers().text("Subject").orElse("");
            String text = mail.content()
                    .text()
                    .or(() -> mail.content().html().map(HtmlText::of))
                    .orElse("");
            traces.addAll(under(SEALED, ofOpenings(subject, text).limit(1)));
        }
        if (!sent) {
            traces.addAll(ofPlantedMarks(mail));
        }
        return traces;
    }

    /** What colleagues pass on of each other's mail was sealed. An outsider's was not, and a notice only returns the user's own. */
    private static List<String> ofAttached(AttachedFile file, MailHeaders around) {
        try (InputStream content = file.content()) {
            return MailHeaders.atStartOf(content)
                    .filter(attached -> around.raw("Auto-Submitted").isEmpty()
                            && attached.soleAuthor()
                                    .map(Address::domain)
                                    .equals(around.soleAuthor().map(Address::domain)))
                    .map(attached -> under(SEALED, identifying(attached)))
                    .orElse(List.of());
        } catch (IOException noProgramCanOpenIt) {
            return List.of();
        }
    }

    static List<String> ofSealed(MailHeaders headers) {
        String subject = headers.text("Subject").orElse("");
        return under(SEALED, Stream.concat(identifying(headers), ofSubject(subject)));
    }

    static List<String> under(String kind, Stream<String> traces) {
        return traces.map(trace -> kind + trace).toList();
    }

    /** Its Message-ID, and its subject with its sender. */
    static Stream<String> identifying(MailHeaders headers) {
        String subject = headers.text("Subject").orElse("");
        return Stream.concat(
                headers.messageIds("Message-ID").stream().limit(1).map(MailTraces::ofId),
                headers.mailboxes("From").stream()
                        .limit(1)
                        .flatMap(from -> Stream.of(from.address(), from.name()))
                        .filter(sender -> !letters(sender).isEmpty())
                        .map(sender -> ofHeading(subjectKey(subject), letters(sender))));
    }

    static String ofId(String messageId) {
        return "id " + MessageIds.asSent(messageId);
    }

    static String ofHeading(String subjectKey, String senderLetters) {
        return "heading " + subjectKey + " " + senderLetters;
    }

    static Stream<String> ofSubject(String subject) {
        return Stream.of(subjectKey(subject)).filter(key -> !key.isEmpty()).map(key -> "subject " + key);
    }

    /** How the first long lines begin, each with the subject. "Edit as New Message" keeps nothing else of a mail. */
    static Stream<String> ofOpenings(String subject, String text) {
        String key = subjectKey(subject);
        return text.lines()
                .limit(OPENING_LINES)
                .map(MailTraces::letters)
                .filter(line -> line.length() >= OPENING_LETTERS)
                .map(line -> "opening " + key + " " + line.substring(0, OPENING_LETTERS));
    }

    static String ofAddress(String address) {
        return "address " + letters(address);
    }

    /** The same for a subject however a program prefixes, wraps or quotes it. */
    static String subjectKey(String subject) {
        String letters = letters(
                PREFIXES.matcher(UnencryptedMark.withoutAny(cut(subject))).replaceFirst(""));
        return letters.substring(0, Math.min(SUBJECT_LETTERS, letters.length()));
    }

    /** Such as "Re:", "WG:" or "[External]". */
    static boolean hasPrefix(String subject) {
        return PREFIXES.matcher(cut(subject)).find();
    }

    static String letters(String text) {
        return NO_LETTER
                .matcher(Normalizer.normalize(cut(text), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT))
                .replaceAll("");
    }

    static Stream<String> addressesIn(String text) {
        return ADDRESS.matcher(text).results().map(MatchResult::group);
    }

    static String cut(String text) {
        return text.substring(0, Math.min(MAX_LINE, text.length()));
    }

    /** In HTML a number may stand for any character, but of those in "mailto:" only the colon has a name. */
    private static boolean mayHaveALink(String text) {
        return text.contains("&#") || text.toLowerCase(Locale.ROOT).contains("mailto");
    }

    private static List<String> ofPlantedMarks(ShownMail mail) {
        MailHeaders headers = mail.content().headers();
        String subject = headers.text("Subject").orElse("");
        List<String> links = Stream.of(
                        mail.content().text().stream().filter(MailTraces::mayHaveALink),
                        mail.content().html().stream()
                                .filter(MailTraces::mayHaveALink)
                                .map(html -> Parser.unescapeEntities(html, true)),
                        Stream.of("List-Post", "List-Unsubscribe").flatMap(name -> headers.raw(name).stream()))
                .flatMap(texts -> texts)
                .flatMap(text -> LINK.matcher(text).results())
                .map(link -> URLDecoder.decode(link.group().replaceAll("%(?![0-9A-Fa-f]{2})", "%25"), UTF_8))
                // Some programs decode an encoded word in a link's subject.
                .filter(link -> UnencryptedMark.isIn(link) || link.contains("=?"))
                .toList();
        boolean inSubject = Stream.of("Subject", "Thread-Topic")
                .flatMap(name -> headers.text(name).stream())
                .anyMatch(UnencryptedMark::isIn);
        if (!inSubject && links.isEmpty()) {
            return List.of();
        }
        Stream<String> addresses = Stream.concat(
                links.stream().flatMap(MailTraces::addressesIn),
                Stream.of("From", "Reply-To", "Mail-Followup-To", "Mail-Reply-To", "To", "Cc")
                        .flatMap(name -> headers.mailboxes(name).stream())
                        .flatMap(mailbox -> mailbox.canonical().stream())
                        .map(Object::toString));
        Stream<String> subjects = Stream.concat(
                Stream.of(subject),
                links.stream().map(link -> Mailto.draftOf(link).subject()));
        return under(
                PLANTED,
                Stream.of(
                                identifying(headers),
                                subjects.flatMap(MailTraces::ofSubject),
                                addresses.map(MailTraces::ofAddress))
                        .flatMap(traces -> traces)
                        .distinct());
    }
}

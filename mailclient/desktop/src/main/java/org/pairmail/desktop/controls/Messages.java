package org.pairmail.desktop.controls;

import java.text.MessageFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.FormatStyle;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.Receipt;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.QuoteHeadings;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.store.ListedMail;
import org.pairmail.mime.Envelopes;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The app's wording, dates and sizes, in the {@link Language} of the system. */
public final class Messages {
    /** Attached to a failure, it says that the message is in the app's language already. */
    private static final class Translated extends Exception {
        private static final long serialVersionUID = 1;
    }

    /** As the key server writes when a revoked device's keys run out. */
    private static final Pattern UTC_TIME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) (\\d\\d:\\d\\d) UTC");

    private Messages() {}

    public static String of(String key, Object... values) {
        return new MessageFormat(bundle().getString(key), Locale.getDefault(Locale.Category.FORMAT)).format(values);
    }

    private static ResourceBundle bundle() {
        return Language.bundle(Locale.getDefault());
    }

    /** A failure in the app's own wording, which needs no headline. */
    public static Failure failure(ErrorCode code, String key, Object... values) {
        return marked(new Failure(code, of(key, values)));
    }

    public static Failure failureFrom(ErrorCode code, String key, Throwable cause) {
        return marked(new Failure(code, of(key), cause));
    }

    private static Failure marked(Failure failure) {
        failure.addSuppressed(new Translated());
        return failure;
    }

    /** The services speak in phrases, as the command line prints them. An address keeps its case. */
    public static String sentence(String phrase) {
        String text = UTC_TIME.matcher(phrase(phrase)).replaceAll(time -> Matcher.quoteReplacement(localTime(time)));
        return (text.matches("[a-z]+ .*") ? Character.toUpperCase(text.charAt(0)) + text.substring(1) : text)
                + (text.isEmpty() || text.endsWith(".") || text.endsWith("。") ? "" : ".");
    }

    /** One of the services' phrases, translated if it is a common one. */
    public static String phrase(String english) {
        String line = SafeText.line(english);
        return Phrases.translate(line).orElse(line);
    }

    private static String localTime(MatchResult time) {
        try {
            return dateAndTime(Instant.parse(time.group(1) + "T" + time.group(2) + ":00Z"));
        } catch (DateTimeParseException noSuchTime) {
            return time.group();
        }
    }

    public static QuoteHeadings quoteHeadings() {
        ResourceBundle words = bundle();
        return new QuoteHeadings(
                words.getString("quote.wrote"),
                words.getString("quote.wroteOn"),
                words.getString("quote.forwarded"),
                words.getString("quote.copies"),
                datesAndTimes());
    }

    /** The engine speaks English. Other languages translate its phrase, or else put a headline in front. */
    public static String sentence(Failure failure) {
        String message = String.valueOf(failure.getMessage());
        if (Stream.of(failure.getSuppressed()).anyMatch(Translated.class::isInstance)) {
            return SafeText.line(message);
        }
        String headline = "failure." + failure.code().name();
        // A server can answer with any code, also one that is meant for its administrator.
        return explained(bundle().containsKey(headline) ? headline : "failure.REFUSED", message);
    }

    /** An English {@code phrase} of the engine's, which follows the message {@code headline} where it lacks a translation. */
    public static String explained(String headline, String phrase) {
        return Language.isTranslated()
                        && Phrases.translate(SafeText.line(phrase)).isEmpty()
                ? of("failure.explained", of(headline), sentence(phrase))
                : sentence(phrase);
    }

    /** What stands under the status of a mail. */
    public static String protectionOf(ShownMail mail) {
        Protection protection = mail.protection();
        return switch (protection.level()) {
            case VERIFIED -> sealerOf(mail.opened().orElseThrow().receipt());
            case VERIFIED_EXTERNAL ->
                of(
                        "status.VERIFIED_EXTERNAL.detail",
                        SafeText.line(mail.opened()
                                .flatMap(OpenedMail::verifiedSender)
                                .orElseThrow()
                                .toString()),
                        mail.organisation().orElseThrow());
            case GUEST -> of(mail.proofRealm().isPresent() ? "status.GUEST.notPinned" : "status.GUEST.detail");
            case UNVERIFIED -> explained("status.UNVERIFIED.detail", protection.detail());
            case UNREADABLE -> sentence(mail.failure().orElseThrow());
            case ANONYMOUS, NOT_ENCRYPTED, OPENPGP, SMIME -> of("status." + protection.level() + ".detail");
        };
    }

    private static String sealerOf(Receipt receipt) {
        Address sender = receipt.sender().orElseThrow();
        return of(
                receipt.realm().partners().contains(sender) ? "status.VERIFIED.partner" : "status.VERIFIED.detail",
                SafeText.line(sender.toString()));
    }

    /** Until a sealed mail is opened, all that is known of its subject is the placeholder. */
    public static String subjectOf(ListedMail mail) {
        boolean unopened =
                mail.level().map(level -> level == Protection.Level.UNREADABLE).orElse(true);
        return mail.subject().isEmpty()
                ? of("mail.noSubject")
                : unopened && mail.subject().equals(Envelopes.SUBJECT) ? of("mail.sealed") : mail.subject();
    }

    public static String size(long bytes) {
        if (bytes < 1000) {
            return of("size.bytes", bytes);
        }
        return bytes < 1_000_000 ? of("size.kilobytes", bytes / 1e3) : of("size.megabytes", bytes / 1e6);
    }

    /** The time for today's mail, and the date for older. */
    public static String when(Instant time) {
        ZonedDateTime local = time.atZone(ZoneId.systemDefault());
        return local.toLocalDate().equals(LocalDate.now(ZoneId.systemDefault()))
                ? DateTimeFormatter.ofLocalizedTime(FormatStyle.SHORT).format(local)
                : DateTimeFormatter.ofLocalizedDate(FormatStyle.MEDIUM).format(local);
    }

    public static String dateAndTime(Instant time) {
        return datesAndTimes().format(time.atZone(ZoneId.systemDefault()));
    }

    private static DateTimeFormatter datesAndTimes() {
        return DateTimeFormatter.ofLocalizedDateTime(FormatStyle.MEDIUM, FormatStyle.SHORT);
    }
}

package org.pairmail.bridge.presenting;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.pairmail.core.SenderProof;
import org.pairmail.engine.mail.Protection;

/** How a mail's status is written. Only the bridge may write it, so whatever could pass for it is reserved too. */
public final class StatusMarks {

    public static final String HEADER = "Pairmail-Status";
    /** Says in words what there is to know besides. */
    public static final String DETAIL_HEADER = "Pairmail-Status-Detail";
    /** Before the subject of a mail that names a colleague as its sender without proof. */
    public static final String WARNING = "[Sender not verified]";

    private static final Pattern NO_LETTERS = Pattern.compile("[^A-Za-z]+");
    private static final Set<String> KEYWORD_HEADERS = Set.of("keywords", "xkeywords", "xmozillakeys", "xlabel");
    private static final Map<Protection.Level, String> KEYWORDS = new EnumMap<>(Map.of(
            Protection.Level.VERIFIED, "$PairmailVerified",
            Protection.Level.VERIFIED_EXTERNAL, "$PairmailExternalVerified",
            Protection.Level.UNVERIFIED, "$PairmailUnverified",
            Protection.Level.GUEST, "$PairmailGuest",
            Protection.Level.ANONYMOUS, "$PairmailAnonymous",
            Protection.Level.NOT_ENCRYPTED, "$PairmailNotEncrypted",
            Protection.Level.OPENPGP, "$PairmailOpenPGP",
            Protection.Level.SMIME, "$PairmailSMIME",
            Protection.Level.UNREADABLE, "$PairmailUnreadable"));

    private StatusMarks() {}

    /** The value of the header, which is also what the commands print. */
    public static String word(Protection.Level status) {
        return status.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String keyword(Protection.Level status) {
        return requireNonNull(KEYWORDS.get(status));
    }

    /** A tag that is merely named "Pairmail" stays the user's. */
    public static boolean isReservedKeyword(String keyword) {
        String letters = lettersOf(keyword);
        return (keyword.startsWith("$") && letters.startsWith("pairmail"))
                || KEYWORDS.values().stream().anyMatch(own -> letters.equals(lettersOf(own)));
    }

    /** A sender proof is among them: it holds for one envelope alone, and a mail program cannot check it. */
    static boolean isReservedHeader(String name) {
        return lettersOf(name).contains("pairmailstatus") || lettersOf(name).equals(lettersOf(SenderProof.FIELD));
    }

    /** Some programs take a mail's tags from its header. */
    static boolean claimsKeyword(String name, Supplier<String> value) {
        if (!KEYWORD_HEADERS.contains(lettersOf(name))) {
            return false;
        }
        String letters = lettersOf(value.get());
        return KEYWORDS.values().stream().anyMatch(own -> letters.contains(lettersOf(own)));
    }

    private static String lettersOf(String name) {
        return NO_LETTERS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}

package org.pairmail.support;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.core.Outcome;

/** Every outcome that a command prints or a server logs. Scripts rely on the printed names, and docs/command-line.md lists them. */
public enum ErrorCode {
    BUSY(Reaction.RETRY),
    DATABASE_ERROR(Reaction.RETRY),
    DEFERRED(Reaction.RETRY),
    DISK_FULL(Reaction.RETRY),
    GATEWAY_UNREACHABLE(Reaction.RETRY),
    INTERNAL_ERROR(Reaction.RETRY),
    IO_ERROR(Reaction.RETRY),
    KDC_ERROR(Reaction.RETRY),
    KDC_UNREACHABLE(Reaction.RETRY),
    MAIL_SERVER_BUSY(Reaction.RETRY),
    MAIL_SERVER_ERROR(Reaction.RETRY),
    MISSING_PERIOD_KEY(Reaction.RETRY),
    NO_ROOM(Reaction.RETRY),
    NOT_CAUGHT_UP(Reaction.RETRY),
    OUT_OF_MEMORY(Reaction.RETRY),
    OVERLOADED(Reaction.RETRY),
    RATE_LIMITED(Reaction.RETRY),
    SEND_DEFERRED(Reaction.RETRY),
    SPOOL_ERROR(Reaction.RETRY),
    STALLED(Reaction.RETRY),
    TLS_FAILED(Reaction.RETRY),
    TOO_FEW_HOLDERS(Reaction.RETRY),
    UNCHECKED(Reaction.RETRY),
    XCRYPT_FAILED(Reaction.RETRY),

    ADDRESS_TAKEN(Reaction.ASK_USER),
    ALREADY_OPEN(Reaction.ASK_USER),
    AUDIT_BROKEN(Reaction.ASK_USER),
    BAD_CEREMONY(Reaction.ASK_USER),
    BAD_FILE(Reaction.ASK_USER),
    BAD_INVITATION(Reaction.ASK_USER),
    BAD_PASSPHRASE(Reaction.ASK_USER),
    BAD_REALM(Reaction.ASK_USER),
    BAD_SEARCH(Reaction.ASK_USER),
    BAD_SERVER(Reaction.ASK_USER),
    BAD_SETTING(Reaction.ASK_USER),
    BAD_URL(Reaction.ASK_USER),
    BAD_VOUCHERS(Reaction.ASK_USER),
    BENCH_FAILED(Reaction.ASK_USER),
    BUILD_FAILED(Reaction.ASK_USER),
    CANNOT_LISTEN(Reaction.ASK_USER),
    DEMO_FAILED(Reaction.ASK_USER),
    FILE_ERROR(Reaction.ASK_USER),
    FORBIDDEN(Reaction.ASK_USER),
    FORGED_ROW(Reaction.ASK_USER),
    GATEWAY_REFUSED(Reaction.ASK_USER),
    IMAP_REFUSED(Reaction.ASK_USER),
    KEY_RUNS_OUT(Reaction.ASK_USER),
    KEYWORDS_OFF(Reaction.ASK_USER),
    KEYWORDS_ON(Reaction.ASK_USER),
    LOCKED(Reaction.ASK_USER),
    LOGIN_REFUSED(Reaction.ASK_USER),
    MISROUTED(Reaction.ASK_USER),
    MISSING_ENGINE(Reaction.ASK_USER),
    MISSING_INVITATIONS(Reaction.ASK_USER),
    MIXED_SHARES(Reaction.ASK_USER),
    NEW_INVITATION(Reaction.ASK_USER),
    NO_ACCOUNT(Reaction.ASK_USER),
    NO_CASCADE(Reaction.ASK_USER),
    NO_DISPLAY(Reaction.ASK_USER),
    NO_GATEWAY(Reaction.ASK_USER),
    NO_JAVA(Reaction.ASK_USER),
    NO_KEYRING(Reaction.ASK_USER),
    NO_MAVEN(Reaction.ASK_USER),
    NO_PASSPHRASE(Reaction.ASK_USER),
    NO_REALM(Reaction.ASK_USER),
    NO_ROW_KEY(Reaction.ASK_USER),
    NO_SELF_SERVICE(Reaction.ASK_USER),
    NO_SUCH_FOLDER(Reaction.ASK_USER),
    NO_SUCH_MAIL(Reaction.ASK_USER),
    NOT_A_HOLDER(Reaction.ASK_USER),
    NOT_ENROLLED(Reaction.ASK_USER),
    NOT_RESTORED(Reaction.ASK_USER),
    OTHER_ACCOUNT(Reaction.ASK_USER),
    OTHER_REALM(Reaction.ASK_USER),
    PARTLY_SENT(Reaction.ASK_USER),
    REALM_CONFLICT(Reaction.ASK_USER),
    REALM_EXISTS(Reaction.ASK_USER),
    REFUSED(Reaction.ASK_USER),
    SHARES_LEFT(Reaction.ASK_USER),
    SMTP_AUTH_OFF(Reaction.ASK_USER),
    SPLIT_REALM(Reaction.ASK_USER),
    SUSPENDED(Reaction.ASK_USER),
    TOO_FEW_SHARES(Reaction.ASK_USER),
    TOO_MANY_DEVICES(Reaction.ASK_USER),
    UNCONFIRMED(Reaction.ASK_USER),
    UNKNOWN_ADDRESS(Reaction.ASK_USER),
    UNKNOWN_DEVICE(Reaction.ASK_USER),
    UNSENT_MAIL(Reaction.ASK_USER),
    UNSUPPORTED_VERSION(Reaction.ASK_USER),
    UNTRUSTED_SERVER(Reaction.ASK_USER),
    USAGE(Reaction.ASK_USER),
    WEAK_CURVE(Reaction.ASK_USER),
    WEAK_PASSPHRASE(Reaction.ASK_USER),
    WRONG_CLOCK(Reaction.ASK_USER),
    WRONG_PASSPHRASE(Reaction.ASK_USER),

    BAD_ADDRESS(Reaction.GIVE_UP),
    BAD_KEYWORD(Reaction.GIVE_UP),
    BAD_REQUEST(Reaction.GIVE_UP),
    CANCELLED(Reaction.GIVE_UP),
    DAMAGED(Reaction.GIVE_UP),
    DAMAGED_STORE(Reaction.GIVE_UP),
    KEYWORDS_FAILED(Reaction.GIVE_UP),
    NO_SUCH_PERIOD(Reaction.GIVE_UP),
    NOT_A_RECIPIENT(Reaction.GIVE_UP),
    NOT_ANONYMOUS(Reaction.GIVE_UP),
    NOT_PAIRMAIL(Reaction.GIVE_UP),
    NOT_YOURS(Reaction.GIVE_UP),
    OUTSIDE_REALM(Reaction.GIVE_UP),
    SEND_REFUSED(Reaction.GIVE_UP),
    TOO_LARGE(Reaction.GIVE_UP),
    UNDELIVERABLE(Reaction.GIVE_UP);

    /** What whoever meets it should do. */
    public enum Reaction {
        /** It may pass by itself. */
        RETRY,
        /** The same work can succeed once the user or an administrator has changed something. */
        ASK_USER,
        /** This input will not succeed. */
        GIVE_UP
    }

    public final Reaction reaction;

    ErrorCode(Reaction reaction) {
        this.reaction = reaction;
    }

    public static ErrorCode of(Outcome outcome) {
        return valueOf(outcome.name());
    }

    public static Optional<ErrorCode> printedAs(String name) {
        return Stream.of(values()).filter(code -> code.toString().equals(name)).findFirst();
    }

    public int exitStatus() {
        return this == USAGE ? 2 : 1;
    }

    /** As it is printed, such as {@code disk-full}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

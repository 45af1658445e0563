package org.pairmail.protocol;

import java.util.Locale;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** A key server's answer to a member who would make an outsider a partner. */
public enum PartnerVerdict {
    /** It is one now, or was before. */
    PARTNER,
    /** The owner does not allow it, or the caller is no member. */
    NOT_ALLOWED,
    /** The member, or the realm, has added as many as it may. */
    TOO_MANY,
    /** The address is in or below a domain of this realm or of a pinned organisation. */
    NO_OUTSIDER,
    /** The address was retired, or a mailed code would not prove it. */
    FOR_THE_OWNER;

    public static final String PATH = "/v1/partners";

    public String toText() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-') + "\n";
    }

    public static PartnerVerdict parse(String text) throws Failure {
        return Stream.of(values())
                .filter(verdict -> verdict.toText().strip().equals(text.strip()))
                .findFirst()
                .orElseThrow(() -> new Failure(
                        ErrorCode.KDC_ERROR, "the key server's reply cannot be read; tell your administrator"));
    }

    /** Throws unless the address is a partner's now. */
    public void check(Address outsider) throws Failure {
        String why = switch (this) {
            case PARTNER -> "";
            case NOT_ALLOWED -> "your organisation does not let you add outsiders";
            case TOO_MANY -> "the limit of new outsiders is reached";
            case NO_OUTSIDER -> "the address belongs to your organisation, or to one that has Pairmail itself";
            case FOR_THE_OWNER -> "only an administrator can invite this address";
        };
        if (this != PARTNER) {
            throw new Failure(
                    ErrorCode.OUTSIDE_REALM,
                    outsider + " cannot become a partner: " + why + "; ask your administrator");
        }
    }
}

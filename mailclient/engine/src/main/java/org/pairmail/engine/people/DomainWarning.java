package org.pairmail.engine.people;

import java.time.Instant;

/**
 * What a reader should know about the domain that a mail claims to come from.
 *
 * @param claimed the sender's domain, in ASCII
 * @param known the one that is known to use Pairmail
 * @param own whether that is the user's own
 * @param from the earliest arrival of a mail that this concerns
 */
public record DomainWarning(Kind kind, String claimed, String known, boolean own, Instant from) {
    public enum Kind {
        /** It is the known domain or lies under it, and the sender is not verified. */
        NO_PROOF("no-proof"),
        /** It is another domain that could be taken for the known one, whether or not the sender is verified. */
        LOOK_ALIKE("look-alike");

        /** As the commands print it. */
        public final String word;

        Kind(String word) {
            this.word = word;
        }
    }

    /** Mail from long before a domain was pinned could not have had a proof. */
    public boolean concerns(Instant arrival) {
        return !arrival.isBefore(from);
    }

    /** Printers and programs write from the user's own domain all day, so lists do not mark those mails. */
    public boolean standsOut() {
        return kind == Kind.LOOK_ALIKE || !own;
    }

    /** In lower case. */
    public String phrase() {
        return kind == Kind.LOOK_ALIKE
                ? "the sender's domain " + claimed + " looks like " + known + ", but is another"
                : known + " uses Pairmail, but this mail has no valid proof that it comes from there";
    }
}

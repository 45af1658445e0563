package org.pairmail.core;

import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A refusal, as opposed to trouble with a stream. The message is fit to show, and holds no secret. */
public final class PairmailException extends IOException {
    private static final long serialVersionUID = 1;

    private final Outcome outcome;
    private final @Nullable Long missingPeriod;

    public PairmailException(Outcome outcome, String message) {
        this(outcome, message, null);
    }

    private PairmailException(Outcome outcome, String message, @Nullable Long missingPeriod) {
        super(message);
        this.outcome = outcome;
        this.missingPeriod = missingPeriod;
    }

    static PairmailException missingKey(Realm realm, long period) {
        return new PairmailException(
                Outcome.MISSING_PERIOD_KEY,
                "there is no key here for " + realm.describePeriod(period) + "; get that key from the key server",
                period);
    }

    /** One message for every kind of damage, so that it tells a forger nothing. */
    static PairmailException damaged() {
        return new PairmailException(
                Outcome.DAMAGED, "the message was cut short or altered; ask the sender to send it again");
    }

    public Outcome outcome() {
        return outcome;
    }

    /** The period whose key would help, when the outcome is {@link Outcome#MISSING_PERIOD_KEY}. */
    public OptionalLong missingPeriod() {
        return missingPeriod == null ? OptionalLong.empty() : OptionalLong.of(missingPeriod);
    }
}

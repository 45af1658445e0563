package org.pairmail.kdc.store;

import java.util.Locale;

/**
 * What the key server knows of one canonical address.
 *
 * @param firstPeriod before it, the address was someone else's
 * @param lastPeriod the latest for which its present or last holder got a key, also for one of its tags
 */
public record AddressRow(String address, Kind kind, boolean suspended, long firstPeriod, long lastPeriod) {
    public static final long NO_PERIOD = -1;

    public enum Kind {
        MEMBER,
        /** A person outside the realm's domains. */
        PARTNER,
        ALIAS,
        SHARED,

        RETIRED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean isPerson() {
        return kind == Kind.MEMBER || kind == Kind.PARTNER;
    }
}

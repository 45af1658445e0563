package org.pairmail.core;

import java.util.HexFormat;
import java.util.Optional;

/** What is known of an envelope that has opened whole. */
public final class Receipt {
    private final Realm realm;
    private final Address recipient;
    private final Origin origin;
    final byte[] headerHash;

    Receipt(MemberKey openedWith, Origin origin, byte[] headerHash) {
        this.realm = openedWith.realm();
        this.recipient = openedWith.address();
        this.origin = origin;
        this.headerHash = headerHash;
    }

    /**
     * The address whose key sealed the envelope, or empty for a guest. Any key server can make a key for any
     * address, so believe it only where {@link Realm#speaksFor} holds.
     */
    public Optional<Address> sender() {
        return Optional.ofNullable(origin.member);
    }

    /** The address whose key opened the envelope. */
    public Address recipient() {
        return recipient;
    }

    public Realm realm() {
        return realm;
    }

    public long period() {
        return origin.period;
    }

    /** The header's hash in hexadecimal, by which an envelope that is delivered twice is known. */
    public String envelopeId() {
        return HexFormat.of().formatHex(headerHash);
    }
}

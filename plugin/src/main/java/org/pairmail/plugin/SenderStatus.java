package org.pairmail.plugin;

/** How far a mail's From line can be believed. */
public enum SenderStatus {
    /** It was sealed with a then current key of its one From address, for which the reader's realm or a pinned one speaks. */
    VERIFIED,
    /** Nothing vouches for the From line. */
    UNVERIFIED,
    /** It was sealed without a key, which anyone can do, or its proof is from a realm that is not pinned. */
    GUEST
}

package org.pairmail.mailclient.service;

import org.pairmail.plugin.OpenedMail;

/** What a reader may believe of a mail. {@code detail} is a phrase in lower case, or empty. */
public record Protection(Level level, String detail) {
    public enum Level {
        VERIFIED,
        UNVERIFIED,
        GUEST,
        NOT_ENCRYPTED,
        /** It may be sealed or not; only the outer headers are shown. */
        UNREADABLE
    }

    static Protection of(OpenedMail opened) {
        Level level = switch (opened.senderStatus()) {
            case VERIFIED -> Level.VERIFIED;
            case UNVERIFIED -> Level.UNVERIFIED;
            case GUEST -> Level.GUEST;
        };
        return new Protection(
                level,
                opened.doubt()
                        .orElseGet(() ->
                                "it was sealed by " + opened.receipt().sender().orElseThrow()));
    }
}

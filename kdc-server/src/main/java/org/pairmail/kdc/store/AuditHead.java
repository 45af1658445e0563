package org.pairmail.kdc.store;

import java.util.Locale;
import java.util.Optional;

/** An entry's number and hash, which together stand for the whole log up to it. */
public record AuditHead(long number, String hash) {
    public static final AuditHead EMPTY = new AuditHead(0, "");

    public static Optional<AuditHead> parse(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        int colon = text.indexOf(':');
        return text.matches("[0-9]{1,18}:[0-9a-f]{64}")
                ? Optional.of(new AuditHead(Long.parseLong(text.substring(0, colon)), text.substring(colon + 1)))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return number + ":" + hash;
    }
}

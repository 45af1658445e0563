package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.Optional;

/** Which entries of the audit log are wanted. An empty text or time stands for any. */
public record AuditFilter(
        String actor, String action, String address, Optional<Instant> from, Optional<Instant> before) {
    public static AuditFilter ofAddress(String address) {
        return new AuditFilter("", "", address, Optional.empty(), Optional.empty());
    }

    public static AuditFilter ofAction(String action) {
        return new AuditFilter("", action, "", Optional.empty(), Optional.empty());
    }

    public boolean matches(AuditEntry entry) {
        return (actor.isEmpty() || actor.equals(entry.actor()))
                && (action.isEmpty() || action.equals(entry.action()))
                && (address.isEmpty() || address.equals(entry.address()))
                && from.filter(entry.time()::isBefore).isEmpty()
                && before.map(entry.time()::isBefore).orElse(true);
    }
}

package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/**
 * A request for a leaver's keys, and what has become of it.
 *
 * @param requester as the audit log names them, like the {@code approvers}
 * @param approvers the owners who agree, with the requester if that is one
 * @param expiry of the request while it waits, and of the key file once it is approved
 */
public record RecoveryRow(
        String id,
        Scope scope,
        String requester,
        Instant requested,
        List<String> approvers,
        State state,
        Instant expiry) {
    /** In place of an expiry. It is the last second of the year 9999. */
    public static final Instant NEVER = Instant.ofEpochSecond(253_402_300_799L);

    /**
     * What is asked for, and why.
     *
     * @param successor whose devices get the keys, or empty for a key file
     * @param successorSince the first period of the successor's address, whose next holder inherits nothing
     * @param atOnce whether keys are given while they can still write verified mail
     */
    public record Scope(
            String address,
            long firstPeriod,
            long lastPeriod,
            String successor,
            long successorSince,
            boolean atOnce,
            String reason) {
        public List<Long> periods() {
            return LongStream.rangeClosed(firstPeriod, lastPeriod).boxed().toList();
        }

        public boolean isForFile() {
            return successor.isEmpty();
        }
    }

    public enum State {
        WAITING,
        APPROVED,
        REFUSED,
        WITHDRAWN,
        /** Never stored, since it follows from the time. */
        EXPIRED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isOpen() {
            return this == WAITING || this == APPROVED;
        }
    }

    public State stateAt(Instant now) {
        return state.isOpen() && !now.isBefore(expiry) ? State.EXPIRED : state;
    }

    public RecoveryRow with(State next, Instant nextExpiry) {
        return new RecoveryRow(id, scope, requester, requested, approvers, next, nextExpiry);
    }

    public RecoveryRow withApprovers(List<String> owners) {
        return new RecoveryRow(id, scope, requester, requested, owners, state, expiry);
    }
}

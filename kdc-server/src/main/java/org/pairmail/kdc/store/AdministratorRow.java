package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.Optional;

/**
 * An account in the console.
 *
 * @param subject who it is at the identity provider, with the issuer; empty if it has not signed on
 * @param addedBy as the audit log names them
 */
public record AdministratorRow(String address, ConsoleRole role, String subject, String addedBy, Instant addedAt) {
    public static final String ACTOR_PREFIX = "console:";

    public Actor actor(String source) {
        return new Actor(ACTOR_PREFIX + address, source);
    }

    /** The account behind an actor, unless that is a command or anyone else. */
    public static Optional<String> addressOf(Actor actor) {
        return Optional.of(actor.name())
                .filter(name -> name.startsWith(ACTOR_PREFIX))
                .map(name -> name.substring(ACTOR_PREFIX.length()));
    }

    public boolean isOwner() {
        return role == ConsoleRole.OWNER;
    }

    public AdministratorRow withRole(ConsoleRole other) {
        return new AdministratorRow(address, other, subject, addedBy, addedAt);
    }

    public AdministratorRow withSubject(String other) {
        return new AdministratorRow(address, role, other, addedBy, addedAt);
    }
}

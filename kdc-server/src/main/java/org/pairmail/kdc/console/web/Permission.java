package org.pairmail.kdc.console.web;

import org.pairmail.kdc.store.ConsoleRole;

/** What a page or an act needs of an administrator's role. */
public enum Permission {
    /** Looking at people and settings, and keeping one's own account. */
    READ,
    /** The whole audit log. */
    AUDIT,
    /** A help desk's daily acts. */
    SUPPORT,
    /** Everything else. */
    MANAGE;

    public boolean isGivenTo(ConsoleRole role) {
        return switch (role) {
            case OWNER -> true;
            case HELP_DESK -> this == READ || this == SUPPORT;
            case AUDITOR -> this == READ || this == AUDIT;
        };
    }
}

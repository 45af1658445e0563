package org.pairmail.kdc;

import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What each role may do. Help desk invites newcomers and ends access, and an auditor changes nothing. */
public final class Rights {
    private Rights() {}

    /** {@code act} ends a sentence that begins "only an owner can". */
    public static void requireOwner(ConsoleRole role, String act) throws Failure {
        if (role != ConsoleRole.OWNER) {
            throw new Failure(ErrorCode.FORBIDDEN, "only an owner can " + act);
        }
    }

    public static void requireHelpDesk(ConsoleRole role, String act) throws Failure {
        if (role != ConsoleRole.OWNER && role != ConsoleRole.HELP_DESK) {
            throw new Failure(ErrorCode.FORBIDDEN, "only an owner or help desk can " + act);
        }
    }
}

package org.pairmail.cli;

import org.jspecify.annotations.Nullable;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;
import picocli.CommandLine.Option;

/** The user's word that a realm is the right one. */
final class FingerprintOption {
    @Option(
            names = "--fingerprint",
            paramLabel = "HEX",
            description = "The one that the organisation has told you. Default: ask at the terminal.")
    private @Nullable String fingerprint;

    void checkIfGiven(String realmId) throws Failure {
        if (fingerprint != null && !Tokens.isFingerprint(fingerprint, realmId)) {
            throw new Failure(
                    ErrorCode.UNTRUSTED_SERVER,
                    "the realm's fingerprint is not the one that you gave; nothing was pinned");
        }
    }

    /** Throws unless the option has the realm's id, or the user says yes. */
    void confirm(String realmId, String question) throws Failure {
        checkIfGiven(realmId);
        if (fingerprint == null
                && Terminal.ask(question + " [yes/no] ").filter(Terminal::isYes).isEmpty()) {
            throw new Failure(
                    ErrorCode.UNCONFIRMED,
                    "nothing was pinned; compare the fingerprint with the organisation's, and give it with --fingerprint");
        }
    }
}

package org.pairmail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.io.Primitives;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.Vault;
import org.pairmail.support.Failure;

/** A command that was handed over needs no passphrase, but a wrong one fails as ever. The right one costs Argon2id only once. */
final class PassphraseCheck {
    private final Profile profile;
    private final byte[] key = Primitives.random(32);
    private byte[] tagOfRight = {};

    /** What the right one has opened. It stops opening when the passphrase is changed. */
    private @Nullable Vault opened;

    PassphraseCheck(Profile profile) {
        this.profile = profile;
    }

    synchronized void check(char[] passphrase) throws IOException {
        byte[] tag = Primitives.hmac(key, new String(passphrase).getBytes(UTF_8));
        if (!MessageDigest.isEqual(tag, tagOfRight) || !stillOpens()) {
            opened = Vault.unlock(profile, passphrase);
            tagOfRight = tag;
        }
    }

    private boolean stillOpens() throws IOException {
        try {
            if (opened != null) {
                opened.accountsAfresh();
            }
            return opened != null;
        } catch (Failure changed) {
            return false;
        }
    }
}

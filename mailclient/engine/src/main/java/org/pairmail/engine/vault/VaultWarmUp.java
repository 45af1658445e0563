package org.pairmail.engine.vault;

import java.io.IOException;
import org.pairmail.core.io.Primitives;

/** Starts what reading the vault needs. It touches no vault. */
public final class VaultWarmUp {
    private VaultWarmUp() {}

    public static void run() throws IOException {
        byte[] key = Primitives.random(32);
        Primitives.decrypt(key, Primitives.encrypt(key, Primitives.hmac(key, key), key), key);
        Vault.JSON.readTree("{}");
        Vault.JSON.readerFor(VaultContents.class);
    }
}

package org.pairmail.cli;

import java.nio.file.Path;
import java.util.Set;
import org.pairmail.engine.CommandServer;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Profile;

/** A command may hand its work to the running app or bridge, its host, and so pay neither for Argon2id nor for a cold JVM. */
public final class HandOver implements CommandServer {
    /** None of them shows a key, changes the passphrase or asks a question. */
    static final Set<String> COMMANDS = Set.of("list", "search", "read", "send");

    private final ProcessSettings settings = new ProcessSettings();

    /** On Windows, Java cannot tell who is at the other end of a socket. */
    static boolean isOn() {
        return !"off".equalsIgnoreCase(System.getenv("PAIRMAIL_HAND_OVER"))
                && !System.getProperty("os.name").startsWith("Windows");
    }

    static Path socketOf(Profile profile) {
        return profile.localFolder().resolve("commands").resolve("socket");
    }

    static String user() {
        return System.getProperty("user.name");
    }

    @Override
    public Serving serve(MailService service, Runnable afterEach) {
        return isOn() ? HandOverHost.start(service, afterEach, user(), settings) : () -> {};
    }
}

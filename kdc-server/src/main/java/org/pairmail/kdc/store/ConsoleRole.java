package org.pairmail.kdc.store;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What an administrator is to the console. */
public enum ConsoleRole {
    OWNER("Owner"),
    HELP_DESK("Help desk"),
    AUDITOR("Auditor");

    public final String title;

    ConsoleRole(String title) {
        this.title = title;
    }

    /** As it is stored, logged and typed, such as {@code help-desk}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static Optional<ConsoleRole> labelled(String typed) {
        String letters = typed.replaceAll("[-_\\s]", "");
        return Stream.of(values())
                .filter(role -> role.label().replace("-", "").equalsIgnoreCase(letters))
                .findFirst();
    }
}

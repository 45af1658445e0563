package org.pairmail.support;

import java.io.Console;
import java.util.Optional;

/** Asks the person at the terminal. */
public final class Prompt {
    private static volatile Keyboard keyboard = (console, question, hidden) -> hidden
            ? Optional.ofNullable(console.readPassword("%s", question))
            : Optional.ofNullable(console.readLine("%s", question)).map(String::toCharArray);

    private Prompt() {}

    /** Shows the question and reads one line. Empty at the end of input. */
    public interface Keyboard {
        Optional<char[]> read(Console console, String question, boolean hidden);
    }

    /** For a system on which Java's own console loses characters. */
    public static void readWith(Keyboard replacement) {
        keyboard = replacement;
    }

    /** Not in a script, or with input or output redirected. */
    @SuppressWarnings("SystemConsoleNull") // As below.
    public static boolean isPossible() {
        return System.console() != null;
    }

    /** Empty where there is nobody to ask. */
    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17 and on Java 25.
    public static Optional<char[]> ask(String question, boolean hidden) {
        Console console = System.console();
        return console == null ? Optional.empty() : keyboard.read(console, question, hidden);
    }
}

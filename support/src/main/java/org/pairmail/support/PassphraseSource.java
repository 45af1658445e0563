package org.pairmail.support;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.io.SavedText;

/** Where a command gets a passphrase or password: a file, an environment variable, or else a prompt. */
public record PassphraseSource(String what, @Nullable Path file, String option, String variable) {
    private static final int MAX_FILE_BYTES = 64 << 10;

    public char[] read() throws IOException {
        Optional<char[]> given = given();
        return given.isPresent() ? given.get() : prompt("Enter the " + what + ": ");
    }

    /** What a new passphrase must meet. */
    public interface Rule {
        void check(char[] passphrase) throws Failure;
    }

    /** A prompt asks twice, because a slip would lock the user out. */
    public char[] readNew(Rule rule) throws IOException {
        Optional<char[]> given = given();
        char[] passphrase = given.isPresent() ? given.get() : prompt("Choose a " + what + ": ");
        rule.check(passphrase);
        if (given.isEmpty() && !Arrays.equals(passphrase, prompt("Type it again: "))) {
            throw new Failure(ErrorCode.WRONG_PASSPHRASE, "the two passphrases differ; nothing was changed");
        }
        return passphrase;
    }

    /** By a file or a variable. */
    public Optional<char[]> given() throws IOException {
        return given(System.getenv().getOrDefault(variable, ""));
    }

    /** For another process, in which the variable has that value. */
    public Optional<char[]> given(String inVariable) throws IOException {
        Optional<String> text = file == null
                ? Optional.of(inVariable).filter(value -> !value.isEmpty())
                : Optional.of(firstLineOf(file));
        // All undecodable bytes read alike, which would make different passphrases equal.
        if (text.isPresent() && text.get().indexOf('\uFFFD') >= 0) {
            throw new Failure(ErrorCode.BAD_PASSPHRASE, "the " + what + " is not UTF-8 text; save or set it as UTF-8");
        }
        return text.map(String::toCharArray);
    }

    /** Blank lines before it are skipped. */
    private String firstLineOf(Path source) throws IOException {
        try (InputStream in = Files.newInputStream(source)) {
            return SavedText.decode(in.readNBytes(MAX_FILE_BYTES))
                    .lines()
                    .filter(line -> !line.isBlank())
                    .findFirst()
                    .orElseThrow(() ->
                            new Failure(ErrorCode.NO_PASSPHRASE, source + " is empty; put the " + what + " in it"));
        }
    }

    private char[] prompt(String question) throws Failure {
        char[] typed = Prompt.ask(question, true).orElse(null);
        if (typed == null) {
            throw new Failure(
                    ErrorCode.NO_PASSPHRASE,
                    "the " + what + " is needed, and there is no terminal to ask on; set " + variable + " or give "
                            + option + " FILE");
        }
        return typed;
    }
}

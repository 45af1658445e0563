package org.pairmail.benchmarks.processes;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.pairmail.benchmarks.Fixtures;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;

/** The commands that need no server, and the empty JVM. */
final class FileCommandTrials {
    private static final String WORDS = "The figures are as we expected.\n";

    private final Path folder;

    FileCommandTrials(Path folder, MasterKey master) throws IOException {
        this.folder = folder;
        for (int person = 0; person < 2; person++) {
            master.issue(Address.parse(Fixtures.person(person)), 0).write(folder.resolve("key" + person));
        }
        Files.writeString(folder.resolve("text"), WORDS.repeat(32));
        Path copy = folder.resolve(EmptyProgram.class.getName().replace('.', '/') + ".class");
        Files.createDirectories(copy.getParent());
        try (InputStream code = requireNonNull(EmptyProgram.class.getResourceAsStream("EmptyProgram.class"))) {
            Files.copy(code, copy);
        }
    }

    double emptyJvm() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stopwatch.millisOf(new ProcessBuilder(java, "-cp", folder.toString(), EmptyProgram.class.getName()), "");
    }

    double version() throws IOException {
        return time("pairmail", "--version");
    }

    double seal() throws IOException {
        Files.deleteIfExists(folder.resolve("envelope"));
        return time("", "seal", "--key", "key0", "--to", Fixtures.person(1), "-o", "envelope", "text");
    }

    double open() throws IOException {
        if (!Files.exists(folder.resolve("envelope"))) {
            seal();
        }
        return time(WORDS, "open", "--key", "key1", "envelope");
    }

    private double time(String expected, String... arguments) throws IOException {
        return Stopwatch.millisOf(Workplace.command(folder, arguments).directory(folder.toFile()), expected);
    }
}

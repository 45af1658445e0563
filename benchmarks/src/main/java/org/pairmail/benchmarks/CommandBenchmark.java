package org.pairmail.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.pairmail.core.Address;
import org.pairmail.core.io.PrivateFiles;

/** Whole commands from file to file, with the JVM's start and the check of the key in the time. */
@State(Scope.Thread)
public class CommandBenchmark {
    /** The system property in which the launcher gives its own path. */
    public static final String LAUNCHER = "pairmail.launcher";

    /** The system property that names the {@code pairmail} to be timed: the launcher, or an installed one. */
    public static final String MEASURED = "pairmail.measured";

    @Param("pairmail")
    public String tool;

    @Param("1024")
    public int mebibytes;

    private Path folder;
    private ProcessBuilder command;

    @Setup
    public void setUp() throws IOException, GeneralSecurityException {
        folder = Files.createTempDirectory("pairmail-bench-");
        byte[] block = Fixtures.text(1 << 20);
        try (FileOutputStream out = new FileOutputStream(folder.resolve("in").toFile())) {
            for (int i = 0; i < mebibytes; i++) {
                out.write(block);
            }
            out.getFD().sync();
        }
        Fixtures.realm("a1536").issue(Address.parse(Fixtures.person(0)), 0).write(folder.resolve("key"));
        command = new ProcessBuilder(
                        tool.equals("age")
                                ? List.of("age", "-r", JaggedContender.newRecipient(), "-o", "out", "in")
                                : List.of(
                                        System.getProperty(MEASURED),
                                        "seal",
                                        "--key",
                                        "key",
                                        "--to",
                                        Fixtures.person(1),
                                        "-o",
                                        "out",
                                        "in"))
                .directory(folder.toFile())
                .redirectErrorStream(true);
        command.environment().put("PAIRMAIL_JAVA_OPTS", "-Xmx64m");
    }

    @Benchmark
    public void seal() throws IOException, InterruptedException {
        Process process = command.start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0 || Files.size(folder.resolve("out")) <= (long) mebibytes << 20) {
            throw new IOException(tool + " failed: " + said);
        }
    }

    @TearDown(Level.Invocation)
    public void removeOutput() throws IOException {
        Files.deleteIfExists(folder.resolve("out"));
    }

    @TearDown
    public void tearDown() throws IOException {
        PrivateFiles.deleteFolder(folder);
    }
}

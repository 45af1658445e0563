package org.pairmail.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.core.io.PrivateFiles;

/** A private PostgreSQL on loopback, from Debian's package. */
public final class LocalPostgres implements Closeable {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path programs = programs().orElseThrow();
    private final Path folder = Files.createTempDirectory("pairmail-pg-");
    private final int port = freePort();

    LocalPostgres() throws IOException {
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        run("initdb", "-D", "data", "-U", "pairmail", "-A", "trust", "-E", "UTF8", "--no-locale", "-N");
        run(
                "pg_ctl",
                "-D",
                "data",
                "-w",
                "-l",
                "log",
                "-o",
                "-c listen_addresses=127.0.0.1 -p " + port + " -k " + folder,
                "start");
    }

    public static boolean isInstalled() {
        return programs().isPresent();
    }

    private static Optional<Path> programs() {
        return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .map(version -> version.toPath().resolve("bin"))
                .filter(bin -> Files.exists(bin.resolve("initdb")))
                .findFirst();
    }

    static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=pairmail";
    }

    /** What autovacuum would otherwise do in the middle of a measurement. */
    void vacuum() throws IOException {
        run("vacuumdb", "-h", "127.0.0.1", "-p", Integer.toString(port), "-U", "pairmail", "--analyze", "postgres");
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? List.of("/usr/sbin/runuser", "-u", "postgres", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + ": " + said);
        }
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
        PrivateFiles.deleteFolder(folder);
    }
}

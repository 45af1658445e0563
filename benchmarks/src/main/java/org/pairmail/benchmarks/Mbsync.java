package org.pairmail.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Debian's {@code mbsync}, which copies an account's folders into Maildirs. */
public final class Mbsync {
    private static final String PROGRAM = "/usr/bin/mbsync";

    private final Path folder;

    /** The server is given as lines of mbsync's settings. With {@code durable}, it waits for the disk, as it does by default. */
    public Mbsync(Path parent, String server, String password, Path certificate, boolean durable) throws IOException {
        folder = Files.createTempDirectory(parent, "mbsync");
        String settings = """
                FSync %s

                IMAPStore far
                %s
                User %s
                Pass %s
                AuthMechs LOGIN
                CertificateFile %s

                MaildirStore near
                Path %s/
                Inbox %6$s/inbox
                SubFolders Verbatim

                Channel all
                Far :far:
                Near :near:
                Patterns *
                Create Near
                Sync Pull
                SyncState *
                """;
        Files.writeString(
                folder.resolve("rc"),
                settings.formatted(
                        durable ? "yes" : "no", server, RealMailServer.ADDRESS, password, certificate, folder));
    }

    public static boolean isInstalled() {
        return Files.isExecutable(Path.of(PROGRAM));
    }

    public void pull() throws IOException {
        Process mbsync = new ProcessBuilder(
                        PROGRAM, "-q", "-c", folder.resolve("rc").toString(), "all")
                .redirectErrorStream(true)
                .start();
        String said = new String(mbsync.getInputStream().readAllBytes(), UTF_8);
        if (mbsync.onExit().join().exitValue() != 0) {
            throw new IOException("mbsync failed: " + said);
        }
    }

    /** Holds the inbox's read mail. */
    public Path inbox() {
        return folder.resolve("inbox/cur");
    }

    public Path folder() {
        return folder;
    }
}

package org.pairmail.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Properties;
import java.util.stream.Stream;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.engine.vault.Account;
import org.pairmail.support.MailEndpoint;
import org.pairmail.support.TrustedCertificates;

/** A private Postfix and Dovecot on loopback, from the script that the tests use. */
public final class RealMailServer implements AutoCloseable {
    public static final String ADDRESS = Fixtures.person(0);

    public final Path folder = Files.createTempDirectory(Path.of("/tmp"), "pairmail-mail-");
    public final Account account;

    public RealMailServer() throws IOException {
        Properties settings = new Properties();
        settings.load(new StringReader(script("start")));
        account = new Account(
                ADDRESS,
                "",
                "",
                Account.Login.byPassword(ADDRESS, "secret"),
                new MailEndpoint(
                        "localhost", Integer.parseInt(settings.getProperty("imaps_port")), MailEndpoint.Security.TLS),
                new MailEndpoint(
                        "localhost", Integer.parseInt(settings.getProperty("smtps_port")), MailEndpoint.Security.TLS),
                TrustedCertificates.read(Path.of(settings.getProperty("ca_file"))));
    }

    public static boolean isAvailable() {
        return System.getProperty("user.name").equals("root")
                && System.getProperty(CommandBenchmark.LAUNCHER) != null
                && Stream.of("/usr/sbin/postfix", "/usr/lib/dovecot/imap", "/usr/lib/dovecot/lmtp")
                        .allMatch(program -> Files.exists(Path.of(program)));
    }

    /** It is there once the inbox has been opened. */
    public Path inbox() {
        return folder.resolve("mail/example.test/user0/Maildir");
    }

    public Path authority() {
        return folder.resolve("ca.pem");
    }

    /** Gives Dovecot's user the Maildirs that were written for it. */
    public void handOverMail() throws IOException {
        UserPrincipal owner = Files.getOwner(folder.resolve("mail"));
        try (Stream<Path> paths = Files.walk(folder.resolve("mail"))) {
            for (Path path : paths.filter(Files::isDirectory).toList()) {
                Files.setOwner(path, owner);
            }
        }
    }

    private String script(String verb) throws IOException {
        Process process = new ProcessBuilder(
                        "bash",
                        Path.of(System.getProperty(CommandBenchmark.LAUNCHER))
                                .resolveSibling("src/test/mailserver.sh")
                                .toString(),
                        verb,
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(said);
        }
        return said;
    }

    @Override
    public void close() throws IOException {
        script("stop");
        PrivateFiles.deleteFolder(folder);
    }
}

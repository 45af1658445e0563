package org.pairmail.kdc.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.backup.Backup;
import org.pairmail.kdc.console.ConsoleRunner;
import org.pairmail.kdc.http.KdcServer;
import org.pairmail.serving.OwnCertificate;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serves keys over HTTPS until it is stopped.")
final class ServeCommand extends FolderCommand {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "0 takes any free port. Default: the port used last, or that of the URL, or 8443.")
    private @Nullable Integer port;

    @Option(
            names = "--bind",
            defaultValue = "127.0.0.1",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Default: 127.0.0.1.")
    private InetAddress bind;

    @Option(names = "--url", paramLabel = "URL", description = "Where members reach the server; it is remembered.")
    private @Nullable String url;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "Your own certificate chain in PEM. It is read again when it changes.")
    private @Nullable Path chainFile;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its key in PEM. Default: in the same file.")
    private @Nullable Path keyFile;

    @Option(
            names = "--proxy-protocol",
            description = "Believes the source that a load balancer names. Let nothing else reach the port.")
    private boolean proxied;

    @Option(
            names = "--metrics-from",
            paramLabel = "ADDRESS",
            description = "Who may read /metrics, besides this machine. Repeats.")
    private Set<InetAddress> scrapers = new HashSet<>();

    @Option(
            names = "--console-port",
            paramLabel = "N",
            description = "The web console's port, once that is on. Default: that of its URL, or 8444.")
    private int consolePort;

    @Option(
            names = "--console-bind",
            defaultValue = "127.0.0.1",
            paramLabel = "ADDRESS",
            description =
                    "The address that the console listens on. Any but loopback needs --tls-cert. Default: 127.0.0.1.")
    private InetAddress consoleBind;

    @Mixin
    private KdcPassphrase passphrase;

    @Override
    void run() throws IOException, InterruptedException {
        requireUsage(port == null || (port >= 0 && port <= 0xffff), "--port is a number from 0 to 65535");
        requireUsage(keyFile == null || chainFile != null, "--tls-key needs --tls-cert");
        requireUsage(consolePort >= 0 && consolePort <= 0xffff, "--console-port is a number from 1 to 65535");
        requireUsage(
                consoleBind.isLoopbackAddress() || chainFile != null,
                "with this --console-bind, the console needs --tls-cert");
        Kdc kdc = kdc();
        requireUsage(
                !bind.isAnyLocalAddress() || url != null || kdc.publicUrl().isPresent(),
                "with this --bind, give --url too, so that invitations can name the server");
        Optional<OwnCertificate> certificate = chainFile == null
                ? Optional.empty()
                : Optional.of(new OwnCertificate(
                        chainFile, Objects.requireNonNullElse(keyFile, chainFile), ServerOptions::print));
        Backup.checkNoSharesIn(folder);
        ServerSecrets secrets = passphrase.unlock(kdc);
        if (url != null) {
            setUrl(url);
        }
        int named = kdc.listeningUrl().orElse(kdc.url()).getPort();
        KdcServer server = KdcServer.start(
                kdc,
                secrets,
                new ServerOptions(
                        new InetSocketAddress(bind, port != null ? port : named < 0 ? 443 : named),
                        certificate,
                        proxied,
                        scrapers,
                        ServerOptions::print));
        ConsoleRunner console = new ConsoleRunner(
                kdc,
                secrets,
                new ServerOptions(
                        new InetSocketAddress(consoleBind, consolePort),
                        certificate,
                        proxied,
                        Set.of(),
                        ServerOptions::print),
                server::troubles,
                opened -> err().println("The console is at " + opened));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            console.close();
            server.close();
            kdc.close();
            err().println("Stopped.");
        }));
        print(
                "Listening on " + server.url(),
                object().put("listening", server.url().toString()));
        try {
            kdc.database.change(Kdc::checkCaughtUp);
        } catch (Failure waiting) {
            ServerOptions.print(waiting);
        }
        new CountDownLatch(1).await();
    }
}

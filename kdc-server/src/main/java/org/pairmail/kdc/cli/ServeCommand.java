package org.pairmail.kdc.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.internal.support.KdcUrl;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcServer;
import org.pairmail.kdc.KeyIssuer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serves keys over HTTPS until it is stopped.")
final class ServeCommand extends FolderCommand {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "0 takes any free port. Default: the port used last, or 8443.")
    private @Nullable Integer port;

    @Option(
            names = "--bind",
            defaultValue = "127.0.0.1",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Default: 127.0.0.1.")
    private InetAddress bind;

    @Option(names = "--url", paramLabel = "URL", description = "Where members reach the server; it is remembered.")
    private @Nullable String url;

    @Mixin
    private KdcPassphrase passphrase;

    @Override
    void run() throws IOException, InterruptedException {
        requireUsage(port == null || (port >= 0 && port <= 0xffff), "--port is a number from 0 to 65535");
        Kdc kdc = open();
        requireUsage(
                !bind.isAnyLocalAddress() || url != null || kdc.publicUrl().isPresent(),
                "with this --bind, give --url too, so that invitations can name the server");
        char[] typed = passphrase.source().read();
        KeyIssuer issuer = kdc.unlock(typed);
        Arrays.fill(typed, '\0');
        if (url != null) {
            kdc.setPublicUrl(KdcUrl.parse(url));
        }
        KdcServer server =
                KdcServer.start(issuer, bind, port == null ? kdc.listeningUrl().getPort() : port);
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        out().println("Listening on " + server.url());
        out().flush();
        new CountDownLatch(1).await();
    }
}

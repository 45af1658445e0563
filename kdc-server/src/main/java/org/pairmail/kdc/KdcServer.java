package org.pairmail.kdc;

import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Tokens;

/** A running key server. Its one connector speaks TLS 1.3 and nothing else. */
public final class KdcServer implements AutoCloseable {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    private final Javalin javalin;
    private final URI url;

    private KdcServer(Javalin javalin, URI url) {
        this.javalin = javalin;
        this.url = url;
    }

    /** Port 0 takes any free port. */
    public static KdcServer start(KeyIssuer issuer, InetAddress bind, int port) throws IOException {
        String host = bind.isAnyLocalAddress() ? "127.0.0.1" : bind.getHostAddress();
        SslContextFactory.Server tls = tlsFor(issuer, host);
        Javalin javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.jetty.addConnector(
                    (server, http) -> connector(server, http, tls, new InetSocketAddress(bind, port)));
            new Routes(issuer).addTo(config.routes);
        });
        try {
            javalin.start();
        } catch (JavalinException e) {
            throw new Failure(
                    "cannot-listen",
                    "port " + port + " of " + bind.getHostAddress() + " cannot be used (" + Failure.rootMessage(e)
                            + "); choose another with --port");
        }
        URI url = URI.create("https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + javalin.port());
        issuer.kdc.registry.set(Registry.Setting.LISTENING_URL, url);
        return new KdcServer(javalin, url);
    }

    private static SslContextFactory.Server tlsFor(KeyIssuer issuer, String host) throws IOException {
        // The store never leaves memory, but has to have a password.
        String password = Tokens.random(16);
        List<String> names = List.of(host, issuer.kdc.url().getHost(), "localhost", "127.0.0.1");
        SslContextFactory.Server tls = new SslContextFactory.Server();
        tls.setKeyStore(SelfSigned.keyStore(issuer.tlsKey, names, password.toCharArray()));
        tls.setKeyStorePassword(password);
        tls.setIncludeProtocols("TLSv1.3");
        return tls;
    }

    private static ServerConnector connector(
            Server server, HttpConfiguration http, SslContextFactory.Server tls, InetSocketAddress address) {
        http.setSendServerVersion(false);
        http.addCustomizer(new SecureRequestCustomizer(false));
        ServerConnector connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        return connector;
    }

    /** Where it listens. */
    public URI url() {
        return url;
    }

    @Override
    public void close() {
        javalin.stop();
    }
}

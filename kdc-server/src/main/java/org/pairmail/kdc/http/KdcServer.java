package org.pairmail.kdc.http;

import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.ProxyConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.EagerContentHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.kdc.Gate;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.Secrets;
import org.pairmail.kdc.SelfService;
import org.pairmail.kdc.store.Settings;

/** A running key server. Closing it lets the requests that have begun finish. */
public final class KdcServer implements AutoCloseable {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_CONNECTIONS = 2000;

    private final Javalin javalin;
    private final SelfService selfService;
    private final URI url;

    private KdcServer(Javalin javalin, SelfService selfService, URI url) {
        this.javalin = javalin;
        this.selfService = selfService;
        this.url = url;
    }

    public static KdcServer start(Kdc kdc, Secrets secrets, Serving serving) throws IOException {
        InetAddress bind = serving.address().getAddress();
        String host = bind.isAnyLocalAddress() ? "127.0.0.1" : bind.getHostAddress();
        List<String> hosts = new ArrayList<>(List.of(host, kdc.url().getHost(), "localhost", "127.0.0.1"));
        hosts.addAll(kdc.database.read(transaction -> transaction.settings.hosts()));
        ServerKeys keys = new ServerKeys(secrets.tlsKey(), hosts, serving.certificate());
        Gate gate = new Gate(kdc);
        SelfService selfService = new SelfService(kdc, secrets, gate, serving.problems());
        Javalin javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.jetty.modifyServer(KdcServer::bound);
            config.jetty.addConnector((server, http) -> connector(server, http, keys, serving));
            new Routes(kdc, secrets, gate, selfService, serving).addTo(config.routes);
        });
        try {
            javalin.start();
        } catch (JavalinException e) {
            throw new Failure(
                    "cannot-listen",
                    "port " + serving.address().getPort() + " of " + bind.getHostAddress() + " cannot be used ("
                            + Failure.rootMessage(e) + "); choose another with --port");
        }
        URI url = URI.create("https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + javalin.port());
        kdc.database.change(transaction -> {
            transaction.settings.set(Settings.Name.LISTENING_URL, url);
            transaction.audit.addAdministrative("serve", "", url.toString());
        });
        return new KdcServer(javalin, selfService, url);
    }

    private static void bound(Server server) {
        server.setStopTimeout(STOP_TIMEOUT.toMillis());
        server.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, server));
        server.insertHandler(new GracefulHandler());
        // A body is gathered before a thread is spent on its request, so a slow sender holds none.
        server.insertHandler(new EagerContentHandler(
                new EagerContentHandler.RetainedContentLoaderFactory(Call.MAX_BODY_BYTES + 1, 0, false)));
    }

    private static ServerConnector connector(Server server, HttpConfiguration http, ServerKeys keys, Serving serving) {
        http.setSendServerVersion(false);
        http.addCustomizer(new SecureRequestCustomizer(false));
        SslConnectionFactory tls = new SslConnectionFactory(keys.forJetty(), "http/1.1");
        ServerConnector connector = serving.proxied()
                ? new ServerConnector(
                        server, new ProxyConnectionFactory(tls.getProtocol()), tls, new HttpConnectionFactory(http))
                : new ServerConnector(server, tls, new HttpConnectionFactory(http));
        connector.setHost(serving.address().getAddress().getHostAddress());
        connector.setPort(serving.address().getPort());
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        connector.setAcceptQueueSize(MAX_CONNECTIONS / 4);
        return connector;
    }

    /** Where it listens. */
    public URI url() {
        return url;
    }

    @Override
    public void close() {
        javalin.stop();
        selfService.close();
    }
}

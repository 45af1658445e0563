package org.pairmail.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.util.JavalinException;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.ProxyConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.pairmail.support.Failure;

/** A listening HTTPS server with bounds on connections and a deadline for each stage. Closing it lets the requests that have begun finish. */
public final class HttpsPort implements AutoCloseable {
    /** Longer than the deadlines, which say what they end. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);

    /** One address may be a whole office. One with few connections may be an anonymous sender, and is not logged. */
    private static final ConnectionLimiter.Limits LIMITS = new ConnectionLimiter.Limits(2000, 1000, Duration.ZERO, 10);

    /** Connections that are accepted and not yet counted. */
    private static final int ARRIVING = 500;

    private final Javalin javalin;
    private final URI url;

    /** {@code option} is how the user chooses another port. */
    public HttpsPort(
            ServerOptions serving,
            ServerKeys keys,
            ThrottledLog log,
            int maxBodyBytes,
            String option,
            Consumer<RoutesConfig> routes)
            throws Failure {
        this(serving, Optional.of(keys), log, maxBodyBytes, option, routes);
    }

    /** With no keys it speaks plain HTTP, which is for loopback alone. */
    public HttpsPort(
            ServerOptions serving,
            Optional<ServerKeys> keys,
            ThrottledLog log,
            int maxBodyBytes,
            String option,
            Consumer<RoutesConfig> routes)
            throws Failure {
        ConnectionLimiter connections = new ConnectionLimiter("HTTPS", LIMITS, log);
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.jetty.modifyServer(server -> bound(server, maxBodyBytes));
            config.jetty.addConnector((server, http) -> connector(server, http, keys, serving, connections));
            routes.accept(config.routes);
        });
        try {
            javalin.start();
        } catch (JavalinException e) {
            throw ServerOptions.cannotListen(serving.address(), e, option);
        }
        String host = serving.host();
        url = URI.create((keys.isPresent() ? "https://" : "http://") + (host.contains(":") ? "[" + host + "]" : host)
                + ":" + javalin.port());
    }

    private static void bound(Server server, int maxBodyBytes) {
        server.setStopTimeout(STOP_TIMEOUT.toMillis());
        server.addBean(new NetworkConnectionLimit(LIMITS.inAll() + ARRIVING, server));
        server.insertHandler(new GracefulHandler());
        RequestStages.addTo(server, maxBodyBytes);
    }

    private static ServerConnector connector(
            Server server,
            HttpConfiguration http,
            Optional<ServerKeys> keys,
            ServerOptions serving,
            ConnectionLimiter connections) {
        http.setSendServerVersion(false);
        http.addCustomizer(new SecureRequestCustomizer(false));
        List<ConnectionFactory> layers = new ArrayList<>();
        keys.ifPresent(own -> layers.add(new SslConnectionFactory(own.forJetty(), "http/1.1")));
        layers.add(new HttpConnectionFactory(http));
        if (serving.proxied()) {
            layers.add(0, new ProxyConnectionFactory(layers.get(0).getProtocol()));
        }
        ServerConnector connector = new WatchedConnector(server, connections, layers.toArray(ConnectionFactory[]::new));
        connector.setHost(serving.address().getAddress().getHostAddress());
        connector.setPort(serving.address().getPort());
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        connector.setAcceptQueueSize(ARRIVING);
        return connector;
    }

    /** Where it listens. */
    public URI url() {
        return url;
    }

    public static String metricsIn(PrometheusRegistry registry) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(out, registry.scrape());
        return out.toString(UTF_8);
    }

    @Override
    public void close() {
        javalin.stop();
    }
}

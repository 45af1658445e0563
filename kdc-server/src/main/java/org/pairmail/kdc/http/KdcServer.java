package org.pairmail.kdc.http;

import io.javalin.config.RoutesConfig;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.RequestGuard;
import org.pairmail.kdc.SelfService;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.WithdrawalExchange;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.Settings;
import org.pairmail.serving.HttpsPort;
import org.pairmail.serving.ServerKeys;
import org.pairmail.serving.ServerOptions;
import org.pairmail.serving.ThrottledLog;

/** A running key server. Closing it lets the requests that have begun finish. */
public final class KdcServer implements AutoCloseable {
    private final HttpsPort port;
    private final SelfService selfService;
    private final WithdrawalExchange exchange;
    private final ThrottledLog log;

    private KdcServer(HttpsPort port, SelfService selfService, WithdrawalExchange exchange, ThrottledLog log) {
        this.exchange = exchange;
        this.log = log;
        this.port = port;
        this.selfService = selfService;
    }

    public static KdcServer start(Kdc kdc, ServerSecrets secrets, ServerOptions serving) throws IOException {
        if (kdc.isHolder()) {
            // It fails for a holder that has left.
            secrets.share();
        }
        List<String> hosts = new ArrayList<>(List.of(serving.host(), kdc.url().getHost(), "localhost", "127.0.0.1"));
        hosts.addAll(kdc.database.read(transaction -> transaction.settings.hosts()));
        RequestGuard guard = new RequestGuard(kdc);
        SelfService selfService = new SelfService(kdc, secrets, guard, serving.problems());
        WithdrawalExchange exchange = new WithdrawalExchange(kdc, secrets, guard, serving.problems());
        Routes routes = new Routes(kdc, secrets, guard, selfService, exchange, serving);
        ServerKeys keys = new ServerKeys(secrets.tlsKey(), hosts, serving.certificate());
        ThrottledLog log = new ThrottledLog(serving.problems(), System::nanoTime);
        routes.queue.whenFull(() -> log.noteOverload("requests were turned away, since too many were waiting", ""));
        HttpsPort port;
        try {
            port = new HttpsPort(serving, keys, log, ApiRequest.MAX_BODY_BYTES, "--port", config -> {
                routes.addTo(config);
                new ScimRoutes(kdc, guard, routes.queue, serving.problems()).addTo(config);
                reportTroubles(config, log, exchange);
            });
        } catch (IOException e) {
            log.close();
            throw e;
        }
        kdc.database.change(transaction -> {
            transaction.settings.set(Settings.Name.LISTENING_URL, port.url());
            transaction.audit.add(
                    Actor.localAdministrator(), "serve", "", port.url().toString());
        });
        exchange.start();
        return new KdcServer(port, selfService, exchange, log);
    }

    private static void reportTroubles(RoutesConfig config, ThrottledLog log, WithdrawalExchange exchange) {
        config.after("/health", context -> {
            if (context.statusCode() == 200) {
                context.result(ThrottledLog.health(troublesOf(log, exchange)));
            }
        });
    }

    private static List<String> troublesOf(ThrottledLog log, WithdrawalExchange exchange) {
        List<String> troubles = new ArrayList<>(log.overloads());
        exchange.silentHolders().forEach(name -> troubles.add("the withdrawals of " + name + " cannot be fetched"));
        return troubles;
    }

    /** Why it is degraded, if it is. */
    public List<String> troubles() {
        return troublesOf(log, exchange);
    }

    /** Where it listens. */
    public URI url() {
        return port.url();
    }

    @Override
    public void close() {
        exchange.close();
        port.close();
        selfService.close();
        log.close();
    }
}

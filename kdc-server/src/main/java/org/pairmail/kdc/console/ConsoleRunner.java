package org.pairmail.kdc.console;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.console.web.Site;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Opens and closes the console's port as its setting changes. Whatever goes wrong here, keys are still served. */
public final class ConsoleRunner implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Function<URI, Site> sites;
    private final Kdc kdc;
    private final ServerOptions serving;
    private final Consumer<URI> opened;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "console");
        thread.setDaemon(true);
        return thread;
    });
    private Optional<URI> served = Optional.empty();
    private Optional<ConsoleServer> server = Optional.empty();
    private String lastProblem = "";

    /** With the port 0 in {@code serving}, it takes that of the console's URL. */
    @SuppressWarnings("FutureReturnValueIgnored") // It reports its own failures.
    public ConsoleRunner(
            Kdc kdc,
            ServerSecrets secrets,
            ServerOptions serving,
            Supplier<List<String>> troubles,
            Consumer<URI> opened) {
        this.kdc = kdc;
        this.serving = serving;
        this.opened = opened;
        sites = url -> new Site(kdc, secrets, url, serving.problems(), troubles);
        timer.scheduleWithFixedDelay(this::follow, 0, INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void follow() {
        if (timer.isShutdown()) {
            return;
        }
        try {
            Optional<URI> wanted = kdc.database.read(Administrators::urlIn);
            if (!wanted.equals(served)) {
                stop();
                if (wanted.isPresent()) {
                    server = Optional.of(new ConsoleServer(sites.apply(wanted.get()), optionsFor(wanted.get())));
                    served = wanted;
                    opened.accept(wanted.get());
                }
            }
            lastProblem = "";
        } catch (IOException | RuntimeException e) {
            Failure failure = Failure.of(e);
            String problem = "the console is not served: " + failure.getMessage();
            // The key server's own requests report a database that is down.
            if (!problem.equals(lastProblem) && failure.code() != ErrorCode.DATABASE_ERROR) {
                serving.problems().accept(new Failure(failure.code(), problem));
            }
            lastProblem = problem;
        }
    }

    private ServerOptions optionsFor(URI url) {
        int named = url.getPort() > 0 ? url.getPort() : Administrators.DEFAULT_URL.getPort();
        InetSocketAddress address = serving.address().getPort() > 0
                ? serving.address()
                : new InetSocketAddress(serving.address().getAddress(), named);
        return new ServerOptions(address, serving.certificate(), serving.proxied(), Set.of(), serving.problems());
    }

    private void stop() {
        server.ifPresent(ConsoleServer::close);
        server = Optional.empty();
        served = Optional.empty();
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        stop();
    }
}

package org.pairmail.kdc.console;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.console.web.Dispatcher;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Site;
import org.pairmail.serving.HttpsPort;
import org.pairmail.serving.SelfSignedCertificates;
import org.pairmail.serving.ServerKeys;
import org.pairmail.serving.ServerOptions;
import org.pairmail.serving.ThrottledLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The console's port. */
public final class ConsoleServer implements AutoCloseable {
    private final HttpsPort port;
    private final ThrottledLog log;

    /** With no key server beside it. */
    public ConsoleServer(Kdc kdc, ServerSecrets secrets, URI url, ServerOptions serving) throws IOException {
        this(new Site(kdc, secrets, url, serving.problems(), List::of), serving);
    }

    /** It speaks TLS if the URL is HTTPS and there is a certificate. Only on loopback may it do without. */
    ConsoleServer(Site site, ServerOptions serving) throws IOException {
        URI url = site.url();
        boolean tls = url.getScheme().equals("https") && serving.certificate().isPresent();
        if (!tls && !serving.address().getAddress().isLoopbackAddress()) {
            throw new Failure(
                    ErrorCode.BAD_SETTING,
                    "beyond this machine the console needs TLS: give --tls-cert, and an HTTPS URL to \"pairmail kdc console on\"");
        }
        Optional<ServerKeys> keys = tls
                ? Optional.of(
                        new ServerKeys(SelfSignedCertificates.newKey(), List.of(url.getHost()), serving.certificate()))
                : Optional.empty();
        Dispatcher dispatcher = new Dispatcher(site, Sections.all(site.kdc()));
        log = new ThrottledLog(serving.problems(), System::nanoTime);
        try {
            port = new HttpsPort(serving, keys, log, Pages.MAX_UPLOAD_BYTES, "--console-port", routes -> {
                routes.get("*", dispatcher::handle);
                routes.post("*", dispatcher::handle);
            });
        } catch (Failure e) {
            log.close();
            throw e;
        }
    }

    @Override
    public void close() {
        port.close();
        log.close();
    }
}

package org.pairmail.kdc.console.web;

import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.support.Failure;

/**
 * One running console.
 *
 * @param url its origin, as browsers have it
 * @param problems gets what the server's log should say
 * @param troubles why the key server is degraded, as {@code /health} has it
 */
public record Site(
        Kdc kdc, ServerSecrets secrets, URI url, Consumer<Failure> problems, Supplier<List<String>> troubles) {
    boolean isHttps() {
        return url.getScheme().equals("https");
    }

    boolean isOnLocalhost() {
        return ("." + url.getHost()).endsWith(".localhost");
    }

    /** Browsers share a host's cookies among its ports, where another realm's console may be. */
    String cookieName(String purpose) {
        // A cookie with a path of its own cannot be named __Host-.
        String secure = isOnLocalhost() ? "__Secure-" : "__Host-";
        return (isHttps() ? secure : "") + "pairmail-" + purpose + "-"
                + kdc.tlsPin().substring(0, 8);
    }
}

package org.pairmail.kdc.console.web;

import java.net.URI;
import java.util.function.Consumer;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.support.Failure;

/**
 * One running console.
 *
 * @param url its origin, as browsers have it
 * @param problems gets what the server's log should say
 */
public record Site(Kdc kdc, ServerSecrets secrets, URI url, Consumer<Failure> problems) {
    boolean isHttps() {
        return url.getScheme().equals("https");
    }

    /** Browsers share a host's cookies among its ports, where another realm's console may be. */
    String cookieName(String purpose) {
        return (isHttps() ? "__Host-" : "") + "pairmail-" + purpose + "-"
                + kdc.tlsPin().substring(0, 8);
    }
}

package org.pairmail.kdc.http;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.pairmail.core.internal.support.Failure;

/**
 * How one server is run.
 *
 * @param address port 0 takes any free port
 * @param proxied whether a PROXY protocol header is believed about a connection's source
 * @param scrapers who may read the metrics, besides this machine
 * @param problems gets what the administrator should know, which holds no secret
 */
public record Serving(
        InetSocketAddress address,
        Optional<OwnCertificate> certificate,
        boolean proxied,
        Set<InetAddress> scrapers,
        Consumer<Failure> problems) {
    public static Serving onLoopback(int port) {
        return new Serving(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                Optional.empty(),
                false,
                Set.of(),
                Serving::print);
    }

    public static void print(Failure problem) {
        System.err.println("pairmail: " + problem.code() + ": " + problem.getMessage());
    }
}

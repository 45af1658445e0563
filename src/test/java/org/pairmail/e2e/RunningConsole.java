package org.pairmail.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Optional;
import java.util.Set;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.console.ConsoleServer;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.serving.ServerOptions;

/** A key server's console on loopback, whose first owner is owner@example.test. */
final class RunningConsole implements AutoCloseable {
    final URI url;

    private final KeyServer server;
    private final ConsoleServer console;

    RunningConsole(KeyServer server) throws IOException {
        this.server = server;
        url = URI.create("http://localhost:" + freePort());
        new Administrators(server.administration()).setUrl(Optional.of(url));
        console = new ConsoleServer(
                server.kdc,
                server.secrets,
                url,
                new ServerOptions(
                        ServerOptions.onLoopback(url.getPort()).address(),
                        Optional.empty(),
                        false,
                        Set.of(),
                        server.problems::add));
        add("owner", ConsoleRole.OWNER);
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Returns the new account's link. */
    URI add(String name, ConsoleRole role) throws IOException {
        return new Administrators(server.administration()).add(server.address(name), role);
    }

    PlainBrowser signedIn(String name, ConsoleRole role) throws IOException {
        PlainBrowser browser = new PlainBrowser();
        browser.submit(browser.open(add(name, role)), "Sign in");
        return browser;
    }

    @Override
    public void close() {
        console.close();
    }
}

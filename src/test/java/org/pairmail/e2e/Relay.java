package org.pairmail.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;

/** A listener on loopback that hands each connection to a test's handler. */
final class Relay implements AutoCloseable {
    interface Handler {
        void serve(Socket client) throws IOException;
    }

    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Relay(ServerSocket listener, Handler handler) {
        this.listener = listener;
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> {
                    try (client) {
                        handler.serve(client);
                    }
                    return null;
                });
            }
        });
    }

    /** Passes bytes on to a port of 127.0.0.1. */
    static Relay from(String loopbackAddress, int port) throws IOException {
        return new Relay(new ServerSocket(0, 8, InetAddress.getByName(loopbackAddress)), client -> {
            try (Socket server = new Socket("127.0.0.1", port)) {
                ForkJoinPool.commonPool().submit(() -> server.getInputStream().transferTo(client.getOutputStream()));
                client.getInputStream().transferTo(server.getOutputStream());
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}

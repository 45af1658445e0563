package org.pairmail.benchmarks.processes;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes a port on loopback seem far away, without limiting its rate, and counts the round trips that clients wait for. */
final class LatencyProxy implements AutoCloseable {
    /** Each of up to 64 KiB. Enough are under way that the delay does not limit the rate. */
    private static final int CHUNKS_UNDER_WAY = 2048;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger roundTrips = new AtomicInteger();
    private final int target;
    private final long oneWayNanos;

    /** An empty one ends the stream. */
    @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
    private record Chunk(byte[] bytes, long due) {}

    LatencyProxy(int target, Duration roundTrip) throws IOException {
        this.target = target;
        oneWayNanos = roundTrip.toNanos() / 2;
        begin(() -> {
            while (true) {
                Socket client = listener.accept();
                begin(() -> serve(client));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** So far, with those of TCP's and TLS's handshakes. */
    int roundTrips() {
        return roundTrips.get();
    }

    private boolean serve(Socket client) throws IOException, InterruptedException {
        roundTrips.incrementAndGet();
        TimeUnit.NANOSECONDS.sleep(2 * oneWayNanos);
        AtomicBoolean asked = new AtomicBoolean();
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
            BlockingQueue<Chunk> up = receive(client);
            begin(() -> pass(up, server, () -> asked.set(true)));
            return pass(receive(server), client, () -> roundTrips.addAndGet(asked.getAndSet(false) ? 1 : 0));
        }
    }

    private BlockingQueue<Chunk> receive(Socket from) {
        BlockingQueue<Chunk> queue = new LinkedBlockingQueue<>(CHUNKS_UNDER_WAY);
        begin(() -> {
            byte[] buffer = new byte[1 << 16];
            try {
                for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                    queue.put(new Chunk(Arrays.copyOf(buffer, count), System.nanoTime() + oneWayNanos));
                }
            } finally {
                queue.put(new Chunk(new byte[0], System.nanoTime() + oneWayNanos));
            }
            return true;
        });
        return queue;
    }

    private static boolean pass(BlockingQueue<Chunk> queue, Socket to, Runnable beforeEach)
            throws IOException, InterruptedException {
        to.setTcpNoDelay(true);
        for (Chunk chunk = queue.take(); chunk.bytes.length > 0; chunk = queue.take()) {
            TimeUnit.NANOSECONDS.sleep(chunk.due - System.nanoTime());
            beforeEach.run();
            to.getOutputStream().write(chunk.bytes);
        }
        to.shutdownOutput();
        return true;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A broken connection is the client's to report.
    private void begin(Callable<Boolean> task) {
        threads.submit(task);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}

package org.pairmail.engine.anonymous;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.pairmail.core.io.Primitives;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.core.mix.MixKind;
import org.pairmail.core.mix.Mixnet;
import org.pairmail.core.mix.PadRegistration;
import org.pairmail.core.mix.Route;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.vault.PinnedCascade;
import org.pairmail.protocol.client.GatewayClient;
import org.pairmail.protocol.mix.Cascade;
import org.pairmail.protocol.mix.PacketTransfer;
import org.pairmail.protocol.mix.Receipts;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;

/**
 * Sends one packet into the pinned cascade in each interval, and fetches the exit's receipts after every few. A piece of
 * anonymous mail takes a cover packet's place, so the network sees the same whether or not the user writes.
 */
public final class CoverTraffic {
    /** Making a packet must fit in here, so that the time at which it leaves does not tell what it holds. */
    public static final Duration LEAD = Duration.ofSeconds(2);

    private static final Duration BETWEEN_RECEIPTS = Duration.ofMinutes(10);

    private final ProfileContext context;
    private final PinnedCascade pinned;
    private final AnonymousOutbox outbox;

    /** Hears of the user's own mail alone. */
    public interface Listener {
        default void arrived() {}

        default void problem(Failure failure) {}
    }

    /** When this device last did each, whichever of its programs that was. */
    private record Times(Instant packet, Instant receipts) {}

    public CoverTraffic(ProfileContext context) {
        this.context = context;
        pinned = new PinnedCascade(context.vault);
        outbox = new AnonymousOutbox(context);
    }

    private Path file() {
        return context.vault.profile.folder().resolve("last-packet");
    }

    private Times times() throws IOException {
        String text =
                Files.exists(file()) ? Files.readString(file(), ISO_8859_1).strip() : "";
        String[] millis = (text.matches("[0-9]{1,15} [0-9]{1,15}") ? text : "0 0").split(" ", 2);
        return new Times(
                Instant.ofEpochMilli(Long.parseLong(millis[0])), Instant.ofEpochMilli(Long.parseLong(millis[1])));
    }

    /** A clock that was set back must not stop the packets. */
    private boolean isDue(Duration interval, Instant last) {
        Duration passed = Duration.between(last, context.now());
        return passed.isNegative() || passed.compareTo(interval) >= 0;
    }

    /** Does nothing unless a cascade is pinned and a packet is due. Returns whether the entry has taken one. */
    public boolean sendIfDue(Duration lead, Listener listener) throws IOException {
        if (!pinned.isPresent()) {
            return false;
        }
        Cascade cascade = pinned.get();
        try (Closeable lock = new InterProcessLock(file().resolveSibling("last-packet.lock"))
                .claim()
                .orElse(null)) {
            Times last = times();
            if (lock == null || !isDue(cascade.kind.interval(), last.packet)) {
                return false;
            }
            long departure = System.nanoTime() + lead.toNanos();
            Instant now = context.now();
            boolean receiptsDue = isDue(BETWEEN_RECEIPTS, last.receipts);
            PrivateFiles.write(
                    file(),
                    (now.toEpochMilli() + " " + (receiptsDue ? now : last.receipts).toEpochMilli() + "\n")
                            .getBytes(US_ASCII));
            boolean taken = outbox.sendNext(cascade, payload -> post(cascade, payload, departure), listener);
            // Nor may whatever the program does next show it.
            sleepUntil(departure + lead.toNanos());
            if (receiptsDue) {
                outbox.settle(
                        () -> new Receipts(
                                client(cascade, cascade.mixes.size() - 1).post(Receipts.PATH, Map.of())),
                        listener);
            }
            return taken;
        }
    }

    private static GatewayClient client(Cascade cascade, int hop) {
        return new GatewayClient(cascade.mixes.get(hop).link(), "");
    }

    private void post(Cascade cascade, byte[] payload, long departure) throws IOException {
        Route route = cascade.route(cascade.epochAt(context.now()));
        byte[] pad = new byte[0];
        if (cascade.kind == MixKind.ESEBM) {
            // A set ahead, since pads wait for a batch of their own.
            if (pinned.padsLeft(route.epoch()) <= PadRegistration.AT_ONCE) {
                registerPads(cascade, route, departure);
            }
            pad = pinned.takePads(route.epoch(), 1).get(0);
        }
        ship(
                cascade,
                route,
                MixKind.Lane.MAIL,
                List.of(cascade.kind.mixnet(MixKind.Lane.MAIL).wrap(route, payload, pad)),
                departure);
    }

    private void registerPads(Cascade cascade, Route route, long departure) throws IOException {
        List<byte[]> pads = Stream.generate(() -> Primitives.random(PadRegistration.SEED_BYTES))
                .limit(PadRegistration.AT_ONCE)
                .toList();
        Mixnet registration = cascade.kind.mixnet(MixKind.Lane.PADS);
        ship(
                cascade,
                route,
                MixKind.Lane.PADS,
                pads.stream()
                        .map(pad -> registration.wrap(route, new byte[0], pad))
                        .toList(),
                departure);
        pinned.addPads(route.epoch(), pads);
    }

    private static void ship(Cascade cascade, Route route, MixKind.Lane lane, List<byte[]> packets, long departure)
            throws IOException {
        Map<String, String> fields = new PacketTransfer(cascade.id, route.epoch(), lane, packets, true).fields();
        sleepUntil(departure);
        client(cascade, 0).post(PacketTransfer.PATH, fields);
    }

    private static void sleepUntil(long nanoTime) throws InterruptedIOException {
        try {
            TimeUnit.NANOSECONDS.sleep(nanoTime - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("it was interrupted");
        }
    }

    /** Goes on in the background until the result is run. {@code afterEach} runs when the outbox may have changed. */
    public Runnable keepSending(Listener listener, Runnable afterEach) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(work -> {
            Thread thread = new Thread(work, "pairmail-cover");
            thread.setDaemon(true);
            return thread;
        });
        Future<?>
                ticking = // At a fixed rate, or the next packet's time would show how long this one's bookkeeping took.
                timer.scheduleAtFixedRate(() -> tick(listener, afterEach), 0, 1, TimeUnit.SECONDS);
        return () -> {
            ticking.cancel(false);
            timer.shutdown();
        };
    }

    private void tick(Listener listener, Runnable afterEach) {
        try {
            context.vault.rereadIfChanged();
            if (pinned.isPresent() && isDue(pinned.get().kind.interval(), times().packet)) {
                sendIfDue(LEAD, listener);
                afterEach.run();
            }
        } catch (IOException | RuntimeException e) {
            listener.problem(Failure.of(e));
        }
    }
}

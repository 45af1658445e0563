package org.pairmail.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.pairmail.core.io.FileRetry;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.engine.vault.Profile;
import org.pairmail.support.UnixSockets;

/** Passes a link or file from a second start of the app to the window that is open, by a socket in the owner-only profile. */
final class SingleInstanceSocket implements AutoCloseable {
    private static final int MAX_BYTES = 256 << 10;

    private final ServerSocketChannel listener;
    private final Path file;

    private SingleInstanceSocket(ServerSocketChannel listener, Path file) {
        this.listener = listener;
        this.file = file;
    }

    private static Path socketOf(Profile profile) {
        return profile.localFolder().resolve("app.socket");
    }

    /** Returns whether a window took it. An empty item only brings that window to the front. */
    static boolean offer(Profile profile, String item) {
        try (SocketChannel channel = UnixSockets.connect(socketOf(profile))) {
            Channels.newOutputStream(channel).write(item.getBytes(UTF_8));
            return true;
        } catch (IOException | UnsupportedOperationException nobodyThere) {
            return false;
        }
    }

    /** For the holder of the profile's lock. Empty where the system has no such sockets. */
    static Optional<SingleInstanceSocket> listen(Profile profile, Consumer<String> taker) {
        try {
            PrivateFiles.createFolder(profile.localFolder());
            SingleInstanceSocket socket =
                    new SingleInstanceSocket(UnixSockets.listen(socketOf(profile)), socketOf(profile));
            return socket.start(taker);
        } catch (IOException | UnsupportedOperationException unavailable) {
            return Optional.empty();
        }
    }

    private Optional<SingleInstanceSocket> start(Consumer<String> taker) {
        Thread thread = new Thread(
                () -> {
                    while (listener.isOpen()) {
                        next().ifPresent(taker);
                    }
                },
                "second-start");
        thread.setDaemon(true);
        thread.start();
        return Optional.of(this);
    }

    private Optional<String> next() {
        try (SocketChannel channel = listener.accept()) {
            return Optional.of(new String(Channels.newInputStream(channel).readNBytes(MAX_BYTES), UTF_8));
        } catch (IOException brokenOff) {
            return Optional.empty();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        FileRetry.deleteIfExists(file);
    }
}

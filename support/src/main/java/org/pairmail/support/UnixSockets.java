package org.pairmail.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.pairmail.core.io.FileRetry;
import org.pairmail.core.io.PrivateFiles;

/** Sockets in the file system, whose path may be of any length. */
public final class UnixSockets {
    /** Below the least limit, which is macOS's. */
    private static final int MAX_PATH_BYTES = 100;

    private UnixSockets() {}

    private interface AddressUse<T> {
        T of(UnixDomainSocketAddress address) throws IOException;
    }

    public static SocketChannel connect(Path socket) throws IOException {
        return at(socket, SocketChannel::open);
    }

    /** It replaces what a killed process has left, so the caller must hold a lock that keeps living ones away. */
    public static ServerSocketChannel listen(Path socket) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            FileRetry.deleteIfExists(socket);
            return at(socket, listener::bind);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    /** A path that is too long for a socket is reached through a link, in a temporary folder that only the owner can enter. */
    private static <T> T at(Path socket, AddressUse<T> use) throws IOException {
        if (socket.toString().getBytes(UTF_8).length <= MAX_PATH_BYTES) {
            return use.of(UnixDomainSocketAddress.of(socket));
        }
        Path temporary = Files.createTempDirectory("pairmail-");
        try {
            Path link = Files.createSymbolicLink(
                    temporary.resolve("p"), socket.toAbsolutePath().getParent());
            return use.of(UnixDomainSocketAddress.of(link.resolve(socket.getFileName())));
        } finally {
            PrivateFiles.deleteFolder(temporary);
        }
    }
}

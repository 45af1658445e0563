package org.pairmail.cli;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.pairmail.cli.HandOverChannel.Kind;
import org.pairmail.cli.HandOverChannel.Request;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.engine.CommandServer;
import org.pairmail.engine.MailService;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;
import org.pairmail.support.UnixSockets;

/** The socket of an unlocked profile. Where both the app and the bridge run, one has it, and the other takes it over. */
final class HandOverHost implements CommandServer.Serving {
    private static final long NANOS_BETWEEN_CLAIMS = TimeUnit.SECONDS.toNanos(2);

    private final MailService service;
    private final Runnable afterEach;
    private final String owner;
    private final Path socket;
    private final PassphraseCheck passphrases;
    private final KeptConnections connections;
    private final Set<HandOverChannel> open = new HashSet<>();
    private @Nullable Closeable claim;
    private @Nullable ServerSocketChannel listener;
    private volatile boolean closed;

    private HandOverHost(MailService service, Runnable afterEach, String owner) {
        this.service = service;
        this.afterEach = afterEach;
        this.owner = owner;
        socket = HandOver.socketOf(service.vault.profile);
        passphrases = new PassphraseCheck(service.vault.profile);
        connections = new KeptConnections(service);
    }

    static HandOverHost start(MailService service, Runnable afterEach, String owner, ProcessSettings settings) {
        HandOverHost host = new HandOverHost(service, afterEach, owner);
        inBackground(() -> host.accept(settings));
        return host;
    }

    static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "hand-over");
        thread.setDaemon(true);
        thread.start();
    }

    /** Without the socket, commands run by themselves. */
    private void accept(ProcessSettings own) {
        try {
            String settings = own.describe();
            Optional<ServerSocketChannel> listening = listen();
            while (listening.isEmpty() && !closed) {
                LockSupport.parkNanos(NANOS_BETWEEN_CLAIMS);
                listening = listen();
            }
            while (!closed) {
                HandOverChannel channel =
                        new HandOverChannel(listening.orElseThrow().accept());
                inBackground(() -> serve(channel, settings));
            }
        } catch (IOException | UnsupportedOperationException e) {
            if (!closed) {
                DiagnosticLog.note(Failure.of(e));
                close();
            }
        }
    }

    /** Empty while another process has the socket. */
    private synchronized Optional<ServerSocketChannel> listen() throws IOException {
        if (closed) {
            return Optional.empty();
        }
        Path folder = requireNonNull(socket.getParent());
        PrivateFiles.createFolder(folder);
        if (!Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).getName().equals(HandOver.user())) {
            throw new IOException("the socket's folder is another user's");
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        claim = new InterProcessLock(folder.resolve("host.lock")).claim().orElse(null);
        if (claim != null) {
            listener = UnixSockets.listen(socket);
        }
        return Optional.ofNullable(listener);
    }

    /** To hang up before both have agreed is to decline. */
    @SuppressWarnings("EmptyCatch")
    private void serve(HandOverChannel channel, String settings) {
        try (channel) {
            if (admit(channel)
                    && channel.isWithUser(owner)
                    && channel.receive(Kind.SETTINGS).text().equals(settings)) {
                Request request = Request.decode(channel.receive(Kind.REQUEST).text());
                // It fails if another process has changed the passphrase.
                service.vault.accountsAfresh();
                RemoteCaller caller = new RemoteCaller(channel, request, service, passphrases, connections);
                if (service.vault.profile.hasVault() && caller.agree()) {
                    try {
                        caller.run();
                    } finally {
                        afterEach.run();
                    }
                }
            }
        } catch (IOException hungUp) {
            // The command tells its user.
        } finally {
            forget(channel);
        }
    }

    private synchronized boolean admit(HandOverChannel channel) {
        return !closed && open.add(channel);
    }

    private synchronized void forget(HandOverChannel channel) {
        open.remove(channel);
    }

    @Override
    public synchronized void close() {
        closed = true;
        open.forEach(HandOverChannel::close);
        connections.close();
        Closeable held = claim;
        ServerSocketChannel listening = listener;
        claim = null;
        listener = null;
        try (held;
                listening) {
            if (listening != null) {
                Files.deleteIfExists(socket);
            }
        } catch (IOException e) {
            DiagnosticLog.note(Failure.of(e));
        }
    }
}

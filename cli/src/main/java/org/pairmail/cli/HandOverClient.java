package org.pairmail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.pairmail.cli.HandOverChannel.Frame;
import org.pairmail.cli.HandOverChannel.Kind;
import org.pairmail.cli.HandOverChannel.Request;
import org.pairmail.core.Options;
import org.pairmail.engine.vault.Profile;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.UnixSockets;

/** The command's side. The host does nothing until both have agreed, and from then on the command never runs by itself. */
final class HandOverClient {
    /** For a host that has been stopped, as by Ctrl-Z. */
    private static final int SECONDS_TO_AGREE = 5;

    private final InputStream in;
    private final PrintStream out;
    private final PrintStream err;
    private boolean succeeded;

    HandOverClient(InputStream in, OutputStream out, OutputStream err) {
        this.in = in;
        this.out = new PrintStream(out, false, UTF_8);
        this.err = new PrintStream(err, false, UTF_8);
    }

    /** The exit status, or empty if the command has to run by itself. */
    static OptionalInt offer(String[] args) {
        if (args.length == 0 || !HandOver.COMMANDS.contains(args[0]) || !HandOver.isOn()) {
            return OptionalInt.empty();
        }
        try {
            Path socket = HandOver.socketOf(Profile.ofUser(Options.defaults()));
            if (!Files.exists(socket)) {
                return OptionalInt.empty();
            }
            if (System.getProperty("os.name").equals("Linux")) {
                // It is Java's default, which it takes only after opening every jar in search of another.
                System.getProperties()
                        .putIfAbsent("java.nio.channels.spi.SelectorProvider", "sun.nio.ch.EPollSelectorProvider");
            }
            Request request = new Request(
                    System.getProperty("user.dir"),
                    Terminal.isInteractive(),
                    Locale.getDefault().toLanguageTag(),
                    System.getenv().getOrDefault(ProfileCommand.PASSPHRASE_VARIABLE, ""),
                    List.of(args));
            return new HandOverClient(
                            Terminal.standardInput(),
                            Terminal.streamFor(FileDescriptor.out),
                            Terminal.streamFor(FileDescriptor.err))
                    .offer(socket, HandOver.user(), new ProcessSettings().describe(), request);
        } catch (IOException | IllegalArgumentException reportedWhenItRunsByItself) {
            return OptionalInt.empty();
        }
    }

    OptionalInt offer(Path socket, String user, String settings, Request request) {
        try (HandOverChannel channel = new HandOverChannel(UnixSockets.connect(socket))) {
            if (!channel.isWithUser(user)) {
                return OptionalInt.empty();
            }
            agree(channel, settings, request);
            return OptionalInt.of(follow(channel, request.arguments().get(0)));
        } catch (IOException | UnsupportedOperationException notAgreed) {
            return OptionalInt.empty();
        }
    }

    private static void agree(HandOverChannel channel, String settings, Request request) throws IOException {
        CountDownLatch answered = new CountDownLatch(1);
        new Thread(() -> closeUnless(answered, channel), "hand-over deadline").start();
        try {
            channel.send(Kind.SETTINGS, settings);
            channel.send(Kind.REQUEST, request.encode());
            Frame frame = channel.receive();
            while (frame.kind() == Kind.FILE) {
                channel.send(
                        Kind.FILE,
                        HandOverChannel.identityOf(Path.of(request.folder()).resolve(frame.text())));
                frame = channel.receive();
            }
            if (frame.kind() != Kind.AGREED) {
                throw new IOException("a frame is out of order");
            }
        } finally {
            answered.countDown();
        }
    }

    private static void closeUnless(CountDownLatch answered, HandOverChannel channel) {
        try {
            if (!answered.await(SECONDS_TO_AGREE, TimeUnit.SECONDS)) {
                channel.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private int follow(HandOverChannel channel, String command) {
        try {
            channel.send(Kind.AGREED, "");
            int status = relay(channel);
            return status == 0 && !succeeded && out.checkError() ? report(Terminal.outputFailure()) : status;
        } catch (Failure ofThisProcess) {
            return report(ofThisProcess);
        } catch (IOException broken) {
            return succeeded ? 0 : report(interruptionOf(command));
        }
    }

    private int relay(HandOverChannel channel) throws IOException {
        while (true) {
            Frame frame = channel.receive();
            switch (frame.kind()) {
                case OUTPUT -> out.writeBytes(frame.bytes());
                case ERROR -> err.writeBytes(frame.bytes());
                case INPUT -> sendInput(channel);
                case SUCCEEDED -> succeeded = true;
                case EXIT -> {
                    return frame.bytes()[0];
                }
                default -> throw new IOException("a frame is out of order");
            }
        }
    }

    private void sendInput(HandOverChannel channel) throws IOException {
        byte[] piece = new byte[HandOverChannel.PIECE_BYTES];
        int length;
        try {
            length = in.read(piece);
        } catch (IOException e) {
            throw Failure.of(e);
        }
        channel.send(Kind.INPUT, piece, 0, Math.max(0, length));
    }

    /** A script does not try again by itself after partly-sent. */
    private static Failure interruptionOf(String command) {
        String cause = "the app or the bridge was locked or ended while it ran this command";
        return command.equals("send")
                ? new Failure(
                        ErrorCode.PARTLY_SENT,
                        cause
                                + ", so the mail may or may not have left; see: pairmail outbox, and pairmail list --folder sent")
                : new Failure(ErrorCode.IO_ERROR, cause + "; run it again");
    }

    private int report(Failure failure) {
        return Terminal.report(new PrintWriter(new OutputStreamWriter(err, UTF_8), true), failure);
    }
}

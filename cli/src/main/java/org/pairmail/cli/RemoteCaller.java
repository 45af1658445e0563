package org.pairmail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.pairmail.cli.HandOverChannel.Kind;
import org.pairmail.cli.HandOverChannel.Request;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.engine.vault.Profile;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.PassphraseSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** A command that has been handed to this process. */
final class RemoteCaller extends Caller {
    private final HandOverChannel channel;
    private final Request request;
    private final MailService service;
    private final PassphraseCheck passphrases;
    private final KeptConnections connections;
    private final String[] arguments;

    /** By the names that were typed. */
    private final Map<String, Path> files = new HashMap<>();

    /** Pieces of standard input. An empty value says that the caller has ended. */
    private final BlockingQueue<Optional<byte[]>> pieces = new LinkedBlockingQueue<>();

    private volatile boolean ended;
    private volatile Runnable abort = () -> {};

    RemoteCaller(
            HandOverChannel channel,
            Request request,
            MailService service,
            PassphraseCheck passphrases,
            KeptConnections connections) {
        this.connections = connections;
        this.channel = channel;
        this.request = request;
        this.service = service;
        this.passphrases = passphrases;
        arguments = request.arguments().toArray(String[]::new);
    }

    /** Help and wrong usage are left to the caller, which knows the width of its terminal. */
    boolean agree() throws IOException {
        if (!HandOver.COMMANDS.contains(arguments[0]) || !isSuitable() || !seesTheSameFiles()) {
            return false;
        }
        channel.send(Kind.AGREED, "");
        channel.receive(Kind.AGREED);
        return true;
    }

    private boolean isSuitable() {
        try {
            CommandLine commandLine = commandLine();
            ParseResult parsed = commandLine.parseArgs(arguments).subcommand();
            return !parsed.isUsageHelpRequested()
                    && !parsed.isVersionHelpRequested()
                    && commandLine.<Pairmail>getCommand().canRunWith(service.vault.profile.options())
                    && parsed.commandSpec().userObject() instanceof MailCommand command
                    && command.mayBeHandedOver()
                    && (!command.dependsOnLocale()
                            || request.locale().equals(Locale.getDefault().toLanguageTag()));
        } catch (CommandLine.ParameterException wrongUsage) {
            return false;
        }
    }

    private CommandLine commandLine() {
        return Terminal.parsingAsPromised(Pairmail.commandLineFor(this, arguments))
                .registerConverter(
                        Path.class,
                        name -> name.equals("-")
                                ? Path.of(name)
                                : files.computeIfAbsent(name, Path.of(request.folder())::resolve));
    }

    /** A name such as /dev/stdin, or one in a container, means another file here. */
    private boolean seesTheSameFiles() throws IOException {
        for (Map.Entry<String, Path> file : files.entrySet()) {
            channel.send(Kind.FILE, file.getKey());
            String theirs = channel.receive(Kind.FILE).text();
            if (theirs.isEmpty() || !theirs.equals(HandOverChannel.identityOf(file.getValue()))) {
                return false;
            }
        }
        return true;
    }

    void run() throws IOException {
        HandOverHost.inBackground(this::listen);
        PrintWriter out = new PrintWriter(new OutputStreamWriter(output(), UTF_8), true);
        PrintWriter err = new PrintWriter(new OutputStreamWriter(streamOf(Kind.ERROR), UTF_8), true);
        int status = Terminal.run(commandLine(), arguments, out, err);
        err.flush();
        DiagnosticLog.note(DiagnosticLog.Event.COMMAND_TAKEN_OVER_AND_ENDED_WITH_STATUS, status);
        channel.send(Kind.EXIT, new byte[] {(byte) status}, 0, 1);
    }

    private void listen() {
        try {
            while (true) {
                pieces.add(Optional.of(channel.receive(Kind.INPUT).bytes()));
            }
        } catch (IOException hungUp) {
            ended = true;
            pieces.add(Optional.empty());
            abort.run();
        }
    }

    @Override
    boolean isInteractive() {
        return request.interactive();
    }

    /** It fails if the caller ends first, so that half a mail is never taken for a whole one. */
    @Override
    InputStream input() {
        return new InputStream() {
            private ByteArrayInputStream piece = new ByteArrayInputStream(new byte[0]);
            private boolean atEnd;

            @Override
            public int read() throws IOException {
                return filled().read();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return length == 0 ? 0 : filled().read(bytes, offset, length);
            }

            private InputStream filled() throws IOException {
                if (piece.available() == 0 && !atEnd) {
                    piece = new ByteArrayInputStream(nextPiece());
                    atEnd = piece.available() == 0;
                }
                return piece;
            }
        };
    }

    private byte[] nextPiece() throws IOException {
        channel.send(Kind.INPUT, "");
        try {
            return pieces.take().orElseThrow(Progress::cancelled);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Progress.cancelled();
        }
    }

    @Override
    OutputStream output() {
        return streamOf(Kind.OUTPUT);
    }

    private OutputStream streamOf(Kind kind) {
        return new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int done = 0; done < length; done += HandOverChannel.PIECE_BYTES) {
                    channel.send(kind, bytes, offset + done, Math.min(HandOverChannel.PIECE_BYTES, length - done));
                }
            }
        };
    }

    @Override
    Profile profile() {
        return service.vault.profile;
    }

    @Override
    Optional<MailService> unlocked(PassphraseSource passphrase) throws IOException {
        Optional<char[]> given = passphrase.given(request.passphrase());
        if (given.isPresent()) {
            passphrases.check(given.get());
        }
        return Optional.of(service);
    }

    @Override
    void connect(MailService same, String account, AccountSync.Listener listener, MailCommand.Exchange exchange)
            throws IOException {
        connections.use(account, listener, exchange);
    }

    @Override
    Progress progress() {
        return (done, total) -> {
            if (ended) {
                throw Progress.cancelled();
            }
        };
    }

    @Override
    void abortWith(Runnable next) {
        abort = next;
        if (ended) {
            next.run();
        }
    }

    @Override
    @SuppressWarnings("EmptyCatch")
    void noteSuccess() {
        try {
            channel.send(Kind.SUCCEEDED, "");
        } catch (IOException hungUp) {
            // The work is done all the same.
        }
    }

    @Override
    String asTyped(String message) {
        String typed = message;
        for (Map.Entry<String, Path> file : files.entrySet()) {
            typed = typed.replace(
                    file.getValue().toString(), Path.of(file.getKey()).toString());
        }
        return typed;
    }
}

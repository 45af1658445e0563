package org.pairmail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.platform.win32.Wincon;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Optional;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Prompt;
import picocli.CommandLine;

/** Runs a command, and keeps the promises about exit status and the last line of a failure. */
final class Terminal {

    private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    static final String END_OF_INPUT = WINDOWS ? "Ctrl-Z and Enter on a line of its own" : "Ctrl-D";

    private Terminal() {}

    /** As they were typed. */
    static String[] arguments(Class<?> main, String[] fromJava) {
        try {
            return WINDOWS ? WindowsArguments.read(main, fromJava) : fromJava;
        } catch (UnsatisfiedLinkError e) {
            System.exit(report(
                    new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                    new Failure(
                            ErrorCode.FILE_ERROR,
                            "Java cannot load a library; move Pairmail to a folder whose path is ASCII, and from which programs may run",
                            e)));
            throw e;
        }
    }

    static int run(CommandLine commandLine, String[] args) {
        if (WINDOWS) {
            Prompt.readWith((console, question, hidden) -> WindowsConsole.ask(question, hidden));
        }
        Examples.addTo(commandLine);
        return run(parsingAsPromised(commandLine), args, writerFor(FileDescriptor.out), writerFor(FileDescriptor.err));
    }

    /** As a whole command. Returns the exit status. */
    static int print(String line) {
        PrintWriter out = writerFor(FileDescriptor.out);
        PrintWriter err = writerFor(FileDescriptor.err);
        removeLeftovers(Caller.THIS_PROCESS, err);
        out.println(line);
        return out.checkError() ? report(err, outputFailure()) : 0;
    }

    /** An argument that begins with @ is text, not the name of a file of arguments. */
    static CommandLine parsingAsPromised(CommandLine commandLine) {
        return commandLine.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    }

    static int run(CommandLine commandLine, String[] args, PrintWriter out, PrintWriter err) {
        Caller caller = commandLine.<Pairmail>getCommand().caller;
        commandLine
                .setOut(out)
                .setErr(err)
                .setParameterExceptionHandler((wrong, arguments) -> {
                    String command = wrong.getCommandLine().getCommandSpec().qualifiedName();
                    CommandLine.UnmatchedArgumentException.printSuggestions(wrong, err);
                    String message = String.valueOf(wrong.getMessage()).replaceFirst("^Error: ", "");
                    return report(err, new Failure(ErrorCode.USAGE, message + "; see " + command + " --help"));
                })
                .setExecutionExceptionHandler((thrown, failed, parsed) -> {
                    Throwable cause = thrown instanceof CommandLine.ExecutionException ? thrown.getCause() : null;
                    out.flush();
                    return report(err, Failure.of(cause != null ? cause : thrown), caller);
                });
        try {
            removeLeftovers(caller, err);
            int status = commandLine.execute(args);
            return out.checkError() && status == 0 && !hasSucceeded(commandLine)
                    ? report(err, outputFailure())
                    : status;
        } catch (OutOfMemoryError | StackOverflowError | LinkageError e) {
            return report(err, Failure.of(e));
        }
    }

    private static void removeLeftovers(Caller caller, PrintWriter err) {
        try {
            caller.profile().decryptedFiles().removeLeftovers();
        } catch (IOException | IllegalArgumentException e) {
            err.println("Warning: a decrypted file that an earlier run has left cannot be removed: "
                    + SafeText.line(String.valueOf(Failure.of(e).getMessage())));
        }
    }

    private static boolean hasSucceeded(CommandLine commandLine) {
        return commandLine.getParseResult().asCommandLineList().stream()
                .anyMatch(each -> each.getCommand() instanceof Subcommand command && command.hasSucceeded());
    }

    /** Whether both standard input and standard output are a terminal. */
    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17 and on Java 25.
    static boolean isInteractive() {
        return System.console() != null;
    }

    /** Empty where there is nobody to ask. */
    static Optional<String> ask(String question) {
        return Prompt.ask(question, false).map(String::new);
    }

    static boolean isYes(String answer) {
        return answer.strip().matches("(?i)y(es)?");
    }

    static Failure outputFailure() {
        return new Failure(ErrorCode.IO_ERROR, "standard output could not be written");
    }

    static int report(PrintWriter err, Failure failure) {
        return report(err, failure, Caller.THIS_PROCESS);
    }

    private static int report(PrintWriter err, Failure failure, Caller caller) {
        for (Throwable further : failure.getSuppressed()) {
            report(err, Failure.of(further), caller);
        }
        DiagnosticLog.note(failure);
        err.println("pairmail: " + failure.code() + ": "
                + SafeText.line(caller.asTyped(String.valueOf(failure.getMessage()))));
        return failure.code().exitStatus();
    }

    private static PrintWriter writerFor(FileDescriptor descriptor) {
        return new PrintWriter(new OutputStreamWriter(streamFor(descriptor), UTF_8), true);
    }

    static InputStream standardInput() {
        Optional<InputStream> console = WINDOWS ? WindowsConsole.input() : Optional.empty();
        return console.orElseGet(() -> new FileInputStream(FileDescriptor.in));
    }

    /** Standard output or standard error. */
    static OutputStream streamFor(FileDescriptor descriptor) {
        int handle = descriptor.equals(FileDescriptor.out) ? Wincon.STD_OUTPUT_HANDLE : Wincon.STD_ERROR_HANDLE;
        Optional<OutputStream> console = WINDOWS ? WindowsConsole.output(handle) : Optional.empty();
        return console.orElseGet(() -> new FileOutputStream(descriptor));
    }
}

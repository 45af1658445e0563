package org.pairmail.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Engine;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Options;
import org.pairmail.support.DiagnosticLog;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The root command, which starts the desktop app. Other modules add their commands to it. */
@Command(
        name = "pairmail",
        description = "End-to-end encrypted mail in which the address is the public key."
                + " With no command, starts the desktop app.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        sortOptions = false,
        usageHelpAutoWidth = true,
        versionProvider = Pairmail.Version.class)
public final class Pairmail implements Callable<Integer> {
    @Option(
            names = "--allow-weak",
            scope = ScopeType.INHERIT,
            description = "Admits curves under 1536 bits, which are for tests only.")
    boolean allowWeak;

    @Option(
            names = "--engine",
            scope = ScopeType.INHERIT,
            paramLabel = "builtin|jpbc",
            description = "What does the arithmetic. jpbc needs JPBC_JARS, and is for comparison only.")
    private Engine engine = Engine.BUILTIN;

    @Spec
    private CommandSpec spec;

    final Caller caller;
    private boolean verbose;
    private @Nullable EarlyKeyFile earlyKeyFile;

    private Pairmail(Caller caller) {
        this.caller = caller;
    }

    @Option(
            names = "--verbose",
            scope = ScopeType.INHERIT,
            description = "Shows the diagnostic log on standard error. It holds no secret and nothing of any mail.")
    void setVerbose(boolean chosen) {
        verbose = chosen;
        if (chosen && caller.equals(Caller.THIS_PROCESS)) {
            DiagnosticLog.showOnStandardError();
        }
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {version()};
        }
    }

    static String version() {
        return "pairmail " + Pairmail.class.getPackage().getImplementationVersion();
    }

    public static void main(String[] args) {
        run(Terminal.arguments(Pairmail.class, args));
    }

    static void run(String[] args) {
        System.exit(execute(args));
    }

    /** Runs a command with the standard streams, and returns its exit status. The first two ways spare it the start of picocli. */
    public static int execute(String... args) {
        if (args.length == 1 && args[0].equals("--version")) {
            return Terminal.print(version());
        }
        OptionalInt handedOver = HandOverClient.offer(args);
        if (handedOver.isPresent()) {
            return handedOver.getAsInt();
        }
        String name = args.length == 0 ? "app" : args[0];
        Commands.warmUpFor(name, List.of(args).contains("--offline"));
        EarlyKeyFile keyFile = name.equals("seal") || name.equals("open") ? EarlyKeyFile.among(List.of(args)) : null;
        CommandLine commandLine = commandLine(name);
        commandLine.<Pairmail>getCommand().earlyKeyFile = keyFile;
        return Terminal.run(commandLine, args);
    }

    /** Describing a command to picocli takes time, so one that is named first spares all the others. */
    public static CommandLine commandLine(String... args) {
        return commandLineFor(Caller.THIS_PROCESS, args);
    }

    static CommandLine commandLineFor(Caller caller, String... args) {
        Pairmail root = new Pairmail(caller);
        CommandLine commandLine = new CommandLine(root);
        Commands.namedOrAll(args.length == 0 ? "" : args[0], root::options).forEach(commandLine::addSubcommand);
        return commandLine;
    }

    /** Whether a process that has those options, and its own log, would do as this one was told. */
    boolean canRunWith(Options others) {
        return !verbose && options().equals(others);
    }

    MemberKey readKey(Path file) throws IOException {
        return earlyKeyFile == null ? MemberKey.read(file, options()) : earlyKeyFile.read(file, options());
    }

    Options options() {
        return (allowWeak ? Options.defaults().allowingWeakCurves() : Options.defaults()).withEngine(engine);
    }

    @Override
    public Integer call() throws Exception {
        CommandLine app = spec.subcommands().get("app");
        if (app == null) {
            throw new ParameterException(spec.commandLine(), "this package has no desktop app, so give a command");
        }
        return app.<Callable<Integer>>getCommand().call();
    }
}

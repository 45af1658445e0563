package org.pairmail.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Options;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.net.SystemProxies;
import org.pairmail.support.Failure;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the client's commands share. */
abstract class Subcommand implements Callable<Integer> {

    @Spec
    private CommandSpec spec;

    private boolean succeeded;

    abstract void run() throws IOException;

    @Override
    public final Integer call() throws IOException {
        SystemProxies.install();
        try {
            run();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (!succeeded) {
                throw e;
            }
            warn(Failure.of(e));
        }
        return 0;
    }

    /** From here on trouble is only a warning. A script that saw a failure would do the work again, and send a mail twice. */
    final void noteSuccess() {
        succeeded = true;
        caller().noteSuccess();
    }

    final boolean hasSucceeded() {
        return succeeded;
    }

    final void warn(Failure problem) {
        err().println("Warning: " + SafeText.line(String.valueOf(problem.getMessage())));
    }

    final Caller caller() {
        return ((Pairmail) spec.root().userObject()).caller;
    }

    final Options options() {
        return ((Pairmail) spec.root().userObject()).options();
    }

    final boolean allowsWeak() {
        return ((Pairmail) spec.root().userObject()).allowWeak;
    }

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    final ParameterException wrongUsage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }

    final MemberKey readKey(Path file) throws IOException {
        return ((Pairmail) spec.root().userObject()).readKey(file);
    }

    final Opener openerFor(List<Path> keyFiles) throws IOException {
        List<MemberKey> keys = new ArrayList<>();
        for (Path file : keyFiles) {
            keys.add(readKey(file));
        }
        return Opener.with(keys);
    }
}

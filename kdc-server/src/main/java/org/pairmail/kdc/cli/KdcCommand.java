package org.pairmail.kdc.cli;

import java.util.function.Supplier;
import org.pairmail.core.Options;
import picocli.CommandLine.Command;

@Command(
        name = "kdc",
        description = "Runs an organisation's key server.",
        subcommands = {
            InitCommand.class,
            ServeCommand.class,
            InviteCommand.class,
            IssueCommand.class,
            RealmCommand.class
        })
final class KdcCommand {
    private final Supplier<Options> options;

    KdcCommand(Supplier<Options> options) {
        this.options = options;
    }

    Options options() {
        return options.get();
    }
}

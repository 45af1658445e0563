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
            PeopleCommand.class,
            DirectoryCommand.class,
            DevicesCommand.class,
            AliasCommand.class,
            ShareCommand.class,
            UnshareCommand.class,
            RevokeCommand.class,
            SuspendCommand.class,
            ResumeCommand.class,
            RetireCommand.class,
            WithdrawalsCommand.class,
            MoveCommand.class,
            OrganisationsCommand.class,
            IssueCommand.class,
            RealmCommand.class,
            ConfigureCommand.class,
            SelfServiceCommand.class,
            SendingMailCommand.class,
            OutsidersCommand.class,
            RecoverCommand.class,
            SignOnCommand.class,
            ConsoleCommand.class,
            ScimCommand.class,
            AuditCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            CatchUpCommand.class,
            SplitCommand.class,
            PassphraseCommand.class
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

package org.pairmail.kdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.kdc.Recoveries;
import org.pairmail.kdc.RecoveryWords;
import org.pairmail.kdc.store.RecoveryRow;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        description = "Gets a retired address's keys, as a file or for a successor. Owners approve in the console.",
        subcommands = {
            RecoverCommand.Request.class,
            RecoverCommand.Listing.class,
            RecoverCommand.Collect.class,
            RecoverCommand.Refuse.class,
            RecoverCommand.Withdraw.class
        })
final class RecoverCommand {
    private RecoverCommand() {}

    /** A command that ends by showing a recovery. */
    abstract static class Showing extends FolderCommand {
        final Recoveries recoveries() throws IOException {
            return new Recoveries(administration());
        }

        final void show(Recoveries.Standing standing) throws IOException {
            RecoveryWords words = recoveries().words();
            RecoveryRow row = standing.row();
            RecoveryRow.Scope scope = row.scope();
            String below = System.lineSeparator() + "  ";
            print(
                    row.id() + "  " + standing.state().label() + ": " + scope.address() + ", " + words.days(scope)
                            + (scope.isForFile() ? ", as a file" : ", for " + scope.successor())
                            + below + "Asked by " + RecoveryWords.nameOf(row.requester()) + ": " + scope.reason()
                            + below + words.progress(standing)
                            + words.caution(standing).map(below::concat).orElse(""),
                    fieldsOf(standing));
        }

        static ObjectNode fieldsOf(Recoveries.Standing standing) {
            RecoveryRow row = standing.row();
            RecoveryRow.Scope scope = row.scope();
            ObjectNode fields = object().put("id", row.id())
                    .put("state", standing.state().label())
                    .put("address", scope.address())
                    .put("successor", scope.isForFile() ? null : scope.successor())
                    .put("atOnce", scope.atOnce())
                    .put("reason", scope.reason())
                    .put("requester", row.requester())
                    .put(
                            "expires",
                            row.expiry().equals(RecoveryRow.NEVER)
                                    ? "never"
                                    : timeOf(row.expiry().truncatedTo(ChronoUnit.SECONDS)));
            fields.set("approvers", tree(row.approvers()));
            fields.set("periods", tree(scope.periods()));
            fields.set("available", tree(standing.available()));
            return fields;
        }
    }

    @Command(name = "request", description = "Asks for the keys. Where the console has two owners, both must approve.")
    static final class Request extends Showing {
        @Parameters(paramLabel = "ADDRESS", description = "The leaver's.")
        private String typed = "";

        @Option(
                names = "--from",
                required = true,
                paramLabel = "YYYY-MM-DD",
                description = "The first day whose mail is to open.")
        private LocalDate from;

        @Option(
                names = "--to",
                paramLabel = "YYYY-MM-DD",
                description = "The last day. Default: the last that is no new holder's.")
        private @Nullable LocalDate to;

        @Option(
                names = "--successor",
                paramLabel = "ADDRESS",
                description = "The member whose devices get the keys. Default: a key file.")
        private @Nullable String successor;

        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "For the other owners and the audit log.")
        private String reason = "";

        @Option(names = "--at-once", description = "Also gives keys that can still write verified mail as the leaver.")
        private boolean atOnce;

        @Override
        void run() throws IOException {
            Recoveries.Standing standing = recoveries()
                    .request(new Recoveries.Request(
                            Address.parse(typed),
                            from,
                            Optional.ofNullable(to),
                            successor == null ? Optional.empty() : Optional.of(Address.parse(successor)),
                            atOnce,
                            reason));
            show(standing);
            if (successor == null) {
                err().println("To take the file: pairmail kdc recover collect "
                        + standing.row().id() + " -o FILE");
            }
            noteThreshold("the same recovery is needed at");
        }
    }

    @Command(name = "list", description = "Shows all recoveries, the newest first.")
    static final class Listing extends Showing {
        @Override
        void run() throws IOException {
            List<Recoveries.Standing> all = recoveries().newest(0, Integer.MAX_VALUE);
            for (Recoveries.Standing standing : all) {
                show(standing);
            }
            if (all.isEmpty()) {
                err().println("Nobody has asked for a recovery.");
            }
        }
    }

    @Command(name = "collect", description = "Writes an approved recovery's key file, or at a holder its share file.")
    static final class Collect extends Showing {
        @Parameters(paramLabel = "ID")
        private String id = "";

        @Option(
                names = {"-o", "--output"},
                required = true,
                paramLabel = "FILE",
                description = "A new file.")
        private Path output;

        @Mixin
        private KdcPassphrase passphrase;

        @Override
        void run() throws IOException {
            if (Files.isRegularFile(output) && Files.size(output) > 0) {
                throw new Failure(ErrorCode.FILE_ERROR, output + " exists; choose another name");
            }
            Recoveries.KeyFile file = recoveries().collect(id, passphrase.unlock(kdc()));
            PrivateFiles.write(output, file.text().getBytes(UTF_8));
            Recoveries.Standing standing = file.standing();
            if (json) {
                print("", fieldsOf(standing).put("file", output.toString()));
            }
            List<Long> periods = standing.available();
            RecoveryWords words = recoveries().words();
            err().println("Wrote " + (kdc().isHolder() ? "this holder's shares of " : "") + "the keys of "
                    + standing.row().scope().address() + " for "
                    + words.days(periods.get(0), periods.get(periods.size() - 1)) + " to " + output
                    + ". Keep it secret.");
            words.caution(standing).ifPresent(err()::println);
            noteThreshold("pairmail combine makes a key file from the files of");
        }
    }

    @Command(name = "refuse", description = "Turns down a request that waits for approval.")
    static final class Refuse extends Showing {
        @Parameters(paramLabel = "ID")
        private String id = "";

        @Override
        void run() throws IOException {
            show(recoveries().refuse(id));
        }
    }

    @Command(name = "withdraw", description = "Takes a request back, or ends an approved recovery.")
    static final class Withdraw extends Showing {
        @Parameters(paramLabel = "ID")
        private String id = "";

        @Override
        void run() throws IOException {
            show(recoveries().withdraw(id));
        }
    }
}

package org.pairmail.kdc.cli;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.AccessExpiry;
import org.pairmail.kdc.AccessRevocations;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Prompt;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "retire",
        description =
                "Takes an address from its holders for good, with a person's devices and aliases. A later holder gets none of their keys.")
final class RetireCommand extends WithdrawingCommand {
    @Parameters(paramLabel = "ADDRESS")
    private String typed;

    @Option(
            names = "--never-invited",
            description = "For an address that may have got encrypted mail, though its holder never enrolled.")
    private boolean unknown;

    @Option(names = "--yes", description = "Does not ask first. Only a terminal is asked.")
    private boolean sure;

    /** An address that cannot be retired is refused afterwards, with the reason. */
    private void askFirst(Address address) throws IOException {
        Optional<AccessRevocations.Consequences> coming = revocations().consequencesFor(address);
        if (coming.isEmpty() && !unknown) {
            return;
        }
        String question = coming.map(RetireCommand::describe).orElse("") + "Retire " + address + " for good? [y/N] ";
        if (!Prompt.ask(question, false).map(String::new).orElse("").strip().matches("(?i)y(es)?")) {
            throw new Failure(ErrorCode.CANCELLED, "nothing was retired");
        }
    }

    private static String describe(AccessRevocations.Consequences coming) {
        StringBuilder words = new StringBuilder();
        coming.devices()
                .forEach(device -> words.append("Revokes the device " + device.id() + " ("
                        + device.name().replaceAll("\\p{C}", "?") + ").\n"));
        coming.held()
                .forEach(held -> words.append(
                        (held.kind() == AddressRow.Kind.ALIAS ? "Retires the alias " : "Ends their share of ")
                                + held.address() + ".\n"));
        if (!coming.row().isPerson() && coming.row().kind() != AddressRow.Kind.RETIRED) {
            words.append("Takes it from all who read it.\n");
        }
        return words + coming.expiry().describe() + " " + newHolderFrom(coming.freeFrom()) + "\n";
    }

    private static String newHolderFrom(Instant free) {
        return free.equals(Instant.MAX)
                ? "It can never have a new holder."
                : "It can have a new holder from " + AccessExpiry.words(free) + ".";
    }

    @Override
    void run() throws IOException, InterruptedException {
        if (!sure && Prompt.isPossible()) {
            askFirst(Address.parse(typed));
        }
        for (AccessRevocations.Retirement retired : revocations().retire(Address.parse(typed), unknown)) {
            printWithdrawn(
                    Address.parse(retired.address()),
                    "Retired " + retired.address() + ". " + retired.expiry().describe() + " "
                            + newHolderFrom(retired.freeFrom()),
                    fieldsOf(retired.expiry())
                            .put("address", retired.address())
                            .put("freeFrom", timeOf(retired.freeFrom())));
        }
    }
}

package org.pairmail.kdc.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import org.pairmail.core.Address;
import org.pairmail.kdc.AccessRevocations;
import org.pairmail.kdc.Withdrawals;

/** A command that ends access. At a holder, it also says how far that has spread. */
abstract class WithdrawingCommand extends FolderCommand {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private Duration patience = PATIENCE;

    final AccessRevocations revocations() throws IOException {
        return administration().revocations();
    }

    final void printWithdrawn(Address address, String words, ObjectNode fields)
            throws IOException, InterruptedException {
        if (!kdc().isHolder()) {
            print(words, fields);
            return;
        }
        Withdrawals.Spread spread = administration().withdrawals().awaitSpread(address, patience);
        // All that one command has withdrawn travels in one list.
        patience = Duration.ZERO;
        print(words + "\n" + describe(spread), WithdrawalsCommand.withSpread(fields, spread));
    }

    private static String describe(Withdrawals.Spread spread) {
        String count = "It is " + WithdrawalsCommand.countOf(spread) + " (" + String.join(", ", spread.applying())
                + "), and it takes " + spread.needed() + ". ";
        if (spread.holds()) {
            return count + "So it holds.";
        }
        return count + "So it does NOT hold yet: " + String.join(", ", spread.others())
                + " can still give keys together. Check that this server runs, or ask their administrators to do the"
                + " same. To see it spread: pairmail kdc withdrawals";
    }
}

package org.pairmail.kdc.cli;

import java.io.IOException;
import org.pairmail.core.Address;
import org.pairmail.kdc.Lapse;
import org.pairmail.kdc.Withdrawals;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resume", description = "Lets a suspended person have keys again, those of the pause included.")
final class ResumeCommand extends FolderCommand {
    @Parameters(paramLabel = "ADDRESS")
    private String typed;

    @Override
    void run() throws IOException {
        Address person = Address.parse(typed);
        Lapse lapse = new Withdrawals(kdc()).setSuspended(person, false);
        print("Resumed " + person + ". " + lapse.describe(), fieldsOf(lapse).put("address", person.toString()));
    }
}

package org.pairmail.kdc.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.kdc.store.AuditCheck;
import org.pairmail.kdc.store.AuditHead;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description =
                "Checks the hash chain, and prints its head. Keep that elsewhere, and give it as --expect next time.")
final class AuditVerifyCommand extends FolderCommand {
    @Option(
            names = "--expect",
            paramLabel = "N:HASH",
            description = "An earlier head, through which the chain must pass. Repeats.")
    private List<String> expected = new ArrayList<>();

    @Override
    void run() throws IOException {
        List<AuditHead> heads = expected.stream()
                .flatMap(typed -> AuditHead.parse(typed).stream())
                .toList();
        requireUsage(
                heads.size() == expected.size(),
                "--expect takes a head as verify prints it: a number, a colon and 64 hexadecimal digits");
        AuditHead head = kdc().database.read(transaction -> AuditCheck.of(transaction, heads));
        print(
                "The chain of " + head.number() + " entries is whole. Its head is " + head,
                object().put("entries", head.number()).put("head", head.toString()));
    }
}

package org.pairmail.kdc.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.kdc.AuditReview;
import org.pairmail.kdc.store.AuditHead;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description =
                "Checks the hash chain and every row's MAC, and prints the chain's head. Given as --expect next time, that shows whether an older database was put back.")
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
        AuditHead head = AuditReview.verify(kdc(), heads);
        print(
                "The chain of " + head.number() + " entries is whole, and every row is authentic. Its head is " + head,
                object().put("entries", head.number()).put("head", head.toString()));
    }
}

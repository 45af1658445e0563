package org.pairmail.kdc.cli;

import java.io.IOException;
import org.pairmail.kdc.AuditReview;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "export", description = "Prints the audit log as CSV, or with --json exactly as it is hashed.")
final class AuditExportCommand extends FolderCommand {
    @Option(names = "--after", paramLabel = "N", description = "Leaves out the entries up to that number.")
    private long after;

    @Override
    void run() throws IOException {
        try {
            AuditReview.export(kdc(), entry -> entry.number() > after, json, out());
        } finally {
            out().flush();
        }
    }
}

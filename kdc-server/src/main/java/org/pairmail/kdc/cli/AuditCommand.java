package org.pairmail.kdc.cli;

import picocli.CommandLine.Command;

@Command(
        name = "audit",
        description = "Checks or exports the audit log.",
        subcommands = {AuditVerifyCommand.class, AuditExportCommand.class})
final class AuditCommand {}

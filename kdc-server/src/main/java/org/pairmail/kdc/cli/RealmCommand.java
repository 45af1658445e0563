package org.pairmail.kdc.cli;

import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "realm", description = "Prints the realm file, with which anyone can write to the realm as a guest.")
final class RealmCommand extends FolderCommand {
    @Override
    void run() throws IOException {
        out().print(open().realm().toText());
    }
}

package org.pairmail.kdc.cli;

import java.io.IOException;
import org.pairmail.core.Realm;
import picocli.CommandLine.Command;

@Command(name = "realm", description = "Prints the realm file, with which anyone can write to the realm as a guest.")
final class RealmCommand extends FolderCommand {
    @Override
    void run() throws IOException {
        Realm realm = kdc().realm();
        print(
                realm.toText().stripTrailing(),
                object().put("realm", realm.id()).put("file", realm.toText()).set("domains", tree(realm.domains())));
    }
}

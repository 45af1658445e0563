package org.pairmail.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcFolder;
import org.pairmail.kdc.backup.CatchUp;
import org.pairmail.kdc.backup.Restore;
import org.pairmail.kdc.store.Actor;

/** For tests of a fixture that has a key server's folder, its backup, and the time at which they were made. */
abstract class StoredKeyServer {
    final KeyServer.SettableClock then = new KeyServer.SettableClock();

    @TempDir
    Path folder;

    void copy(String fixture) throws Exception {
        Disk.copy(Path.of(getClass().getResource("/fixtures/" + fixture).toURI()), folder);
        then.now = Instant.parse(Files.readString(folder.resolve("time.txt")).strip());
    }

    Kdc open(String name) throws IOException {
        return Kdc.open(folder.resolve(name), KeyServer.OPTIONS, then);
    }

    Kdc restored() throws IOException {
        new Restore(
                        List.of(folder.resolve("backup/share-1.txt"), folder.resolve("backup/share-2.txt")),
                        Optional.of(folder.resolve("backup/database.pairmail")),
                        KeyServer.OPTIONS,
                        Assertions::fail)
                .into(
                        folder.resolve("restored"),
                        KeyServer.PASSPHRASE,
                        Optional.empty(),
                        then,
                        Actor.localAdministrator());
        return open("restored");
    }

    void catchUp(Kdc kdc) throws IOException {
        new CatchUp(Administration.local(kdc)).fromFolder(new KdcFolder(folder.resolve("kdc")));
    }
}

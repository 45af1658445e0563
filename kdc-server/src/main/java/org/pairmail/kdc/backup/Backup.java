package org.pairmail.kdc.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.core.Options;
import org.pairmail.core.internal.io.PrivateFiles;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.Secrets;
import org.pairmail.kdc.store.Dump;
import org.pairmail.kdc.store.Settings;

/** Writes a backup. The server may be running. */
public final class Backup {
    public static final int MAX_SHARES = 255;
    public static final String DATABASE_FILE = "database.pairmail";

    private Backup() {}

    /** With a {@code count} of 0, only the database. Returns the files, the database first. */
    public static List<Path> write(Kdc kdc, Secrets secrets, Path folder, int threshold, int count) throws IOException {
        List<Share> shares = count == 0 ? List.of() : Shares.split(secrets, kdc.firstPeriod(), threshold, count);
        List<Path> files = new ArrayList<>(List.of(folder.resolve(DATABASE_FILE)));
        shares.forEach(share -> files.add(folder.resolve("share-" + share.index() + ".txt")));
        for (Path file : files) {
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new Failure(
                        "file-error", file + " exists, and a backup is never overwritten; choose a new folder");
            }
        }
        PrivateFiles.createFolder(folder);
        kdc.database.change(transaction -> {
            transaction.settings.set(
                    Settings.Name.BACKED_UP_DOMAINS,
                    String.join(" ", secrets.master().realm().domains()));
            transaction.audit.addAdministrative(
                    "backup", "", count == 0 ? "database" : threshold + " of " + count + " shares");
        });
        PrivateFiles.writeDurably(
                files.get(0),
                envelope -> Pipe.run(
                        dump -> kdc.database.read(transaction -> {
                            Dump.write(transaction, dump);
                            return true;
                        }),
                        dump -> {
                            secrets.seal(dump, envelope);
                            return true;
                        }));
        for (Share share : shares) {
            PrivateFiles.write(files.get(share.index()), share.toText().getBytes(UTF_8));
        }
        // A backup that would not restore is found out now.
        if (count > 0) {
            Shares.join(
                    Shares.read(files.subList(1 + count - threshold, 1 + count), warning -> {}),
                    Options.defaults().allowingWeakCurves());
        }
        return files;
    }
}

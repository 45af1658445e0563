package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Options;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.io.PrivateFiles;
import org.pairmail.core.internal.io.SavedText;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.kdc.store.Database;
import org.pairmail.kdc.store.DatabaseUrl;

/** The files of one key server. Servers that share a PostgreSQL each have a copy. */
public record KdcFolder(Path path) {
    private static final String REALM = "realm.txt";
    private static final String SECRETS = "secrets.locked";
    private static final String SQLITE = "kdc.db";
    private static final String POSTGRESQL = "database.url";

    /** Puts a realm's data into an empty database. */
    public interface Filling {
        /** Returns the realm as its file is to have it. */
        Realm fill(Database database) throws IOException;
    }

    /** Refuses a folder that holds any part of a realm. */
    public void checkVacant() throws Failure {
        for (String name : List.of(SECRETS, REALM, SQLITE, POSTGRESQL)) {
            if (Files.exists(path.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                throw new Failure(
                        "realm-exists",
                        path.resolve(name) + " exists, and a realm is never overwritten; choose another folder");
            }
        }
    }

    /** Leaves all of its files, or none. */
    public void create(Secrets secrets, char[] passphrase, Optional<DatabaseUrl> shared, Clock clock, Filling filling)
            throws IOException {
        byte[] locked = secrets.lock(passphrase);
        checkVacant();
        PrivateFiles.createFolder(path);
        List<Path> claimed = new ArrayList<>();
        try {
            // Creating each name first makes one of two simultaneous runs fail.
            for (String name : List.of(SECRETS, REALM, shared.isPresent() ? POSTGRESQL : SQLITE)) {
                PrivateFiles.createEmpty(path.resolve(name));
                claimed.add(path.resolve(name));
            }
            PrivateFiles.write(path.resolve(SECRETS), locked);

            if (shared.isPresent()) {
                PrivateFiles.write(path.resolve(POSTGRESQL), (shared.get() + "\n").getBytes(UTF_8));
            }
            try (Database database = new Database(databaseUrl(), clock)) {
                // Last, since with it the folder can be served.
                PrivateFiles.write(
                        path.resolve(REALM), filling.fill(database).toText().getBytes(UTF_8));
            }
            claimed.clear();
        } finally {
            for (Path unfinished : claimed) {
                Files.deleteIfExists(unfinished);
            }
        }
    }

    Realm readRealm(Options options) throws IOException {
        existing(SECRETS);
        Realm realm = Realm.read(existing(REALM), options);
        if (realm.domains().isEmpty()) {
            throw new Failure(
                    "bad-realm", path.resolve(REALM) + " names no domain; add a line such as: domain example.org");
        }
        return realm;
    }

    DatabaseUrl databaseUrl() throws IOException {
        return Files.exists(path.resolve(POSTGRESQL))
                ? DatabaseUrl.postgresql(SavedText.decode(Files.readAllBytes(path.resolve(POSTGRESQL))))
                : DatabaseUrl.sqlite(existing(SQLITE));
    }

    byte[] readSecrets() throws IOException {
        return Files.readAllBytes(path.resolve(SECRETS));
    }

    /** The server's user must still be able to read them after root has done this. */
    void writeSecrets(byte[] locked) throws IOException {
        UserPrincipal owner = Files.getOwner(path.resolve(SECRETS));
        PrivateFiles.write(path.resolve(SECRETS), locked);
        Files.setOwner(path.resolve(SECRETS), owner);
    }

    private Path existing(String name) throws Failure {
        if (!Files.isRegularFile(path.resolve(name))) {
            throw new Failure(
                    "no-realm",
                    path + " has no " + name
                            + " that can be read; check --dir and who you run as, or begin with: pairmail kdc init");
        }
        return path.resolve(name);
    }
}

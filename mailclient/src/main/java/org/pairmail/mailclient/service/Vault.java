package org.pairmail.mailclient.service;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.pairmail.core.internal.io.PrivateFiles;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.PassphraseLock;

/** The one file that holds a profile's keys and passwords, under its passphrase. */
final class Vault {
    private static final String PURPOSE = "vault";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path file;
    private final PassphraseLock lock;
    private volatile VaultContents contents = VaultContents.EMPTY;

    interface Change {
        VaultContents apply(VaultContents current) throws IOException;
    }

    private Vault(Path file, PassphraseLock lock) {
        this.file = file;
        this.lock = lock;
    }

    static Vault create(Path file, char[] passphrase) throws IOException {
        return new Vault(file, PassphraseLock.create(PURPOSE, passphrase));
    }

    static Vault unlock(Path file, char[] passphrase) throws IOException {
        Vault vault = new Vault(file, PassphraseLock.of(PURPOSE, Files.readAllBytes(file), passphrase));
        vault.contents = vault.read();
        return vault;
    }

    VaultContents contents() {
        return contents;
    }

    /** Applies the change to what is on the disk now, since the app and the command line may both be running. */
    void update(Change change) throws IOException {
        PrivateFiles.createFolder(requireNonNull(file.toAbsolutePath().getParent()));
        // A file lock keeps other processes out, but not other threads.
        synchronized (Vault.class) {
            try (FileChannel guard = FileChannel.open(
                    file.resolveSibling("vault.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                guard.lock();
                VaultContents changed = change.apply(Files.exists(file) ? read() : contents);
                byte[] json = JSON.writeValueAsBytes(changed);
                PrivateFiles.write(file, lock.lock(json));
                Arrays.fill(json, (byte) 0);
                contents = changed;
            }
        }
    }

    private VaultContents read() throws IOException {
        byte[] json = lock.open(Files.readAllBytes(file));
        try {
            JsonNode tree = JSON.readTree(json);
            if (tree.path("version").asInt() != VaultContents.VERSION) {
                throw new Failure("unsupported-version", "a newer Pairmail wrote the vault; update Pairmail");
            }
            return JSON.treeToValue(tree, VaultContents.class);
        } catch (JacksonException mightQuoteASecret) {
            throw new Failure("damaged", "the vault is damaged; restore it from a backup");
        } finally {
            Arrays.fill(json, (byte) 0);
        }
    }
}

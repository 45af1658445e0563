package org.pairmail.engine;

import com.sun.jna.Native;
import jakarta.mail.Session;
import java.io.IOException;
import java.util.Properties;
import org.apache.lucene.codecs.Codec;
import org.jdbi.v3.core.Jdbi;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.Realm;
import org.pairmail.engine.mail.DisplayNames;
import org.pairmail.engine.vault.Tls;
import org.pairmail.engine.vault.VaultWarmUp;
import org.pairmail.support.LibraryLogs;
import org.pairmail.support.PassphraseLock;
import org.sqlite.SQLiteDataSource;

/** Starts libraries on another core while the passphrase is typed and Argon2id runs. It uses no profile and no network. */
public enum WarmUp {
    VAULT,
    ARGON2,
    STORE,
    NETWORK,
    NAMES,
    INDEX,
    CURVE,
    NATIVE_CALLS;

    /** In that order, which should be the one in which they are needed. */
    public static void inBackground(WarmUp... parts) {
        Thread thread = new Thread(() -> runAll(parts), "warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    @SuppressWarnings("EmptyCatch")
    private static void runAll(WarmUp... parts) {
        try {
            LibraryLogs.silence();
            for (WarmUp part : parts) {
                part.run();
            }
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            // The real work meets the same trouble, and reports it.
        }
    }

    private void run() throws IOException {
        switch (this) {
            case VAULT -> VaultWarmUp.run();
            case ARGON2 -> PassphraseLock.warmUp();
            case STORE -> queryAnEmptyDatabase();
            case NETWORK -> {
                Tls.trusting("").getDefaultCipherSuites();
                Session.getInstance(new Properties());
            }
            case NAMES -> DisplayNames.looksOf(DisplayNames.clean("Ann Archer"));
            case INDEX -> Codec.getDefault();
            case CURVE ->
                Realm.parse(
                        MasterKey.generate(Curve.A1536, 30, Options.defaults())
                                .realm()
                                .toText(),
                        Options.defaults());
            case NATIVE_CALLS -> Native.getNativeSize(long.class);
        }
    }

    private static void queryAnEmptyDatabase() {
        SQLiteDataSource memory = new SQLiteDataSource();
        memory.setUrl("jdbc:sqlite::memory:");
        Jdbi.create(memory)
                .useTransaction(handle ->
                        handle.select("SELECT ?", 1L).mapTo(long.class).one());
    }
}

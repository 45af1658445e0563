package org.pairmail.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Options;

/** Checking a key takes as long as starting picocli, so a command's first key file is read meanwhile, on another core. */
final class EarlyKeyFile {
    private final Path file;
    private final Future<MemberKey> key;

    private EarlyKeyFile(Path file, Future<MemberKey> key) {
        this.file = file;
        this.key = key;
    }

    /** A guess, which does no harm if it is wrong. A pipe is left alone, since it can be read only once. */
    static @Nullable EarlyKeyFile among(List<String> args) {
        int name = args.indexOf("--key") + 1;
        if (name == 0 || name == args.size() || !new File(args.get(name)).isFile()) {
            return null;
        }
        Path file = Path.of(args.get(name));
        FutureTask<MemberKey> key = new FutureTask<>(() -> MemberKey.read(file));
        Thread thread = new Thread(key, "key-file");
        thread.setDaemon(true);
        thread.start();
        return new EarlyKeyFile(file, key);
    }

    /** As {@link MemberKey#read(Path, Options)}, which is also what reports any trouble. */
    MemberKey read(Path wanted, Options options) throws IOException {
        try {
            return wanted.equals(file) && options.equals(Options.defaults())
                    ? key.get()
                    : MemberKey.read(wanted, options);
        } catch (ExecutionException refused) {
            return MemberKey.read(wanted, options);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return MemberKey.read(wanted, options);
        }
    }
}

package org.pairmail.kdc.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.internal.support.PassphraseSource;
import picocli.CommandLine.Option;

final class KdcPassphrase {
    @Option(
            names = "--passphrase-file",
            paramLabel = "FILE",
            description = "Holds the passphrase. Default: PAIRMAIL_KDC_PASSPHRASE, or a prompt.")
    private @Nullable Path file;

    PassphraseSource source() {
        return new PassphraseSource("key server passphrase", file, "--passphrase-file", "PAIRMAIL_KDC_PASSPHRASE");
    }
}

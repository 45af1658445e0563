package org.pairmail.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.engine.mail.Recipient;
import org.pairmail.engine.mail.Recipients;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "seal", description = "Encrypts a file into an envelope.")
final class SealCommand extends Subcommand {
    private static final long LARGE_BYTES = 8 << 20;

    @Option(names = "--key", paramLabel = "FILE", description = "The sender's key file.")
    private @Nullable Path keyFile;

    @Option(names = "--realm", paramLabel = "FILE", description = "A realm file, to seal as a guest.")
    private @Nullable Path realmFile;

    @Option(names = "--to", required = true, paramLabel = "ADDRESS", description = "A recipient, or a list. Repeats.")
    private List<String> to;

    @Option(names = "--no-self", description = "The sender cannot open the envelope again.")
    private boolean noSelf;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "Default: standard output.")
    private @Nullable Path output;

    @Mixin
    private DelegateOption delegation;

    @Parameters(arity = "0..1", paramLabel = "IN", description = "Default: standard input.")
    private @Nullable Path input;

    @Override
    void run() throws IOException {
        if (Streams.named(output).isEmpty() && Terminal.isInteractive()) {
            throw wrongUsage("an envelope is not text, so give -o OUT or redirect the output");
        }
        List<Address> recipients = new ArrayList<>();
        for (String list : to) {
            List<Recipient> entries = Recipients.parse(list);
            if (entries.isEmpty()) {
                throw new PairmailException(Outcome.BAD_ADDRESS, "--to is empty; give an address");
            }
            entries.forEach(entry -> recipients.add(entry.address()));
        }
        Sealer sealer = delegation.reportingTo(err()).apply(noSelf ? sealer().withoutOwnSlot() : sealer());
        try (InputStream in = Streams.input(input)) {
            Streams.output(output, out -> {
                try (OutputStream envelope = isLargeFile() ? new WriteBehind(out) : null) {
                    sealer.seal(in, envelope == null ? out : envelope, recipients);
                }
            });
        }
    }

    private boolean isLargeFile() {
        return Streams.named(input)
                .filter(file -> file.toFile().length() > LARGE_BYTES)
                .isPresent();
    }

    private Sealer sealer() throws IOException {
        if (keyFile != null && realmFile == null) {
            return Sealer.from(readKey(keyFile));
        }
        if (realmFile != null && keyFile == null) {
            return Sealer.asGuest(Realm.read(realmFile, options()));
        }
        throw wrongUsage("give either --key or --realm");
    }
}

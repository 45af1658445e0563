package org.pairmail.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.PairingHelper;
import org.pairmail.core.Sealer;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.plugin.GatewayHelper;
import org.pairmail.support.Failure;
import picocli.CommandLine.Option;

/** What {@code seal} and {@code send} share for pairing delegation. */
final class DelegateOption {
    @Option(
            names = "--delegate",
            paramLabel = "URL",
            description =
                    "Has this gateway compute new recipients' pairings. It learns only their number, and is checked. It is not faster.")
    private @Nullable String url;

    boolean isChosen() {
        return url != null;
    }

    UnaryOperator<Sealer> reportingTo(PrintWriter err) throws IOException {
        if (url == null) {
            return UnaryOperator.identity();
        }
        PairingHelper helper = GatewayHelper.at(url);
        return sealer -> sealer.withHelper(
                helper,
                problem -> err.println("Warning: the pairings were computed here, since "
                        + SafeText.line(String.valueOf(Failure.of(problem).getMessage()))));
    }
}

package org.pairmail.mailclient.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.mailclient.service.Draft;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.SafeText;
import org.pairmail.mailclient.service.SendReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "send", description = "Sends an encrypted mail, or nothing at all.")
final class SendCommand extends ProfileCommand {
    @Option(
            names = "--from",
            paramLabel = "ADDRESS",
            description = "An alias, a shared mailbox or a +tag of yours. Default: the account's address.")
    private String from = "";

    @Option(names = "--to", paramLabel = "ADDRESS", description = "A recipient, or a list. Repeats.")
    private List<String> to = new ArrayList<>();

    @Option(names = "--cc", paramLabel = "ADDRESS", description = "The same, for copies.")
    private List<String> cc = new ArrayList<>();

    @Option(names = "--bcc", paramLabel = "ADDRESS", description = "The same, for blind copies.")
    private List<String> bcc = new ArrayList<>();

    @Option(
            names = {"-s", "--subject"},
            paramLabel = "TEXT",
            description = "It is encrypted too.")
    private String subject = "";

    @Option(
            names = {"-a", "--attach"},
            paramLabel = "FILE",
            description = "An attachment. Repeats.")
    private List<Path> attachments = new ArrayList<>();

    @Parameters(arity = "0..1", paramLabel = "IN", description = "The text. Default: standard input.")
    private @Nullable Path body;

    @Override
    void run() throws IOException {
        if (to.isEmpty() && cc.isEmpty() && bcc.isEmpty()) {
            throw wrongUsage("give --to, --cc or --bcc");
        }
        try (MailService service = unlock()) {
            if (Streams.named(body).isEmpty() && Terminal.isInteractive()) {
                err().println("Type the mail, and end it with Ctrl-D.");
            }
            SendReport report = service.send(new Draft(
                    from,
                    String.join("\n", to),
                    String.join("\n", cc),
                    String.join("\n", bcc),
                    subject,
                    Streams.text(body),
                    attachments,
                    List.of()));
            report.sentCopyProblem().ifPresent(problem -> err().println("Warning: " + SafeText.line(problem)));
            if (!report.missed().isEmpty()) {
                throw new Failure("partly-sent", report.describeMissed() + "; send it again to those alone");
            }
            out().println("Sent, encrypted, to " + String.join(", ", report.reached()) + ".");
            renew(service);
        }
    }
}

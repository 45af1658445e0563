package org.pairmail.mailclient.cli;

import java.util.ArrayList;
import picocli.CommandLine.Command;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.pairmail.mailclient.service.MailService;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import java.nio.file.Path;
import org.pairmail.mailclient.mail.Progress;
import org.pairmail.mailclient.service.Sync;
@Command(name = "export", description = "Writes mail decrypted, for other mail programs.")
final class ExportCommand extends MailCommand {
    @Parameters(arity = "0..*", paramLabel = "ID", description = "Default: the whole folder.")
    private List<Long> ids = new ArrayList<>();

    @Option(names = "--folder", paramLabel = "NAME", description = "Default: inbox.")
    private String name = "inbox";

    @Option(names = {"-o", "--output"}, required = true, paramLabel = "OUT", description = "FILE.mbox, FILE.eml for one mail, or else a folder for .eml files.")
    private Path output;

    @Override
    void run(MailService service, String account) throws IOException {
        String target = output.toString().toLowerCase(Locale.ROOT);
        if (target.endsWith(".eml") && ids.size() != 1) {
            throw wrongUsage("an .eml file takes one ID; for more, name an .mbox file or a folder");
        }
        if (ids.isEmpty()) {
            ifOnline(service, account, Sync::everything);
        }
        List<Long> chosen = ids.isEmpty() ? service.browsing.idsIn(service.browsing.folder(account, name)) : ids;
        int shut = target.endsWith(".eml")
                ? service.export.toFile(chosen.get(0), output, Progress.none())
                : target.endsWith(".mbox") ? service.export.toMbox(chosen, output, Progress.none()) : service.export.toFolder(chosen, output, Progress.none());
        err().println("Wrote " + chosen.size() + " to " + output + ", where nothing encrypts them."
                + (shut == 0 ? "" : " " + shut + " did not open, and are as the server holds them."));
    }
}

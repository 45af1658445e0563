package org.pairmail.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Realm;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.mail.SizeLimit;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.mime.MailSize;
import org.pairmail.plugin.MailOpener;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Shows saved mails as the app would.")
final class ShowCommand extends Subcommand {
    @Option(names = "--key", paramLabel = "FILE", description = "A key file, for sealed mail. Repeats.")
    private List<Path> keyFiles = new ArrayList<>();

    @Option(
            names = "--realm",
            paramLabel = "FILE",
            description = "Another organisation's realm file, to verify its senders. Repeats.")
    private List<Path> realmFiles = new ArrayList<>();

    @Option(names = "--json", description = "Prints one JSON object a line.")
    private boolean json;

    @Parameters(arity = "1..*", paramLabel = "FILE")
    private List<Path> files;

    /** One bad file does not stop the rest. */
    @Override
    void run() throws IOException {
        int limit = SizeLimit.ofMail();
        List<MemberKey> keys = new ArrayList<>();
        for (Path file : keyFiles) {
            keys.add(readKey(file));
        }
        MailOpener opener = MailOpener.using(Opener.with(keys))
                .withOtherRealms(pinnedBeside(keys))
                .withSizeLimit(limit);
        List<Failure> failures = new ArrayList<>();
        for (Path file : files) {
            try (InputStream in = Streams.input(file)) {
                show(
                        file,
                        ShownMail.of(
                                MailSize.readMail(in, limit),
                                mail -> opener.openWithUnknownArrival(new ByteArrayInputStream(mail))));
            } catch (FileSystemException namesTheFile) {
                failures.add(Failure.of(namesTheFile));
            } catch (IOException e) {
                Failure failure = Failure.of(e);
                failures.add(new Failure(failure.code(), file + ": " + failure.getMessage(), e));
            }
        }
        if (!failures.isEmpty()) {
            failures.subList(0, failures.size() - 1).forEach(failure -> Terminal.report(err(), failure));
            throw failures.get(failures.size() - 1);
        }
    }

    /** As the app pins them: for their domains alone, and for none of the reader's own realms. */
    private List<Realm> pinnedBeside(List<MemberKey> keys) throws IOException {
        List<Realm> realms = new ArrayList<>();
        for (Path file : realmFiles) {
            Realm realm = Realm.read(file, options());
            if (realm.domains().isEmpty()) {
                throw new Failure(
                        ErrorCode.BAD_REALM,
                        file
                                + " names no domain, and so could vouch for anyone; add a line such as: domain example.org");
            }
            List<String> domains = realm.domains().stream()
                    .filter(domain -> keys.stream()
                            .map(MemberKey::realm)
                            .noneMatch(own -> !own.id().equals(realm.id())
                                    && own.domains().contains(domain)))
                    .toList();
            if (!domains.isEmpty()) {
                realms.add(realm.withDomains(domains));
            }
        }
        return realms;
    }

    private void show(Path file, ShownMail mail) throws IOException {
        if (json) {
            MailPrinter.printJson(out(), MailPrinter.newObject().put("file", file.toString()), mail);
        } else {
            MailPrinter.print(out(), mail, KnownPeople.NOBODY, false);
        }
        if (mail.failure().isPresent()) {
            throw mail.failure().get();
        }
    }
}

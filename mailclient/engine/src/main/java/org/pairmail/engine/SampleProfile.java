package org.pairmail.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.engine.mail.FetchedHeaders;
import org.pairmail.engine.store.Folders;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.vault.Account;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.Vault;
import org.pairmail.support.MailEndpoint;

/** A made-up profile with a screenful of mail, on which the app warms its code up. It has no keys and reaches no server. */
public final class SampleProfile implements AutoCloseable {
    private static final String ADDRESS = "ann@example.invalid";
    private static final int MAILS = 100;

    public final MailService service;

    /** It is kept inside {@code real}, where it takes the place of one that a killed program has left. */
    public SampleProfile(Profile real) throws IOException {
        Path folder = real.localFolder().resolve(".pairmail-warm-up");
        if (Files.exists(folder)) {
            PrivateFiles.deleteFolder(folder);
        }
        service = new MailService(Vault.withRandomKey(new Profile(folder, real.options(), real.clock())));
    }

    /** It is empty until then. */
    public void fill() throws IOException {
        MailEndpoint nowhere = new MailEndpoint("example.invalid", 993, MailEndpoint.Security.TLS);
        service.vault.save(new Account(ADDRESS, "", "", Account.Login.byPassword(ADDRESS, ""), nowhere, nowhere, ""));
        // Reading a vault needs other code than writing one.
        service.vault.rereadIfChanged();
        LocalStore store = service.store();
        Instant now = service.vault.profile.clock().instant();
        store.atOnce(() -> {
            MailFolder inbox = store.folders.add(new Folders.Name(ADDRESS, "INBOX", '/', MailFolder.Role.INBOX));
            for (MailFolder.Role role : List.of(MailFolder.Role.DRAFTS, MailFolder.Role.SENT, MailFolder.Role.TRASH)) {
                store.folders.withRole(ADDRESS, role);
            }
            store.copies.add(
                    inbox,
                    IntStream.rangeClosed(1, MAILS)
                            .mapToObj(number -> mail(number, now))
                            .toList());
        });
    }

    private static FetchedHeaders mail(int number, Instant now) {
        String headers = "From: Bob Baker <bob" + number + "@example.invalid>\r\nTo: " + ADDRESS
                + "\r\nSubject: The quick brown fox jumps over the lazy dog\r\n\r\n";
        return new FetchedHeaders(
                number,
                number % 2,
                now.minus(Duration.ofHours(8L * number)),
                headers.length(),
                headers,
                Optional.empty());
    }

    @Override
    public void close() throws IOException {
        service.close();
        if (Files.exists(service.vault.profile.folder())) {
            PrivateFiles.deleteFolder(service.vault.profile.folder());
        }
    }
}

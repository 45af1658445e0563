package org.pairmail.mailclient.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.support.Authorities;
import org.pairmail.core.internal.support.PassphraseSource;
import org.pairmail.core.internal.support.Server;
import org.pairmail.mailclient.service.Account;
import org.pairmail.mailclient.service.Keyring;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.SafeText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "account",
        description = "Sets the mail account, once both servers accept the login. With no options, shows it.")
final class AccountCommand extends ProfileCommand {
    @Option(names = "--imap", paramLabel = "HOST[:PORT]", description = "The server that holds your mail.")
    private @Nullable String imap;

    @Option(names = "--smtp", paramLabel = "HOST[:PORT]", description = "The server that sends it.")
    private @Nullable String smtp;

    @Option(
            names = "--security",
            paramLabel = "tls|starttls",
            description = "For both servers. Default: starttls on ports 25, 143 and 587, else tls.")
    private Server.@Nullable Security security;

    @Option(names = "--user", paramLabel = "NAME", description = "The login name. Default: your address.")
    private @Nullable String user;

    @Option(names = "--name", paramLabel = "TEXT", description = "Your name, as recipients see it.")
    private @Nullable String name;

    @Option(names = "--ca", paramLabel = "FILE", description = "A CA certificate to trust besides the system's.")
    private @Nullable Path authority;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "Holds the mail password. Default: PAIRMAIL_MAIL_PASSWORD, or a prompt.")
    private @Nullable Path passwordFile;

    @Option(names = "--change-password", description = "Changes the mail password alone.")
    private boolean changePassword;

    @Override
    void run() throws IOException {
        try (MailService service = unlock()) {
            Address address = service.address().orElseThrow(Keyring::notEnrolled);
            if (changePassword
                    || Stream.of(imap, smtp, security, user, name, authority, passwordFile)
                            .anyMatch(Objects::nonNull)) {
                service.setAccount(changed(address, service.account()));
            }
            Realm realm = service.realm().orElseThrow();
            out().println("Address: " + address);
            out().println("Domains: " + String.join(", ", realm.domains()));
            out().println("Realm:   " + realm.id());
            service.account().ifPresentOrElse(this::print, () -> out().println("There is no mail account yet."));
        }
    }

    /** What is not given stays as it was. The password is asked for each time, as the servers may be new. */
    private Account changed(Address address, Optional<Account> old) throws IOException {
        Optional<Server.Security> chosen = Optional.ofNullable(security);
        Server incoming = Server.imap(
                given(imap, old.map(Account::imap)),
                imap == null ? chosen.or(() -> old.map(a -> a.imap().security())) : chosen);
        Server outgoing = Server.smtp(
                given(smtp, old.map(Account::smtp)),
                smtp == null ? chosen.or(() -> old.map(a -> a.smtp().security())) : chosen);
        String authorities = authority == null ? old.map(Account::authorities).orElse("") : Authorities.read(authority);
        char[] password =
                new PassphraseSource("mail password", passwordFile, "--password-file", "PAIRMAIL_MAIL_PASSWORD").read();
        return new Account(
                address.toString(),
                name == null ? old.map(Account::name).orElse("") : SafeText.line(name),
                user == null ? old.map(Account::user).orElse(address.toString()) : SafeText.line(user),
                new String(password),
                incoming,
                outgoing,
                authorities);
    }

    private String given(@Nullable String typed, Optional<Server> old) {
        return typed != null
                ? typed
                : old.orElseThrow(() -> wrongUsage("a new account needs --imap and --smtp"))
                        .toString();
    }

    private void print(Account account) {
        out().println("Name:    " + account.name());
        out().println("User:    " + account.user());
        out().println("IMAP:    " + account.imap() + " (" + account.imap().security() + ")");
        out().println("SMTP:    " + account.smtp() + " (" + account.smtp().security() + ")");
    }
}

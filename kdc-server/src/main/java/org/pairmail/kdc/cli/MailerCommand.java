package org.pairmail.kdc.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.credentials.TokenEndpoint;
import org.pairmail.kdc.CodeMailer;
import org.pairmail.kdc.MailerGrant;
import org.pairmail.support.MailEndpoint;
import org.pairmail.support.PassphraseSource;
import org.pairmail.support.TrustedCertificates;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that is turned on with the settings by which the key server sends mail. */
abstract class MailerCommand extends FolderCommand {
    enum Switch {
        ON,
        OFF
    }

    @Parameters(paramLabel = "on|off")
    Switch position;

    @Option(names = "--smtp", paramLabel = "HOST[:PORT]", description = "The server that sends the mail.")
    private @Nullable String smtp;

    @Option(names = "--from", paramLabel = "ADDRESS", description = "Its sender.")
    private @Nullable String from;

    @Option(
            names = "--security",
            paramLabel = "tls|starttls",
            description = "Default: starttls on ports 25 and 587, else tls.")
    private MailEndpoint.@Nullable Security security;

    @Option(names = "--no-tls", description = "For an SMTP server on this machine only.")
    private boolean plain;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "The login name. Default: no login, or with OAuth2 the sender.")
    private String user = "";

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description =
                    "Holds the login's password, or the OAuth2 client's secret. Default: PAIRMAIL_MAIL_PASSWORD, or a prompt.")
    private @Nullable Path passwordFile;

    @Option(
            names = "--oauth-client",
            paramLabel = "TENANT/ID",
            description = "Logs in as this Microsoft 365 application, with its client secret in place of a password.")
    private @Nullable String client;

    @Option(
            names = "--oauth-service",
            arity = "2",
            paramLabel = "TOKEN-URL SCOPE",
            hideParamSyntax = true,
            description = "For another provider that takes client credentials. --oauth-client is then the id alone.")
    private List<String> service = new ArrayList<>();

    @Option(
            names = "--google-credentials",
            paramLabel = "FILE",
            description = "Logs in at Google with this JSON file of a signed-in user or of a service account.")
    private @Nullable Path googleFile;

    @Option(names = "--ca", paramLabel = "FILE", description = "A CA certificate to trust instead of the system's.")
    private @Nullable Path authority;

    @Mixin
    KdcPassphrase passphrase;

    final CodeMailer mailer() throws IOException {
        requireUsage(smtp != null && from != null, "on needs --smtp and --from");
        MailEndpoint server = MailEndpoint.smtp(requireNonNull(smtp), Optional.ofNullable(security));
        String sender = Address.parse(requireNonNull(from)).toString();
        Optional<MailerGrant> grant = grant();
        return new CodeMailer(
                server,
                plain,
                sender,
                user.isEmpty() && grant.isPresent() ? sender : user,
                user.isEmpty() || grant.isPresent() ? "" : secret("mail password"),
                authority == null ? "" : TrustedCertificates.read(authority),
                grant.orElse(null));
    }

    private Optional<MailerGrant> grant() throws IOException {
        requireUsage(client == null || googleFile == null, "give either --oauth-client or --google-credentials");
        requireUsage(client != null || service.isEmpty(), "--oauth-service needs --oauth-client");
        requireUsage(client == null || !client.isBlank(), "--oauth-client is empty");
        if (googleFile != null) {
            try (InputStream in = Files.newInputStream(googleFile)) {
                return Optional.of(MailerGrant.ofGoogle(in));
            }
        }
        if (client == null) {
            return Optional.empty();
        }
        String secret = secret("client secret").strip();
        requireUsage(!secret.isEmpty(), "the client secret is empty");
        return Optional.of(
                service.isEmpty()
                        ? MailerGrant.ofMicrosoft(client, secret)
                        : MailerGrant.ofClient(TokenEndpoint.url(service.get(0)), service.get(1), client, secret));
    }

    private String secret(String what) throws IOException {
        return new String(new PassphraseSource(what, passwordFile, "--password-file", "PAIRMAIL_MAIL_PASSWORD").read());
    }
}

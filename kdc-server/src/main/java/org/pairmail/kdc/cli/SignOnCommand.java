package org.pairmail.kdc.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.kdc.SignOnSetup;
import org.pairmail.kdc.signon.Provider;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.signon.SignOnSettings.Client;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.PassphraseSource;
import org.pairmail.support.TrustedCertificates;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sign-on",
        description = "Lets people enrol by signing in at your OpenID Connect provider.",
        subcommands = {
            SignOnCommand.On.class,
            SignOnCommand.Status.class,
            SignOnCommand.Link.class,
            SignOnCommand.Rebind.class,
            SignOnCommand.Off.class
        })
final class SignOnCommand {
    private SignOnCommand() {}

    @Command(name = "on", description = "Turns sign-on on, in place of any earlier settings.")
    static final class On extends FolderCommand {
        @Option(
                names = "--issuer",
                paramLabel = "URL",
                description = "The issuer at Okta, Keycloak or another provider.")
        private @Nullable String issuer;

        @Option(names = "--entra", paramLabel = "TENANT-ID", description = "For Microsoft Entra ID, your Directory ID.")
        private @Nullable String tenant;

        @Option(
                names = "--google",
                split = ",",
                paramLabel = "DOMAIN",
                description = "For Google, your Workspace's domains.")
        private List<String> domains = new ArrayList<>();

        @Option(
                names = "--client",
                required = true,
                paramLabel = "ID",
                description = "The client with which people enrol.")
        private String client = "";

        @Option(
                names = "--secret-file",
                paramLabel = "FILE",
                description = "Holds its secret. Default: PAIRMAIL_CLIENT_SECRET, or none.")
        private @Nullable Path secretFile;

        @Option(
                names = "--redirect-port",
                split = ",",
                paramLabel = "PORT",
                description =
                        "For a provider that takes only registered ports on the device, as Okta does. Default: any.")
        private List<Integer> ports = new ArrayList<>();

        @Option(
                names = "--console-client",
                paramLabel = "ID",
                description = "The client with which administrators sign in to the console. Default: they cannot.")
        private @Nullable String consoleClient;

        @Option(
                names = "--console-secret-file",
                paramLabel = "FILE",
                description = "Holds its secret. Default: PAIRMAIL_CONSOLE_SECRET, or none.")
        private @Nullable Path consoleSecretFile;

        @Option(names = "--ca", paramLabel = "FILE", description = "A CA certificate to trust instead of the system's.")
        private @Nullable Path authority;

        @Mixin
        private KdcPassphrase passphrase;

        @Override
        void run() throws IOException {
            requireUsage(
                    consoleClient != null || consoleSecretFile == null, "--console-secret-file needs --console-client");
            SignOnSetup.Registration registration = new SignOnSetup.Registration(
                    provider(),
                    new Client(client, secret(secretFile, "--secret-file", "PAIRMAIL_CLIENT_SECRET")),
                    consoleClient == null
                            ? Optional.empty()
                            : Optional.of(new Client(
                                    consoleClient,
                                    secret(consoleSecretFile, "--console-secret-file", "PAIRMAIL_CONSOLE_SECRET"))),
                    ports);
            administration()
                    .signOn()
                    .turnOn(
                            registration,
                            registration.hasSecret() ? Optional.of(passphrase.unlock(kdc())) : Optional.empty());
            show(this);
        }

        private Provider provider() throws IOException {
            requireUsage(tenant == null || domains.isEmpty(), "give either --entra or --google");
            String authorities = authority == null ? "" : TrustedCertificates.read(authority);
            Optional<String> url = Optional.ofNullable(issuer);
            if (tenant != null) {
                return Provider.entra(tenant, url, authorities);
            }
            if (!domains.isEmpty()) {
                return Provider.google(domains, url, authorities);
            }
            requireUsage(url.isPresent(), "give --issuer, --entra or --google");
            return Provider.other(url.orElseThrow(), authorities);
        }

        private static String secret(@Nullable Path file, String option, String variable) throws IOException {
            return new PassphraseSource("client secret", file, option, variable)
                    .given()
                    .map(String::new)
                    .orElse("");
        }
    }

    @Command(name = "status", description = "Shows the settings, the redirect URI to register, and who waits for you.")
    static final class Status extends FolderCommand {
        @Override
        void run() throws IOException {
            show(this);
        }
    }

    @Command(name = "link", description = "Prints the link with which anyone in the organisation can enrol.")
    static final class Link extends FolderCommand {
        @Override
        void run() throws IOException {
            SignOnSetup.State state = administration().signOn().state();
            if (state.settings().isEmpty()) {
                throw new Failure(ErrorCode.NO_SELF_SERVICE, "sign-on is off; see: pairmail kdc sign-on on --help");
            }
            print(state.link().toLine(), object().put("link", state.link().toLine()));
        }
    }

    @Command(
            name = "rebind",
            description = "Gives an address, with all its mail, to the next account that signs in with it.")
    static final class Rebind extends FolderCommand {
        @Parameters(
                arity = "1..*",
                paramLabel = "ADDRESS",
                description = "As the provider has it, which may be an alias here.")
        private List<String> typed = new ArrayList<>();

        @Override
        void run() throws IOException {
            List<Address> addresses = addresses(typed);
            administration().signOn().rebind(addresses);
            for (Address address : addresses) {
                print(
                        "The next account that signs in as " + address + " within 7 days gets all that person's mail.",
                        object().put("address", address.toString()));
            }
            err().println("That is for the same person. For a new one, retire the address and invite them instead.");
            noteThreshold("each holder binds for itself, and a new device needs");
        }
    }

    @Command(name = "off", description = "Turns sign-on off, for the console too. Devices stay enrolled.")
    static final class Off extends FolderCommand {
        @Override
        void run() throws IOException {
            administration().signOn().turnOff();
            print("Sign-on is off. Devices stay enrolled.", object().put("on", false));
        }
    }

    private static void show(FolderCommand command) throws IOException {
        SignOnSetup setup = command.administration().signOn();
        SignOnSetup.State state = setup.state();
        List<String> lines = new ArrayList<>();
        ObjectNode fields = FolderCommand.object().put("on", state.settings().isPresent());
        if (state.settings().isPresent()) {
            SignOnSettings settings = state.settings().get();
            Optional<String> console = Optional.ofNullable(settings.console()).map(Client::id);
            String warning = setup.warning(settings.provider());
            command.err().println("Warning: " + warning);
            lines.add("Sign-on is on, by " + settings.provider().issuer() + " as the client "
                    + settings.devices().id() + ".");
            console.ifPresent(id -> lines.add("Administrators can sign in to the console, by the client " + id + "."));
            lines.add("The link for everyone: " + state.link().toLine());
            fields.put("issuer", settings.provider().issuer())
                    .put("client", settings.devices().id())
                    .put("consoleClient", console.orElse(null))
                    .put("link", state.link().toLine())
                    .put("warning", warning);
        } else {
            lines.add("Sign-on is off.");
        }
        state.redirects().forEach(uri -> lines.add("Redirect URI to register: " + uri));
        state.open().forEach(address -> lines.add("Open for the next account: " + address));
        state.closed().forEach(address -> lines.add("Closed by a revocation, until kdc sign-on rebind: " + address));
        fields.set("redirectUris", FolderCommand.tree(state.redirects()));
        fields.set("open", FolderCommand.tree(state.open()));
        fields.set("closed", FolderCommand.tree(state.closed()));
        command.print(String.join(System.lineSeparator(), lines), fields);
    }
}

package org.pairmail.kdc.console.signon;

import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.kdc.SignOnSetup;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.signon.Provider;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.signon.SignOnSettings.Client;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Shows how single sign-on stands, and lets an owner change that. */
public final class SignOnPages {
    private static final String PAGE = "/sign-on";
    private static final String SET_UP = PAGE + "/set-up";
    private static final String REBIND = PAGE + "/rebind";
    private static final String OFF = PAGE + "/off";
    private static final int MAX_LISTED = 50;

    private SignOnPages() {}

    public static void addTo(Pages pages) {
        ProviderSignIn.addTo(pages);
        pages.get(Pages.Heading.SERVER, "Sign-on", PAGE, Permission.READ, SignOnPages::show);
        pages.get(SET_UP, Permission.MANAGE, SignOnPages::setUp);
        pages.post(SET_UP, Permission.MANAGE, SignOnPages::turnOn);
        pages.post(REBIND, Permission.MANAGE, SignOnPages::rebind);
        pages.post(OFF, Permission.MANAGE, SignOnPages::turnOff);
    }

    private static Response show(Request request) throws IOException {
        SignOnSetup setup = request.administration().signOn();
        SignOnSetup.State state = setup.state(MAX_LISTED + 1);
        boolean owner = request.may(Permission.MANAGE);
        DomContent lead =
                Html.lead("People type their address in the app, sign in with their browser, and need no invitation.");
        if (state.settings().isEmpty()) {
            return request.page(
                    "Sign-on",
                    lead,
                    Html.card(
                            "Sign-on is off",
                            p(
                                    "It works with Microsoft Entra ID, Google, Okta, Keycloak and other OpenID Connect providers."),
                            owner ? Html.actions(Html.primaryLink("Set up sign-on", SET_UP)) : each()));
        }
        SignOnSettings settings = state.settings().get();
        return request.page(
                "Sign-on",
                lead,
                Html.notice(Html.Tone.WARNING, setup.warning(settings.provider())),
                Html.card(
                        "Provider",
                        Html.facts(
                                Html.fact("Issuer", settings.provider().issuer()),
                                Html.fact(
                                        "Client for devices", settings.devices().id()),
                                Html.fact(
                                        "Client for the console",
                                        consoleOf(settings).map(Client::id).orElse("None"))),
                        owner
                                ? Html.actions(
                                        Html.linkButton("Change", SET_UP),
                                        request.form(OFF).danger("Turn off"))
                                : each()),
                Html.card(
                        "The link for everyone",
                        p(
                                "It holds no secret. People need it only if the app cannot find this key server by their address."),
                        Html.copyable(state.link().toLine())),
                rebinding(request, state));
    }

    private static Optional<Client> consoleOf(SignOnSettings settings) {
        return Optional.ofNullable(settings.console());
    }

    private static DomContent rebinding(Request request, SignOnSetup.State state) {
        List<List<DomContent>> rows = Stream.concat(
                        state.open().stream().map(address -> row(address, Html.Tone.INFO, "Open for the next account")),
                        state.closed().stream()
                                .map(address -> row(address, Html.Tone.NEUTRAL, "Closed by a revocation")))
                .limit(MAX_LISTED)
                .toList();
        int more = state.open().size() + state.closed().size() - rows.size();
        return Html.card(
                "Rebind an address",
                p(
                        "An address needs this if it enrolled by invitation, has had a device revoked, or has a new account at the provider."),
                rows.isEmpty()
                        ? each()
                        : Html.rows("Open and closed addresses", List.of("Address", "State"), rows, row -> row, ""),
                more > 0 ? p("There are more, which kdc sign-on status lists.") : each(),
                request.may(Permission.MANAGE)
                        ? request.form(REBIND)
                                .text("address", "Address, as the provider has it", "")
                                .required()
                                .plain("Rebind")
                        : each());
    }

    private static List<DomContent> row(String address, Html.Tone tone, String state) {
        return List.of(text(address), Html.badge(tone, state));
    }

    private static Response setUp(Request request) throws IOException {
        SignOnSetup.State state = request.administration().signOn().state(0);
        Optional<SignOnSettings> now = state.settings();
        Optional<Provider> provider = now.map(SignOnSettings::provider);
        return request.page(
                "Set up sign-on",
                Html.card(
                        "1. Register Pairmail at your provider",
                        p("Add a desktop or native client for devices, with this redirect URI:"),
                        each(state.redirects(), uri -> Html.copyable(uri)),
                        p("For administrators to sign in here too, add a web client with this one:"),
                        Html.copyable(ProviderSignIn.redirect(request).toString())),
                Html.card(
                        "2. Enter what it gave you",
                        request.form(SET_UP)
                                .radios(
                                        "kind",
                                        "Provider",
                                        List.of(
                                                new Form.Choice(Provider.Kind.ENTRA.name(), "Microsoft Entra ID"),
                                                new Form.Choice(Provider.Kind.GOOGLE.name(), "Google Workspace"),
                                                new Form.Choice(
                                                        Provider.Kind.OTHER.name(), "Okta, Keycloak or another")),
                                        provider.map(Provider::kind)
                                                .orElse(Provider.Kind.OTHER)
                                                .name())
                                .text(
                                        "where",
                                        "Tenant, domains or issuer",
                                        provider.map(SignOnPages::whereOf).orElse(""))
                                .hint(
                                        "For Entra ID the Directory ID, for Google your domains, and otherwise the issuer's URL.")
                                .required()
                                .text(
                                        "client",
                                        "Client ID for devices",
                                        now.map(set -> set.devices().id()).orElse(""))
                                .required()
                                .password("secret", "Secret of the devices' client, if it has one")
                                .text(
                                        "ports",
                                        "Ports on the device",
                                        now.map(SignOnPages::portsOf).orElse(""))
                                .hint(
                                        "Only for Okta and the like. Register the redirect URI with each port after 127.0.0.1.")
                                .text(
                                        "console",
                                        "Client ID for the console",
                                        now.flatMap(SignOnPages::consoleOf)
                                                .map(Client::id)
                                                .orElse(""))
                                .hint("Leave it empty to keep the provider out of the console.")
                                .password("consoleSecret", "Secret of the console's client, if it has one")
                                .add(Html.notice(Html.Tone.WARNING, SignOnSetup.WARNING))
                                .cancel(PAGE)
                                .submit("Turn on")));
    }

    private static String whereOf(Provider provider) {
        return provider.kind() == Provider.Kind.OTHER ? provider.issuer() : String.join(", ", provider.tenants());
    }

    private static String portsOf(SignOnSettings settings) {
        return settings.ports().stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    private static Response turnOn(Request request) throws IOException {
        request.requireRecentSignIn();
        SignOnSetup setup = request.administration().signOn();
        Optional<SignOnSettings> before = setup.state(0).settings();
        List<Integer> ports = new ArrayList<>();
        for (String port : wordsIn(request.field("ports"))) {
            if (!port.matches("[0-9]{1,5}")) {
                throw new Failure(ErrorCode.BAD_SETTING, "write the ports as numbers, with commas between them");
            }
            ports.add(Integer.valueOf(port));
        }
        setup.turnOn(
                new SignOnSetup.Registration(
                        providerIn(request, before.map(SignOnSettings::provider)),
                        clientIn(request, "client", "secret", before.map(SignOnSettings::devices)),
                        request.field("console").isEmpty()
                                ? Optional.empty()
                                : Optional.of(clientIn(
                                        request, "console", "consoleSecret", before.flatMap(SignOnPages::consoleOf))),
                        ports),
                Optional.of(request.site.secrets()));
        return request.done(PAGE, "Sign-on is on.");
    }

    /** One that is left as it was keeps what only the command can set: its CA, and its national cloud. */
    private static Provider providerIn(Request request, Optional<Provider> before) throws Failure {
        String kind = request.field("kind");
        String where = request.field("where");
        if (before.isPresent()
                && before.get().kind().name().equals(kind)
                && whereOf(before.get()).equals(where)) {
            return before.get();
        }
        if (kind.equals(Provider.Kind.ENTRA.name())) {
            return Provider.entra(where, Optional.empty(), "");
        }
        return kind.equals(Provider.Kind.GOOGLE.name())
                ? Provider.google(wordsIn(where), Optional.empty(), "")
                : Provider.other(where, "");
    }

    /** A stored secret is never carried over, since it could then be sent to another issuer. */
    private static Client clientIn(Request request, String id, String secret, Optional<Client> before) throws Failure {
        Client client = new Client(request.field(id), request.field(secret));
        if (client.secret().isEmpty()
                && before.filter(old ->
                                old.id().equals(client.id()) && !old.secret().isEmpty())
                        .isPresent()) {
            throw new Failure(ErrorCode.BAD_SETTING, "the client " + client.id() + " has a secret; type it again");
        }
        return client;
    }

    private static List<String> wordsIn(String typed) {
        return Stream.of(typed.split("[\\s,;]+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static Response rebind(Request request) throws IOException {
        Address address = request.address("address");
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Rebind " + address + "?",
                    "Rebind",
                    Html.bullets(List.of(
                            "The next account that signs in with this address within 7 days gets all of that person's mail.",
                            "The person's devices stay enrolled, and are told of the new one.",
                            "If the address has passed to someone new, retire it and invite them instead.")));
        }
        request.requireRecentSignIn();
        request.administration().signOn().rebind(List.of(address));
        return request.done(PAGE, address + " is open for the next account that signs in with it.");
    }

    private static Response turnOff(Request request) throws IOException {
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Turn sign-on off?",
                    "Turn off",
                    Html.bullets(List.of(
                            "Devices stay enrolled. New ones need an invitation.",
                            "Administrators need a passkey or a link to get into the console.")));
        }
        request.administration().signOn().turnOff();
        return request.done(PAGE, "Sign-on is off.");
    }
}

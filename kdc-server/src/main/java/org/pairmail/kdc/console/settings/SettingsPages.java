package org.pairmail.kdc.console.settings;

import static j2html.TagCreator.code;
import static j2html.TagCreator.each;

import j2html.tags.DomContent;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Realm;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Form.Choice;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Html.Fact;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.Limit;
import org.pairmail.kdc.store.Settings;
import org.pairmail.protocol.GatewayLink;
import org.pairmail.protocol.MailServers;
import org.pairmail.protocol.ServerUrl;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.MailEndpoint;

/** What {@code kdc configure} shows and changes. */
public final class SettingsPages {
    private static final String PATH = "/settings";
    private static final int MAX_LENGTH = 1000;

    private record Current(
            String url,
            boolean directory,
            Optional<MailServers> servers,
            Map<String, String> clients,
            String gateway,
            Map<Limit, Integer> limits) {}

    private SettingsPages() {}

    public static void addTo(Pages pages, Kdc kdc) {
        pages.get(Pages.Heading.SERVER, "Settings", PATH, Permission.READ, SettingsPages::page);
        pages.post(PATH + "/url", Permission.MANAGE, SettingsPages::saveUrl);
        pages.post(PATH + "/devices", Permission.MANAGE, SettingsPages::saveForDevices);
        pages.post(PATH + "/limits", Permission.MANAGE, SettingsPages::saveLimits);
        MailPages.addTo(pages);
        ScimPages.addTo(pages);
        if (kdc.isHolder()) {
            HolderPages.addTo(pages);
        }
    }

    private static Current current(Request request) throws IOException {
        String url = request.kdc.url().toString();
        return request.kdc.database.read(transaction -> {
            Settings settings = transaction.settings;
            return new Current(
                    url,
                    settings.offersDirectory(),
                    settings.get(Settings.Name.MAIL_SERVERS).flatMap(MailServers::parse),
                    settings.oauthClients(),
                    settings.get(Settings.Name.GATEWAY).orElse(""),
                    Stream.of(Limit.values()).collect(Collectors.toMap(limit -> limit, limit -> limit.in(settings))));
        });
    }

    private static Response page(Request request) throws IOException {
        Current now = current(request);
        Realm realm = request.kdc.realm();
        boolean owner = request.may(Permission.MANAGE);
        return request.page(
                "Settings",
                Html.lead("They hold for all servers that share this database."
                        + (request.kdc.isHolder() ? " Each holder has its own." : "")),
                Html.card(
                        "Realm",
                        Html.facts(
                                Html.fact("Domains", String.join(", ", realm.domains())),
                                Html.fact(
                                        "Keys change",
                                        realm.periodDays() == 0
                                                ? "Never"
                                                : "Every " + Html.count(realm.periodDays(), "day", "days")),
                                Html.fact("Realm’s id", code(realm.id())),
                                Html.fact("TLS key’s pin", code(request.kdc.tlsPin())),
                                Html.fact("URL", now.url)),
                        owner && !request.kdc.isHolder()
                                ? request.form(PATH + "/url")
                                        .text("url", "Where members reach the key server", now.url)
                                        .required()
                                        .hint("New invitations hold it. A new host name needs a restart.")
                                        .plain("Save the URL")
                                : each()),
                Html.columns(
                        Html.card("For members’ devices", owner ? devicesForm(request, now) : devicesFacts(now)),
                        Html.card("Rate limits", owner ? limitsForm(request, now) : limitsFacts(now))));
    }

    private static DomContent devicesFacts(Current now) {
        return Html.facts(
                Html.fact("Directory", now.directory ? "On" : "Off"),
                Html.fact(
                        "Mail servers",
                        now.servers
                                .map(both -> both.imap() + ", " + both.smtp())
                                .orElse("None")),
                Html.fact(
                        "Google client",
                        now.clients.getOrDefault("google", "None").split(" ", 2)[0]),
                Html.fact("Microsoft client", now.clients.getOrDefault("microsoft", "None")),
                Html.fact("Gateway", now.gateway.isEmpty() ? "None" : now.gateway));
    }

    private static DomContent devicesForm(Request request, Current now) {
        List<Choice> securities = List.of(
                new Choice("", "As usual for the port"), new Choice("TLS", "TLS"), new Choice("STARTTLS", "STARTTLS"));
        return request.form(PATH + "/devices")
                .checkbox("directory", "Members get the directory of names, addresses and groups", now.directory)
                .text(
                        "imap",
                        "IMAP server",
                        now.servers.map(both -> both.imap().toString()).orElse(""))
                .hint("As host or host:port. With both servers given, new devices need not look for them.")
                .list(
                        "imap-security",
                        "IMAP server’s security",
                        securities,
                        now.servers.map(both -> both.imap().security().name()).orElse(""))
                .text(
                        "smtp",
                        "SMTP server",
                        now.servers.map(both -> both.smtp().toString()).orElse(""))
                .list(
                        "smtp-security",
                        "SMTP server’s security",
                        securities,
                        now.servers.map(both -> both.smtp().security().name()).orElse(""))
                .checkbox(
                        "localpart",
                        "Members log in with what stands before the @",
                        now.servers
                                .filter(both -> both.loginName() == MailServers.LoginName.LOCALPART)
                                .isPresent())
                .text(
                        "google",
                        "Google OAuth2 client",
                        now.clients.getOrDefault("google", "").replace(' ', ','))
                .hint("As id,secret. Google does not count a desktop client’s secret as one.")
                .text("microsoft", "Microsoft OAuth2 client", now.clients.getOrDefault("microsoft", ""))
                .hint("As id or tenant/id.")
                .text("gateway", "Gateway’s link", now.gateway)
                .hint("With one, members are offered keyword search.")
                .plain("Save for devices");
    }

    private static String labelOf(Limit limit) {
        return switch (limit) {
            case SOURCE -> "Requests a minute from one network address";
            case STRANGER -> "Of those, without a credential";
            case ADDRESS -> "Requests a minute from one person’s devices";
            case CODE -> "Mailed codes an hour for one address";
        };
    }

    private static DomContent limitsFacts(Current now) {
        return Html.facts(new TreeMap<>(now.limits)
                .entrySet().stream()
                        .map(limit -> Html.fact(labelOf(limit.getKey()), Html.count(limit.getValue())))
                        .toArray(Fact[]::new));
    }

    private static DomContent limitsForm(Request request, Current now) {
        Form form = request.form(PATH + "/limits");
        new TreeMap<>(now.limits)
                .forEach((limit, count) -> form.typed("number", limit.label(), labelOf(limit), count.toString()));
        return form.plain("Save the limits");
    }

    private static Response saveUrl(Request request) throws IOException {
        if (request.kdc.isHolder()) {
            throw new Failure(ErrorCode.SPLIT_REALM, "a holder's URL is in the roster, and changes only by a refresh");
        }
        URI url = ServerUrl.parse(word(request, "url", "the URL"));
        request.requireRecentSignIn();
        request.administration().setPublicUrl(url);
        return request.done(PATH, "New invitations hold " + url + ".");
    }

    /** All fields are read before any is saved, and only what has changed is logged. */
    private static Response saveForDevices(Request request) throws IOException {
        Optional<MailServers> servers = mailServers(request);
        String google = word(request, "google", "the Google client").replace(',', ' ');
        String microsoft = word(request, "microsoft", "the Microsoft client");
        String link = word(request, "gateway", "the gateway's link");
        Optional<GatewayLink> gateway = link.isEmpty() ? Optional.empty() : Optional.of(GatewayLink.parse(link));
        // New devices send their mail passwords to these servers.
        request.requireRecentSignIn();
        Current now = current(request);
        Administration administration = request.administration();
        if (request.isChecked("directory") != now.directory) {
            administration.directory().setOffered(!now.directory);
        }
        if (!servers.equals(now.servers)) {
            administration.setMailServers(servers);
        }
        if (!google.equals(now.clients.getOrDefault("google", ""))) {
            administration.setOAuthClient(Settings.Name.GOOGLE_CLIENT, google);
        }
        if (!microsoft.equals(now.clients.getOrDefault("microsoft", ""))) {
            administration.setOAuthClient(Settings.Name.MICROSOFT_CLIENT, microsoft);
        }
        if (!gateway.map(GatewayLink::toString).orElse("").equals(now.gateway)) {
            administration.setGateway(gateway);
        }
        return request.done(
                PATH,
                request.kdc.isHolder()
                        ? "Saved. Devices believe a setting once it is the same at "
                                + request.kdc.rosterAsHolder().threshold() + " holders."
                        : "Saved. Devices learn of it when they next ask the key server.");
    }

    private static Optional<MailServers> mailServers(Request request) throws Failure {
        if (request.field("imap").isEmpty() && request.field("smtp").isEmpty()) {
            return Optional.empty();
        }
        if (request.field("imap").isEmpty() || request.field("smtp").isEmpty()) {
            throw new Failure(ErrorCode.BAD_SERVER, "give both the IMAP and the SMTP server, or neither");
        }
        return Optional.of(new MailServers(
                MailEndpoint.imap(typed(request, "imap", "the IMAP server"), security(request, "imap-security")),
                MailEndpoint.smtp(typed(request, "smtp", "the SMTP server"), security(request, "smtp-security")),
                request.isChecked("localpart") ? MailServers.LoginName.LOCALPART : MailServers.LoginName.ADDRESS));
    }

    static Optional<MailEndpoint.Security> security(Request request, String field) {
        return Stream.of(MailEndpoint.Security.values())
                .filter(security -> security.name().equals(request.field(field)))
                .findFirst();
    }

    static String typed(Request request, String field, String what) throws Failure {
        if (request.field(field).length() > MAX_LENGTH) {
            throw new Failure(ErrorCode.TOO_LARGE, what + " has more than " + MAX_LENGTH + " characters");
        }
        return request.field(field);
    }

    private static String word(Request request, String field, String what) throws Failure {
        String word = typed(request, field, what).replaceAll(" *, *", ",");
        if (!word.matches(field.equals("url") ? "\\S*" : "[!-~]*")) {
            throw new Failure(ErrorCode.BAD_SETTING, what + " has a space or another character that cannot be in it");
        }
        return word;
    }

    private static Response saveLimits(Request request) throws IOException {
        Map<Limit, Integer> changed = new TreeMap<>();
        for (Limit limit : Limit.values()) {
            changed.put(limit, (int) request.number(limit.label(), "each limit", 1, Limit.MAX));
        }
        changed.entrySet().removeAll(current(request).limits.entrySet());
        for (Map.Entry<Limit, Integer> limit : changed.entrySet()) {
            request.administration().setLimit(limit.getKey(), limit.getValue());
        }
        return request.done(PATH, "The limits are saved.");
    }
}

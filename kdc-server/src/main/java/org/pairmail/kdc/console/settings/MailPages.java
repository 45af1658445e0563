package org.pairmail.kdc.console.settings;

import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.pairmail.credentials.TokenEndpoint;
import org.pairmail.kdc.CodeMailer;
import org.pairmail.kdc.InvitationMailing;
import org.pairmail.kdc.MailSettings;
import org.pairmail.kdc.MailerGrant;
import org.pairmail.kdc.SelfService;
import org.pairmail.kdc.console.web.Advice;
import org.pairmail.kdc.console.web.Form.Choice;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Html.Tone;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.Settings;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.MailEndpoint;
import org.pairmail.support.TrustedCertificates;

/** How the key server sends mail, and self-service. */
final class MailPages {
    private static final String PATH = "/mail";

    private MailPages() {}

    static void addTo(Pages pages) {
        pages.get(Pages.Heading.SERVER, "Mail and self-service", PATH, Permission.READ, MailPages::page);
        pages.post(PATH + "/save", Permission.MANAGE, Advice.reworded(MailPages::save));
        pages.post(PATH + "/remove", Permission.MANAGE, MailPages::remove);
        pages.post(PATH + "/self-service/on", Permission.MANAGE, Advice.reworded(MailPages::turnOn));
        pages.post(PATH + "/self-service/off", Permission.MANAGE, MailPages::turnOff);
    }

    private static Response page(Request request) throws IOException {
        Optional<CodeMailer> mailer = MailSettings.of(request.kdc, request.site.secrets());
        Optional<Instant> end = request.kdc.database.read(SelfService::end);
        boolean owner = request.may(Permission.MANAGE);
        DomContent switching = end.isPresent()
                ? request.form(PATH + "/self-service/off").plain("Turn self-service off")
                : mailer.isEmpty()
                        ? p(Html.muted("It needs an SMTP server."))
                        : request.form(PATH + "/self-service/on")
                                .typed(
                                        "number",
                                        "days",
                                        "Days until it turns itself off",
                                        Integer.toString(Settings.SELF_SERVICE_DAYS))
                                .plain("Turn self-service on");
        return request.page(
                "Mail and self-service",
                Html.lead("With an SMTP server, the console can mail invitations. That does not turn self-service on."),
                Html.columns(
                        Html.card(
                                "Sending mail",
                                mailer.map(MailPages::facts).orElse(p("No SMTP server is set up.")),
                                Html.notice(Tone.WARNING, InvitationMailing.WARNING),
                                owner && mailer.isPresent() && end.isEmpty()
                                        ? request.form(PATH + "/remove").danger("Forget the SMTP server")
                                        : each()),
                        Html.card(
                                "Self-service",
                                p("People enrol their first device with a code that is mailed to them."),
                                end.<DomContent>map(time ->
                                                p(Html.badge(Tone.WARNING, "On"), text(" until "), Html.when(time)))
                                        .orElse(p(Html.badge(Tone.NEUTRAL, "Off"))),
                                owner ? switching : each())),
                owner
                        ? Html.card(
                                mailer.isPresent() ? "Change the SMTP server" : "Set up an SMTP server",
                                form(request, mailer))
                        : each());
    }

    private static DomContent facts(CodeMailer mailer) {
        return Html.facts(
                Html.fact(
                        "Server",
                        mailer.server()
                                + (mailer.plain()
                                        ? ", without TLS"
                                        : ", " + mailer.server().security())),
                Html.fact("Sender", mailer.from()),
                Html.fact(
                        "Login",
                        mailer.user().isEmpty()
                                ? "None"
                                : mailer.user() + (mailer.oauth() == null ? ", by password" : ", by OAuth2")),
                Html.fact(
                        "Trusts",
                        mailer.authorities().isEmpty() ? "The system’s authorities" : "An uploaded certificate"));
    }

    private static DomContent form(Request request, Optional<CodeMailer> now) {
        return request.form(PATH + "/save")
                .text(
                        "smtp",
                        "Server",
                        now.map(mailer -> mailer.server().toString()).orElse(""))
                .required()
                .hint("As host or host:port.")
                .list(
                        "security",
                        "Security",
                        List.of(
                                new Choice("", "As usual for the port"),
                                new Choice("TLS", "TLS"),
                                new Choice("STARTTLS", "STARTTLS"),
                                new Choice("none", "None, for a server on this machine")),
                        now.map(mailer -> mailer.plain()
                                        ? "none"
                                        : mailer.server().security().name())
                                .orElse(""))
                .text("from", "Sender", now.map(CodeMailer::from).orElse(""))
                .required()
                .text("user", "Login name", now.map(CodeMailer::user).orElse(""))
                .hint("Empty for no login, or with OAuth2 for the sender.")
                .password("password", "Password, or the OAuth2 client’s secret")
                .hint("Secrets and files are never shown, so give them again with each change.")
                .file("ca", "CA certificate to trust instead of the system’s", ".pem,.crt,.cer,.der")
                .folded(
                        "For OAuth2",
                        form -> form.text("client", "Client", "")
                                .hint(
                                        "For Microsoft 365, as tenant/id. For another provider the id alone, with the next two fields.")
                                .text("token-url", "Token URL", "")
                                .text("scope", "Scope", "")
                                .file(
                                        "google",
                                        "Or Google’s JSON file of a service account or a signed-in user",
                                        ".json"))
                .submit("Try and save");
    }

    private static Response save(Request request) throws IOException {
        request.requireRecentSignIn();
        MailEndpoint server = MailEndpoint.smtp(
                SettingsPages.typed(request, "smtp", "the server"), SettingsPages.security(request, "security"));
        String sender = request.address("from").toString();
        String user = SettingsPages.typed(request, "user", "the login name");
        String password = request.fields("password").stream().findFirst().orElse("");
        Optional<MailerGrant> grant = grant(request);
        if (grant.isEmpty() && user.isEmpty() != password.isEmpty()) {
            throw new Failure(ErrorCode.BAD_SETTING, "give both a login name and a password, or neither");
        }
        Optional<Request.Upload> authority = request.upload("ca");
        CodeMailer mailer = new CodeMailer(
                server,
                request.field("security").equals("none"),
                sender,
                user.isEmpty() && grant.isPresent() ? sender : user,
                grant.isPresent() ? "" : password,
                authority.isPresent()
                        ? TrustedCertificates.parse(authority.get().content(), "the CA's file")
                        : "",
                grant.orElse(null));
        request.administration().mailSettings().set(request.site.secrets(), mailer);
        return request.done(PATH, server + " takes mail from " + sender + ". The settings are saved.");
    }

    private static Optional<MailerGrant> grant(Request request) throws IOException {
        String client = SettingsPages.typed(request, "client", "the client");
        Optional<Request.Upload> google = request.upload("google");
        if (google.isPresent() && client.isEmpty()) {
            return Optional.of(
                    MailerGrant.ofGoogle(new ByteArrayInputStream(google.get().content())));
        }
        String token = request.field("token-url");
        if (client.isEmpty() && token.isEmpty()) {
            return Optional.empty();
        }
        String secret = request.field("password");
        if (google.isPresent() || client.isEmpty() || secret.isEmpty()) {
            throw new Failure(
                    ErrorCode.BAD_SETTING, "for OAuth2, give either a client with its secret, or Google's file");
        }
        return Optional.of(
                token.isEmpty()
                        ? MailerGrant.ofMicrosoft(client, secret)
                        : MailerGrant.ofClient(TokenEndpoint.url(token), request.field("scope"), client, secret));
    }

    private static Response remove(Request request) throws IOException {
        request.administration().mailSettings().remove();
        return request.done(PATH, "The key server sends no more mail.");
    }

    private static Response turnOn(Request request) throws IOException {
        long days = request.number("days", "the days", 1, 3650);
        CodeMailer mailer = MailSettings.of(request.kdc, request.site.secrets())
                .orElseThrow(() -> new Failure(ErrorCode.BAD_SETTING, "set up an SMTP server first"));
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Turn self-service on for " + Html.count(days, "day", "days") + "?",
                    "Turn it on",
                    p(warning(request)));
        }
        request.requireRecentSignIn();
        request.administration().turnSelfServiceOn(request.site.secrets(), mailer, Duration.ofDays(days));
        return request.done(
                PATH, "Self-service is on. People give the app their address and " + request.kdc.url() + ".");
    }

    private static String warning(Request request) throws IOException {
        if (!request.kdc.isHolder()) {
            return SelfService.WARNING;
        }
        long holders = request.administration().withdrawals().standings().stream()
                .filter(standing -> standing.own() || standing.selfService())
                .count();
        int threshold = request.kdc.rosterAsHolder().threshold();
        return "Whoever can read a newcomer’s mail, your mail provider included, then counts as " + holders + " of the "
                + threshold + " holders that a key takes"
                + (holders >= threshold ? ", and so can enrol as them alone and read all their encrypted mail." : ".");
    }

    private static Response turnOff(Request request) throws IOException {
        request.administration().turnSelfServiceOff();
        return request.done(PATH, "Self-service is off, and the codes that were sent are void.");
    }
}

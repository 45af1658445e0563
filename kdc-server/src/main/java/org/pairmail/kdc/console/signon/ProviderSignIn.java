package org.pairmail.kdc.console.signon;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.credentials.OAuthError;
import org.pairmail.kdc.ConsoleSessions;
import org.pairmail.kdc.RequestGuard;
import org.pairmail.kdc.SignInMethods;
import org.pairmail.kdc.SignOn;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.signon.Identity;
import org.pairmail.kdc.signon.SignOnRefused;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.store.ConsoleTokens;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** An administrator's way to the provider and back. With a session, it adds sign-on to that account. */
final class ProviderSignIn {
    private static final String START = "/sign-on/start";
    private static final String BACK = "/sign-on/back";
    private static final int VERIFIER_BYTES = 32;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private ProviderSignIn() {}

    static void addTo(Pages pages) {
        pages.openGet(START, ProviderSignIn::start);
        pages.openGet(BACK, ProviderSignIn::back);
    }

    static URI redirect(Request request) {
        return request.site.url().resolve(BACK);
    }

    private static SignOn signOn(Request request) {
        return new SignOn(request.kdc, request.site.secrets(), new RequestGuard(request.kdc));
    }

    /** A sign-in that was begun without a session must not end as an addition to one. */
    private static String cookieFor(Request request) {
        return request.session().isPresent() ? "add-sign-on" : "sign-on";
    }

    private static Response start(Request request) throws IOException {
        String verifier = Tokens.random(VERIFIER_BYTES);
        URI page = signOn(request).consolePage(redirect(request), verifier);
        Optional<ConsoleSessions.Session> session = request.session();
        if (session.isPresent()) {
            request.requireRecentSignIn();
            // Any site can link here, and no form may lead to the provider, so the link itself has the token.
            String token = Tokens.hash("add sign-on " + session.get().csrfToken());
            if (!Tokens.hash(request.field("token")).equals(Tokens.hash(token))) {
                return askBeforeAdding(request, token);
            }
        }
        if (!request.sessionPath().isEmpty()) {
            request.kdc.database.change(transaction -> transaction.consoleTokens.put(
                    SignOn.consoleState(verifier),
                    new ConsoleTokens.Token(
                            ConsoleTokens.Kind.SIGN_ON,
                            request.administrator().address(),
                            transaction.now,
                            transaction.now.plus(PATIENCE),
                            request.sessionPath())));
        }
        request.setCookie(cookieFor(request), verifier, PATIENCE);
        return Response.redirect(page.toString());
    }

    private static Response askBeforeAdding(Request request, String token) throws IOException {
        String issuer = request.kdc
                .database
                .read(SignOnSettings::in)
                .orElseThrow()
                .provider()
                .issuer();
        return request.page(
                "Add sign-on to your account?",
                Html.card(
                        "Provider",
                        Html.facts(
                                Html.fact("Issuer", issuer),
                                Html.fact(
                                        "Your address", request.administrator().address())),
                        Html.notice(
                                Html.Tone.WARNING,
                                "Whoever runs this provider, or can log in there as you, can then use the console as you."),
                        Html.actions(
                                Html.primaryLink("Go to the provider", Html.url(START, "token", token)),
                                Html.linkButton("Cancel", "/account"))));
    }

    /** The provider knows only one URL, to which the browser sends no cookie of a session that has a path of its own. */
    private static Optional<String> sessionPathFor(Request request) throws IOException {
        String state = request.field("state");
        if (request.kdc
                .database
                .read(transaction -> transaction.consoleTokens.find(ConsoleTokens.Kind.SIGN_ON, state))
                .isEmpty()) {
            return Optional.empty();
        }
        return request.kdc
                .database
                .write(transaction -> transaction.consoleTokens.take(ConsoleTokens.Kind.SIGN_ON, state))
                .map(ConsoleTokens.Token::data);
    }

    private static Response back(Request request) throws IOException {
        Optional<String> sessionPath = sessionPathFor(request);
        if (sessionPath.isPresent()) {
            return Response.redirect(Html.url(
                    sessionPath.get() + BACK,
                    Stream.of("state", "code", "error", "error_description")
                            .flatMap(name -> Stream.of(name, request.field(name)))
                            .toArray(String[]::new)));
        }
        String verifier = request.cookie(cookieFor(request));
        if (!verifier.matches("[0-9a-f]{64}") || !SignOn.consoleState(verifier).equals(request.field("state"))) {
            throw new Failure(
                    ErrorCode.REFUSED, "this sign-in was not begun in this browser, or took too long; start again");
        }
        request.setCookie(cookieFor(request), "", Duration.ZERO);
        if (request.field("code").isEmpty()) {
            throw new Failure(
                    ErrorCode.REFUSED,
                    "the provider refused the sign-in ("
                            + OAuthError.of(request.field("error"), request.field("error_description"), List.of())
                            + ")");
        }
        Identity identity;
        try {
            identity = signOn(request)
                    .identifyAtConsole(request.source, redirect(request), request.field("code"), verifier);
        } catch (SignOnRefused refused) {
            throw new Failure(
                    ErrorCode.REFUSED, String.valueOf(refused.refusal.failure().getMessage()), refused);
        }
        SignInMethods methods = new SignInMethods(request.kdc, request.source);
        if (request.session().isPresent()) {
            methods.addSignOn(request.session().get(), identity.address(), identity.subject());
            return request.done("/account", "You can now sign in by sign-on.");
        }
        request.signIn(methods.signOn(identity.address(), identity.subject()));
        return Response.redirect("/");
    }
}

package org.pairmail.kdc.console.accounts;

import static j2html.TagCreator.each;
import static j2html.TagCreator.p;

import java.io.IOException;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.ConsoleSessions;
import org.pairmail.kdc.SignInMethods;
import org.pairmail.kdc.console.web.Dispatcher;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.store.AdministratorRow;

/** The ways in and out. */
public final class SignInPages {
    static final String SIGN_ON = "/sign-on/start";

    private static final String OPTIONS = Dispatcher.SIGN_IN + "/challenge";

    private SignInPages() {}

    public static void addTo(Pages pages) {
        pages.openGet(Dispatcher.SIGN_IN, SignInPages::signIn);
        pages.openPost(OPTIONS, Passkeys::requestOptions);
        pages.openPost(Dispatcher.SIGN_IN, request -> {
            request.signIn(new ConsoleSessions(request.kdc)
                    .signIn(request.source, "by passkey", transaction -> Passkeys.check(request, transaction)));
            return Response.redirect("/");
        });
        pages.openGet(Administrators.LINK_PATH, SignInPages::welcome);
        pages.openPost(Administrators.LINK_PATH, request -> {
            request.signIn(new SignInMethods(request.kdc, request.source).useLink(request.field("token")));
            return Response.redirect(AccountPage.PATH);
        });
        pages.post("/sign-out", Permission.READ, request -> {
            request.signOut();
            return Response.redirect(Dispatcher.SIGN_IN);
        });
    }

    private static Response signIn(Request request) throws IOException {
        return request.entrance(
                "Sign in",
                Html.lead("The console of the key server for "
                        + String.join(", ", request.kdc.realm().domains()) + "."),
                request.isChecked("ended")
                        ? Html.notice(Html.Tone.WARNING, "Your session has ended, so nothing was changed.")
                        : each(),
                Passkeys.submit(request.form(Dispatcher.SIGN_IN), OPTIONS, "Sign in with a passkey"),
                request.kdc.database.read(SignOnSettings::offersConsole)
                        ? Html.actions(Html.linkButton("Use single sign-on", SIGN_ON))
                        : each(),
                p("No passkey yet, or lost it? Ask an owner for a one-time link.")
                        .withClass("hint"));
    }

    /** A mail filter may fetch the link, so only the button uses it up. */
    private static Response welcome(Request request) throws IOException {
        AdministratorRow account = new SignInMethods(request.kdc, request.source).ownerOfLink(request.field("token"));
        boolean used = !account.subject().isEmpty()
                || !request.kdc
                        .database
                        .read(transaction -> transaction.administrators.passkeysOf(account.address()))
                        .isEmpty();
        return request.entrance(
                "Welcome",
                Html.lead("This link signs you in once. Then add a passkey, to get in next time."),
                Html.facts(Html.fact("Account", account.address()), Html.fact("Role", account.role().title)),
                used
                        ? Html.notice(
                                Html.Tone.WARNING,
                                "Signing in by this link removes the account's passkeys and its sign-on.")
                        : each(),
                request.form(Administrators.LINK_PATH)
                        .hidden("token", request.field("token"))
                        .submit("Sign in"));
    }
}

package org.pairmail.kdc.console.accounts;

import java.io.IOException;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.SignInMethods;
import org.pairmail.kdc.console.web.Dispatcher;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.AdministratorRow;

/** The ways in and out. */
public final class SignInPages {
    private SignInPages() {}

    public static void addTo(Pages pages) {
        pages.get(Pages.Heading.TOP, "Overview", "/", Permission.READ, request -> request.page("Overview"));
        pages.openGet(Administrators.LINK_PATH, SignInPages::welcome);
        pages.openPost(Administrators.LINK_PATH, request -> {
            request.signIn(new SignInMethods(request.kdc, request.source).useLink(request.field("token")));
            return Response.redirect("/account");
        });
        pages.post("/sign-out", Permission.READ, request -> {
            request.signOut();
            return Response.redirect(Dispatcher.SIGN_IN);
        });
    }

    /** A mail filter may fetch the link, so only the button uses it up. */
    private static Response welcome(Request request) throws IOException {
        AdministratorRow account = new SignInMethods(request.kdc, request.source).ownerOfLink(request.field("token"));
        return request.page(
                "Welcome",
                Html.facts(Html.fact("Account", account.address()), Html.fact("Role", account.role().title)),
                request.form(Administrators.LINK_PATH)
                        .hidden("token", request.field("token"))
                        .submit("Sign in"));
    }
}

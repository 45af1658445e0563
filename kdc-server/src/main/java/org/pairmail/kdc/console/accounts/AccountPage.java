package org.pairmail.kdc.console.accounts;

import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.util.List;
import org.pairmail.kdc.SignInMethods;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AdministratorRows;

/** An administrator's own account, and the ways into it. */
public final class AccountPage {
    static final String PATH = "/account";

    private static final String PASSKEYS = PATH + "/passkeys";
    private static final String OPTIONS = PASSKEYS + "/challenge";
    private static final String REMOVE_PASSKEY = PASSKEYS + "/remove";
    private static final String REMOVE_SIGN_ON = PATH + "/sign-on/remove";

    private AccountPage() {}

    public static void addTo(Pages pages) {
        pages.get(PATH, Permission.READ, AccountPage::show);
        pages.post(OPTIONS, Permission.READ, Passkeys::creationOptions);
        pages.post(PASSKEYS, Permission.READ, request -> {
            Passkeys.add(request);
            return request.done(PATH, "The passkey is added. Use it the next time you sign in.");
        });
        pages.post(REMOVE_PASSKEY, Permission.READ, AccountPage::removePasskey);
        pages.post(REMOVE_SIGN_ON, Permission.READ, request -> {
            new SignInMethods(request.kdc, request.source)
                    .removeSignOn(request.session().orElseThrow());
            return request.done(PATH, "Single sign-on no longer opens your account.");
        });
    }

    private static Response show(Request request) throws IOException {
        AdministratorRow account = request.administrator();
        List<AdministratorRows.Passkey> keys = passkeysOf(request);
        boolean offered = request.kdc.database.read(SignOnSettings::offersConsole);
        boolean signsOn = offered && !(account.isOwner() && account.subject().isEmpty());
        return request.page(
                "Your account",
                Html.lead(account.address() + " \u00b7 " + account.role().title + ". "
                        + AdministratorPages.describe(account.role())),
                keys.isEmpty() && !signsOn
                        ? Html.notice(
                                Html.Tone.WARNING,
                                "Add a passkey now. Without one, you will need a new link when this session ends.")
                        : each(),
                Html.card(
                        "Passkeys",
                        Html.rows(
                                "Your passkeys",
                                List.of("Name", "Added", "Last used", ""),
                                keys,
                                key -> List.of(
                                        text(key.name()),
                                        Html.when(key.addedAt()),
                                        Html.when(key.usedAt()),
                                        request.form(REMOVE_PASSKEY)
                                                .hidden("id", key.id())
                                                .danger("Remove")),
                                "You have no passkey."),
                        Passkeys.submit(
                                request.form(PASSKEYS)
                                        .text("name", "Name of the new passkey", "")
                                        .hint("Such as the laptop, phone or security key that keeps it."),
                                OPTIONS,
                                "Add a passkey")),
                offered ? signOn(request) : each());
    }

    private static DomContent signOn(Request request) {
        AdministratorRow account = request.administrator();
        if (account.subject().isEmpty()) {
            return Html.card(
                    "Single sign-on",
                    p("Sign on once as " + account.address()
                            + ", and your organisation's login opens this account too."),
                    Html.actions(Html.linkButton("Add single sign-on", SignInPages.SIGN_ON)));
        }
        return Html.card(
                "Single sign-on",
                p("Your organisation's login opens this account."),
                account.isOwner() ? request.form(REMOVE_SIGN_ON).danger("Remove single sign-on") : each());
    }

    private static Response removePasskey(Request request) throws IOException {
        request.requireRecentSignIn();
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Remove this passkey?",
                    "Remove the passkey",
                    p("It will no longer sign you in, and your sessions in other browsers end."),
                    passkeysOf(request).size() == 1
                            ? Html.notice(Html.Tone.WARNING, "It is your only passkey.")
                            : each());
        }
        new SignInMethods(request.kdc, request.source)
                .removePasskey(request.session().orElseThrow(), request.field("id"));
        return request.done(PATH, "The passkey is removed.");
    }

    private static List<AdministratorRows.Passkey> passkeysOf(Request request) throws IOException {
        return request.kdc.database.read(transaction ->
                transaction.administrators.passkeysOf(request.administrator().address()));
    }
}

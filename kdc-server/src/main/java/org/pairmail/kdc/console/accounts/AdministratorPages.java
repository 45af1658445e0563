package org.pairmail.kdc.console.accounts;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Who can sign in to the console, and in which role. */
public final class AdministratorPages {
    private static final String PATH = "/administrators";
    private static final String ONE = PATH + "/account";
    private static final String ROLE = PATH + "/role";
    private static final String LINK = PATH + "/link";
    private static final String REMOVE = PATH + "/remove";
    private static final String TWO_OWNERS =
            "With two owners or more, only the command line can add or change an owner. So no owner can approve their own request.";

    private AdministratorPages() {}

    public static void addTo(Pages pages) {
        pages.get(Pages.Heading.SERVER, "Administrators", PATH, Permission.AUDIT, AdministratorPages::list);
        pages.get(ONE, Permission.AUDIT, AdministratorPages::show);
        pages.post(PATH, Permission.MANAGE, AdministratorPages::add);
        pages.post(ROLE, Permission.MANAGE, AdministratorPages::setRole);
        pages.post(LINK, Permission.MANAGE, AdministratorPages::newLink);
        pages.post(REMOVE, Permission.MANAGE, AdministratorPages::remove);
    }

    static String describe(ConsoleRole role) {
        return switch (role) {
            case OWNER -> "Can do everything.";
            case HELP_DESK -> "Can invite newcomers, revoke devices and suspend people.";
            case AUDITOR -> "Can see people, settings and the audit log, and changes nothing.";
        };
    }

    private static Response list(Request request) throws IOException {
        List<Administrators.Summary> all = new Administrators(request.administration()).all();
        return request.page(
                "Administrators",
                Html.lead("Each has an account of their own, and the audit log says who did what."),
                Html.rows(
                        "Administrators",
                        List.of("Account", "Role", "Signs in by", "Last sign-in"),
                        all,
                        each -> List.of(
                                a(each.account().address())
                                        .withHref(urlOf(each.account().address())),
                                text(each.account().role().title),
                                text(each.waysIn()),
                                lastSignIn(each)),
                        "There are no accounts."),
                request.may(Permission.MANAGE)
                        ? Html.card(
                                "Add an administrator",
                                roles(
                                                request.form(PATH)
                                                        .typed("email", "address", "Address", "")
                                                        .required(),
                                                all,
                                                false,
                                                ConsoleRole.HELP_DESK)
                                        .submit("Add and make a link"))
                        : each());
    }

    private static DomContent lastSignIn(Administrators.Summary summary) {
        return summary.lastSignIn().map(Html::when).orElse(Html.muted("Never"));
    }

    private static Form roles(Form form, List<Administrators.Summary> all, boolean isOwner, ConsoleRole chosen) {
        boolean ownerOffered = isOwner || ownersIn(all) < 2;
        List<Form.Choice> choices = Stream.of(ConsoleRole.values())
                .filter(role -> ownerOffered || role != ConsoleRole.OWNER)
                .map(role -> new Form.Choice(role.label(), role.title + ". " + describe(role)))
                .toList();
        return form.radios("role", "Role", choices, chosen.label())
                .add(ownerOffered ? each() : p(TWO_OWNERS).withClass("hint"));
    }

    private static int ownersIn(List<Administrators.Summary> all) {
        return (int) all.stream().filter(each -> each.account().isOwner()).count();
    }

    private static Response show(Request request) throws IOException {
        String address = request.address("address").toString();
        List<Administrators.Summary> all = new Administrators(request.administration()).all();
        Administrators.Summary summary = all.stream()
                .filter(each -> each.account().address().equals(address))
                .findFirst()
                .orElseThrow(() -> new Failure(ErrorCode.UNKNOWN_ADDRESS, address + " has no account in the console"));
        AdministratorRow account = summary.account();
        boolean changeable = Administrators.mayChange(request.administrator(), account, ownersIn(all));
        return request.page(
                address,
                Html.card(
                        "Account",
                        Html.facts(
                                Html.fact("Role", account.role().title),
                                Html.fact("Signs in by", summary.waysIn()),
                                Html.fact("Last sign-in", lastSignIn(summary)),
                                Html.fact(
                                        "Added", span(Html.when(account.addedAt()), text(" by " + account.addedBy())))),
                        Html.actions(
                                Html.linkButton(
                                        "Show their acts",
                                        Html.url(
                                                "/audit",
                                                "actor",
                                                account.actor("").name())),
                                changeable
                                        ? request.form(LINK)
                                                .hidden("address", address)
                                                .plain("Make a new link")
                                        : each(),
                                changeable
                                        ? request.form(REMOVE)
                                                .hidden("address", address)
                                                .danger("Remove")
                                        : each())),
                changeable
                        ? Html.card(
                                "Change the role",
                                roles(
                                                request.form(ROLE).hidden("address", address),
                                                all,
                                                account.isOwner(),
                                                account.role())
                                        .submit("Change the role"))
                        : request.may(Permission.MANAGE) ? Html.notice(Html.Tone.INFO, TWO_OWNERS) : each());
    }

    private static Response add(Request request) throws IOException {
        Address address = request.address("address");
        ConsoleRole role = roleIn(request);
        Administrators accounts = accounts(request);
        if (role == ConsoleRole.OWNER && !request.isConfirmed()) {
            return request.confirm("Make " + address + " an owner?", "Add the owner", ownersRights());
        }
        return showLink(request, address, accounts.add(address, role));
    }

    private static DomContent ownersRights() {
        return Html.bullets(List.of("An owner can invite any address, and so can read anyone's mail.", TWO_OWNERS));
    }

    private static Response setRole(Request request) throws IOException {
        Address address = request.address("address");
        ConsoleRole role = roleIn(request);
        Administrators accounts = accounts(request);
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Give " + address + " the role " + role.title.toLowerCase(Locale.ROOT) + "?",
                    "Change the role",
                    p("Their sessions end at once, and so do the links that they have or have made."),
                    role == ConsoleRole.OWNER ? ownersRights() : each());
        }
        accounts.setRole(address, role);
        return request.done(urlOf(address.toString()), "The role is now: " + role.title.toLowerCase(Locale.ROOT) + ".");
    }

    private static Response newLink(Request request) throws IOException {
        Address address = request.address("address");
        return showLink(request, address, accounts(request).newLink(address));
    }

    private static Response showLink(Request request, Address address, URI link) throws IOException {
        return request.page(
                "A link for " + address,
                Html.card(
                        "Hand it over in private",
                        p(
                                "Whoever has this link can sign in to the account. It works once, for "
                                        + Administrators.LINK_LASTS.toHours()
                                        + " hours, and is not shown again. Using it removes any passkeys that the account has."),
                        Html.copyable(link.toString()),
                        Html.actions(Html.linkButton("Done", PATH))));
    }

    private static Response remove(Request request) throws IOException {
        Address address = request.address("address");
        Administrators accounts = accounts(request);
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Remove " + address + " from the console?",
                    "Remove the account",
                    Html.bullets(List.of(
                            "Their sessions, passkeys and links end at once.",
                            "Invitations that they have made stay open. The audit log lists them.",
                            "Their own mail and devices are not affected.")));
        }
        accounts.remove(address);
        return request.done(PATH, address + " can no longer sign in.");
    }

    /** An account outlasts the session that made it, so an old session is not enough. */
    private static Administrators accounts(Request request) throws Failure {
        request.requireRecentSignIn();
        return new Administrators(request.administration());
    }

    private static ConsoleRole roleIn(Request request) throws Failure {
        return ConsoleRole.labelled(request.field("role"))
                .orElseThrow(() -> new Failure(ErrorCode.BAD_REQUEST, "choose a role"));
    }

    private static String urlOf(String address) {
        return Html.url(ONE, "address", address);
    }
}

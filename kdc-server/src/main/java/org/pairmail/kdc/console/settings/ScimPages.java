package org.pairmail.kdc.console.settings;

import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import j2html.tags.DomContent;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.pairmail.core.Address;
import org.pairmail.kdc.ScimSetup;
import org.pairmail.kdc.console.people.PeopleTables;
import org.pairmail.kdc.console.web.Advice;
import org.pairmail.kdc.console.web.Form.Choice;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Html.Tone;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.scim.ScimApi;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditFilter;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** SCIM's token, its choice about old mail, and what waits for an administrator. */
final class ScimPages {
    private static final String PATH = "/scim";
    private static final int MAX_NAMED = 200;

    private ScimPages() {}

    static void addTo(Pages pages) {
        pages.get(Pages.Heading.SERVER, "SCIM", PATH, Permission.READ, ScimPages::page);
        pages.post(PATH + "/check", Permission.READ, ScimPages::check);
        pages.post(PATH + "/token", Permission.MANAGE, ScimPages::newToken);
        pages.post(PATH + "/revoke", Permission.MANAGE, ScimPages::revoke);
        pages.post(PATH + "/old-mail", Permission.MANAGE, ScimPages::saveOldMail);
        pages.post(PATH + "/hand-over", Permission.MANAGE, Advice.reworded(ScimPages::handOver));
    }

    private static Response page(Request request) throws IOException {
        Optional<String> token = request.kdc.database.read(ScimSetup::tokenId);
        boolean oldMail = request.kdc.database.read(ScimSetup::givesOldMail);
        Optional<AuditEntry> last = token.isEmpty()
                ? Optional.empty()
                : request.kdc.database.read(transaction -> transaction.audit.last(
                        new AuditFilter("scim:" + token.get(), "", "", Optional.empty(), Optional.empty())));
        boolean owner = request.may(Permission.MANAGE);
        return request.page(
                "SCIM",
                Html.lead("Your identity provider can add joiners, suspend leavers and keep groups up to date."),
                Html.card(
                        "Status",
                        Html.facts(
                                Html.fact(
                                        "SCIM",
                                        token.isPresent()
                                                ? Html.badge(Tone.GOOD, "On")
                                                : Html.badge(Tone.NEUTRAL, "Off")),
                                Html.fact("URL", request.kdc.url() + ScimApi.ROOT),
                                Html.fact(
                                        "Token in the audit log",
                                        token.map(id -> "scim:" + id).orElse("None")),
                                Html.fact(
                                        "Its last change",
                                        last.map(entry -> Html.when(entry.time()))
                                                .orElse(text("None"))),
                                Html.fact("Whoever joins a group reads", oldMailInWords(oldMail))),
                        Html.actions(
                                owner
                                        ? request.form(PATH + "/token")
                                                .submit(token.isPresent() ? "Replace the token" : "Make a token")
                                        : each(),
                                request.form(PATH + "/check").plain("Check all users"),
                                owner && token.isPresent()
                                        ? request.form(PATH + "/revoke").danger("Revoke the token")
                                        : each())),
                owner ? choices(request, oldMail) : each());
    }

    private static String oldMailInWords(boolean given) {
        return given ? "All its old mail" : "Its mail from the start of that key period";
    }

    private static DomContent choices(Request request, boolean oldMail) {
        return Html.columns(
                Html.card(
                        "Old mail",
                        request.form(PATH + "/old-mail")
                                .radios(
                                        "old-mail",
                                        "Whoever joins a group from now on reads",
                                        List.of(
                                                new Choice("off", oldMailInWords(false)),
                                                new Choice("on", oldMailInWords(true))),
                                        oldMail ? "on" : "off")
                                .plain("Save")),
                Html.card(
                        "Hand a mailbox over",
                        request.form(PATH + "/hand-over")
                                .text("address", "Shared mailbox", "")
                                .required()
                                .hint(
                                        "The next group that is sent with this address gets it. Its present members stay.")
                                .plain("Hand it over")));
    }

    /** It reads every user, so it runs only when it is asked for. */
    private static Response check(Request request) throws IOException {
        ScimSetup.State state = ScimSetup.stateOf(request.kdc);
        return request.page(
                "SCIM’s users",
                Html.lead("Your identity provider has sent " + Html.count(state.users(), "user", "users") + " and "
                        + Html.count(state.groups(), "group", "groups") + "."),
                named("Deleted, and waiting to be retired or resumed", state.deleted(), PeopleTables::link),
                named(
                        "May have had keys, and waiting to be invited or retired",
                        state.formerlyUsed(),
                        PeopleTables::link),
                named("Without an address here", state.withoutAddress(), name -> text(name)));
    }

    private static DomContent named(String title, List<String> names, Function<String, DomContent> shown) {
        return Html.card(
                title,
                names.isEmpty()
                        ? p(Html.muted("Nobody."))
                        : ul().with(names.stream().limit(MAX_NAMED).map(name -> li(shown.apply(name)))),
                names.size() > MAX_NAMED
                        ? p("And " + Html.count(names.size() - MAX_NAMED)
                                + " more, whom “pairmail kdc scim status” names.")
                        : each());
    }

    private static Response newToken(Request request) throws IOException {
        if (!request.isConfirmed()
                && request.kdc.database.read(ScimSetup::tokenId).isPresent()) {
            return request.confirm(
                    "Replace SCIM’s token?",
                    "Replace it",
                    p(
                            "The present token stops working at once. Until your identity provider has the new one, no leaver is suspended."));
        }
        request.requireRecentSignIn();
        return request.page(
                "SCIM’s new token",
                Html.lead("Give your identity provider these two. The token is not shown again."),
                Html.card("URL", Html.copyable(request.kdc.url() + ScimApi.ROOT)),
                Html.card("Token", Html.copyable(request.administration().scim().newToken())),
                Html.notice(Tone.WARNING, "Whoever has the token can suspend people, and add them to groups."),
                Html.actions(Html.linkButton("Back to SCIM", PATH)));
    }

    private static Response revoke(Request request) throws IOException {
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Revoke SCIM’s token?",
                    "Revoke it",
                    p("People and groups stay as they are, and leavers are no longer suspended for you."));
        }
        request.administration().scim().revokeToken();
        return request.done(PATH, "SCIM is off.");
    }

    private static Response saveOldMail(Request request) throws IOException {
        String choice = request.field("old-mail");
        if (!choice.matches("on|off")) {
            throw new Failure(ErrorCode.BAD_REQUEST, "choose what a new member of a group reads");
        }
        request.requireRecentSignIn();
        request.administration().scim().setOldMail(choice.equals("on"));
        return request.done(PATH, "Saved, for those who join a group from now on.");
    }

    private static Response handOver(Request request) throws IOException {
        Address mailbox = request.address("address");
        request.requireRecentSignIn();
        request.administration().scim().handOver(mailbox);
        return request.done(PATH, "The next group that is sent with the address " + mailbox + " gets it.");
    }
}

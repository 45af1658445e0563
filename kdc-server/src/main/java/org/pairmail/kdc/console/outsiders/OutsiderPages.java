package org.pairmail.kdc.console.outsiders;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.pairmail.kdc.Outsiders;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;

/** Whether members may add outsiders, whom they have added, and where first-time readers get the app. */
public final class OutsiderPages {
    private static final String PATH = "/outsiders";
    private static final String ALLOW = PATH + "/allow";
    private static final String FORBID = PATH + "/forbid";
    private static final String APP = PATH + "/app";
    private static final int PAGE = 50;

    private OutsiderPages() {}

    public static void addTo(Pages pages) {
        pages.get(Pages.Heading.OUTSIDE, "Outsiders", PATH, Permission.READ, OutsiderPages::show);
        pages.post(ALLOW, Permission.MANAGE, OutsiderPages::allow);
        pages.post(FORBID, Permission.MANAGE, OutsiderPages::forbid);
        pages.post(APP, Permission.MANAGE, request -> {
            outsiders(request).setAppUrl(request.field("url"));
            return request.done(PATH, "The link is saved.");
        });
    }

    private static Outsiders outsiders(Request request) {
        return new Outsiders(request.administration());
    }

    private static Response show(Request request) throws IOException {
        Outsiders.State state = outsiders(request).state();
        int skipped = request.field("skip").isEmpty() ? 0 : (int) request.number("skip", "the position", 0, 1_000_000);
        List<Outsiders.Entry> found = outsiders(request).added(skipped, PAGE + 1);
        return request.page(
                "Outsiders",
                Html.lead(
                        "A member can make an outsider a partner while writing to them. The outsider then proves their"
                                + " address by a mailed code."),
                request.kdc.isHolder()
                        ? Html.notice(
                                Html.Tone.INFO,
                                "Each holder decides for itself. An outsider has to be allowed by, and get a code from, "
                                        + request.kdc.rosterAsHolder().threshold() + " holders.")
                        : each(),
                Html.columns(permission(request, state), startPage(request, state)),
                h2("Added by members"),
                Html.rows(
                        "Outsiders whom members have added",
                        List.of("Address", "State", "Added by", "Added"),
                        found.stream().limit(PAGE).toList(),
                        entry -> List.of(
                                a(entry.address()).withHref(Html.url("/people/show", "address", entry.address())),
                                badge(entry.progress()),
                                text(entry.addedBy()),
                                Html.when(entry.added())),
                        "No member has added an outsider."),
                Html.pager(
                        "Newer",
                        Optional.of(PATH + "?skip=" + Math.max(0, skipped - PAGE))
                                .filter(unused -> skipped > 0),
                        "Older",
                        Optional.of(PATH + "?skip=" + (skipped + PAGE)).filter(unused -> found.size() > PAGE)));
    }

    private static DomContent badge(Outsiders.Progress progress) {
        return switch (progress) {
            case WAITING -> Html.badge(Html.Tone.INFO, "Not enrolled yet");
            case ENROLLED -> Html.badge(Html.Tone.GOOD, "Enrolled");
            case CLOSED -> Html.badge(Html.Tone.WARNING, "Needs an invitation");
            case SUSPENDED -> Html.badge(Html.Tone.BAD, "Suspended");
            case RETIRED -> Html.badge(Html.Tone.NEUTRAL, "Retired");
        };
    }

    private static DomContent permission(Request request, Outsiders.State state) {
        boolean on = state.limit().isPresent();
        DomContent controls = each(
                request.form(ALLOW)
                        .typed(
                                "number",
                                "limit",
                                "Outsiders that each member may add in " + Outsiders.WINDOW.toDays() + " days",
                                state.limit().orElse(Outsiders.USUAL_LIMIT).toString())
                        .required()
                        .submit(on ? "Save the limit" : "Allow it"),
                on ? request.form(FORBID).danger("Turn it off") : each());
        return Html.card(
                "Adding outsiders",
                p(state.limit()
                        .map(limit -> "It is on, for " + Html.count(limit, "outsider", "outsiders")
                                + " for each member in " + Outsiders.WINDOW.toDays() + " days.")
                        .orElse("It is off. Only administrators invite partners.")),
                state.mailIsSetUp()
                        ? each()
                        : Html.notice(
                                Html.Tone.WARNING,
                                p(
                                        text("Outsiders get their codes by mail, so this needs "),
                                        a("the settings for sending mail").withHref("/mail"),
                                        text("."))),
                request.may(Permission.MANAGE) ? controls : each());
    }

    private static DomContent startPage(Request request, Outsiders.State state) throws IOException {
        String url = state.appUrl().map(URI::toString).orElse("");
        return Html.card(
                "First-time readers",
                p("The plain text around sealed mail links to this page. Browsers warn about it unless the key server"
                        + " has a certificate that they trust."),
                Html.copyable(request.kdc.url() + Outsiders.START_PAGE),
                request.may(Permission.MANAGE)
                        ? request.form(APP)
                                .typed("url", "url", "Where they get the app", url)
                                .hint("Without a link, the page tells them to ask the sender.")
                                .plain("Save the link")
                        : p(url.isEmpty() ? "It has no link to the app." : "It links to the app at " + url));
    }

    private static Response allow(Request request) throws IOException {
        int limit = (int) request.number("limit", "the limit", 1, Outsiders.MAX_LIMIT);
        Outsiders.State state = outsiders(request).state();
        if (state.limit().isEmpty() && state.mailIsSetUp() && !request.isConfirmed()) {
            return request.confirm("Let members add outsiders?", "Allow it", p(Outsiders.WARNING));
        }
        outsiders(request).allow(limit);
        return request.done(PATH, "Members can add outsiders.");
    }

    private static Response forbid(Request request) throws IOException {
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Stop members from adding outsiders?",
                    "Turn it off",
                    p(
                            "Those who have enrolled stay partners. The others get no code, and can read their mail only if an"
                                    + " administrator invites them."));
        }
        outsiders(request).forbid();
        return request.done(PATH, "Members can no longer add outsiders.");
    }
}

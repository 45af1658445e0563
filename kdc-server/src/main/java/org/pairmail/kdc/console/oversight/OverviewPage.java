package org.pairmail.kdc.console.oversight;

import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.util.List;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;

/** How far the roll-out is, what needs attention, and how busy the key server has been. */
public final class OverviewPage {
    private final FigureCache cache = new FigureCache();

    private OverviewPage() {}

    public static void addTo(Pages pages) {
        pages.get(Pages.Heading.TOP, "Overview", "/", Permission.READ, new OverviewPage()::show);
    }

    private Response show(Request request) throws IOException {
        Figures figures = cache.of(request.site);
        List<DomContent> attention = Attention.of(request);
        return request.page(
                "Overview",
                Html.lead((request.kdc.isHolder() ? "A holder of the split realm for " : "The key server for ")
                        + String.join(", ", request.kdc.realm().domains()) + "."),
                Html.columns(
                        rollOut(request, figures),
                        Html.card(
                                "Needs attention",
                                attention.isEmpty()
                                        ? Html.notice(
                                                Html.Tone.GOOD,
                                                "Nothing. The backup is recent, and the audit log is verified.")
                                        : each(attention.stream()))),
                Html.card(
                        "Keys and refusals in the last " + Figures.DAYS + " days",
                        Charts.keysAndRefusals(figures.days())),
                figures.addresses() > FigureCache.FEW_ADDRESSES
                        ? p(text("These figures were counted at "), Html.when(figures.time()), text("."))
                                .withClass("hint")
                        : each());
    }

    private static DomContent rollOut(Request request, Figures figures) {
        long enrolled = figures.membersWho("enrolled");
        long invited = figures.membersWho("invited");
        long without = figures.membersWho("no-device");
        long active = enrolled + invited + without;
        return Html.card(
                "Roll-out",
                active == 0
                        ? p("Nobody is enrolled or invited yet.")
                        : p(
                                        strong(100 * enrolled / active + "%"),
                                        text(" " + Html.count(enrolled) + " of "
                                                + Html.count(active, "active member", "active members") + " enrolled"))
                                .withClass("headline"),
                Charts.shares(List.of(
                        new Charts.Share("Enrolled", Html.Tone.GOOD, enrolled),
                        new Charts.Share("Invited", Html.Tone.INFO, invited),
                        new Charts.Share("No device", Html.Tone.NEUTRAL, without),
                        new Charts.Share(
                                "Suspended",
                                Html.Tone.WARNING,
                                figures.membersWho("suspended") + figures.membersWho("blocked")))),
                Html.actions(
                        request.may(Permission.SUPPORT) ? Html.primaryLink("Invite people", "/invite") : each(),
                        Html.linkButton("Show people", "/people")));
    }
}

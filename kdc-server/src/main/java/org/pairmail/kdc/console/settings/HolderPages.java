package org.pairmail.kdc.console.settings;

import static j2html.TagCreator.br;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.small;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.PeopleLists;
import org.pairmail.kdc.Withdrawals;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Html.Tone;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The holders of a split realm, and their withdrawals, as this holder knows them. */
final class HolderPages {
    private static final String PATH = "/holders";

    private HolderPages() {}

    static void addTo(Pages pages) {
        pages.get(Pages.Heading.SERVER, "Holders", PATH, Permission.READ, HolderPages::page);
        pages.post(PATH + "/follow", Permission.MANAGE, HolderPages::follow);
        pages.post(PATH + "/lift", Permission.MANAGE, HolderPages::lift);
    }

    private static Response page(Request request) throws IOException {
        Roster roster = request.kdc.rosterAsHolder();
        Withdrawals withdrawals = request.administration().withdrawals();
        int skipped = request.field("skip").isEmpty()
                ? 0
                : (int) request.number("skip", "the place in the list", 0, 10_000_000);
        List<Withdrawals.Entry> found = withdrawals.newest(skipped, PeopleLists.PAGE_SIZE + 1);
        List<Withdrawals.Entry> shown =
                found.stream().limit(PeopleLists.PAGE_SIZE).toList();
        List<Withdrawals.Spread> spreads =
                withdrawals.spreadOf(shown.stream().map(Withdrawals.Entry::id).toList());
        return request.page(
                "Holders",
                Html.lead("Any " + roster.threshold() + " of "
                        + roster.holders().size() + " holders make a key, in epoch " + roster.epoch()
                        + ". This console acts for this holder alone. Ceremonies run at the command line."),
                Html.rows(
                        "Holders",
                        List.of("Holder", "Has our withdrawals", "Self-service", "We take theirs", ""),
                        withdrawals.standings(),
                        standing -> cellsOf(request, standing),
                        ""),
                Html.card(
                        "Withdrawals",
                        p("One holds once " + (roster.holders().size() - roster.threshold() + 1)
                                + " holders apply it, since too few are then left to give a key."),
                        Html.rows(
                                "Withdrawals",
                                List.of("Time", "Holder", "What it has done", "State", ""),
                                shown,
                                entry -> cellsOf(request, entry, spreads.get(shown.indexOf(entry))),
                                "No withdrawal is in force."),
                        Html.pager(
                                "Newer",
                                Optional.of(PATH + "?skip=" + Math.max(0, skipped - PeopleLists.PAGE_SIZE))
                                        .filter(url -> skipped > 0),
                                "Older",
                                Optional.of(PATH + "?skip=" + (skipped + shown.size()))
                                        .filter(url -> found.size() > shown.size()))));
    }

    private static List<DomContent> cellsOf(Request request, Withdrawals.Standing standing) {
        String name = standing.holder().name();
        Form form =
                request.form(PATH + "/follow").hidden("holder", name).hidden("follow", standing.followed() ? "" : "on");
        DomContent selfService = text(standing.selfService() ? "On" : "Off");
        DomContent named = div(text(name), br(), small(standing.holder().url().toString()));
        return standing.own()
                ? List.of(named, Html.badge(Tone.INFO, "This holder"), selfService, each(), each())
                : List.of(
                        named,
                        standing.upToDate() ? Html.badge(Tone.GOOD, "Up to date") : Html.badge(Tone.WARNING, "Behind"),
                        selfService,
                        text(standing.followed() ? "Yes" : "No"),
                        request.may(Permission.MANAGE)
                                ? form.plain(standing.followed() ? "Stop following" : "Follow")
                                : each());
    }

    private static List<DomContent> cellsOf(Request request, Withdrawals.Entry entry, Withdrawals.Spread spread) {
        DomContent state = entry.own()
                ? div(
                        spread.holds() ? Html.badge(Tone.GOOD, "Holds") : Html.badge(Tone.WARNING, "Does not hold"),
                        br(),
                        small("Applied by " + String.join(", ", spread.applying())))
                : Html.badge(
                        entry.lifted() ? Tone.NEUTRAL : Tone.INFO, entry.lifted() ? "Lifted here" : "Applies here");
        return List.of(
                Html.when(Instant.ofEpochSecond(entry.withdrawal().time())),
                text(entry.holder()),
                text(entry.withdrawal().describe()),
                state,
                !entry.own() && !entry.lifted() && request.may(Permission.MANAGE)
                        ? request.form(PATH + "/lift").hidden("id", entry.id()).danger("Lift")
                        : each());
    }

    private static Response follow(Request request) throws IOException {
        String name = request.field("holder");
        boolean followed = request.isChecked("follow");
        if (!followed && !request.isConfirmed()) {
            return request.confirm(
                    "Stop following " + name + "?",
                    "Stop following",
                    p("Whom they revoke, suspend or retire from now on still gets shares from this holder."
                            + " Their withdrawals so far apply until you lift them."));
        }
        if (!followed) {
            request.requireRecentSignIn();
        }
        request.administration().withdrawals().setFollowed(name, followed);
        return request.done(
                PATH,
                followed
                        ? "The withdrawals of " + name + " are taken again."
                        : "No further withdrawals of " + name + " are taken.");
    }

    private static Response lift(Request request) throws IOException {
        Withdrawals withdrawals = request.administration().withdrawals();
        String id = request.field("id");
        if (!request.isConfirmed()) {
            Withdrawals.Entry entry = withdrawals.all().stream()
                    .filter(each -> each.id().equals(id))
                    .findFirst()
                    .orElseThrow(() -> new Failure(ErrorCode.BAD_REQUEST, "that withdrawal is no longer in force"));
            return request.confirm(
                    "Lift this withdrawal?",
                    "Lift it",
                    p("The holder " + entry.holder() + " has "
                            + entry.withdrawal().describe()
                            + ". If you lift that, this holder gives its shares as if they had not."
                            + " Each other holder decides for itself."));
        }
        request.requireRecentSignIn();
        withdrawals.lift(Set.of(id));
        return request.done(PATH, "It no longer applies at this holder.");
    }
}

package org.pairmail.kdc.console.people;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.nav;

import java.io.IOException;
import java.util.List;
import org.pairmail.kdc.PeopleLists;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.Listing;
import org.pairmail.kdc.store.Listings;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The lists of people and of partners, and the search. */
public final class PeoplePages {
    private static final int MAX_SEARCH_LENGTH = 300;

    private static final List<View> VIEWS = List.of(
            new View("", "Members", Listing.of(AddressRow.Kind.MEMBER), "Nobody has been invited yet."),
            new View("no-key", "Never enrolled", Listing.WITHOUT_KEY, "Every member has had a key."),
            new View("suspended", "Suspended", Listing.SUSPENDED, "Nobody is suspended."),
            new View("aliases", "Aliases", Listing.of(AddressRow.Kind.ALIAS), "There is no alias."),
            new View("retired", "Retired", Listing.of(AddressRow.Kind.RETIRED), "No address is retired."));

    private record View(String key, String title, Listing listing, String none) {}

    private PeoplePages() {}

    public static void addTo(Pages pages) {
        pages.get(Pages.Heading.MEMBERS, "People", "/people", Permission.READ, PeoplePages::people);
        PersonPage.addTo(pages);
        PersonActs.addTo(pages);
        WithdrawalActs.addTo(pages);
        InvitePages.addTo(pages);
        GroupPages.addTo(pages);
        pages.get(Pages.Heading.OUTSIDE, "Partners", "/partners", Permission.READ, PeoplePages::partners);
    }

    private static Response people(Request request) throws IOException {
        String search = request.field("q");
        if (search.length() > MAX_SEARCH_LENGTH) {
            throw new Failure(ErrorCode.TOO_LARGE, "a search has at most " + MAX_SEARCH_LENGTH + " characters");
        }
        View view = search.isEmpty()
                ? VIEWS.stream()
                        .filter(each -> each.key.equals(request.field("list")))
                        .findFirst()
                        .orElseThrow(() -> new Failure(ErrorCode.BAD_REQUEST, "there is no such list of people"))
                : new View(
                        "", "Results", Listing.search(search), "No name or address has a word that begins like that.");
        Listings.Page<PeopleLists.Item> page =
                new PeopleLists(request.kdc).page(view.listing, PeopleTables.position(request));
        return request.page(
                "People",
                request.filter("/people")
                        .typed("search", "q", "Name or address", "")
                        .plain("Search"),
                nav().withClass("tabs")
                        .attr("aria-label", "Lists of people")
                        .with(VIEWS.stream()
                                .map(each -> a(each.title)
                                        .withHref(Html.url("/people", "list", each.key))
                                        .condAttr(each.equals(view), "aria-current", "page"))),
                view.listing.equals(Listing.WITHOUT_KEY) && !page.items().isEmpty()
                        ? PeopleTables.onlyFor(request, Permission.SUPPORT, InvitePages.newcomersForm(request))
                        : each(),
                PeopleTables.table(view.title, page, view.none),
                PeopleTables.pager(request, Html.url("/people", "list", view.key, "q", search), page));
    }

    private static Response partners(Request request) throws IOException {
        Listings.Page<PeopleLists.Item> page =
                new PeopleLists(request.kdc).page(Listing.of(AddressRow.Kind.PARTNER), PeopleTables.position(request));
        return request.page(
                "Partners",
                Html.lead("People outside your domains who get their keys from this key server, so that members can"
                        + " write to them. To find one by address or domain, search under People."),
                Html.rows(
                        "Partners",
                        List.of("Address", "State"),
                        page.items(),
                        item -> List.of(PeopleTables.link(item.row().address()), PeopleTables.state(item)),
                        "There is no partner."),
                PeopleTables.pager(request, "/partners", page),
                PeopleTables.onlyFor(
                        request,
                        Permission.MANAGE,
                        Html.card(
                                "Invite a partner",
                                request.form(InvitePages.ONE)
                                        .hidden("partner", "on")
                                        .text("address", "Address", "")
                                        .required()
                                        .hint(
                                                "Members’ apps will believe that whoever uses the invitation has this address.")
                                        .submit("Invite the partner"))));
    }
}

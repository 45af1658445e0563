package org.pairmail.kdc.console.people;

import static j2html.TagCreator.a;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.util.List;
import org.pairmail.core.Address;
import org.pairmail.kdc.PeopleLists;
import org.pairmail.kdc.console.web.Advice;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.Listing;
import org.pairmail.kdc.store.Listings;

/** The directory's groups, and shared mailboxes. */
final class GroupPages {
    private static final String GROUP = "/groups/show";
    private static final String ADD = "/groups/add";
    private static final String REMOVE = "/groups/remove";

    private GroupPages() {}

    static void addTo(Pages pages) {
        pages.get(Pages.Heading.MEMBERS, "Groups", "/groups", Permission.READ, GroupPages::groups);
        pages.get(Pages.Heading.MEMBERS, "Shared mailboxes", "/mailboxes", Permission.READ, GroupPages::mailboxes);
        pages.get(GROUP, Permission.READ, GroupPages::group);
        pages.post(ADD, Permission.SUPPORT, Advice.reworded(request -> change(request, true)));
        pages.post(REMOVE, Permission.SUPPORT, Advice.reworded(request -> change(request, false)));
    }

    static DomContent link(String group) {
        return a(group).withHref(Html.url(GROUP, "name", group));
    }

    static Form withReaders(Form form) {
        return form.textArea("people", "New members’ addresses", "")
                .required()
                .hint("One on each line. They can read all its old mail too.");
    }

    private static Form withMembers(Form form) {
        return form.textArea("people", "New members’ addresses", "").required().hint("One on each line.");
    }

    private static Response groups(Request request) throws IOException {
        Listings.Page<String> page = new PeopleLists(request.kdc).groups(PeopleTables.position(request));
        return request.page(
                "Groups",
                Html.lead("A member who writes to a group of the directory writes to each person in it. A group has no"
                        + " address and no key; for that, make a shared mailbox."),
                Html.rows("Groups", List.of("Group"), page.items(), name -> List.of(link(name)), "There is no group."),
                PeopleTables.pager(request, "/groups", page),
                PeopleTables.onlyFor(
                        request,
                        Permission.SUPPORT,
                        Html.card(
                                "New group",
                                withMembers(request.form(ADD)
                                                .text("name", "Name", "")
                                                .required())
                                        .submit("Make the group"))));
    }

    private static Response group(Request request) throws IOException {
        String name = PeopleTables.checkedName(request.field("name"));
        Listings.Page<PeopleLists.Item> page =
                new PeopleLists(request.kdc).page(Listing.group(name), PeopleTables.position(request));
        return request.page(
                name.isEmpty() ? "Group" : name,
                Html.lead("A group of the directory. It exists for as long as it has a member."),
                Html.rows(
                        "Members",
                        List.of("Address", "Name", "State", ""),
                        page.items(),
                        item -> List.of(
                                PeopleTables.link(item.row().address()),
                                text(item.described().name()),
                                PeopleTables.state(item),
                                PeopleTables.onlyFor(
                                        request,
                                        Permission.SUPPORT,
                                        request.form(REMOVE)
                                                .hidden("name", name)
                                                .hidden("people", item.row().address())
                                                .plain("Remove"))),
                        "It has no member."),
                PeopleTables.pager(request, Html.url(GROUP, "name", name), page),
                PeopleTables.onlyFor(
                        request,
                        Permission.SUPPORT,
                        Html.card(
                                "Add members",
                                withMembers(request.form(ADD).hidden("name", name))
                                        .submit("Add members"))));
    }

    private static Response change(Request request, boolean adding) throws IOException {
        List<Address> people = PeopleTables.addressesIn(request, "people", PersonActs.MAX_AT_ONCE);
        String name = request.administration().directory().setInGroup(request.field("name"), people, adding);
        return request.done(
                Html.url(GROUP, "name", name),
                (adding ? "Added " : "Removed ") + (people.size() == 1 ? people.get(0) : people.size() + " people")
                        + "." + PeopleTables.threshold(request));
    }

    private static Response mailboxes(Request request) throws IOException {
        Listings.Page<PeopleLists.Item> page =
                new PeopleLists(request.kdc).page(Listing.of(AddressRow.Kind.SHARED), PeopleTables.position(request));
        return request.page(
                "Shared mailboxes",
                Html.lead("Addresses such as sales@, whose keys several people get. Your mail server still has to"
                        + " deliver the mail to them."),
                Html.rows(
                        "Shared mailboxes",
                        List.of("Address", "Name"),
                        page.items(),
                        item -> List.of(
                                PeopleTables.link(item.row().address()),
                                text(item.described().name())),
                        "There is no shared mailbox."),
                PeopleTables.pager(request, "/mailboxes", page),
                PeopleTables.onlyFor(
                        request,
                        Permission.SUPPORT,
                        Html.card(
                                "New shared mailbox",
                                withReaders(PersonActs.withCorrection(request.form(PersonActs.SHARE)
                                                .text("address", "Address", "")
                                                .required()))
                                        .submit("Make the mailbox"))));
    }
}

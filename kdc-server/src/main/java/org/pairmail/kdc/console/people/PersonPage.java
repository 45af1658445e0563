package org.pairmail.kdc.console.people;

import static j2html.TagCreator.a;
import static j2html.TagCreator.br;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.small;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Realm;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.PeopleLists;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Html.Fact;
import org.pairmail.kdc.console.web.Html.Tone;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditFilter;
import org.pairmail.kdc.store.DirectoryRows;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.SignOnBindings;
import org.pairmail.protocol.DirectoryEntry;

/** One address: a person, an alias, a shared mailbox, or one that is retired. */
final class PersonPage {
    static final String PATH = "/people/show";

    private static final String HISTORY = "/people/history";
    private static final int RECENT = 10;

    private final Request request;
    private final PeopleLists.Details details;
    private final AddressRow row;
    private final String address;

    private PersonPage(Request request) throws IOException {
        this.request = request;
        details = new PeopleLists(request.kdc).details(request.address("address"), PeopleTables.position(request));
        row = details.item().row();
        address = row.address();
    }

    static void addTo(Pages pages) {
        pages.get(PATH, Permission.READ, request -> new PersonPage(request).page());
        pages.get(HISTORY, Permission.READ, PersonPage::history);
    }

    private Response page() throws IOException {
        String name = details.item().described().name();
        boolean retired = row.kind() == AddressRow.Kind.RETIRED;
        return request.page(
                name.isEmpty() ? address : name,
                warnings(),
                Html.card("Status", facts(), acts()),
                row.isPerson() || !details.devices().isEmpty() ? devices() : each(),
                row.isPerson() ? held() : retired ? each() : holders(),
                DirectoryRows.lists(row) && request.may(Permission.SUPPORT) ? directory() : each(),
                Html.card(
                        "History",
                        entries(entriesOf(request, address, Long.MAX_VALUE, RECENT)),
                        Html.actions(Html.linkButton("Whole history", Html.url(HISTORY, "address", address)))));
    }

    private DomContent warnings() throws IOException {
        List<DomContent> notices = new ArrayList<>();
        if (!details.block().isEmpty() && details.item().state().equals("blocked")) {
            notices.add(Html.notice(Tone.BAD, Html.sentence(details.block())));
        }
        if (request.kdc.isHolder()
                && Roster.of(request.kdc.realm())
                        .flatMap(roster -> roster.withPin(request.kdc.tlsPin()))
                        .isPresent()) {
            request.administration()
                    .withdrawals()
                    .spreadAbout(address)
                    .filter(spread -> !spread.holds())
                    .ifPresent(spread -> notices.add(Html.notice(
                            Tone.WARNING,
                            "What was last withdrawn here does not hold yet. It takes " + spread.needed()
                                    + " holders, and " + String.join(", ", spread.others())
                                    + " can still give keys together. Load this page again in a moment, or ask their"
                                    + " administrators to do the same.")));
        }
        return each(notices.stream());
    }

    private DomContent facts() throws IOException {
        List<Fact> facts = new ArrayList<>(List.of(Html.fact("Address", address)));
        if (row.isPerson()) {
            facts.add(Html.fact("Kind", PeopleTables.kindOf(row)));
        }
        facts.add(Html.fact(row.isPerson() ? "State" : "Kind", PeopleTables.state(details.item())));
        Realm realm = request.site.secrets().realm();
        facts.add(Html.fact(
                "Keys",
                row.lastPeriod() == AddressRow.NO_PERIOD
                        ? text("None has been issued")
                        : time(
                                "Issued for mail until ",
                                realm.periodStart(row.lastPeriod() + 1),
                                "Issued; they never change")));
        if (row.kind() == AddressRow.Kind.RETIRED) {
            facts.add(Html.fact(
                    "New holder", time("Possible from ", realm.periodStart(row.firstPeriod()), "Never possible")));
        }
        details.invitations()
                .forEach(open -> facts.add(Html.fact(
                        "Open invitation",
                        each(text(admittedBy(open.inviter()) + ", until "), Html.when(open.expiry())))));
        List<String> groups = details.item().described().groups();
        if (!groups.isEmpty()) {
            facts.add(Html.fact(
                    "Groups", each(groups, (i, group) -> each(text(i == 0 ? "" : ", "), GroupPages.link(group)))));
        }
        request.kdc
                .database
                .read(transaction -> transaction.signOn.find(address))
                .ifPresent(binding -> facts.add(
                        Html.fact("Sign-on", a(signOnInWords(binding.state())).withHref("/sign-on"))));
        if (details.followsScim()) {
            facts.add(Html.fact("SCIM", "Follows your identity provider, which may undo changes made here"));
        }
        return Html.facts(facts.toArray(Fact[]::new));
    }

    private static String signOnInWords(SignOnBindings.State state) {
        return switch (state) {
            case BOUND -> "Bound to an account";
            case CLOSED -> "Closed, since a device was revoked";
            case OPEN -> "Open for the next account";
        };
    }

    private static DomContent time(String before, Instant instant, String never) {
        return instant.equals(Instant.MAX) ? text(never) : each(text(before), Html.when(instant));
    }

    private static String admittedBy(String inviter) {
        return switch (inviter) {
            case Invitations.BY_ADMIN -> "By an administrator";
            case Invitations.BY_MAIL -> "By a mailed code";
            case Invitations.BY_SIGN_ON -> "By sign-on";
            case Invitations.BY_VOUCHERS -> "By other holders";
            default -> "By the device " + inviter;
        };
    }

    private Form form(String action) {
        return request.form(action).hidden("address", address);
    }

    private boolean mayGive() {
        return request.may(details.ownersOnly().isPresent() ? Permission.MANAGE : Permission.SUPPORT);
    }

    private DomContent acts() {
        List<DomContent> buttons = new ArrayList<>();
        boolean supports = row.isPerson() && request.may(Permission.SUPPORT);
        if (supports && !row.suspended() && mayGive()) {
            buttons.add(form(InvitePages.ONE)
                    .hidden("name", details.item().described().name())
                    .submit("Invite"));
        }
        if (supports && (details.item().devices() > 0 || !details.invitations().isEmpty())) {
            buttons.add(form(WithdrawalActs.REVOKE).danger("Revoke all"));
        }
        if (supports && !row.suspended()) {
            buttons.add(form(WithdrawalActs.SUSPEND).danger("Suspend"));
        }
        if (request.may(Permission.MANAGE)) {
            if (row.suspended()) {
                buttons.add(form(PersonActs.RESUME).submit("Resume"));
            }
            buttons.add(
                    row.kind() == AddressRow.Kind.RETIRED
                            ? Html.linkButton("Recover its mail", Html.url("/recovery/new", "address", address))
                            : form(WithdrawalActs.RETIRE).danger("Retire"));
        }
        return each(
                buttons.isEmpty() ? each() : Html.actions(buttons.toArray(DomContent[]::new)),
                supports && !mayGive()
                        ? p(Html.muted("Only an owner can invite them, since "
                                + details.ownersOnly().orElseThrow() + "."))
                        : each());
    }

    private DomContent devices() {
        return Html.card(
                "Devices",
                Html.rows(
                        "Devices",
                        List.of("Device", "Enrolled", "Last seen", ""),
                        details.devices().stream()
                                .sorted(Comparator.comparing(device -> !device.isServed()))
                                .toList(),
                        device -> List.of(
                                div(
                                        text(device.row().name()),
                                        br(),
                                        small(device.row().id())),
                                div(
                                        Html.when(device.row().enrolled()),
                                        br(),
                                        small(admittedBy(device.row().inviter()))),
                                Html.when(device.row().seen()),
                                standingOf(device)),
                        "No device has been enrolled."));
    }

    private DomContent standingOf(PeopleLists.Device device) {
        if (device.row().revoked()) {
            return Html.badge(Tone.NEUTRAL, "Revoked");
        }
        if (!device.block().isEmpty()) {
            return each(Html.badge(Tone.BAD, "Blocked"), br(), small(Html.sentence(device.block())));
        }
        return request.may(Permission.SUPPORT)
                ? form(WithdrawalActs.REVOKE)
                        .hidden("device", device.row().id())
                        .danger("Revoke")
                : Html.badge(Tone.GOOD, "Active");
    }

    private DomContent held() {
        return Html.card(
                "Aliases and shared mailboxes",
                Html.rows(
                        "Aliases and shared mailboxes",
                        List.of("Address", "Kind", ""),
                        details.held(),
                        held -> List.of(
                                PeopleTables.link(held.address()),
                                text(PeopleTables.kindOf(held)),
                                removal(held, address)),
                        "They have no other address."),
                PeopleTables.onlyFor(
                        request,
                        Permission.SUPPORT,
                        PersonActs.withCorrection(form(PersonActs.ALIAS)
                                        .text("alias", "New alias", "")
                                        .required())
                                .plain("Add the alias")));
    }

    private DomContent removal(AddressRow held, String person) {
        if (held.kind() == AddressRow.Kind.ALIAS) {
            return PeopleTables.onlyFor(
                    request,
                    Permission.MANAGE,
                    request.form(WithdrawalActs.RETIRE)
                            .hidden("address", held.address())
                            .danger("Retire the alias"));
        }
        return PeopleTables.onlyFor(
                request,
                Permission.SUPPORT,
                request.form(WithdrawalActs.UNSHARE)
                        .hidden("address", held.address())
                        .hidden("person", person)
                        .danger("Remove"));
    }

    private DomContent holders() {
        boolean shared = row.kind() == AddressRow.Kind.SHARED;
        String title = shared ? "Members" : "Alias of";
        DomContent adding = mayGive()
                ? GroupPages.withReaders(form(PersonActs.SHARE)).plain("Add members")
                : details.ownersOnly()
                        .<DomContent>map(why -> p(Html.muted("Only an owner can add members, since " + why + ".")))
                        .orElse(each());
        return Html.card(
                title,
                Html.rows(
                        title,
                        List.of("Address", "Name", "State", ""),
                        details.holders().items(),
                        item -> List.of(
                                PeopleTables.link(item.row().address()),
                                text(item.described().name()),
                                PeopleTables.state(item),
                                shared ? removal(row, item.row().address()) : each()),
                        "Nobody can read it."),
                PeopleTables.pager(request, PeopleTables.urlOf(address), details.holders()),
                shared ? PeopleTables.onlyFor(request, Permission.SUPPORT, adding) : each());
    }

    private DomContent directory() {
        DirectoryEntry described = details.item().described();
        return Html.card(
                "In the directory",
                form(PersonActs.DESCRIBE)
                        .text("name", "Name", described.name())
                        .textArea("groups", "Groups", String.join("\n", described.groups()))
                        .hint("One on each line. A group helps members to address mail, and gives no key.")
                        .plain("Save"));
    }

    private static Response history(Request request) throws IOException {
        String address = request.address("address").toString();
        String first = Html.url(HISTORY, "address", address);
        boolean newest = request.field("before").isEmpty();
        long below = newest ? Long.MAX_VALUE : request.number("before", "the entry", 0, Long.MAX_VALUE);
        List<AuditEntry> found = entriesOf(request, address, below, PeopleLists.PAGE_SIZE + 1);
        Optional<Long> newer = request.kdc.database.read(transaction ->
                transaction.audit.newerPage(AuditFilter.ofAddress(address), below, PeopleLists.PAGE_SIZE));
        List<AuditEntry> shown = found.stream().limit(PeopleLists.PAGE_SIZE).toList();
        return request.page(
                "History",
                p(text("What the audit log has about "), PeopleTables.link(address), text("."))
                        .withClass("lead"),
                entries(shown),
                Html.pager(
                        "Newer",
                        Optional.of(first
                                        + newer.map(number -> "&before=" + number)
                                                .orElse(""))
                                .filter(url -> !newest),
                        "Older",
                        found.size() > shown.size()
                                ? Optional.of(first + "&before="
                                        + shown.get(shown.size() - 1).number())
                                : Optional.empty()));
    }

    private static List<AuditEntry> entriesOf(Request request, String address, long below, int limit)
            throws IOException {
        return request.kdc.database.read(
                transaction -> transaction.audit.search(AuditFilter.ofAddress(address), below, limit));
    }

    private static DomContent entries(List<AuditEntry> entries) {
        return Html.rows(
                "History",
                List.of("Time", "Action", "Detail", "By"),
                entries,
                entry -> List.of(
                        Html.when(entry.time()), text(entry.action()), text(entry.detail()), text(entry.actor())),
                "The audit log has nothing about this address.");
    }
}

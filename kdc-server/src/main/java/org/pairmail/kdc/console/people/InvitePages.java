package org.pairmail.kdc.console.people;

import static j2html.TagCreator.br;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.small;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.kdc.AccessGrants;
import org.pairmail.kdc.InvitationPlan;
import org.pairmail.kdc.PeopleLists;
import org.pairmail.kdc.ValidationErrors;
import org.pairmail.kdc.console.web.Advice;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Form.Choice;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Html.Tone;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.staff.StaffList;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Inviting one person or a staff list, with a preview. */
final class InvitePages {
    static final String ONE = "/invite/one";

    private static final String LIST = "/invite/list";
    private static final String NEWCOMERS = "/invite/newcomers";
    private static final String CONFIRM = "/invite/confirm";
    private static final int MAX_REMARKS = 20;

    private InvitePages() {}

    static void addTo(Pages pages) {
        pages.get(Pages.Heading.MEMBERS, "Invite", "/invite", Permission.SUPPORT, InvitePages::forms);
        pages.post(ONE, Permission.SUPPORT, Advice.reworded(InvitePages::one));
        pages.postLarge(LIST, Permission.SUPPORT, Advice.reworded(InvitePages::list));
        pages.post(NEWCOMERS, Permission.SUPPORT, Advice.reworded(InvitePages::newcomers));
        pages.postLarge(CONFIRM, Permission.SUPPORT, Advice.reworded(InvitePages::confirm));
        DeliveryPages.addTo(pages);
    }

    static DomContent newcomersForm(Request request) {
        return request.form(NEWCOMERS).hidden("new-only", "on").plain("Invite those with no open invitation");
    }

    private static Response forms(Request request) throws IOException {
        String days = Integer.toString(InvitationDraft.USUAL_DAYS);
        return request.page(
                "Invite",
                Html.lead("An invitation enrols one device. Whoever has it gets that person’s keys."),
                Html.columns(
                        Html.card("One person", personForm(request, days)),
                        Html.card("A staff list", listForm(request, days))));
    }

    private static DomContent personForm(Request request, String days) {
        Form form = request.form(ONE)
                .text("address", "Address", "")
                .required()
                .text("name", "Name", "")
                .typed("number", "days", "Days that it can be used", days);
        if (request.may(Permission.MANAGE)) {
            form.checkbox("keep-earlier", "Leave their earlier invitations valid", false);
        }
        return form.submit("Invite");
    }

    private static DomContent listForm(Request request, String days) {
        List<Choice> encodings = Stream.concat(
                        Stream.of(
                                new Choice("", "Unicode"),
                                new Choice("windows-1252", "Western European (windows-1252)")),
                        Charset.availableCharsets().keySet().stream()
                                .filter(name -> !name.matches("IBM.*|x-(?!Mac).*|windows-1252"))
                                .map(name -> new Choice(name, name)))
                .toList();
        return request.form(LIST)
                .file("list", "File", ".xlsx,.csv,.tsv,.txt")
                .required()
                .hint("An .xlsx workbook, CSV, or one address a line, with up to "
                        + Html.count(InvitationDraft.MAX_ROWS)
                        + " rows. Nothing happens before you have seen a preview.")
                .checkbox("new-only", "Leave out those who have a device or an open invitation", true)
                .typed("number", "days", "Days that they can be used", days)
                .folded(
                        "Choose the sheet, columns or encoding",
                        form -> form.text("sheet", "Sheet", "")
                                .text("column", "Column of addresses", "")
                                .hint("A heading, or a number from 1. Columns are otherwise found by their headings.")
                                .text("name-column", "Column of names", "")
                                .text("group-column", "Column of groups", "")
                                .hint("For names and groups, “none” leaves the directory’s as they are.")
                                .list("encoding", "Encoding", encodings, ""))
                .submit("Preview");
    }

    /** A newcomer needs no preview. */
    private static Response one(Request request) throws IOException {
        InvitationDraft draft = InvitationDraft.of(
                request,
                List.of(new AccessGrants.Invitee(
                        request.address("address"), "", PeopleTables.checkedName(request.field("name")))));
        InvitationPlan plan = plan(request, draft, new ValidationErrors());
        InvitationPlan.Step step = plan.steps().get(0);
        return step.outcome() == InvitationPlan.Outcome.NEWCOMER
                        && step.voided().isEmpty()
                ? carryOut(request, draft, plan)
                : preview(request, draft, plan, each());
    }

    private static Response list(Request request) throws IOException {
        byte[] file = request.upload("list")
                .orElseThrow(() -> new Failure(ErrorCode.BAD_FILE, "choose the file of the staff list"))
                .content();
        StaffList staff = StaffList.read(
                new ByteArrayInputStream(file),
                encoding(request),
                given(request, "sheet"),
                given(request, "column"),
                given(request, "name-column"),
                given(request, "group-column"));
        InvitationDraft draft = InvitationDraft.of(request, staff.invitees());
        List<String> remarks = new ArrayList<>(staff.remarks().stream()
                .limit(MAX_REMARKS)
                .map(Advice::reworded)
                .toList());
        if (staff.remarks().size() > MAX_REMARKS) {
            remarks.add("There are " + Html.count(staff.remarks().size() - MAX_REMARKS) + " more such remarks.");
        }
        return preview(
                request,
                draft,
                plan(request, draft, staff.faults()),
                remarks.isEmpty() ? each() : Html.notice(Tone.NEUTRAL, Html.bullets(remarks)));
    }

    private static Optional<String> given(Request request, String field) {
        return Optional.of(request.field(field)).filter(typed -> !typed.isEmpty());
    }

    private static Optional<Charset> encoding(Request request) throws Failure {
        try {
            return given(request, "encoding").map(Charset::forName);
        } catch (IllegalArgumentException e) {
            throw new Failure(ErrorCode.BAD_REQUEST, "there is no such encoding; choose one from the list", e);
        }
    }

    private static Response newcomers(Request request) throws IOException {
        InvitationDraft draft =
                InvitationDraft.of(request, new PeopleLists(request.kdc).uninvited(InvitationDraft.MAX_ROWS));
        return preview(request, draft, plan(request, draft, new ValidationErrors()), each());
    }

    private static InvitationPlan plan(Request request, InvitationDraft draft, ValidationErrors errors)
            throws IOException {
        return request.administration().grants().plan(draft.invitees(), draft.terms(), errors);
    }

    private static Response confirm(Request request) throws IOException {
        InvitationDraft draft = InvitationDraft.carriedBy(request);
        InvitationPlan plan = plan(request, draft, new ValidationErrors());
        if (!plan.digest().equals(request.field("digest"))) {
            return preview(
                            request,
                            draft,
                            plan,
                            Html.notice(
                                    Tone.WARNING,
                                    "Something has changed since that preview, so nothing was done. This is what would happen now."))
                    .withStatus(409);
        }
        return carryOut(request, draft, plan);
    }

    private static Response carryOut(Request request, InvitationDraft draft, InvitationPlan plan) throws IOException {
        if (plan.count(InvitationPlan.Outcome.HAS_HAD_KEY) > 0) {
            request.requireRecentSignIn();
        }
        List<Invitation> made = new ArrayList<>();
        List<Failure> missed;
        try {
            missed = request.administration()
                    .grants()
                    .inviteAsPlanned(draft.invitees(), draft.terms(), plan.digest(), made::add);
        } catch (IOException e) {
            // Those that are stored can be shown only now.
            missed = List.of(Failure.of(e));
        }
        if (made.isEmpty() && !missed.isEmpty()) {
            throw missed.get(0);
        }
        return made.isEmpty()
                ? request.done("/people", "The directory is up to date. Nobody was invited.")
                : DeliveryPages.made(request, made, missed, draft.terms().validity());
    }

    private static Response preview(Request request, InvitationDraft draft, InvitationPlan plan, DomContent remarks)
            throws IOException {
        long again = plan.count(InvitationPlan.Outcome.HAS_HAD_KEY);
        long invited = again + plan.count(InvitationPlan.Outcome.NEWCOMER);
        long described =
                plan.steps().stream().filter(InvitationPlan.Step::described).count();
        Form form = draft.carriedIn(request.form(CONFIRM))
                .hidden("digest", plan.digest())
                .cancel("/invite");
        return request.page(
                "Preview",
                Html.lead("Nothing has been done yet."),
                remarks,
                again == 0
                        ? each()
                        : Html.notice(
                                Tone.WARNING,
                                Html.count(again, "invitation opens", "invitations open")
                                        + " mail that has been read before. Make sure who is asking for it."
                                        + " The devices that these people have are told."),
                Html.card(
                        "What will happen",
                        Html.facts(
                                Html.fact(
                                        "Invited",
                                        Html.count(invited)
                                                + (invited == 0
                                                        ? ""
                                                        : ", for "
                                                                + Html.count(
                                                                        draft.terms()
                                                                                .validity()
                                                                                .toDays(),
                                                                        "day",
                                                                        "days"))),
                                Html.fact("Left out", Html.count(plan.count(InvitationPlan.Outcome.LEFT_OUT))),
                                Html.fact(
                                        "Earlier invitations voided",
                                        Html.count(plan.steps().stream()
                                                .mapToLong(step -> step.voided().size())
                                                .sum())),
                                Html.fact("Changes to the directory", Html.count(described))),
                        invited + described == 0
                                ? p("There is nothing to do.")
                                : form.submit(
                                        invited == 0
                                                ? "Update the directory"
                                                : "Invite " + Html.count(invited, "person", "people"))),
                Html.rows(
                        "Each address",
                        List.of("Address", "Name", "Groups", "What happens"),
                        plan.steps().stream()
                                .sorted(Comparator.comparing(
                                        step -> step.outcome() != InvitationPlan.Outcome.HAS_HAD_KEY))
                                .toList(),
                        InvitePages::cellsOf,
                        "There is nobody to invite."));
    }

    private static List<DomContent> cellsOf(InvitationPlan.Step step) {
        AccessGrants.Invitee invitee = step.invitee();
        DirectoryEntry stored =
                new DirectoryEntry("", invitee.name(), invitee.groups().orElse(List.of()));
        String notes = Stream.of(
                        step.note().isEmpty() ? "" : Html.sentence(step.note()),
                        step.voided().isEmpty() ? "" : "Voids an earlier invitation.",
                        step.described() && step.outcome() != InvitationPlan.Outcome.NEWCOMER
                                ? "Changes the directory."
                                : "")
                .filter(note -> !note.isEmpty())
                .collect(Collectors.joining(" "));
        DomContent badge = switch (step.outcome()) {
            case NEWCOMER -> Html.badge(Tone.GOOD, step.partner() ? "Invited as a partner" : "Invited");
            case HAS_HAD_KEY -> Html.badge(Tone.WARNING, "Invited again");
            case LEFT_OUT -> Html.badge(Tone.NEUTRAL, "Left out");
        };
        return List.of(
                text(invitee.address().toString()),
                text(stored.name()),
                text(String.join(", ", stored.groups())),
                notes.isEmpty() ? badge : div(badge, br(), small(notes)));
    }
}

package org.pairmail.kdc.console.recovery;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import j2html.tags.DomContent;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.pairmail.core.Address;
import org.pairmail.kdc.Recoveries;
import org.pairmail.kdc.RecoveryWords;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.RecoveryRow;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Asking for a leaver's keys, deciding on that, and taking the file. */
public final class RecoveryPages {
    private static final String LIST = "/recovery";
    private static final String NEW = LIST + "/new";
    private static final String ONE = LIST + "/request";
    private static final String APPROVE = LIST + "/approve";
    private static final String REFUSE = LIST + "/refuse";
    private static final String WITHDRAW = LIST + "/withdraw";
    private static final String FILE = LIST + "/file";
    private static final int PAGE = 50;

    private RecoveryPages() {}

    public static void addTo(Pages pages) {
        pages.get(Pages.Heading.MEMBERS, "Recovery", LIST, Permission.AUDIT, RecoveryPages::list);
        pages.get(ONE, Permission.AUDIT, RecoveryPages::one);
        pages.get(NEW, Permission.MANAGE, RecoveryPages::form);
        pages.post(NEW, Permission.MANAGE, RecoveryPages::ask);
        pages.post(APPROVE, Permission.MANAGE, RecoveryPages::approve);
        pages.post(
                REFUSE,
                Permission.MANAGE,
                request ->
                        request.done(urlOf(recoveries(request).refuse(request.field("id"))), "You have refused it."));
        pages.post(WITHDRAW, Permission.MANAGE, RecoveryPages::withdraw);
        pages.post(FILE, Permission.MANAGE, RecoveryPages::file);
    }

    private static Recoveries recoveries(Request request) {
        return new Recoveries(request.administration());
    }

    private static String urlOf(Recoveries.Standing standing) {
        return Html.url(ONE, "id", standing.row().id());
    }

    private static Response list(Request request) throws IOException {
        Recoveries recoveries = recoveries(request);
        int skipped = request.field("skip").isEmpty() ? 0 : (int) request.number("skip", "the position", 0, 1_000_000);
        List<Recoveries.Standing> found = recoveries.newest(skipped, PAGE + 1);
        return request.page(
                "Recovery",
                Html.lead(
                        "Once someone is retired, nobody gets their keys. An owner can ask for them here, with a reason."
                                + " Where there are two owners, both must agree."),
                request.may(Permission.MANAGE)
                        ? Html.actions(Html.primaryLink("Recover a leaver's mail", NEW))
                        : each(),
                Html.rows(
                        "Recoveries",
                        List.of("Leaver", "For", "State", "Asked"),
                        found.stream().limit(PAGE).toList(),
                        standing -> List.of(
                                a(standing.row().scope().address()).withHref(urlOf(standing)),
                                text(recipientOf(standing.row().scope())),
                                badge(standing.state()),
                                Html.when(standing.row().requested())),
                        "Nobody has asked for a recovery."),
                Html.pager(
                        "Newer",
                        Optional.of(LIST + "?skip=" + Math.max(0, skipped - PAGE))
                                .filter(unused -> skipped > 0),
                        "Older",
                        Optional.of(LIST + "?skip=" + (skipped + PAGE)).filter(unused -> found.size() > PAGE)));
    }

    private static String recipientOf(RecoveryRow.Scope scope) {
        return scope.isForFile() ? "A file" : scope.successor();
    }

    private static DomContent badge(RecoveryRow.State state) {
        return switch (state) {
            case WAITING -> Html.badge(Html.Tone.WARNING, "Waiting");
            case APPROVED -> Html.badge(Html.Tone.GOOD, "Approved");
            case REFUSED -> Html.badge(Html.Tone.BAD, "Refused");
            case WITHDRAWN -> Html.badge(Html.Tone.NEUTRAL, "Withdrawn");
            case EXPIRED -> Html.badge(Html.Tone.NEUTRAL, "Expired");
        };
    }

    private static Response form(Request request) throws IOException {
        LocalDate begun = LocalDate.ofInstant(
                request.site.secrets().realm().periodStart(request.kdc.firstPeriod()), ZoneOffset.UTC);
        return request.page(
                "Recover a leaver's mail",
                holderNotice(request),
                Html.card(
                        "Request",
                        request.form(NEW)
                                .text("address", "Retired address", request.field("address"))
                                .required()
                                .hint("Each of the leaver's aliases needs a request of its own.")
                                .typed("date", "from", "First day", begun.toString())
                                .required()
                                .hint(
                                        "A key opens all the mail of its period, so the days are rounded to whole periods.")
                                .typed("date", "to", "Last day", "")
                                .hint("Leave it empty for everything up to the address's next holder.")
                                .radios(
                                        "for",
                                        "Who gets the keys",
                                        List.of(
                                                new Form.Choice("successor", "A successor's devices"),
                                                new Form.Choice("file", "I do, in a file")),
                                        "successor")
                                .text("successor", "Successor's address", "")
                                .textArea("reason", "Reason", "")
                                .required()
                                .hint("For the other owners and the audit log. Up to " + Recoveries.MAX_REASON_LENGTH
                                        + " characters.")
                                .checkbox(
                                        "at-once",
                                        "Give the newest keys at once, though they can still write verified mail as the leaver",
                                        false)
                                .cancel(LIST)
                                .submit("Ask for the keys")));
    }

    private static DomContent holderNotice(Request request) throws IOException {
        return request.kdc.isHolder()
                ? Html.notice(
                        Html.Tone.INFO,
                        "This server gives only its share of each key. The same recovery is needed at "
                                + request.kdc.rosterAsHolder().threshold()
                                + " holders, and \"pairmail combine\" makes a key file from their files.")
                : each();
    }

    private static Response ask(Request request) throws IOException {
        request.requireRecentSignIn();
        boolean forFile = request.field("for").equals("file");
        if (forFile != request.field("successor").isEmpty()) {
            throw new Failure(ErrorCode.BAD_REQUEST, "either name a successor, or choose a file");
        }
        Optional<Address> successor = forFile ? Optional.empty() : Optional.of(request.address("successor"));
        Recoveries.Standing standing = recoveries(request)
                .request(new Recoveries.Request(
                        request.address("address"),
                        dayIn(request.field("from")),
                        request.field("to").isEmpty() ? Optional.empty() : Optional.of(dayIn(request.field("to"))),
                        successor,
                        request.isChecked("at-once"),
                        request.field("reason")));
        return request.done(
                urlOf(standing),
                standing.state() == RecoveryRow.State.WAITING
                        ? "Your request is saved. Tell another owner, who has to approve it."
                        : "There is no second owner, so your request is approved.");
    }

    private static LocalDate dayIn(String typed) throws Failure {
        try {
            return LocalDate.parse(typed);
        } catch (DateTimeParseException e) {
            throw new Failure(ErrorCode.BAD_REQUEST, "write each day like 2031-03-01", e);
        }
    }

    private static Response one(Request request) throws IOException {
        Recoveries recoveries = recoveries(request);
        Recoveries.Standing standing = recoveries.get(request.field("id"));
        RecoveryWords words = recoveries.words();
        return request.page(
                "Recovery of " + standing.row().scope().address(),
                Html.lead(words.progress(standing)),
                caution(words, standing),
                holderNotice(request),
                Html.card("Request", facts(words, standing), buttons(request, standing)));
    }

    private static DomContent caution(RecoveryWords words, Recoveries.Standing standing) {
        return each(words.caution(standing).stream()
                .map(caution ->
                        Html.notice(standing.row().scope().atOnce() ? Html.Tone.WARNING : Html.Tone.INFO, caution)));
    }

    private static DomContent facts(RecoveryWords words, Recoveries.Standing standing) {
        RecoveryRow row = standing.row();
        return Html.facts(
                Html.fact("State", badge(standing.state())),
                Html.fact("Leaver", row.scope().address()),
                Html.fact("Mail of", words.days(row.scope())),
                Html.fact("For", recipientOf(row.scope())),
                Html.fact("Reason", row.scope().reason()),
                Html.fact("Asked by", RecoveryWords.nameOf(row.requester())),
                Html.fact("Asked", Html.when(row.requested())),
                Html.fact(
                        "Owners who agree",
                        row.approvers().isEmpty()
                                ? "None"
                                : row.approvers().stream()
                                        .map(RecoveryWords::nameOf)
                                        .collect(Collectors.joining(", "))),
                Html.fact("Id", row.id()));
    }

    private static DomContent buttons(Request request, Recoveries.Standing standing) {
        if (!request.may(Permission.MANAGE) || !standing.state().isOpen()) {
            return each();
        }
        String id = standing.row().id();
        String own = request.administration().actor.name();
        List<DomContent> buttons = new ArrayList<>();
        if (standing.approvers().contains(own)) {
            buttons.add(request.form(APPROVE).hidden("id", id).submit("Approve"));
        }
        if (recoveries(request).canCollect(standing)) {
            buttons.add(request.form(FILE).hidden("id", id).submit("Download the file"));
        }
        boolean othersRequest = standing.state() == RecoveryRow.State.WAITING
                && !standing.row().requester().equals(own);
        buttons.add(
                othersRequest
                        ? request.form(REFUSE).hidden("id", id).plain("Refuse")
                        : request.form(WITHDRAW).hidden("id", id).plain("Withdraw"));
        return Html.actions(buttons.toArray(DomContent[]::new));
    }

    private static Response approve(Request request) throws IOException {
        request.requireRecentSignIn();
        Recoveries recoveries = recoveries(request);
        Recoveries.Standing standing = recoveries.get(request.field("id"));
        RecoveryRow row = standing.row();
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Approve this recovery?",
                    "Approve",
                    p((row.scope().isForFile()
                                    ? RecoveryWords.nameOf(row.requester())
                                    : row.scope().successor())
                            + " will be able to read the mail that "
                            + row.scope().address() + " sent and received, from "
                            + recoveries.words().days(row.scope()) + ". Keys that were given cannot be taken back."),
                    caution(recoveries.words(), standing));
        }
        return request.done(urlOf(recoveries.approve(row.id())), "You have approved it.");
    }

    private static Response withdraw(Request request) throws IOException {
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Withdraw this recovery?",
                    "Withdraw",
                    p("It will give no more keys. Those that it has given still open their mail."));
        }
        return request.done(urlOf(recoveries(request).withdraw(request.field("id"))), "You have withdrawn it.");
    }

    private static Response file(Request request) throws IOException {
        request.requireRecentSignIn();
        Recoveries.KeyFile file = recoveries(request).collect(request.field("id"), request.site.secrets());
        return Response.download(
                file.standing().row().scope().address() + (request.kdc.isHolder() ? ".share" : ".key"),
                "application/octet-stream",
                out -> out.write(file.text().getBytes(UTF_8)));
    }
}

package org.pairmail.kdc.console.oversight;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.small;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import j2html.tags.DomContent;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.kdc.AuditReview;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditFilter;
import org.pairmail.kdc.store.AuditHead;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The audit log: its entries, their export, and its verification. */
public final class AuditPages {
    static final String PATH = "/audit";
    static final String VERIFY = PATH + "/verify";

    private static final String EXPORT = PATH + "/export";
    private static final String ACTION = "audit";
    private static final int PAGE_SIZE = 50;
    private static final List<String> FILTERS = List.of("address", "actor", "action", "from", "to");

    private AuditPages() {}

    public static void addTo(Pages pages) {
        pages.get(Pages.Heading.SERVER, "Audit log", PATH, Permission.AUDIT, AuditPages::list);
        pages.get(VERIFY, Permission.AUDIT, AuditPages::offerVerification);
        pages.post(VERIFY, Permission.AUDIT, AuditPages::verify);
        pages.post(EXPORT, Permission.AUDIT, AuditPages::export);
    }

    private static Response list(Request request) throws IOException {
        List<Form.Choice> actions = new ArrayList<>(List.of(new Form.Choice("", "Any")));
        request.kdc
                .database
                .read(transaction -> transaction.audit.actions())
                .forEach(action -> actions.add(new Form.Choice(action, action)));
        DomContent filters = request.filter(PATH)
                .text("address", "Address", "")
                .text("actor", "Done by", "")
                .list("action", "Action", actions, "")
                .typed("date", "from", "From", "")
                .typed("date", "to", "To", "")
                .plain("Filter");
        DomContent lead = Html.lead("Every key, refusal and administrative act, the newest first. Times are in UTC.");
        AuditFilter filter;
        long below;
        try {
            filter = filterIn(request);
            below = request.isChecked("below")
                    ? request.number("below", "the page's position", 1, Long.MAX_VALUE)
                    : Long.MAX_VALUE;
        } catch (IOException e) {
            return request.page("Audit log", lead, filters, Html.error(Failure.of(e)))
                    .withStatus(400);
        }
        List<AuditEntry> found =
                request.kdc.database.read(transaction -> transaction.audit.search(filter, below, PAGE_SIZE + 1));
        Optional<Long> newer =
                request.kdc.database.read(transaction -> transaction.audit.newerPage(filter, below, PAGE_SIZE));
        List<AuditEntry> shown = found.subList(0, Math.min(found.size(), PAGE_SIZE));
        return request.page(
                "Audit log",
                lead,
                Html.actions(
                        Html.linkButton("Verify the log", VERIFY),
                        exportForm(request, "csv").plain("Export as CSV"),
                        exportForm(request, "json").plain("Export as JSON")),
                filters,
                Html.rows(
                        "Entries",
                        List.of("Time", "Action", "Address", "Done by", "Detail"),
                        shown,
                        AuditPages::cellsOf,
                        "No entry matches."),
                Html.pager(
                        "Newer",
                        Optional.of(urlOf(request, newer.map(String::valueOf).orElse("")))
                                .filter(url -> request.isChecked("below")),
                        "Older",
                        found.size() > PAGE_SIZE
                                ? Optional.of(urlOf(
                                        request,
                                        Long.toString(shown.get(PAGE_SIZE - 1).number())))
                                : Optional.empty()));
    }

    private static List<DomContent> cellsOf(AuditEntry entry) {
        Html.Tone tone = switch (entry.action()) {
            case "refuse", "forged" -> Html.Tone.BAD;
            case "revoke", "suspend", "retire" -> Html.Tone.WARNING;
            case "key", "enrol" -> Html.Tone.INFO;
            default -> Html.Tone.NEUTRAL;
        };
        return List.of(
                each(Html.when(entry.time()), small("Entry " + entry.number())),
                Html.badge(tone, entry.action()),
                entry.address().isEmpty()
                        ? each()
                        : a(entry.address()).withHref(Html.url(PATH, "address", entry.address())),
                each(a(entry.actor()).withHref(Html.url(PATH, "actor", entry.actor())), small(entry.source())),
                text(entry.detail()));
    }

    private static String urlOf(Request request, String below) {
        return Html.url(
                PATH,
                Stream.concat(
                                FILTERS.stream().flatMap(name -> Stream.of(name, request.field(name))),
                                Stream.of("below", below))
                        .toArray(String[]::new));
    }

    private static Form exportForm(Request request, String format) {
        Form form = request.form(EXPORT).hidden("format", format);
        FILTERS.forEach(name -> form.hidden(name, request.field(name)));
        return form;
    }

    /** An administrator can be named by their bare address. */
    private static AuditFilter filterIn(Request request) throws IOException {
        String actor = request.field("actor");
        return new AuditFilter(
                actor.matches("[^:@]+@[^:@]+") ? AdministratorRow.ACTOR_PREFIX + Address.parse(actor) : actor,
                request.field("action"),
                request.isChecked("address") ? request.address("address").toString() : "",
                startOf(request.field("from")),
                startOf(request.field("to")).map(start -> start.plus(Duration.ofDays(1))));
    }

    private static Optional<Instant> startOf(String day) throws Failure {
        try {
            return day.isEmpty()
                    ? Optional.empty()
                    : Optional.of(LocalDate.parse(day).atStartOfDay().toInstant(ZoneOffset.UTC));
        } catch (DateTimeParseException e) {
            throw new Failure(ErrorCode.BAD_REQUEST, "write a date as 2026-01-31", e);
        }
    }

    private static Response export(Request request) throws IOException {
        AuditFilter filter = filterIn(request);
        boolean json = request.field("format").equals("json");
        boolean whole = FILTERS.stream().noneMatch(request::isChecked);
        note(request, filter.address(), whole ? "exported" : "exported in part");
        return Response.download(
                "audit-" + LocalDate.ofInstant(request.kdc.clock.instant(), ZoneOffset.UTC) + (whole ? "" : "-filtered")
                        + (json ? ".jsonl" : ".csv"),
                json ? "application/jsonl" : "text/csv; charset=utf-8",
                out -> {
                    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
                    AuditReview.export(request.kdc, filter::matches, json, text);
                    text.flush();
                });
    }

    private static Response offerVerification(Request request) throws IOException {
        Optional<AuditReview.Checked> last = request.kdc.database.read(AuditReview::lastChecked);
        return request.page(
                "Verify the audit log",
                Html.lead(
                        "Each entry has the hash of the one before, so the last hash, the head, stands for the whole log."),
                each(last.stream()
                        .map(checked -> Html.card(
                                "Keep this head outside the key server",
                                p(
                                        text("The log was whole, and every row authentic, on "),
                                        Html.when(checked.time()),
                                        text(". Its head was:")),
                                Html.copyable(checked.head().toString())))),
                Html.card(
                        "Verify now",
                        request.form(VERIFY)
                                .text("expect", "An earlier head", "")
                                .hint(
                                        "Paste one that you have kept. Without it, an older copy of the whole database would verify too.")
                                .submit("Verify")));
    }

    private static Response verify(Request request) throws IOException {
        Optional<AuditHead> expected = AuditHead.parse(request.field("expect").replaceAll("[\\s\\p{Z}]", ""));
        if (expected.isEmpty() && request.isChecked("expect")) {
            throw new Failure(ErrorCode.BAD_REQUEST, "a head is a number, a colon and 64 hexadecimal digits");
        }
        AuditHead head = AuditReview.verify(request.kdc, expected.stream().toList());
        note(
                request,
                "",
                "verified up to " + head.number()
                        + expected.map(kept -> " against " + kept.number()).orElse(""));
        return request.done(
                VERIFY,
                "The chain of " + Html.count(head.number()) + " entries is whole"
                        + (expected.isPresent() ? ", and passes through your head." : "."));
    }

    private static void note(Request request, String address, String detail) throws IOException {
        request.kdc.database.change(
                transaction -> transaction.audit.add(request.administration().actor, ACTION, address, detail));
    }
}

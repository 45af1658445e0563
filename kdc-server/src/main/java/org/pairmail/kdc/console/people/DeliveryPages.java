package org.pairmail.kdc.console.people;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import j2html.tags.DomContent;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.pairmail.kdc.InvitationMailing;
import org.pairmail.kdc.MailSettings;
import org.pairmail.kdc.console.web.Advice;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Html.Tone;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Getting invitations to people. They travel in the page's forms, since the key server keeps only their hashes. */
final class DeliveryPages {
    private static final String MAIL = "/invite/mail";
    private static final String DOWNLOAD = "/invite/download";

    /** With one mail's time-outs, it stays below the minute that a proxy waits. */
    private static final Duration PATIENCE = Duration.ofSeconds(25);

    private DeliveryPages() {}

    static void addTo(Pages pages) {
        pages.postLarge(MAIL, Permission.SUPPORT, Advice.reworded(DeliveryPages::mail));
        pages.postLarge(DOWNLOAD, Permission.SUPPORT, DeliveryPages::download);
    }

    static Response made(Request request, List<Invitation> invitations, List<Failure> missed, Duration validity)
            throws IOException {
        boolean one = invitations.size() == 1;
        return request.page(
                one
                        ? "Invitation for " + invitations.get(0).address()
                        : Html.count(invitations.size()) + " invitations",
                Html.lead((one ? "It enrols" : "Each enrols") + " one device within "
                        + Html.count(validity.toDays(), "day", "days")
                        + ". This page cannot be opened again, so copy, download or mail " + (one ? "it" : "them")
                        + " now."),
                missed.isEmpty()
                        ? each()
                        : Html.notice(
                                Tone.WARNING,
                                p("Not everyone was invited. Give the list again for the others."),
                                Html.bullets(missed.stream()
                                        .map(why -> Html.sentence(Advice.reworded(String.valueOf(why.getMessage()))))
                                        .toList())),
                request.kdc.isHolder()
                        ? Html.notice(
                                Tone.INFO,
                                "Each person needs invitations from "
                                        + request.kdc.rosterAsHolder().threshold()
                                        + " holders. Give yours to the person directly, never by way of another holder.")
                        : each(),
                ways(request, invitations));
    }

    private static DomContent ways(Request request, List<Invitation> invitations) throws IOException {
        boolean one = invitations.size() == 1;
        String lines = invitations.stream()
                .map(each -> (one ? "" : each.address() + " ") + each.toLine())
                .collect(Collectors.joining("\n"));
        DomContent mailing = request.kdc.database.read(MailSettings::isSetUp)
                ? each(
                        Html.notice(
                                Tone.WARNING,
                                InvitationMailing.WARNING
                                        + (request.kdc.isHolder()
                                                ? " In a split realm that takes the invitations of "
                                                        + request.kdc
                                                                .rosterAsHolder()
                                                                .threshold()
                                                        + " holders, so fewer than that should mail theirs."
                                                : "")),
                        carrying(request.form(MAIL), invitations)
                                .plain(
                                        one
                                                ? "Mail the invitation"
                                                : "Mail " + Html.count(invitations.size()) + " invitations"))
                : p(
                        Html.muted(
                                "The key server cannot send mail until an owner has set that up, under “Mail and self-service”."));
        return each(
                Html.card(
                        "Hand over",
                        p("Safest is in person, or by another channel than mail."),
                        div(Html.copyable(lines))
                                .withClass("lines")
                                .attr("tabindex", "0")
                                .attr("role", "group")
                                .attr("aria-label", "Invitations"),
                        carrying(request.form(DOWNLOAD), invitations).plain("Download as CSV")),
                Html.card("Or mail", mailing));
    }

    private static Form carrying(Form form, List<Invitation> invitations) {
        return form.multipart()
                .hidden(
                        "invitations",
                        invitations.stream().map(Invitation::toLine).collect(Collectors.joining(" ")));
    }

    private static List<Invitation> carriedBy(Request request) throws Failure {
        String[] lines = request.field("invitations").split(" ", InvitationDraft.MAX_ROWS + 1);
        if (lines.length > InvitationDraft.MAX_ROWS) {
            throw new Failure(ErrorCode.TOO_LARGE, "there are more invitations than one list gives");
        }
        List<Invitation> invitations = new ArrayList<>();
        for (String line : lines) {
            invitations.add(Invitation.parse(line));
        }
        return invitations;
    }

    private static Response download(Request request) throws IOException {
        List<Invitation> invitations = carriedBy(request);
        return Response.download("invitations.csv", "text/csv; charset=utf-8", out -> {
            Writer text = new OutputStreamWriter(out, UTF_8);
            // Without it, Excel reads the names in a legacy encoding.
            text.write('\uFEFF');
            CSVFormat.DEFAULT.printRecord(text, "address", "name", "invitation");
            for (Invitation each : invitations) {
                CSVFormat.DEFAULT.printRecord(
                        text, inert(each.address().toString()), inert(each.name()), each.toLine());
            }
            text.flush();
        });
    }

    /** A spreadsheet would run it as a formula. */
    private static String inert(String cell) {
        return cell.replaceFirst("^[-=+@]", "'$0");
    }

    private static Response mail(Request request) throws IOException {
        InvitationMailing.Result result = new InvitationMailing(request.administration())
                .send(request.site.secrets(), carriedBy(request), PATIENCE);
        String sent =
                "The mail server has taken " + Html.count(result.sent().size(), "invitation", "invitations") + ".";
        // Those that have failed go last, so that one of them cannot hold the others up each time.
        List<Invitation> left = Stream.concat(
                        result.untried().stream(), result.failed().stream().map(InvitationMailing.Unsent::invitation))
                .toList();
        if (left.isEmpty()) {
            return request.done("/people?list=no-key", sent);
        }
        return request.page(
                Html.count(left.size(), "person has", "people have") + " got no mail",
                Html.notice(
                        result.failed().isEmpty() ? Tone.INFO : Tone.WARNING,
                        sent + (result.failed().isEmpty() ? " One step had no time for more." : "")
                                + " Mail the rest below, or hand them over."),
                unsent("Failed", result.failed()),
                ways(request, left),
                unsent(
                        "Not tried",
                        result.untried().stream()
                                .map(each -> new InvitationMailing.Unsent(each, "not tried yet"))
                                .toList()));
    }

    private static DomContent unsent(String name, List<InvitationMailing.Unsent> unsent) {
        return unsent.isEmpty()
                ? each()
                : Html.rows(
                        name,
                        List.of("Address", "Why"),
                        unsent,
                        row -> List.of(
                                text(row.invitation().address().toString()),
                                text(Html.sentence(Advice.reworded(row.reason())))),
                        "");
    }
}

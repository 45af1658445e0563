package org.pairmail.kdc.console.people;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.AccessGrants;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Whom to invite, and how. It travels in the preview's form, so that any server of the realm can take the next step. */
record InvitationDraft(List<AccessGrants.Invitee> invitees, AccessGrants.Terms terms) {
    /** The preview and the invitations each have to fit on one page, in the time that a proxy waits. */
    static final int MAX_ROWS = 5000;

    static final int USUAL_DAYS = 14;

    private static final ObjectMapper JSON =
            new ObjectMapper().setDefaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL));

    private record Row(String address, String place, String name, boolean hasGroups, List<String> groups) {}

    private record Rows(List<Row> rows) {}

    static InvitationDraft of(Request request, List<AccessGrants.Invitee> invitees) throws Failure {
        if (invitees.size() > MAX_ROWS) {
            throw new Failure(
                    ErrorCode.TOO_LARGE,
                    "the console takes " + Html.count(MAX_ROWS) + " rows at a time, and the list has "
                            + Html.count(invitees.size()) + "; split it, or use: pairmail kdc invite --list");
        }
        long days = request.field("days").isEmpty() ? USUAL_DAYS : request.number("days", "the days", 1, 3650);
        return new InvitationDraft(
                invitees,
                new AccessGrants.Terms(
                        Duration.ofDays(days),
                        request.isChecked("partner"),
                        request.isChecked("new-only"),
                        request.isChecked("keep-earlier")
                                ? AccessGrants.Cancellation.NONE
                                : AccessGrants.Cancellation.ADMINISTRATORS));
    }

    static InvitationDraft carriedBy(Request request) throws IOException {
        List<AccessGrants.Invitee> invitees = new ArrayList<>();
        try {
            for (Row row : JSON.readValue("{\"rows\":" + request.field("rows") + "}", Rows.class).rows) {
                invitees.add(new AccessGrants.Invitee(
                        Address.parse(row.address),
                        row.place,
                        row.name,
                        Optional.of(row.groups).filter(groups -> row.hasGroups)));
            }
        } catch (JacksonException e) {
            throw new Failure(ErrorCode.BAD_REQUEST, "the preview's form is damaged; begin again", e);
        }
        return of(request, invitees);
    }

    Form carriedIn(Form form) throws IOException {
        return form.multipart()
                .hidden("days", Long.toString(terms.validity().toDays()))
                .hidden("partner", terms.partners() ? "on" : "")
                .hidden("new-only", terms.newOnly() ? "on" : "")
                .hidden("keep-earlier", terms.cancellation() == AccessGrants.Cancellation.NONE ? "on" : "")
                .hidden(
                        "rows",
                        JSON.writeValueAsString(invitees.stream()
                                .map(each -> new Row(
                                        each.address().toString(),
                                        each.place(),
                                        each.name(),
                                        each.groups().isPresent(),
                                        each.groups().orElse(List.of())))
                                .toList()));
    }
}

package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Address;
import org.pairmail.kdc.ConsoleClient.Page;
import org.pairmail.protocol.DirectoryEntry;
import org.pairmail.protocol.Invitation;

class ConsoleInvitingTest extends ConsolePagesCase {
    private static Page preview(ConsoleClient client, String list, String... typed) throws IOException {
        return client.get("/invite").upload("Preview", "staff.csv", list.getBytes(UTF_8), typed);
    }

    private static List<Invitation> invitationsOn(Page page) throws IOException {
        List<Invitation> found = new ArrayList<>();
        for (String line : page.html.selectFirst(".copyable code").wholeText().split("\n", -1)) {
            found.add(Invitation.parse(line));
        }
        return found;
    }

    @Test
    void aNewcomersInvitationEnrols() throws IOException {
        String address = newAddress();

        Invitation invitation = invitationsOn(
                        helpDesk.get("/invite").submit("Invite", "address", address, "name", "Åsa"))
                .get(0);
        enrol(invitation, "laptop");

        assertThat(invitation.name()).isEqualTo("Åsa");
        assertThat(show(auditor, address).text()).contains("Åsa", "1 device").doesNotContain(invitation.toLine());
    }

    @Test
    void anOwnerIsWarnedOfSomeoneWhoHasHadAKey() throws IOException {
        String address = enrolled();

        Page question = show(owner, address).submit("Invite");

        assertThat(question.text()).contains("opens mail that has been read before");
        assertThat(detailsOf(address).invitations()).isEmpty();
        assertThat(invitationsOn(question.submit("Invite 1 person"))).hasSize(1);
    }

    @Test
    void helpDeskCannotSendAnOwnersPreview() throws IOException {
        String address = enrolled();
        Page question = show(owner, address).submit("Invite");
        String[] fields = Stream.of("rows", "digest", "days")
                .flatMap(name -> Stream.of(
                        name, question.html.select("[name=" + name + "]").val()))
                .toArray(String[]::new);

        Page refusal = helpDesk.post("/invite/confirm", fields);

        assertThat(refusal.status()).isEqualTo(403);
        assertThat(refusal.error()).contains("has had a key");
        assertThat(detailsOf(address).invitations()).isEmpty();
    }

    @Test
    void aListDoesWhatItsPreviewShows() throws IOException {
        String known = enrolled();
        String fresh = newAddress();
        int before = logged();

        Page preview = preview(
                helpDesk,
                "Name;E-mail;Department\r\nKim Old;" + known + ";Legal\r\nNia New;" + fresh + ";Sales\r\n;" + fresh
                        + ";Legal\r\n");
        assertThat(preview.html.select("tbody tr").eachText())
                .containsExactly(
                        known + " Kim Old Legal Left out Has a device. Changes the directory.",
                        fresh + " Nia New Sales, Legal Invited");
        assertThat(logged()).isEqualTo(before);
        Page result = preview.submit("Invite 1 person");

        assertThat(invitationsOn(result))
                .extracting(each -> each.address().toString())
                .containsExactly(fresh);
        assertThat(detailsOf(known).item().described())
                .isEqualTo(new DirectoryEntry(known, "Kim Old", List.of("Legal")));
        assertThat(detailsOf(fresh).item().described().groups()).containsExactly("Sales", "Legal");
    }

    @Test
    void anOutdatedPreviewDoesNothing() throws IOException {
        String first = newAddress();
        String second = newAddress();
        Page preview = preview(owner, first + "\n" + second + "\n", "new-only", "");
        enrol(invite(second), "laptop");
        int before = logged();

        Page again = preview.submit("Invite 2 people");

        assertThat(again.status()).isEqualTo(409);
        assertThat(again.text()).contains("nothing was done", "Invited again");
        assertThat(logged()).isEqualTo(before);
    }

    @Test
    void sendingAPreviewTwiceVoidsNothing() throws IOException {
        Page preview = preview(owner, newAddress() + "\n" + newAddress() + "\n", "new-only", "");
        List<Invitation> invitations = invitationsOn(preview.submit("Invite 2 people"));

        assertThat(preview.submit("Invite 2 people").status()).isEqualTo(409);

        enrol(invitations.get(0), "laptop");
    }

    @Test
    void aWorkbooksSheetIsChosen() throws IOException {
        String wanted = newAddress();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (org.dhatim.fastexcel.Workbook book = new org.dhatim.fastexcel.Workbook(file, "Test", "1.0")) {
            book.newWorksheet("Leavers").value(0, 0, newAddress());
            book.newWorksheet("Staff").value(0, 0, wanted);
        }

        Page unclear = owner.get("/invite").upload("Preview", "staff.xlsx", file.toByteArray());
        Page preview = unclear.upload("Preview", "staff.xlsx", file.toByteArray(), "sheet", "staff");

        assertThat(unclear.error()).contains("Leavers, Staff", "under “Sheet”");
        assertThat(preview.html.select("tbody tr").eachText()).containsExactly(wanted + " Invited");
    }

    @Test
    void columnsAreChosenInALegacyEncoding() throws IOException {
        String address = newAddress();
        byte[] list = ("Jörg,boss@example.test," + address + ",Küche\n").getBytes(ISO_8859_1);

        Page preview = owner.get("/invite")
                .upload(
                        "Preview",
                        "a.csv",
                        list,
                        "column",
                        "3",
                        "name-column",
                        "1",
                        "group-column",
                        "4",
                        "encoding",
                        "windows-1252");

        assertThat(preview.html.select("tbody tr").eachText()).containsExactly(address + " Jörg Küche Invited");
    }

    @Test
    void eachBadLineIsNamed() throws IOException {
        int before = logged();

        Page page = preview(owner, "E-mail\n" + newAddress() + "\nhalf@\nout@other.test\n");

        assertThat(page.error().toLowerCase(Locale.ROOT)).contains("line 3", "line 4", "nobody was invited");
        assertThat(logged()).isEqualTo(before);
    }

    @Test
    void anOversizedListIsRefused() throws IOException {
        String list = IntStream.rangeClosed(0, 5000)
                .mapToObj(i -> "x" + i + "@example.test\n")
                .collect(Collectors.joining());

        assertThat(preview(owner, list).error()).contains("5,000 rows at a time");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[null]", "[{}]", "{", "[{\"address\":\"a@example.test\",\"groups\":[null]}]"})
    void aDamagedPreviewIsRefused(String rows) throws IOException {
        assertThat(owner.post("/invite/confirm", "rows", rows).error()).contains("damaged");
    }

    @Test
    void theDownloadRunsNoFormula() throws IOException {
        String address = newAddress();
        Page result = owner.get("/invite").submit("Invite", "address", address, "name", "=1+1, \"x\"");

        assertThat(result.submit("Download as CSV").body())
                .isEqualTo("\uFEFFaddress,name,invitation\r\n" + address + ",\"'=1+1, \"\"x\"\"\","
                        + invitationsOn(result).get(0).toLine() + "\r\n");
    }

    @Test
    void thoseWithNoOpenInvitationAreInvitedTogether() throws IOException {
        String waiting = invite(newAddress()).address().toString();
        String without = invite(newAddress()).address().toString();
        console.administration.revocations().revokeAll(Address.parse(without));

        Page preview = helpDesk.get("/people?list=no-key").submit("Invite those with no open invitation");

        assertThat(preview.html.select("tbody td:first-child").eachText())
                .contains(without)
                .doesNotContain(waiting);
    }

    @Test
    void anOwnerInvitesAPartner() throws IOException {
        owner.get("/partners").submit("Invite the partner", "address", "pat@other.test");

        assertThat(auditor.get("/partners").text()).contains("pat@other.test Invited");
        assertThat(auditor.get("/people?q=other.test").text()).contains("pat@other.test");
    }
}

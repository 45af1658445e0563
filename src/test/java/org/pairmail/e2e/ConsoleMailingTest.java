package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.kdc.ConsoleClient;
import org.pairmail.kdc.ConsoleClient.Page;
import org.pairmail.kdc.ConsoleFixture;
import org.pairmail.kdc.InvitationMailing;
import org.pairmail.kdc.MailSettings;
import org.pairmail.kdc.SelfService;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.protocol.Invitation;

/** The console mails invitations through a server that answers as the test says. */
class ConsoleMailingTest {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static ConsoleFixture console;
    private static ScriptedSmtp smtp;
    private static ConsoleClient owner;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        console = ConsoleFixture.start(folder);
        smtp = new ScriptedSmtp();
        owner = console.signIn(ConsoleRole.OWNER);
        assertThat(save("keys@example.test").error()).isEmpty();
    }

    @AfterAll
    static void stop() throws IOException {
        smtp.close();
        console.close();
    }

    @BeforeEach
    void reset() {
        smtp.script = heard -> "";
        smtp.taken.clear();
    }

    private static Page save(String sender) throws IOException {
        return owner.get("/mail").submit("Try and save", "smtp", smtp.at(), "security", "none", "from", sender);
    }

    private static List<String> threePeople() {
        return Stream.generate(() -> "p" + NAMES.incrementAndGet() + "@example.test")
                .limit(3)
                .toList();
    }

    private static Page invite(List<String> people) throws IOException {
        return owner.get("/invite")
                .upload("Preview", "staff.txt", String.join("\n", people).getBytes(UTF_8))
                .submit("Invite 3 people");
    }

    /** Whose invitations the server has taken, each from a mail to that person. */
    private static List<String> mailed() throws IOException {
        List<String> people = new ArrayList<>();
        for (String transactions : smtp.taken) {
            String last = transactions.substring(transactions.lastIndexOf("MAIL FROM"));
            people.add(Invitation.parse(last).address().toString());
            assertThat(last).contains("RCPT TO:<" + people.get(people.size() - 1) + ">");
        }
        return people;
    }

    private static List<String> without(Page page) {
        return page.html.select("tbody td:first-child").eachText();
    }

    @Test
    void eachPersonIsMailedTheirOwnWithSelfServiceOff() throws IOException {
        List<String> people = threePeople();
        Page made = invite(people);
        assertThat(made.text()).contains("Your mail provider", "can use the invitation");

        assertThat(made.submit("Mail 3 invitations").text()).contains("has taken 3 invitations");

        assertThat(mailed()).isEqualTo(people);
        assertThat(console.kdc.database.read(SelfService::isOn)).isFalse();
        assertThat(console.audit())
                .filteredOn(entry -> entry.action().equals("mail"))
                .extracting(AuditEntry::address)
                .containsAll(people);
    }

    @Test
    void aRefusedAddressStopsNoOther() throws IOException {
        List<String> people = threePeople();
        smtp.script = heard -> heard.startsWith("RCPT TO:<" + people.get(1)) ? "550 no such user" : "";

        Page page = invite(people).submit("Mail 3 invitations");

        assertThat(without(page)).containsExactly(people.get(1));
        assertThat(page.text()).contains("550 no such user");
        assertThat(mailed()).containsExactly(people.get(0), people.get(2));
    }

    @Test
    void afterAFailureOnlyThoseWithoutAreMailed() throws IOException {
        List<String> people = threePeople();
        smtp.script = heard -> heard.startsWith("MAIL") && !smtp.taken.isEmpty() ? "421 going down" : "";

        Page page = invite(people).submit("Mail 3 invitations");
        assertThat(without(page)).isEqualTo(people.subList(1, 3));
        smtp.script = heard -> "";
        page.submit("Mail 2 invitations");

        assertThat(mailed()).containsExactlyInAnyOrderElementsOf(people);
    }

    @Test
    void whatTheTimeDoesNotSufficeForIsLeftUntried() throws IOException {
        List<Invitation> invitations = new ArrayList<>();
        for (String person : threePeople()) {
            invitations.add(console.administration.grants().invite(Address.parse(person), Duration.ofDays(1)));
        }

        InvitationMailing.Result result =
                new InvitationMailing(console.administration).send(console.secrets, invitations, Duration.ZERO);

        assertThat(result.sent()).isEqualTo(invitations.subList(0, 1));
        assertThat(result.untried()).isEqualTo(invitations.subList(1, 3));
    }

    @Test
    void onlyThisServersOpenInvitationsAreMailed() throws IOException {
        Address ann = Address.parse("ann@example.test");
        Invitation voided = console.administration.grants().invite(ann, Duration.ofDays(1));
        Invitation open = console.administration.grants().invite(ann, Duration.ofDays(1));
        Invitation elsewhere =
                new Invitation(URI.create("https://other.test"), open.realmId(), open.tlsPin(), ann, open.secret());
        Invitation readdressed = new Invitation(
                open.kdc(), open.realmId(), open.tlsPin(), Address.parse("bob@example.test"), open.secret());

        Page page = owner.post(
                "/invite/mail", "invitations", voided.toLine() + " " + elsewhere.toLine() + " " + readdressed.toLine());

        assertThat(without(page)).hasSize(3);
        assertThat(smtp.taken).isEmpty();
    }

    @Test
    void settingsThatFailAreNotSaved() throws IOException {
        smtp.script = heard -> heard.startsWith("MAIL") ? "553 not yours" : "";

        assertThat(save("other@example.test").error()).contains("553 not yours").doesNotContain("--");

        assertThat(owner.get("/mail").text()).contains("keys@example.test");
    }

    @Test
    void selfServiceComesOnAfterItsWarning() throws IOException {
        Page question = owner.get("/mail").submit("Turn self-service on", "days", "3");
        assertThat(question.text()).contains(SelfService.WARNING);
        assertThat(console.kdc.database.read(SelfService::isOn)).isFalse();

        Page on = question.submit("Turn it on");
        assertThat(console.kdc.database.read(SelfService::isOn)).isTrue();

        on.submit("Turn self-service off");
        assertThat(console.kdc.database.read(SelfService::isOn)).isFalse();
        assertThat(console.kdc.database.read(MailSettings::isSetUp)).isTrue();
    }
}

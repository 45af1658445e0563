package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.kdc.store.ConsoleRole;

/** The console's pages for recovery and for outsiders, with two owners on their first day. */
class RecoveryPagesTest {
    private static final String ANN = "ann@example.test";
    private static ConsoleFixture console;
    private static ConsoleClient first;
    private static ConsoleClient second;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        console = ConsoleFixture.start(folder.resolve("kdc"));
        first = console.signIn(ConsoleRole.OWNER);
        second = console.signIn("second@example.test", ConsoleRole.OWNER);
        console.administration.grants().invite(Address.parse(ANN), Duration.ofDays(1));
        console.administration.revocations().retire(Address.parse(ANN), false);
    }

    @AfterAll
    static void stop() {
        console.close();
        assertThat(console.problems).isEmpty();
    }

    private static ConsoleClient.Page askForFile(String address, String reason) throws IOException {
        return first.get("/recovery/new?address=" + address)
                .submit("Ask for the keys", "for", "file", "reason", reason, "at-once", "on");
    }

    private static String pathOf(ConsoleClient.Page request) {
        return "/recovery/request?id=" + request.html.select("input[name=id]").val();
    }

    @Test
    void theFileComesOnceTheSecondOwnerHasApproved() throws IOException {
        ConsoleClient.Page asked = askForFile(ANN, "A court order");
        assertThat(asked.html.select("main button").eachText()).containsExactly("Withdraw");

        ConsoleClient.Page question = second.get(pathOf(asked)).submit("Approve");
        assertThat(question.text()).contains("can write verified mail as " + ANN);
        question.submit("Approve");

        String file = first.get(pathOf(asked)).submit("Download the file").body();
        assertThat(MemberKey.parse(file, ConsoleFixture.WEAK).address()).hasToString(ANN);
    }

    @Test
    void theSecondOwnerCanRefuse() throws IOException {
        assertThat(second.get(pathOf(askForFile(ANN, "Curious")))
                        .submit("Refuse")
                        .text())
                .contains("It was refused");
    }

    @Test
    void aReasonStaysText() throws IOException {
        ConsoleClient.Page asked = askForFile(ANN, "<b id=planted>Why</b>");
        assertThat(asked.text()).contains("<b id=planted>Why</b>");
    }

    @Test
    void aRefusedFormKeepsTheReason() throws IOException {
        ConsoleClient.Page refused = askForFile("nobody@example.test", "A long story");
        assertThat(refused.error()).contains("has never been anybody's");
        assertThat(refused.html.select("textarea").val()).isEqualTo("A long story");
    }

    @Test
    void anAuditorHasNothingToPress() throws IOException {
        ConsoleClient.Page seen = console.signIn(ConsoleRole.AUDITOR).get(pathOf(askForFile(ANN, "An audit")));
        assertThat(seen.text()).contains("An audit");
        assertThat(seen.html.select("main button")).isEmpty();
    }

    @Test
    void outsidersCannotBeAllowedWithoutMail() throws IOException {
        assertThat(first.get("/outsiders").submit("Allow it").error()).contains("how the key server sends mail");
    }

    @Test
    void theLinkToTheAppMustBeHttps() throws IOException {
        assertThat(first.get("/outsiders")
                        .submit("Save the link", "url", "javascript:alert(1)")
                        .error())
                .contains("must begin with https://");
    }
}

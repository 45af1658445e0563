package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

class ConsoleSessionsTest {
    private static ConsoleFixture console;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        console = ConsoleFixture.start(folder);
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    private static boolean isSignedIn(ConsoleClient client) throws IOException {
        return client.get("/account").path().equals("/account");
    }

    private static String newLink() throws IOException {
        return console.linkFor("owner@example.test", ConsoleRole.OWNER).toString();
    }

    @Test
    void fetchingALinkDoesNotUseItUp() throws IOException {
        String link = newLink();
        ConsoleClient scanner = new ConsoleClient(console.url);
        scanner.get(link);

        assertThat(isSignedIn(scanner)).isFalse();
        assertThat(new ConsoleClient(console.url).get(link).submit("Sign in").text())
                .contains("Add a passkey now");
    }

    @Test
    void aLinkWorksOnce() throws IOException {
        String link = newLink();
        ConsoleClient late = new ConsoleClient(console.url);
        ConsoleClient.Page welcome = late.get(link);
        new ConsoleClient(console.url).get(link).submit("Sign in");

        assertThat(welcome.submit("Sign in").error()).contains("has been used");
        assertThat(isSignedIn(late)).isFalse();
        assertThat(console.audit()).last().extracting(AuditEntry::action).isEqualTo("refuse");
    }

    @Test
    void aLinkExpires() throws IOException {
        String link = newLink();
        console.pass(Administrators.LINK_LASTS);

        assertThat(new ConsoleClient(console.url).get(link).status()).isEqualTo(403);
    }

    @Test
    void aNewLinkEndsTheOneBefore() throws IOException {
        String link = newLink();
        newLink();

        assertThat(new ConsoleClient(console.url).get(link).status()).isEqualTo(403);
    }

    @Test
    void aLinksTokenIsNoSession() throws IOException {
        ConsoleClient client = console.signIn(ConsoleRole.OWNER);
        String token = newLink().replaceFirst(".*=", "");
        client.cookies.replaceAll((name, value) -> token);

        assertThat(isSignedIn(client)).isFalse();
    }

    @Test
    void anIdleSessionEnds() throws IOException {
        ConsoleClient client = console.signIn(ConsoleRole.OWNER);
        console.pass(ConsoleSessions.IDLE);

        assertThat(client.get("/").path()).isEqualTo("/sign-in");
    }

    @Test
    void aSessionInUseEndsAfterTwelveHours() throws IOException {
        ConsoleClient client = console.signIn(ConsoleRole.OWNER);
        int minutes = 0;
        while (isSignedIn(client) && minutes < 2000) {
            console.pass(Duration.ofMinutes(25));
            minutes += 25;
        }

        assertThat(minutes).isEqualTo(725);
    }

    @Test
    void signingOutEndsTheSessionOnTheServer() throws IOException {
        ConsoleClient client = console.signIn(ConsoleRole.OWNER);
        ConsoleClient copy = new ConsoleClient(console.url);
        copy.cookies.putAll(client.cookies);

        client.get("/account").submit("Sign out");

        assertThat(isSignedIn(copy)).isFalse();
    }

    @Test
    void aFormFromAnEndedSessionSaysThatNothingChanged() throws IOException {
        ConsoleClient.Page page = console.signIn(ConsoleRole.OWNER).get("/administrators");
        console.pass(ConsoleSessions.IDLE);

        assertThat(page.submit("Add and make a link", "address", "late@example.test")
                        .text())
                .contains("nothing was changed");
        assertThat(console.audit()).extracting(AuditEntry::address).doesNotContain("late@example.test");
    }

    @Test
    void removingAnAccountEndsItsSessionForGood() throws IOException {
        ConsoleClient client = console.signIn("gone@example.test", ConsoleRole.AUDITOR);
        Administrators accounts = new Administrators(console.administration);

        accounts.remove(Address.parse("gone@example.test"));
        accounts.add(Address.parse("gone@example.test"), ConsoleRole.AUDITOR);

        assertThat(isSignedIn(client)).isFalse();
    }

    @Test
    void aChangeOfRoleEndsTheSession() throws IOException {
        ConsoleClient client = console.signIn("moved@example.test", ConsoleRole.AUDITOR);

        new Administrators(console.administration).setRole(Address.parse("moved@example.test"), ConsoleRole.HELP_DESK);

        assertThat(isSignedIn(client)).isFalse();
    }

    @Test
    void removingAnAccountAsksFirst() throws IOException {
        ConsoleClient leaver = console.signIn("leaver@example.test", ConsoleRole.HELP_DESK);
        ConsoleClient.Page question = console.signIn(ConsoleRole.OWNER)
                .get("/administrators")
                .follow("leaver@example.test")
                .submit("Remove");
        assertThat(isSignedIn(leaver)).isTrue();

        assertThat(question.submit("Remove the account").text()).contains("leaver@example.test can no longer sign in");
        assertThat(isSignedIn(leaver)).isFalse();
    }

    @Test
    void anOldSessionCannotChangeAccounts() throws IOException {
        ConsoleClient owner = console.signIn(ConsoleRole.OWNER);
        console.pass(Duration.ofMinutes(16));

        assertThat(owner.get("/administrators")
                        .submit("Add and make a link", "address", "new@example.test")
                        .error())
                .contains("last 15 minutes");
    }

    @Test
    void guessingIsCutOffWithoutFillingTheLog() throws IOException {
        SignInMethods guesser = new SignInMethods(console.kdc, "192.0.2.1");
        List<ErrorCode> codes = IntStream.range(0, 150)
                .mapToObj(i -> catchThrowableOfType(Failure.class, () -> guesser.useLink("guess " + i))
                        .code())
                .toList();

        assertThat(codes).startsWith(ErrorCode.REFUSED).contains(ErrorCode.RATE_LIMITED);
        assertThat(console.audit())
                .filteredOn(entry -> entry.source().equals("192.0.2.1"))
                .hasSize(Collections.frequency(codes, ErrorCode.REFUSED));
    }
}

package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.pairmail.kdc.SignOnSetup;
import org.pairmail.kdc.store.AdministratorRows;
import org.pairmail.kdc.store.ConsoleRole;

/** Administrators' way in by the provider, and the console's page for sign-on. */
class SignOnConsoleTest extends SignOnCase {
    private RunningConsole console;

    @BeforeAll
    void startConsole() throws IOException {
        console = new RunningConsole(server);
    }

    @AfterAll
    void stopConsole() {
        console.close();
    }

    private Document signOn() throws IOException {
        return new PlainBrowser().open(console.url + "/sign-on/start");
    }

    private void assertSignedIn(Document page) {
        assertThat(page.location()).matches(console.url + "/s/[0-9a-f]+/");
        assertThat(page.text()).contains(email);
    }

    @Test
    void anAdministratorSignsIn() throws IOException {
        console.add(name, ConsoleRole.HELP_DESK);
        assertSignedIn(signOn());
    }

    @Test
    void aMemberIsNoAdministrator() throws IOException {
        assertThat(signOn().text()).contains("has no account in the console");
    }

    @Test
    void anUnverifiedAddressIsRefused() throws IOException {
        console.add(name, ConsoleRole.HELP_DESK);
        provider.claims.put("email_verified", false);
        assertThat(signOn().text()).contains("has not verified");
    }

    @Test
    void withoutItsOwnClientTheConsoleTakesNoSignOn() throws IOException {
        console.add(name, ConsoleRole.HELP_DESK);
        SignOnSetup.Registration both = provider.registration();
        turnOn(new SignOnSetup.Registration(both.provider(), both.devices(), Optional.empty(), List.of()));
        assertThat(signOn().text()).contains("sign-on is off");
    }

    @Test
    void anAnswerCountsOnlyInTheBrowserThatAsked() throws IOException {
        console.add(name, ConsoleRole.HELP_DESK);
        URI answer = provider.answerTo(URI.create(new PlainBrowser().redirectFrom(console.url + "/sign-on/start")));
        PlainBrowser other = new PlainBrowser();
        other.redirectFrom(console.url + "/sign-on/start");
        assertThat(other.open(answer).text()).contains("not begun in this browser");
    }

    @Test
    void anOwnerAddsSignOnFromASession() throws IOException {
        PlainBrowser browser = console.signedIn(name, ConsoleRole.OWNER);
        browser.follow(browser.open(console.url + "/sign-on/start"), "Go to the provider");
        assertSignedIn(signOn());
    }

    @Test
    void aLinkFromElsewhereAddsNoSignOnToAnOwner() throws IOException {
        console.signedIn(name, ConsoleRole.OWNER).open(console.url + "/sign-on/start?token=guessed");
        assertThat(signOn().text()).contains("must first sign in by a link");
    }

    @Test
    void anOwnerSetsItUp() throws IOException {
        setup().turnOff();
        provider.secret = "the-secret";
        PlainBrowser browser = console.signedIn(name, ConsoleRole.OWNER);
        Document form = browser.follow(browser.open(console.url + "/sign-on"), "Set up sign-on");
        Document page = browser.submit(
                form, "Turn on", "where", provider.issuer(), "client", "pairmail", "secret", "the-secret");
        assertThat(page.text()).contains(link().toLine());
        assertEnrolsAs(name, email);
    }

    @Test
    void aWrongIssuerChangesNothing() throws IOException {
        PlainBrowser browser = console.signedIn(name, ConsoleRole.OWNER);
        Document page = browser.submit(
                browser.open(console.url + "/sign-on/set-up"), "Turn on", "where", provider.issuer() + "/wrong");
        assertThat(page.select("[role=alert]").text()).contains("has no such page");
        assertEnrolsAs(name, email);
    }

    @Test
    void rebindingAsksFirst() throws IOException {
        server.client(name);
        PlainBrowser browser = console.signedIn(name, ConsoleRole.OWNER);
        Document question = browser.submit(browser.open(console.url + "/sign-on"), "Rebind", "address", email);
        assertThat(setup().state().open()).doesNotContain(email);
        browser.submit(question, "Rebind");
        assertThat(setup().state().open()).contains(email);
    }

    @Test
    void revokingSaysThatSignOnClosesOnlyWhileItIsOn() throws IOException {
        enrol(name);
        PlainBrowser browser = console.signedIn("owner-of-" + name, ConsoleRole.OWNER);
        Document person = browser.open(console.url + "/people/show?address=" + email);

        String whileOn = browser.submit(person, "Revoke all").text();
        setup().turnOff();

        assertThat(whileOn).contains("Sign-on closes for this person");
        assertThat(browser.submit(person, "Revoke all").text())
                .contains("cannot be undone")
                .doesNotContain("Sign-on closes");
    }

    @Test
    void anAccountWithAPasskeyIsNotBoundAtFirstUse() throws IOException {
        console.add(name, ConsoleRole.HELP_DESK);
        server.kdc.database.change(transaction -> transaction.administrators.put(
                new AdministratorRows.Passkey(name, email, "key", "", 0, transaction.now, transaction.now)));

        assertThat(signOn().text()).contains("must first sign in by a link or a passkey");
    }
}

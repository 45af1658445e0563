package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.virtualauthenticator.VirtualAuthenticator;
import org.openqa.selenium.virtualauthenticator.VirtualAuthenticatorOptions;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.kdc.AccessGrants;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.KeyIssuer;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.kdc.PartnerRequests;
import org.pairmail.kdc.RequestGuard;
import org.pairmail.kdc.ValidationErrors;
import org.pairmail.kdc.console.ConsoleServer;
import org.pairmail.kdc.console.Sections;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.Tokens;

/** The console in a real browser, on PostgreSQL. With -Dscreenshots=FOLDER, it saves each page as it checks it. */
class ConsoleBrowserIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>\"'&amp;";
    private static final String OWNER = "ida@example.test";
    private static final int WIDE = 1280;
    private static final int PHONE = 360;

    private static KeyServer server;
    private static ConsoleServer console;
    private static Chromium browser;
    private static URI url;
    private static FakeProvider provider;
    private static MailedCodes codes;

    /** What the present session's URLs begin with. */
    private static String base;

    private VirtualAuthenticator authenticator;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        browser = new Chromium(folder.resolve("browser"));
        server = new KeyServer(
                folder, "example.test", Curve.A512, Optional.of(DatabaseUrl.postgresql(Postgres.newDatabase())));
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            url = URI.create("http://localhost:" + free.getLocalPort());
        }
        Administrators accounts = new Administrators(server.administration());
        accounts.setUrl(Optional.of(url));
        accounts.add(Address.parse(OWNER), ConsoleRole.OWNER);
        accounts.add(server.address("help"), ConsoleRole.HELP_DESK);
        provider = new FakeProvider();
        codes = new MailedCodes();
        server.administration().signOn().turnOn(provider.registration(), Optional.of(server.secrets));
        codes.allowOutsiders(server.administration(), server.secrets, 10);
        hire();
        console = new ConsoleServer(server.kdc, server.secrets, url, ServerOptions.onLoopback(url.getPort()));
    }

    /** Over three weeks, so that the chart has something to show. */
    private static void hire() throws IOException {
        List<String> names = List.of(
                "Ann Archer",
                "Bob Baker",
                "Carla Costa",
                "Dev Desai",
                "Emi Endo",
                "Finn Fischer",
                "Gus Gray",
                "Hana Holm");
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            server.clock.now = server.clock.now.plus(Duration.ofDays(i % 2 * 3));
            Invitation invitation = server.grants()
                    .invite(
                            List.of(new AccessGrants.Invitee(
                                    server.address(name.split(" ")[0]), "", i == 1 ? MARKUP : name)),
                            new AccessGrants.Terms(Duration.ofDays(14), false, false, AccessGrants.Cancellation.NONE),
                            new ValidationErrors())
                    .get(0);
            if (i < 6) {
                new KdcClient(DeviceCredentials.invitedBy(invitation), KeyServer.OPTIONS)
                        .enrol(invitation, i == 1 ? MARKUP : "Laptop");
            }
        }
        server.invitePartner("a.very.long.address.of.an.outside.lawyer@the-chambers-of-long-names.example");
        Invitation inviter = server.grants().invite(server.address("ines"), Duration.ofDays(1));
        String credential = Tokens.random(32);
        RequestGuard guard = new RequestGuard(server.kdc);
        new KeyIssuer(server.kdc, server.secrets.master(), guard).enrol("", inviter.secret(), credential, "Laptop");
        new PartnerRequests(server.kdc, guard).add("", credential, Address.parse("olga@customer.example"));
        server.administration().signOn().rebind(List.of(server.address("carla")));
        server.revocations().retire(server.address("gus"), false);
        new OrganisationPins(server.administration())
                .pin(MasterKey.generate(Curve.A512, 30, KeyServer.OPTIONS)
                        .withDomains(List.of("other.test"))
                        .realm());
        server.revocations().setSuspended(server.address("finn"), true);
        KeyServer.raw(server.url(), "GET", "/v1/me", Tokens.random(32), Map.of());
    }

    @AfterAll
    static void stop() throws IOException {
        if (browser != null) {
            browser.close();
        }
        if (console != null) {
            console.close();
            server.close();
            provider.close();
            codes.close();
        }
    }

    @BeforeEach
    void signInByALink() throws IOException {
        browser.show(WIDE, false);
        authenticator = browser.driver.addVirtualAuthenticator(new VirtualAuthenticatorOptions()
                .setHasResidentKey(true)
                .setHasUserVerification(true)
                .setIsUserVerified(true));
        browser.driver.get(newLink());
        browser.click("Sign in", "Add a passkey now");
        base = String.valueOf(browser.driver.getCurrentUrl()).replaceFirst("/account$", "");
    }

    @AfterEach
    void checkThatNothingWasBlocked() {
        browser.driver.removeVirtualAuthenticator(authenticator);
        assertThat(browser.complaints()).isEmpty();
    }

    private static String newLink() throws IOException {
        return new Administrators(server.administration())
                .newLink(Address.parse(OWNER))
                .toString();
    }

    private static void open(String path) {
        browser.driver.get(base + path);
    }

    private static void addPasskeyThenSignOut() {
        browser.click("Add a passkey", "The passkey is added");
        browser.find(".account button").click();
        browser.await("Sign in with a passkey");
    }

    /** Lets the script fill the form in, and returns what it would have sent. */
    private static String answerToAChallenge() {
        return (String) browser.driver.executeAsyncScript("""
                const form = document.querySelector('form');
                form.submit = () => arguments[0](new URLSearchParams(new FormData(form)).toString());
                form.requestSubmit();""");
    }

    private static Object statusOfSending(String answer) {
        return browser.driver.executeAsyncScript(
                "fetch('/sign-in', {method: 'POST', body: new URLSearchParams(arguments[0])}).then(page => arguments[1](page.status))",
                answer);
    }

    @Test
    void aPasskeySignsIn() throws IOException {
        addPasskeyThenSignOut();

        browser.click("Sign in with a passkey", "Roll-out");

        assertThat(server.audit())
                .last()
                .extracting(AuditEntry::actor, AuditEntry::detail)
                .containsExactly("console:" + OWNER, "by passkey");
    }

    @Test
    void anotherServerOnLocalhostGetsNoCookie() throws IOException {
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            byte[] page = ("<main>Cookies: " + exchange.getRequestHeaders().get("Cookie")).getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        other.start();
        try {
            browser.driver.get("http://localhost:" + other.getAddress().getPort() + "/account");

            assertThat(browser.text()).startsWith("Cookies:").doesNotContain("session");
        } finally {
            other.stop(0);
        }
    }

    @Test
    void signOnThatASessionAddsSignsIn() {
        provider.logIn("ida", OWNER);
        browser.click("Add single sign-on", "Add sign-on to your account?");
        browser.click("Go to the provider", "You can now sign in by sign-on");
        browser.find(".account button").click();
        browser.await("Sign in with a passkey");

        browser.click("Use single sign-on", "Roll-out");
    }

    @Test
    void aPasskeysAnswerCountsOnceOnAnyServer() throws IOException {
        addPasskeyThenSignOut();
        String answer = answerToAChallenge();
        console.close();
        server.stop();
        server.start();
        console = new ConsoleServer(server.kdc, server.secrets, url, ServerOptions.onLoopback(url.getPort()));

        assertThat(List.of(statusOfSending(answer), statusOfSending(answer))).containsExactly(200L, 403L);
    }

    @Test
    void anAnswerToAnotherChallengeIsRefused() {
        addPasskeyThenSignOut();
        String first = answerToAChallenge();
        String second = answerToAChallenge();

        assertThat(statusOfSending(
                        second.replaceFirst("&signature=.*", first.replaceFirst(".*&signature=", "&signature="))))
                .isEqualTo(403L);
        assertThat(statusOfSending(first)).isEqualTo(200L);
    }

    @Test
    void aRemovedPasskeyNoLongerSignsIn() {
        browser.click("Add a passkey", "The passkey is added");
        browser.click("Remove", "It is your only passkey");
        browser.click("Remove the passkey", "The passkey is removed");
        browser.find(".account button").click();
        browser.await("Sign in with a passkey");

        browser.click("Sign in with a passkey", "does not know that passkey");
    }

    @Test
    void anAdministratorCanBeAddedByKeyboardOnAPhone() {
        browser.show(PHONE, false);
        assertThat(browser.find("#menu").isDisplayed()).isFalse();
        browser.tabTo("Menu");
        browser.press(Keys.SPACE);
        browser.tabTo("Administrators");
        browser.press(Keys.ENTER);
        browser.await("Add an administrator");
        browser.tabTo("Skip to the content");
        browser.press(Keys.ENTER);
        browser.tabTo("address");
        browser.press("audit@example.test" + Keys.TAB + Keys.ARROW_DOWN + Keys.TAB + Keys.ENTER);
        browser.await("A link for audit@example.test");
        browser.tabTo("Copy");
        browser.press(Keys.ENTER);
        browser.await("Copied");

        browser.driver.get(browser.find(".copyable code").getText());
        assertThat(browser.text()).contains("Auditor");
    }

    @Test
    void markupInNamesStaysText() {
        browser.find("[name=name]").sendKeys(MARKUP);
        browser.click("Add a passkey", "The passkey is added");

        for (String path : List.of("/account", "/people", "/people/show?address=bob%40example.test")) {
            open(path);
            assertThat(browser.text()).as(path).contains(MARKUP);
            assertThat(browser.driver.findElements(By.tagName("img"))).as(path).isEmpty();
        }
    }

    @Test
    void theChecksFindPlantedFaults() throws IOException {
        browser.driver.executeScript("""
                const field = document.createElement('input');
                field.style.width = '2000px';
                document.querySelector('main').append(field, Object.assign(document.createElement('script'), {text: '1'}));""");

        assertThat(browser.accessibilityFaults()).anyMatch(fault -> fault.startsWith("label"));
        assertThat(browser.scrollsSideways()).isTrue();
        assertThat(browser.complaints()).anyMatch(message -> message.contains("Content Security Policy"));
    }

    @Test
    void everyPageIsAccessibleAtAnyWidth() throws IOException {
        open("/groups");
        browser.find("[name=name]").sendKeys("Sales");
        browser.find("[name=people]").sendKeys("ann@example.test\nbob@example.test");
        browser.click("Make the group", "ann@example.test");
        open("/recovery/new?address=gus%40example.test");
        browser.find("[name=for][value=file]").click();
        browser.find("[name=reason]").sendKeys("A customer's open order");
        browser.find("[name=at-once]").click();
        browser.click("Ask for the keys", "A customer's open order");
        List<String> faults = new ArrayList<>();
        Map<String, String> linked = new HashMap<>();
        List<String> waiting = new ArrayList<>();
        Sections.all(server.kdc).routes().stream()
                .filter(route ->
                        route.method().equals("GET") && route.permission().isPresent())
                .forEach(route -> waiting.add(route.path()));
        linked.put("/people/history", base + "/people/history?address=ann%40example.test");
        linked.put("/organisations/replace", base + "/organisations/replace?domains=other.test");
        waiting.addAll(List.of("/sign-on/start", "/sign-in", "/no-such-page"));
        linked.put("/welcome", newLink());
        waiting.add("/welcome");
        for (String path : waiting) {
            // A page about one thing is registered after the list that links to it.
            browser.driver.get(linked.getOrDefault(path, base + path));
            for (Object link : (List<?>)
                    browser.driver.executeScript("return [...document.querySelectorAll('td a')].map(a => a.href)")) {
                String target = URI.create(((String) link).replace(base, "")).getPath();
                if (!target.equals(path)) {
                    linked.putIfAbsent(target, (String) link);
                }
            }
            assertThat(browser.driver.findElements(By.cssSelector("[role=alert]")))
                    .as(path)
                    .isEmpty();
            faults.addAll(faultsOf(path));
        }
        open("/people/show?address=ann%40example.test");
        browser.driver
                .findElement(By.xpath("//main//button[starts-with(., 'Retire')]"))
                .click();
        browser.await("Cancel");
        faults.addAll(faultsOf("/question"));
        open("/invite");
        Path list = Files.writeString(
                server.folder.resolve("staff.csv"),
                "Name,Email\nZo\u00eb Zhang,zoe@example.test\nAnn Archer,ann@example.test\n");
        browser.find("[type=file]").sendKeys(list.toString());
        browser.click("Preview", "zoe@example.test");
        faults.addAll(faultsOf("/preview"));
        browser.find("main button.primary").click();
        browser.await("pairmail:invite/");
        faults.addAll(faultsOf("/invitations"));
        open("/invite");
        browser.find("[name=address]").sendKeys("someone@elsewhere.test" + Keys.ENTER);
        browser.await("elsewhere.test");
        faults.addAll(faultsOf("/error"));

        assertThat(faults).isEmpty();
    }

    private static List<String> faultsOf(String name) throws IOException {
        List<String> faults = new ArrayList<>();
        String folder = System.getProperty("screenshots", "");
        for (int width : List.of(WIDE, PHONE)) {
            browser.show(width, width == PHONE);
            faults.addAll(
                    width == WIDE
                            ? browser.accessibilityFaults()
                            : browser.accessibilityFaults("color-contrast", "target-size"));
            if (browser.scrollsSideways()) {
                faults.add("it scrolls sideways at " + width);
            }
            if (!folder.isEmpty()) {
                browser.saveScreenshot(Path.of(folder, width + name.replace('/', '-') + ".png"));
            }
        }
        browser.show(WIDE, false);
        return faults.stream().map(fault -> name + ": " + fault).toList();
    }
}

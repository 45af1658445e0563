package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.kdc.console.Sections;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.support.ErrorCode;

/** What holds for every page, whoever adds it. */
class ConsoleGuardsTest {
    private static ConsoleFixture console;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        console = ConsoleFixture.start(folder);
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    private static List<Pages.Route> guarded(String method) {
        return Sections.all(console.kdc).routes().stream()
                .filter(route ->
                        route.method().equals(method) && route.permission().isPresent())
                .toList();
    }

    private static HttpRequest.Builder post(String path, String body) {
        return HttpRequest.newBuilder(console.url.resolve(path)).POST(HttpRequest.BodyPublishers.ofString(body));
    }

    @Test
    void onlyTheWaysInAreOpen() {
        assertThat(Sections.all(console.kdc).routes())
                .filteredOn(route -> route.permission().isEmpty())
                .extracting(Pages.Route::path)
                .allMatch(path -> path.matches("/(sign-in.*|sign-on/.*|welcome|console\\.(css|js)|icon\\.svg)"));
    }

    @Test
    void everyPageNeedsASession() throws IOException {
        for (Pages.Route route : guarded("GET")) {
            assertThat(new ConsoleClient(console.url).get(route.path()).path())
                    .as(route.path())
                    .isEqualTo("/sign-in");
        }
    }

    @Test
    void everyFormNeedsTheSessionsOwnToken() throws IOException {
        String foreign = console.signIn(ConsoleRole.AUDITOR)
                .get("/")
                .html
                .select("[name=_csrf]")
                .val();
        ConsoleClient owner = console.signIn(ConsoleRole.OWNER);

        for (Pages.Route route : guarded("POST")) {
            for (String body : List.of("", "_csrf=" + foreign)) {
                assertThat(owner.send(post(route.path(), body).header("Origin", console.url.toString()))
                                .error())
                        .as(route.path())
                        .contains("not from your present session");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "http://localhost:1", "https://elsewhere.test"})
    void aFormFromAnotherOriginIsRefused(String origin) throws IOException {
        ConsoleClient owner = console.signIn(ConsoleRole.OWNER);
        HttpRequest.Builder request = post(
                "/sign-out",
                "_csrf=" + owner.get("/").html.select("[name=_csrf]").val());

        assertThat(owner.send(origin.isEmpty() ? request : request.header("Origin", origin))
                        .status())
                .isEqualTo(403);
        assertThat(owner.get("/").path()).isEqualTo("/");
    }

    @Test
    void underAnotherHostsNameItShowsNoPage() throws IOException {
        ConsoleClient.Page page =
                console.signIn(ConsoleRole.OWNER).get("http://127.0.0.1:" + console.url.getPort() + "/");

        assertThat(page.status()).isEqualTo(421);
        assertThat(page.body()).contains(console.url.toString()).doesNotContain("example.test");
    }

    @ParameterizedTest
    @CsvSource({"HELP_DESK, AUDIT MANAGE", "AUDITOR, SUPPORT MANAGE"})
    void aRoleIsRefusedWhatItLacks(ConsoleRole role, String lacking) throws IOException {
        ConsoleClient client = console.signIn(role);

        for (Pages.Route route : Sections.all(console.kdc).routes()) {
            if (route.permission()
                    .filter(needed -> lacking.contains(needed.name()))
                    .isPresent()) {
                ConsoleClient.Page page =
                        route.method().equals("GET") ? client.get(route.path()) : client.post(route.path());
                assertThat(page.error()).as(route.path()).contains("does not allow this");
            }
        }
    }

    @Test
    void whatEveryRoleMayPostChangesOnlyItsOwnAccount() {
        assertThat(guarded("POST"))
                .filteredOn(route -> route.permission().orElseThrow() == Permission.READ)
                .extracting(Pages.Route::path)
                .allMatch(path -> path.matches("/account/.*|/sign-out|/scim/check"));
    }

    @Test
    void noPageWritesToTheAuditLog() throws IOException {
        ConsoleClient owner = console.signIn(ConsoleRole.OWNER);
        List<AuditEntry> before = console.audit();

        for (Pages.Route route : guarded("GET")) {
            owner.get(route.path());
        }

        assertThat(console.audit()).isEqualTo(before);
    }

    @Test
    void noRouteFailsOnMissingOrOddFields() throws IOException {
        ConsoleClient owner = console.signIn(ConsoleRole.OWNER);
        String odd = "%00%27%22%3C-99999999999999999999";
        String query = Stream.of("address", "after", "below", "from", "id", "list", "name", "q", "_from")
                .map(name -> name + "=" + odd)
                .collect(Collectors.joining("&", "?", ""));

        for (Pages.Route route : guarded("GET")) {
            owner.get(route.path() + query);
        }
        for (Pages.Route route : guarded("POST")) {
            if (!route.path().equals("/sign-out")) {
                owner.post(route.path());
                owner.post(route.path() + query);
            }
        }

        assertThat(console.problems).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/sign-in", "/no-such-page", "/console.js"})
    void everyAnswerHasTheStrictPolicy(String path) throws IOException {
        assertThat(console.signIn(ConsoleRole.OWNER)
                        .get(path)
                        .response
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe", "http", "*");
    }

    @Test
    void anOversizedFormIsRefused() throws IOException {
        ConsoleClient.Page page = console.signIn(ConsoleRole.OWNER)
                .get("/administrators")
                .submit(
                        "Add and make a link",
                        "address",
                        "big@example.test",
                        "padding",
                        "x".repeat(Pages.MAX_FORM_BYTES));

        assertThat(page.status()).isEqualTo(413);
        assertThat(page.error()).contains("256 KiB");
        assertThat(console.audit()).extracting(AuditEntry::address).doesNotContain("big@example.test");
    }

    @ParameterizedTest
    @CsvSource({
        "application/x-www-form-urlencoded, token=%zz",
        "multipart/form-data; boundary=b, --b",
        "multipart/form-data, x"
    })
    void aMalformedBodyIsRefused(String type, String body) throws IOException {
        assertThat(new ConsoleClient(console.url)
                        .send(post("/welcome", body)
                                .header("Origin", console.url.toString())
                                .header("Content-Type", type))
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aFormThatFailsComesBackAsItWasFilledIn() throws IOException {
        ConsoleClient.Page page = console.signIn(ConsoleRole.OWNER)
                .get("/administrators")
                .submit("Add and make a link", "address", "\"><b>no address", "role", "auditor");

        assertThat(page.status()).isEqualTo(400);
        assertThat(page.error()).contains("@");
        assertThat(page.html.select("[name=address]").val()).isEqualTo("\"><b>no address");
        assertThat(page.html.select("[name=role][checked]").val()).isEqualTo("auditor");
        assertThat(page.html.select("b")).isEmpty();
    }

    @Test
    void cancellingLeadsToNoOtherSite() throws IOException {
        ConsoleClient.Page page = console.signIn(ConsoleRole.OWNER)
                .post("/administrators/remove", "address", "owner@example.test", "_from", "//elsewhere.test/");

        assertThat(page.html.select("main a").attr("href")).isEqualTo("/");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:9000, http://localhost:9000",
        "' HTTP://LOCALHOST:80/ ', http://localhost",
        "Console.Example.org, https://console.example.org",
        "https://console.example.org:443/, https://console.example.org"
    })
    void aUrlIsKeptAsABrowsersOrigin(String typed, URI origin) throws IOException {
        assertThat(Administrators.parseUrl(typed)).isEqualTo(origin);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://console.example.org",
                "https://192.0.2.1",
                "http://127.0.0.1:8444",
                "https://a.test/console",
                "http://localhost.a.test"
            })
    void aUrlThatIsUnsafeOrNoUseForPasskeysIsRefused(String typed) {
        KdcFixture.assertFails(ErrorCode.BAD_URL, "", () -> Administrators.parseUrl(typed));
    }
}

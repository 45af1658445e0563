package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Curve;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.net.SignOnEnrolment;
import org.pairmail.kdc.SignOnSetup;
import org.pairmail.kdc.signon.Provider;
import org.pairmail.kdc.signon.SignOnSettings.Client;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.SignOnRefusal;

/** Single sign-on at a real Keycloak, registered as the manual says. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KeycloakIT {
    private static final String PASSWORD = "a password for tests";
    private static final String SECRET = "a secret + with % signs";

    private Process keycloak;
    private KeyServer server;
    private RunningConsole console;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        Path home = Path.of(System.getProperty("pairmail.keycloak", ""));
        Needs.that(Files.exists(home.resolve("bin/kc.sh")), "Keycloak, which Maven unpacks");
        server = new KeyServer(folder, "example.test", Curve.A512, Optional.empty());
        console = new RunningConsole(server);
        Files.writeString(Files.createDirectories(home.resolve("data/import")).resolve("staff-realm.json"), realm());
        int port = RunningConsole.freePort();
        Path log = folder.resolve("keycloak.log");
        ProcessBuilder builder = new ProcessBuilder(
                        "sh",
                        home.resolve("bin/kc.sh").toString(),
                        "start-dev",
                        "--db=dev-mem",
                        "--import-realm",
                        "--http-host=127.0.0.1",
                        "--http-port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("JAVA_OPTS", "-Xms384m -Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        keycloak = builder.start();
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(10);
        while (!isStarted(log) && keycloak.isAlive() && System.nanoTime() < deadline) {
            Thread.sleep(250);
        }
        assertThat(isStarted(log)).as(Files.readString(log, ISO_8859_1)).isTrue();
        server.administration()
                .signOn()
                .turnOn(
                        new SignOnSetup.Registration(
                                Provider.other("http://127.0.0.1:" + port + "/realms/staff", ""),
                                new Client("pairmail", ""),
                                Optional.of(new Client("pairmail-console", SECRET)),
                                List.of()),
                        Optional.of(server.secrets));
    }

    private static boolean isStarted(Path log) throws IOException {
        return Files.readString(log, ISO_8859_1).contains("Listening on");
    }

    private String realm() throws IOException {
        return """
                {"realm": "staff", "enabled": true,
                 "clients": [
                  {"clientId": "pairmail", "publicClient": true, "redirectUris": ["%s"],
                   "attributes": {"pkce.code.challenge.method": "S256"}},
                  {"clientId": "pairmail-console", "secret": "%s", "redirectUris": ["%s/sign-on/back"]}],
                 "users": [%s, %s, %s]}
                """.formatted(
                        server.administration().signOn().state().redirects().get(0),
                        SECRET,
                        console.url,
                        user("ann", true),
                        user("ida", true),
                        user("eve", false));
    }

    private static String user(String name, boolean verified) {
        return """
                {"username": "%1$s", "email": "%1$s@example.test", "emailVerified": %2$b, "enabled": true,
                 "firstName": "%1$s", "lastName": "Archer", "credentials": [{"type": "password", "value": "%3$s"}]}
                """.formatted(name, verified, PASSWORD);
    }

    @AfterAll
    void stop() throws InterruptedException {
        if (keycloak != null) {
            keycloak.descendants().forEach(ProcessHandle::destroyForcibly);
            keycloak.destroyForcibly().waitFor();
        }
        if (server != null) {
            console.close();
            server.close();
        }
    }

    private static Document logIn(Object page, String name) {
        try {
            PlainBrowser browser = new PlainBrowser();
            return browser.submit(browser.open(page), "Sign In", "username", name, "password", PASSWORD);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Invitation signIn(String typed, String account) throws IOException {
        return SignOnEnrolment.byLink(
                        server.profile(typed),
                        server.address(typed),
                        server.administration().signOn().state().link())
                .run(
                        List.of(),
                        page -> assertThat(logIn(page, account).text()).contains("go back to Pairmail"),
                        Progress.none())
                .invitation();
    }

    @Test
    void aPersonEnrols() throws IOException {
        try (MailService ann = CheapLock.newProfile(server.profile("ann"))) {
            assertThat(ann.keyring.enrol(signIn("ann", "ann"), "test").periods())
                    .contains(server.period());
        }
    }

    @Test
    void anUnverifiedAddressIsRefused() {
        SignOnCase.assertRefused(SignOnRefusal.UNVERIFIED, () -> signIn("eve", "eve"));
    }

    @Test
    void aColleaguesAddressIsRefused() {
        SignOnCase.assertRefused(SignOnRefusal.OTHER_ACCOUNT, () -> signIn("ida", "ann"));
    }

    @Test
    void anAdministratorSignsInToTheConsole() throws IOException {
        console.add("ida", ConsoleRole.AUDITOR);
        Document page = logIn(console.url + "/sign-on/start", "ida");
        assertThat(page.location()).matches(console.url + "/s/[0-9a-f]+/");
        assertThat(page.text()).contains("ida@example.test");
    }
}

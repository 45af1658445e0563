package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.KeyServer.codeOf;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.credentials.TokenEndpoint;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.net.Provider;
import org.pairmail.engine.vault.Account;
import org.pairmail.kdc.store.Settings;
import org.pairmail.serving.SelfSignedCertificates;
import org.pairmail.support.TrustedCertificates;

/** Finding servers, signing in, and opening the vault. */
class SetupIT extends MailCase {
    private SignInService provider;

    @Override
    Map<String, String> serverSettings() throws IOException {
        provider = new SignInService();
        return Map.of("MAIL_OAUTH_URL", provider.url("/whose"));
    }

    @AfterEach
    void stopProvider() {
        provider.close();
    }

    private static int get(String page) throws IOException {
        return ((HttpURLConnection) URI.create(page).toURL().openConnection()).getResponseCode();
    }

    private Cli annsCommands() {
        return new Cli(folder).with("PAIRMAIL_HOME", folder.resolve("ann"));
    }

    @Test
    void anOAuthAccountStaysSignedIn() throws Exception {
        Process setUp = annsCommands()
                .command("account --allow-weak --oauth-client our-client --oauth-service " + provider.url("/authorize")
                        + " " + provider.url("/token") + " mail")
                .redirectErrorStream(true)
                .start();
        BufferedReader said = setUp.inputReader(UTF_8);
        String page =
                said.lines().filter(line -> line.startsWith("http")).findFirst().orElseThrow();
        assertThat(get(URLDecoder.decode(page.replaceAll(".*redirect_uri=([^&]*).*", "$1"), UTF_8)
                        + "?code=forged&state=guess"))
                .isEqualTo(400);
        assertThat(get(page)).isEqualTo(200);
        assertThat(said.lines()).anyMatch(line -> line.endsWith("(OAuth2)"));
        assertThat(setUp.waitFor()).isZero();

        restartAnn();
        ann.send(Draft.of("ann@example.test", "by token", ""));
        mail.awaitInbox("ann", 1);
        provider.accessTokens.clear();
        assertThat(ann.lines("inbox")).containsExactly("VERIFIED by token");
        restartAnn();
        ann.sync();
        // The command spends the refresh token that the app has in memory.
        annsCommands().run("sync --allow-weak").succeeds();
        provider.accessTokens.clear();
        ann.sync();

        provider.accessTokens.clear();
        provider.refreshTokens.clear();
        assertThatThrownBy(ann::sync).hasMessageContaining("invalid_grant").hasMessageContaining("sign in again");
        assertThat(codeOf(() -> TokenEndpoint.url("http://login.example.test/token")))
                .isEqualTo("bad-url");

        kdc.administration().setOAuthClient(Settings.Name.GOOGLE_CLIENT, "id.apps open-secret");
        ann.service().keyring.learn();
        assertThat(ann.service()
                        .accounts
                        .registrationAt(Provider.GOOGLE)
                        .map(Provider.GOOGLE::client)
                        .orElseThrow())
                .extracting(Account.OAuthClient::id, Account.OAuthClient::secret)
                .containsExactly("id.apps", "open-secret");
    }

    @Test
    void discoveryFindsTlsServersFromEverySource() throws Exception {
        Needs.program("dnsmasq", "dnsmasq-base");
        HttpsServer web = autoconfigServer();
        int port;
        try (DatagramSocket probe = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        Process dns = new ProcessBuilder(
                        ("/usr/sbin/dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --bind-interfaces --listen-address=127.0.0.1 --local=/test/ --port="
                                        + port
                                        + " --srv-host=_imaps._tcp.srv.test,backup.srv.test,993,9 --srv-host=_imaps._tcp.srv.test,mail.srv.test,993,1"
                                        + " --srv-host=_submission._tcp.srv.test,mail.srv.test,587 --mx-host=hosted.test,hosted-test.mail.protection.outlook.com")
                                .split(" "))
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(dns.inputReader(UTF_8).readLine()).contains("started");
            Discovery discovery = new Discovery(
                    domain -> List.of(
                            URI.create("https://127.0.0.1:" + web.getAddress().getPort() + "/" + domain)),
                    "dns://127.0.0.1:" + port,
                    TrustedCertificates.read(folder.resolve("web.der")));
            List<String> found = new ArrayList<>();
            for (String domain : List.of("gmail.com", "auto.test", "srv.test", "hosted.test", "plain.test")) {
                found.add(discovery
                        .find(Address.parse("Ann@" + domain))
                        .map(each -> each.source() + " " + each.imap() + " " + each.smtp() + " "
                                + each.smtp().security() + " " + each.user())
                        .orElse("none"));
            }

            assertThat(found)
                    .containsExactly(
                            "BUILT_IN imap.gmail.com:993 smtp.gmail.com:465 TLS ann@gmail.com",
                            "AUTOCONFIG in.auto.test:993 out.auto.test:2525 STARTTLS ann",
                            "DNS mail.srv.test:993 mail.srv.test:587 STARTTLS ann@srv.test",
                            "DNS outlook.office365.com:993 smtp.office365.com:587 STARTTLS ann@hosted.test",
                            "none");
            assertThat(new Discovery(discovery.autoconfig(), discovery.dns(), "").find(Address.parse("ann@auto.test")))
                    .isEmpty();
        } finally {
            dns.destroyForcibly();
            web.stop(0);
        }
    }

    private HttpsServer autoconfigServer() throws Exception {
        KeyStore store = SelfSignedCertificates.keyStore(
                SelfSignedCertificates.newKey(), List.of("127.0.0.1"), KeyServer.PASSPHRASE);
        Files.write(
                folder.resolve("web.der"),
                store.getCertificate(SelfSignedCertificates.ALIAS).getEncoded());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, KeyServer.PASSPHRASE);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        String file = """
                <?xml version="1.0"?><clientConfig version="1.1"><emailProvider id="x">
                <incomingServer type="pop3"><hostname>pop.x</hostname><port>995</port><socketType>SSL</socketType></incomingServer>
                <incomingServer type="imap"><hostname>in.x</hostname><port>143</port><socketType>plain</socketType></incomingServer>
                <incomingServer type="imap"><hostname>in.%EMAILDOMAIN%</hostname><port>993</port><socketType>SSL</socketType>
                  <username>%EMAILLOCALPART%</username></incomingServer>
                <outgoingServer type="smtp"><hostname>out.auto.test</hostname><port>2525</port><socketType>STARTTLS</socketType></outgoingServer>
                </emailProvider></clientConfig>""";
        HttpsServer web = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        web.setHttpsConfigurator(new HttpsConfigurator(tls));
        Map.of("/auto.test", file, "/plain.test", file.replace("STARTTLS", "plain"))
                .forEach((path, text) -> web.createContext(path, exchange -> {
                    exchange.sendResponseHeaders(200, text.length());
                    exchange.getResponseBody().write(text.getBytes(UTF_8));
                    exchange.close();
                }));
        web.start();
        return web;
    }

    @Test
    void theSystemKeyringOpensTheVaultUntilItIsForgotten() throws Exception {
        Needs.program("gnome-keyring-daemon", "gnome-keyring");
        Needs.program("dbus-daemon", "dbus-daemon");
        Cli commands = annsCommands()
                .with("HOME", folder)
                .with("XDG_DATA_HOME", folder)
                .with("XDG_RUNTIME_DIR", folder)
                .with("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + folder + "/bus");
        commands.run("vault remember").failsWith("no-keyring");
        Path busSettings = Files.writeString(
                folder.resolve("bus.conf"),
                "<busconfig><listen>unix:path=" + folder + "/bus</listen><policy context='default'>"
                        + "<allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>");
        Process bus = new ProcessBuilder("dbus-daemon", "--nofork", "--print-address", "--config-file=" + busSettings)
                .start();
        assertThat(bus.inputReader(UTF_8).readLine()).startsWith("unix:");
        ProcessBuilder daemon = new ProcessBuilder(
                        "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
                .redirectInput(Files.writeString(folder.resolve("login"), "login password")
                        .toFile());
        daemon.environment().putAll(commands.variables());
        Process keyring = daemon.start();
        try {
            await("the keyring", () -> commands.run("vault remember").status() == 0);
            Cli withoutPassphrase = commands.with("PAIRMAIL_PASSPHRASE", "");
            commands.with("PAIRMAIL_OTHER_PASSPHRASE", "battery staple")
                    .run("vault passphrase")
                    .succeeds();

            assertThat(withoutPassphrase.run("account").succeeds().text()).contains("ann@example.test");
            assertThat(codeOf(this::restartAnn)).isEqualTo("wrong-passphrase");
            withoutPassphrase.run("vault forget").succeeds();
            withoutPassphrase.run("account").failsWith("no-passphrase");
        } finally {
            keyring.destroyForcibly().waitFor();
            bus.destroyForcibly().waitFor();
        }
    }
}

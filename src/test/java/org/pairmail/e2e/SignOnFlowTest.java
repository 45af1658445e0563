package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.KeyServer.codeOf;
import static org.pairmail.protocol.SignOnRefusal.NOT_CONFIRMED;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.credentials.SignOnRequest;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.net.SignOnEnrolment;
import org.pairmail.engine.vault.Profile;
import org.pairmail.kdc.SignOnSetup;
import org.pairmail.kdc.store.Settings;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.SignOnOffer;
import org.pairmail.protocol.client.PinnedSocketFactory;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.protocol.client.SignOnClient;
import org.pairmail.support.Tokens;

/** How a device finds the key server, and how far a code can travel. */
class SignOnFlowTest extends SignOnCase {
    private static final String VERIFIER = Tokens.random(32);
    private static final int PORT = 50000;

    @BeforeAll
    void publishUrl() throws IOException {
        server.administration().setPublicUrl(server.url());
    }

    private Profile lookingUp(boolean trusted) throws Exception {
        RealmLookup lookup = RealmLookup.of("example.test=" + server.url());
        return server.profile(name).withLookup(trusted ? lookup.trusting(certificateOf(server.url())) : lookup);
    }

    static String certificateOf(URI url) throws Exception {
        try (SSLSocket socket =
                (SSLSocket) new PinnedSocketFactory(pin -> true).createSocket(url.getHost(), url.getPort())) {
            return "-----BEGIN CERTIFICATE-----\n"
                    + Base64.getMimeEncoder()
                            .encodeToString(
                                    socket.getSession().getPeerCertificates()[0].getEncoded())
                    + "\n-----END CERTIFICATE-----\n";
        }
    }

    /** As a device gets it that takes {@code believed} for its key server. */
    private String codeFor(SignOnLink believed) {
        URI page = new SignOnRequest(URI.create(provider.issuer()), FakeProvider.CLIENT, 600, believed.redirect(PORT))
                .page("state", believed.nonce(VERIFIER), VERIFIER, email);
        return FakeProvider.fieldsOf(provider.answerTo(page).getRawQuery()).get("code");
    }

    private Invitation redeem(String code, String verifier) throws IOException {
        return new SignOnClient(link()).redeem(server.address(name), code, verifier, PORT);
    }

    private SignOnLink otherServer() throws IOException {
        return new SignOnLink(server.url(), link().realmId(), Tokens.random(32));
    }

    /** The status that the device's port gives a browser whose way has been changed. The sign-in must go on waiting. */
    private int statusAfter(UnaryOperator<String> change) {
        AtomicInteger status = new AtomicInteger();
        assertThat(codeOf(() -> find(name)
                        .run(
                                List.of(),
                                page -> status.set(FakeProvider.visit(URI.create(change.apply(page.toString())))),
                                (count, total) -> {
                                    throw Progress.cancelled();
                                })))
                .isEqualTo("cancelled");
        return status.get();
    }

    @Test
    void anAddressAloneIsEnough() throws Exception {
        provider.claims.put("name", "Ann Archer");
        Invitation invitation = SignOnEnrolment.find(lookingUp(true), server.address(name))
                .run(List.of(), FakeProvider::visit, Progress.none())
                .invitation();
        assertThat(invitation.name()).isEqualTo("Ann Archer");
        assertThat(KeyServer.enrolDevice(invitation).tlsPin()).isEqualTo(server.kdc.tlsPin());
    }

    @Test
    void aServerThatNoAuthorityVouchesForIsNotFound() {
        assertThatThrownBy(() -> SignOnEnrolment.find(lookingUp(false), server.address(name)))
                .hasMessageContaining("ask your administrator for the sign-on link");
    }

    @Test
    void aLinkToAnotherRealmThanTheDomainsIsRefused() {
        SignOnLink forged = new SignOnLink(server.url(), Tokens.random(32), server.kdc.tlsPin());
        assertThat(codeOf(() -> SignOnEnrolment.byLink(lookingUp(true), server.address(name), forged)))
                .isEqualTo("realm-conflict");
    }

    @Test
    void aServerWithoutTheLinksKeyIsRefused() {
        assertThat(codeOf(() -> SignOnEnrolment.byLink(server.profile(name), server.address(name), otherServer())))
                .isEqualTo("untrusted-server");
    }

    @Test
    void aCodeIsGoodOnce() throws IOException {
        String code = codeFor(link());
        assertThat(redeem(code, VERIFIER).address()).hasToString(email);
        assertRefused(NOT_CONFIRMED, () -> redeem(code, VERIFIER));
    }

    @Test
    void aCodeIsNoUseWithoutTheDevicesVerifier() {
        assertRefused(NOT_CONFIRMED, () -> redeem(codeFor(link()), Tokens.random(32)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCodeForAnotherKeyServerIsNoUse(boolean providerChecksRedirect) throws IOException {
        provider.checksRedirect = providerChecksRedirect;
        assertRefused(NOT_CONFIRMED, () -> redeem(codeFor(otherServer()), VERIFIER));
        assertThat(lastAudited()).contains(providerChecksRedirect ? "invalid_grant" : "nonce");
    }

    @Test
    void theDeviceTakesNoCodeThatCameToAnotherServersPath() {
        assertThat(statusAfter(page -> page.replace(server.kdc.tlsPin(), Tokens.random(32))))
                .isEqualTo(400);
    }

    @Test
    void theDeviceTakesNoCodeOfASignInThatAnotherBegan() {
        assertThat(statusAfter(page -> page.replace("state=", "state=other"))).isEqualTo(400);
    }

    @Test
    void aRegisteredPortThatIsTakenIsPassedOver() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int free;
            try (ServerSocket spare = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                free = spare.getLocalPort();
            }
            SignOnSetup.Registration any = provider.registration();
            turnOn(new SignOnSetup.Registration(
                    any.provider(), any.devices(), any.console(), List.of(taken.getLocalPort(), free)));
            List<URI> pages = new ArrayList<>();
            find(name)
                    .run(
                            List.of(),
                            page -> {
                                pages.add(page);
                                FakeProvider.visit(page);
                            },
                            Progress.none());
            assertThat(FakeProvider.fieldsOf(pages.get(0).getRawQuery()))
                    .containsEntry("redirect_uri", link().redirect(free).toString());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "file:///etc/passwd",
                "http://127.0.0.1.example/",
                "http://login.example/",
                "https://a@b.example/"
            })
    void aServerCannotHaveJustAnythingOpened(String url) throws IOException {
        String offer = new SignOnClient(link()).offer().orElseThrow().toText();
        assertThat(codeOf(() -> SignOnOffer.parse(offer.replace(provider.issuer() + "/authorize", url))))
                .isEqualTo("kdc-error");
    }

    @Test
    void turningItOffVoidsWhatWasNotUsed() throws IOException {
        Invitation invitation = signIn(name);
        setup().turnOff();
        assertThat(codeOf(() -> KeyServer.enrolDevice(invitation))).isEqualTo("refused");
    }

    @Test
    void whileItIsOffNoCodeIsTaken() throws IOException {
        setup().turnOff();
        assertThat(codeOf(() -> redeem(codeFor(link()), VERIFIER))).isEqualTo("no-self-service");
    }

    @Test
    void malformedFieldsAreRefused() throws IOException {
        Map<String, String> fields = Map.of("address", email, "code", "a", "verifier", "short", "port", "1");
        assertThat(KeyServer.raw(server.url(), "POST", "/v1/sign-on/code", "", fields)
                        .status())
                .isEqualTo(400);
    }

    @Test
    void theClientsSecretIsStoredSealed() throws IOException {
        provider.secret = "the-secret";
        turnOn(provider.registration());
        assertEnrolsAs(name, email);
        String stored = server.kdc.database.read(transaction -> transaction.settings.require(Settings.Name.SIGN_ON));
        assertThat(stored + server.audit()).doesNotContain("the-secret");
    }

    @Test
    void aLinkSurvivesMailQuoting() throws IOException {
        String quoted = "\ufeffUse this:\r\n> " + link().toLine().replaceAll("(.{50})", "$1\r\n> ") + "\r\nBest, Ida";
        assertThat(SignOnLink.parse(quoted)).isEqualTo(link());
    }

    @Test
    void aMistypedLinkIsNoticed() {
        assertThat(codeOf(() -> SignOnLink.parse(link().toLine().replace("127.0.0.1", "127.0.0.2"))))
                .isEqualTo("bad-invitation");
    }

    @Test
    void theCommandsSetItUp() throws IOException {
        Cli cli = new Cli(server.folder);
        assertThat(cli.inThisProcess("kdc sign-on off --allow-weak --dir kdc")).contains("is off");
        assertThat(cli.inThisProcess(
                        "kdc sign-on on --allow-weak --dir kdc --client pairmail --issuer " + provider.issuer() + "/"))
                .contains("http://127.0.0.1/pairmail/" + server.kdc.tlsPin());
        assertThat(SignOnLink.parse(cli.inThisProcess("kdc sign-on link --allow-weak --dir kdc")))
                .isEqualTo(link());
        assertEnrolsAs(name, email);
    }

    @Test
    void theRevokeCommandSaysThatSignOnClosesOnlyWhileItIsOn() throws IOException {
        enrol(name);
        Cli cli = new Cli(server.folder);
        String revoke = "kdc revoke --allow-weak --dir kdc " + email;

        String whileOn = cli.inThisProcess(revoke);
        setup().turnOff();

        assertThat(whileOn).contains("kdc sign-on rebind " + email);
        assertThat(cli.inThisProcess(revoke)).startsWith("Revoked").doesNotContain("sign-on");
    }

    @Test
    void theEnrolCommandSignsInByTheLink() throws Exception {
        CheapLock.newProfile(server.profile("profile")).close();
        Process enrol = new Cli(server.folder)
                .command("enrol --allow-weak --address " + email, link().toLine())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader output = enrol.inputReader()) {
            assertThat(output.lines().peek(line -> {
                        if (line.startsWith(provider.issuer())) {
                            FakeProvider.visit(URI.create(line));
                        }
                    }))
                    .anyMatch(line -> line.startsWith("Enrolled " + email));
        } finally {
            enrol.destroy();
        }
    }

    @Test
    void aSecretThatTheProviderQuotesStaysOutOfTheLog() throws IOException {
        provider.secret = "the-old-secret";
        turnOn(provider.registration());
        provider.secret = "another";

        assertRefused(NOT_CONFIRMED, name);

        assertThat(lastAudited()).contains("invalid_client").doesNotContain("the-old-secret");
    }

    @Test
    void anOversizedAnswerOfTheProviderIsRefused() throws IOException {
        provider.signer = token -> "a".repeat(1 << 20);

        assertRefused(NOT_CONFIRMED, name);

        assertThat(lastAudited()).contains("more than 1 MiB");
    }

    @Test
    void aLinkWithTheDomainsRealmAtAnotherServerIsRefused() throws IOException {
        SignOnLink forged = new SignOnLink(
                URI.create("https://localhost:" + server.url().getPort()), link().realmId(), server.kdc.tlsPin());

        assertThat(codeOf(() -> SignOnEnrolment.byLink(lookingUp(true), server.address(name), forged)))
                .isEqualTo("realm-conflict");
    }

    @Test
    void aLinkThatAgreesWithTheDomainIsTaken() throws Exception {
        assertThat(SignOnEnrolment.byLink(lookingUp(true), server.address(name), link())
                        .steps())
                .extracting(SignOnEnrolment.Step::server)
                .containsExactly(link());
    }
}

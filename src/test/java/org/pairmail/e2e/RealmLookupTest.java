package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Address;
import org.pairmail.core.Realm;
import org.pairmail.engine.vault.Profile;
import org.pairmail.protocol.client.RealmLookup;

/** Asking a domain for its realm, over real HTTPS on loopback. */
class RealmLookupTest {
    private static final OtherOrganisation ACME = OtherOrganisation.of("acme.test", "bank.test");
    private static WellKnownServer web;

    @BeforeAll
    static void start() throws Exception {
        web = new WellKnownServer();
    }

    @AfterAll
    static void stop() {
        web.close();
    }

    @BeforeEach
    void publish() {
        web.requests.clear();
        web.publish(ACME.realm());
    }

    private static RealmLookup.Found find(RealmLookup lookup, String typed) throws IOException {
        return new Profile(Path.of("unused"), KeyServer.OPTIONS, Clock.systemUTC())
                .withLookup(lookup)
                .findRealm(typed);
    }

    private static void assertNothingIsFound(RealmLookup lookup, String reason) {
        assertThatThrownBy(() -> find(lookup, "acme.test"))
                .hasMessageStartingWith("no realm was found for acme.test")
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"acme.test", " ACME.test. ", "@acme.test", "Ida@Acme.Test"})
    void aRealmCountsForTheAskedDomainAlone(String typed) throws IOException {
        web.publish(ACME.realm().withPartners(List.of(Address.parse("boss@example.test"))));
        Realm realm = find(web.lookupOf("acme.test"), typed).forDomainAlone();
        assertThat(List.of(realm.id(), realm.domains(), realm.partners()))
                .containsExactly(ACME.id(), Set.of("acme.test"), Set.of());
    }

    @Test
    void theRequestCarriesNoCredential() throws IOException {
        find(web.lookupOf("acme.test"), "ida@acme.test");
        assertThat(web.requests)
                .singleElement()
                .asString()
                .startsWith("/.well-known/pairmail [")
                .doesNotContain("uthorization", "ookie");
    }

    @Test
    void theUsualHostIsUnderTheDomain() throws IOException {
        assertThat(RealmLookup.of("").serverOf(RealmLookup.domainIn("ida@Bücher.de")))
                .contains(URI.create("https://pairmail.xn--bcher-kva.de"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"acme.test", "example.org", "mail.example.com", "a.invalid", "localhost", "intranet"})
    void aDomainThatIsNobodysHasNoHost(String domain) throws IOException {
        assertThat(RealmLookup.of("").serverOf(domain)).isEmpty();
    }

    @Test
    void namedServersAreTheOnlyOnes() throws IOException {
        assertThat(List.of(web.lookupOf("acme.test").serverOf("acme.de"), RealmLookup.OFF.serverOf("acme.de")))
                .containsOnly(Optional.empty());
    }

    @Test
    void aServerThatNoAuthorityVouchesForIsNotAsked() {
        assertNothingIsFound(RealmLookup.of("acme.test=" + web.url()), "is not trusted");
        assertThat(web.requests).isEmpty();
    }

    @Test
    void aCertificateForAnotherHostIsRefused() {
        assertNothingIsFound(
                RealmLookup.of("acme.test=" + web.url().replace("127.0.0.1", "localhost"))
                        .trusting(web.certificate),
                "is not trusted");
    }

    @Test
    void aRedirectIsNotFollowed() {
        web.answer = exchange -> {
            exchange.getResponseHeaders().add("Location", web.url() + "/elsewhere");
            WellKnownServer.reply(exchange, 302, ACME.realm().toText());
        };
        assertNothingIsFound(web.lookupOf("acme.test"), "a redirect");
        assertThat(web.requests).hasSize(1);
    }

    @Test
    void aWebPageIsNoRealm() {
        web.answer = exchange -> WellKnownServer.reply(exchange, 200, "<html>This domain is for sale</html>");
        assertNothingIsFound(web.lookupOf("acme.test"), "not a usable realm file");
    }

    @Test
    void aLongAnswerIsRefused() {
        web.answer =
                exchange -> WellKnownServer.reply(exchange, 200, ACME.realm().toText() + "# padding\n".repeat(30_000));
        assertNothingIsFound(web.lookupOf("acme.test"), "over 256 KiB");
    }

    @Test
    void anAnswerThatNeverEndsIsGivenUp() {
        web.answer = exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write('#');
            exchange.getResponseBody().flush();
        };
        RealmLookup usual = web.lookupOf("acme.test");
        assertNothingIsFound(
                new RealmLookup(usual.servers(), usual.authorities(), Duration.ofMillis(500)),
                "did not answer in time");
    }

    @Test
    void aMistypedSettingIsNamed() {
        assertThatThrownBy(() -> find(RealmLookup.of("none"), "acme.test")).hasMessageContaining("PAIRMAIL_LOOKUP");
    }
}

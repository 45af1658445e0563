package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Realm;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.protocol.Organisations;
import org.pairmail.support.Tokens;

/** The console's pages for other organisations, and the rules behind them. */
class OrganisationPagesTest {
    private static ConsoleFixture console;
    private static ConsoleClient owner;
    private static Realm acme;
    private static Realm newAcme;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        console = ConsoleFixture.start(folder);
        owner = console.signIn(ConsoleRole.OWNER);
        acme = MasterKey.generate(Curve.A512, 30, ConsoleFixture.WEAK)
                .withDomains(List.of("acme.test", "bank.test"))
                .realm();
        newAcme = MasterKey.generate(Curve.A512, 30, ConsoleFixture.WEAK)
                .withDomains(List.of("acme.test"))
                .realm();
    }

    @AfterAll
    static void stop() {
        console.close();
        assertThat(console.problems).isEmpty();
    }

    @BeforeEach
    void pinNothing() throws IOException {
        console.kdc.database.change(transaction -> transaction.settings.setOrganisations(Organisations.NONE));
    }

    private static OrganisationPins pins() {
        return new OrganisationPins(console.administration);
    }

    private static List<String> stored() throws IOException {
        return pins().stored().pins().stream().map(Organisations.Pin::claim).toList();
    }

    private static ConsoleClient.Page fill(String path, String domains, String fingerprint, Realm realm)
            throws IOException {
        return owner.get(path)
                .submit("Continue", "domains", domains, "fingerprint", fingerprint, "realm", realm.toText());
    }

    @Test
    void aRealmIsPinnedForTheTypedDomainsOnceConfirmed() throws IOException {
        ConsoleClient.Page question = fill(
                "/organisations/pin", " Acme.test; ", Tokens.grouped(acme.id()).toUpperCase(Locale.ROOT), acme);
        assertThat(stored()).isEmpty();
        assertThat(question.submit("Pin").text()).contains("Pinned acme.test.", Tokens.grouped(acme.id()));
        assertThat(stored()).containsExactly("organisation acme.test " + acme.id());
    }

    @Test
    void aWrongFingerprintDoesNotGiveTheRightOneAway() throws IOException {
        ConsoleClient.Page page = fill("/organisations/pin", "acme.test", newAcme.id(), acme);
        assertThat(page.error())
                .contains("does not have the fingerprint")
                .doesNotContain(acme.id().substring(0, 4) + " ", acme.id());
    }

    @Test
    void theOwnDomainIsRefused() throws IOException {
        assertThat(fill("/organisations/pin", "acme.test, EXAMPLE.test", acme.id(), acme)
                        .error())
                .contains("your own domain");
    }

    @Test
    void theOwnRealmIsRefused() throws IOException {
        Realm own = console.kdc.realm();
        assertThat(fill("/organisations/pin", "acme.test", own.id(), own).error())
                .contains("your own realm");
    }

    @Test
    void pinningReplacesNothing() throws IOException {
        pins().pin(acme);
        assertThat(fill("/organisations/pin", "acme.test", newAcme.id(), newAcme)
                        .error())
                .contains("replace that one");
    }

    @Test
    void aMistypedDomainIsNotReplaced() throws IOException {
        assertThat(fill("/organisations/replace", "acne.test", newAcme.id(), newAcme)
                        .error())
                .contains("none to replace");
    }

    @Test
    void goingBackToAReplacedRealmMakesItCurrent() throws IOException {
        pins().pin(acme.withDomains(List.of("acme.test")));
        fill("/organisations/replace", "acme.test", newAcme.id(), newAcme).submit("Replace");
        fill("/organisations/replace", "acme.test", acme.id(), acme).submit("Replace");
        assertThat(stored())
                .containsExactly(
                        "organisation acme.test " + acme.id(), "replaced-organisation acme.test " + newAcme.id());
    }

    @Test
    void removingForgetsTheReplacedRealmsToo() throws IOException {
        pins().pin(acme.withDomains(List.of("acme.test")));
        pins().replace(newAcme);
        owner.get("/organisations").submit("Remove").submit("Remove");
        assertThat(pins().stored()).isEqualTo(Organisations.NONE);
    }

    @Test
    void helpDeskOnlyLooks() throws IOException {
        pins().pin(acme);
        ConsoleClient desk = console.signIn(ConsoleRole.HELP_DESK);
        assertThat(desk.get("/organisations").text())
                .contains("acme.test, bank.test")
                .doesNotContain("Remove", "Pin an");
        assertThat(desk.post("/organisations/remove", "domains", "acme.test").status())
                .isEqualTo(403);
    }

    @Test
    void theActsThemselvesNeedAnOwner() {
        OrganisationPins desk = new OrganisationPins(
                new Administration(console.kdc, console.administration.actor, ConsoleRole.HELP_DESK));
        assertThatThrownBy(() -> desk.pin(acme)).hasMessageContaining("only an owner");
        assertThatThrownBy(() -> desk.replace(acme)).hasMessageContaining("only an owner");
        assertThatThrownBy(() -> desk.remove(Set.of("acme.test"))).hasMessageContaining("only an owner");
    }

    @Test
    void tooManyDomainsAreRefusedWhole() throws IOException {
        Realm wide = acme.withDomains(
                IntStream.rangeClosed(0, 2000).mapToObj(i -> "d" + i + ".test").toList());
        assertThatThrownBy(() -> pins().pin(wide)).hasMessageContaining("at most");
        assertThat(stored()).isEmpty();
    }

    @Test
    void theOwnRealmFileCanBeDownloaded() throws IOException {
        assertThat(Realm.parse(
                                owner.get("/organisations")
                                        .follow("Download the realm file")
                                        .body(),
                                ConsoleFixture.WEAK)
                        .id())
                .isEqualTo(console.kdc.realm().id());
    }
}

package org.pairmail.engine.people;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.engine.store.Contact;
import org.pairmail.engine.store.Contacts;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.DirectoryEntry;

class CompletionsTest {
    private static final Mailbox CAROL = new Mailbox("Carol Çelik", "carol@example.test");
    private static final List<DirectoryEntry> DIRECTORY = List.of(
            new DirectoryEntry("bob@example.test", "Bob Boss", List.of("Sales")),
            new DirectoryEntry("carol@example.test", "Carol Çelik", List.of("sales", "Board")),
            new DirectoryEntry("carsten@example.test", "", List.of()));
    private static final Contact DAVE =
            new Contact("Dave Doe", List.of("dave@else.test", "d@home.test"), List.of("Suppliers"), "", List.of(), "");

    private static Completions with(List<DirectoryEntry> directory, Contacts.Correspondent... met) {
        return new Completions(new KnownPeople(Set.of("example.test"), directory, Map.of(1L, DAVE)), List.of(met));
    }

    private static Contacts.Correspondent writtenTo(String name, String address) {
        return new Contacts.Correspondent(new Mailbox(name, address), 1, false);
    }

    private static List<String> offers(Completions completions, String typed) {
        return completions.matching(typed, 6).stream()
                .map(Completions.Offer::text)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"carlo, true", "carl, true", "caroll, true", "karol, true", "carlo+news, true", "zacharias, false"})
    void anAddressThatTheDirectoryLacksIsDoubted(String local, boolean nearCarol) {
        assertThat(with(DIRECTORY).mistyped.doubtAbout(local + "@example.test"))
                .contains(new MistypedAddresses.Doubt(true, Optional.of(CAROL).filter(unused -> nearCarol)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"carol@example.test", "carol+news@example.test", "carlo@else.test", "carol@else.test"})
    void otherAddressesAreNotDoubted(String address) {
        assertThat(with(DIRECTORY).mistyped.doubtAbout(address)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"carsetn, true", "karstenn, true", "acrstne, true", "karsetnn, false", "kasten, false"})
    void aLongerNameMayHaveTwoSlips(String local, boolean found) {
        assertThat(with(DIRECTORY)
                        .mistyped
                        .doubtAbout(local + "@example.test")
                        .orElseThrow()
                        .nearMatch())
                .isEqualTo(Optional.of(new Mailbox("", "carsten@example.test")).filter(unused -> found));
    }

    @Test
    void aSlipInTheOwnDomainIsDoubted() {
        assertThat(with(DIRECTORY).mistyped.doubtAbout("carol@exmaple.test"))
                .contains(new MistypedAddresses.Doubt(false, Optional.of(CAROL)));
    }

    @Test
    void aMistypedAddressIsNotOffered() {
        assertThat(offers(
                        with(DIRECTORY, writtenTo("", "carlo@example.test"), writtenTo("", "carol@exmaple.test")),
                        "car"))
                .containsExactly("Carol Çelik <carol@example.test>", "carsten@example.test");
    }

    @Test
    void withoutADirectoryOnlyWhatIsNearAVerifiedSenderIsLeftOut() {
        Completions completions = with(
                List.of(),
                writtenTo("", "carlo@example.test"),
                writtenTo("", "carsten@example.test"),
                new Contacts.Correspondent(CAROL, 1, true));

        assertThat(offers(completions, "car"))
                .containsExactly("carsten@example.test", "Carol Çelik <carol@example.test>");
    }

    @Test
    void thoseWrittenToComeFirst() {
        assertThat(offers(with(DIRECTORY, writtenTo("", "carsten@example.test")), "car"))
                .startsWith("carsten@example.test");
    }

    @Test
    void whatTheProviderMayHavePlantedComesLast() {
        assertThat(offers(
                        with(DIRECTORY, new Contacts.Correspondent(new Mailbox("", "bob@evil.test"), 0, false)), "bob"))
                .containsExactly("Bob Boss <bob@example.test>", "bob@evil.test");
    }

    @Test
    void aReplyToAnImpostorLendsTheAddressNoName() {
        assertThat(offers(with(DIRECTORY, writtenTo("Bob Boss", "x@evil.test")), "boss"))
                .containsExactly("Bob Boss <bob@example.test>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"celik", " ÇEL", "carol c", "carol@ex"})
    void anyWordOfANameFindsIt(String typed) {
        assertThat(offers(with(DIRECTORY), typed)).containsExactly("Carol Çelik <carol@example.test>");
    }

    @Test
    void aGroupStandsForItsPeople() {
        assertThat(offers(with(DIRECTORY), "s"))
                .containsExactly(
                        "Dave Doe <dave@else.test>", "Bob Boss <bob@example.test>, Carol Çelik <carol@example.test>");
    }

    @Test
    void aWholeAddressGetsNoLongerOneOffered() {
        assertThat(offers(with(DIRECTORY, writtenTo("", "dave@else.test.evil.test")), "dave@else.test"))
                .isEmpty();
    }
}

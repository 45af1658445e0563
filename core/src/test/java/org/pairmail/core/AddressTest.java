package org.pairmail.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.net.IDN;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AddressTest {
    static Stream<Arguments> typed() {
        return Stream.of(
                Arguments.of("Ann <Ann@Example.COM>", "ann@example.com"),
                Arguments.of("  ANN@EXAMPLE.COM\t\r\n", "ann@example.com"),
                Arguments.of("\"Lee, Ann <at> work\" <ann@example.com>", "ann@example.com"),
                Arguments.of("\"boss@example.com\" <ann@example.com>", "ann@example.com"),
                Arguments.of("'ann@example.com' <Ann@example.com>", "ann@example.com"),
                Arguments.of("ann@example.com<mailto:ann@example.com>", "ann@example.com"),
                Arguments.of("ann@example.com (Ann Lee)", "ann@example.com"),
                Arguments.of("MAILTO:ann@example.com", "ann@example.com"),
                Arguments.of("“ann@example.com”,", "ann@example.com"),
                Arguments.of("\u202aann@example.com\u202c\u00a0", "ann@example.com"),
                Arguments.of("ann@example.com.", "ann@example.com"),
                Arguments.of("o'brien@example.com", "o'brien@example.com"),
                Arguments.of("Ann.Lee+News@example.com", "ann.lee+news@example.com"),
                Arguments.of("IRIS@MAIL.example", "iris@mail.example"),
                Arguments.of("Jo\u0308rg@Bücher.example", "jörg@xn--bcher-kva.example"),
                Arguments.of("ÖMER@example.com", "Ömer@example.com"),
                Arguments.of("J\u030cosef@example.com", "\u01f0osef@example.com"),
                Arguments.of("\u212aim@example.com", "kim@example.com"),
                Arguments.of("ann@faß.de", "ann@xn--fa-hia.de"),
                Arguments.of("ann@βόλος.com", "ann@xn--nxasmm1c.com"),
                Arguments.of("太郎@例え。テスト", "太郎@xn--r8jz45g.xn--zckzah"));
    }

    @ParameterizedTest
    @MethodSource("typed")
    void typedAddressesBecomeCanonical(String typed, String canonical) throws PairmailException {
        assertThat(Address.parse(typed)).hasToString(canonical).isEqualTo(Address.parse(canonical));
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of("", "no @"),
                Arguments.of("ann", "no @"),
                Arguments.of("ann＠example.com", "full-width"),
                Arguments.of("@example.com", "nothing before"),
                Arguments.of("ann@", "not a domain"),
                Arguments.of("ann@example..com", "not a domain"),
                Arguments.of("ann@exa_mple.com", "not a domain"),
                Arguments.of("ann@[127.0.0.1]", "not a domain"),
                Arguments.of("ann lee@example.com", "a space"),
                Arguments.of("an\u200bn@example.com", "U+200B"),
                Arguments.of("mailto:\u1680ceo@example.com", "U+1680"),
                Arguments.of("ceo\ufe0f@example.com", "U+FE0F"),
                Arguments.of("ceo\u3164@example.com", "U+3164"),
                Arguments.of("ceo\udb40\udc20@example.com", "U+E0020"),
                Arguments.of("an\ud800n@example.com", "U+D800"),
                Arguments.of("ann\r\nBcc:x@example.com", "U+000D"),
                Arguments.of("j\uFFFDrg@example.com", "encoding"),
                Arguments.of("ann@a\u200db.example", "xn--"),
                Arguments.of("ann@example.com, bob@example.com", "more than one"),
                Arguments.of("ann@example.com, Bob <bob@example.com>", "more than one"),
                Arguments.of("Ann <ann@example.com> bob@example.com", "more than one"),
                Arguments.of("ä".repeat(122) + "@example.com", "254"),
                Arguments.of("a".repeat(100_000) + "@example.com", "254"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("refused")
    void aRefusalNamesItsCause(String typed, String cause) {
        PairmailException refusal = Vectors.refusal(() -> Address.parse(typed));

        assertThat(refusal.outcome()).isEqualTo(Outcome.BAD_ADDRESS);
        assertThat(refusal.getMessage()).contains(cause).doesNotContain("\n").hasSizeLessThan(200);
    }

    /** The key server stores addresses as text, and reads them back with the same parser. */
    @Test
    void aCanonicalAddressParsesToItselfWhateverItBeginsWith() throws PairmailException {
        int accepted = 0;
        for (char c = 0; c < 0x3400; c++) {
            for (String typed : List.of("mailto:" + c + "a@x.test", "<'" + c + "\u0301'@x.test>")) {
                if (catchThrowableOfType(PairmailException.class, () -> Address.parse(typed)) == null) {
                    assertThat(Address.parse(Address.parse(typed).toString())).isEqualTo(Address.parse(typed));
                    accepted++;
                }
            }
        }
        assertThat(accepted).isGreaterThan(20_000);
    }

    @Test
    void aReaderTakesAnAddressThatIsNotInNfc() {
        assertThat(Address.ifCanonical("jo\u0308rg@example.com")).isPresent();
        assertThat(Address.ifCanonical("ann@example。com")).isEmpty();
        assertThat(Address.ifCanonical("ann@example.com.")).isEmpty();
    }

    @Property(seed = "1", tries = 300)
    void punycodeAgreesWithTheJdk(@ForAll("labels") String label) {
        assertThat("xn--" + Punycode.encode(label.codePoints().toArray())).isEqualTo(IDN.toASCII(label));
    }

    @Provide
    Arbitrary<String> labels() {
        return Arbitraries.strings().withChars("abz09äéñжя中文例").ofMaxLength(12).map(rest -> rest + "ü");
    }
}

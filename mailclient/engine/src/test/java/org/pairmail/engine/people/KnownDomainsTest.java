package org.pairmail.engine.people;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.engine.mail.Protection;
import org.pairmail.mime.Mailbox;

class KnownDomainsTest {
    private static final Instant PINNED = Instant.parse("2026-06-01T00:00:00Z");

    private final KnownDomains known = new KnownDomains(
            List.of(
                    known("example.org", KnownDomains.Source.OWN),
                    known("northwind.com", KnownDomains.Source.ADMINISTRATOR),
                    known("north-wind.com", KnownDomains.Source.ADMINISTRATOR),
                    known("acme.com", KnownDomains.Source.ADMINISTRATOR),
                    known("mailbox.de", KnownDomains.Source.USER),
                    known("northwlnd.com", KnownDomains.Source.USER)),
            Set.of("northwine.com", "n0rthwind.com"));

    private static KnownDomains.Known known(String domain, KnownDomains.Source source) {
        return new KnownDomains.Known(domain, "realm of " + domain, source, PINNED);
    }

    private Optional<DomainWarning> about(String name, String address, Protection.Level level) {
        return known.about(List.of(new Mailbox(name, address)), Optional.of(level));
    }

    private String verdict(String address, Protection.Level level) {
        return about("", address, level)
                .map(warning -> warning.kind().word + " " + warning.known())
                .orElse("none");
    }

    @ParameterizedTest
    @CsvSource({
        "n0rthwind.com, northwind.com",
        "northwlnd.com, northwind.com",
        "northvvind.com, northwind.com",
        "n\u043erthwind.com, northwind.com",
        "n\u00f6rthwind.com, northwind.com",
        "xn--nrthwind-n4a.com, northwind.com",
        "north.wind.com, northwind.com",
        "billing.n0rthwind.com, northwind.com",
        "acme.com.evil.net, acme.com",
        "acme-com.net, acme.com",
        "acrne.com, acme.com",
        "nortwhind.com, northwind.com",
        "northwinds.com, northwind.com",
        "northwind-billing.com, northwind.com",
        "northwind.co, northwind.com",
        "northwind.net, northwind.com",
        "examp1e.org, example.org",
        "rnailbox.de, mailbox.de"
    })
    void aDomainThatOnlyLooksLikeAKnownOneIsNamed(String domain, String resembled) {
        assertThat(verdict("ida@" + domain, Protection.Level.NOT_ENCRYPTED)).isEqualTo("look-alike " + resembled);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gmail.com",
                "acne.com",
                "acme-tools.com",
                "southwind.com",
                "north.com",
                "northwind.de",
                "northwind.com.au",
                "northwind.co.uk",
                "mailbox.dk",
                "example.net",
                "northwind.zendesk.com",
                "northwindfarms.com",
                "northwine.com",
                "com",
                "",
                ".",
                "-.-"
            })
    void anInnocentDomainRaisesNoAlarm(String domain) {
        assertThat(verdict("ida@" + domain, Protection.Level.NOT_ENCRYPTED)).isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource({
        "NOT_ENCRYPTED, no-proof acme.com",
        "GUEST, no-proof acme.com",
        "UNVERIFIED, no-proof acme.com",
        "SMIME, no-proof acme.com",
        "VERIFIED_EXTERNAL, none",
        "VERIFIED, none",
        "UNREADABLE, none"
    })
    void aKnownDomainNeedsAProof(Protection.Level level, String expected) {
        assertThat(verdict("ida@acme.com", level)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IDA@ACME.COM",
                "ida@acme.com.",
                "ida@billing.acme.com",
                "\"i d\"@acme.com",
                "ida@ac\u00adme.com",
                "ida@acme\uff0ecom"
            })
    void noSpellingOfAKnownDomainEscapes(String address) {
        assertThat(verdict(address, Protection.Level.NOT_ENCRYPTED)).isEqualTo("no-proof acme.com");
    }

    @Test
    void anAddressInTheNameIsAClaimToo() {
        assertThat(about("billing@acme.com", "zoe@elsewhere.net", Protection.Level.VERIFIED_EXTERNAL))
                .map(DomainWarning::known)
                .contains("acme.com");
    }

    @Test
    void aLookAlikeThatTheUserHasPinnedStaysOne() {
        assertThat(verdict("ida@northwlnd.com", Protection.Level.VERIFIED_EXTERNAL))
                .isEqualTo("look-alike northwind.com");
    }

    @Test
    void whatTheAdministratorHasPinnedIsNoLookAlike() {
        assertThat(verdict("ida@north-wind.com", Protection.Level.VERIFIED_EXTERNAL))
                .isEqualTo("none");
    }

    @Test
    void mailFromLongBeforeThePinNeedsNoProof() {
        DomainWarning warning =
                about("", "ida@acme.com", Protection.Level.NOT_ENCRYPTED).orElseThrow();
        assertThat(Stream.of(29, 31).map(days -> warning.concerns(PINNED.minus(Duration.ofDays(days)))))
                .containsExactly(true, false);
    }

    @Test
    void aSecondSenderHidesNoWarning() {
        List<Mailbox> both = List.of(new Mailbox("", "printer@example.org"), new Mailbox("", "ida@acme.com"));
        assertThat(known.about(both, Optional.of(Protection.Level.NOT_ENCRYPTED)))
                .map(DomainWarning::known)
                .contains("acme.com");
    }
}

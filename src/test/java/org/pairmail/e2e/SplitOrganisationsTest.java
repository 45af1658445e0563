package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.protocol.device.DomainPin;

/** In a split realm, another organisation counts only when enough holders pin it. */
class SplitOrganisationsTest extends FakeSplitCase {
    private static final OtherOrganisation ACME = OtherOrganisation.of("acme.test", "acme-shop.test");
    private static final OtherOrganisation NEW_ACME = OtherOrganisation.of("acme.test", "acme-shop.test");

    private void pin(FakeHolder holder, OtherOrganisation current, OtherOrganisation... replaced) {
        pass(Duration.ofMinutes(1));
        holder.says.removeIf(line -> line.contains("organisation"));
        holder.says.addAll(current.lines(false, clock.now));
        Stream.of(replaced).forEach(old -> holder.says.addAll(old.lines(true, clock.now)));
    }

    /** The realm that is believed after asking the holders, or else what becomes of mail to the domain. */
    private String believedFor(String domain) throws IOException {
        membership().refresh();
        awaitHolders();
        Optional<DomainPin> pin = keyring.others.pins().inForce(domain);
        return pin.isPresent()
                ? pin.get().realmId()
                : codeOf(() -> keyring.checkUndisputed(Address.parse("ida@" + domain)))
                        .replace("success", "outsider");
    }

    @Test
    void oneHoldersPinCountsForNothing() throws IOException {
        pin(enrolled(2, 3).get(0), ACME);
        assertThat(believedFor("acme.test")).isEqualTo("outsider");
    }

    @Test
    void twoHoldersCountForTheDomainsThatTheyShare() throws IOException {
        List<FakeHolder> holders = enrolled(2, 3);
        pin(holders.get(0), ACME);
        pin(holders.get(2), new OtherOrganisation(ACME.master().withDomains(List.of("acme.test"))));
        assertThat(List.of(believedFor("acme.test"), believedFor("acme-shop.test")))
                .containsExactly(ACME.id(), "outsider");
    }

    @Test
    void oneHolderCannotReplaceARealm() throws IOException {
        List<FakeHolder> holders = enrolled(2, 3);
        holders.forEach(holder -> pin(holder, ACME));
        pin(holders.get(0), NEW_ACME, ACME);
        assertThat(believedFor("acme.test")).isEqualTo(ACME.id());
        assertThat(keyring.others.pins().replaced()).isEmpty();
    }

    @Test
    void oneHolderCannotTakeAPinAwayWhileAnotherIsDown() throws IOException {
        List<FakeHolder> holders = enrolled(2, 3);
        holders.forEach(holder -> pin(holder, ACME));
        believedFor("acme.test");
        holders.get(0).says.removeIf(line -> line.contains("organisation"));
        holders.get(1).down = true;
        assertThat(believedFor("acme.test")).isEqualTo(ACME.id());
    }

    @Test
    void holdersWhoPinDifferentRealmsStopTheMail() throws IOException {
        List<FakeHolder> holders = enrolled(2, 3);
        pin(holders.get(0), ACME);
        pin(holders.get(1), NEW_ACME);
        assertThat(believedFor("acme.test")).isEqualTo("too-few-holders");
    }

    @Test
    void aReplacementCountsFromTheEarliestTime() throws IOException {
        List<FakeHolder> holders = enrolled(2, 3);
        pin(holders.get(0), NEW_ACME, ACME);
        long first = clock.now.getEpochSecond();
        pin(holders.get(1), NEW_ACME, ACME);
        pin(holders.get(2), ACME);
        assertThat(believedFor("acme.test")).isEqualTo(NEW_ACME.id());
        assertThat(keyring.others.pins().replaced())
                .extracting(DomainPin::replacedAt)
                .containsOnly(first);
    }

    @Test
    void twoOfFourReplaceARealmThatTheOthersStillName() throws IOException {
        List<FakeHolder> holders = enrolled(2, 4);
        holders.forEach(holder -> pin(holder, ACME));
        believedFor("acme.test");
        holders.subList(2, 4).forEach(holder -> pin(holder, NEW_ACME, ACME));
        assertThat(believedFor("acme.test")).isEqualTo(NEW_ACME.id());
    }

    @Test
    void aHolderThatSpoilsARealmsFileMakesNobodyAnOutsider() throws IOException {
        List<FakeHolder> holders = enrolled(2, 3);
        holders.forEach(holder -> pin(holder, ACME));
        holders.get(0)
                .says
                .replaceAll(line -> line.startsWith("organisation-realm ")
                        ? "organisation-realm " + ACME.id() + " AAAAcGFpcm1haWwgMQpwYWlybWFpbCAxCg=="
                        : line);
        holders.get(1).down = true;
        assertThat(believedFor("acme.test")).isEqualTo("too-few-holders");
    }
}

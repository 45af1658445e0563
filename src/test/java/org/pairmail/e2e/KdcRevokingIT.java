package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.pairmail.core.MemberKey;
import org.pairmail.engine.MailService;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.SignedToken;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.protocol.device.Membership;
import org.pairmail.support.Tokens;

/** What ends with a device, and with a share. */
class KdcRevokingIT extends KdcCase {
    private static KdcClient invitedBy(KdcClient parent) throws IOException {
        return clientOf(KeyServer.enrolDevice(parent.inviteDevice()));
    }

    private static String idOf(KdcClient client) throws IOException {
        return client.memberStatus().device();
    }

    private List<String> outcomes(KdcClient... clients) {
        return Stream.of(clients).map(client -> outcome(client, "ann", first)).toList();
    }

    private KdcKeywords.Own own(KdcClient client, String name) throws IOException {
        return KdcKeywords.own(server.kdc, client, at(name)).orElseThrow();
    }

    @Test
    void theCommandEndsAllThatDescendFromADeviceButThoseKeptByName() throws IOException {
        KdcClient stolen = server.client("ann");
        KdcClient unrelated = server.client("ann");
        KdcClient phone = invitedBy(stolen);
        KdcClient tablet = invitedBy(phone);
        KdcClient middle = invitedBy(stolen);
        KdcClient thief = invitedBy(middle);
        thief.revokeDevice(idOf(middle), List.of());
        Invitation spare = thief.inviteDevice();
        String stolenId = idOf(stolen);

        for (String slip : List.of("0123456789ab", stolenId, idOf(server.client("bob")))) {
            assertThat(codeOf(() -> server.revocations().revokeDevice(stolenId, Set.of(slip))))
                    .isEqualTo("unknown-device");
        }
        assertThat(outcomes(stolen, phone, tablet, thief)).containsOnly("success");

        assertThat(command("revoke " + stolenId + " --keep " + idOf(phone).toUpperCase(Locale.ROOT)))
                .contains("kept " + idOf(phone));
        assertThat(outcomes(stolen, tablet, thief)).containsOnly("refused");
        assertThat(outcomeOfEnrolling(spare)).isEqualTo("refused");
        assertThat(outcomes(phone, unrelated)).containsOnly("success");

        command("revoke " + stolenId);
        assertThat(outcomes(phone, unrelated)).containsExactly("refused", "success");

        KdcClient newest = invitedBy(unrelated);
        command("revoke ann@example.test --keep " + idOf(newest));
        assertThat(outcomes(unrelated, newest)).containsExactly("refused", "success");
    }

    @Test
    void aDeviceThatRevokesItsParentChoosesWhoStays() throws IOException {
        KdcClient laptop = server.client("ann");
        KdcClient phone = invitedBy(laptop);
        KdcClient tablet = invitedBy(phone);
        KdcClient thief = invitedBy(laptop);
        String laptopId = idOf(laptop);
        String thiefId = idOf(thief);

        assertThat(phone.descendantsOf(laptopId)).containsExactlyInAnyOrder(idOf(tablet), thiefId);
        assertThat(codeOf(() -> server.client("bob").descendantsOf(laptopId))).isEqualTo("not-yours");
        assertThat(codeOf(() -> phone.revokeDevice(laptopId, List.of("0123")))).isEqualTo("not-yours");
        assertThat(outcomes(laptop, thief)).containsOnly("success");

        assertThat(phone.revokeDevice(laptopId, List.of(idOf(tablet)))).endsWith("let them in: " + thiefId + ".");
        assertThat(outcomes(laptop, thief, phone, tablet)).containsExactly("refused", "refused", "success", "success");

        phone.revokeDevice(idOf(phone), List.of());
        assertThat(outcomes(phone, tablet)).containsOnly("refused");
    }

    @Test
    void revokingReplacesTheKeywordKeysWithOnesThatTheDeviceCannotOpenEvenFromTheDatabase() throws IOException {
        KdcClient laptop = server.client("ann");
        KdcClient stolen = invitedBy(laptop);
        KdcClient bob = server.client("bob");
        server.grants().share(at("desk"), List.of(at("ann"), at("bob")));
        KdcKeywords.Own before = KdcKeywords.turnOn(server, stolen, "ann", "private");
        KdcKeywords.Own desk = KdcKeywords.turnOn(server, bob, "desk", "open");
        KdcKeywords.Own bobs = KdcKeywords.turnOn(server, bob, "bob", "open");
        MemberKey periodKey = stolen.fetch(at("ann"), first);

        laptop.revokeDevice(idOf(stolen), List.of());

        String list = bob.request("GET", "/v1/keyword-keys", Map.of());
        KdcKeywords.Own after = own(laptop, "ann");
        assertThat(list)
                .hasLineCount(3)
                .contains(after.id(), own(bob, "desk").id(), bobs.id())
                .doesNotContain(before.id(), desk.id());
        assertThat(codeOf(() -> bob.request("GET", "/v1/keyword-keys/" + before.id(), Map.of())))
                .isEqualTo("not-yours");
        assertThat(List.of(after.mode(), own(bob, "desk").mode())).containsExactly("private", "open");
        assertThat(after.since()).isGreaterThan(before.since());
        assertThat(KdcKeywords.keyIn(after.secret(), periodKey))
                .isEqualTo(after.key())
                .isNotEqualTo(before.key());
        assertThat(after.former()).containsExactly(before.secret());
        String ticket = laptop.request("GET", "/v1/keywords/own", Map.of("address", "ann@example.test"))
                .replaceFirst("(?s).*\nticket ", "")
                .strip();
        assertThat(SignedToken.verify(SignedToken.TICKET, ticket, server.kdc.tlsPin())
                        .orElseThrow())
                .containsEntry("since", "" + after.since())
                .containsEntry("former", "" + before.since());

        assertThat(codeOf(() -> own(stolen, "ann"))).isEqualTo("refused");
        byte[] stored = Tokens.fromBase64(valueOf("SELECT secret FROM keyword_keys WHERE address = 'ann@example.test'")
                .substring(2));
        assertThat(codeOf(() -> KdcKeywords.keyIn(stored, periodKey))).isEqualTo("not-pairmail");
    }

    @Test
    void anyHoldersLossOfAccessReplacesAMailboxsKeywordKey() throws IOException {
        KdcClient ann = server.client("ann");
        for (String name : List.of("bob", "cy", "dee", "eve")) {
            server.invite(name);
            server.grants().share(at("desk"), List.of(at("ann"), at(name)));
        }
        List<KdcKeywords.Own> keys = new ArrayList<>(List.of(KdcKeywords.turnOn(server, ann, "desk", "private")));

        for (String words : List.of("unshare desk@example.test bob", "suspend cy", "retire dee", "revoke eve")) {
            command(words + "@example.test");
            keys.add(own(ann, "desk"));
        }

        assertThat(keys).extracting(KdcKeywords.Own::key).doesNotHaveDuplicates();
        assertThat(keys).extracting(KdcKeywords.Own::since).isSorted().doesNotHaveDuplicates();
        assertThat(keys.get(4).former())
                .containsExactly(
                        keys.get(3).secret(),
                        keys.get(2).secret(),
                        keys.get(1).secret(),
                        keys.get(0).secret());
    }

    @Test
    void anAppIsToldWhichDevicesARevocationWouldEnd() throws IOException {
        KdcClient laptop = server.client("ann");
        KdcClient tablet = invitedBy(laptop);
        try (MailService phone = CheapLock.newProfile(server.profile("phone"))) {
            phone.keyring.enrol(laptop.inviteDevice(), "phone");
            Membership membership = phone.keyring.memberships().get(0);
            KdcClient thief = invitedBy(laptop);

            assertThat(membership.descendantsOf(idOf(laptop)))
                    .extracting(MemberStatus.Peer::id)
                    .containsExactlyInAnyOrder(idOf(tablet), idOf(thief));
            membership.revokeDevice(idOf(laptop), List.of());
            assertThat(membership.memberStatus().devices())
                    .extracting(MemberStatus.Peer::name)
                    .containsExactly("phone");
        }
    }
}

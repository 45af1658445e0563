package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.Correspondents.encrypted;
import static org.pairmail.e2e.Correspondents.senderSeenBy;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.engine.vault.NewPartners;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.kdc.Outsiders;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.PartnerVerdict;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.protocol.client.UnpinnedKdcClient;

/** A member makes an outsider a partner, with self-service off. */
class AddingOutsidersIT extends KdcCase {
    private static final String PAT = "pat@other.test";
    private MailedCodes codes;

    @BeforeEach
    void allow() throws IOException {
        codes = new MailedCodes();
        codes.allowOutsiders(server.administration(), server.secrets, 2);
    }

    @AfterEach
    void stopMail() throws IOException {
        codes.close();
    }

    private static PartnerVerdict add(KdcClient member, String address) throws IOException {
        return PartnerVerdict.parse(member.request("POST", PartnerVerdict.PATH, Map.of("address", address)));
    }

    private void assertGetsNoCode(String address) throws Exception {
        int before = codes.smtp.taken.size();
        UnpinnedKdcClient.requestCode(server.url(), at(address));
        MailCase.await(
                "the refusal",
                () -> server.audit().stream()
                        .anyMatch(entry -> entry.address().equals(address)
                                && entry.detail().equals("not open to self-service")));
        assertThat(codes.smtp.taken).hasSize(before);
    }

    @Test
    void anOutsiderWhoFollowsTheNoteReadsWhatWasWrittenBefore() throws Exception {
        new Outsiders(server.administration()).setAppUrl("https://apps.example.test/get?a=1&b=2");
        try (Correspondents office = new Correspondents(folder, server.clock)) {
            Person ann = office.enrol(server.invite("ann"));
            new NewPartners(ann.service().keyring, ann.address()).addAmong(List.of(at(PAT), at("bob")));
            byte[] mail = encrypted(ann, PAT, "Offer");
            assertThat(new String(mail, US_ASCII)).contains("\r\n" + server.url() + "/start\r\n");

            Document page = Jsoup.parse(
                    KeyServer.raw(server.url(), "GET", "/start", "", Map.of()).text());
            assertThat(page.select("a").eachAttr("href")).containsExactly("https://apps.example.test/get?a=1&b=2");
            assertThat(page.select("form, input, script")).isEmpty();
            server.moveTo(first + 1, 1);
            Person pat =
                    office.enrol(codes.invitation(URI.create(page.select("code").text()), PAT));

            assertThat(senderSeenBy(pat, mail)).isEqualTo("ann@example.test");
            assertThat(senderSeenBy(ann, encrypted(pat, ann.address(), "Yes"))).isEqualTo(PAT);
        }
    }

    @Test
    void onlyTheFirstDeviceComesByACode() throws Exception {
        add(server.client("ann"), PAT);
        KeyServer.enrolDevice(codes.invitation(server.url(), PAT));
        assertGetsNoCode(PAT);
    }

    @Test
    void nobodyElseGetsACode() throws Exception {
        server.invitePartner("invited@other.test");
        add(server.client("ann"), "invited@other.test");

        assertGetsNoCode("invited@other.test");
        assertGetsNoCode("stranger@other.test");
        assertThat(codeOf(() -> UnpinnedKdcClient.requestCode(server.url(), at("bob"))))
                .isEqualTo("no-self-service");
    }

    @Test
    void turningItOffClosesEveryWayIn() throws Exception {
        KdcClient ann = server.client("ann");
        add(ann, PAT);
        Invitation mailed = codes.invitation(server.url(), PAT);

        command("outsiders off");

        assertThat(outcomeOfEnrolling(mailed)).isEqualTo("refused");
        assertThat(add(ann, "kim@other.test")).isEqualTo(PartnerVerdict.NOT_ALLOWED);
        assertThat(ann.memberStatus().rights().addsPartners()).isFalse();
    }

    @Test
    void nobodyIsAddedOnceTheServerSendsNoMail() throws IOException {
        command("mail OFF");

        assertThat(add(server.client("ann"), PAT)).isEqualTo(PartnerVerdict.NOT_ALLOWED);
    }

    @Test
    void codesGoThroughTheServerThatTheCommandNames() throws Exception {
        add(server.client("ann"), PAT);
        Files.writeString(server.folder.resolve("passphrase"), Cli.PASSPHRASE);
        try (MailedCodes other = new MailedCodes()) {
            command("mail ON --passphrase-file passphrase --from codes@example.test --no-tls --smtp "
                    + other.smtp.at());

            other.invitation(server.url(), PAT);

            assertThat(other.smtp.await(1)).contains("From: codes@example.test");
            assertThat(codes.smtp.taken).isEmpty();
        }
    }

    @Test
    void eachMemberHasALimitForThirtyDays() throws IOException {
        KdcClient ann = server.client("ann");
        assertThat(List.of("a", "b", "a", "c"))
                .extracting(name -> add(ann, name + "@other.test"))
                .containsExactly(
                        PartnerVerdict.PARTNER,
                        PartnerVerdict.PARTNER,
                        PartnerVerdict.PARTNER,
                        PartnerVerdict.TOO_MANY);
        assertThat(add(server.client("bob"), "d@other.test")).isEqualTo(PartnerVerdict.PARTNER);
        server.moveTo(first + 1, 1);
        assertThat(add(ann, "c@other.test")).isEqualTo(PartnerVerdict.PARTNER);
    }

    @Test
    void someAddressesAreNotAMembersToAdd() throws IOException {
        KdcClient ann = server.client("ann");
        server.invitePartner(PAT);
        server.revocations().retire(at(PAT), false);
        new OrganisationPins(server.administration())
                .pin(MasterKey.generate(Curve.A512, 30, KeyServer.OPTIONS)
                        .realm()
                        .withDomains(List.of("pinned.test")));

        assertThat(List.of("boss@example.test", "boss@mail.example.test", "ceo@pinned.test", "ceo@hq.pinned.test"))
                .extracting(address -> add(ann, address))
                .containsOnly(PartnerVerdict.NO_OUTSIDER);
        assertThat(List.of(PAT, "pat+new@other.test", "a%b@other.test", "kdc@pairmail.invalid"))
                .extracting(address -> add(ann, address))
                .containsOnly(PartnerVerdict.FOR_THE_OWNER);
        assertThat(ann.memberStatus().partners()).isEmpty();
    }

    @Test
    void aPartnerAddsNobody() throws IOException {
        KdcClient pat = clientOf(KeyServer.enrolDevice(server.invitePartner(PAT)));
        assertThat(add(pat, "kim@other.test")).isEqualTo(PartnerVerdict.NOT_ALLOWED);
    }

    @Test
    void anAdministratorsInvitationEndsTheCodes() throws Exception {
        add(server.client("ann"), PAT);
        Invitation mailed = codes.invitation(server.url(), PAT);

        server.invitePartner(PAT);

        assertThat(outcomeOfEnrolling(mailed)).isEqualTo("refused");
        assertGetsNoCode(PAT);
    }

    @Test
    void helpDeskCannotTakeAnOutsidersInvitation() throws IOException {
        add(server.client("ida"), PAT);
        Administration helpDesk = new Administration(server.kdc, new Actor("console:ida", ""), ConsoleRole.HELP_DESK);

        assertThatThrownBy(() -> helpDesk.grants().invite(at(PAT), Duration.ofDays(1)))
                .hasMessageContaining("only an owner can invite " + PAT);
    }
}

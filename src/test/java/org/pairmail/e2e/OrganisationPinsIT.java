package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcFolder;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.kdc.backup.Backup;
import org.pairmail.kdc.backup.CatchUp;
import org.pairmail.kdc.backup.Restore;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.protocol.Organisations;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** An administrator's pins at the real key server. */
class OrganisationPinsIT extends KdcCase {
    private static final OtherOrganisation ACME = OtherOrganisation.of("acme.test");
    private static final OtherOrganisation NEW_ACME = OtherOrganisation.of("acme.test");

    private OrganisationPins pins() {
        return new OrganisationPins(server.administration());
    }

    private static List<String> claimsIn(Organisations organisations) {
        return organisations.pins().stream().map(Organisations.Pin::claim).toList();
    }

    private String fileOf(OtherOrganisation other) throws IOException {
        // As a Windows editor saves it.
        return Files.writeString(
                        folder.resolve(other.id()),
                        "\ufeff" + other.realm().toText().replace("\n", "\r\n"),
                        UTF_8)
                + " --fingerprint " + other.id();
    }

    @Test
    void eachActReachesMembersAloneByWayOfTheAuditLog() throws IOException {
        KdcClient ann = server.client("ann");
        KdcClient partner = clientOf(KeyServer.enrolDevice(server.invitePartner("pat@elsewhere.test")));
        command("organisations pin ACME.test,shop.test --from " + fileOf(ACME));
        command("organisations replace acme.test --from " + fileOf(NEW_ACME));
        command("organisations remove shop.test");

        assertThat(claimsIn(ann.memberStatus().organisations()))
                .containsExactly(
                        "organisation acme.test " + NEW_ACME.id(), "replaced-organisation acme.test " + ACME.id());
        assertThat(partner.memberStatus().organisations().pins()).isEmpty();
        assertThat(command("organisations list"))
                .containsSubsequence(NEW_ACME.id() + " acme.test", ACME.id() + " acme.test (replaced ");
        assertThat(server.audit())
                .filteredOn(entry -> entry.action().equals("organisation"))
                .extracting(AuditEntry::detail)
                .containsExactly(
                        "pin acme.test " + ACME.id(),
                        "pin shop.test " + ACME.id(),
                        "replace acme.test " + ACME.id(),
                        "pin acme.test " + NEW_ACME.id(),
                        "remove shop.test " + ACME.id());
    }

    @Test
    void aDeletedRowMakesNobodyAnOutsider() throws IOException {
        KdcClient ann = server.client("ann");
        pins().pin(ACME.realm());
        server.administration().move().cancel();
        sql("DELETE FROM settings WHERE name = 'ORGANISATIONS'");
        assertThat(codeOf(ann::memberStatus)).isNotEqualTo("success");
        assertThat(server.problems).extracting(Failure::code).contains(ErrorCode.FORGED_ROW);
        server.problems.clear();
    }

    @Test
    void catchingUpClosesEachChangedDomainUntilItIsPinnedAgain() throws Exception {
        OtherOrganisation bank = OtherOrganisation.of("bank.test");
        pins().pin(ACME.realm());
        pins().pin(bank.realm());
        Path backup = folder.resolve("backup");
        List<Path> files = Backup.write(server.administration(), server.secrets, backup, 2, 2);
        pins().replace(NEW_ACME.realm());
        OtherOrganisation shop = OtherOrganisation.of("shop.test");
        pins().pin(shop.realm());
        Path restored = folder.resolve("restored");
        new Restore(
                        files.stream()
                                .filter(file -> !file.endsWith(Backup.DATABASE_FILE))
                                .toList(),
                        Optional.of(backup.resolve(Backup.DATABASE_FILE)),
                        KeyServer.OPTIONS,
                        warning -> {})
                .into(restored, KeyServer.PASSPHRASE, newDatabase(), server.clock, Actor.localAdministrator());

        try (Kdc kdc = Kdc.open(restored, KeyServer.OPTIONS, server.clock)) {
            Administration administration = Administration.local(kdc);
            CatchUp.Result result = new CatchUp(administration).fromFolder(new KdcFolder(server.folder.resolve("kdc")));
            assertThat(claimsIn(new OrganisationPins(administration).stored()))
                    .containsExactly(
                            "replaced-organisation acme.test " + ACME.id(),
                            "organisation bank.test " + bank.id(),
                            "replaced-organisation shop.test " + Organisations.AWAITED);
            assertThat(result.report().notRepeated())
                    .contains("an organisation was changed: pin acme.test " + NEW_ACME.id());

            new OrganisationPins(administration).pin(shop.realm());
            assertThat(claimsIn(new OrganisationPins(administration).stored()))
                    .filteredOn(claim -> claim.contains("shop.test"))
                    .containsExactly("organisation shop.test " + shop.id());
        }
    }
}

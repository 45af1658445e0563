package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.Correspondents.encrypted;
import static org.pairmail.e2e.Correspondents.senderSeenBy;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.pairmail.core.MemberKey;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.Recoveries;
import org.pairmail.kdc.backup.Backup;
import org.pairmail.kdc.backup.Restore;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.RecoveryRow;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Which of a leaver's keys a recovery gives, and to whom. There is no second owner. */
class RecoveryIT extends KdcCase {
    private Recoveries recoveries() {
        return new Recoveries(server.administration());
    }

    private void retire(String name) throws IOException {
        server.revocations().retire(at(name), false);
    }

    private KdcClient bobAfterAnnHasLeft() throws IOException {
        server.invite("ann");
        retire("ann");
        return server.client("bob");
    }

    /** Ann gets one mail, and then leaves. */
    private Person bobWithAnnsMailbox(Correspondents office, Person sender) throws Exception {
        server.invite("ann");
        Person bob = office.enrol(server.invite("bob"));
        sender.send(Draft.of("ann@example.test", "Contract", "Signed"));
        retire("ann");
        bob.service().accounts.save(FakeMailServer.account("ann@example.test"));
        bob.service().sync("ann@example.test");
        return bob;
    }

    private Recoveries.Request request(String successor, boolean atOnce) throws IOException {
        return new Recoveries.Request(
                at("ann"),
                LocalDate.EPOCH,
                Optional.empty(),
                successor.isEmpty() ? Optional.empty() : Optional.of(at(successor)),
                atOnce,
                "Takes over her customers");
    }

    private String recover(String successor, boolean atOnce) throws IOException {
        return recoveries().request(request(successor, atOnce)).row().id();
    }

    private LocalDate dayIn(long period) {
        return LocalDate.ofInstant(server.master.realm().periodStart(period), ZoneOffset.UTC);
    }

    @Test
    void aSuccessorReadsTheLeaversMailboxWithoutBeingAbleToSendFromIt() throws Exception {
        try (Correspondents office = new Correspondents(folder, server.clock)) {
            Person carol = office.enrol(server.invite("carol"));
            byte[] toATag = encrypted(carol, "ann+bills@example.test", "Bill");
            Person bob = bobWithAnnsMailbox(office, carol);
            assertThat(bob.found("Signed")).isEmpty();

            recover("bob", true);
            bob.service().keyring.learn();
            bob.service().sync("ann@example.test");

            assertThat(bob.found("Signed")).containsExactly("Contract");
            assertThat(senderSeenBy(bob, toATag)).isEqualTo("carol@example.test");
            assertThat(codeOf(() ->
                            bob.send(Draft.of("carol@example.test", "Hi", "").withFrom("ann@example.test"))))
                    .isEqualTo("not-yours");
        }
    }

    @Test
    void aKeyIsHeldBackWhileItCouldWriteVerifiedMail() throws IOException {
        KdcClient bob = bobAfterAnnHasLeft();
        recover("bob", false);
        server.moveTo(first + 1, 6);
        assertThat(outcome(bob, "ann", first)).isEqualTo("not-yours");
        server.moveTo(first + 1, 7);
        assertThat(outcome(bob, "ann", first)).isEqualTo("success");
    }

    @Test
    void mailWhoseKeyIsHeldBackNamesTheMissingKey() throws Exception {
        try (Correspondents office = new Correspondents(folder, server.clock)) {
            Person carol = office.enrol(server.invite("carol"));
            Person bob = bobWithAnnsMailbox(office, carol);
            recover("bob", false);
            bob.service().keyring.learn();
            MailFolder inbox = bob.service().queries.folder("ann@example.test", "inbox");
            MailSummary row =
                    (MailSummary) bob.service().queries.threads(inbox, 1).rows().get(0);

            assertThat(bob.service()
                            .reading
                            .read(row.id(), Progress.none())
                            .failure()
                            .orElseThrow())
                    .returns(ErrorCode.NOT_A_RECIPIENT, Failure::code)
                    .hasMessageContainingAll("no key of ann@example.test", "held back");
            assertThat(bob.service()
                            .keyring
                            .lacksKeyOf("bob@example.test", encrypted(carol, "ann@example.test", "Bill")))
                    .isFalse();
        }
    }

    @Test
    void aNewHoldersPeriodsAreNeverGiven() throws IOException {
        KdcClient bob = bobAfterAnnHasLeft();
        server.moveTo(first + 2, 1);
        server.client("ann");
        recover("bob", true);

        assertThat(List.of(first, first + 1, first + 2))
                .extracting(period -> outcome(bob, "ann", period))
                .containsExactly("success", "success", "not-yours");
        assertThatThrownBy(() -> recoveries()
                        .request(new Recoveries.Request(
                                at("ann"), dayIn(first), Optional.of(dayIn(first + 2)), Optional.empty(), true, "Why")))
                .hasMessageContaining("later ones are its next holder's");
    }

    @Test
    void onlyTheSuccessorGetsTheNamedPeriodsUntilItIsWithdrawn() throws IOException {
        KdcClient bob = bobAfterAnnHasLeft();
        server.moveTo(first + 3, 10);
        LocalDate day = dayIn(first + 1);
        String id = recoveries()
                .request(new Recoveries.Request(at("ann"), day, Optional.of(day), Optional.of(at("bob")), false, "Why"))
                .row()
                .id();

        assertThat(List.of(first, first + 1, first + 2))
                .extracting(period -> outcome(bob, "ann", period))
                .containsExactly("not-yours", "success", "not-yours");
        assertThat(outcome(server.client("eve"), "ann", first + 1)).isEqualTo("not-yours");
        recoveries().withdraw(id);
        assertThat(outcome(bob, "ann", first + 1)).isEqualTo("not-yours");
    }

    @Test
    void theSuccessorsNextHolderInheritsNothing() throws IOException {
        bobAfterAnnHasLeft();
        recover("bob", true);
        retire("bob");
        server.moveTo(first + 1, 10);
        assertThat(outcome(server.client("bob"), "ann", first)).isEqualTo("not-yours");
    }

    @Test
    void anAddressInUseCannotBeRecovered() throws IOException {
        server.invite("ann");
        assertThatThrownBy(() -> recover("", true)).hasMessageContaining("only a retired address");
    }

    @Test
    void aSuccessorMustHaveEnrolled() throws IOException {
        bobAfterAnnHasLeft();
        server.invite("newcomer");
        assertThatThrownBy(() -> recover("newcomer", true)).hasMessageContaining("must enrol first");
    }

    @Test
    void aFileHasTheKeysThatAreNotHeldBack() throws IOException {
        bobAfterAnnHasLeft();
        server.moveTo(first + 2, 1);
        String text = recoveries().collect(recover("", false), server.secrets).text();
        assertThat(MemberKey.parse(text, KeyServer.OPTIONS).periods()).containsExactly(first);
    }

    @Test
    void aRowWithAnotherSuccessorGivesNothing() throws IOException {
        bobAfterAnnHasLeft();
        recover("bob", true);
        sql("UPDATE recoveries SET successor = 'eve@example.test'");
        assertThat(outcome(server.client("eve"), "ann", first)).isEqualTo("not-yours");
        assertThat(server.problems).first().asString().contains("recoveries");
        server.problems.clear();
    }

    @Test
    void aRestoreWithdrawsIt() throws Exception {
        bobAfterAnnHasLeft();
        String id = recover("bob", true);
        List<Path> backup = Backup.write(server.administration(), server.secrets, folder.resolve("backup"), 2, 2);

        new Restore(backup.subList(1, 3), Optional.of(backup.get(0)), KeyServer.OPTIONS, Assertions::fail)
                .into(folder.resolve("new"), KeyServer.PASSPHRASE, newDatabase(), server.clock, Actor.server());

        try (Kdc restored = Kdc.open(folder.resolve("new"), KeyServer.OPTIONS, server.clock)) {
            assertThat(new Recoveries(Administration.local(restored)).get(id).state())
                    .isEqualTo(RecoveryRow.State.WITHDRAWN);
        }
    }
}

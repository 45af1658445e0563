package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.engine.compose.DraftSession;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.outbox.Outbox;
import org.pairmail.engine.store.DeliveryStatus;
import org.pairmail.engine.store.ListedMail;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.engine.store.OutgoingMail;
import org.pairmail.engine.store.OutgoingSummary;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.engine.vault.Account;
import org.pairmail.engine.vault.Profile;
import org.pairmail.support.Failure;

/** No mail or draft is lost, and none is sent twice unasked. */
class FaultsIT extends MailCase {
    private static final int FILE_BYTES = 300_000;
    private static final int MIDWAY = FILE_BYTES / 2;

    private DraftSession large(String to, String bcc) throws IOException {
        return ann.begin(Draft.of(to, "large", "").withRecipients(to, "", bcc));
    }

    private Outbox.Report send(DraftSession outgoing) throws IOException {
        return outgoing.send(
                ann.address(), withFile(outgoing, randomFile("file", FILE_BYTES)), false, true, Progress.none());
    }

    private void flush() throws IOException {
        ann.service().outbox.flush(ann.address());
    }

    private void killWhenStalled(String job, BreakableLink line, boolean upward) throws Exception {
        line.faults.drainPermits();
        line.failOnce(BreakableLink.Fault.STALL, upward, MIDWAY);
        Process victim = Victim.start(folder.resolve("ann"), job);
        boolean stalled = line.faults.tryAcquire(2, TimeUnit.MINUTES);
        victim.destroyForcibly().waitFor();
        line.resumed.release();
        assertThat(stalled).isTrue();
    }

    @Test
    void aSendThatIsInterruptedMidwayArrivesOnceWithoutAsking() throws Exception {
        DraftSession outgoing = large("bob@example.test", "");
        smtp.failOnce(BreakableLink.Fault.CUT, true, MIDWAY);

        // More than the sockets hold, so that its end cannot have left.
        Outbox.Report report = outgoing.send(
                ann.address(), withFile(outgoing, randomFile("file", 20_000_000)), false, true, Progress.none());
        assertThat(report.delivery().recipientStates())
                .containsExactly(entry(Address.parse("bob@example.test"), DeliveryStatus.RecipientState.WAITING));
        killWhenStalled("send", smtp, true);
        flush();

        assertThat(ann.service().outbox.all()).isEmpty();
        mail.awaitInbox("bob", 1);
        assertThat(mail.count("ann", "Sent", "ALL")).isOne();
    }

    @Test
    void aLostAnswerHoldsOnlyTheCopyInDoubt() throws Exception {
        smtp.failOnce(BreakableLink.Fault.LOSE_ANSWER, true, MIDWAY);
        send(large("bob@example.test", "carol@example.test"));
        mail.awaitInbox("bob", 1);

        restartAnn();
        flush();
        flush();

        mail.awaitInbox("carol", 1);
        assertThat(ann.service().outbox.all()).singleElement().satisfies(outgoing -> {
            assertThat(outgoing.state()).isEqualTo(OutgoingMail.State.HELD);
            assertThat(outgoing.delivery().describeProblems())
                    .startsWith("bob@example.test: the server's answer never came");
        });
        assertThat(List.of(mail.count("bob", "INBOX", "ALL"), mail.count("ann", "Sent", "ALL")))
                .containsOnly(1L);

        OutgoingMail held = ann.service().outbox.all().get(0);
        ann.service()
                .outbox
                .sendAgain(
                        held.with(held.delivery()
                                .noting(
                                        List.of(Address.parse("bob@example.test")),
                                        DeliveryStatus.RecipientState.WAITING,
                                        "")),
                        Progress.none());
        assertThat(ann.service().outbox.all())
                .as("a word that was given before the doubt arose")
                .hasSize(1);
        ann.service().outbox.sendAgain(held, Progress.none());
        mail.awaitInbox("bob", 2);
        assertThat(List.of(mail.count("carol", "INBOX", "ALL"), mail.count("ann", "Sent", "ALL")))
                .containsOnly(1L);
    }

    @Test
    void aSentCopyOrADraftWhoseUploadBreaksOffEndsUpOnTheServerOnce() throws Exception {
        imap.failOnce(BreakableLink.Fault.LOSE_ANSWER, true, MIDWAY);
        assertThat(send(large("bob@example.test", "")).delivery().describeProblems())
                .contains("no copy in Sent yet");
        flush();

        DraftSession draft = large("", "");
        draft.close(ann.address(), withFile(draft, randomFile("file", FILE_BYTES)));
        for (BreakableLink.Fault fault : List.of(BreakableLink.Fault.CUT, BreakableLink.Fault.LOSE_ANSWER)) {
            imap.failOnce(fault, true, MIDWAY);
            assertThat(codeOf(ann::sync)).isEqualTo("mail-server-error");
            assertThat(ann.drafts()).anyMatch(OutgoingSummary.class::isInstance);
        }

        assertThat(ann.lines("drafts")).containsExactly("VERIFIED large");
        assertThat(List.of(
                        mail.count("ann", "Drafts", "ALL"),
                        mail.count("ann", "Sent", "ALL"),
                        mail.count("bob", "INBOX", "ALL")))
                .containsOnly(1L);
    }

    @Test
    void aRefusedRecipientStopsOnlyWhatHasNotLeft() throws Exception {
        // Postfix takes no address that begins with a hyphen.
        DraftSession whole = large("bob@example.test, -x@example.test", "carol@example.test");
        assertThat(codeOf(() -> send(whole))).isEqualTo("send-refused");
        assertThat(codeOf(() -> ann.send(Draft.of("bob@example.test, jörg@example.test", "", ""))))
                .isEqualTo("send-refused");
        assertThat(ann.service().outbox.all()).isEmpty();

        Outbox.Report report = send(large("bob@example.test", "-x@example.test, dave@example.test"));
        flush();

        assertThat(report.delivery().with(DeliveryStatus.RecipientState.REFUSED))
                .containsExactly(Address.parse("-x@example.test"));
        mail.awaitInbox("dave", 1);
        assertThat(List.of(
                        mail.count("bob", "INBOX", "ALL"),
                        mail.count("carol", "INBOX", "ALL"),
                        mail.count("ann", "Sent", "ALL")))
                .containsExactly(1L, 0L, 1L);
        assertThat(ann.service()
                        .drafts
                        .resumeLocal(ann.service().outbox.all().get(0).id())
                        .start())
                .extracting(Draft::to, Draft::cc, Draft::bcc)
                .containsExactly("", "", "-x@example.test");
    }

    @Test
    void aPasswordThatHasBecomeWrongLosesNothing() throws Exception {
        Account good = ann.service().accounts.first();
        ann.service().vault.save(good.withLogin(Account.Login.byPassword(good.address(), "old")));

        assertThat(send(large("bob@example.test", ""))
                        .error()
                        .map(failure -> failure.code().toString()))
                .hasValue("login-refused");
        assertThat(codeOf(ann::sync)).isEqualTo("login-refused");
        ann.service().accounts.save(good);
        flush();

        mail.awaitInbox("bob", 1);
    }

    @Test
    void aSyncThatIsCutOrKilledGoesOnWhereItWas() throws Exception {
        for (int i = 0; i < 300; i++) {
            plant("mail " + i, i, "", "needle " + "hay ".repeat(400));
        }
        imap.failOnce(BreakableLink.Fault.OUTAGE, false, 20_000);
        assertThat(codeOf(ann::sync)).isEqualTo("mail-server-error");
        imap.setDown(false);
        killWhenStalled("sync", imap, false);

        assertThat(ann.rows("inbox"))
                .extracting(MailSummary::subject)
                .hasSize(300)
                .doesNotHaveDuplicates();
        assertThat(ann.service().queries.search("needle", 1000).rows()).hasSize(300);
        assertThat(ann.folder("inbox").unread()).isEqualTo(300);
    }

    @Test
    void oneCutAmongTheHeadersLeavesNoMailOut() throws Exception {
        for (int i = 0; i < 100; i++) {
            plant("mail " + i, i, "", "");
        }
        imap.failOnce(BreakableLink.Fault.CUT, false, 10_000);
        try (AccountSync sync = ann.service().connect(ann.address(), AccountSync.Listener.none())) {
            sync.headers(box -> true);
        }

        assertThat(imap.faults.availablePermits()).isOne();
        assertThat(ann.kept("inbox")).hasSize(100);
    }

    @Test
    void aMailOnWhichTheServerHangsUpBlocksNoOther() throws Exception {
        plant("good", 2, "", "needle");
        plant("unreadable", 1, "X-Padding: " + "x".repeat(500) + "\n", "needle");
        try (AccountSync sync = ann.service().connect(ann.address(), AccountSync.Listener.none())) {
            sync.headers(box -> true);
        }
        for (Path file : mail.awaitInbox("ann", 2)) {
            if (Files.size(file) > 500) {
                Files.setPosixFilePermissions(file, Set.of());
            }
        }

        assertThat(ann.lines("inbox")).containsExactly("UNREADABLE unreadable", "NOT_ENCRYPTED good");
        assertThat(ann.found("needle")).containsExactly("good");
    }

    /** Returns the permissions that it had. */
    private Set<PosixFilePermission> plantAnUnreadableMailBetweenTwo() throws Exception {
        plant("older", 3, "", "");
        plant("unreadable", 2, "X-Padding: " + "x".repeat(500) + "\n", "");
        plant("newer", 1, "", "");
        Path damaged = mail.awaitInbox("ann", 3).stream()
                .filter(file -> file.toFile().length() > 500)
                .findFirst()
                .orElseThrow();
        Set<PosixFilePermission> usual = Files.getPosixFilePermissions(damaged);
        Files.setPosixFilePermissions(damaged, Set.of());
        return usual;
    }

    @Test
    void theNextUserOfAConnectionHearsOfAMailThatIsLeftOut() throws Exception {
        plantAnUnreadableMailBetweenTwo();
        List<String> heard = new ArrayList<>();
        try (AccountSync sync = ann.connect(new ArrayList<>())) {
            sync.headers(box -> true);
            sync.reportTo(new AccountSync.Listener() {
                @Override
                public void refused(Failure failure) {
                    heard.add(failure.getMessage());
                }
            });

            sync.headers(box -> true);
        }

        assertThat(heard).singleElement().asString().contains("is left out");
    }

    @Test
    void aMailWhoseHeadersTheServerCannotReadBlocksNoOther() throws Exception {
        Set<PosixFilePermission> usual = plantAnUnreadableMailBetweenTwo();
        List<String> heard = new ArrayList<>();
        try (AccountSync sync = ann.connect(heard)) {
            sync.everything();
            sync.headers(box -> true);
        }
        assertThat(ann.kept("inbox")).extracting(MailSummary::subject).containsExactly("newer", "older");
        assertThat(heard).singleElement().asString().contains("is left out");

        for (Path file : mail.awaitInbox("ann", 3)) {
            Files.setPosixFilePermissions(file, usual);
        }
        assertThat(ann.rows("inbox")).hasSize(3);
    }

    @Test
    void aMailThatIsCancelledWhileNoServerAnswersIsNotSentLater() throws Exception {
        setOffline(true);
        AtomicInteger looks = new AtomicInteger();
        DraftSession outgoing = large("bob@example.test", "");

        assertThat(codeOf(() -> outgoing.send(ann.address(), outgoing.start(), false, true, (done, total) -> {
                    if (looks.incrementAndGet() > 1) {
                        throw Progress.cancelled();
                    }
                })))
                .isEqualTo("cancelled");

        assertThat(ann.service().outbox.all()).isEmpty();
    }

    @Test
    void aDraftStaysHereWhileTheServersCopyDoesNotOpen() throws Exception {
        ann.begin(Draft.EMPTY).close(ann.address(), Draft.of("", "precious", ""));

        try (LocalStore store =
                new LocalStore(folder.resolve("ann"), ann.service().vault.storeKey())) {
            mail.plant(
                    "ann",
                    "Message-ID: " + store.outgoingMails.all().get(0).messageId()
                            + "\nContent-Type: application/x-pairmail\n\nPAIRMAIL\u0001cut short",
                    Instant.now());
        }
        mail.doveadm("ann", "move", "Drafts", "mailbox", "INBOX", "ALL");

        ann.sync();
        assertThat(ann.drafts())
                .filteredOn(OutgoingSummary.class::isInstance)
                .extracting(ListedMail::subject)
                .containsExactly("precious");
    }

    @Test
    void aDraftSurvivesAKillInTheMiddleOfSaving() throws Exception {
        Process victim = Victim.start(folder.resolve("ann"), "draft");
        assertThat(victim.inputReader(UTF_8).lines().limit(20)).last().isEqualTo("20");
        victim.destroyForcibly().waitFor();

        assertThat(ann.service().drafts.recover()).isOne();
        Draft draft = ann.service()
                .drafts
                .resumeLocal(((OutgoingSummary) ann.drafts().get(0)).outgoingId())
                .start();
        assertThat(Integer.parseInt(draft.subject())).isGreaterThanOrEqualTo(20);
        assertThat(draft.text()).isEqualTo((draft.subject() + " ").repeat(50_000));
    }

    @Test
    void twoProcessesOnOneProfileSendEachMailOnce() throws Exception {
        setOffline(true);
        for (int i = 0; i < 4; i++) {
            send(large("bob@example.test", ""));
        }
        setOffline(false);

        List<Process> both =
                List.of(Victim.start(folder.resolve("ann"), "send"), Victim.start(folder.resolve("ann"), "send"));
        for (Process process : both) {
            assertThat(process.waitFor()).isZero();
        }

        mail.awaitInbox("bob", 4);
        assertThat(ann.rows("sent")).hasSize(4);
    }

    @Test
    void aFullDiskLosesNothing() throws Exception {
        try (SmallDisk disk = new SmallDisk(folder.resolve("disk"));
                Person bob = KeyServer.enrol(
                        new Profile(disk.path, KeyServer.OPTIONS, kdc.clock), kdc.invite("bob"), mail)) {

            ann.send(Draft.of("bob@example.test", "before", "readable"));
            mail.awaitInbox("bob", 1);
            bob.sync();
            DraftSession outgoing = bob.begin(Draft.EMPTY);
            outgoing.save(bob.address(), Draft.of("ann@example.test", "first", ""));
            disk.fill();

            Draft longer = Draft.of("ann@example.test", "second", "text ".repeat(100_000));

            assertThat(codeOf(() -> outgoing.save(bob.address(), longer))).isEqualTo("disk-full");
            assertThat(codeOf(() -> outgoing.send(bob.address(), longer, false, true, Progress.none())))
                    .isEqualTo("disk-full");
            assertThat(bob.drafts()).extracting(ListedMail::subject).containsExactly("first");
            assertThat(bob.service()
                            .reading
                            .read(bob.idOf("inbox", "before"), Progress.none())
                            .readableText())
                    .isEqualTo("readable");

            disk.free();
            outgoing.send(bob.address(), longer, false, true, Progress.none());
            mail.awaitInbox("ann", 1);
        }
    }
}

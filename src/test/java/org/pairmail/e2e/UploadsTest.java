package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.e2e.FakeMailServer.Fault;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.engine.uploading.Uploads;
import org.pairmail.engine.uploading.Uploads.Sealing;
import org.pairmail.engine.vault.Vault;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

class UploadsTest extends EnrolledDevicesCase {

    private static final Instant THEN = Instant.parse("2018-01-02T00:00:00Z");

    private MailService service;

    @BeforeEach
    void list() throws IOException {
        service = laptop.service();
        mailbox.put("Work", server.newFolder());
        laptop.sync();
    }

    private static String mail(String subject) {
        return "From: " + ANN + "\r\nBcc: hidden@x.test\r\nSubject: " + subject + "\r\n\r\nZanzibar\r\n";
    }

    private long add(String folder, String mail, Sealing sealing) throws IOException {
        return service.uploads
                .add(
                        laptop.folder(folder),
                        mail.getBytes(ISO_8859_1),
                        sealing,
                        new Uploads.Marks(Flag.FLAGGED.bit, Set.of("Tax"), THEN))
                .id();
    }

    private long add(String folder) throws IOException {
        return add(folder, mail("one"), Sealing.NONE);
    }

    private List<Long> idsIn(String folder) throws IOException {
        return laptop.kept(folder).stream().map(MailSummary::id).toList();
    }

    private List<String> syncForRefusals() throws IOException {
        List<String> refusals = new ArrayList<>();
        try (AccountSync sync = laptop.connect(refusals)) {
            sync.headers(folder -> true);
        }
        return refusals;
    }

    /** The program is killed just after the server has stored a mail in Work. */
    private void syncUntilStored() {
        server.rewriting = mail -> {
            mailbox.get("Work").add(mail, THEN, Flag.FLAGGED.bit);
            throw new FakeMailServer.Killed();
        };
        assertThatThrownBy(laptop::sync).isInstanceOf(FakeMailServer.Killed.class);
        server.rewriting = mail -> mail;
    }

    @Test
    void aMailIsFoundBeforeItHasLeft() throws IOException {
        service.folders.create(ANN, "New");
        add("New", mail("one"), Sealing.AS_GUEST);
        assertThat(laptop.found("Zanzibar in:New tag:tax is:flagged")).containsExactly("one");
    }

    @Test
    void theServerGetsItAsTheUserHasItByThen() throws IOException {
        long id = add("Work");
        service.filing.mark(List.of(id), Flag.SEEN, true);
        service.filing.move(List.of(id), service.folders.create(ANN, "New"));
        laptop.sync();
        assertThat(onServer("Work")).isEmpty();
        assertThat(onServer("New"))
                .singleElement()
                .extracting("source", "arrival", "flags", "keywords")
                .containsExactly(mail("one"), THEN, Flag.SEEN.bit | Flag.FLAGGED.bit, Set.of("tax"));
        assertThat(idsIn("New")).containsExactly(id);
    }

    @ParameterizedTest
    @CsvSource({"AS_GUEST, GUEST", "AS_MEMBER, VERIFIED"})
    void anotherDeviceOpensWhatTheServerCannot(Sealing sealing, String level) throws IOException {
        add("Work", mail("one"), sealing);
        laptop.sync();
        assertThat(onServer("Work").get(0).source()).doesNotContain("Zanzibar", "hidden@");
        Person phone = newDevice(ANN);
        assertThat(phone.lines("Work")).containsExactly(level + " one");
        assertThat(phone.service()
                        .reading
                        .open(phone.idOf("Work", "one"), Progress.none())
                        .opened()
                        .orElseThrow()
                        .content())
                .hasBinaryContent(mail("one").getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @CsvSource({"AS_GUEST", "AS_MEMBER"})
    void withoutTodaysKeyNothingIsKept(Sealing sealing) throws IOException {
        kdc.reachable = false;
        kdc.clock.now = kdc.clock.now.plus(Duration.ofDays(200));
        assertThatThrownBy(() -> add("Work", mail("one"), sealing)).hasMessageContaining("key");
        assertThat(laptop.rows("Work")).isEmpty();
    }

    /** The mails are alike in all that a list of headers shows. */
    @ParameterizedTest
    @CsvSource({"true, KILLED_AFTER", "false, KILLED_AFTER", "false, ANSWER_LOST"})
    void aFaultAtAnyRequestLeavesEachMailOnce(boolean uidPlus, Fault fault) throws IOException {
        server.tellsNewUids = uidPlus;
        server.rewriting = mail -> "X-Scanned: yes\r\n" + mail;
        AtomicInteger left = new AtomicInteger();
        for (int request = 1; left.get() <= 0; request++) {
            List<Long> ids =
                    List.of(add("Work", mail("one"), Sealing.AS_MEMBER), add("Work", mail("two"), Sealing.AS_MEMBER));
            left.set(request);
            server.faults = () -> left.decrementAndGet() == 0 ? fault : Fault.NONE;
            catchThrowable(() -> {
                try (AccountSync sync = laptop.connect(new ArrayList<>())) {
                    sync.uploadBatch();
                }
            });
            server.faults = () -> Fault.NONE;
            if (service.uploads.countWaiting(ANN) == 2) {
                mailbox.get("Work").renumber();
            }
            syncForRefusals();
            assertThat(onServer("Work")).hasSize(2);
            for (long id : ids) {
                assertThat(mailbox.get("Work")
                                .mails
                                .get(service.store().mail.get(id).uid().orElseThrow())
                                .source())
                        .endsWith(new String(service.reading.source(id, Progress.none()), ISO_8859_1));
            }
            List.copyOf(mailbox.get("Work").mails.keySet()).forEach(mailbox.get("Work")::remove);
            syncForRefusals();
        }
    }

    @Test
    void anUnansweredUploadIsKnownThoughTheServerHasRewrittenIt() throws IOException {
        long id = add("Work");
        syncUntilStored();
        String stored = onServer("Work").get(0).source();
        mailbox.get("Work").remove(1);
        mailbox.get("Work").add("Message-ID: <1@server>\r\n" + stored.replace("Zanzibar", "<p>Zanzibar</p>"), THEN, 0);
        laptop.sync();
        assertThat(idsIn("Work")).containsExactly(id);
    }

    @Test
    void anUnansweredUploadIsFoundWhereAnotherProgramHasMovedIt() throws IOException {
        long id = add("Work");
        syncUntilStored();
        mailbox.get("Work").move(1, mailbox.get("Archive"));
        try (AccountSync sync = laptop.connect(new ArrayList<>())) {
            sync.uploadBatch();
        }
        assertThat(onServer("Work")).isEmpty();
        assertThat(idsIn("archive")).containsExactly(id);
    }

    @Test
    void anUnansweredUploadCanBeDeleted() throws IOException {
        long id = add("Work");
        syncUntilStored();
        service.filing.purge(List.of(id));
        assertThat(laptop.rows("Work")).isEmpty();
        assertThat(onServer("Work")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aVanishedFolderIsMadeAgainForIt(boolean tried) throws IOException {
        long id = add("Work");
        if (tried) {
            syncUntilStored();
        }
        mailbox.remove("Work");
        assertThat(syncForRefusals()).singleElement().asString().contains("is made again");
        assertThat(onServer("Work")).hasSize(1);
        assertThat(idsIn("Work")).containsExactly(id);
    }

    @Test
    void aFolderThatTheServerWillNotMakeKeepsItsMail() throws IOException {
        service.folders.create(ANN, "New");
        long id = add("New");
        // Logging in and listing come first.
        AtomicInteger requests = new AtomicInteger();
        server.faults = () -> requests.incrementAndGet() == 3 ? Fault.REFUSED : Fault.NONE;
        assertThat(syncForRefusals()).singleElement().asString().contains("stays on this device");
        assertThat(idsIn("New")).containsExactly(id);
        syncForRefusals();
        assertThat(onServer("New")).hasSize(1);
    }

    @Test
    void aFullMailboxIsAskedOnceUntilLater() throws IOException {
        List<Long> ids = List.of(add("Work"), add("Work"), add("archive"));
        server.full = true;
        assertThat(syncForRefusals())
                .containsExactly("3 mails stay on this device alone for now, since Quota exceeded");
        assertThat(service.uploads.waiting(ANN))
                .filteredOn(mail -> mail.refusal().isPresent())
                .extracting(Uploads.Waiting::id)
                .isEqualTo(ids);
        assertThat(syncForRefusals()).isEmpty();
        server.full = false;
        kdc.clock.now = kdc.clock.now.plus(Duration.ofHours(2));
        syncForRefusals();
        assertThat(onServer("Work")).hasSize(2);
    }

    @Test
    void aRefusedMailHoldsUpNoOther() throws IOException {
        long huge = add("Work", mail("huge") + ".".repeat(FakeMailServer.SIZE_LIMIT), Sealing.NONE);
        add("Work");
        assertThat(syncForRefusals()).singleElement().asString().endsWith("too large");
        assertThat(onServer("Work")).hasSize(1);
        assertThat(idsIn("Work")).contains(huge);
    }

    @Test
    void aServerThatDefersAMailForEverEndsNoSync() throws IOException {
        add("Work");
        server.defersAppends = true;
        assertThat(syncForRefusals()).singleElement().asString().contains("stays on this device");
    }

    @Test
    void itsAccountCannotBeRemoved() throws IOException {
        add("Work");
        assertThat(Failure.of(catchThrowable(() -> service.accounts.remove(ANN)))
                        .code())
                .isEqualTo(ErrorCode.UNSENT_MAIL);
    }

    @Test
    void aSecondProgramWaitsForAnUploadThatIsUnderWay() throws Exception {
        add("Work");
        try (MailService second =
                new MailService(Vault.unlock(service.vault.profile, KeyServer.PASSPHRASE), server, kdc)) {
            CompletableFuture<Throwable> outcome = new CompletableFuture<>();
            Thread other = new Thread(() -> outcome.complete(catchThrowable(() -> {
                try (AccountSync sync = second.connect(ANN, AccountSync.Listener.none())) {
                    sync.uploadBatch();
                }
            })));
            server.rewriting = mail -> {
                if (other.getState() == Thread.State.NEW) {
                    other.start();
                    while (other.isAlive() && other.getState() != Thread.State.TIMED_WAITING) {
                        Thread.yield();
                    }
                }
                return mail;
            };
            try (AccountSync sync = laptop.connect(new ArrayList<>())) {
                sync.uploadBatch();
            }
            assertThat(outcome.get()).isNull();
        }
        assertThat(onServer("Work")).hasSize(1);
    }

    /** Of a mail whose headers alone are on this device. */
    private long copyUnfetched() throws IOException {
        mailbox.get("INBOX").add(mail("one"), THEN, 0);
        syncForRefusals();
        return List.copyOf(service.uploads
                        .copy(idsIn("inbox"), laptop.folder("Work"))
                        .values())
                .get(0)
                .id();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theServerMakesACopyBeforeItDeletesTheOriginal(boolean uidPlus) throws IOException {
        server.tellsNewUids = uidPlus;
        long copy = copyUnfetched();
        service.filing.expunge(idsIn("inbox"));
        syncForRefusals();
        assertThat(onServer("INBOX")).isEmpty();
        assertThat(onServer("Work")).extracting(FakeFolder.Mail::source).containsExactly(mail("one"));
        assertThat(idsIn("Work")).containsExactly(copy);
        assertThat(server.downloads).isZero();
    }

    @Test
    void aCopyOpensBeforeTheServerHasMadeIt() throws IOException {
        assertThat(service.reading.open(copyUnfetched(), Progress.none()).readableText())
                .contains("Zanzibar");
    }

    @Test
    void aCopyFollowsAnOriginalThatAnotherProgramMoves() throws IOException {
        long copy = copyUnfetched();
        mailbox.get("INBOX").move(1, mailbox.get("Archive"));
        syncForRefusals();
        assertThat(onServer("Work")).hasSize(1);
        assertThat(idsIn("Work")).containsExactly(copy);
    }

    @Test
    void theUserHearsOfACopyWhoseOriginalIsGone() throws IOException {
        copyUnfetched();
        mailbox.get("INBOX").remove(1);
        assertThat(syncForRefusals()).singleElement().asString().contains("its original is gone");
        assertThat(idsIn("Work")).isEmpty();
    }
}

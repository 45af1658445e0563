package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Sealer;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.engine.MailService;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailChanges;
import org.pairmail.engine.store.SearchIndex;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.Vault;
import org.pairmail.mime.Envelopes;

/** What a sync costs follows what has changed. */
class SyncCostTest extends EnrolledDevicesCase {
    private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");

    private final Random random = new Random(1);

    private void fill(FakeFolder folder, int count, int words) {
        for (int number = 0; number < count; number++) {
            String text = random.longs(words).mapToObj(Long::toHexString).collect(Collectors.joining("\r\n"));
            folder.add(
                    "From: zoe@elsewhere.test\r\nSubject: m%s\r\nMessage-ID: <%<s@x>\r\n\r\nharbour %s\r\n"
                            .formatted(number, text),
                    LONG_AGO,
                    0);
        }
    }

    private void deliverSealed(int count, MemberKey sender, String recipient) throws IOException {
        for (int number = 0; number < count; number++) {
            String headers = "From: " + sender.address() + "\r\nTo: " + recipient + "\r\nMessage-ID: <"
                    + random.nextLong() + "@x>\r\n";
            ByteArrayOutputStream envelope = new ByteArrayOutputStream();
            Sealer.from(sender)
                    .withClock(kdc.clock)
                    .seal(
                            new ByteArrayInputStream(
                                    (headers + "Subject: secret\r\n\r\nZanzibar\r\n").getBytes(US_ASCII)),
                            envelope,
                            List.of(Address.parse(recipient)));
            mailbox.get("INBOX")
                    .add(
                            headers
                                    + Envelopes.BEFORE
                                    + Base64.getMimeEncoder().encodeToString(envelope.toByteArray())
                                    + Envelopes.AFTER,
                            kdc.clock.now,
                            0);
        }
    }

    private MemberKey bob() throws IOException {
        return kdc.master.issue(Address.parse("bob@example.test"), kdc.period());
    }

    /** Each try at a mail writes its row anew. */
    private Set<Long> mailTouchedByASync() throws IOException {
        MailChanges changes = laptop.service().store().changes;
        long position = changes.position();
        laptop.sync();
        return changes.since(position).mail().orElseThrow();
    }

    private int requestsOfASync() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        server.faults = () -> {
            requests.incrementAndGet();
            return FakeMailServer.Fault.NONE;
        };
        laptop.sync();
        return requests.get();
    }

    private long bytesOf(String name) throws IOException {
        Path path = laptop.service().store().folder.resolve(name);
        try (Stream<Path> files = Files.walk(path)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    @Test
    void oneNewMailOpensItsFolderAlone() throws IOException {
        IntStream.range(0, 20).forEach(number -> mailbox.put("Project " + number, server.newFolder()));
        laptop.sync();
        int idle = requestsOfASync();
        fill(mailbox.get("Project 7"), 1, 1);

        // Selecting, flags and headers; then selecting and the body.
        assertThat(requestsOfASync()).isEqualTo(idle + 5);
        assertThat(laptop.found("harbour")).containsExactly("m0");
    }

    private void index(long id, int words) throws IOException {
        String text = random.longs(words).mapToObj(Long::toHexString).collect(Collectors.joining(" "));
        try (SearchIndex.Batch batch = new SearchIndex.Batch()) {
            batch.add(new SearchIndex.Words(id, LONG_AGO, "", "", "", text, false));
            laptop.service().store().index.add(batch);
        }
    }

    @Test
    void closingWaitsForTheIndexThatIsBeingWritten() throws Exception {
        index(0, 10);
        Path folder = laptop.service().store().folder.resolve("index");
        List<Path> before = PrivateFiles.listed(folder);
        FutureTask<Void> writing = new FutureTask<>(() -> {
            index(1, 25_000);
            return null;
        });
        Thread writer = new Thread(writing);
        writer.start();
        while (writer.isAlive() && PrivateFiles.listed(folder).equals(before)) {
            Thread.onSpinWait();
        }

        laptop.close();
        List<Path> atClosing = PrivateFiles.listed(folder);
        writer.join();

        assertThat(atClosing).isNotEqualTo(before).isEqualTo(PrivateFiles.listed(folder));
    }

    @Test
    void singleMailsDoNotRewriteTheLargePartsOfTheIndex() throws IOException {
        for (int id = 0; id < 5; id++) {
            index(id, 25_000);
        }
        Path folder = laptop.service().store().folder.resolve("index");
        List<Path> large = PrivateFiles.listed(folder).stream()
                .filter(file -> file.toFile().length() > 100_000)
                .toList();

        for (int id = 5; id < 30; id++) {
            index(id, 10);
        }

        assertThat(large).hasSize(5).allMatch(Files::exists);
    }

    @Test
    void mailThatDoesNotOpenIsLeftAloneByALaterProgram() throws IOException {
        deliverSealed(3, bob(), "sales@example.test");
        MasterKey foreign = new FakeKeyServer("example.test").master;
        deliverSealed(3, foreign.issue(Address.parse("bob@example.test"), kdc.period()), ANN);
        assertThat(laptop.lines("inbox")).hasSize(6).containsOnly("UNREADABLE [...]");
        Profile profile = laptop.service().vault.profile;
        laptop.close();

        try (Person later = new Person(new MailService(Vault.unlock(profile, KeyServer.PASSPHRASE), server, kdc))) {
            laptop = later;
            assertThat(mailTouchedByASync()).isEmpty();
        }
    }

    @Test
    void mailThatDoesNotOpenHasTheKeyServerAskedOnceMore() throws IOException {
        deliverSealed(3, bob(), "sales@example.test");
        laptop.sync();
        kdc.requests = 0;

        for (int sync = 0; sync < 3; sync++) {
            kdc.clock.now = kdc.clock.now.plus(Duration.ofMinutes(1));
            laptop.sync();
        }

        assertThat(kdc.requests).isOne();
    }

    @Test
    void mailThatDidNotOpenIsTriedOnceThereAreOtherKeys() throws IOException {
        deliverSealed(3, bob(), "sales@example.test");
        assertThat(laptop.lines("inbox")).containsOnly("UNREADABLE [...]");

        kdc.alias(Address.parse("sales@example.test"), Address.parse(ANN));

        assertThat(laptop.lines("inbox")).hasSize(3).containsOnly("VERIFIED secret");
    }

    private void receiveWhileTheKeyServerIsAway() throws IOException {
        kdc.clock.now = kdc.clock.now.plus(Duration.ofDays(90));
        kdc.reachable = false;
        deliverSealed(5, bob(), ANN);
        assertThat(laptop.lines("inbox")).containsOnly("UNREADABLE [...]");
        kdc.clock.now = kdc.clock.now.plus(Duration.ofMinutes(1));
    }

    @Test
    void mailThatWaitsForAKeyIsLeftAloneWhileTheKeyServerIsAway() throws IOException {
        receiveWhileTheKeyServerIsAway();

        assertThat(mailTouchedByASync()).isEmpty();
    }

    @Test
    void mailThatWaitsForAKeyOpensOnceTheKeyServerIsBack() throws IOException {
        receiveWhileTheKeyServerIsAway();
        kdc.reachable = true;

        assertThat(laptop.lines("inbox")).hasSize(5).containsOnly("VERIFIED secret");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFolderThatIsRenamedOnTheServerIsNotFetchedAgain(boolean numberedAnew) throws IOException {
        mailbox.put("Old", server.newFolder());
        fill(mailbox.get("Old"), 250, 1);
        laptop.sync();
        server.downloads = 0;

        mailbox.put("New", mailbox.remove("Old"));
        if (numberedAnew) {
            mailbox.get("New").renumber();
        }

        assertThat(laptop.rows("New")).hasSize(250);
        assertThat(server.downloads).isZero();
    }

    @Test
    void theStoreGivesBackTheRoomOfMailThatIsGone() throws IOException {
        fill(mailbox.get("INBOX"), 100, 2000);
        laptop.sync();
        long index = bytesOf("index");

        LongStream.rangeClosed(6, 100).forEach(mailbox.get("INBOX")::remove);
        laptop.sync();

        assertThat(laptop.found("harbour")).hasSize(5);
        assertThat(bytesOf("index")).isLessThan(index / 10);
        Path database = laptop.service().store().folder.resolve("mail.db");
        laptop.close();
        assertThat(Files.size(database)).as("of 3.6 MB of mail").isLessThan(700_000);
    }

    @Test
    void aReaderDoesNotWaitForAnotherProgramsFirstSync() throws Exception {
        fill(mailbox.get("INBOX"), 300, 1);
        try (AccountSync first = laptop.connect(new ArrayList<>());
                AccountSync reader = laptop.connect(new ArrayList<>())) {
            first.headers(folder -> true);
            first.bodies(folder -> true, 10);
            reader.giveWayToOtherSyncs();
            LocalStore store = laptop.service().store();
            Closeable syncing = store.lock("sync " + ANN).claim().orElseThrow();
            Closeable indexing = store.lock("index").claim().orElseThrow();

            try (syncing;
                    indexing) {
                assertThat(KeyServer.codeOf(() -> reader.headers(folder -> true)))
                        .isEqualTo("mail-server-busy");
                assertThat(laptop.service().examineSomeAtHand()).isFalse();
                assertThat(laptop.found("harbour")).hasSize(10);
            }
        }
    }
}

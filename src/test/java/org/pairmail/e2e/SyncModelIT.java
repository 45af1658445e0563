package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.pairmail.e2e.FakeMailServer.Fault;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.engine.uploading.Uploads;
import org.pairmail.engine.vault.Profile;

/**
 * The user and another mail program change one mailbox, while syncs break off. After one sound sync, no mail is lost or doubled,
 * each change that nothing stood against has taken effect, and this device shows what the server has. A mail that the other
 * program has left alone keeps its row.
 */
class SyncModelIT extends ModelCase {
    private static final String ANN = "ann@example.test";
    private static final String GONE = "nowhere";
    private static final List<String> FOLDERS = List.of("INBOX", "Archive", "Trash");
    /** Copies go here and stay, so that they can be told from their originals. */
    private static final String COPIES = "Junk";

    private static final List<Flag> FLAGS = List.of(Flag.SEEN, Flag.FLAGGED);
    private static final int STEPS = 60;

    @TempDir
    Path folder;

    /** By subject. */
    private final Map<String, Expected> model = new TreeMap<>();

    /** The rows of the user's copies, with their subjects. */
    private final Map<Long, String> copies = new TreeMap<>();

    private int arrived;

    /** A folder whose mail nobody touches, and which the other program renames. */
    private String project = "Project";

    /** Its rows at the last sound sync. Empty once a sync has been disturbed, which may miss a renaming. */
    private List<Long> projectRows = List.of();

    private record Copy(String subject, String folder, int flags) {}

    private record Stored(Copy copy, FakeFolder folder, long uid) {}

    /** What has been asked of one mail since the last sound sync. */
    private static final class Expected {
        private final Set<String> folders = new HashSet<>();
        private int changedFlags;
        private String folder;
        private int flags;
        private long row;
        private boolean byUser;
        private boolean byOther;
        private boolean interrupted;

        /** Then any of the wishes may win, or none. */
        private boolean contested;

        Expected(Copy copy) {
            folder = copy.folder;
            folders.add(folder);
            flags = copy.flags;
        }

        Expected changedBy(boolean user) {
            byUser |= user;
            byOther |= !user;
            contested |= interrupted || (byUser && byOther);
            return this;
        }

        void move(String target) {
            folder = target;
            folders.add(target);
        }

        void mark(Flag flag, boolean set) {
            flags = set ? flags | flag.bit : flags & ~flag.bit;
            changedFlags |= flag.bit;
        }

        void check(String subject, List<Copy> copies) {
            assertThat(copies).as("copies of " + subject).hasSizeLessThan(2);
            assertThat(copies.isEmpty() ? GONE : copies.get(0).folder)
                    .as("folder of " + subject)
                    .isIn(contested ? folders : Set.of(folder));
            int open = contested ? changedFlags : 0;
            for (Copy copy : copies) {
                assertThat(copy.flags & ~open).as("flags of " + subject).isEqualTo(flags & ~open);
            }
        }
    }

    static LongStream seeds() {
        return firstSeeds(10);
    }

    private void start(long seed) throws IOException {
        start(seed, new Profile(folder, KeyServer.OPTIONS, server.clock), ANN);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void syncAgreesWithTheModel(long seed) throws IOException {
        start(seed);
        listingStepsOnFailure(() -> {
            for (int i = 0; i < 4; i++) {
                arrive();
            }
            server.mailbox(ANN).put(project, server.newFolder());
            List.of("p1", "p2")
                    .forEach(subject -> server.mailbox(ANN).get(project).add(source(subject), Instant.EPOCH, 0));
            assertSyncMatchesModel();
            for (int step = 0; step < STEPS; step++) {
                switch (random.nextInt(10)) {
                    case 0, 1, 2, 3 -> userActs();
                    case 4, 5, 6 -> otherActs();
                    case 7, 8 -> disturbedSync();
                    default -> assertSyncMatchesModel();
                }
            }
            assertSyncMatchesModel();
        });
    }

    @Test
    void mailThatASyncLeftOutComesLaterThoughAnotherHasGoneMeanwhile() throws IOException {
        start(1);
        server.countsChanges = true;
        arrive();
        assertSyncMatchesModel();
        arrive();
        // Logging in, listing and surveying folders, selecting and listing flags come before two tries for the headers.
        AtomicInteger requests = new AtomicInteger();
        syncWithFaults(ANN, () -> Set.of(6, 7).contains(requests.incrementAndGet()) ? Fault.REFUSED : Fault.NONE);
        assertThat(shown()).extracting(MailSummary::subject).containsExactly("m1");

        server.mailbox(ANN).get("INBOX").remove(1);
        service.sync(ANN);

        assertThat(shown()).extracting(MailSummary::subject).containsExactly("m2");
    }

    private static String source(String subject) {
        return "From: zoe@elsewhere.test\r\nSubject: %s\r\nMessage-ID: <%<s@x>\r\n\r\ntext of %<s\r\n"
                .formatted(subject);
    }

    private void arrive() {
        String subject = "m" + ++arrived;
        note(subject + " arrives");
        server.mailbox(ANN).get("INBOX").add(source(subject), Instant.EPOCH, 0);
        model.put(subject, new Expected(new Copy(subject, "INBOX", 0)));
    }

    private void userActs() throws IOException {
        List<MailSummary> shown = shown();
        if (shown.isEmpty() || random.nextInt(4) == 0) {
            userAdds();
            return;
        }
        MailSummary mail = anyOf(shown);
        if (random.nextInt(6) == 0) {
            userCopies(mail);
            return;
        }
        List<Long> ids = List.of(mail.id());
        Expected expected = model.get(mail.subject()).changedBy(true);
        int action = random.nextInt(7);
        if (action < 3) {
            Flag flag = anyOf(FLAGS);
            note("user marks " + mail.subject() + " " + flag + " " + !mail.has(flag));
            service.filing.mark(ids, flag, !mail.has(flag));
            expected.mark(flag, !mail.has(flag));
        } else if (action < 6) {
            String target = anyOf(FOLDERS);
            note("user moves " + mail.subject() + " to " + target);
            service.filing.move(ids, service.queries.folder(ANN, target));
            expected.move(target);
        } else {
            note("user deletes " + mail.subject());
            service.filing.purge(ids);
            expected.move(GONE);
        }
    }

    private void userAdds() throws IOException {
        String subject = "m" + ++arrived;
        Copy added = new Copy(subject, anyOf(FOLDERS), anyOf(FLAGS).bit);
        note("user adds " + subject + " to " + added.folder);
        Expected expected = new Expected(added).changedBy(true);
        expected.row = service.uploads
                .add(
                        service.queries.folder(ANN, added.folder),
                        source(subject).getBytes(ISO_8859_1),
                        Uploads.Sealing.NONE,
                        new Uploads.Marks(added.flags, Set.of(), Instant.EPOCH))
                .id();
        model.put(subject, expected);
    }

    /** Of mail that is not on this device, the copy would go with an original that the other program deletes. */
    private void userCopies(MailSummary mail) throws IOException {
        if (service.store().blobs.hasMail(mail.id())) {
            note("user copies " + mail.subject());
            service.uploads
                    .copy(List.of(mail.id()), service.queries.folder(ANN, COPIES))
                    .values()
                    .forEach(copy -> copies.put(copy.id(), mail.subject()));
        }
    }

    private void renameProject() {
        FakeFolder renamed = server.mailbox(ANN).remove(project);
        project += "+";
        server.mailbox(ANN).put(project, renamed);
        boolean anew = random.nextBoolean();
        note("other renames the project" + (anew ? ", which is numbered anew" : ""));
        if (anew) {
            renamed.renumber();
        }
    }

    private void assertProjectHasItsMail() throws IOException {
        List<MailSummary> rows = shownIn(project);
        assertThat(rows).extracting(MailSummary::subject).containsExactlyInAnyOrder("p1", "p2");
        assertThat(rows.stream().map(MailSummary::id).filter(projectRows::contains))
                .hasSameSizeAs(projectRows);
        projectRows = rows.stream().map(MailSummary::id).toList();
    }

    private void otherActs() {
        if (random.nextInt(8) == 0) {
            renameProject();
            return;
        }
        List<Stored> stored = stored();
        int action = random.nextInt(10);
        if (action < 3 || stored.isEmpty()) {
            arrive();
            return;
        }
        Stored mail = anyOf(stored);
        String subject = mail.copy.subject;
        if (action == 3 && random.nextInt(4) == 0) {
            note(COPIES + " is numbered anew");
            server.mailbox(ANN).get(COPIES).renumber();
        } else if (action == 3) {
            note(mail.copy.folder + " is numbered anew");
            mail.folder.renumber();
        } else if (action < 6) {
            Flag flag = anyOf(FLAGS);
            boolean set = !flag.isIn(mail.copy.flags);
            note("other marks " + subject + " " + flag + " " + set);
            mail.folder.setFlag(mail.uid, flag, set);
            model.get(subject).changedBy(false).mark(flag, set);
        } else if (action < 8) {
            String target = anyOf(FOLDERS);
            note("other moves " + subject + " to " + target);
            mail.folder.move(mail.uid, server.mailbox(ANN).get(target));
            model.get(subject).changedBy(false).move(target);
        } else {
            note("other deletes " + subject);
            mail.folder.remove(mail.uid);
            model.get(subject).changedBy(false).move(GONE);
        }
    }

    /** The user and the other program also act between its requests. */
    private void disturbedSync() throws IOException {
        projectRows = List.of();
        int rarity = anyOf(List.of(4, 10, 30));
        model.values().forEach(mail -> mail.interrupted |= mail.byUser);
        syncWithFaults(ANN, () -> {
            if (random.nextInt(15) == 0) {
                otherActs();
            }
            if (random.nextInt(25) == 0) {
                assertThatCode(this::userActs).doesNotThrowAnyException();
                model.values().forEach(mail -> mail.interrupted |= mail.byUser);
            }
            Fault fault = faultOnceIn(rarity);
            if (fault == Fault.REFUSED || fault == Fault.DEFERRED) {
                // A change that the server refuses is undone.
                model.values().forEach(mail -> mail.contested |= mail.byUser);
            }
            return fault;
        });
        note("sync has ended");
    }

    private void assertSyncMatchesModel() throws IOException {
        note("sound sync");
        service.sync(ANN);

        List<Copy> onServer = stored().stream().map(Stored::copy).toList();
        model.forEach((subject, expected) -> expected.check(
                subject,
                onServer.stream().filter(copy -> copy.subject.equals(subject)).toList()));
        List<Copy> here = new ArrayList<>();
        for (String name : FOLDERS) {
            for (MailSummary mail : shownIn(name)) {
                here.add(new Copy(mail.subject(), name, mail.flags()));
                assertThat(service.reading.source(mail.id(), Progress.none()))
                        .asString(ISO_8859_1)
                        .isEqualTo(source(mail.subject()));
            }
        }
        assertThat(here).containsExactlyInAnyOrderElementsOf(onServer);
        assertCopiesMatchModel();
        if (server.mailbox(ANN).containsKey(project)) {
            assertProjectHasItsMail();
        }
        Map<Long, Integer> counts = service.store().copies.counts();
        assertThat(service.queries.folders())
                .allMatch(known -> counts.get(known.id())
                        == server.mailbox(ANN).get(known.name()).mails.size());
        assertThat(service.uploads.waiting(ANN)).isEmpty();
        Map<String, Expected> before = Map.copyOf(model);
        model.clear();
        onServer.forEach(copy -> model.put(copy.subject, new Expected(copy)));
        for (MailSummary mail : shown()) {
            Expected old = before.get(mail.subject());
            if (old.row != 0 && !old.byOther) {
                assertThat(mail.id()).as("row of " + mail.subject()).isEqualTo(old.row);
            }
            model.get(mail.subject()).row = mail.id();
        }
    }

    private void assertCopiesMatchModel() throws IOException {
        assertThat(server.mailbox(ANN).get(COPIES).mails.values())
                .extracting(FakeFolder.Mail::source)
                .containsExactlyInAnyOrderElementsOf(
                        copies.values().stream().map(SyncModelIT::source).toList());
        assertThat(shownIn(COPIES).stream().collect(Collectors.toMap(MailSummary::id, MailSummary::subject)))
                .isEqualTo(copies);
    }

    private List<MailSummary> shownIn(String name) throws IOException {
        MailFolder known = service.queries.folder(ANN, name);
        return service.queries.newest(known, 1000).rows();
    }

    private List<MailSummary> shown() throws IOException {
        List<MailSummary> all = new ArrayList<>();
        for (String name : FOLDERS) {
            all.addAll(shownIn(name));
        }
        return all;
    }

    /** Without mail that is marked as deleted, which no program shows. */
    private List<Stored> stored() {
        List<Stored> all = new ArrayList<>();
        server.mailbox(ANN)
                .forEach((name, stored) -> stored.mails.forEach((uid, mail) -> {
                    if (!Flag.DELETED.isIn(mail.flags()) && !name.equals(COPIES) && !name.equals(project)) {
                        all.add(new Stored(new Copy(mail.header("Subject"), name, mail.flags()), stored, uid));
                    }
                }));
        return all;
    }
}

package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.engine.MailService;
import org.pairmail.engine.uploading.Uploads;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.Vault;

/** The fixture was made with a mail, a copy of it, and uploads that were refused, unanswered and not yet tried. */
class StoreVersion5Test {
    private static final String ANN = "ann@example.test";

    private final Clock then = Clock.fixed(Instant.parse("2026-12-31T06:00:00Z"), ZoneOffset.UTC);
    private final FakeMailServer server = new FakeMailServer(then);
    private Person ann;

    @BeforeEach
    void open(@TempDir Path copy) throws Exception {
        Disk.copy(Path.of(getClass().getResource("/fixtures/store-5/profile").toURI()), copy);
        FakeKeyServer away = new FakeKeyServer("example.test");
        away.reachable = false;
        ann = new Person(new MailService(
                Vault.unlock(new Profile(copy, KeyServer.OPTIONS, then), KeyServer.PASSPHRASE), server, away));
    }

    @AfterEach
    void close() {
        ann.close();
    }

    @Test
    void itKnowsWhyAMailWasRefused() throws IOException {
        assertThat(ann.service().uploads.waiting(ANN))
                .contains(new Uploads.Waiting(ann.idOf("junk", "refused"), Optional.of("Quota exceeded")));
    }

    @Test
    void itsWaitingMailReachesTheServer() throws IOException {
        ann.sync();
        assertThat(List.of("Junk", "INBOX", "New", "Archive"))
                .allSatisfy(
                        name -> assertThat(server.mailbox(ANN).get(name).mails).hasSize(1));
        assertThat(ann.found("Zanzibar tag:tax")).containsExactlyInAnyOrder("refused", "unanswered", "waiting");
    }

    @Test
    void itGivesBackRoomOnceMostOfItsMailHasGone() throws IOException {
        ann.sync();
        FakeFolder trash = server.mailbox(ANN).get("Trash");
        long uid = trash.add("Subject: big\r\n\r\n" + "text\r\n".repeat(400_000), then.instant(), 0);
        ann.sync();
        trash.remove(uid);
        ann.sync();

        assertThat(ann.found("Zanzibar tag:tax")).hasSize(3);
        Path database = ann.service().store().folder.resolve("mail.db");
        ann.close();
        assertThat(Files.size(database)).isLessThan(500_000);
    }
}

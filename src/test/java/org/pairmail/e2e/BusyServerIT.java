package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Address;
import org.pairmail.e2e.FakeMailServer.Fault;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.vault.Profile;

/** A server that says "not now", played by the fake. */
class BusyServerIT extends ModelCase {
    private static final String ANN = "ann@example.test";

    private final AtomicInteger requests = new AtomicInteger();

    @BeforeEach
    void startWithAMail(@TempDir Path folder) throws IOException {
        start(1, new Profile(folder, KeyServer.OPTIONS, kdc.clock), ANN);
        service.keyring.enrol(kdc.invite(Address.parse(ANN)), "test");
        server.mailbox(ANN).get("INBOX").add("Subject: a\r\n\r\ntext\r\n", Instant.EPOCH, 0);
        service.sync(ANN);
    }

    private void deferWhen(IntPredicate request) {
        requests.set(0);
        server.faults = () -> request.test(requests.incrementAndGet()) ? Fault.DEFERRED : Fault.NONE;
    }

    private void moveToTrash() throws IOException {
        service.filing.move(service.queries.idsIn(service.queries.folder(ANN, "inbox")), MailFolder.Role.TRASH);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aChangeOutlivesARefusalForNow(int refused) throws IOException {
        moveToTrash();
        deferWhen(request -> request == refused);

        service.sync(ANN);

        assertThat(server.mailbox(ANN).get("Trash").mails).hasSize(1);
        assertThat(server.waits).hasSize(1);
    }

    @Test
    void aBusyImapServerHoldsUpNoQueuedMail() throws IOException {
        server.faults = () -> Fault.REQUEST_LOST;
        for (String subject : List.of("first", "second")) {
            Draft draft = Draft.of("bob@example.test", subject, "");
            service.drafts.begin(ANN, draft).send(ANN, draft, true, true, Progress.none());
        }
        server.askedWait = Duration.ofHours(1);
        // The first mail's login, envelope and text come before the login for its copy.
        deferWhen(request -> request == 4);

        service.outbox.flush(ANN);

        assertThat(server.mailbox("bob@example.test").get("INBOX").mails).hasSize(2);
        assertThat(server.mailbox(ANN).get("Sent").mails).isEmpty();
    }

    @Test
    void theWaitsGrow() {
        deferWhen(request -> true);

        assertThat(KeyServer.codeOf(() -> service.sync(ANN))).isEqualTo("mail-server-busy");
        assertThat(server.waits).extracting(Duration::toMillis).containsExactly(500L, 1000L, 2000L, 4000L);
    }

    @Test
    void theWaitIsWhatTheServerAsksFor() throws IOException {
        server.askedWait = Duration.ofSeconds(7);
        deferWhen(request -> request == 3);

        service.sync(ANN);

        assertThat(server.waits).containsExactly(Duration.ofSeconds(7));
    }

    @Test
    void aLongWaitHoldsForTheNextProgramToo() throws IOException {
        server.askedWait = Duration.ofMinutes(5);
        deferWhen(request -> request == 3);
        assertThat(KeyServer.codeOf(() -> service.sync(ANN))).isEqualTo("mail-server-busy");
        restart();

        assertThat(KeyServer.codeOf(() -> service.sync(ANN))).isEqualTo("mail-server-busy");
        assertThat(requests).hasValue(3);
    }

    @Test
    void aFolderThatStaysUnavailableHoldsUpNoOther() throws IOException {
        server.mailbox(ANN).get("Trash").add("Subject: b\r\n\r\ntext\r\n", Instant.EPOCH, 0);
        server.mailbox(ANN).get("INBOX").add("Subject: c\r\n\r\ntext\r\n", Instant.EPOCH, 0);
        // After the first login, list and survey, each try is a login if the last one failed, and the selection of the
        // inbox.
        deferWhen(request -> request >= 4 && request <= 12 && request % 2 == 0);

        service.sync(ANN);

        assertThat(service.queries.idsIn(service.queries.folder(ANN, "trash"))).hasSize(1);
        assertThat(server.waits).hasSize(4);
    }
}

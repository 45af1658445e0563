package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pairmail.engine.mail.FetchedHeaders;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.net.FlagListing;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.net.SmtpMessage;
import org.pairmail.engine.net.SmtpSession;
import org.pairmail.engine.vault.Account;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What the engine relies on in a mail server. The fake and the real one must both pass it. Each test has a new user. */
abstract class MailServerContract {
    private static final AtomicInteger USERS = new AtomicInteger();
    private static final int SEEN = Flag.SEEN.bit;

    private final String user = "user" + USERS.incrementAndGet() + "@example.test";
    private ServerConnector connector;
    private ImapSession imap;

    abstract Account account(String address) throws IOException;

    abstract ServerConnector connector(Account account) throws IOException;

    /** This server's name for a folder such as Sent or Work. */
    String folder(String usual) {
        return usual;
    }

    int sizeLimit() {
        return FakeMailServer.SIZE_LIMIT;
    }

    boolean hasCondstore() {
        return true;
    }

    @BeforeEach
    void connect() throws IOException {
        connector = connector(account(user));
        imap = connector.imap();
    }

    @AfterEach
    void disconnect() {
        imap.close();
    }

    private static String source(String subject) {
        return "Subject: " + subject + "\r\nX-Folded: a\r\n b\r\nMessage-ID: <" + subject + "@x>\r\n\r\n.text\r\n";
    }

    private static SmtpMessage mail(String subject, String... recipients) {
        return new SmtpMessage(
                List.of(recipients), out -> out.write(source(subject).getBytes(ISO_8859_1)));
    }

    /** They get the UIDs 1, 2 and so on. */
    private SelectedFolder inboxWith(String... subjects) throws IOException {
        for (String subject : subjects) {
            imap.append("INBOX", mail(subject), false);
        }
        return imap.select("INBOX");
    }

    private Map<Long, Integer> flagsIn(String folder) throws IOException {
        return imap.select(folder).flagsSince(0).flags();
    }

    private FetchedHeaders headersOf(String folder, long uid) throws IOException {
        Map<Long, FetchedHeaders> listed = new HashMap<>();
        imap.select(folder).list(List.of(uid, 99L), List.of("subject", "X-Folded"), listed);
        assertThat(listed).containsOnlyKeys(uid);
        return listed.get(uid);
    }

    private void awaitOnly(String subject) throws Exception {
        MailCase.await("delivery", () -> imap.select("INBOX").has("<" + subject + "@x>"));
        assertThat(flagsIn("INBOX")).isEqualTo(Map.of(1L, 0));
    }

    @Test
    void aWrongPasswordIsRefused() throws IOException {
        ServerConnector wrong = connector(account(user).withLogin(Account.Login.byPassword(user, "wrong")));

        assertThat(codeOf(wrong::imap)).isEqualTo("login-refused");
        assertThat(codeOf(() -> wrong.smtp(false))).isEqualTo("login-refused");
    }

    @Test
    void anAbortLasts() {
        connector.abort();

        assertThat(codeOf(imap::folders)).isEqualTo("cancelled");
        assertThat(codeOf(connector::imap)).isEqualTo("cancelled");
    }

    @Test
    void foldersTellTheirSpecialUse() throws IOException {
        assertThat(imap.folders())
                .anyMatch(folder -> folder.name().equals("INBOX"))
                .anyMatch(folder -> folder.name().equals(folder("Sent"))
                        && folder.attributes().stream().anyMatch("\\Sent"::equalsIgnoreCase));
    }

    @Test
    void aFolderIsCreatedOnlyOnce() throws IOException {
        assertThat(imap.lacks(folder("Work"))).isTrue();
        assertThat(imap.create("Work")).isEqualTo(folder("Work"));

        assertThat(codeOf(() -> imap.create("Work"))).isEqualTo("imap-refused");
        assertThat(imap.lacks(folder("Work"))).isFalse();
        assertThat(imap.folders()).extracting(ImapSession.RemoteFolder::name).contains(folder("Work"));
    }

    @Test
    void aRenamedFolderKeepsItsMail() throws IOException {
        imap.append(imap.create("Work"), mail("a"), false);
        imap.select(folder("Work"));
        imap.rename(folder("Work"), folder("Köln"));

        assertThat(imap.lacks(folder("Work"))).isTrue();
        assertThat(imap.select(folder("Köln")).count()).isOne();
    }

    @Test
    void theSelectedFolderCanBeDeleted() throws IOException {
        imap.select(imap.create("Work"));
        imap.delete(folder("Work"));

        assertThat(imap.lacks(folder("Work"))).isTrue();
    }

    @Test
    void aKeywordIsFoundAsAChange() throws IOException {
        SelectedFolder inbox = inboxWith("a", "b", "c");
        assumeTrue(inbox.keeps("$pm0123456789ab"), "this server keeps no keywords");
        Map<Long, Integer> known = inbox.flagsSince(0).flags();
        inbox.setKeyword(List.of(1L, 2L), "$pm0123456789ab", true);
        Set<String> tagged = Set.of("$pm0123456789ab");

        assertThat(imap.select("INBOX")
                        .flagsOtherThan(known, Map.of(1L, tagged, 3L, tagged))
                        .keywords())
                .isEqualTo(Map.of(2L, tagged, 3L, Set.of()));
    }

    @Test
    void aMissingFolderIsRefusedWithoutHarm() throws IOException {
        SelectedFolder inbox = inboxWith("a");

        assertThat(codeOf(() -> inbox.move(List.of(1L), folder("None"), 1))).isEqualTo("imap-refused");
        assertThat(codeOf(() -> imap.append(folder("None"), mail("b"), false))).isEqualTo("imap-refused");
        assertThat(codeOf(() -> imap.select(folder("None")))).isEqualTo("imap-refused");
        assertThat(flagsIn("INBOX")).isEqualTo(Map.of(1L, SEEN));
    }

    @Test
    void anAppendedMailKeepsItsState() throws IOException {
        Instant arrival = Instant.parse("2018-01-02T03:04:05Z");
        int flags = Flag.FLAGGED.bit | Flag.ANSWERED.bit;
        imap.append("INBOX", mail("a"), flags, arrival);
        assertThat(headersOf("INBOX", 1))
                .extracting(FetchedHeaders::flags, FetchedHeaders::arrival)
                .containsExactly(flags, arrival);
    }

    @Test
    void aUidThatIsNamedForAnAppendedMailIsThatMails() throws IOException {
        imap.append("INBOX", mail("a"), false);
        Optional<ImapSession.NewUid> named = imap.append("INBOX", mail("b"), 0, Instant.parse("2018-01-02T03:04:05Z"));
        assertThat(named).contains(new ImapSession.NewUid(imap.select("INBOX").validity(), 2));
    }

    @Test
    void aListingGivesTheChosenHeaders() throws IOException {
        imap.append(folder("Drafts"), mail("a"), true);

        FetchedHeaders listed = headersOf(folder("Drafts"), 1);

        assertThat(listed.headers()).isEqualTo("Subject: a\r\nX-Folded: a\r\n b\r\n\r\n");
        assertThat(listed.size()).isEqualTo(source("a").length());
        assertThat(listed.flags()).isEqualTo(SEEN | Flag.DRAFT.bit);
    }

    @Test
    void aDownloadGivesTheBytesWithoutMarkingThemSeen() throws IOException {
        SelectedFolder inbox = inboxWith("a");
        inbox.setFlag(List.of(1L), Flag.SEEN, false);
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        inbox.download(1, 1000, out);

        assertThat(out.toString(ISO_8859_1)).isEqualTo(source("a"));
        assertThat(inbox.download(List.of(1L, 99L)))
                .containsOnlyKeys(1L)
                .extractingByKey(1L)
                .isEqualTo(out.toByteArray());
        assertThat(flagsIn("INBOX")).isEqualTo(Map.of(1L, 0));
    }

    @Test
    void aDownloadSaysWhyItFails() throws IOException {
        SelectedFolder inbox = inboxWith("a");

        assertThat(codeOf(() -> inbox.download(99, 1000, OutputStream.nullOutputStream())))
                .isEqualTo("no-such-mail");
        assertThat(codeOf(() -> inbox.download(1, 10, OutputStream.nullOutputStream())))
                .isEqualTo("too-large");
    }

    @Test
    void changesNameOnlyWhatIsNewOrChanged() throws IOException {
        assumeTrue(hasCondstore());
        SelectedFolder before = inboxWith("a", "b", "c");
        before.setFlag(List.of(2L, 99L), Flag.FLAGGED, true);
        before.purge(List.of(3L));

        SelectedFolder after = inboxWith("d");
        FlagListing changes = after.flagsSince(before.modseq());

        assertThat(changes.flags()).isEqualTo(Map.of(2L, SEEN | Flag.FLAGGED.bit, 4L, SEEN));
        assertThat(changes.provesGone(3)).isFalse();
        assertThat(after.flagsSince(0).provesGone(3)).isTrue();
        assertThat(after.count()).isEqualTo(3);
        assertThat(after.validity()).isEqualTo(before.validity());
        assertThat(after.modseq()).isGreaterThan(before.modseq());
    }

    @Test
    void aComparisonNamesOnlyWhatIsNewOrHasOtherFlags() throws IOException {
        SelectedFolder before = inboxWith("a", "b", "c", "d", "e");
        before.setFlag(List.of(1L, 2L), Flag.ANSWERED, true);
        before.setFlag(List.of(4L), Flag.SEEN, false);
        Map<Long, Integer> known = flagsIn("INBOX");
        assertThat(imap.select("INBOX").flagsOtherThan(known, Map.of()).flags()).isEmpty();

        SelectedFolder after = inboxWith("f");
        after.setFlag(List.of(2L), Flag.ANSWERED, false);
        after.setFlag(List.of(3L), Flag.FLAGGED, true);
        after.setFlag(List.of(4L), Flag.SEEN, true);

        assertThat(after.flagsOtherThan(known, Map.of()).flags())
                .isEqualTo(Map.of(2L, SEEN, 3L, SEEN | Flag.FLAGGED.bit, 4L, SEEN, 6L, SEEN));
    }

    @Test
    void aCopyLeavesTheMailWhereItWas() throws IOException {
        imap.create("Work");
        long validity = imap.select(folder("Work")).validity();

        assertThat(inboxWith("a", "b").copy(List.of(2L), folder("Work"), validity))
                .isEqualTo(Map.of(2L, 1L));
        assertThat(flagsIn("INBOX")).containsOnlyKeys(1L, 2L);
    }

    @Test
    void aMoveChangesOnlyTheUid() throws IOException {
        long validity = imap.select(folder("Trash")).validity();
        inboxWith("a", "b").setFlag(List.of(2L), Flag.FLAGGED, true);
        FetchedHeaders before = headersOf("INBOX", 2);

        assertThat(imap.select("INBOX").move(List.of(2L, 99L), folder("Trash"), validity))
                .isEqualTo(Map.of(2L, 1L));

        assertThat(headersOf(folder("Trash"), 1))
                .usingRecursiveComparison()
                .ignoringFields("uid")
                .isEqualTo(before);
        assertThat(flagsIn("INBOX")).containsOnlyKeys(1L);
    }

    @Test
    void aMoveTellsNoUidsOfAnotherValidity() throws IOException {
        long validity = imap.select(folder("Trash")).validity();

        assertThat(inboxWith("a").move(List.of(1L), folder("Trash"), validity + 1))
                .isEmpty();
        assertThat(flagsIn(folder("Trash"))).hasSize(1);
    }

    @Test
    void aPurgeSparesOtherMailThatIsMarkedDeleted() throws IOException {
        SelectedFolder inbox = inboxWith("a", "b");
        inbox.setFlag(List.of(1L), Flag.DELETED, true);

        inbox.purge(List.of(2L));

        assertThat(flagsIn("INBOX")).isEqualTo(Map.of(1L, SEEN | Flag.DELETED.bit));
    }

    @Test
    void aSearchByMessageIdSkipsMailThatIsMarkedDeleted() throws IOException {
        SelectedFolder inbox = inboxWith("a", "b");
        inbox.setFlag(List.of(2L), Flag.DELETED, true);

        assertThat(List.of(inbox.has("<a@x>"), inbox.has("<b@x>"), inbox.has("<c@x>")))
                .containsExactly(true, false, false);
    }

    @Test
    void sentMailArrivesUnread() throws Exception {
        try (SmtpSession smtp = connector.smtp(false)) {
            smtp.send(mail("a", user));
        }

        awaitOnly("a");
        assertThat(imap.select("INBOX").download(List.of(1L)).get(1L))
                .asString(ISO_8859_1)
                .contains(source("a").split("\r\n"));
    }

    @Test
    void oneRefusedRecipientKeepsAMailFromAll() throws Exception {
        try (SmtpSession smtp = connector.smtp(false)) {
            assertThat(codeOf(() -> smtp.send(mail("a", user, "zoe@elsewhere.invalid"))))
                    .isEqualTo("send-refused");
            smtp.send(mail("b", user));
        }

        awaitOnly("b");
    }

    @Test
    void aMailWhoseContentFailsAtItsEndIsNotDelivered() throws Exception {
        try (SmtpSession smtp = connector.smtp(false)) {
            SmtpMessage failing = new SmtpMessage(List.of(user), out -> {
                mail("a").content().writeTo(out);
                throw new Failure(ErrorCode.DISK_FULL, "full");
            });
            assertThat(codeOf(() -> smtp.send(failing))).isEqualTo("disk-full");
        }
        try (SmtpSession smtp = connector.smtp(false)) {
            smtp.send(mail("b", user));
        }

        awaitOnly("b");
    }

    @Test
    void theSizeLimitIsKnownBeforeAnUpload() throws IOException {
        try (SmtpSession smtp = connector.smtp(false)) {
            assertThat(codeOf(() -> smtp.check(List.of(user), sizeLimit()))).isEqualTo("success");
            assertThat(codeOf(() -> smtp.check(List.of(user), sizeLimit() + 1))).isEqualTo("too-large");
        }
    }

    @Test
    void aSurveyNamesOnlyTheFoldersThatAreAsKnown() throws IOException {
        SurveyContract.check(connector, imap);
    }
}

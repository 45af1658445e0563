package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.kdc.backup.Backup;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;

/** The overview and the audit log's pages. */
class ConsoleOversightTest {
    @TempDir
    Path folder;

    private ConsoleFixture console;
    private ConsoleClient owner;

    @BeforeEach
    void start() throws IOException {
        console = ConsoleFixture.start(folder.resolve("kdc"));
        owner = console.signIn(ConsoleRole.OWNER);
    }

    @AfterEach
    void stop() {
        console.close();
    }

    private void log(int count, String actor, String action, String address) throws IOException {
        console.kdc.database.change(transaction -> IntStream.range(0, count)
                .forEach(i -> transaction.audit.add(new Actor(actor, ""), action, address, "=detail " + i)));
    }

    private void pass(int days) throws IOException {
        console.pass(Duration.ofDays(days));
        owner = console.signIn(ConsoleRole.OWNER);
    }

    private void tamper(String sql) {
        Jdbi.create("jdbc:sqlite:" + folder.resolve("kdc/kdc.db")).useHandle(handle -> handle.execute(sql));
    }

    private List<String> attention() throws IOException {
        return owner.get("/").html.select(".notice h3").eachText();
    }

    private static List<String> details(ConsoleClient.Page page) {
        return page.html.select("td[data-label=Detail]").eachText();
    }

    @Test
    void theRollOutFollowsEachChange() throws IOException {
        assertThat(owner.get("/").text()).contains("Nobody is enrolled");
        for (String name : List.of("ann", "bob", "cy")) {
            console.administration.grants().invite(KdcFixture.at(name), Duration.ofDays(1));
        }
        console.administration.revocations().setSuspended(KdcFixture.at("cy"), true);
        assertThat(owner.get("/").text()).contains("Enrolled 0 Invited 2 No device 0 Suspended 1");

        pass(2);

        assertThat(owner.get("/").text()).contains("Enrolled 0 Invited 0 No device 2 Suspended 1");
    }

    @Test
    void theChartHasTheLastThirtyDays() throws IOException {
        log(9, "device:1", "key", "");
        pass(31);
        log(3, "device:1", "key", "");
        pass(2);
        log(4, "device:1", "key", "");
        log(1, "stranger", "refuse", "");

        Document page = owner.get("/").html;

        assertThat(page.select("svg[role=img]").attr("aria-label")).startsWith("7 keys and 1 refusal in 30 days");
        assertThat(page.select("details td[data-label=Keys]").eachText()).containsExactly("3", "4");
    }

    @Test
    void attentionFollowsBackupsOverTime() throws IOException {
        assertThat(attention()).contains("There is no backup");
        Backup.write(console.administration, console.secrets, folder.resolve("backup"), 0, 0);
        assertThat(attention()).noneMatch(heading -> heading.contains("backup"));

        pass(8);

        assertThat(attention()).contains("A backup is overdue");
    }

    @Test
    void aLogThatStopsVerifyingNeedsAttentionAgain() throws IOException {
        ConsoleClient.Page verified = owner.get("/audit/verify").submit("Verify");
        String head = verified.html.select(".copyable code").text();
        assertThat(verified.submit("Verify", "expect", " " + head.toUpperCase(Locale.ROOT) + "\n")
                        .text())
                .contains("passes through your head");
        assertThat(attention()).noneMatch(heading -> heading.contains("audit"));

        tamper("UPDATE audit SET detail = 'other' WHERE number = 2");

        assertThat(verified.submit("Verify").error()).contains("entry 2 was altered");
        assertThat(attention()).contains("The audit log's head is not checked");
    }

    @Test
    void anotherLogsHeadDoesNotVerify() throws IOException {
        assertThat(owner.get("/audit/verify")
                        .submit("Verify", "expect", "2:" + "0".repeat(64))
                        .error())
                .contains("not the log that you expect");
    }

    @Test
    void filtersCombine() throws IOException {
        log(1, "console:ida@example.test", "suspend", "ann@example.test");
        pass(2);
        String day =
                LocalDate.ofInstant(console.kdc.clock.instant(), ZoneOffset.UTC).toString();
        log(2, "console:ida@example.test", "suspend", "ann@example.test");
        log(4, "console:ida@example.test", "resume", "ann@example.test");
        log(8, "admin:root", "suspend", "ann@example.test");
        log(16, "console:ida@example.test", "suspend", "bob@example.test");
        pass(2);
        log(32, "console:ida@example.test", "suspend", "ann@example.test");

        ConsoleClient.Page page = owner.get("/audit")
                .submit(
                        "Filter",
                        "address",
                        " Ann@Example.test",
                        "actor",
                        "ida@example.test",
                        "action",
                        "suspend",
                        "from",
                        day,
                        "to",
                        day);

        assertThat(details(page)).containsExactly("=detail 1", "=detail 0");
        assertThat(page.submit("Export as CSV").body().lines())
                .hasSize(3)
                .last()
                .asString()
                .contains("'=detail 1");
    }

    @Test
    void pagesOfTheLogMeet() throws IOException {
        log(60, "stranger", "refuse", "");

        ConsoleClient.Page first = owner.get("/audit?action=refuse");

        assertThat(details(first)).hasSize(50).endsWith("=detail 10");
        assertThat(details(first.follow("Older"))).hasSize(10).startsWith("=detail 9");
    }

    @Test
    void anExportHasTheWholeLogWithItsOwnEntry() throws IOException {
        List<String> lines =
                owner.get("/audit").submit("Export as JSON").body().lines().toList();

        assertThat(lines)
                .hasSameSizeAs(console.audit())
                .last()
                .asString()
                .contains("console:owner@example.test", "exported");
    }

    @Test
    void theDownloadOfABrokenLogDoesNotComplete() throws IOException {
        log(1000, "stranger", "refuse", "");
        tamper("DELETE FROM audit WHERE number = 2");
        ConsoleClient.Page page = owner.get("/audit");

        assertThatThrownBy(() -> page.submit("Export as CSV")).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aLargeRealmIsCountedAgainInTheBackground() throws Exception {
        List<AccessGrants.Invitee> staff = new ArrayList<>();
        for (int i = 0; i <= 2000; i++) {
            staff.add(new AccessGrants.Invitee(KdcFixture.at("p" + i), ""));
        }
        console.administration
                .grants()
                .invite(
                        staff,
                        new AccessGrants.Terms(Duration.ofDays(9), false, false, AccessGrants.Cancellation.NONE),
                        new ValidationErrors());
        assertThat(owner.get("/").text()).contains("Invited 2,001", "were counted at");
        console.administration.revocations().setSuspended(KdcFixture.at("p0"), true);
        console.pass(Duration.ofMinutes(6));

        assertThat(owner.get("/").text()).contains("Suspended 0");
        for (int i = 0; i < 1200 && owner.get("/").text().contains("Suspended 0"); i++) {
            Thread.sleep(50);
        }
        assertThat(owner.get("/").text()).contains("Invited 2,000", "Suspended 1");
    }
}

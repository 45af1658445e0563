package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.pairmail.e2e.KeyServer.codeOf;
import static org.pairmail.e2e.MailCase.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Address;
import org.pairmail.engine.AccountWatcher;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.outbox.Submissions;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.support.Failure;

/** Folders that hold no mail, throttling, SMTP AUTH and the Sent copy, at the stand-in for Microsoft 365. */
class MicrosoftIT extends HostedCase {
    private final MicrosoftProfile microsoft = new MicrosoftProfile(MicrosoftProfile.Language.ENGLISH);
    private StandIn standIn;

    @Override
    MailHost openHost() throws Exception {
        standIn = HOSTS.standIn(microsoft, clock);
        return standIn;
    }

    /** For a mailbox that never connects, waiting would only take time. */
    @Override
    ServerConnector adapt(ServerConnector real) {
        return new ForwardingConnector(real) {
            @Override
            public void pause(Duration time) throws Failure {
                if (microsoft.connects) {
                    super.pause(time);
                }
            }
        };
    }

    @ParameterizedTest
    @EnumSource(MicrosoftProfile.Language.class)
    void whatHoldsNoMailIsNotSynced(MicrosoftProfile.Language language) throws Exception {
        try (StandIn tenant = HOSTS.standIn(new MicrosoftProfile(language), clock);
                Person eve = enrol(newAddress("eve"), "eve")) {
            eve.service().vault.save(tenant.account(eve.address()));

            eve.sync();

            assertThat(eve.service().queries.folders())
                    .extracting(MailFolder::name)
                    .contains(tenant.folder(MailFolder.Role.SENT))
                    .doesNotContainAnyElementsOf(language.notMail);
            assertThat(tenant.timesSent("Retrieval using the IMAP4 protocol failed"))
                    .isZero();
        }
    }

    @Test
    void aFolderOfTheUsersMayBeCalledCalendar() throws IOException {
        other.demand("CREATE Projects/Calendar");
        other.add("Projects/Calendar", "dates", 1, "");

        assertThat(subjects("Projects/Calendar")).containsExactly("dates");
    }

    @Test
    void nothingIsAskedDuringTheWaitThatTheServerSuggests() throws Exception {
        News news = new News();
        try (AccountWatcher watcher = ann.service().watch(ann.address(), news)) {
            await("the watch", () -> standIn.count("IDLE") == 1 && news.looks() >= 2);
            // Longer than the first wait that Pairmail would choose by itself.
            standIn.limits.throttle("LIST|SELECT", Duration.ofMillis(2500));

            other.add("INBOX", "late", 0, "");
            await("the refusal", () -> !standIn.limits.throttled().isEmpty());
            watcher.nudge(List.of());
            await("the mail", () -> !ids("inbox", "late").isEmpty());
        }

        assertThat(standIn.limits.throttled()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT", "UID MOVE"})
    void aChangeOutlivesThrottling(String command) throws IOException {
        receive("unwanted");
        filing().move(ids("inbox", "unwanted"), MailFolder.Role.TRASH);
        standIn.limits.throttle(command, Duration.ofMinutes(5));
        assertThat(codeOf(ann::sync)).isEqualTo("mail-server-busy");

        standIn.limits.endThrottling();
        clock.now = clock.now.plus(Duration.ofMinutes(6));
        ann.sync();

        assertThat(other.foldersWith("unwanted")).containsExactly("Deleted Items");
    }

    @Test
    void aDownloadOutlivesThrottling() throws IOException {
        standIn.limits.throttle("UID FETCH \\S+ \\(BODY.PEEK\\[]", Duration.ofMillis(200));

        receive("report");

        assertThat(standIn.limits.throttled()).hasSize(1);
        assertThat(ann.found("text")).containsExactly("report");
    }

    @Test
    void smtpAuthBeingOffIsToldWithItsCure() throws IOException {
        standIn.smtpLoginAnswer = Optional.of(MicrosoftProfile.SMTP_AUTH_IS_OFF);

        assertThatThrownBy(() -> ann.send(Draft.of(newAddress("bob"), "Offer", "")))
                .hasMessageContainingAll("administrator", "SMTP")
                .hasMessageNotContainingAny("sign in again", "the password");
    }

    @Test
    void smtpAuthBeingOffIsToldOnce() throws Exception {
        standIn.smtpBusy = true;
        sendOrQueue(Draft.of(newAddress("bob"), "Offer", ""));
        sendOrQueue(Draft.of(newAddress("bob"), "Reminder", ""));
        standIn.smtpLoginAnswer = Optional.of(MicrosoftProfile.SMTP_AUTH_IS_OFF);
        standIn.forgetTraffic();
        News news = new News();

        try (AccountWatcher watcher = ann.service().watch(ann.address(), news)) {
            await("the watch", () -> news.looks() >= 2);
            long looks = news.looks();
            watcher.nudge(List.of());
            await("another look", () -> news.looks() > looks);
        }

        assertThat(standIn.smtpCommands).containsOnlyOnce("AUTH LOGIN");
        assertThat(news.refusals).singleElement().asString().contains("administrator");
    }

    @Test
    void passwordsBeingOffIsNotTakenForSmtpAuthBeingOff() {
        standIn.smtpLoginAnswer = Optional.of(MicrosoftProfile.PASSWORDS_ARE_OFF);

        Throwable refusal = catchThrowable(() -> ann.send(Draft.of(newAddress("bob"), "Offer", "")));

        assertThat(refusal).hasMessageContaining("basic authentication is disabled");
        assertThat(codeOf(() -> {
                    throw refusal;
                }))
                .isEqualTo("login-refused");
    }

    @Test
    void aMailboxThatIsNotConnectedCountsAsBusy() throws IOException {
        try (SignInService signIn = new SignInService()) {
            useOAuth(signIn);
            standIn.tokens = signIn.accessTokens::contains;
            microsoft.connects = false;

            assertThat(codeOf(ann::sync)).isEqualTo("mail-server-busy");
        }
    }

    @Test
    void sentHoldsOneCopyWithBccWhereTheMessageIdIsKept() throws IOException {
        microsoft.replacesMessageId = false;
        String hidden = newAddress("carol");

        ann.send(Draft.of("", "Offer", "").withRecipients(newAddress("bob"), "", hidden));

        assertThat(bccSeenBy(ann)).isEqualTo(hidden);
        assertThat(other.count("Sent Items")).isOne();
    }

    @Test
    void smtpAuthBeingOffStartsNoSignIn() throws IOException {
        try (SignInService signIn = new SignInService()) {
            useOAuth(signIn);
            standIn.smtpLoginAnswer = Optional.of(MicrosoftProfile.SMTP_AUTH_IS_OFF);

            assertThat(codeOf(() -> ann.send(Draft.of(newAddress("bob"), "Offer", ""))))
                    .isEqualTo("smtp-auth-off");
            assertThat(signIn.accessTokens).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"Grüße, ' BODY=8BITMIME'", "Greetings, ''"})
    void plainMailIsDeclaredAsEightBitOnlyIfItIs(String text, String parameter) throws Exception {
        String mail = "From: %s\r\nTo: dave@example.org\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n%s\r\n"
                .formatted(ann.address(), text);
        Submissions submissions = ann.service().outbox.submissions;
        submissions.confirm(submissions.submit(
                submissions.policy(ann.address(), true),
                List.of(Address.parse("dave@example.org")),
                mail.getBytes(UTF_8)));

        ann.service().outbox.flush(ann.address());

        assertThat(standIn.smtpCommands).contains("MAIL FROM:<" + ann.address() + ">" + parameter);
    }
}

package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.cli.HandOver;
import org.pairmail.engine.CommandServer;

/** Commands as processes, and this one as their host. They have no passphrase, so by themselves they fail with no-passphrase. */
class HandOverIT extends SubmissionCase {
    private static final String SEND = "send --allow-weak --to " + BOB + " -s Ship";

    private final Semaphore ended = new Semaphore(0);

    @TempDir
    Path work;

    private CommandServer.Serving host;
    private Cli cli;

    @BeforeEach
    void serve() throws Exception {
        cli = new Cli(work)
                .with("PAIRMAIL_HOME", home)
                .with("PAIRMAIL_PASSPHRASE", "")
                .withJvm("-XX:TieredStopAtLevel=1");
        host = new HandOver().serve(service, ended::release);
        MailCase.await("the socket", () -> Files.exists(home.resolve("commands/socket")));
    }

    @AfterEach
    void stopServing() {
        host.close();
    }

    @Test
    void aMailIsSentFromStandardInput() throws Exception {
        Run run = cli.pipe(("x\n".repeat(100_000) + "The-end").getBytes(UTF_8), SEND)
                .succeeds();

        assertThat(run.text()).isEqualTo("Sent, encrypted, to " + BOB + ".\n");
        assertThat(opened(BOB, "INBOX")).singleElement().asString().contains("The-end");
    }

    @Test
    void filesAreThoseOfTheWorkingFolder() throws Exception {
        byte[] bytes = {0, -1, '\r', 26};
        Files.write(work.resolve("chart.bin"), bytes);
        Files.writeString(work.resolve("letter"), "Hello");
        cli.run("send --allow-weak -s Ship -a chart.bin letter --to " + ANN).succeeds();
        ann.sync();

        Run run = cli.run("read --allow-weak --save new", ann.idOf("inbox", "Ship"))
                .succeeds();

        assertThat(run.err()).isEqualTo("Saved new/chart.bin\n");
        assertThat(work.resolve("new/chart.bin")).hasBinaryContent(bytes);
    }

    @Test
    void outputArrivesAsBytes() throws Exception {
        String source = mail("Subject: Raw", "\u00ff\u00e4");
        server.mailbox(ANN).get("INBOX").add(source, kdc.clock.now, 0);
        ann.sync();

        assertThat(cli.run("read --allow-weak --raw", ann.idOf("inbox", "Raw"))
                        .succeeds()
                        .out())
                .isEqualTo(source.getBytes(ISO_8859_1));
    }

    @Test
    void aFailureNamesTheFileAsItWasTyped() throws Exception {
        assertThat(cli.run(SEND + " missing.txt").failsWith("file-error"))
                .startsWith("pairmail: file-error: missing.txt: ");
    }

    @Test
    void aPassphraseThatIsGivenMustBeThePresentOne() throws Exception {
        Cli knowing = cli.with("PAIRMAIL_PASSPHRASE", Cli.PASSPHRASE);
        knowing.run("list --allow-weak").succeeds();
        cli.with("PAIRMAIL_PASSPHRASE", "another one").run("list --allow-weak").failsWith("wrong-passphrase");

        service.vault.changePassphrase(KeyServer.PASSPHRASE, "quiet harbour lantern oak".toCharArray());

        knowing.run("list --allow-weak").failsWith("wrong-passphrase");
    }

    @ParameterizedTest
    @ValueSource(strings = {"keys --allow-weak", "list", SEND + " --anonymous", SEND + " /dev/stdin"})
    void someCommandsRunByThemselves(String words) throws Exception {
        cli.run(words).failsWith("no-passphrase");
    }

    @ParameterizedTest
    @CsvSource({"TZ, Pacific/Chatham", "all_proxy, socks5://127.0.0.1:1", "PAIRMAIL_HAND_OVER, off"})
    void aCommandWithOtherSettingsRunsByItself(String variable, String value) throws Exception {
        cli.with(variable, value).run("list --allow-weak").failsWith("no-passphrase");
    }

    @Test
    void nothingIsServedAfterTheLock() throws Exception {
        host.close();

        cli.run("list --allow-weak").failsWith("no-passphrase");
    }

    @Test
    void onlyItsOwnerReachesTheSocket() throws IOException {
        assertThat(Files.getPosixFilePermissions(home.resolve("commands")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aCommandThatIsKilledInItsInputSendsNothing() throws Exception {
        Process command = cli.command(SEND).start();
        // More than a pipe holds, so the host has begun to read when this returns.
        command.getOutputStream().write("x\n".repeat(200_000).getBytes(UTF_8));
        command.toHandle().destroyForcibly();

        assertThat(ended.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        assertThat(inbox(BOB)).isEmpty();
        assertThat(service.outbox.all()).isEmpty();
    }

    @Test
    void aSendIsNotRunAgainWhenTheSocketBreaks() throws Exception {
        server.faults = () -> {
            host.close();
            return FakeMailServer.Fault.NONE;
        };

        cli.with("PAIRMAIL_PASSPHRASE", Cli.PASSPHRASE).run(SEND).failsWith("partly-sent");

        assertThat(ended.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        assertThat(inbox(BOB)).hasSizeLessThan(2);
    }

    @Test
    void theNextCommandFindsNewMailWithoutALogin() throws Exception {
        cli.run("list --allow-weak").succeeds();
        int logins = server.logins;
        server.mailbox(ANN).get("INBOX").add(mail("Subject: Later", "Hello"), kdc.clock.now, 0);

        assertThat(cli.run("list --allow-weak").succeeds().text()).contains("Later");
        assertThat(server.logins).isEqualTo(logins);
    }

    @Test
    void aKeptConnectionThatTheServerHasDroppedIsMadeAgain() throws Exception {
        cli.run("list --allow-weak").succeeds();
        server.mailbox(ANN).get("INBOX").add(mail("Subject: Later", "Hello"), kdc.clock.now, 0);
        AtomicBoolean dropped = new AtomicBoolean();
        server.faults = () -> dropped.getAndSet(true) ? FakeMailServer.Fault.NONE : FakeMailServer.Fault.REQUEST_LOST;

        Run run = cli.run("list --allow-weak").succeeds();

        assertThat(run.text()).contains("Later");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void aConnectionFromBeforeTheComputerSleptIsNotUsed() throws Exception {
        cli.run("list --allow-weak").succeeds();
        int logins = server.logins;
        kdc.clock.now = kdc.clock.now.plusSeconds(600);

        cli.run("list --allow-weak").succeeds();

        assertThat(server.logins).isEqualTo(logins + 1);
    }
}

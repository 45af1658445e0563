package org.pairmail.cli;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.pairmail.bridge.Bridge;
import org.pairmail.bridge.BridgeSettings;
import org.pairmail.bridge.HeadlessBridge;
import org.pairmail.engine.CommandServer;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.SystemKeyring;
import org.pairmail.support.IdleMemory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs the bridge, and keeps the accounts in sync, until it is stopped.")
final class BridgeServeCommand extends ProfileCommand {
    private static final int SECONDS_TO_STOP = 10;

    @Option(names = "--imap-port", paramLabel = "N", description = "It is remembered. 0 takes any free port.")
    private @Nullable Integer imapPort;

    @Option(names = "--smtp-port", paramLabel = "N", description = "The same for SMTP.")
    private @Nullable Integer smtpPort;

    @Option(
            names = "--or-app",
            description = "Opens the app instead if the passphrase would have to be asked for, as at login.")
    private boolean orApp;

    @Override
    void run() throws IOException {
        if (orApp
                && passphrase().given().isEmpty()
                && SystemKeyring.unlock(Profile.ofUser(options())).isEmpty()) {
            Pairmail.run(allowsWeak() ? new String[] {"app", "--allow-weak"} : new String[] {"app"});
            return;
        }
        HandOver handOver = new HandOver();
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        try (MailService service = unlock()) {
            HeadlessBridge headless = new HeadlessBridge(
                    service, Optional.ofNullable(imapPort), Optional.ofNullable(smtpPort), this::warn);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                headless.bridge.close();
                closed.completeOnTimeout(false, SECONDS_TO_STOP, TimeUnit.SECONDS)
                        .join();
            }));
            BridgeSettings.Ports ports = headless.bridge.ports();
            out().println("Listening on " + Bridge.HOST + ": IMAP on port " + ports.imap() + " and SMTP on port "
                    + ports.smtp() + ", both with STARTTLS.");
            out().flush();
            IdleMemory.keepSmall();
            CommandServer.Serving commands = handOver.serve(service, headless.bridge::changed);
            try (commands) {
                headless.run();
            }
            err().println("Stopped.");
            err().flush();
        } finally {
            closed.complete(true);
        }
    }
}

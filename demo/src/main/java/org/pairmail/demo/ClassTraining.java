package org.pairmail.demo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.control.PasswordField;
import javafx.stage.Window;
import org.pairmail.cli.HandOver;
import org.pairmail.cli.Pairmail;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.engine.CommandServer;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Profile;
import org.pairmail.support.LibraryLogs;

/**
 * Uses the commands and the app in a made-up organisation, so that the JVM can list the classes that they need. The launcher makes
 * its class-data archive from that list. {@code PAIRMAIL_HOME} must name a place where nothing is yet.
 */
public final class ClassTraining {
    private static final int PATIENCE_SECONDS = 120;
    private static final int POLL_MILLIS = 50;

    private ClassTraining() {}

    /** With {@code --window}, it opens the app too. */
    public static void main(String[] args) throws Exception {
        LibraryLogs.silence();
        Path home = Profile.ofUser(Options.defaults()).folder();
        try (Office office = new Office(Options.defaults())) {
            PrintWriter unheard = new PrintWriter(Writer.nullWriter());
            office.open(unheard);
            MailService ann = office.hire("Ann Archer", "ann", unheard);
            Files.createSymbolicLink(home, ann.vault.profile.folder());
            String passphrase = Files.writeString(office.folder.resolve("passphrase"), Office.PASSPHRASE)
                    .toString();
            useFiles(office, passphrase);
            useMail(office.folder, passphrase);
            CommandServer.Serving host = new HandOver().serve(ann, () -> {});
            try (host) {
                await(() -> Files.exists(home.resolve("commands/socket")));
                run("list", "--passphrase-file", passphrase);
            }
            if (List.of(args).contains("--window")) {
                useWindow();
            }
        }
        System.exit(0);
    }

    private static void useFiles(Office office, String passphrase) throws IOException {
        Path key = office.folder.resolve("ann.key");
        String envelope = office.folder.resolve("letter.pairmail").toString();
        MasterKey master =
                MasterKey.generate(Curve.A1536, 30, Options.defaults()).withDomains(List.of("example.test"));
        master.issue(Address.parse("ann@example.test"), master.realm().periodAt(Instant.now()))
                .write(key);
        run("--version");
        run("--help");
        run("seal", "--key", key.toString(), "--to", "bob@example.test", "-o", envelope, passphrase);
        run(
                "open",
                "--key",
                key.toString(),
                "-o",
                office.folder.resolve("letter").toString(),
                envelope);
    }

    private static void useMail(Path folder, String passphrase) throws IOException {
        String letter = Files.writeString(folder.resolve("letter.txt"), "The ship is in the harbour.\n")
                .toString();
        for (List<String> words : List.of(
                List.of("send", "--to", "ann@example.test", "-s", "Ship", "-a", letter, letter),
                List.of("send", "--to", "ann@example.test", "-s", "Ship", "--plaintext", letter),
                List.of("list"),
                List.of("list", "--json"),
                List.of("search", "harbour"),
                List.of("read", "1"))) {
            run(Stream.concat(words.stream(), Stream.of("--passphrase-file", passphrase))
                    .toArray(String[]::new));
        }
    }

    private static void run(String... words) throws IOException {
        if (Pairmail.execute(words) != 0) {
            throw new IOException("pairmail " + words[0] + " has failed");
        }
    }

    private static void useWindow() throws InterruptedException, ExecutionException, TimeoutException {
        CompletableFuture<Integer> app = CompletableFuture.supplyAsync(() -> Pairmail.execute("app"));
        await(() -> app.isDone()
                || inWindow(() -> {
                    ((PasswordField) find("#passphrase")).setText(Office.PASSPHRASE);
                    ((Button) find("#submit")).fire();
                }));
        if (app.isDone()) {
            // This machine cannot open a window, as the command has said.
            return;
        }
        await(() -> inWindow(() -> {
            ListView<?> list = (ListView<?>) find("#list");
            list.getSelectionModel().select(0);
            find("#text");
        }));
        Platform.runLater(() -> List.copyOf(Window.getWindows()).forEach(Window::hide));
        app.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    private static Node find(String selector) {
        return requireNonNull(Window.getWindows().get(0).getScene().lookup(selector));
    }

    /** False while the window is not ready for it. */
    private static boolean inWindow(Runnable step) throws InterruptedException {
        FutureTask<Boolean> task = new FutureTask<>(step, true);
        try {
            Platform.runLater(task);
            return task.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | IllegalStateException notYet) {
            return false;
        }
    }

    private interface Condition {
        boolean holds() throws InterruptedException;
    }

    private static void await(Condition condition) throws InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!condition.holds()) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException();
            }
            Thread.sleep(POLL_MILLIS);
        }
    }
}

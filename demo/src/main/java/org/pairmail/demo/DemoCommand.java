package org.pairmail.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import javafx.geometry.Rectangle2D;
import javafx.stage.Screen;
import javafx.stage.Stage;
import org.pairmail.core.Options;
import org.pairmail.desktop.Desktop;
import org.pairmail.desktop.MainWindow;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.engine.MailService;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.LibraryLogs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Starts a key server, a mail server and two clients on this machine.")
final class DemoCommand implements Callable<Integer> {

    private static final double GAP = 16;
    private static final double HEIGHT = 640;

    enum DemoScene {
        MAIL,
        CONSOLE,
        KEYWORDS,
        XCRYPT,
        ANONYMOUS,
        DELEGATION,
        SPLIT,
        ORGANISATIONS
    }

    private interface Script {
        void play(Office office, MailService ann, MailService bob, PrintWriter out)
                throws IOException, InterruptedException;
    }

    @Option(names = "--headless", description = "Plays the exchange in the terminal, as it does with no display.")
    private boolean headless;

    @Option(
            names = "--scene",
            paramLabel = "NAME",
            description =
                    "mail, the default; console; or in the terminal keywords, xcrypt, anonymous, delegation, split or organisations. Repeats.")
    private List<DemoScene> scenes = new ArrayList<>();

    @Spec
    private CommandSpec spec;

    private final Supplier<Options> options;

    DemoCommand(Supplier<Options> options) {
        this.options = options;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        LibraryLogs.silence();
        for (DemoScene scene : scenes.isEmpty() ? List.of(DemoScene.MAIL) : scenes) {
            play(scene, spec.commandLine().getOut());
        }
        return 0;
    }

    private void play(DemoScene scene, PrintWriter out) throws IOException, InterruptedException {
        try (Office office = new Office(options.get())) {
            Runtime.getRuntime().addShutdownHook(new Thread(office::close));
            switch (scene) {
                case KEYWORDS -> withOneKeyServer(office, KeywordsScene::play, out);
                case XCRYPT -> withOneKeyServer(office, XcryptScene::play, out);
                case ANONYMOUS -> withOneKeyServer(office, AnonymousScene::play, out);
                case DELEGATION -> withOneKeyServer(office, DelegationScene::play, out);
                case MAIL -> withOneKeyServer(office, this::exchange, out);
                case CONSOLE -> withOneKeyServer(office, ConsoleScene::play, out);
                case SPLIT -> SplitScene.play(office, out);
                case ORGANISATIONS -> OrganisationsScene.play(office, out);
            }
        }
        out.println("The servers are stopped and their files are gone.");
    }

    private static void withOneKeyServer(Office office, Script script, PrintWriter out)
            throws IOException, InterruptedException {
        office.open(out);
        script.play(office, office.hire("Ann Archer", "ann", out), office.hire("Bob Baker", "bob", out), out);
    }

    private void exchange(Office office, MailService ann, MailService bob, PrintWriter out)
            throws IOException, InterruptedException {
        Exchange exchange = new Exchange(office, ann, bob, out);
        if (headless || !showWindows(office, exchange, List.of(ann, bob), out)) {
            exchange.play();
            out.println("To look around the key server's web console, run: pairmail demo --scene console");
        }
    }

    private static boolean showWindows(Office office, Exchange exchange, List<MailService> people, PrintWriter out)
            throws IOException, InterruptedException {
        exchange.sendFirstMail();
        String console = office.openConsole();
        try {
            Desktop.run(() -> {
                for (int i = 0; i < people.size(); i++) {
                    openSideBySide(people.get(i), i);
                }
                out.println("""

                        Write to bob@example.test in Ann's window, and read it in Bob's.
                        "What the server holds" shows the same mail as the mail server has it.
                        Close both windows, or press Ctrl-C here, to end the demo.
                        If you lock a window, its passphrase is:\s""" + Office.PASSPHRASE);
                out.println(console);
            });
            return true;
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.NO_DISPLAY) {
                throw failure;
            }
            out.println("No window can be opened here, so the exchange plays in the terminal.");
            return false;
        }
    }

    private static void openSideBySide(MailService person, int index) {
        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        // Narrower, the reader would be cut off, so on a small screen they overlap.
        double width = Math.max(720, Math.min(960, (screen.getWidth() - 3 * GAP) / 2));
        double step = Math.min(width + GAP, screen.getWidth() - width - 2 * GAP);
        Stage stage = new Stage();
        stage.setX(screen.getMinX() + (screen.getWidth() - width - step) / 2 + index * step);
        stage.setY(screen.getMinY() + Math.max(0, screen.getHeight() - HEIGHT) / 3);
        new MainWindow(stage, DesktopServices.system(), width, HEIGHT).showMail(person);
    }
}

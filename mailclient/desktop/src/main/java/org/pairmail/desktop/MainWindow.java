package org.pairmail.desktop;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import javafx.application.Platform;
import javafx.geometry.Rectangle2D;
import javafx.scene.Parent;
import javafx.scene.layout.StackPane;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.bridge.BridgeLock;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.desktop.compose.Composers;
import org.pairmail.desktop.controls.Action;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.Theme;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.reader.FileWindow;
import org.pairmail.desktop.settings.SettingsPage;
import org.pairmail.desktop.setup.AccountPage;
import org.pairmail.desktop.setup.InvitationPage;
import org.pairmail.desktop.setup.UnlockPage;
import org.pairmail.engine.CommandServer;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Mailto;
import org.pairmail.engine.reading.OpenedCopies;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.SystemKeyring;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;

/** One profile's window. It leads through unlocking and set-up to the mail. */
public final class MainWindow {
    private final Stage stage;
    private final DesktopServices services;
    private final Action lock = new Action("lock", Feather.LOCK, "Shortcut+Shift+L", Action.ALWAYS, this::lock);
    private @Nullable Closeable claim;
    private @Nullable MailModel model;
    private CommandServer commandServer = (service, afterEach) -> () -> {};
    private CommandServer.Serving commands = () -> {};
    private Optional<MailViewWarmUp> warmUp = Optional.empty();
    private Optional<SingleInstanceSocket> singleInstance = Optional.empty();

    /** Links and files wait here until a page is shown that can take them. */
    private final List<String> waiting = new ArrayList<>();

    private Predicate<String> taker = item -> false;

    public MainWindow(Stage stage, DesktopServices services) {
        this(stage, services, 1240, 780);
    }

    public MainWindow(Stage stage, DesktopServices services, double width, double height) {
        this.stage = stage;
        this.services = services;
        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        Controls.furnish(
                stage, new StackPane(), Math.min(width, screen.getWidth()), Math.min(height, screen.getHeight() - 40));
        stage.setTitle(Messages.of("app.name"));
        stage.setOnCloseRequest(event -> {
            event.consume();
            if (model == null) {
                stage.close();
            } else {
                model.composers.prepareToQuit(stage::close);
            }
        });
        stage.addEventHandler(WindowEvent.WINDOW_HIDDEN, event -> release());
        lock.listenIn(stage);
    }

    public void start(Profile profile) {
        Theme.apply(profile);
        try {
            claim(profile);
        } catch (IOException e) {
            FormPage page = new FormPage(Messages.of("taken.title"), Messages.sentence(Failure.of(e)));
            page.addSubmit(Messages.of("reader.retry"), () -> progress -> profile, this::start);
            show(page.root());
            return;
        }
        singleInstance = SingleInstanceSocket.listen(
                profile,
                item -> Platform.runLater(() -> {
                    stage.setIconified(false);
                    stage.toFront();
                    open(item);
                }));
        if (!profile.hasVault()) {
            invite(profile, Optional.empty());
            return;
        }
        Parent unlock =
                UnlockPage.of(profile, () -> warmUp.ifPresent(MailViewWarmUp::noteSubmitted), this::continueWith);
        show(unlock);
        WindowTimings.onceDrawn(stage.getScene(), () -> true, () -> {
            WindowTimings.notePassphraseField();
            warmUp.ifPresent(idle -> idle.start(profile));
        });
        if (SystemKeyring.isChosenFor(profile)) {
            BackgroundExecutor.ANY_ORDER.run(
                    () -> SystemKeyring.unlock(profile),
                    vault -> vault.filter(unused -> unlock.getScene() != null)
                            .map(MailService::new)
                            .ifPresent(this::continueWith),
                    problem -> {});
        }
    }

    /** Takes a {@code mailto:} link, an invitation or the path of a file, now or once the profile is unlocked. */
    public void open(String item) {
        if (!item.isEmpty() && !taker.test(item)) {
            waiting.add(item);
        }
    }

    private void takeWith(Predicate<String> next) {
        taker = next;
        List<String> items = List.copyOf(waiting);
        waiting.clear();
        items.forEach(this::open);
    }

    private static boolean hasScheme(String scheme, String item) {
        return item.toLowerCase(Locale.ROOT).startsWith(scheme);
    }

    private void invite(Profile profile, Optional<MailService> unlocked) {
        InvitationPage page = new InvitationPage(profile, unlocked, services, Optional.empty(), this::continueWith);
        show(page.root());
        takeWith(item -> {
            if (hasScheme(Desktop.INVITATION_SCHEME, item)) {
                page.withLink(item);
            }
            return hasScheme(Desktop.INVITATION_SCHEME, item);
        });
    }

    /** Two windows on one profile would each take the other's open drafts for ones that a crash has left. */
    private void claim(Profile profile) throws IOException {
        PrivateFiles.createFolder(profile.folder());
        claim = new InterProcessLock(profile.folder().resolve("app.lock"))
                .claim()
                .orElseThrow(() -> Messages.failure(ErrorCode.ALREADY_OPEN, "taken.detail"));
        OpenedCopies.removeLeftovers(profile);
    }

    private void continueWith(MailService service) {
        warmUp.ifPresent(MailViewWarmUp::stop);
        taker = item -> false;
        if (service.keyring.memberships().isEmpty()) {
            invite(service.vault.profile, Optional.of(service));
        } else if (service.accounts.all().isEmpty()) {
            show(new AccountPage(
                            service,
                            services,
                            service.accounts.awaited().orElse(""),
                            Optional.empty(),
                            () -> continueWith(service))
                    .root());
        } else {
            showMail(service);
        }
    }

    /** For a service that is enrolled and has an account. */
    public void showMail(MailService service) {
        Profile profile = service.vault.profile;
        Theme.apply(profile);
        MailModel mail = new MailModel(service, services, stage, lock, Composers::new);
        model = mail;
        // The store is read while the page is built.
        mail.reload();
        SettingsPage settings = new SettingsPage(mail, page -> {
            // Work that ends after the lock must not bring its page back.
            if (!mail.isClosed()) {
                show(page);
            }
        });
        MailView view = new MailView(mail, settings);
        settings.onClose(() -> {
            mail.watchAccounts();
            show(view.root());
        });
        stage.titleProperty().bind(mail.title);
        show(view.root());
        WindowTimings.noteFirstRows(stage.getScene(), mail.rows, mail::isClosed);
        if (DiagnosticLog.isShown()) {
            WindowTimings.onceDrawn(stage.getScene(), () -> true, () -> WindowTimings.noteStallsUntil(mail::isClosed));
        }
        // A draft that is begun before the recovery of old ones would be taken for one of them.
        mail.start(() -> {
            commands = commandServer.serve(service, () -> Platform.runLater(mail::changedByCommand));
            takeWith(item -> {
                if (hasScheme(Desktop.INVITATION_SCHEME, item)) {
                    show(settings.invitationPage().withLink(item).root());
                } else if (hasScheme(Mailto.SCHEME, item)) {
                    view.actions.write(Mailto.draftOf(item));
                } else {
                    FileWindow.open(mail, view.actions, Path.of(item));
                }
                return true;
            });
        });
    }

    /** For a program's first window, before {@link #start}. */
    public void warmUpWhileLocked() {
        warmUp = Optional.of(new MailViewWarmUp(stage.getScene(), services, lock));
    }

    /** While it shows mail, from the next time on. */
    public void serveCommandsWith(CommandServer server) {
        commandServer = server;
    }

    private void lock() {
        if (model != null) {
            Profile profile = model.service.vault.profile;
            // The lock would mean nothing if the keyring then opened it by itself.
            leave(() -> {
                // Nor may a bridge that runs by itself go on serving the mail.
                BackgroundExecutor.ANY_ORDER.act(new BridgeLock(profile)::stop, () -> {}, problem -> {});
                show(UnlockPage.of(profile, () -> {}, this::continueWith));
            });
        }
    }

    /** {@code then} runs once every open draft is safe. */
    private void leave(Runnable then) {
        MailModel open = model;
        if (open == null) {
            then.run();
            return;
        }
        open.composers.closeAll(() -> {
            closeModel();
            then.run();
        });
    }

    private void closeModel() {
        taker = item -> false;
        commands.close();
        if (model != null) {
            model.close();
            model = null;
            stage.titleProperty().unbind();
            stage.setTitle(Messages.of("app.name"));
        }
    }

    private void release() {
        warmUp.ifPresent(MailViewWarmUp::stop);
        closeModel();
        try {
            if (singleInstance.isPresent()) {
                singleInstance.get().close();
            }
            if (claim != null) {
                claim.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void show(Parent page) {
        stage.getScene().setRoot(page);
        stage.show();
    }
}

package org.pairmail.desktop.compose;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.io.File;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ListChangeListener;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.DragEvent;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.desktop.controls.Action;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Dialogs;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.Focus;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.TextDirection;
import org.pairmail.engine.mail.DraftAttachment;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.profile.Accounts;

/** The window in which a mail is written. Closing it keeps a draft. */
final class ComposerWindow {
    private final ComposerModel model;
    private final Stage stage = new Stage();
    private final RealmNotices realms;
    private final RichTextArea text;
    private final TextField to;
    private Node typedIn;
    private boolean checking;

    ComposerWindow(ComposerModel model, FileDialogs dialogs, Action lock, Spelling spelling) {
        this.model = model;
        realms = new RealmNotices(model, stage);
        to = new RecipientField(model.recipients.completions);
        BodyEditor editor = new BodyEditor(model, stage, dialogs, spelling);
        text = editor.area;
        typedIn = text;

        Hyperlink original = named(
                "attach-original",
                Controls.link(Messages.of("composer.attachOriginal", model.offered.size()), model::attachOffered));
        Controls.showWhen(original, Bindings.isNotEmpty(model.offered));
        VBox form = styled(
                new VBox(
                        headers(),
                        anonymityNotice(),
                        editor.root,
                        original,
                        attachments(),
                        named("error", Controls.notice("bad", Feather.ALERT_CIRCLE, model.problem))),
                "composer");
        form.disableProperty().bind(model.task.running);
        BorderPane root = new BorderPane(form);
        Focus.whenLost(root, this::returnToTyping);
        Controls.furnish(stage, root, 780, 660);
        root.setBottom(bar(dialogs));
        acceptDroppedFiles(root);
        lock.listenIn(stage);
        returnToTypingAfterWork();
        // The desktop may log window titles, so the subject stays out of them.
        stage.setTitle(Messages.of("composer.title"));
        stage.setOnCloseRequest(event -> {
            event.consume();
            close(() -> {});
        });
    }

    /** The form is disabled meanwhile, after which JavaFX would select all of To, and the next key replace it. */
    private void returnToTypingAfterWork() {
        stage.getScene().focusOwnerProperty().addListener((property, before, now) -> {
            if ((now instanceof TextInputControl || now instanceof RichTextArea) && !model.task.running.get()) {
                typedIn = now;
            }
        });
        model.task.running.addListener((property, before, now) -> returnToTyping());
    }

    private void returnToTyping() {
        Node field = typedIn;
        if (!model.task.running.get()) {
            Platform.runLater(() -> {
                field.requestFocus();
                if (field instanceof TextInputControl line) {
                    line.deselect();
                }
            });
        }
    }

    private HBox anonymityNotice() {
        StringProperty words = new SimpleStringProperty();
        words.bind(Bindings.when(model.anonymous)
                .then(Messages.of("composer.anonymousNotice"))
                .otherwise(""));
        return named("anonymous-notice", Controls.notice("doubtful", Feather.USER_X, words));
    }

    private CheckBox anonymityChoice() {
        CheckBox choice = named("anonymous", new CheckBox(Messages.of("composer.anonymous")));
        choice.selectedProperty().bindBidirectional(model.anonymous);
        choice.disableProperty().bind(model.task.running);
        choice.setMinWidth(Region.USE_PREF_SIZE);
        Controls.showWhen(choice, new SimpleBooleanProperty(model.mayBeAnonymous()));
        return choice;
    }

    private HBox bar(FileDialogs dialogs) {
        ObservableValue<Boolean> idle = model.task.running.not();
        Action send = new Action("send", Feather.SEND, "Shortcut+Enter", idle, () -> send(Optional.empty()));
        Action later = new Action(
                "send-later",
                Feather.CLOCK,
                "Shortcut+Shift+Enter",
                Bindings.not(model.task.running.or(model.anonymous)),
                () -> SendLaterDialog.ask(
                        stage, model.mail.service.vault.profile.clock(), due -> send(Optional.of(due))));
        Action attach = new Action(
                "attach", Feather.PAPERCLIP, "Shortcut+Shift+A", idle, () -> model.attach(dialogs.open(stage)));
        Action keep = new Action("keep", Feather.SAVE, "Shortcut+W", idle, () -> close(() -> {}));
        Action discard = new Action("discard", Feather.TRASH_2, "", idle, this::discard);
        Stream.of(send, later, attach, keep)
                .forEach(action -> stage.getScene()
                        .getAccelerators()
                        .put(KeyCombination.keyCombination(action.keys()), action.button(false)::fire));
        Label saved = named("saved", styled(new Label(), Styles.TEXT_MUTED, Styles.TEXT_SMALL));
        saved.textProperty().bind(model.saved);
        Controls.showWhen(saved, idle);
        return styled(
                new HBox(
                        styled(send.button(true), Styles.ACCENT),
                        later.button(false),
                        attach.button(true),
                        anonymityChoice(),
                        model.task.view(),
                        Controls.spacer(),
                        saved,
                        keep.button(false),
                        discard.button(false)),
                "window-bar",
                "bottom-bar");
    }

    private void acceptDroppedFiles(Region target) {
        target.addEventFilter(DragEvent.DRAG_OVER, event -> {
            if (event.getDragboard().hasFiles() && !model.task.running.get()) {
                event.acceptTransferModes(TransferMode.COPY);
            }
        });
        target.addEventFilter(DragEvent.DRAG_DROPPED, event -> {
            if (event.getDragboard().hasFiles()) {
                model.attach(event.getDragboard().getFiles().stream()
                        .map(File::toPath)
                        .toList());
                event.setDropCompleted(true);
            }
        });
    }

    void showOver(Window near, Runnable closed) {
        stage.setOnHidden(event -> closed.run());
        Controls.showOver(near, stage);
        (model.to.get().isEmpty() ? to : text).requestFocus();
        text.moveTo(0);
        text.requestFollowCaret();
    }

    private boolean mayGoWithoutAttachment() {
        return model.missingAttachment()
                .map(word -> Dialogs.confirm(stage, "forgotten", true, word))
                .orElse(true);
    }

    private void send(Optional<Instant> later) {
        if (!checking && mayGoWithoutAttachment()) {
            checking = true;
            model.recipients.update(() -> realms.beforeSending(() -> {
                List<String> outsiders = model.recipients.allAreAddresses() && !model.anonymous.get()
                        ? model.recipients.unencryptable()
                        : List.of();
                if (outsiders.isEmpty()
                        || Dialogs.confirm(
                                stage,
                                "plain",
                                true,
                                Controls.shortened(String.join(", ", outsiders), 300),
                                model.quotesSealed() ? 1 : 0)) {
                    model.send(!outsiders.isEmpty(), later, stage::close);
                }
                checking = false;
            }));
        }
    }

    private void addPartners(List<String> outsiders) {
        if (Dialogs.confirm(
                stage, "partners", false, Controls.shortened(String.join(", ", outsiders), 600), outsiders.size())) {
            model.addPartners(outsiders);
        }
    }

    void close(Runnable then) {
        Runnable done = () -> {
            stage.close();
            then.run();
        };
        if (model.task.running.get()) {
            stage.toFront();
            return;
        }
        model.close(done, () -> {
            if (Dialogs.confirm(stage, "lose", true)) {
                model.finish(done);
            }
        });
    }

    private void discard() {
        if (model.hasNothingToLose() || Dialogs.confirm(stage, "discard", true)) {
            model.discard(stage::close);
        }
    }

    private GridPane headers() {
        GridPane grid = new GridPane();
        grid.setHgap(12);
        grid.setVgap(6);
        if (model.identities.size() > 1) {
            ComboBox<Accounts.Identity> from = new ComboBox<>(FXCollections.observableList(model.identities));
            from.valueProperty().bindBidirectional(model.from);
            from.setMaxWidth(Double.MAX_VALUE);
            from.disableProperty().bind(model.anonymous);
            addRow(grid, "from", from);
        }
        addRow(grid, "to", to, model.to);
        addRow(grid, "cc", new RecipientField(model.recipients.completions), model.cc);
        TextField bcc = new RecipientField(model.recipients.completions);
        addRow(grid, "bcc", bcc, model.bcc);
        grid.add(RecipientChips.of(model.recipients, realms, this::addPartners), 1, grid.getRowCount());
        TextField subject = TextDirection.followed(new TextField());
        addRow(grid, "subject", subject, model.subject);
        // Whoever tabs on and types would press a near match's link with the first space. Shift+Tab reaches it.
        bcc.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (new KeyCodeCombination(KeyCode.TAB).match(key)) {
                key.consume();
                subject.requestFocus();
            }
        });

        if (model.takesLabels()) {
            TextField labels = new TextField();
            labels.disableProperty().bind(model.anonymous);
            labels.setPromptText(Messages.of("composer.labelsPrompt"));
            addRow(grid, "labels", labels, model.labels);
        }
        return grid;
    }

    private static void addRow(GridPane grid, String name, TextField field, StringProperty value) {
        field.textProperty().bindBidirectional(value);
        addRow(grid, name, field);
    }

    private static void addRow(GridPane grid, String name, Region field) {
        Label label = styled(new Label(Messages.of("composer." + name)), Styles.TEXT_MUTED);
        label.setLabelFor(named(name, field));
        label.setMinWidth(Region.USE_PREF_SIZE);
        GridPane.setHgrow(field, Priority.ALWAYS);
        grid.addRow(grid.getRowCount(), label, field);
    }

    private Region attachments() {
        FlowPane buttons = named("attachments", new FlowPane(8, 6));
        Runnable show = () -> buttons.getChildren()
                .setAll(model.attachments.stream()
                        .map(file -> Controls.fileButton(
                                SafeText.line(file.name()) + "  (" + Messages.size(file.size()) + ")",
                                Feather.X,
                                Messages.of("composer.remove", file.name()),
                                () -> model.attachments.remove(file)))
                        .toList());
        model.attachments.addListener((ListChangeListener<DraftAttachment>) change -> show.run());
        show.run();
        Region pane = Controls.scrollingPastThreeRows(buttons);
        Controls.showWhen(pane, Bindings.isNotEmpty(model.attachments));
        return pane;
    }
}

package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;
import static org.pairmail.mailclient.ui.Controls.styled;

import atlantafx.base.theme.Styles;
import java.nio.file.Path;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.property.StringProperty;
import javafx.collections.ListChangeListener;
import javafx.scene.control.Alert;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCombination;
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
import org.kordamp.ikonli.javafx.FontIcon;

/** The window in which a mail is written. It has no owner, so closing the main window does not lose it. */
final class ComposerWindow {
    private final ComposerModel model;
    private final Stage stage = new Stage();
    private final TextArea text = named("body", new TextArea());

    ComposerWindow(ComposerModel model, FileDialogs dialogs) {
        this.model = model;
        text.textProperty().bindBidirectional(model.text);
        text.setWrapText(true);
        text.setAccessibleText(Words.of("composer.text"));
        text.setPrefHeight(80);
        VBox.setVgrow(text, Priority.ALWAYS);
        VBox form = styled(
                new VBox(
                        headers(),
                        text,
                        attachments(),
                        named("error", Controls.notice("bad", Feather.ALERT_CIRCLE, model.problem))),
                "composer");
        form.disableProperty().bind(model.sending);

        Button send = named(
                "send",
                styled(
                        Controls.button(Words.of("composer.send"), Feather.SEND, () -> model.send(stage::close)),
                        Styles.ACCENT));
        Button attach = named(
                "attach",
                Controls.button(
                        Words.of("composer.attach"), Feather.PAPERCLIP, () -> model.attach(dialogs.open(stage))));
        send.disableProperty().bind(model.sending);
        attach.disableProperty().bind(model.sending);
        Label promise = styled(
                new Label(Words.of("composer.promise"), styled(new FontIcon(Feather.LOCK), "good")), Styles.TEXT_MUTED);
        BorderPane root = new BorderPane(form);
        root.setBottom(styled(
                new HBox(send, attach, Controls.spinner(model.sending), Controls.spacer(), promise),
                "bar",
                "bottom-bar"));

        Controls.furnish(stage, root, 640, 520);
        stage.titleProperty().bind(model.subject.map(typed -> typed.isBlank() ? Words.of("composer.title") : typed));
        stage.getScene().getAccelerators().put(KeyCombination.keyCombination("Shortcut+Enter"), send::fire);
        stage.setOnCloseRequest(event -> {
            if (model.sending.get() || (model.hasUnsentWork() && !confirmDiscard())) {
                event.consume();
            }
        });
    }

    void showOver(Window near) {
        Controls.showOver(near, stage);
        if (!model.to.get().isEmpty()) {
            text.requestFocus();
            text.positionCaret(0);
        }
    }

    private GridPane headers() {
        GridPane grid = new GridPane();
        grid.setHgap(12);
        grid.setVgap(6);
        addRow(grid, "to", recipientField(), model.to).setPromptText(Words.of("composer.toPrompt", model.domains()));
        addRow(grid, "cc", recipientField(), model.cc);
        addRow(grid, "bcc", recipientField(), model.bcc);
        addRow(grid, "subject", new TextField(), model.subject);
        return grid;
    }

    /** A text field drops pasted line breaks, which would run a spreadsheet's column of addresses together. */
    private static TextField recipientField() {
        return new TextField() {
            @Override
            public void paste() {
                String pasted = Clipboard.getSystemClipboard().getString();
                if (pasted != null) {
                    replaceSelection(pasted.strip().replaceAll("\\R+", "; ").replace('\t', ' '));
                }
            }
        };
    }

    private static TextField addRow(GridPane grid, String name, TextField field, StringProperty value) {
        named(name, field).textProperty().bindBidirectional(value);
        Label label = styled(new Label(Words.of("composer." + name)), Styles.TEXT_MUTED);
        label.setLabelFor(field);
        label.setMinWidth(Region.USE_PREF_SIZE);
        GridPane.setHgrow(field, Priority.ALWAYS);
        grid.addRow(grid.getRowCount(), label, field);
        return field;
    }

    private Region attachments() {
        FlowPane buttons = named("attachments", new FlowPane(8, 6));
        model.attachments.addListener((ListChangeListener<Path>) change -> buttons.getChildren()
                .setAll(model.attachments.stream().map(this::removeButton).toList()));
        Region pane = Controls.scrollingPastThreeRows(buttons);
        Controls.showWhen(pane, Bindings.isNotEmpty(model.attachments));
        return pane;
    }

    private Button removeButton(Path file) {
        String name = file.getFileName().toString();
        return Controls.fileButton(
                name, Feather.X, Words.of("composer.remove", name), () -> model.attachments.remove(file));
    }

    private boolean confirmDiscard() {
        ButtonType discard = new ButtonType(Words.of("composer.discard"), ButtonBar.ButtonData.OTHER);
        ButtonType keep = new ButtonType(Words.of("composer.keep"), ButtonBar.ButtonData.CANCEL_CLOSE);
        Alert question = new Alert(Alert.AlertType.WARNING, Words.of("composer.discardDetail"), discard, keep);
        question.initOwner(stage);
        question.setTitle(Words.of("app.name"));
        question.setHeaderText(Words.of("composer.discardQuestion"));
        styled(question.getDialogPane().lookupButton(discard), Styles.DANGER);
        return question.showAndWait().equals(Optional.of(discard));
    }
}

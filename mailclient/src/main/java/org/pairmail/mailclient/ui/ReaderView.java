package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;
import static org.pairmail.mailclient.ui.Controls.styled;

import atlantafx.base.theme.Styles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.pairmail.mailclient.service.Attachment;
import org.pairmail.mailclient.service.Draft;
import org.pairmail.mailclient.service.Protection;
import org.pairmail.mailclient.service.ShownMail;
import org.pairmail.mailclient.ui.MailModel.ReaderState;

/** Shows one mail. Its status stands above all that the sender wrote. */
final class ReaderView {
    private static final int MAX_ATTACHMENT_BUTTONS = 100;

    private final MailModel model;
    private final FileDialogs dialogs;
    private final Consumer<Draft> compose;
    private final StackPane root = named("reader", new StackPane());

    ReaderView(MailModel model, FileDialogs dialogs, Consumer<Draft> compose) {
        this.model = model;
        this.dialogs = dialogs;
        this.compose = compose;
        root.setMinWidth(380);
        model.reader.addListener((property, before, now) -> show(now));
        show(model.reader.get());
    }

    private void show(ReaderState state) {
        Node content;
        if (state instanceof ReaderState.Showing showing) {
            content = page(showing.open());
        } else if (state instanceof ReaderState.Failed failed) {
            content = styled(
                    new VBox(
                            Controls.notice("bad", Feather.ALERT_CIRCLE, new SimpleStringProperty(failed.problem())),
                            retry()),
                    "reader");
        } else if (state instanceof ReaderState.Loading) {
            content = Controls.spinner(new SimpleBooleanProperty(true));
        } else {
            content = Controls.placeholder(Feather.MAIL, new SimpleStringProperty(Words.of("reader.none")));
        }
        root.getChildren().setAll(content);
    }

    private VBox page(OpenMail open) {
        Label subject = named(
                "subject",
                styled(new Label(open.subject().isEmpty() ? Words.of("mail.noSubject") : open.subject()), "subject"));
        subject.setWrapText(true);
        TextArea text = named("text", styled(new TextArea(open.text()), "mail-text"));
        text.setEditable(false);
        text.setWrapText(true);
        text.setAccessibleText(Words.of("reader.text"));
        text.setPrefHeight(60);
        VBox.setVgrow(text, Priority.ALWAYS);

        VBox page = styled(new VBox(status(open.mail().protection())), "reader");
        if (open.mail().outerFromDiffers()) {
            page.getChildren()
                    .add(Controls.notice(
                            "doubtful", Feather.SHUFFLE, new SimpleStringProperty(Words.of("reader.passedOn"))));
        }
        page.getChildren().addAll(subject, headers(open), actions(open), text);
        if (!open.attachments().isEmpty()) {
            page.getChildren().add(attachments(open.attachments()));
        }
        return page;
    }

    private static HBox status(Protection protection) {
        StatusLook look = StatusLook.of(protection.level());
        String detail = protection.level() == Protection.Level.NOT_ENCRYPTED
                ? Words.of("status.NOT_ENCRYPTED.detail")
                : Words.sentence(protection.detail());
        VBox words = new VBox(
                1,
                named("status", styled(Controls.paragraph(Words.of("status." + protection.level())), "headline")),
                named("status-detail", Controls.paragraph(detail)));
        return styled(new HBox(new FontIcon(look.icon()), words), "notice", look.tone());
    }

    private static GridPane headers(OpenMail open) {
        Map<String, String> rows = new LinkedHashMap<>(open.people());
        rows.put("arrived", Words.dateAndTime(open.summary().arrival()));
        GridPane grid = new GridPane();
        grid.setHgap(12);
        grid.setVgap(3);
        rows.forEach((header, value) -> {
            Label name = styled(new Label(Words.of("reader." + header)), Styles.TEXT_MUTED);
            name.setMinWidth(Region.USE_PREF_SIZE);
            Label shown = named("header-" + header, new Label(value));
            Tooltip whole = new Tooltip(value);
            whole.setWrapText(true);
            whole.setMaxWidth(600);
            shown.setTooltip(whole);
            grid.addRow(grid.getRowCount(), name, shown);
        });
        return grid;
    }

    private FlowPane actions(OpenMail open) {
        ShownMail mail = open.mail();
        FlowPane actions = new FlowPane(8, 6);
        if (mail.failure().isPresent()) {
            actions.getChildren().add(retry());
        } else {
            actions.getChildren()
                    .addAll(
                            named(
                                    "reply",
                                    Controls.button(
                                            Words.of("reader.reply"),
                                            Feather.CORNER_UP_LEFT,
                                            () -> reply(mail, false))),
                            named(
                                    "reply-all",
                                    Controls.button(
                                            Words.of("reader.replyAll"), Feather.USERS, () -> reply(mail, true))));
        }
        actions.getChildren()
                .add(named(
                        "source",
                        Controls.button(
                                Words.of("reader.source"), Feather.SERVER, () -> SourceWindow.show(window(), mail))));
        if (mail.isSealed() && (mail.failure().isPresent() || mail.outerFromDiffers())) {
            actions.getChildren()
                    .add(Controls.button(Words.of("reader.outer"), Feather.EYE, () -> model.showOuter(open)));
        }
        actions.getChildren().forEach(button -> styled(button, Styles.SMALL));
        return actions;
    }

    private Button retry() {
        return Controls.button(Words.of("reader.retry"), Feather.REFRESH_CW, model::reopen);
    }

    private void reply(ShownMail mail, boolean toAll) {
        Background.run(
                () -> Draft.replyTo(mail, model.service.address().orElseThrow(), toAll), compose, model.problem::set);
    }

    private Region attachments(List<Attachment> attachments) {
        FlowPane buttons = named("attachments", new FlowPane(8, 6));
        for (Attachment attachment : attachments.subList(0, Math.min(attachments.size(), MAX_ATTACHMENT_BUTTONS))) {
            Button button = Controls.fileButton(
                    attachment.name() + "  (" + Words.size(attachment.size()) + ")",
                    Feather.DOWNLOAD,
                    Words.of("reader.save", attachment.name()),
                    () -> dialogs.save(window(), attachment.name()).ifPresent(file -> model.save(attachment, file)));
            buttons.getChildren().add(button);
        }
        if (attachments.size() > MAX_ATTACHMENT_BUTTONS) {
            buttons.getChildren()
                    .add(new Label(Words.of("reader.moreAttachments", attachments.size() - MAX_ATTACHMENT_BUTTONS)));
        }
        return Controls.scrollingPastThreeRows(buttons);
    }

    private Window window() {
        return root.getScene().getWindow();
    }

    Region root() {
        return root;
    }
}

package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;
import static org.pairmail.mailclient.ui.Controls.styled;

import atlantafx.base.theme.Styles;
import javafx.beans.binding.Bindings;
import javafx.collections.ListChangeListener;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.control.SplitPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.mailclient.service.Box;
import org.pairmail.mailclient.service.Draft;
import org.pairmail.mailclient.service.Summary;

/** The main page: a bar, the list and the reader. */
final class MailView {
    private final MailModel model;
    private final FileDialogs dialogs;
    private final BorderPane root = new BorderPane();

    MailView(MailModel model, FileDialogs dialogs, Runnable openSettings) {
        this.model = model;
        this.dialogs = dialogs;
        Region list = list();
        SplitPane split = new SplitPane(list, new ReaderView(model, dialogs, this::compose).root());
        split.setDividerPositions(0.36);
        SplitPane.setResizableWithParent(list, false);
        HBox problem = named("problem", Controls.notice("bad", Feather.ALERT_CIRCLE, model.problem));
        problem.getChildren()
                .addAll(
                        Controls.spacer(),
                        Controls.iconButton(Words.of("dismiss"), Feather.X, () -> model.problem.set("")));
        VBox notices = new VBox(
                Controls.notice("doubtful", Feather.WIFI_OFF, model.connectionProblem),
                problem,
                named("confirmation", Controls.notice("good", Feather.CHECK, model.confirmation)));
        notices.getChildren().forEach(notice -> styled(notice, "flush"));
        root.setTop(bar(openSettings));
        root.setCenter(split);
        root.setBottom(notices);
        KeyCombination write = KeyCombination.keyCombination("Shortcut+N");
        root.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (write.match(key)) {
                compose(Draft.EMPTY);
            } else if (key.getCode() == KeyCode.F5) {
                model.refresh();
            }
        });
    }

    private HBox bar(Runnable openSettings) {
        Button write = Controls.button(Words.of("main.write"), Feather.EDIT_2, () -> compose(Draft.EMPTY));
        Button account = Controls.button(model.service.address().orElseThrow().toString(), Feather.USER, openSettings);
        account.setTooltip(new Tooltip(Words.of("main.account")));
        account.setMinWidth(0);
        return styled(
                new HBox(
                        named("write", styled(write, Styles.ACCENT)),
                        new HBox(tab(Box.INBOX, Styles.LEFT_PILL), tab(Box.SENT, Styles.RIGHT_PILL)),
                        named(
                                "refresh",
                                Controls.iconButton(Words.of("main.refresh"), Feather.REFRESH_CW, model::refresh)),
                        Controls.spinner(model.loading),
                        Controls.spacer(),
                        named("account", styled(account, Styles.FLAT))),
                "bar",
                "top-bar");
    }

    private ToggleButton tab(Box box, String shape) {
        ToggleButton tab = named(box.name(), styled(new ToggleButton(Words.of("box." + box)), shape, "folder-tab"));
        tab.setSelected(model.box.get() == box);
        model.box.addListener((property, before, now) -> tab.setSelected(now == box));
        tab.setOnAction(event -> {
            tab.setSelected(true);
            model.box.set(box);
        });
        return tab;
    }

    private Region list() {
        ListView<Summary> list = named("list", styled(new ListView<>(), "mail-list"));
        list.setCellFactory(view -> new SummaryCell());
        list.setPlaceholder(Controls.placeholder(
                Feather.INBOX,
                Bindings.createStringBinding(this::emptyText, model.loading, model.box, model.connectionProblem)));
        list.getSelectionModel().selectedItemProperty().addListener((property, before, now) -> {
            if (now != null) {
                model.select(now);
            }
        });
        // The selection is cleared first, or it would slip to a neighbour and open that.
        model.rows.addListener((ListChangeListener<Summary>) change -> {
            list.getSelectionModel().clearSelection();
            list.getItems().setAll(model.rows);
            model.rows.stream().filter(model::isSelected).forEach(list.getSelectionModel()::select);
        });
        Button older =
                styled(Controls.button(Words.of("main.older"), Feather.CHEVRON_DOWN, model::showOlder), Styles.FLAT);
        older.setMaxWidth(Double.MAX_VALUE);
        Controls.showWhen(older, model.hasOlder);
        VBox.setVgrow(list, Priority.ALWAYS);
        VBox pane = new VBox(list, older);
        pane.setMinWidth(220);
        return pane;
    }

    private String emptyText() {
        if (model.loading.get()) {
            return Words.of("main.loading");
        }
        return Words.of(model.connectionProblem.get().isEmpty() ? "empty." + model.box.get() : "main.offline");
    }

    private void compose(Draft draft) {
        new ComposerWindow(new ComposerModel(model.service, draft, model::sent), dialogs)
                .showOver(root.getScene().getWindow());
    }

    Parent root() {
        return root;
    }
}

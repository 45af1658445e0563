package org.pairmail.desktop;

import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.controls.CustomTextField;
import java.time.Instant;
import java.util.Collections;
import javafx.collections.FXCollections;
import javafx.scene.Scene;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.SplitPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;

/** Lays out, where nobody sees them, the kinds of controls that the main page has. The first of each kind takes far longer than the rest. */
final class ControlsWarmUp {
    private static final int ROWS = 8;

    private ControlsWarmUp() {}

    /** On the UI thread, which has nothing else to do while Argon2id runs. */
    static void run(Scene like) {
        ListView<String> list = styled(
                new ListView<>(
                        FXCollections.observableArrayList(Collections.nCopies(ROWS, Messages.when(Instant.now())))),
                "mail-list");
        list.setContextMenu(new ContextMenu(new MenuItem(Messages.of("main.count", ROWS))));
        BorderPane page = new BorderPane(new SplitPane(list, new Label(Messages.when(Instant.EPOCH))));
        page.setTop(new HBox(
                Controls.iconButton("", Feather.LOCK, () -> {}),
                new CustomTextField(),
                new MenuButton("", new FontIcon(Feather.MENU), new MenuItem("")),
                new ToggleButton(),
                new ProgressBar(0)));
        new Scene(page, like.getWidth(), like.getHeight()).getStylesheets().addAll(like.getStylesheets());
        page.applyCss();
        page.layout();
    }
}

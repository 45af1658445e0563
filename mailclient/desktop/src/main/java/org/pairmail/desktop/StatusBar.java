package org.pairmail.desktop;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.stream.Collectors;
import javafx.beans.InvalidationListener;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.pairmail.desktop.controls.Action;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.model.KeyNotices;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.model.Notifications;
import org.pairmail.desktop.settings.SettingsPage;
import org.pairmail.engine.AccountWatcher;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The foot of the main window: problems, news, and work under way. */
final class StatusBar {
    private final VBox root;

    StatusBar(MailModel model, Action undo, SettingsPage page) {
        Notifications notices = model.notices;
        StringProperty trouble = new SimpleStringProperty("");
        BooleanProperty needsSettings = new SimpleBooleanProperty();
        Label activity = named("activity", styled(new Label(), Styles.TEXT_MUTED));
        model.connections.statuses.addListener((InvalidationListener) change -> {
            List<Failure> problems = model.connections.statuses.values().stream()
                    .flatMap(status -> status.problem().stream())
                    .toList();
            trouble.set(problems.stream()
                    .map(failure -> failure.code() == ErrorCode.MAIL_SERVER_ERROR
                            ? Messages.of("main.offlineNotice", Messages.sentence(failure))
                            : Messages.sentence(failure))
                    .distinct()
                    .collect(Collectors.joining("\n")));
            needsSettings.set(
                    problems.stream().anyMatch(failure -> failure.code().reaction != ErrorCode.Reaction.RETRY));
            long toFetch = model.connections.statuses.values().stream()
                    .mapToLong(AccountWatcher.Status::toFetch)
                    .sum();
            boolean busy = model.connections.statuses.values().stream().anyMatch(AccountWatcher.Status::busy);
            activity.setText(
                    toFetch > 0
                            ? Messages.of(busy ? "main.indexing" : "main.postponed", toFetch)
                            : Messages.of(
                                    busy
                                            ? "main.checking"
                                            : problems.isEmpty() ? "main.upToDate" : "main.notConnected"));
        });
        Button settings =
                styled(Controls.button(Messages.of("action.settings"), Feather.SETTINGS, page::open), Styles.SMALL);
        Controls.showWhen(settings, needsSettings);
        HBox connection = named("connection", styled(Controls.notice("doubtful", Feather.WIFI_OFF, trouble), "flush"));
        connection
                .getChildren()
                .addAll(
                        Controls.spacer(),
                        settings,
                        named(
                                "find-cause",
                                styled(
                                        Controls.button(
                                                Messages.of("doctor.offer"), Feather.ACTIVITY, page::openDoctor),
                                        Styles.SMALL)),
                        styled(
                                Controls.button(
                                        Messages.of("reader.retry"), Feather.REFRESH_CW, model.connections::refresh),
                                Styles.SMALL));
        Label news = named("news", styled(new Label("", styled(new FontIcon(Feather.CHECK_CIRCLE), "good")), "news"));
        news.textProperty().bind(notices.news);
        Controls.showWhen(news, notices.news.isNotEmpty());
        Button undoButton = styled(undo.button(true), Styles.SMALL, Styles.FLAT, Styles.ACCENT);
        Controls.showWhen(undoButton, notices.news.isNotEmpty().and(notices.newsCanBeUndone));
        Label uploads =
                named("to-upload", styled(new Label("", new FontIcon(Feather.UPLOAD_CLOUD)), Styles.TEXT_MUTED));
        uploads.textProperty().bind(model.toUpload.map(count -> Messages.of("main.toUpload", count)));
        Controls.showWhen(uploads, model.toUpload.greaterThan(0));
        root = new VBox(
                keyNotices(model.connections.keyNotices, page),
                connection,
                problem(notices),
                styled(
                        new HBox(news, undoButton, notices.task.view(), Controls.spacer(), uploads, activity),
                        "window-bar",
                        "bottom-bar",
                        "status-bar"));
    }

    private static HBox problem(Notifications notices) {
        HBox problem = named("problem", styled(Controls.notice("bad", Feather.ALERT_CIRCLE, notices.problem), "flush"));
        problem.getChildren()
                .addAll(
                        Controls.spacer(),
                        Controls.iconButton(Messages.of("dismiss"), Feather.X, () -> notices.problem.set("")));
        return problem;
    }

    /** They cannot be dismissed, since they are so until an administrator or the user acts. */
    private static VBox keyNotices(ObservableValue<KeyNotices> notices, SettingsPage page) {
        return new VBox(
                lasting(
                        "liar",
                        Feather.ALERT_TRIANGLE,
                        notices.map(now -> now.liars().isEmpty()
                                ? ""
                                : Messages.of("main.liar", now.liars().size(), String.join(", ", now.liars()))),
                        named(
                                "show-holders",
                                Controls.button(Messages.of("main.showHolders"), Feather.SERVER, page::openKeys))),
                lasting(
                        "invited",
                        Feather.ALERT_TRIANGLE,
                        notices.map(now -> now.invited()
                                .map(time -> Messages.of("main.invited", Messages.dateAndTime(time)))
                                .orElse("")),
                        named(
                                "show-devices",
                                Controls.button(Messages.of("main.showDevices"), Feather.MONITOR, page::openKeys))),
                lasting(
                        "new-device-notice",
                        Feather.ALERT_TRIANGLE,
                        notices.map(now -> now.newDevice() ? Messages.of("main.newDevice") : ""),
                        named(
                                "check-devices",
                                Controls.button(Messages.of("main.showDevices"), Feather.MONITOR, page::openKeys))),
                lasting(
                        "move-due",
                        Feather.INFO,
                        notices.map(now -> now.moveDue() ? Messages.of("main.moveDue") : ""),
                        named(
                                "begin-move",
                                Controls.button(Messages.of("settings.enrol"), Feather.PLUS, page::enrolAgain))));
    }

    private static HBox lasting(String id, Feather icon, ObservableValue<String> words, Button action) {
        StringProperty text = new SimpleStringProperty();
        text.bind(words);
        HBox notice = named(id, styled(Controls.notice("doubtful", icon, text), "flush", "slim"));
        notice.getChildren().addAll(Controls.spacer(), styled(action, Styles.SMALL));
        return notice;
    }

    Region root() {
        return root;
    }
}

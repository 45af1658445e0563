package org.pairmail.mailclient.ui;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.PauseTransition;
import javafx.animation.Timeline;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;
import org.pairmail.mailclient.service.Attachment;
import org.pairmail.mailclient.service.Box;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.SendReport;
import org.pairmail.mailclient.service.ShownMail;
import org.pairmail.mailclient.service.Summary;

/** The state of the folder list and the reader. It is used on the UI thread alone. */
final class MailModel {
    private static final int PAGE_SIZE = 50;

    final MailService service;
    final ObjectProperty<Box> box = new SimpleObjectProperty<>(Box.INBOX);
    final ObservableList<Summary> rows = FXCollections.observableArrayList();
    final BooleanProperty hasOlder = new SimpleBooleanProperty();
    final BooleanProperty loading = new SimpleBooleanProperty();
    final ObjectProperty<ReaderState> reader = new SimpleObjectProperty<>(new ReaderState.Empty());

    /** It goes away when the server answers again. */
    final StringProperty connectionProblem = new SimpleStringProperty("");

    /** It stays until it is dismissed. */
    final StringProperty problem = new SimpleStringProperty("");

    final StringProperty confirmation = new SimpleStringProperty("");

    private final PauseTransition confirmationTimer = new PauseTransition(javafx.util.Duration.seconds(6));
    private int limit = PAGE_SIZE;
    private long latestListing;
    private boolean listing;
    private @Nullable Summary selected;

    sealed interface ReaderState {
        record Empty() implements ReaderState {}

        record Loading() implements ReaderState {}

        record Failed(String problem) implements ReaderState {}

        record Showing(OpenMail open) implements ReaderState {}
    }

    MailModel(MailService service) {
        this.service = service;
        confirmationTimer.setOnFinished(event -> confirmation.set(""));
        box.addListener((property, before, now) -> {
            selected = null;
            reader.set(new ReaderState.Empty());
            rows.clear();
            hasOlder.set(false);
            limit = PAGE_SIZE;
            refresh();
        });
    }

    /** Returns what stops it. */
    Runnable poll(Duration interval) {
        Timeline timer = new Timeline(new KeyFrame(javafx.util.Duration.millis((double) interval.toMillis()), event -> {
            if (!listing) {
                list();
            }
        }));
        timer.setCycleCount(Animation.INDEFINITE);
        timer.play();
        refresh();
        return timer::stop;
    }

    void refresh() {
        loading.set(true);
        list();
    }

    void showOlder() {
        limit += PAGE_SIZE;
        refresh();
    }

    private void list() {
        long request = ++latestListing;
        Box listed = box.get();
        int count = limit;
        listing = true;
        Background.run(
                () -> service.list(listed, count),
                page -> finishListing(request, "", () -> show(page)),
                failure -> finishListing(request, failure, () -> {}));
    }

    private void finishListing(long request, String failure, Runnable update) {
        if (request == latestListing) {
            listing = false;
            loading.set(false);
            connectionProblem.set(failure);
            update.run();
        }
    }

    private void show(MailService.Page page) {
        hasOlder.set(page.hasOlder());
        if (!rows.equals(page.rows())) {
            rows.setAll(page.rows());
        }
        Background.run(
                service.keyring()::renew,
                problems ->
                        problems.forEach(failure -> problem.set(Words.sentence(String.valueOf(failure.getMessage())))),
                problem::set);
    }

    boolean isSelected(Summary row) {
        return selected != null && selected.id().equals(row.id());
    }

    void select(Summary row) {
        if (!isSelected(row)) {
            selected = row;
            reopen();
        }
    }

    void reopen() {
        Summary row = requireNonNull(selected);
        load(row, () -> service.read(row.id()));
    }

    void showOuter(OpenMail sealed) {
        load(sealed.summary(), sealed.mail()::outer);
    }

    private void load(Summary row, Callable<ShownMail> mail) {
        reader.set(new ReaderState.Loading());
        Background.run(
                () -> OpenMail.of(row, mail.call()),
                open -> {
                    if (isSelected(row)) {
                        reader.set(new ReaderState.Showing(open));
                        list();
                    }
                },
                failure -> {
                    if (isSelected(row)) {
                        reader.set(new ReaderState.Failed(failure));
                    }
                });
    }

    void save(Attachment attachment, Path file) {
        Background.run(
                () -> {
                    attachment.saveAs(file);
                    return file;
                },
                saved -> confirm(Words.of("main.saved", saved)),
                problem::set);
    }

    void sent(SendReport report) {
        report.sentCopyProblem()
                .ifPresentOrElse(trouble -> problem.set(Words.sentence(trouble)), () -> confirm(Words.of("main.sent")));
        refresh();
    }

    private void confirm(String text) {
        confirmation.set(text);
        confirmationTimer.playFromStart();
    }
}

package org.pairmail.desktop.controls;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.concurrent.Task;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.engine.mail.Progress;

/** Long work that shows how far it has come, and that can be cancelled. */
public final class ProgressTask {
    public final BooleanProperty running = new SimpleBooleanProperty();

    private final StringProperty label = new SimpleStringProperty("");
    private final DoubleProperty share = new SimpleDoubleProperty();
    private final BackgroundExecutor background;
    private final List<Piece<?>> pieces = new ArrayList<>();

    private boolean abandoned;

    public interface Work<T> {
        T run(Progress progress) throws IOException;
    }

    public ProgressTask(BackgroundExecutor background) {
        this.background = background;
    }

    /** It stops at its next report. {@link Task#cancel} would drop the result of work that ends all the same, such as a sent mail. */
    private static final class Piece<T> extends Task<T> {
        private final Work<T> work;
        private volatile boolean stopping;

        Piece(Work<T> work) {
            this.work = work;
        }

        @Override
        protected T call() throws IOException {
            return work.run((count, total) -> {
                if (stopping) {
                    throw Progress.cancelled();
                }
                updateProgress(total == 0 ? -1 : count, total);
            });
        }
    }

    public <T> void run(String what, Work<T> work, Consumer<T> done, Consumer<String> failed) {
        Piece<T> piece = new Piece<>(work);
        pieces.add(piece);
        label.set(what);
        share.bind(piece.progressProperty());
        running.set(true);
        background.start(
                piece,
                result -> end(piece, () -> done.accept(result)),
                problem -> end(piece, () -> failed.accept(problem)));
    }

    private void end(Piece<?> piece, Runnable tell) {
        pieces.remove(piece);
        running.set(!pieces.isEmpty());
        if (!abandoned) {
            tell.run();
        }
    }

    /** Also what ends all the same is then not shown. */
    public void abandon() {
        abandoned = true;
        cancel();
    }

    public void cancel() {
        pieces.forEach(piece -> piece.stopping = true);
    }

    /** It is there only while work runs, and not for work that ends at once. */
    public HBox view() {
        Label text = new Label();
        text.textProperty().bind(label);
        ProgressBar bar = styled(new ProgressBar(), Styles.SMALL);
        bar.progressProperty().bind(Bindings.when(running).then(share).otherwise(0));
        // JavaFX stops the bar's animation only in a layout, which a hidden bar never gets. It would keep the idle app
        // awake.
        bar.indeterminateProperty()
                .addListener((property, before, now) -> Platform.runLater(() -> {
                    bar.requestLayout();
                    bar.layout();
                }));
        bar.accessibleTextProperty().bind(label);
        HBox view = new HBox(
                10,
                text,
                bar,
                named(
                        "stop",
                        styled(
                                Controls.button(Messages.of("cancel"), Feather.X, this::cancel),
                                Styles.SMALL,
                                Styles.FLAT)));
        view.setAlignment(Pos.CENTER_LEFT);
        BooleanProperty shown = new SimpleBooleanProperty();
        PauseTransition delay = new PauseTransition(javafx.util.Duration.millis(300));
        delay.setOnFinished(event -> shown.set(running.get()));
        running.addListener((property, before, now) -> {
            shown.set(false);
            delay.playFromStart();
        });
        Controls.showWhen(view, shown);
        return view;
    }
}

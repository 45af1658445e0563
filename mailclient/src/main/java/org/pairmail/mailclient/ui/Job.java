package org.pairmail.mailclient.ui;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import java.util.function.Consumer;
import javafx.beans.property.DoubleProperty;
import org.kordamp.ikonli.feather.Feather;
import javafx.scene.layout.HBox;
import java.io.IOException;
import javafx.scene.control.Label;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.geometry.Pos;
import org.pairmail.mailclient.mail.Progress;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import atlantafx.base.theme.Styles;
import static org.pairmail.mailclient.ui.Controls.named;
import static org.pairmail.mailclient.ui.Controls.styled;
import javafx.scene.control.ProgressBar;
/** Long work that shows how far it has come, and that can be cancelled. One piece runs at a time. */
final class Job {
    final BooleanProperty running = new SimpleBooleanProperty();

    private final StringProperty label = new SimpleStringProperty("");
    private final DoubleProperty share = new SimpleDoubleProperty();
    private final Background background;
    private AtomicBoolean cancelled = new AtomicBoolean();

    interface Work<T> {
        T run(Progress progress) throws IOException;
    }

    Job(Background background) {
        this.background = background;
    }

    /** It cancels the piece before it, if that still runs. */
    <T> void run(String what, Work<T> work, Consumer<T> done, Consumer<String> failed) {
        cancel();
        AtomicBoolean stop = new AtomicBoolean();
        AtomicLong shownPercent = new AtomicLong(-1);
        cancelled = stop;
        label.set(what);
        share.set(ProgressBar.INDETERMINATE_PROGRESS);
        running.set(true);
        Progress progress = (count, total) -> {
            if (stop.get()) {
                throw Progress.cancelled();
            }
            long percent = total == 0 ? -1 : 100 * count / total;
            if (shownPercent.getAndSet(percent) != percent) {
                Platform.runLater(() -> share.set(percent / 100.0));
            }
        };
        background.run(() -> work.run(progress), result -> end(stop, () -> done.accept(result)), problem -> end(stop, () -> failed.accept(problem)));
    }

    private void end(AtomicBoolean piece, Runnable tell) {
        if (piece.equals(cancelled)) {
            running.set(false);
        }
        tell.run();
    }

    void cancel() {
        cancelled.set(true);
    }

    /** It is there only while work runs, and not for work that ends at once. */
    HBox view() {
        Label text = new Label();
        text.textProperty().bind(label);
        ProgressBar bar = styled(new ProgressBar(), Styles.SMALL);
        bar.progressProperty().bind(Bindings.when(running).then(share).otherwise(0));
        bar.accessibleTextProperty().bind(label);
        HBox view = new HBox(10, text, bar, named("stop", styled(Controls.button(Words.of("cancel"), Feather.X, this::cancel), Styles.SMALL, Styles.FLAT)));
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

package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;
import static org.pairmail.mailclient.ui.Controls.styled;

import atlantafx.base.theme.Styles;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** A card of fields whose one action runs in the background. A failure leaves all that was typed in place. */
final class FormPage {
    private final VBox fields = new VBox(12);
    private final HBox buttons = new HBox(10);
    private final BooleanProperty busy = new SimpleBooleanProperty();
    private final StringProperty error = new SimpleStringProperty("");
    private final ScrollPane root;

    FormPage(String title, String intro) {
        fields.disableProperty().bind(busy);
        buttons.setAlignment(Pos.CENTER_RIGHT);
        buttons.getChildren().add(Controls.spinner(busy));
        VBox card = styled(
                new VBox(
                        styled(new Label(title), Styles.TITLE_2),
                        styled(Controls.paragraph(intro), Styles.TEXT_MUTED),
                        fields,
                        named("error", Controls.notice("bad", Feather.ALERT_CIRCLE, error)),
                        buttons),
                "form-card");
        card.setMaxHeight(Region.USE_PREF_SIZE);
        StackPane page = styled(new StackPane(card), "form-page");
        page.setPadding(new Insets(16));
        page.setMinHeight(Region.USE_PREF_SIZE);
        root = styled(new ScrollPane(page), "form-scroll");
        root.setFitToWidth(true);
        root.setFitToHeight(true);
    }

    static VBox labelled(String text, Node control) {
        Label label = styled(new Label(text), "field-label");
        label.setLabelFor(control);
        return new VBox(5, label, control);
    }

    void add(Node... rows) {
        if (fields.getChildren().isEmpty() && rows[0] instanceof VBox first) {
            Platform.runLater(() -> first.getChildren().get(1).requestFocus());
        }
        fields.getChildren().addAll(rows);
    }

    void addCancel(Runnable action) {
        Button cancel = new Button(Words.of("cancel"));
        cancel.setCancelButton(true);
        cancel.disableProperty().bind(busy);
        cancel.setOnAction(event -> action.run());
        buttons.getChildren().add(cancel);
    }

    /** {@code prepare} reads the fields on the UI thread, and returns the slow work. */
    <T> void addSubmit(String text, Supplier<Callable<T>> prepare, Consumer<T> done) {
        Button submit = named("submit", new Button(text));
        submit.setDefaultButton(true);
        submit.disableProperty().bind(busy);
        submit.setOnAction(event -> run(prepare.get(), done));
        buttons.getChildren().add(submit);
    }

    <T> void run(Callable<T> work, Consumer<T> done) {
        Node focused = root.getScene().getFocusOwner();
        error.set("");
        busy.set(true);
        Background.run(
                work,
                result -> {
                    busy.set(false);
                    done.accept(result);
                },
                problem -> {
                    busy.set(false);
                    error.set(problem);
                    if (focused != null) {
                        focused.requestFocus();
                    }
                });
    }

    Parent root() {
        return root;
    }
}

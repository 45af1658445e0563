package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;
import static org.pairmail.mailclient.ui.Controls.styled;

import atlantafx.base.theme.Styles;
import java.util.Optional;
import javafx.application.Platform;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.stage.Window;

/** Modal questions. Enter and Escape both give the safe answer to a risky one. */
final class Questions {
    private Questions() {}

    /** {@code key} begins the names of the wording: question, detail and yes. */
    static boolean confirm(Window owner, String key, boolean risky, Object... values) {
        ButtonType yes = new ButtonType(
                Words.of(key + ".yes"), risky ? ButtonBar.ButtonData.OTHER : ButtonBar.ButtonData.OK_DONE);
        Dialog<ButtonType> question = dialog(
                owner, Words.of(key + ".question", values), Controls.paragraph(Words.of(key + ".detail", values)), yes);
        if (risky) {
            styled(question.getDialogPane().lookupButton(yes), Styles.DANGER);
            Platform.runLater(question.getDialogPane()
                    .lookupButton(question.getDialogPane().getButtonTypes().get(1))::requestFocus);
        }
        return question.showAndWait().equals(Optional.of(yes));
    }

    /** Returns whether the user has gone on. The fields are the caller's to read. */
    static boolean ask(Window owner, String key, VBox... labelledFields) {
        ButtonType yes = new ButtonType(Words.of(key + ".yes"), ButtonBar.ButtonData.OK_DONE);
        VBox content = new VBox(12, Controls.paragraph(Words.of(key + ".detail")));
        content.getChildren().addAll(labelledFields);
        Platform.runLater(labelledFields[0].getChildren().get(1)::requestFocus);
        return dialog(owner, Words.of(key + ".question"), content, yes)
                .showAndWait()
                .equals(Optional.of(yes));
    }

    private static Dialog<ButtonType> dialog(Window owner, String question, Region content, ButtonType yes) {
        Dialog<ButtonType> dialog = new Dialog<>();
        dialog.initOwner(owner);
        dialog.setTitle(Words.of("app.name"));
        dialog.setHeaderText(question);
        ButtonType no = new ButtonType(Words.of("cancel"), ButtonBar.ButtonData.CANCEL_CLOSE);
        dialog.getDialogPane().getButtonTypes().addAll(yes, no);
        named("yes", dialog.getDialogPane().lookupButton(yes));
        named("no", dialog.getDialogPane().lookupButton(no));
        content.setPrefWidth(480);
        dialog.getDialogPane().setContent(content);
        return dialog;
    }
}

package org.pairmail.desktop.compose;

import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Side;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.engine.people.Completions;

/** A field of addresses that offers known people and groups for the one being typed. Enter or Tab takes the first. */
final class RecipientField extends TextField {
    private static final int MAX_OFFERS = 6;

    private final ObservableValue<Completions> completions;
    private final ContextMenu offers = new ContextMenu();
    private boolean browsing;

    RecipientField(ObservableValue<Completions> completions) {
        this.completions = completions;
        textProperty().addListener((property, before, now) -> offer());
        focusedProperty().addListener((property, before, now) -> offers.hide());
        // An open menu gets the keys first.
        offers.getScene().addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            browsing |= key.getCode() == KeyCode.DOWN || key.getCode() == KeyCode.UP;
            if (key.getCode() == KeyCode.TAB || (key.getCode() == KeyCode.ENTER && !browsing)) {
                key.consume();
                offers.getItems().get(0).fire();
            } else if (key.getCode() == KeyCode.SPACE) {
                key.consume();
            }
        });
    }

    private int startOfLastEntry() {
        return Math.max(getText().lastIndexOf(','), getText().lastIndexOf(';')) + 1;
    }

    private void offer() {
        List<MenuItem> matches =
                completions.getValue().matching(getText().substring(startOfLastEntry()), MAX_OFFERS).stream()
                        .map(this::itemFor)
                        .toList();

        browsing = false;
        if (matches.isEmpty() || getScene() == null || !equals(getScene().getFocusOwner())) {
            offers.hide();
        } else {
            offers.getItems().setAll(matches);
            if (!offers.isShowing()) {
                offers.show(this, Side.BOTTOM, 0, 0);
            }
        }
    }

    private MenuItem itemFor(Completions.Offer offer) {
        MenuItem item = offer.kind() == Completions.Kind.PERSON
                ? new MenuItem(offer.label(), new FontIcon(Feather.USER))
                : new MenuItem(
                        Messages.of(
                                "offer." + offer.kind(),
                                Controls.shortened(offer.label(), 60),
                                offer.people().size()),
                        new FontIcon(Feather.USERS));
        item.setMnemonicParsing(false);
        item.setOnAction(event -> {
            setText((getText().substring(0, startOfLastEntry()) + " " + offer.text() + ", ").stripLeading());
            end();
        });
        return item;
    }

    /** A text field drops pasted line breaks, which would run a spreadsheet's column of addresses together. */
    @Override
    public void paste() {
        String pasted = Clipboard.getSystemClipboard().getString();
        if (pasted != null) {
            replaceSelection(pasted.strip().replaceAll("\\R+", "; ").replace('\t', ' '));
        }
    }
}

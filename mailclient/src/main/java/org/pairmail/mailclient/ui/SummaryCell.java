package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.styled;

import atlantafx.base.theme.Styles;
import javafx.css.PseudoClass;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.javafx.FontIcon;
import org.pairmail.mailclient.service.Box;
import org.pairmail.mailclient.service.Summary;

/** A row of the mail list. */
final class SummaryCell extends ListCell<Summary> {
    private static final PseudoClass UNREAD = PseudoClass.getPseudoClass("unread");
    private static final int MAX_LENGTH = 200;

    SummaryCell() {
        // With no width of its own a cell takes the list's, and long text is cut instead of scrolled.
        setPrefWidth(0);
    }

    @Override
    protected void updateItem(@Nullable Summary row, boolean empty) {
        super.updateItem(row, empty);
        if (empty || row == null) {
            setGraphic(null);
            setAccessibleText(null);
            return;
        }
        String people = Controls.shortened(row.correspondent(), MAX_LENGTH);
        Label who = new Label(row.id().box() == Box.SENT ? Words.of("mail.to", people) : people);
        Label subject = styled(
                new Label(
                        row.subject().isEmpty()
                                ? Words.of("mail.noSubject")
                                : Controls.shortened(row.subject(), MAX_LENGTH)),
                Styles.TEXT_MUTED);
        Label time = styled(new Label(Words.when(row.arrival())), "time");
        time.setMinWidth(Region.USE_PREF_SIZE);
        StatusLook look = StatusLook.of(row.level());
        VBox lines = styled(
                new VBox(3, line(who, time), line(subject, styled(new FontIcon(look.icon()), look.tone()))), "summary");
        lines.setAlignment(Pos.CENTER_LEFT);
        lines.pseudoClassStateChanged(UNREAD, row.unread());
        setGraphic(lines);
        setAccessibleText(String.join(
                ", ",
                Words.of("status." + row.level()),
                row.unread() ? Words.of("mail.unread") : "",
                who.getText(),
                subject.getText(),
                time.getText()));
    }

    private static HBox line(Label text, Node atEnd) {
        HBox line = new HBox(4, text, Controls.spacer(), atEnd);
        line.setAlignment(Pos.CENTER_LEFT);
        return line;
    }
}

package org.pairmail.desktop.list;

import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.OverrunStyle;
import javafx.scene.input.ClipboardContent;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.StatusStyle;
import org.pairmail.desktop.model.ListRow;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.people.PersonLine;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.engine.store.ListedMail;

/** A row of the mail list. */
final class SummaryCell extends ListCell<ListRow> {
    static final double HEIGHT = 60;

    private static final PseudoClass UNREAD = PseudoClass.getPseudoClass("unread");
    private static final PseudoClass IN_THREAD = PseudoClass.getPseudoClass("in-thread");
    private static final int MAX_LENGTH = 200;
    private static final int ROWS_AHEAD = 10;

    private final MailModel model;
    private Optional<Content> drawn = Optional.empty();

    /** A mail of today shows its time, and any other its date. */
    private record Content(ListRow row, KnownPeople known, LocalDate today) {}

    SummaryCell(MailModel model) {
        this.model = model;
        // With no width of its own a cell takes the list's, and long text is cut instead of scrolled.
        setPrefWidth(0);
        model.people.addListener((property, before, now) -> updateItem(getItem(), isEmpty()));
        setOnDragDetected(event -> {
            if (!isEmpty()) {
                // Other programs can see what is dragged, so it says nothing.
                ClipboardContent nothing = new ClipboardContent();
                nothing.putString(Messages.of("app.name"));
                startDragAndDrop(TransferMode.MOVE).setContent(nothing);
            }
        });
    }

    @Override
    protected void updateItem(@Nullable ListRow row, boolean empty) {
        super.updateItem(row, empty);
        if (empty || row == null) {
            drawn = Optional.empty();
            setGraphic(null);
            setAccessibleText(null);
            return;
        }
        if (getIndex() >= getListView().getItems().size() - ROWS_AHEAD) {
            model.showOlder();
        }
        // A list updates each cell several times for one change, and styling new nodes is slow.
        Optional<Content> content =
                Optional.of(new Content(row, model.people.get(), LocalDate.now(ZoneId.systemDefault())));
        if (!content.equals(drawn)) {
            drawn = content;
            draw(row, model.people.get());
        }
    }

    private void draw(ListRow row, KnownPeople known) {
        ListedMail mail = row.mail();
        boolean unread = row.covered().stream().anyMatch(each -> !each.has(Flag.SEEN));
        PersonLine who = mail.stored()
                .filter(unused -> !row.outgoing())
                .map(stored -> PersonLine.from(stored, known))
                .orElseGet(() -> PersonLine.to(mail.to(), known));

        String subject = Controls.shortened(Messages.subjectOf(mail), MAX_LENGTH);
        Label time = styled(new Label(Messages.when(mail.arrival())), "time");

        time.setMinWidth(Region.USE_PREF_SIZE);
        VBox lines = styled(
                new VBox(
                        3,
                        line(who.view(), List.of(time)),
                        line(styled(new Label(subject), Styles.TEXT_MUTED), marks(row))),
                "summary");
        lines.setAlignment(Pos.CENTER_LEFT);
        lines.pseudoClassStateChanged(UNREAD, unread);
        lines.pseudoClassStateChanged(IN_THREAD, !row.isFirst());
        setGraphic(lines);
        setAccessibleText(Stream.of(
                        mail.level()
                                .map(level -> Messages.of("status." + level))
                                .orElse(""),
                        unread ? Messages.of("mail.unread") : "",
                        mail.has(Flag.FLAGGED) ? Messages.of("mail.flagged") : "",
                        who.spoken(),
                        subject,
                        TagChips.namesIn(row),
                        row.where(),
                        time.getText(),
                        row.thread().size() > 1 && row.isFirst()
                                ? Messages.of("mail.thread", row.thread().size())
                                : "")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", ")));
    }

    private List<Node> marks(ListRow row) {
        List<Node> marks = new ArrayList<>();
        if (!row.where().isEmpty()) {
            Label where = styled(new Label(row.where()), "where");
            where.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            marks.add(where);
        }
        marks.addAll(TagChips.of(row));
        if (row.thread().size() > 1 && row.isFirst()) {
            Label count = styled(
                    new Label(
                            Messages.of("main.count", row.thread().size()),
                            new FontIcon(row.open() ? Feather.CHEVRON_DOWN : Feather.CHEVRON_RIGHT)),
                    "thread-count");
            count.setMinWidth(Region.USE_PREF_SIZE);
            count.addEventFilter(MouseEvent.MOUSE_PRESSED, click -> {
                model.setOpen(row, !row.open());
                click.consume();
            });
            marks.add(count);
        }
        if (row.mail().has(Flag.ANSWERED)) {
            marks.add(styled(new FontIcon(Feather.CORNER_UP_LEFT), "plain"));
        }
        if (row.covered().stream().anyMatch(ListedMail::hasAttachments)) {
            marks.add(styled(new FontIcon(Feather.PAPERCLIP), "plain"));
        }
        if (row.covered().stream().anyMatch(each -> each.has(Flag.FLAGGED))) {
            marks.add(styled(new FontIcon(Feather.FLAG), "bad"));
        }
        row.mail()
                .level()
                .map(StatusStyle::of)
                .ifPresent(look -> marks.add(styled(new FontIcon(look.icon()), look.tone())));
        return marks;
    }

    private static HBox line(Node text, List<Node> atEnd) {
        HBox line = new HBox(5, text, Controls.spacer());
        line.getChildren().addAll(atEnd);
        line.setAlignment(Pos.CENTER_LEFT);
        return line;
    }
}

package org.pairmail.desktop.reader;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.scene.control.Button;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.pairmail.desktop.actions.FilingActions;
import org.pairmail.desktop.actions.MailActions;
import org.pairmail.desktop.controls.Action;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.StatusStyle;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.people.MailPeople;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.SafeHtml;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.engine.unsubscribing.Unsubscription;

/** One mail. Its status stands above all that the sender wrote, where no mail can draw. */
final class MailPage {

    private final MailSummary summary;
    private final DisplayedMail open;
    private final ReaderView reader;
    private final MailModel model;
    private final FilingActions filing;
    private final MailActions actions;

    MailPage(
            MailSummary summary,
            DisplayedMail open,
            ReaderView reader,
            MailModel model,
            FilingActions filing,
            MailActions actions) {
        this.summary = summary;
        this.open = open;
        this.reader = reader;
        this.model = model;
        this.filing = filing;
        this.actions = actions;
    }

    VBox with(Region body) {

        Map<String, String> rows = new LinkedHashMap<>(open.people());
        MailPeople people = new MailPeople(open.mail(), model.people.get());
        rows.replaceAll(
                (header, typed) -> actions.isDraft(summary) && !header.equals("From") ? typed : people.line(header));
        rows.put(actions.isDraft(summary) ? "saved" : "arrived", Messages.dateAndTime(summary.arrival()));
        VBox page = styled(new VBox(toolbar(), status(open.mail())), "reader");
        if (open.mail().outerFromDiffers()) {
            page.getChildren()
                    .add(Controls.notice(
                            "doubtful", Feather.SHUFFLE, new SimpleStringProperty(Messages.of("reader.passedOn"))));
        }
        people.warning(summary.arrival())
                .filter(unused ->
                        model.folderOf(summary).filter(MailFolder::isOutgoing).isEmpty())
                .ifPresent(page.getChildren()::add);
        page.getChildren().addAll(subject(open.subject()), headers(rows));
        FlowPane choices = choices();
        if (!choices.getChildren().isEmpty()) {
            page.getChildren().add(choices);
        }
        eventCard(open, actions).ifPresent(card -> {
            open.event()
                    .ifPresent(status -> card.show(status, (answer, ended) -> reader.answer(summary, answer, ended)));
            page.getChildren().add(card.root());
        });
        page.getChildren().add(body);
        if (!open.attachments().isEmpty()) {
            page.getChildren().add(reader.attachments.bar(open));
        }
        return page;
    }

    private HBox toolbar() {
        HBox bar = styled(new HBox(), "reader-bar");
        List<Button> worded = new ArrayList<>();
        List<Action> main = open.mail().failure().isPresent()
                ? List.of()
                : actions.isDraft(summary)
                        ? List.of(actions.edit)
                        : open.mail().protection().level() == Protection.Level.ANONYMOUS
                                ? List.of(actions.forward)
                                : List.of(actions.reply, actions.replyAll, actions.forward);
        for (Action action : main) {
            Button button = styled(action.button(true), Styles.SMALL);
            button.setAccessibleText(action.label());
            worded.add(button);
            bar.getChildren().add(button);
        }
        bar.getChildren().add(Controls.spacer());
        Stream.of(filing.archive, filing.move, filing.delete, filing.flag, reader.print, actions.source)
                .forEach(action -> bar.getChildren().add(styled(action.button(false), Styles.SMALL)));
        bar.setMinWidth(0);
        // Measured, since the words' length differs by language.
        bar.widthProperty().addListener((property, before, width) -> {
            worded.forEach(button -> button.setContentDisplay(ContentDisplay.LEFT));
            if (bar.prefWidth(-1) > width.doubleValue()) {
                worded.forEach(button -> button.setContentDisplay(ContentDisplay.GRAPHIC_ONLY));
            }
        });
        return bar;
    }

    static HBox status(ShownMail mail) {
        Protection.Level level = mail.protection().level();
        return status(StatusStyle.of(level), Messages.of("status." + level), Messages.protectionOf(mail));
    }

    static HBox status(StatusStyle look, String headline, String detail) {
        VBox words = new VBox(
                1,
                named("status", styled(Controls.paragraph(headline), "headline")),
                named("status-detail", Controls.paragraph(detail)));
        return styled(new HBox(new FontIcon(look.icon()), words), "notice", look.tone());
    }

    static Label subject(String text) {
        Label subject = named(
                "mail-subject", styled(new Label(text.isEmpty() ? Messages.of("mail.noSubject") : text), "subject"));
        subject.setWrapText(true);
        return subject;
    }

    static GridPane headers(Map<String, String> rows) {
        GridPane grid = new GridPane();
        grid.setHgap(12);
        grid.setVgap(3);
        rows.forEach((header, value) -> {
            Label name = styled(new Label(Messages.of("reader." + header)), Styles.TEXT_MUTED);
            name.setMinWidth(Region.USE_PREF_SIZE);
            Label shown = named("header-" + header, new Label(value));
            // A long name must not push the address out of sight.
            shown.setTextOverrun(
                    header.equals("From") || header.equals("organiser")
                            ? OverrunStyle.LEADING_ELLIPSIS
                            : OverrunStyle.ELLIPSIS);
            Tooltip whole = new Tooltip(value);
            whole.setWrapText(true);
            whole.setMaxWidth(600);
            shown.setTooltip(whole);
            name.setLabelFor(shown);
            grid.addRow(grid.getRowCount(), name, shown);
        });
        return grid;
    }

    /** Other ways to see this mail. */
    private FlowPane choices() {
        ShownMail mail = open.mail();
        FlowPane links = new FlowPane(18, 2);
        if (mail.failure().isPresent()) {
            links.getChildren()
                    .add(named("retry", Controls.link(Messages.of("reader.retry"), () -> reader.read(summary))));
        }
        if (mail.isSealed() && (mail.failure().isPresent() || mail.outerFromDiffers() || mail.hasTextOutside())) {
            links.getChildren()
                    .add(named(
                            "outer",
                            Controls.link(
                                    Messages.of("reader.outer"),
                                    () -> reader.show(
                                            summary,
                                            progress -> DisplayedMail.of(
                                                    summary,
                                                    ShownMail.unprotected(
                                                            model.service.reading.source(summary.id(), progress)))))));
        }
        reader.senders
                .domainToLookUp(mail)
                .ifPresent(domain -> links.getChildren()
                        .add(named(
                                "find-realm",
                                Controls.link(
                                        Messages.of("reader.findRealm", Controls.shortened(domain, 60)),
                                        () -> reader.senders.lookUp(domain, () -> reader.readAgain(summary))))));
        if (SafeHtml.isPossibleFor(mail)) {
            links.getChildren()
                    .add(named(
                            "view",
                            Controls.link(
                                    Messages.of(open.html().isPresent() ? "reader.asText" : "reader.asHtml"),
                                    () -> reader.show(
                                            summary,
                                            progress -> open.shown(open.html().isEmpty(), false)))));
        }
        if (open.html().filter(SafeHtml::hasRemote).isPresent() && !open.remoteImages()) {
            links.getChildren()
                    .add(named(
                            "remote",
                            Controls.link(
                                    Messages.of("reader.remote"),
                                    () -> reader.show(summary, progress -> open.shown(true, true)))));
        }
        Unsubscription.of(mail.content().headers())
                .ifPresent(way -> links.getChildren()
                        .add(named(
                                "unsubscribe",
                                Controls.link(
                                        Messages.of("reader.unsubscribe"),
                                        () -> reader.unsubscribing.run(way, summary, mail)))));
        return links;
    }

    static Optional<EventCard> eventCard(DisplayedMail open, MailActions actions) {
        return open.mail()
                .content()
                .calendar()
                .map(calendar -> new EventCard(
                        calendar,
                        open.mail().content().headers().soleAuthor(),
                        () -> actions.save(open.calendarFile().orElseThrow())));
    }
}

package org.pairmail.desktop.reader;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.desktop.actions.FilingActions;
import org.pairmail.desktop.actions.MailActions;
import org.pairmail.desktop.controls.Action;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.ProgressTask;
import org.pairmail.desktop.model.ListRow;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.mail.content.CalendarEvent;
import org.pairmail.engine.store.ListedMail;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.engine.store.OutgoingSummary;

/** The pane beside the list. It shows what is selected, and lets go of a mail as soon as that is not. */
public final class ReaderView {
    public final Action print;

    final AttachmentViewer attachments;
    final UnsubscribeAction unsubscribing;
    final SenderLookup senders;

    private final MailModel model;
    private final FilingActions filing;
    private final MailActions actions;
    private final StackPane root = named("reader", new StackPane());
    private final ScrollPane frame = new ScrollPane(root) {
        /** A click beside the text leaves the arrow keys with the list. */
        @Override
        public void requestFocus() {}
    };
    private final ProgressTask opening = new ProgressTask(BackgroundExecutor.ANY_ORDER);
    private final HBox progress = opening.view();
    private final BodyView bodies;
    private final ReaderJobs jobs;
    private final ObjectProperty<Optional<Runnable>> printing = new SimpleObjectProperty<>(Optional.empty());
    private final PrintAction printer;
    private Optional<ListedMail> shown = Optional.empty();
    private long request;

    public ReaderView(MailModel model, FilingActions filing, MailActions actions) {
        this.model = model;
        this.filing = filing;
        this.actions = actions;
        bodies = new BodyView(actions::follow);
        jobs = new ReaderJobs(model.notices);
        attachments = new AttachmentViewer(root, model, actions, jobs);
        unsubscribing = new UnsubscribeAction(model, jobs);
        senders = new SenderLookup(model, jobs);
        printer = new PrintAction(model, jobs);
        // Not while a preview covers the mail, since it is not that which would be printed.
        print = new Action(
                "print",
                Feather.PRINTER,
                "Shortcut+P",
                Bindings.createBooleanBinding(
                        () -> printing.get().isPresent() && root.getChildren().size() == 1,
                        printing,
                        root.getChildren()),
                () -> printing.get().ifPresent(Runnable::run));
        // In a low window, a page with an event or with warnings scrolls as a whole.
        frame.setFitToWidth(true);
        frame.setFitToHeight(true);
        frame.setMinSize(350, 0);
        root.setMinWidth(0);
        progress.setAlignment(Pos.CENTER);
        model.selection.addListener((property, before, now) -> select(now));
        model.outbox.addListener((property, before, now) -> {
            if (shown.filter(OutgoingSummary.class::isInstance).isPresent()) {
                select(model.selection.get());
            }
        });
        select(List.of());
    }

    private void select(List<ListRow> rows) {
        if (rows.size() != 1) {
            shown = Optional.empty();
            clear();
            root.getChildren()
                    .setAll(
                            rows.isEmpty()
                                    ? Controls.placeholder(
                                            Feather.MAIL, new SimpleStringProperty(Messages.of("reader.none")))
                                    : several(rows));
            return;
        }
        ListedMail mail = rows.get(0).mail();
        if (mail instanceof OutgoingSummary local) {
            shown = Optional.of(local);
            printing.set(Optional.empty());
            load(
                    unused -> model.service.drafts.local(local.outgoingId()),
                    outgoing -> OutgoingMailPage.of(outgoing, filing, actions, bodies));
        } else if (mail instanceof MailSummary stored
                && !shown.map(ListedMail::key).equals(Optional.of(stored.key()))) {
            read(stored);
        }
    }

    private void clear() {
        request++;
        opening.cancel();
        bodies.clear();
        frame.setVvalue(0);
        printing.set(Optional.empty());
        root.getChildren().setAll(progress);
    }

    void read(MailSummary summary) {
        shown = Optional.of(summary);
        clear();
        load(watched -> opened(summary, watched), open -> {
            if (!summary.has(Flag.SEEN)
                    || !summary.level()
                            .equals(Optional.of(open.mail().protection().level()))) {
                model.changed();
            }
            return page(summary, open);
        });
    }

    /** Unless another mail has been selected meanwhile. */
    void readAgain(MailSummary summary) {
        if (shown.map(ListedMail::key).equals(Optional.of(summary.key()))) {
            read(summary);
        }
    }

    private DisplayedMail opened(MailSummary summary, Progress watched) throws IOException {
        ShownMail mail = model.service.reading.read(summary.id(), watched);
        return DisplayedMail.of(summary, mail).with(model.service.invitations.statusOf(summary.id(), mail));
    }

    void answer(MailSummary summary, CalendarEvent.Answer answer, Runnable ended) {
        String word = Messages.of("event.given." + answer);
        jobs.run(
                "job.sending",
                watched -> model.service.invitations.answer(summary.id(), answer, word, watched),
                report -> {
                    ended.run();
                    model.notices.tell(report);
                    model.connections.refresh();
                    if (shown.map(ListedMail::key).equals(Optional.of(summary.key()))) {
                        show(summary, watched -> opened(summary, watched));
                    }
                },
                ended);
    }

    void show(MailSummary summary, ProgressTask.Work<DisplayedMail> other) {
        load(other, open -> page(summary, open));
    }

    private Node page(MailSummary summary, DisplayedMail open) {
        printing.set(Optional.of(() -> printer.print(open, summary.arrival())));
        return new MailPage(summary, open, this, model, filing, actions).with(bodies.of(open));
    }

    private <T> void load(ProgressTask.Work<T> work, Function<T, Node> page) {
        long own = ++request;
        opening.run(
                Messages.of("job.fetching"),
                work,
                result -> {
                    if (own == request) {
                        root.getChildren().setAll(page.apply(result));
                    }
                },
                problem -> {
                    if (own == request) {
                        root.getChildren()
                                .setAll(failed(problem.isEmpty() ? Messages.of("reader.cancelled") : problem));
                    }
                });
    }

    private VBox failed(String problem) {
        return styled(
                new VBox(
                        Controls.notice("bad", Feather.ALERT_CIRCLE, new SimpleStringProperty(problem)),
                        Controls.button(Messages.of("reader.retry"), Feather.REFRESH_CW, () -> {
                            shown = Optional.empty();
                            select(model.selection.get());
                        })),
                "reader");
    }

    private VBox several(List<ListRow> rows) {
        VBox page = Controls.placeholder(
                Feather.LAYERS,
                new SimpleStringProperty(Messages.of(
                        "reader.several",
                        rows.stream().mapToInt(row -> row.covered().size()).sum())));
        FlowPane buttons = new FlowPane(8, 8);
        buttons.setAlignment(Pos.CENTER);
        Stream.of(filing.archive, filing.move, filing.tag, filing.delete, filing.toggleRead, filing.flag)
                .forEach(action -> buttons.getChildren().add(action.button(true)));
        page.getChildren().add(buttons);
        return page;
    }

    public Region root() {
        return frame;
    }
}

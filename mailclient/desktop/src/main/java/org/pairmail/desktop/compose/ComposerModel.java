package org.pairmail.desktop.compose;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.PauseTransition;
import javafx.beans.InvalidationListener;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.pairmail.core.Address;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.ProgressTask;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.engine.compose.AttachmentReminder;
import org.pairmail.engine.compose.DraftSession;
import org.pairmail.engine.mail.Attachment;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.DraftAttachment;
import org.pairmail.engine.profile.Accounts;
import org.pairmail.engine.store.OutgoingMail;
import org.pairmail.engine.store.WritingSettings;
import org.pairmail.engine.vault.NewPartners;
import org.pairmail.mime.Mailbox;

/** A mail that is being written. It is used on the UI thread alone. */
final class ComposerModel {
    private static final javafx.util.Duration SAVE_WITHIN = javafx.util.Duration.seconds(1);

    final List<Accounts.Identity> identities;
    final ObjectProperty<Accounts.Identity> from = new SimpleObjectProperty<>();
    final StringProperty to = new SimpleStringProperty();
    final StringProperty cc = new SimpleStringProperty();
    final StringProperty bcc = new SimpleStringProperty();
    final StringProperty subject = new SimpleStringProperty();
    final ComposerBody body;
    final ObjectProperty<WritingSettings> settings = new SimpleObjectProperty<>(WritingSettings.USUAL);
    final StringProperty labels = new SimpleStringProperty();
    final BooleanProperty anonymous = new SimpleBooleanProperty();
    final ObservableList<DraftAttachment> attachments = FXCollections.observableArrayList();
    final ObservableList<Attachment> offered = FXCollections.observableArrayList();

    final StringProperty problem = new SimpleStringProperty("");
    final StringProperty saved = new SimpleStringProperty("");
    final RecipientCheck recipients;

    private final BackgroundExecutor inOrder = BackgroundExecutor.inOrder();
    final ProgressTask task = new ProgressTask(inOrder);

    final MailModel mail;
    final DraftSession session;

    private final UndoableSends undoable;
    private final Draft start;
    private final Accounts.Identity firstFrom;
    private final PauseTransition saving = new PauseTransition(SAVE_WITHIN);
    private boolean finished;
    private String whyNotSaved = "";

    ComposerModel(MailModel mail, DraftSession session, UndoableSends undoable) {
        this.mail = mail;
        this.undoable = undoable;
        this.session = session;
        start = session.start();
        List<Accounts.Identity> all = new ArrayList<>(mail.service.accounts.identities());
        String author = start.from().isBlank() ? session.account() : start.from();
        firstFrom = all.stream()
                .filter(identity -> identity.author().address().equals(author))
                .findFirst()
                .orElse(new Accounts.Identity(session.account(), new Mailbox("", author)));
        if (!all.contains(firstFrom)) {
            all.add(firstFrom);
        }
        identities = all;
        from.set(firstFrom);
        to.set(start.to());
        cc.set(start.cc());
        bcc.set(start.bcc());
        subject.set(start.subject());
        body = new ComposerBody(start);
        labels.set(start.labels());
        anonymous.set(start.anonymous());
        anonymous.addListener((property, before, now) -> {
            if (now) {
                becomePlain(mail.service.anonymous.unsigned(draft()));
            }
            // A crash must not leave it as an ordinary draft, which would go to the server.
            save();
        });
        attachments.setAll(start.attachments());
        offered.setAll(session.offered());
        recipients = new RecipientCheck(mail, from, List.of(to, cc, bcc), anonymous);
        saving.setOnFinished(event -> save());
        Stream.<ObservableValue<?>>of(from, to, cc, bcc, subject, labels, anonymous, body.text, body.quote)
                .forEach(value -> value.addListener((property, before, now) -> saveSoon()));
        attachments.addListener((InvalidationListener) change -> saveSoon());
        inOrder.run(
                mail.service.drafts::settings,
                stored -> {
                    settings.set(stored);
                    body.plain.set(body.plain.get() || (stored.plainText() && !body.hasFormatting()));
                },
                problem::set);

        // What stood in the way of sending is one of these, and a failure to save is reported anew.
        Stream.of(from, to, cc, bcc, labels, anonymous, attachments)
                .forEach(value -> value.addListener((InvalidationListener) change -> problem.set("")));
    }

    boolean mayBeAnonymous() {
        return mail.service.anonymous.pinned.isPresent() || start.anonymous();
    }

    boolean takesLabels() {
        return mail.service.keyring.hasGateway() || !start.labels().isEmpty();
    }

    boolean quotesSealed() {
        return start.quotesSealed() || session.tookSealedText();
    }

    /** What was wrong with the mail may have been put right. */
    private void saveSoon() {
        saved.set("");
        problem.set(problem.get().equals(whyNotSaved) ? whyNotSaved : "");
        if (saving.getStatus() != Animation.Status.RUNNING) {
            saving.playFromStart();
        }
    }

    void becomePlain(Draft written) {
        Draft plain = written.asPlainText();
        attachments.setAll(plain.attachments());
        body.becomePlain(plain.text());
    }

    void changeSettings(UnaryOperator<WritingSettings> change) {
        inOrder.run(() -> mail.service.drafts.changeSettings(change), settings::set, problem::set);
    }

    private void save() {
        if (task.running.get()) {
            saving.playFromStart();
        } else if (!finished) {
            Draft draft = draft();
            String account = from.get().account();
            inOrder.run(
                    () -> session.save(account, draft),
                    outgoing -> {
                        saved.set(Messages.of(draft.anonymous() ? "composer.savedHere" : "composer.saved"));
                        problem.set(problem.get().equals(whyNotSaved) ? "" : problem.get());
                    },
                    failure -> {
                        whyNotSaved = Messages.of("composer.notSaved", failure);
                        problem.set(whyNotSaved);
                    });
        }
    }

    void attach(List<Path> files) {
        add(progress -> {
            List<DraftAttachment> added = new ArrayList<>();
            for (Path file : files) {
                added.add(session.attach(file, progress));
            }
            return added;
        });
    }

    void attachOffered() {
        List<Attachment> parts = List.copyOf(offered);
        offered.clear();
        add(progress -> session.attach(parts));
    }

    private void add(ProgressTask.Work<List<DraftAttachment>> files) {
        work(files, attachments::addAll);
    }

    /** For what copies files into the draft. */
    <T> void work(ProgressTask.Work<T> copying, Consumer<T> done) {
        problem.set("");
        task.run(Messages.of("job.attaching"), copying, done, problem::set);
    }

    void addPartners(List<String> outsiders) {
        NewPartners partners = recipients.newPartners();
        problem.set("");
        task.run(
                Messages.of("job.addingPartners"),
                progress -> {
                    List<Address> addresses = new ArrayList<>();
                    for (String outsider : outsiders) {
                        addresses.add(Address.parse(outsider));
                    }
                    return partners.addAmong(addresses);
                },
                added -> recipients.update(() -> {}),
                failure -> {
                    problem.set(failure);
                    recipients.update(() -> {});
                });
    }

    /** The word by which the mail speaks of an attachment that it lacks. */
    Optional<String> missingAttachment() {
        return AttachmentReminder.wordIn(
                draft(), List.of(Messages.of("forgotten.words").split(",", -1)));
    }

    /** {@code done} runs once the mail is sent or in the outbox. Until then all that was written stays. */
    void send(boolean plain, Optional<Instant> later, Runnable done) {
        int seconds = settings.get().undoSeconds();
        if (later.isPresent()) {
            schedule(
                    (account, draft) -> session.sendAt(account, draft, plain, later.orElseThrow()),
                    done,
                    outgoing -> mail.notices.tell(
                            Messages.of("main.scheduled", Messages.dateAndTime(later.orElseThrow()))));
        } else if (seconds > 0 && !anonymous.get()) {
            // The offer to undo begins a moment later, and must end before the mail leaves.
            schedule(
                    (account, draft) -> session.sendUndoably(
                            account,
                            draft,
                            plain,
                            mail.service
                                    .vault
                                    .profile
                                    .clock()
                                    .instant()
                                    .plusSeconds(seconds)
                                    .plusMillis(500)),
                    done,
                    outgoing -> undoable.add(outgoing, seconds));
        } else {
            sendAtOnce(plain, done);
        }
    }

    private interface Scheduling {
        OutgoingMail of(String account, Draft draft) throws IOException;
    }

    private void schedule(Scheduling scheduling, Runnable done, Consumer<OutgoingMail> tell) {
        Draft draft = draft();
        String account = from.get().account();
        problem.set("");
        task.run(
                Messages.of("job.sending"),
                progress -> scheduling.of(account, draft),
                outgoing -> {
                    finish(done);
                    tell.accept(outgoing);
                },
                failure -> problem.set(Messages.of("composer.notSent", failure)));
    }

    private void sendAtOnce(boolean plain, Runnable done) {
        Draft draft = draft();
        String account = from.get().account();
        problem.set("");
        task.run(
                Messages.of("job.sending"),
                progress -> session.send(account, draft, plain, true, progress),
                report -> {
                    finish(done);
                    if (draft.anonymous()) {
                        mail.notices.tell(Messages.of("main.sentAnonymously"));
                    } else {
                        mail.notices.tell(report);
                    }
                },
                failure -> problem.set(Messages.of("composer.notSent", failure)));
    }

    void close(Runnable done, Runnable cannotBeSaved) {
        Draft draft = draft();
        String account = from.get().account();
        task.run(
                "",
                progress -> session.close(account, draft),
                kept -> {
                    if (kept) {
                        mail.notices.tell(Messages.of("main.draftKept"));
                    }
                    finish(done);
                },
                failure -> {
                    problem.set(Messages.of("composer.notSaved", failure));
                    cannotBeSaved.run();
                });
    }

    boolean hasNothingToLose() {
        return draft().equals(start) && !session.wasKept();
    }

    /** The window closes even if the store cannot be written, since the user wants nothing kept. */
    void discard(Runnable done) {
        finished = true;
        inOrder.act(session::discard, () -> finish(done), failure -> finish(done));
    }

    void finish(Runnable done) {
        finished = true;
        saving.stop();
        done.run();
    }

    Draft draft() {
        Draft written = body.writtenInto(start.withAnonymity(false).withAttachments(attachments));
        return written.withFrom(
                        from.get().equals(firstFrom)
                                ? start.from()
                                : from.get().author().address())
                .withRecipients(to.get(), cc.get(), bcc.get())
                .withText(subject.get(), written.text())
                .withLabels(labels.get())
                .withAnonymity(anonymous.get());
    }
}

package org.pairmail.mailclient.ui;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.pairmail.mailclient.service.Draft;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.SendReport;

/** A mail that is being written. It is used on the UI thread alone. */
final class ComposerModel {
    final StringProperty to = new SimpleStringProperty();
    final StringProperty cc = new SimpleStringProperty();
    final StringProperty bcc = new SimpleStringProperty();
    final StringProperty subject = new SimpleStringProperty();
    final StringProperty text = new SimpleStringProperty();
    final ObservableList<Path> attachments = FXCollections.observableArrayList();
    final BooleanProperty sending = new SimpleBooleanProperty();
    final StringProperty problem = new SimpleStringProperty("");

    private final MailService service;
    private final Draft start;
    private final Consumer<SendReport> onSent;

    ComposerModel(MailService service, Draft start, Consumer<SendReport> onSent) {
        this.service = service;
        this.start = start;
        this.onSent = onSent;
        to.set(start.to());
        cc.set(start.cc());
        bcc.set(start.bcc());
        subject.set(start.subject());
        text.set(start.text());
    }

    String domains() {
        return String.join(", ", service.realm().orElseThrow().domains());
    }

    boolean hasUnsentWork() {
        return !draft().equals(start);
    }

    void attach(List<Path> files) {
        files.stream().filter(file -> !attachments.contains(file)).forEach(attachments::add);
    }

    /** {@code finished} runs once everyone has the mail. Until then all that was written stays. */
    void send(Runnable finished) {
        Draft draft = draft();
        problem.set("");
        sending.set(true);
        Background.run(
                () -> service.send(draft),
                report -> {
                    sending.set(false);
                    if (report.missed().isEmpty()) {
                        onSent.accept(report);
                        finished.run();
                    } else {
                        keepOnlyMissed(report);
                    }
                },
                failure -> {
                    sending.set(false);
                    problem.set(Words.of("composer.notSent", failure));
                });
    }

    private void keepOnlyMissed(SendReport report) {
        to.set("");
        cc.set("");
        bcc.set(String.join(", ", report.missed().keySet()));
        problem.set(Words.of("composer.partlySent", Words.sentence(report.describeMissed())));
    }

    private Draft draft() {
        return new Draft(
                start.from(),
                to.get(),
                cc.get(),
                bcc.get(),
                subject.get(),
                text.get(),
                List.copyOf(attachments),
                start.references());
    }
}

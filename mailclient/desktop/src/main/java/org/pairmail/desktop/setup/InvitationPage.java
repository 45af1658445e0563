package org.pairmail.desktop.setup;

import static org.pairmail.desktop.controls.Controls.named;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.Parent;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.DesktopServices;
import org.pairmail.desktop.controls.Dialogs;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.ProgressTask;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.net.SignOnEnrolment;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.SelfEnrolment;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.device.Move;
import org.pairmail.protocol.holders.EnrolmentProgress;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Gets a device its keys: by single sign-on, by an invitation or one from each of several holders, by a mailed code, or from a backup. */
public final class InvitationPage {
    private final FormPage page;
    private final Profile profile;
    private final Consumer<MailService> done;
    private final TextArea invitation = named("invitation", new TextArea());
    private final PasswordField passphrase = named("passphrase", new PasswordField());
    private final PasswordField repeated = named("repeated", new PasswordField());
    private final StringProperty news = new SimpleStringProperty("");
    private final StringProperty linkNote = new SimpleStringProperty("");
    private final StringProperty linkProblem = new SimpleStringProperty("");
    private final VBox unfinished = new VBox(12);
    private final VBox passphrases = new VBox(12);
    private final SignOnFields signOn;
    private Optional<MailService> unlocked;
    private Optional<SelfEnrolment> asked = Optional.empty();

    /** An invitation on its way in, with the text that it was read from. */
    private record Attempt(MailService service, Invitation invitation, String pasted) {}

    /** With no {@code unlocked} service, it also asks for the new vault's passphrase. */
    public InvitationPage(
            Profile profile,
            Optional<MailService> unlocked,
            DesktopServices desktop,
            Optional<Runnable> back,
            Consumer<MailService> done) {
        this.profile = profile;
        this.unlocked = unlocked;
        this.done = done;
        signOn = new SignOnFields(invitation, desktop.browser());
        page = new FormPage(
                Messages.of(back.isPresent() ? "invitation.titleAgain" : "invitation.title"),
                Messages.of("invitation.intro"));
        invitation.setPromptText(Messages.of("invitation.prompt"));
        invitation.setWrapText(true);
        invitation.setPrefRowCount(4);
        Controls.letTabLeave(invitation);
        invitation.addEventFilter(KeyEvent.KEY_PRESSED, pressed -> {
            if (pressed.getCode() == KeyCode.ENTER && signOn.hasAddress()) {
                pressed.consume();
                goOnFromAddress();
            }
        });
        page.add(
                FormPage.labelled(Messages.of("invitation.box"), invitation),
                signOn.addressRow,
                Controls.notice("good", Feather.MAIL, news));
        Controls.showWhen(unfinished, Bindings.isNotEmpty(unfinished.getChildren()));
        Controls.showWhen(passphrases, Bindings.isNotEmpty(passphrases.getChildren()));
        page.addFirst(unfinished);
        page.add(passphrases);
        if (unlocked.isEmpty()) {
            passphrases
                    .getChildren()
                    .addAll(
                            StrengthHint.labelled(Messages.of("invitation.passphrase"), passphrase),
                            FormPage.labelled(Messages.of("invitation.repeat"), repeated));
        }
        page.addNote(named("link-note", Controls.notice("doubtful", Feather.LINK, linkNote)));
        page.addNote(signOn.waitingNote);
        page.addNote(Controls.notice("bad", Feather.ALERT_CIRCLE, linkProblem));
        page.add(new HBox(
                20,
                named("ask-code", Controls.link(Messages.of("invitation.askCode"), this::askForCode)),
                named("restore", Controls.link(Messages.of("invitation.restore"), () -> restore(desktop.dialogs())))));
        back.ifPresent(page::addCancel);
        page.addSubmit(Messages.of("continue"), this::enrolling, Runnable::run);
        unlocked.ifPresent(service -> BackgroundExecutor.ANY_ORDER.run(
                service.keyring::unfinishedEnrolments, all -> showProgress(service, all), linkProblem::set));
    }

    /** Any web page can make such a link, so the page says where it leads, and waits for the user. */
    public InvitationPage withLink(String link) {
        page.clearError();
        linkNote.set("");
        linkProblem.set("");
        invitation.setText(besideOtherHolders(link));
        try {
            if (signOn.hasLink()) {
                linkNote.set(Messages.of(
                        "signOn.link",
                        SafeText.line(SignOnLink.parse(link).kdc().getAuthority())));
                return this;
            }
            Invitation parsed = Invitation.parse(invitation.getText());
            linkNote.set(Messages.of(
                    parsed.parts().size() == 1 ? "invitation.link" : "invitation.links",
                    parsed.address().toString(),
                    parsed.parts().stream()
                            .map(part -> SafeText.line(part.kdc().getAuthority()))
                            .collect(Collectors.joining(", "))));
        } catch (Failure failure) {
            linkProblem.set(Messages.sentence(failure));
        }
        return this;
    }

    /** The links of several holders may be opened one after another. Any other link takes the place of what is there. */
    private String besideOtherHolders(String link) {
        try {
            int before = Invitation.parse(invitation.getText()).parts().size();
            String both = invitation.getText() + "\n" + link;
            return Invitation.parse(both).parts().size() > before ? both : link;
        } catch (Failure unrelated) {
            return link;
        }
    }

    /** The work returns what to do next on the UI thread. */
    private ProgressTask.Work<Runnable> enrolling() {
        String pasted = invitation.getText();
        if (signOn.hasLink() || signOn.hasAddress()) {
            ProgressTask.Work<SignOnEnrolment> finding = signOn.finding(profile);
            return progress -> {
                SignOnEnrolment found = finding.run(progress);
                return () -> signIn(found, pasted);
            };
        }
        Optional<SelfEnrolment> byCode = asked.filter(unused -> !pasted.contains("invite/"));
        ProgressTask.Work<MailService> vault = vault();
        return progress -> {
            Invitation parsed =
                    byCode.isPresent() ? byCode.get().withCode(pasted, profile.options()) : Invitation.parse(pasted);
            Attempt attempt = new Attempt(vault.run(progress), parsed, pasted);
            Optional<Move> move = attempt.service.keyring.moveBy(parsed);
            boolean mailedByHolder = byCode.isPresent() && parsed.ofHolder();
            return move.isPresent() || mailedByHolder
                    ? () -> askFirst(attempt, move, mailedByHolder)
                    : enrol(attempt, Move.Consent.NONE);
        };
    }

    /** An address is one line, so Enter goes on from it as from any other field. */
    private void goOnFromAddress() {
        if (unlocked.isEmpty() && passphrase.getText().isEmpty()) {
            passphrase.requestFocus();
        } else {
            page.run(enrolling(), Runnable::run);
        }
    }

    private void signIn(SignOnEnrolment found, String pasted) {
        if (!page.isShown() || !signOn.isAgreed(page.window(), found)) {
            return;
        }
        linkNote.set("");
        ProgressTask.Work<MailService> vault = vault();
        page.<Runnable>run(
                progress -> {
                    MailService service = vault.run(progress);
                    SignOnEnrolment.Result result =
                            signOn.signIn(found, service.keyring.unfinishedEnrolments(), progress);
                    Platform.runLater(() -> linkProblem.set(
                            result.refusals().stream().map(Messages::sentence).collect(Collectors.joining(" "))));
                    Attempt attempt = new Attempt(service, result.invitation(), pasted);
                    Optional<Move> move = service.keyring.moveBy(attempt.invitation);
                    return move.isPresent() ? () -> askFirst(attempt, move, false) : enrol(attempt, Move.Consent.NONE);
                },
                Runnable::run);
    }

    private void askFirst(Attempt attempt, Optional<Move> move, boolean mailedByHolder) {
        if (!mailedByHolder || Dialogs.confirm(page.window(), "holderCode", false)) {
            (move.isPresent() ? MoveDialogs.ask(page.window(), move.get()) : Optional.of(Move.Consent.NONE))
                    .ifPresent(consent -> page.run(progress -> enrol(attempt, consent), Runnable::run));
        }
    }

    private Runnable enrol(Attempt attempt, Move.Consent consent) throws IOException {
        MailService service = attempt.service;
        List<Membership> present = service.keyring.memberships();
        List<EnrolmentProgress> before = service.keyring.unfinishedEnrolments();
        try {
            service.accounts.enrol(attempt.invitation, Keyring.usualDeviceName(), consent);
        } catch (Failure failure) {
            return stoppedShort(attempt, failure, before);
        }
        List<Boolean> complete = present.stream()
                .filter(membership -> membership.leftAt().isPresent())
                .map(left -> left.fetchPastKeys().isEmpty())
                .toList();
        return () -> {
            if (!complete.isEmpty() && page.isShown()) {
                MoveDialogs.tellMoved(page.window(), !complete.contains(false));
            }
            done.accept(service);
        };
    }

    /** Invitations that are still missing are progress. Only what a holder has refused is an error. */
    private Runnable stoppedShort(Attempt attempt, Failure failure, List<EnrolmentProgress> before) throws IOException {
        List<EnrolmentProgress> now = attempt.service.keyring.unfinishedEnrolments();
        if (now.isEmpty()) {
            throw failure;
        }
        Platform.runLater(() -> showProgress(attempt.service, now));
        String refusals = String.valueOf(failure.getMessage());
        for (EnrolmentProgress progress : now) {
            refusals = refusals.replace(progress.describe(), "");
        }
        if (!refusals.isBlank()) {
            throw failure.code() == ErrorCode.MISSING_INVITATIONS
                    ? Messages.failure(ErrorCode.BAD_INVITATION, "progress.notTaken", refusals.strip())
                    : new Failure(failure.code(), refusals.strip());
        }
        if (now.equals(before)) {
            throw Messages.failure(ErrorCode.BAD_INVITATION, "progress.sameHolder");
        }
        return () -> awaitNext(attempt);
    }

    private void awaitNext(Attempt used) {
        asked = Optional.empty();
        news.set("");
        invitation.setPromptText(Messages.of("invitation.prompt"));
        // A link may have brought the next one meanwhile.
        if (invitation.getText().equals(used.pasted)) {
            invitation.clear();
            linkNote.set("");
        }
        invitation.requestFocus();
    }

    /** The vault stays open for the next invitation, so its passphrase is not asked for again. */
    private void showProgress(MailService service, List<EnrolmentProgress> all) {
        unlocked = Optional.of(service);
        passphrases.getChildren().clear();
        passphrase.clear();
        repeated.clear();
        unfinished
                .getChildren()
                .setAll(all.stream()
                        .map(progress -> UnfinishedEnrolments.view(
                                progress,
                                named(
                                        "start-over",
                                        Controls.link(
                                                Messages.of("progress.startOver"),
                                                () -> startOver(service, progress.address())))))
                        .toList());
    }

    private void startOver(MailService service, String address) {
        if (Dialogs.confirm(page.window(), "startOver", true, address)) {
            page.run(
                    progress -> {
                        service.keyring.startOver(address);
                        return service.keyring.unfinishedEnrolments();
                    },
                    rest -> {
                        showProgress(service, rest);
                        invitation.requestFocus();
                    });
        }
    }

    private ProgressTask.Work<MailService> vault() {
        char[] typed = passphrase.getText().toCharArray();
        Optional<MailService> open = unlocked;
        boolean same = passphrase.getText().equals(repeated.getText());
        return progress -> {
            if (!same) {
                throw Messages.failure(ErrorCode.WRONG_PASSPHRASE, "invitation.mismatch");
            }
            // A first try that failed at the key server has left its vault behind.
            return open.isPresent()
                    ? open.get()
                    : profile.hasVault() ? MailService.unlock(profile, typed) : MailService.create(profile, typed);
        };
    }

    private void askForCode() {
        TextField address = named("code-address", new TextField());
        TextField server = named("code-server", new TextField());
        server.setPromptText(Messages.of("code.serverPrompt"));
        Dialogs.submit(
                page.window(),
                "code",
                () -> {
                    String typedServer = server.getText();
                    String typedAddress = address.getText();
                    return () -> {
                        SelfEnrolment enrolment = SelfEnrolment.of(typedServer, typedAddress);
                        enrolment.requestCode();
                        return enrolment;
                    };
                },
                enrolment -> {
                    asked = Optional.of(enrolment);
                    news.set(Messages.of("code.sent", enrolment.address()));
                    invitation.setPromptText(Messages.of("code.prompt"));
                },
                FormPage.labelled(Messages.of("code.address"), address),
                FormPage.labelled(Messages.of("code.server"), server));
    }

    private void restore(FileDialogs dialogs) {
        if (unlocked.isEmpty() && passphrase.getText().isEmpty()) {
            page.run(
                    progress -> {
                        throw Messages.failure(ErrorCode.NO_PASSPHRASE, "invitation.passphraseFirst");
                    },
                    done);
            return;
        }
        ProgressTask.Work<MailService> vault = vault();
        KeyBackupDialogs.restore(page.window(), dialogs)
                .ifPresent(restoring -> page.run(
                        progress -> {
                            MailService service = vault.run(progress);
                            restoring.into(service);
                            return service;
                        },
                        done));
    }

    public Parent root() {
        return page.root();
    }

    public boolean isShown() {
        return page.isShown();
    }
}

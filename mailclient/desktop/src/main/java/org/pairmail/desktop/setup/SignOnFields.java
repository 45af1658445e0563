package org.pairmail.desktop.setup;

import static org.pairmail.desktop.controls.Controls.named;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.core.Address;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Dialogs;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.ProgressTask;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.net.SignOnEnrolment;
import org.pairmail.engine.vault.Profile;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.holders.EnrolmentProgress;
import org.pairmail.protocol.holders.SharedSignOn;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Tokens;

/** What the first page needs for single sign-on, once an address or a sign-on link stands in its box. */
public final class SignOnFields {
    /** Beside a link, which names nobody. */
    final VBox addressRow;

    /** While the browser has the sign-in. */
    final VBox waitingNote;

    private final TextArea box;
    private final TextField address = named("sign-on-address", new TextField());
    private final StringProperty signInPage = new SimpleStringProperty("");
    private final StringProperty waitingFor = new SimpleStringProperty("");
    private final Consumer<URI> browser;

    SignOnFields(TextArea box, Consumer<URI> browser) {
        this.box = box;
        this.browser = browser;
        addressRow = FormPage.labelled(Messages.of("code.address"), address);
        Controls.showWhen(addressRow, Bindings.createBooleanBinding(this::hasLink, box.textProperty()));
        TextField page = named("sign-in-page", new TextField());
        page.setEditable(false);
        page.textProperty().bind(signInPage);
        waitingNote = new VBox(
                12,
                named("sign-on-waiting", Controls.notice("good", Feather.EXTERNAL_LINK, waitingFor)),
                FormPage.labelled(Messages.of("account.signInPage"), page));
        Controls.showWhen(waitingNote, signInPage.isNotEmpty());
    }

    boolean hasLink() {
        return SignOnLink.isIn(box.getText()) && !box.getText().contains("invite/");
    }

    boolean hasAddress() {
        return SignOnEnrolment.isAddress(box.getText());
    }

    /** Reads the fields now, and asks the servers later. */
    ProgressTask.Work<SignOnEnrolment> finding(Profile profile) {
        Optional<String> link = Optional.of(box.getText()).filter(unused -> hasLink());
        String typed = link.isPresent() ? address.getText() : box.getText();
        return progress -> {
            if (typed.isBlank()) {
                throw Messages.failure(ErrorCode.BAD_INVITATION, "signOn.addressFirst");
            }
            return link.isPresent()
                    ? SignOnEnrolment.byLink(profile, Address.parse(typed), SignOnLink.parse(link.get()))
                    : SignOnEnrolment.find(profile, Address.parse(typed));
        };
    }

    /** Nothing vouches for where a link leads, so the user sees that before any browser opens. */
    boolean isAgreed(Window window, SignOnEnrolment found) {
        List<SharedSignOn> shared = found.sharedProviders();
        return (!hasLink()
                        || Dialogs.confirm(
                                window,
                                "signOnLink",
                                false,
                                listOf(found, step -> step.server().kdc().getAuthority()),
                                listOf(
                                        found,
                                        step -> step.offer().authorization().getAuthority()),
                                Tokens.grouped(found.realmId())))
                && (shared.isEmpty()
                        || Dialogs.confirm(
                                window,
                                "holderSignOn",
                                false,
                                shared.stream().map(SignOnFields::words).collect(Collectors.joining(" "))));
    }

    private static String listOf(SignOnEnrolment found, Function<SignOnEnrolment.Step, String> part) {
        return found.steps().stream().map(part).distinct().collect(Collectors.joining(", "));
    }

    public static String words(SharedSignOn shared) {
        return Messages.of(
                "holders.sharedSignOn",
                String.join(", ", shared.holders()),
                shared.provider(),
                shared.holders().size());
    }

    SignOnEnrolment.Result signIn(SignOnEnrolment found, List<EnrolmentProgress> unfinished, Progress progress)
            throws IOException {
        try {
            return found.run(unfinished, this::open, progress);
        } finally {
            Platform.runLater(() -> signInPage.set(""));
        }
    }

    private void open(URI page) {
        Platform.runLater(() -> {
            waitingFor.set(Messages.of("signOn.waiting", page.getAuthority()));
            signInPage.set(page.toString());
        });
        browser.accept(page);
    }
}

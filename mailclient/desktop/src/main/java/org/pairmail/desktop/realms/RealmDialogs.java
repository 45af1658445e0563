package org.pairmail.desktop.realms;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import javafx.scene.control.TextArea;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Dialogs;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.engine.vault.OtherRealms;
import org.pairmail.engine.vault.RealmChange;
import org.pairmail.support.Tokens;

/** The questions before a realm is pinned or replaced. */
public final class RealmDialogs {
    private final MailModel model;
    private final Window owner;
    private final OtherRealms others;

    public RealmDialogs(MailModel model, Window owner) {
        this.model = model;
        this.owner = owner;
        others = model.service.keyring.others;
    }

    /** Saves what the user has agreed to, and returns what to say. It is for the background. */
    public interface Decision extends Callable<String> {
        @Override
        String call() throws IOException;
    }

    /** What a lookup has found, with the change that it has shown. */
    public record Result(OtherRealms.Finding finding, Optional<RealmChange> change) {}

    /** It asks a server, so it is for the background, and only for an act of the user's. */
    public static Result lookUp(MailModel model, String domain) throws IOException {
        OtherRealms others = model.service.keyring.others;
        OtherRealms.Finding finding = others.lookUp(domain);
        return new Result(finding, others.changeOf(finding.domain()));
    }

    /** Asks whatever the result calls for. */
    public Optional<Decision> ask(Result result) {
        OtherRealms.Finding found = result.finding;
        if (result.change.isPresent()) {
            return askToAccept(result.change.get());
        }
        if (found.pinned().isPresent()) {
            return Optional.of(() ->
                    Messages.of(found.pinned().get().own() ? "found.already" : "found.administered", found.domain()));
        }
        VBox more = new VBox(
                12,
                fingerprint(
                        "settings.fingerprint",
                        "realm-fingerprint",
                        found.realm().id()));
        Optional<String> resembled =
                model.people.get().domains.resembledBy(found.domain()).map(known -> known.domain());
        resembled.ifPresent(known -> more.getChildren()
                .add(named(
                        "look-alike",
                        Controls.notice(
                                "bad",
                                Feather.ALERT_TRIANGLE,
                                Messages.of("found.lookAlike", found.domain(), known)))));
        if (!Dialogs.confirmWith(owner, "found", resembled.isPresent(), more, found.domain())) {
            return Optional.empty();
        }
        return Optional.of(() -> {
            others.add(found.realm());
            return Messages.of("pin.done", found.domain());
        });
    }

    public Optional<Decision> askToAccept(RealmChange change) {
        VBox both = new VBox(
                12,
                fingerprint(
                        "changed.pinned", "pinned-fingerprint", change.pinned().realmId()),
                fingerprint("changed.new", "realm-fingerprint", change.other().realmId()));
        if (!Dialogs.confirmWith(owner, "changed", true, both, change.domain(), change.byAdministrator() ? 1 : 0)) {
            return Optional.empty();
        }
        return Optional.of(() -> {
            others.accept(change);
            return Messages.of("changed.done", change.domain());
        });
    }

    /** After any change of the pins: the lists' warnings depend on them, and the sync looks at the proofs again. */
    public static void pinsChanged(MailModel model) {
        model.changed();
        model.connections.refresh();
    }

    /** One line about a change, for wherever it is shown. */
    public static String describe(RealmChange change) {
        return Messages.of(change.byAdministrator() ? "changed.byAdministrator" : "changed.published", change.domain());
    }

    public static VBox fingerprint(String labelKey, String id, String realmId) {
        TextArea text = named(id, styled(new TextArea(Tokens.grouped(realmId)), "value"));
        text.setEditable(false);
        text.setWrapText(true);
        text.setPrefRowCount(2);
        text.setFocusTraversable(false);
        return FormPage.labelled(Messages.of(labelKey), text);
    }
}

package org.pairmail.desktop.settings;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.control.TextField;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.core.PairmailException;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Dialogs;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.realms.RealmDialogs;
import org.pairmail.engine.vault.OtherRealms;
import org.pairmail.engine.vault.RealmChange;
import org.pairmail.engine.vault.RealmOffer;
import org.pairmail.protocol.device.DomainPin;
import org.pairmail.protocol.device.RealmPins;
import org.pairmail.support.Tokens;

/** The settings about other organisations' realms: the administrator's pins, the user's, and the changes to decide on. */
final class OtherRealmsCard {
    private final MailModel model;
    private final SettingsWidgets sections;
    private final OtherRealms others;
    private final RealmDialogs dialogs;

    OtherRealmsCard(MailModel model, SettingsWidgets sections) {
        this.model = model;
        this.sections = sections;
        others = model.service.keyring.others;
        dialogs = new RealmDialogs(model, model.window);
    }

    VBox draw() throws PairmailException {
        VBox card = SettingsWidgets.card(
                Messages.of("settings.tab.realms"),
                styled(Controls.paragraph(Messages.of("settings.realmsIntro")), Styles.TEXT_MUTED),
                new FlowPane(
                        8,
                        8,
                        SettingsWidgets.button("find-realm", Feather.SEARCH, this::askForDomain),
                        SettingsWidgets.button("import-url", Feather.GLOBE, this::askForUrl),
                        SettingsWidgets.button("import-file", Feather.FILE, this::askForFile)));
        others.changes().forEach(change -> card.getChildren().add(changeView(change)));
        RealmPins pins = others.pins();
        Stream.concat(byRealm(pins.inForce()).stream(), byRealm(pins.replaced()).stream())
                .forEach(ofOneRealm -> card.getChildren().add(row(ofOneRealm)));
        return card;
    }

    private static Collection<List<DomainPin>> byRealm(List<DomainPin> pins) {
        return pins.stream()
                .collect(Collectors.groupingBy(
                        pin -> List.of(pin.realmId(), pin.own(), pin.replacedAt()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    private HBox row(List<DomainPin> pins) {
        DomainPin first = pins.get(0);
        List<String> domains = pins.stream().map(DomainPin::domain).toList();
        String names = Controls.shortened(String.join(", ", domains), 2000);
        String fingerprint = Tokens.grouped(first.realmId());
        if (first.wasReplaced()) {
            return SettingsWidgets.row(
                    Messages.of(
                            "settings.realmReplaced",
                            names,
                            Messages.dateAndTime(Instant.ofEpochSecond(first.replacedAt()))),
                    fingerprint);
        }
        if (!first.own()) {
            return SettingsWidgets.row(Messages.of("settings.realmAdministered", names), fingerprint);
        }
        return SettingsWidgets.row(
                names,
                fingerprint,
                SettingsWidgets.button(
                        "remove",
                        Feather.TRASH_2,
                        () -> change(() -> {
                            others.remove(domains);
                            return Messages.of("settings.removed", names);
                        })));
    }

    private VBox changeView(RealmChange change) {
        HBox buttons = new HBox(
                8,
                SettingsWidgets.button(
                        "review-realm",
                        Feather.EYE,
                        () -> dialogs.askToAccept(change).ifPresent(this::change)));
        if (!change.declined()) {
            buttons.getChildren()
                    .add(SettingsWidgets.button(
                            "keep-realm",
                            Feather.CHECK,
                            () -> change(() -> {
                                others.decline(change);
                                return Messages.of("changed.kept", change.domain());
                            })));
        }
        return named(
                "realm-change",
                new VBox(8, SettingsWidgets.warning("doubtful", RealmDialogs.describe(change)), buttons));
    }

    private void change(Callable<String> work) {
        sections.run(() -> {
            String done = work.call();
            Platform.runLater(() -> RealmDialogs.pinsChanged(model));
            return done;
        });
    }

    private void askForDomain() {
        TextField domain = named("realm-domain", new TextField());
        domain.setPromptText("example.org");
        Dialogs.submit(
                model.window,
                "find",
                () -> {
                    String typed = domain.getText();
                    return () -> RealmDialogs.lookUp(model, typed);
                },
                // Once the first dialog has gone.
                result -> Platform.runLater(() -> change(dialogs.ask(result).orElse(() -> ""))),
                FormPage.labelled(Messages.of("find.domain"), domain));
    }

    private void askForFile() {
        model.desktop.dialogs().open(model.window).stream()
                .findFirst()
                .ifPresent(file -> sections.fetch(fetching(file.toAbsolutePath().toString()), this::offer));
    }

    private void askForUrl() {
        TextField url = named("realm-url", new TextField());
        url.setPromptText(Messages.of("code.serverPrompt"));
        Dialogs.submit(
                model.window,
                "import",
                () -> fetching(url.getText()),
                this::offer,
                FormPage.labelled(Messages.of("code.server"), url));
    }

    private Callable<RealmOffer> fetching(String location) {
        return () -> RealmOffer.from(location, "", model.service.vault.profile.options());
    }

    private void offer(RealmOffer offer) {
        TextField domains = named(
                "realm-domains", new TextField(String.join(", ", offer.realm().domains())));
        sections.submit(
                "pin",
                () -> {
                    List<String> typed = Stream.of(domains.getText().split("[\\s,;]+", -1))
                            .filter(name -> !name.isEmpty())
                            .toList();
                    return () -> {
                        model.service.keyring.pin(offer.realm().withDomains(typed));
                        Platform.runLater(() -> RealmDialogs.pinsChanged(model));
                        return Messages.of("pin.done", String.join(", ", typed));
                    };
                },
                RealmDialogs.fingerprint(
                        offer.authenticated() ? "settings.fingerprint" : "pin.unvouched",
                        "realm-fingerprint",
                        offer.realm().id()),
                FormPage.labelled(Messages.of("pin.domains"), domains));
    }
}

package org.pairmail.desktop.settings;

import static org.pairmail.desktop.controls.Controls.named;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.setup.KeyBackupDialogs;
import org.pairmail.desktop.setup.UnfinishedEnrolments;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.RealmOffer;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.holders.EnrolmentProgress;
import org.pairmail.support.Failure;

/** The settings about keys: the own realms with their addresses, holders and devices, and backups. */
final class KeySections {
    private final MailModel model;
    private final Keyring keyring;
    private final SettingsWidgets sections;
    private final Map<Membership, DevicesCard> devices = new HashMap<>();
    private final Map<Membership, HoldersCard> holders = new HashMap<>();

    KeySections(MailModel model, SettingsWidgets sections) {
        this.model = model;
        this.sections = sections;
        keyring = model.service.keyring;
    }

    List<VBox> own(Runnable enrolAgain) throws PairmailException {
        List<VBox> cards = new ArrayList<>();
        for (EnrolmentProgress progress : keyring.unfinishedEnrolments()) {
            cards.add(SettingsWidgets.card(
                    Messages.of("progress.title"),
                    UnfinishedEnrolments.view(progress),
                    SettingsWidgets.button("next-invitation", Feather.PLUS, enrolAgain)));
        }
        for (Membership membership : keyring.memberships()) {
            cards.add(realm(membership));
            if (membership.holders().isPresent()) {
                cards.add(holdersOf(membership).draw());
            }
            cards.add(devicesOf(membership).draw());
        }
        for (Membership former : keyring.formerMemberships()) {
            cards.add(formerRealm(former));
        }
        cards.add(SettingsWidgets.card(
                Messages.of("settings.more"),
                SettingsWidgets.row(
                        Messages.of("settings.backupTitle"),
                        Messages.of("settings.backupDetail"),
                        SettingsWidgets.button(
                                "back-up",
                                Feather.DOWNLOAD,
                                () -> KeyBackupDialogs.backUp(
                                        model.window,
                                        model.desktop.dialogs(),
                                        model.service,
                                        work -> sections.run(() -> Messages.of("main.saved", work.call())))),
                        SettingsWidgets.button(
                                "restore",
                                Feather.UPLOAD,
                                () -> KeyBackupDialogs.restore(model.window, model.desktop.dialogs())
                                        .ifPresent(work -> sections.run(() -> Messages.of(
                                                "settings.restored", String.join(", ", work.into(model.service))))))),
                SettingsWidgets.row(
                        Messages.of("settings.enrolTitle"),
                        Messages.of("settings.enrolDetail"),
                        SettingsWidgets.button("enrol", Feather.PLUS, enrolAgain))));
        return cards;
    }

    /** Asks the holders of each split realm how they stand, and which devices they know. */
    void checkHolders() {
        for (Membership membership : keyring.memberships()) {
            if (membership.holders().isPresent()) {
                holdersOf(membership).check();
                devicesOf(membership).check();
            }
        }
    }

    private HoldersCard holdersOf(Membership split) {
        return holders.computeIfAbsent(
                split,
                unused -> new HoldersCard(model, sections, split.holders().orElseThrow(), this::checkHolders));
    }

    private DevicesCard devicesOf(Membership membership) {
        return devices.computeIfAbsent(membership, unused -> new DevicesCard(model, sections, membership));
    }

    private VBox formerRealm(Membership former) throws PairmailException {
        Realm realm = former.realm();
        VBox card = named(
                "former-realm",
                SettingsWidgets.card(
                        Messages.of("former.title", String.join(", ", realm.domains())),
                        FormPage.labelled(
                                Messages.of("settings.fingerprint"),
                                SettingsWidgets.value("former-fingerprint", RealmOffer.grouped(realm))),
                        SettingsWidgets.row(
                                Messages.of(
                                        "former.left",
                                        former.address(),
                                        Messages.dateAndTime(former.leftAt().orElseThrow())),
                                Messages.of("former.detail"),
                                SettingsWidgets.button(
                                        "past-keys",
                                        Feather.DOWNLOAD_CLOUD,
                                        () -> sections.run(() -> fetchPastKeys(former))))));
        if (keyring.holding(former.address()).isEmpty()) {
            card.getChildren()
                    .add(SettingsWidgets.warning("doubtful", Messages.of("former.needsInvitation", former.address())));
        }
        return card;
    }

    private static String fetchPastKeys(Membership former) throws Failure {
        Optional<Failure> problem = former.fetchPastKeys();
        if (problem.isPresent()) {
            throw problem.get();
        }
        return Messages.of("former.complete");
    }

    private static VBox realm(Membership membership) throws PairmailException {
        Realm realm = membership.realm();
        Instant end = realm.periodStart(
                membership.periods().stream().max(Long::compare).orElse(0L) + 1);
        VBox card = SettingsWidgets.card(
                Messages.of("settings.realm", String.join(", ", realm.domains())),
                FormPage.labelled(
                        Messages.of("settings.fingerprint"),
                        SettingsWidgets.value("fingerprint", RealmOffer.grouped(realm))),
                SettingsWidgets.row(
                        end.equals(Instant.MAX)
                                ? Messages.of("settings.keyForEver")
                                : Messages.of("settings.keyUntil", Messages.dateAndTime(end)),
                        membership.holders().isPresent()
                                ? Messages.of("holders.renewal")
                                : Messages.of("settings.renewal", membership.kdc())));
        membership
                .memberStatus()
                .holdings()
                .forEach(held -> card.getChildren()
                        .add(SettingsWidgets.row(
                                SafeText.line(held.address()),
                                Messages.of(
                                        Set.of("alias", "shared").contains(held.kind())
                                                ? "settings.kind." + held.kind()
                                                : "settings.kind.own"))));
        membership
                .memberStatus()
                .rights()
                .recovered()
                .keySet()
                .forEach(leaver -> card.getChildren()
                        .add(SettingsWidgets.row(SafeText.line(leaver), Messages.of("settings.kind.recovered"))));
        if (!realm.partners().isEmpty()) {
            card.getChildren()
                    .add(SettingsWidgets.row(
                            Messages.of("settings.partners"),
                            Controls.shortened(
                                    realm.partners().stream()
                                            .map(Address::toString)
                                            .collect(Collectors.joining(", ")),
                                    2000)));
        }
        return card;
    }
}

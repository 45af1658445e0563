package org.pairmail.desktop.settings;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.control.CheckBox;
import javafx.scene.control.TextArea;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Dialogs;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.holders.HeldDevices;

/** A person's devices in one realm. */
final class DevicesCard {
    /** What holders add to a key server's words on a revocation, and which is translated by itself. */
    private static final Pattern BEFORE_SPREAD = Pattern.compile(" (?=\\d+ of \\d+ holders )");

    private final MailModel model;
    private final SettingsWidgets sections;
    private final Membership membership;
    private final VBox rows = new VBox(12);
    private final VBox card;

    /** Empty until a split realm's holders have answered. It also has devices that too few of them know. */
    private List<HeldDevices.Listed> atHolders = List.of();

    DevicesCard(MailModel model, SettingsWidgets sections, Membership membership) {
        this.model = model;
        this.sections = sections;
        this.membership = membership;
        card = SettingsWidgets.card(
                Messages.of("settings.devices", membership.address()),
                rows,
                SettingsWidgets.button(
                        "invite",
                        Feather.PLUS,
                        () -> sections.fetch(
                                () -> model.service.accounts.inviteDevice(membership), this::showInvitation)));
    }

    VBox draw() {
        rows.getChildren()
                .setAll(
                        atHolders.isEmpty()
                                ? membership.memberStatus().devices().stream()
                                        .map(this::row)
                                        .toList()
                                : atHolders.stream().map(this::rowAcrossHolders).toList());
        return card;
    }

    /** Asks a split realm's holders. If too few answer, their own card says so. */
    void check() {
        membership
                .holders()
                .ifPresent(holders ->
                        BackgroundExecutor.ANY_ORDER.run(holders::devices, this::show, problem -> show(List.of())));
    }

    private void checkAnew() {
        show(List.of());
        check();
    }

    private void show(List<HeldDevices.Listed> listed) {
        atHolders = listed;
        if (!model.isClosed()) {
            draw();
        }
    }

    private Region rowAcrossHolders(HeldDevices.Listed listed) {
        VBox lines = new VBox(6, row(listed.device()));
        if (!listed.notAt().isEmpty() && !isThis(listed.device())) {
            lines.getChildren()
                    .add(named(
                            "only-at",
                            SettingsWidgets.warning(
                                    "doubtful", Messages.of("holders.onlyAt", String.join(", ", listed.holders())))));
        }
        return lines;
    }

    private boolean isThis(MemberStatus.Peer device) {
        return device.id().equals(membership.memberStatus().device());
    }

    private Region row(MemberStatus.Peer device) {
        HBox row = SettingsWidgets.row(
                isThis(device) ? Messages.of("settings.thisDevice", nameOf(device)) : nameOf(device),
                Messages.of(
                        "settings.deviceDetail",
                        SafeText.line(device.id()),
                        Messages.dateAndTime(Instant.ofEpochSecond(device.enrolled())),
                        Messages.dateAndTime(Instant.ofEpochSecond(device.seen()))));
        if (!isThis(device)) {
            row.getChildren()
                    .add(SettingsWidgets.button(
                            "revoke",
                            Feather.X_CIRCLE,
                            () -> sections.fetch(
                                    () -> membership.descendantsOf(device.id()), invited -> revoke(device, invited))));
        }
        return membership.newDevices().ids().contains(device.id()) ? new VBox(6, row, question(device)) : row;
    }

    private HBox question(MemberStatus.Peer device) {
        HBox question = named("new-device", SettingsWidgets.warning("doubtful", Messages.of("settings.newDevice")));
        question.getChildren()
                .addAll(
                        Controls.spacer(),
                        SettingsWidgets.button(
                                "mine",
                                Feather.CHECK,
                                () -> sections.run(() -> {
                                    membership.newDevices().noteSeen(device.id());
                                    return "";
                                })));
        return question;
    }

    private static String nameOf(MemberStatus.Peer device) {
        return SafeText.line(device.name().isEmpty() ? device.id() : device.name());
    }

    /** A thief chooses a device's name, so each is shown with its id and the time at which it came. */
    private void revoke(MemberStatus.Peer device, List<MemberStatus.Peer> invited) {
        List<CheckBox> choices = invited.stream()
                .map(other -> named(
                        "keep-" + other.id(),
                        new CheckBox(Messages.of(
                                "revoke.keep",
                                Controls.shortened(nameOf(other), 30),
                                SafeText.line(other.id()),
                                Messages.dateAndTime(Instant.ofEpochSecond(other.enrolled()))))))
                .toList();
        VBox more = new VBox(8);
        if (!invited.isEmpty()) {
            more.getChildren().add(Controls.paragraph(Messages.of("revoke.descendants")));
            more.getChildren().addAll(choices);
        }
        if (Dialogs.confirmWith(model.window, "revoke", true, more, nameOf(device))) {
            List<String> keep = IntStream.range(0, invited.size())
                    .filter(i -> choices.get(i).isSelected())
                    .mapToObj(i -> invited.get(i).id())
                    .toList();
            sections.run(() -> {
                String expiry = membership.revokeDevice(device.id(), keep);
                Platform.runLater(this::checkAnew);
                return Messages.of(
                        "settings.revoked",
                        Stream.of(BEFORE_SPREAD.split(expiry, -1))
                                        .map(Messages::sentence)
                                        .collect(Collectors.joining(" "))
                                + model.service.renewRules().stream()
                                        .map(problem -> " " + Messages.sentence(problem))
                                        .collect(Collectors.joining()));
            });
        }
    }

    private void showInvitation(Invitation invitation) {
        TextArea line = named("new-invitation", styled(new TextArea(invitation.toLine()), "value"));
        line.setEditable(false);
        line.setWrapText(true);
        int holders = invitation.parts().size();
        line.setPrefRowCount(holders == 1 ? 4 : 7);
        if (Dialogs.ask(
                model.window,
                "invite",
                FormPage.labelled(
                        holders == 1 ? Messages.of("invitation.label") : Messages.of("invite.forHolders", holders),
                        line))) {
            Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, invitation.toLine()));
        }
    }
}

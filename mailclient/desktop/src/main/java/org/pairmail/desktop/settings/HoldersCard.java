package org.pairmail.desktop.settings;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.core.PairmailException;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.setup.SignOnFields;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.protocol.holders.HolderState;
import org.pairmail.protocol.holders.Holders;
import org.pairmail.protocol.holders.KnownHolder;
import org.pairmail.protocol.holders.SharedSignOn;
import org.pairmail.support.ErrorCode;

/** A split realm's holders, and what each does for this device. Answers fill it in place, so that the page keeps its focus. */
final class HoldersCard {
    private final MailModel model;
    private final Holders holders;
    private final VBox rows = new VBox(12);
    private final Label threshold = named("threshold", styled(Controls.paragraph(""), Styles.TEXT_MUTED));
    private final VBox card;
    private final SettingsWidgets sections;

    /** Empty while the holders are being asked. */
    private List<HolderState> states = List.of();

    private int needed;
    private boolean checking;

    HoldersCard(MailModel model, SettingsWidgets sections, Holders holders, Runnable checkAll) {
        this.model = model;
        this.sections = sections;
        this.holders = holders;
        card = named(
                "holders",
                SettingsWidgets.card(
                        Messages.of("holders.title"),
                        threshold,
                        rows,
                        SettingsWidgets.button("check-holders", Feather.REFRESH_CW, checkAll)));
    }

    VBox draw() throws PairmailException {
        needed = holders.threshold();
        threshold.setText(Messages.of("holders.threshold", needed, holders.all().size()));
        fill();
        return card;
    }

    void check() {
        if (!checking) {
            checking = true;
            states = List.of();
            fill();
            BackgroundExecutor.ANY_ORDER.run(holders::probe, this::show, problem -> {
                sections.problem.set(problem);
                show(List.of());
            });
        }
    }

    private void show(List<HolderState> found) {
        checking = false;
        states = found;
        if (!model.isClosed()) {
            fill();
        }
    }

    private void fill() {
        rows.getChildren().setAll(holders.all().stream().map(this::row).toList());
        if (!states.isEmpty()
                && states.stream().filter(state -> state.problem().isEmpty()).count() < needed) {
            rows.getChildren().add(named("too-few", SettingsWidgets.warning("bad", Messages.of("holders.tooFew"))));
        }
        List<String> byMail = HolderState.admittedByMail(states);
        if (byMail.size() > 1) {
            rows.getChildren()
                    .add(named(
                            "shared-proof",
                            SettingsWidgets.warning(
                                    "doubtful",
                                    Messages.of("holders.sharedProof", String.join(", ", byMail), byMail.size()))));
        }
        for (SharedSignOn shared : HolderState.sharedSignOn(states)) {
            rows.getChildren()
                    .add(named("shared-sign-on", SettingsWidgets.warning("doubtful", SignOnFields.words(shared))));
        }
    }

    private VBox row(KnownHolder holder) {
        Optional<HolderState> state = states.stream()
                .filter(each -> each.holder().pin().equals(holder.pin()))
                .findFirst();
        Label chip = named(
                "holder-" + holder.name(),
                state.map(HoldersCard::chipOf)
                        .orElseGet(() -> Controls.chip(
                                Messages.of(checking ? "holders.checking" : "holders.unchecked"),
                                Feather.CLOCK,
                                "plain")));
        chip.setMinWidth(Region.USE_PREF_SIZE);
        VBox lines = new VBox(
                6, SettingsWidgets.row(holder.name(), SafeText.line(holder.url().toString()), chip));
        if (holder.warning().isPresent()) {
            lines.getChildren()
                    .add(named(
                            "lied",
                            SettingsWidgets.warning(
                                    "bad",
                                    Messages.of(
                                            "holders.lied",
                                            holder.name(),
                                            Messages.dateAndTime(Instant.ofEpochSecond(holder.liedAt()))))));
        } else {
            state.flatMap(HolderState::problem)
                    .filter(problem -> problem.code() != ErrorCode.KDC_UNREACHABLE)
                    .ifPresent(problem ->
                            lines.getChildren().add(SettingsWidgets.warning("doubtful", Messages.sentence(problem))));
        }
        return lines;
    }

    private static Label chipOf(HolderState state) {
        return state.problem()
                .map(problem -> problem.code() == ErrorCode.KDC_UNREACHABLE
                        ? Controls.chip(Messages.of("holders.silent"), Feather.WIFI_OFF, "doubtful")
                        : Controls.chip(Messages.of("holders.failing"), Feather.X_CIRCLE, "doubtful"))
                .orElseGet(() -> Controls.chip(Messages.of("holders.serving"), Feather.CHECK, "good"));
    }
}

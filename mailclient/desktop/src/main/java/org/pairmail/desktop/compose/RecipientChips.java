package org.pairmail.desktop.compose;

import static org.pairmail.desktop.controls.Controls.chip;
import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import java.util.List;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.css.PseudoClass;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.engine.people.MistypedAddresses;
import org.pairmail.engine.vault.SealingPolicy;

/** Shows what will happen to the mail: a chip for each recipient, and under them what the writer should know. */
final class RecipientChips {
    private static final PseudoClass OUTDATED = PseudoClass.getPseudoClass("outdated");
    private static final int MAX_CHIPS = 60;
    private static final int MAX_DOUBTS = 3;

    private final RecipientCheck check;
    private final RealmNotices realms;
    private final Consumer<List<String>> addPartners;
    private final FlowPane chips = named("verdicts", new FlowPane(6, 4));
    private final VBox notices = new VBox(4);

    private RecipientChips(RecipientCheck check, RealmNotices realms, Consumer<List<String>> addPartners) {
        this.addPartners = addPartners;
        this.check = check;
        this.realms = realms;
    }

    /** The row of chips is always there, so that nothing jumps while the user types. */
    static Region of(RecipientCheck check, RealmNotices realms, Consumer<List<String>> addPartners) {
        RecipientChips view = new RecipientChips(check, realms, addPartners);
        realms.version.addListener((property, before, now) -> view.show());
        check.verdicts.addListener((property, before, now) -> view.show());
        check.mayAddPartners.addListener((property, before, now) -> view.show());
        check.anonymous.addListener((property, before, now) -> view.show());
        // What has just been typed may change everything, so until it is checked nothing is green.
        check.outdated.addListener((property, before, now) -> view.chips.pseudoClassStateChanged(OUTDATED, now));
        Controls.showWhen(view.notices, Bindings.isNotEmpty(view.notices.getChildren()));
        view.show();
        VBox all = new VBox(6, Controls.scrollingPastThreeRows(view.chips), view.notices);
        all.setMinHeight(Region.USE_PREF_SIZE);
        return all;
    }

    private void show() {
        List<RecipientCheck.Verdict> verdicts = check.verdicts.get();
        List<String> outsiders = check.unencryptable();
        chips.getChildren()
                .setAll(verdicts.stream()
                        .limit(MAX_CHIPS)
                        .map(verdict -> chipFor(verdict, !outsiders.isEmpty()))
                        .toList());
        if (verdicts.isEmpty()) {
            chips.getChildren().add(chip(Messages.of("composer.promise"), Feather.LOCK, "plain"));
        } else if (verdicts.size() > MAX_CHIPS) {
            chips.getChildren()
                    .add(chip(Messages.of("reach.more", verdicts.size() - MAX_CHIPS), Feather.USERS, "plain"));
        }
        notices.getChildren().clear();
        if (!check.disputed().isEmpty()) {
            String words = Messages.of(
                    realms.concernsOthers(check.disputed()) ? "composer.unsettled" : "composer.disputed",
                    Controls.shortened(String.join(", ", check.disputed()), 120));
            notices.getChildren().add(notice("disputed", "doubtful", Feather.CLOCK, words));
        }
        if (!outsiders.stream().allMatch(realms::hasUnpinnedRealm)) {
            String words = Messages.of(
                    check.anonymous.get()
                            ? "composer.cannotBeAnonymous"
                            : outsiders.size() == verdicts.size() ? "composer.onlyOutsiders" : "composer.allPlain",
                    Controls.shortened(String.join(", ", outsiders), 120));
            HBox notice = notice("all-plain", "bad", Feather.UNLOCK, words);
            // Asking the key server would tell it who writes anonymously.
            if (check.mayAddPartners.get() && !check.anonymous.get() && !realms.mayHaveRealm(outsiders)) {
                Hyperlink add = named(
                        "add-partners",
                        Controls.link(Messages.of("composer.addPartners"), () -> addPartners.accept(outsiders)));
                add.setMinWidth(Region.USE_PREF_SIZE);
                notice.getChildren().addAll(Controls.spacer(), add);
            }
            notices.getChildren().add(notice);
        }
        notices.getChildren().addAll(realms.notices());
        verdicts.stream()
                .filter(verdict -> verdict.doubt().isPresent())
                .limit(MAX_DOUBTS)
                .forEach(verdict -> notices.getChildren()
                        .add(doubt(verdict.address(), verdict.doubt().orElseThrow())));
    }

    /** One outsider decides for all, since a mail is sent either wholly encrypted or not at all so. */
    private Label chipFor(RecipientCheck.Verdict verdict, boolean hasOutsider) {
        String address = Controls.shortened(verdict.address(), 60);
        if (verdict.reach().isEmpty()) {
            return chip(Messages.of("reach.UNKNOWN", address), Feather.HELP_CIRCLE, "plain");
        }
        if (verdict.disputed()) {
            return chip(Messages.of("reach.disputed", address), Feather.CLOCK, "doubtful");
        }
        SealingPolicy.Reach reach = verdict.reach().get();
        boolean anonymous = check.anonymous.get();
        if (reach == SealingPolicy.Reach.NONE || (hasOutsider && !anonymous)) {
            return chip(
                    Messages.of(
                            reach == SealingPolicy.Reach.NONE && !realms.hasUnpinnedRealm(verdict.address())
                                    ? "reach.NONE"
                                    : "reach.plainToo",
                            address),
                    Feather.UNLOCK,
                    "bad");
        }
        if (verdict.doubt().isPresent()) {
            return chip(Messages.of("reach.doubtful", address), Feather.ALERT_TRIANGLE, "doubtful");
        }
        return anonymous
                ? chip(Messages.of("reach.anonymous", address), Feather.USER_X, "doubtful")
                : chip(
                        Messages.of("reach." + reach, address),
                        Feather.LOCK,
                        reach == SealingPolicy.Reach.GUEST ? "doubtful" : "good");
    }

    private static HBox notice(String id, String tone, Feather icon, String words) {
        return named(id, styled(Controls.notice(tone, icon, new SimpleStringProperty(words)), "slim"));
    }

    private HBox doubt(String address, MistypedAddresses.Doubt doubt) {
        HBox notice = notice(
                "doubt",
                "doubtful",
                Feather.ALERT_TRIANGLE,
                Messages.of(
                        doubt.unlisted() ? "composer.unlisted" : "composer.mistyped", Controls.shortened(address, 60)));
        doubt.nearMatch().ifPresent(meant -> {
            Hyperlink use = named(
                    "use-near-match",
                    Controls.link(
                            Messages.of("composer.useInstead", meant.address()), () -> check.replace(address, meant)));
            use.setMnemonicParsing(false);
            use.setMinWidth(Region.USE_PREF_SIZE);
            notice.getChildren().addAll(Controls.spacer(), use);
        });
        return notice;
    }
}

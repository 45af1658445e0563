package org.pairmail.desktop.compose;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.scene.Scene;
import javafx.scene.control.Hyperlink;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.stage.Window;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.core.PairmailException;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.realms.RealmDialogs;
import org.pairmail.engine.mail.Recipients;
import org.pairmail.engine.vault.OtherRealms;
import org.pairmail.engine.vault.RealmChange;
import org.pairmail.engine.vault.SealingPolicy;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.Failure;

/**
 * Finds the realms of the recipients that the user types, and says what it has found. A lookup tells a domain that someone is
 * writing to it. So there is none for an address that is still being typed, for anonymous mail, or for an address that the
 * mail began with, which a stranger may have chosen. The user can ask for that one.
 */
final class RealmNotices {
    /** In one composer, so that a pasted list causes no flood. */
    private static final int MAX_UNASKED = 10;

    private static final int MAX_NOTICES = 3;

    /** It goes up whenever the notices would differ. */
    final IntegerProperty version = new SimpleIntegerProperty();

    private final ComposerModel model;
    private final RecipientCheck check;
    private final OtherRealms others;
    private final Window window;
    private final Set<String> untyped;
    private final Set<String> running = new HashSet<>();
    private final Map<String, Optional<RealmDialogs.Result>> results = new HashMap<>();

    /** The domains whose fingerprint the user has been shown. */
    private final Set<String> seen = new HashSet<>();

    /** Those that the user has asked about, and so wants to hear of even if they have no realm. */
    private final Set<String> asked = new HashSet<>();

    private final List<Runnable> waiting = new ArrayList<>();

    RealmNotices(ComposerModel model, Window window) {
        this.model = model;
        this.window = window;
        check = model.recipients;
        others = model.mail.service.keyring.others;
        untyped = Stream.of(model.to, model.cc, model.bcc)
                .flatMap(field -> addressesIn(field.get()))
                .collect(Collectors.toSet());
        check.verdicts.addListener((property, before, now) -> Platform.runLater(this::lookUpFinished));
        check.outdated.addListener((property, before, now) -> lookUpFinished());
        window.sceneProperty()
                .flatMap(Scene::focusOwnerProperty)
                .addListener((property, before, now) -> lookUpFinished());
    }

    private static Stream<String> addressesIn(String text) {
        return Recipients.entriesOf(text).stream().flatMap(entry -> {
            try {
                return Recipients.parse(entry + ";").stream()
                        .map(recipient -> recipient.address().toString());
            } catch (PairmailException notAnAddress) {
                return Stream.empty();
            }
        });
    }

    private static String domainOf(String address) {
        return address.substring(address.lastIndexOf('@') + 1);
    }

    private void lookUpFinished() {
        Scene scene = window.getScene();
        if (scene != null && !check.outdated.get()) {
            lookUpTyped(scene.getFocusOwner() instanceof RecipientField field ? atCaretOf(field) : Set.of());
        }
    }

    private static Set<String> atCaretOf(RecipientField field) {
        String[] before = field.getText(0, field.getCaretPosition()).split("[,;]", -1);
        String after =
                field.getText(field.getCaretPosition(), field.getLength()).split("[,;]", -1)[0];
        return addressesIn(before[before.length - 1] + after).collect(Collectors.toSet());
    }

    private void lookUpTyped(Set<String> unfinished) {
        domainsOf(recipients().filter(address -> !untyped.contains(address) && !unfinished.contains(address)))
                .filter(this::mayBeLookedUp)
                .forEach(domain -> {
                    if (results.size() + running.size() < MAX_UNASKED) {
                        lookUp(domain);
                    }
                });
    }

    /** Those outside the author's own realm. */
    private Stream<String> recipients() {
        return check.verdicts.get().stream()
                .filter(verdict -> !verdict.disputed()
                        && verdict.reach()
                                .filter(reach -> reach != SealingPolicy.Reach.VERIFIED)
                                .isPresent())
                .map(RecipientCheck.Verdict::address);
    }

    private static Stream<String> domainsOf(Stream<String> addresses) {
        return addresses.map(RealmNotices::domainOf).distinct();
    }

    private boolean isOutside(String domain) {
        return check.unencryptable().stream()
                .anyMatch(address -> domainOf(address).equals(domain));
    }

    /** One that the user has pinned is asked again, since that is how a change shows. */
    private boolean mayBeLookedUp(String domain) {
        try {
            return !check.anonymous.get()
                    && !results.containsKey(domain)
                    && !running.contains(domain)
                    && others.pins().administered(domain).isEmpty()
                    && (isOutside(domain) || others.pins().inForce(domain).isPresent())
                    && others.hasServerFor(domain);
        } catch (IOException unusable) {
            DiagnosticLog.note(Failure.of(unusable));
            return false;
        }
    }

    private void lookUp(String domain) {
        running.add(domain);
        redraw();
        BackgroundExecutor.ANY_ORDER.run(
                () -> RealmDialogs.lookUp(model.mail, domain),
                result -> ended(domain, Optional.of(result)),
                none -> ended(domain, Optional.empty()));
    }

    private void ended(String domain, Optional<RealmDialogs.Result> result) {
        running.remove(domain);
        results.put(domain, result);
        redraw();
        if (running.isEmpty()) {
            List<Runnable> due = List.copyOf(waiting);
            waiting.clear();
            due.forEach(Runnable::run);
        }
    }

    private void redraw() {
        version.set(version.get() + 1);
    }

    private Optional<RealmDialogs.Result> unpinned(String domain) {
        return results.getOrDefault(domain, Optional.empty())
                .filter(unused -> isOutside(domain) && !check.anonymous.get());
    }

    /** Whether its domain has a realm that only waits to be pinned. */
    boolean hasUnpinnedRealm(String outsider) {
        return unpinned(domainOf(outsider)).isPresent();
    }

    /** Whether a realm of their own may yet be, or has been, found for one of these outsiders. They then need no invitation. */
    boolean mayHaveRealm(List<String> outsiders) {
        return domainsOf(outsiders.stream())
                .anyMatch(domain -> running.contains(domain) || unpinned(domain).isPresent());
    }

    /** Whether it is another organisation's realm that is in doubt for one of these, and not the extent of the user's own. */
    boolean concernsOthers(List<String> disputed) {
        return model.mail.service.keyring.memberships().stream()
                        .allMatch(own -> own.holders().isEmpty())
                || domainsOf(disputed.stream())
                        .anyMatch(domain ->
                                model.mail.people.get().domains.find(domain).isPresent());
    }

    /** Before a mail goes unencrypted, its typed outsiders are looked up, and the user is asked once about each realm found. */
    void beforeSending(Runnable then) {
        if (check.unencryptable().isEmpty()) {
            then.run();
            return;
        }
        lookUpTyped(Set.of());
        if (running.isEmpty()) {
            askAboutFound(then);
        } else {
            // The user may go on typing meanwhile.
            waiting.add(() -> check.update(() -> askAboutFound(then)));
        }
    }

    private void askAboutFound(Runnable then) {
        Optional<RealmDialogs.Result> next = domainsOf(recipients())
                .filter(domain -> !seen.contains(domain))
                .flatMap(domain -> unpinned(domain).stream())
                .findFirst();
        if (!window.isShowing()) {
            return;
        }
        if (next.isEmpty()) {
            then.run();
        } else {
            ask(next.get(), () -> askAboutFound(then));
        }
    }

    private void ask(RealmDialogs.Result result, Runnable then) {
        seen.add(result.finding().domain());
        apply(new RealmDialogs(model.mail, window).ask(result), then);
    }

    private void apply(Optional<RealmDialogs.Decision> work, Runnable then) {
        if (work.isEmpty()) {
            then.run();
            return;
        }
        Runnable checkAgain = () -> check.update(() -> {
            redraw();
            then.run();
        });
        BackgroundExecutor.ANY_ORDER.run(
                work.get(),
                done -> {
                    RealmDialogs.pinsChanged(model.mail);
                    checkAgain.run();
                },
                problem -> {
                    model.problem.set(problem);
                    checkAgain.run();
                });
    }

    List<HBox> notices() {
        return domainsOf(recipients())
                .flatMap(domain -> noticeFor(domain).stream())
                .limit(MAX_NOTICES)
                .toList();
    }

    private Optional<HBox> noticeFor(String domain) {
        String shown = Controls.shortened(domain, 60);
        Optional<RealmChange> change = changeOf(domain);
        if (change.isPresent()) {
            return Optional.of(withLink(
                    notice("realm-changed", "doubtful", Feather.ALERT_TRIANGLE, RealmDialogs.describe(change.get())),
                    "review-realm",
                    () -> apply(new RealmDialogs(model.mail, window).askToAccept(change.get()), () -> {})));
        }
        if (!isOutside(domain)) {
            return Optional.empty();
        }
        if (running.contains(domain)) {
            return Optional.of(
                    notice("realm-sought", "plain", Feather.SEARCH, Messages.of("composer.seekingRealm", shown)));
        }
        if (mayBeLookedUp(domain) && domainsOf(untyped.stream()).anyMatch(domain::equals)) {
            return Optional.of(withLink(
                    notice("realm-unknown", "plain", Feather.HELP_CIRCLE, Messages.of("composer.realmUnknown", shown)),
                    "find-realm",
                    () -> {
                        lookUp(domain);
                        asked.add(domain);
                    }));
        }
        return unpinned(domain)
                .map(result -> withLink(
                        notice("realm-found", "doubtful", Feather.KEY, Messages.of("composer.realmFound", shown)),
                        "pin-realm",
                        () -> ask(result, () -> {})))
                .or(() -> Optional.of(domain)
                        .filter(asked::contains)
                        .map(unused ->
                                notice("realm-none", "plain", Feather.INFO, Messages.of("composer.noRealm", shown))));
    }

    private Optional<RealmChange> changeOf(String domain) {
        try {
            return others.changeOf(domain);
        } catch (PairmailException unreadable) {
            DiagnosticLog.note(Failure.of(unreadable));
            return Optional.empty();
        }
    }

    private static HBox notice(String id, String tone, Feather icon, String words) {
        return named(id, styled(Controls.notice(tone, icon, words), "slim"));
    }

    private static HBox withLink(HBox notice, String name, Runnable action) {
        Hyperlink link = named(name, Controls.link(Messages.of("composer." + name), action));
        link.setMinWidth(Region.USE_PREF_SIZE);
        notice.getChildren().addAll(Controls.spacer(), link);
        return notice;
    }
}

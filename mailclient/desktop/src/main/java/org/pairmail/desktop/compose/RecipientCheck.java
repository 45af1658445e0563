package org.pairmail.desktop.compose;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.animation.PauseTransition;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.WeakChangeListener;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Recipient;
import org.pairmail.engine.mail.Recipients;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.engine.people.Completions;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.engine.people.MistypedAddresses;
import org.pairmail.engine.profile.Accounts;
import org.pairmail.engine.vault.NewPartners;
import org.pairmail.engine.vault.SealingPolicy;
import org.pairmail.mime.Mailbox;

/** What would happen to the mail as it is addressed now, kept up to date while the user types. */
final class RecipientCheck {
    final ObjectProperty<List<Verdict>> verdicts = new SimpleObjectProperty<>(List.of());
    final ObjectProperty<Completions> completions = new SimpleObjectProperty<>(Completions.NONE);

    /** Whether the verdicts are for other text than the fields now hold, or were made before the directory was read. */
    final BooleanProperty outdated = new SimpleBooleanProperty();

    /** A request to the key server would tell it who is writing. */
    final BooleanProperty anonymous;

    /** Whether the author's organisation lets them make outsiders partners. */
    final BooleanProperty mayAddPartners = new SimpleBooleanProperty();

    private final MailService service;
    private final ObjectProperty<Accounts.Identity> from;
    private final List<StringProperty> fields;
    private final BackgroundExecutor background = BackgroundExecutor.inOrder();
    private final ChangeListener<KnownPeople> reloading = (property, before, now) -> loadPeople();
    private boolean askedKeyServers;
    private boolean askedDirectory;

    /** With no {@code reach}, the text is not an address. It is {@code disputed} where a split realm's holders disagree on it. */
    record Verdict(
            String address,
            Optional<SealingPolicy.Reach> reach,
            Optional<MistypedAddresses.Doubt> doubt,
            boolean disputed) {}

    RecipientCheck(
            MailModel mail,
            ObjectProperty<Accounts.Identity> from,
            List<StringProperty> fields,
            BooleanProperty anonymous) {
        this.anonymous = anonymous;
        service = mail.service;
        this.from = from;
        this.fields = fields;
        PauseTransition typing = new PauseTransition(javafx.util.Duration.millis(400));
        typing.setOnFinished(event -> update(() -> {}));
        from.addListener((property, before, now) -> update(() -> {}));
        fields.forEach(field -> field.addListener((property, before, now) -> {
            outdated.set(true);
            typing.playFromStart();
        }));
        update(() -> {});
        loadPeople();
        // Weakly, since the main window outlives a composer.
        mail.people.addListener(new WeakChangeListener<>(reloading));
    }

    private void loadPeople() {
        BackgroundExecutor.ANY_ORDER.run(
                service.people::completions,
                loaded -> {
                    completions.set(loaded);
                    update(() -> {});
                },
                problem -> {});
    }

    private List<String> typed() {
        return fields.stream().map(StringProperty::get).toList();
    }

    void update(Runnable then) {
        String author = from.get().author().address();
        List<String> typed = typed();
        Completions people = completions.get();
        background.run(
                () -> check(author, typed, people),
                found -> {
                    verdicts.set(found);
                    mayAddPartners.set(newPartners().areAllowed());
                    outdated.set(!typed.equals(typed()) || people.equals(Completions.NONE));
                    then.run();
                    if (!anonymous.get()) {
                        askKeyServers();
                    }
                },
                problem -> then.run());
    }

    /** A partner or a colleague may have been invited since they were last asked. */
    private void askKeyServers() {
        if (!(unencryptable().isEmpty() && disputed().isEmpty()) && !askedKeyServers) {
            askedKeyServers = true;
            BackgroundExecutor.ANY_ORDER.act(service.keyring::learn, () -> update(() -> {}), problem -> {});
        }
        if (verdicts.get().stream().anyMatch(verdict -> verdict.doubt.isPresent()) && !askedDirectory) {
            askedDirectory = true;
            BackgroundExecutor.ANY_ORDER.act(service.people::refresh, this::loadPeople, problem -> {});
        }
    }

    private List<Verdict> check(String author, List<String> typed, Completions people) throws PairmailException {
        SealingPolicy sealing = new SealingPolicy(service.keyring, Address.parse(author));
        Set<Verdict> found = new LinkedHashSet<>();
        for (String entry : typed.stream()
                .flatMap(field -> Recipients.entriesOf(field).stream())
                .toList()) {
            try {
                for (Recipient recipient : Recipients.parse(entry + ";")) {
                    String address = recipient.address().toString();
                    found.add(new Verdict(
                            address,
                            Optional.of(sealing.reach(recipient.address())),
                            people.mistyped.doubtAbout(address),
                            isDisputed(recipient.address())));
                }
            } catch (PairmailException notAnAddress) {
                found.add(new Verdict(SafeText.line(entry), Optional.empty(), Optional.empty(), false));
            }
        }
        return List.copyOf(found);
    }

    private boolean isDisputed(Address recipient) {
        try {
            service.keyring.checkUndisputed(recipient);
            return false;
        } catch (IOException disagreement) {
            return true;
        }
    }

    List<String> disputed() {
        return verdicts.get().stream()
                .filter(Verdict::disputed)
                .map(Verdict::address)
                .toList();
    }

    boolean allAreAddresses() {
        return verdicts.get().stream().allMatch(verdict -> verdict.reach.isPresent());
    }

    /** Those for whose sake the mail may go unencrypted. It never may while a recipient is disputed. */
    List<String> unencryptable() {
        if (!disputed().isEmpty()) {
            return List.of();
        }
        return verdicts.get().stream()
                .filter(verdict -> verdict.reach.equals(Optional.of(SealingPolicy.Reach.NONE)))
                .map(Verdict::address)
                .toList();
    }

    NewPartners newPartners() {
        return new NewPartners(service.keyring, from.get().author().address());
    }

    /** In each field that has the mistyped address. */
    void replace(String mistyped, Mailbox meant) {
        for (StringProperty field : fields) {
            Recipients.replace(field.get(), mistyped, meant).ifPresent(field::set);
        }
        update(() -> {});
    }
}

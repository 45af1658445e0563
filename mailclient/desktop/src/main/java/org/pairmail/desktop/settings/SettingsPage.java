package org.pairmail.desktop.settings;

import static org.pairmail.desktop.controls.Controls.named;
import static org.pairmail.desktop.controls.Controls.styled;

import atlantafx.base.theme.Styles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.desktop.controls.BackgroundExecutor;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Dialogs;
import org.pairmail.desktop.controls.FormPage;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.desktop.controls.Theme;
import org.pairmail.desktop.importing.ImportWindow;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.setup.AccountPage;
import org.pairmail.desktop.setup.InvitationPage;
import org.pairmail.desktop.setup.KeyBackupDialogs;
import org.pairmail.desktop.setup.StrengthHint;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Account;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.SystemKeyring;
import org.pairmail.support.DiagnosticLog;
import org.pairmail.support.Failure;

/** Accounts, keys, other organisations, and this device's own settings. */
public final class SettingsPage {
    private static final PseudoClass NARROW = PseudoClass.getPseudoClass("narrow");
    private static final double ROOMY_WIDTH = 1000;

    private final MailModel model;
    private final MailService service;
    private final Consumer<Parent> navigate;
    private final SettingsWidgets sections;
    private final TabPane tabs = new TabPane();
    private final BorderPane root = new BorderPane(tabs);
    private final KeySections keys;
    private final RuleSections rules;
    private Optional<InvitationPage> enrolling = Optional.empty();
    private Runnable close = () -> {};

    public SettingsPage(MailModel model, Consumer<Parent> navigate) {
        this.model = model;
        this.navigate = navigate;
        service = model.service;
        sections = new SettingsWidgets(model, this::draw);
        keys = new KeySections(model, sections);
        rules = new RuleSections(model, sections, navigate, this::open);
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        tabs.widthProperty()
                .subscribe(width -> tabs.pseudoClassStateChanged(NARROW, width.doubleValue() < ROOMY_WIDTH));
        for (String name :
                List.of("accounts", "rules", "bridge", "keys", "realms", "keywords", "anonymous", "device")) {
            Tab tab = new Tab(Messages.of("settings.tab." + name));
            tab.setId("tab-" + name);
            tabs.getTabs().add(tab);
        }
        keysTab().setOnSelectionChanged(event -> checkHoldersIfInSight());
        Button back =
                named("back", Controls.button(Messages.of("settings.back"), Feather.ARROW_LEFT, () -> close.run()));
        back.setCancelButton(true);
        root.setTop(styled(
                new HBox(
                        back,
                        styled(new Label(Messages.of("action.settings")), Styles.TITLE_4),
                        Controls.spacer(),
                        model.settingsTask.view()),
                "window-bar",
                "top-bar"));
        root.setBottom(new VBox(
                named("error", styled(Controls.notice("bad", Feather.ALERT_CIRCLE, sections.problem), "flush")),
                named("news", styled(Controls.notice("good", Feather.CHECK, sections.news), "flush"))));
    }

    public void onClose(Runnable action) {
        close = action;
    }

    public void open() {
        sections.problem.set("");
        sections.news.set("");
        draw();
        navigate.accept(root);
        BackgroundExecutor.ANY_ORDER.act(service.keyring::learn, this::draw, sections.problem::set);
        checkHoldersIfInSight();
    }

    public void openKeys() {
        open();
        tabs.getSelectionModel().select(keysTab());
    }

    private Tab keysTab() {
        return tabs.getTabs().stream()
                .filter(tab -> tab.getId().equals("tab-keys"))
                .findFirst()
                .orElseThrow();
    }

    private void checkHoldersIfInSight() {
        if (keysTab().isSelected()) {
            keys.checkHolders();
        }
    }

    /** Straight from the mail, and back to it. */
    public void openDoctor() {
        openDoctor(() -> close.run());
    }

    private void openDoctor(Runnable back) {
        DoctorPage page = new DoctorPage(model, back);
        navigate.accept(page.root());
        page.start();
    }

    private VBox connection() {
        return SettingsWidgets.card(
                Messages.of("settings.connection"),
                SettingsWidgets.row(
                        Messages.of("settings.doctorTitle"),
                        Messages.of("settings.doctorDetail"),
                        SettingsWidgets.button("doctor", Feather.ACTIVITY, () -> openDoctor(this::open))));
    }

    private void draw() {
        try {
            List<List<VBox>> cards = List.of(
                    List.of(accounts(), connection()),
                    rules.cards(),
                    new BridgeSections(model, sections).cards(),
                    keys.own(this::enrolAgain),
                    List.of(new OtherRealmsCard(model, sections).draw()),
                    new KeywordSections(model, sections).cards(),
                    List.of(new CascadeSection(model, sections).card()),
                    List.of(vault(), appearance(), support()));
            for (int i = 0; i < cards.size(); i++) {
                VBox column = styled(new VBox(cards.get(i).toArray(Node[]::new)), "settings-column");
                ScrollPane scroll = styled(new ScrollPane(styled(new StackPane(column), "form-page")), "form-scroll");
                scroll.setFitToWidth(true);
                tabs.getTabs().get(i).setContent(scroll);
            }
        } catch (IOException e) {
            sections.problem.set(Messages.sentence(Failure.of(e)));
        }
    }

    private VBox accounts() {
        VBox card = SettingsWidgets.card(Messages.of("settings.tab.accounts"));
        for (Account account : service.accounts.all()) {
            Button remove = SettingsWidgets.button("remove", Feather.TRASH_2, () -> {
                if (Dialogs.confirm(model.window, "removeAccount", true, account.address())) {
                    model.connections.stop();
                    sections.run(() -> {
                        service.accounts.remove(account.address());
                        return Messages.of("settings.removed", account.address());
                    });
                }
            });
            remove.setDisable(service.accounts.all().size() == 1);
            card.getChildren()
                    .add(SettingsWidgets.row(
                            account.address(),
                            noteOn(account),
                            SettingsWidgets.button(
                                    "import", Feather.UPLOAD_CLOUD, () -> ImportWindow.open(model, account.address())),
                            SettingsWidgets.button("change", Feather.EDIT, () -> editAccount(account.address())),
                            remove));
        }
        card.getChildren().add(SettingsWidgets.button("add-account", Feather.PLUS, () -> editAccount("")));
        return card;
    }

    private String noteOn(Account account) {
        if (service.keyring.holding(account.address()).isPresent()) {
            return Messages.of("settings.withKey", account.imap().host());
        }
        boolean recovered = service.keyring.memberships().stream()
                .anyMatch(held -> held.memberStatus().rights().recovered().containsKey(account.address()));
        return recovered
                ? Messages.of("settings.kind.recovered")
                : Messages.of("settings.withoutKey", account.imap().host());
    }

    private void editAccount(String address) {
        navigate.accept(new AccountPage(service, model.desktop, address, Optional.of(this::open), () -> {
                    model.watchAccounts();
                    open();
                    sections.news.set(Messages.of("settings.saved"));
                })
                .root());
    }

    public void enrolAgain() {
        navigate.accept(invitationPage().root());
    }

    /** The one that is shown, if any, so that the links of several holders come together. */
    public InvitationPage invitationPage() {
        InvitationPage page = enrolling.filter(InvitationPage::isShown).orElseGet(this::newInvitationPage);
        enrolling = Optional.of(page);
        return page;
    }

    private InvitationPage newInvitationPage() {
        return new InvitationPage(
                service.vault.profile,
                Optional.of(service),
                model.desktop,
                Optional.of(this::open),
                enrolled -> service.accounts.awaited().ifPresentOrElse(this::editAccount, this::open));
    }

    private VBox vault() {
        Profile profile = service.vault.profile;
        CheckBox remembered = named("keyring", new CheckBox(Messages.of("settings.keyring")));
        remembered.setSelected(SystemKeyring.isChosenFor(profile));
        remembered.setOnAction(event -> {
            boolean wanted = remembered.isSelected();
            sections.run(() -> {
                if (wanted) {
                    SystemKeyring.remember(service.vault);
                } else {
                    SystemKeyring.forget(profile);
                }
                return "";
            });
        });
        return SettingsWidgets.card(
                Messages.of("settings.vault"),
                SettingsWidgets.row(
                        Messages.of("unlock.passphrase"),
                        Messages.of("unlock.intro"),
                        SettingsWidgets.button("change-passphrase", Feather.KEY, this::changePassphrase)),
                remembered);
    }

    private void changePassphrase() {
        PasswordField present = named("present", new PasswordField());
        PasswordField fresh = named("passphrase", new PasswordField());
        PasswordField repeated = named("repeated", new PasswordField());
        sections.submit(
                "passphrase",
                () -> {
                    List<String> typed = List.of(present.getText(), fresh.getText(), repeated.getText());
                    return () -> {
                        service.vault.changePassphrase(
                                typed.get(0).toCharArray(), KeyBackupDialogs.typedTwice(typed.get(1), typed.get(2)));
                        SystemKeyring.keepUp(service.vault);
                        return Messages.of("passphrase.changed");
                    };
                },
                FormPage.labelled(Messages.of("passphrase.present"), present),
                StrengthHint.labelled(Messages.of("passphrase.new"), fresh),
                FormPage.labelled(Messages.of("invitation.repeat"), repeated));
    }

    private VBox support() {
        return SettingsWidgets.card(
                Messages.of("settings.support"),
                SettingsWidgets.row(
                        Messages.of("settings.logTitle"),
                        Messages.of("settings.logDetail"),
                        SettingsWidgets.button(
                                "save-log",
                                Feather.DOWNLOAD,
                                () -> model.desktop
                                        .dialogs()
                                        .save(model.window, "pairmail.log")
                                        .ifPresent(file -> sections.run(() -> {
                                            PrivateFiles.write(
                                                    file,
                                                    out -> DiagnosticLog.copy(service.vault.profile.logFolder(), out));
                                            return Messages.of("main.saved", file);
                                        })))));
    }

    private VBox appearance() {
        CheckBox dark = named("dark", new CheckBox(Messages.of("settings.dark")));
        dark.setSelected(Theme.isDark(service.vault.profile));
        dark.setOnAction(event -> {
            boolean wanted = dark.isSelected();
            BackgroundExecutor.ANY_ORDER.act(
                    () -> Theme.setDark(service.vault.profile, wanted), () -> {}, sections.problem::set);
        });
        return SettingsWidgets.card(Messages.of("settings.appearance"), dark);
    }
}

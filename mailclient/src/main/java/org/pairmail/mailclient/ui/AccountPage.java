package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;
import static org.pairmail.mailclient.ui.Controls.styled;

import atlantafx.base.theme.Styles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.Parent;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.pairmail.core.Address;
import org.pairmail.core.internal.support.Authorities;
import org.pairmail.core.internal.support.Server;
import org.pairmail.mailclient.service.Account;
import org.pairmail.mailclient.service.MailService;

/** The mail account's settings, at first run and later. */
final class AccountPage {
    private final FormPage page;
    private final TextField name = named("name", new TextField());
    private final TextField user = named("user", new TextField());
    private final PasswordField password = named("password", new PasswordField());
    private final ServerRow imap;
    private final ServerRow smtp;
    private final StringProperty authorities = new SimpleStringProperty("");

    private static final class ServerRow {
        final TextField server = new TextField();
        final ComboBox<String> security = new ComboBox<>();
        final HBox row;

        ServerRow(String protocol, Address address) {
            named(protocol, server).setPromptText(Words.of("account." + protocol + "Prompt", address.domain()));
            named(protocol + "-security", security).getItems().add(Words.of("account.automatic"));
            Stream.of(Server.Security.values())
                    .forEach(kind -> security.getItems().add(kind.name()));
            security.getSelectionModel().selectFirst();
            VBox wide = FormPage.labelled(Words.of("account." + protocol), server);
            HBox.setHgrow(wide, Priority.ALWAYS);
            row = new HBox(12, wide, FormPage.labelled(Words.of("account.security"), security));
        }

        void fill(Server known) {
            server.setText(known.toString());
            security.setValue(known.security().name());
        }

        Optional<Server.Security> chosenSecurity() {
            return Stream.of(Server.Security.values())
                    .filter(kind -> kind.name().equals(security.getValue()))
                    .findFirst();
        }
    }

    AccountPage(MailService service, FileDialogs dialogs, Consumer<MailService> done) {
        Address address = service.address().orElseThrow();
        Optional<Account> existing = service.account();
        page = new FormPage(
                Words.of("account.title"),
                Words.of(existing.isPresent() ? "account.introAgain" : "account.intro", address));
        imap = new ServerRow("imap", address);
        smtp = new ServerRow("smtp", address);
        user.setText(address.toString());
        HBox login = new HBox(
                12,
                FormPage.labelled(Words.of("account.user"), user),
                FormPage.labelled(Words.of("account.password"), password));
        login.getChildren().forEach(half -> HBox.setHgrow(half, Priority.ALWAYS));
        String fingerprint =
                service.realm().orElseThrow().id().replaceAll("(.{8})", "$1 ").strip();
        page.add(
                FormPage.labelled(Words.of("account.name"), name),
                imap.row,
                smtp.row,
                login,
                authorityLink(dialogs),
                styled(
                        Controls.paragraph(Words.of("account.fingerprint", fingerprint)),
                        Styles.TEXT_MUTED,
                        Styles.TEXT_SMALL));
        existing.ifPresent(account -> {
            fill(account);
            page.addCancel(() -> done.accept(service));
        });
        page.addSubmit(Words.of("account.submit"), () -> saving(service, address), done);
    }

    private Hyperlink authorityLink(FileDialogs dialogs) {
        Hyperlink link = named("authority", new Hyperlink());
        link.textProperty()
                .bind(authorities.map(
                        pem -> Words.of(pem.isEmpty() ? "account.authority" : "account.authorityChosen")));
        link.setOnAction(event -> {
            link.setVisited(false);
            List<Path> files = dialogs.open(link.getScene().getWindow());
            if (!files.isEmpty()) {
                page.run(() -> Authorities.read(files.get(0)), authorities::set);
            }
        });
        return link;
    }

    private void fill(Account account) {
        name.setText(account.name());
        user.setText(account.user());
        password.setText(account.password());
        imap.fill(account.imap());
        smtp.fill(account.smtp());
        authorities.set(account.authorities());
    }

    private Callable<MailService> saving(MailService service, Address address) {
        String typedName = name.getText().strip();
        String typedUser = user.getText().strip();
        String typedPassword = password.getText();
        String incoming = imap.server.getText();
        String outgoing = smtp.server.getText();
        Optional<Server.Security> incomingSecurity = imap.chosenSecurity();
        Optional<Server.Security> outgoingSecurity = smtp.chosenSecurity();
        String trusted = authorities.get();
        return () -> {
            service.setAccount(new Account(
                    address.toString(),
                    typedName,
                    typedUser,
                    typedPassword,
                    Server.imap(incoming, incomingSecurity),
                    Server.smtp(outgoing, outgoingSecurity),
                    trusted));
            return service;
        };
    }

    Parent root() {
        return page.root();
    }
}

package org.pairmail.mailclient.ui;

import static org.pairmail.mailclient.ui.Controls.named;

import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Server;

/** The fields for one mail server. */
final class ServerRow {
    final TextField server = new TextField();
    final HBox row;

    private final ComboBox<String> security = new ComboBox<>();
    private final boolean incoming;

    ServerRow(String protocol) {
        incoming = protocol.equals("imap");
        named(protocol, server).setPromptText(Words.of("account." + protocol + "Prompt"));
        named(protocol + "-security", security).getItems().add(Words.of("account.automatic"));
        Stream.of(Server.Security.values()).forEach(kind -> security.getItems().add(kind.name()));
        security.getSelectionModel().selectFirst();
        VBox wide = FormPage.labelled(Words.of("account." + protocol), server);
        HBox.setHgrow(wide, Priority.ALWAYS);
        row = new HBox(12, wide, FormPage.labelled(Words.of("account.security"), security));
    }

    void fill(Server known) {
        server.setText(known.toString());
        security.setValue(known.security().name());
    }

    Server read() throws Failure {
        Optional<Server.Security> chosen = Stream.of(Server.Security.values())
                .filter(kind -> kind.name().equals(security.getValue()))
                .findFirst();
        return incoming ? Server.imap(server.getText(), chosen) : Server.smtp(server.getText(), chosen);
    }
}

package org.pairmail.desktop.people;

import static org.pairmail.desktop.controls.Controls.styled;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.geometry.Bounds;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.Recipients;
import org.pairmail.engine.people.DomainWarning;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.engine.people.ShownPerson;
import org.pairmail.engine.store.MailSummary;
import org.pairmail.mime.Mailbox;

/**
 * Who a row of the list is from or to. A name stands alone only for a verified sender whom the directory or the address book
 * names. Any other has its address beside it, in a label of its own that the name can neither reorder nor push out.
 *
 * @param name may be empty, and so may {@code address}
 * @param suspect whether the sender could be taken for someone else
 */
public record PersonLine(String name, String address, boolean suspect) {
    private static final int MAX_LENGTH = 200;
    private static final double MIN_ADDRESS_WIDTH = 130;

    public static PersonLine from(MailSummary mail, KnownPeople known) {
        Protection.Level level = mail.level().orElse(Protection.Level.UNREADABLE);
        List<ShownPerson> senders = mail.from().stream()
                .limit(10)
                .map(sender -> known.sender(sender, level))
                .toList();
        boolean suspect = senders.stream().anyMatch(sender -> sender.resembles().isPresent())
                || known.warningAbout(mail).filter(DomainWarning::standsOut).isPresent();
        if (senders.size() != 1) {
            return new PersonLine(
                    "", senders.stream().map(PersonLine::addressOf).collect(Collectors.joining(", ")), suspect);
        }
        ShownPerson sender = senders.get(0);
        return new PersonLine(sender.name(), sender.nameSuffices() ? "" : addressOf(sender), suspect);
    }

    static String addressOf(ShownPerson person) {
        return person.address().isEmpty() ? Messages.of("person.noAddress") : person.address();
    }

    /** {@code recipients} are as they were typed, or addresses. */
    public static PersonLine to(String recipients, KnownPeople known) {
        String names = Recipients.entriesOf(Controls.shortened(recipients, 4 * MAX_LENGTH)).stream()
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .map(entry -> {
                    ShownPerson person = known.recipient(new Mailbox("", entry));
                    return person.nameSuffices()
                            ? person.name()
                            : person.address().isEmpty() ? entry : person.address();
                })
                .collect(Collectors.joining(", "));
        return new PersonLine(Messages.of(names.isEmpty() ? "mail.toNobody" : "mail.to", names), "", false);
    }

    /** For a screen reader. */
    public String spoken() {
        return Stream.of(suspect ? Messages.of("person.suspect") : "", name, address)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    public HBox view() {
        HBox line = new HBox(5) {
            /** In a narrow list, even the address must give way, or it would lie over the time. */
            @Override
            protected void layoutChildren() {
                super.layoutChildren();
                for (Node part : getChildren()) {
                    Bounds size = part.getLayoutBounds();
                    part.resize(
                            Math.max(0, Math.min(size.getWidth(), getWidth() - part.getLayoutX())), size.getHeight());
                }
            }
        };
        line.setAlignment(Pos.CENTER_LEFT);
        line.setMinWidth(0);
        if (suspect) {
            line.getChildren().add(styled(new FontIcon(Feather.ALERT_TRIANGLE), "bad"));
        }
        if (!name.isEmpty()) {
            Label label = new Label(Controls.shortened(name, MAX_LENGTH));
            label.setMinWidth(0);
            line.getChildren().add(label);
        }
        if (!address.isEmpty()) {
            line.getChildren().add(addressLabel());
        }
        return line;
    }

    private Label addressLabel() {
        Label label = new Label(address.substring(Math.max(0, address.length() - 2 * MAX_LENGTH))) {
            @Override
            protected double computeMinWidth(double height) {
                return Math.min(computePrefWidth(height), MIN_ADDRESS_WIDTH);
            }
        };
        // The end says whose address it is: bob@example.org.evil.test must not be cut to its start.
        label.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        return name.isEmpty() ? label : styled(label, "address");
    }
}

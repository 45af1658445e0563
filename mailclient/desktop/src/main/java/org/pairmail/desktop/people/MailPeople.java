package org.pairmail.desktop.people;

import static org.pairmail.desktop.controls.Controls.named;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javafx.beans.property.SimpleStringProperty;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.desktop.controls.Controls;
import org.pairmail.desktop.controls.Messages;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.people.DomainWarning;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.engine.people.ShownPerson;
import org.pairmail.mime.Mailbox;

/** The people of one mail, for the reader's header. */
public final class MailPeople {
    private static final int MAX_PEOPLE = 100;

    private final ShownMail mail;
    private final KnownPeople known;

    public MailPeople(ShownMail mail, KnownPeople known) {
        this.mail = mail;
        this.known = known;
    }

    private List<ShownPerson> in(String header) {
        return known.in(mail, header).limit(MAX_PEOPLE).toList();
    }

    /** One header's people, each with the address. */
    public String line(String header) {
        int more = mail.content().headers().mailboxes(header).size() - MAX_PEOPLE;
        String people = in(header).stream()
                .map(person -> person.address().isEmpty()
                        ? (person.name() + " " + PersonLine.addressOf(person)).strip()
                        : person.inFull())
                .collect(Collectors.joining(", "));
        return more > 0 ? Messages.of("person.andMore", people, more) : people;
    }

    /** For a mail whose time of arrival is not known. */
    public Optional<HBox> warning() {
        return warning(Instant.MAX);
    }

    /** The weightiest thing that the reader should know of a sender who may not be who they seem. */
    public Optional<HBox> warning(Instant arrival) {
        for (ShownPerson sender : in("From")) {
            if (sender.resembles().isPresent()) {
                Mailbox other = sender.resembles().get();
                return Optional.of(notice(
                        "bad",
                        Messages.of(
                                known.isColleague(other.address())
                                        ? "person.resemblesColleague"
                                        : "person.resemblesContact",
                                known.recipient(other).inFull(),
                                PersonLine.addressOf(sender))));
            }
        }
        Optional<DomainWarning> domain = known.warningAbout(mail, arrival);
        if (domain.filter(DomainWarning::standsOut).isPresent()) {
            return domain.map(MailPeople::notice);
        }
        return in("From").stream()
                .filter(sender -> mail.protection().level() == Protection.Level.NOT_ENCRYPTED
                        && known.isColleague(sender.address()))
                .findFirst()
                .map(sender -> notice("doubtful", Messages.of("person.unverifiedColleague")))
                .or(() -> domain.map(MailPeople::notice));
    }

    private static HBox notice(DomainWarning warning) {
        return notice(
                warning.standsOut() ? "bad" : "doubtful",
                Messages.of("domain." + warning.kind(), Controls.shortened(warning.claimed(), 300), warning.known()));
    }

    private static HBox notice(String tone, String text) {
        return named("sender-warning", Controls.notice(tone, Feather.ALERT_TRIANGLE, new SimpleStringProperty(text)));
    }
}

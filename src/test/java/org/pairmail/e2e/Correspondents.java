package org.pairmail.e2e;

import jakarta.mail.Message;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.pairmail.core.Address;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.SealingPolicy;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.support.Tokens;

/** Devices of real key servers, with their mail in memory. */
final class Correspondents implements AutoCloseable {
    final FakeMailServer mail;
    private final Path folder;
    private final Clock clock;
    private final List<Person> people = new ArrayList<>();

    Correspondents(Path folder, Clock clock) {
        this.folder = folder;
        this.clock = clock;
        mail = new FakeMailServer(clock);
    }

    Person enrol(Invitation invitation) throws IOException {
        Profile profile = new Profile(folder.resolve(Tokens.random(4)), KeyServer.OPTIONS, clock);
        MailService service = new MailService(CheapLock.newProfile(profile).vault, mail, KdcClient::new);
        people.add(new Person(service));
        service.keyring.enrol(invitation, "test");
        service.accounts.save(FakeMailServer.account(invitation.address().toString()));
        return new Person(service);
    }

    /** The mail as it travels, for a recipient whose mailbox need not exist. */
    static byte[] encrypted(Person from, String to, String subject) throws Exception {
        Address recipient = Address.parse(to);
        MimeMessage message = new MimeMessage((Session) null);
        message.setFrom(from.address());
        message.setRecipients(Message.RecipientType.TO, to);
        message.setSubject(subject);
        message.setText("Text");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new SealingPolicy(from.service().keyring, Address.parse(from.address()))
                .seal(message, Draft.of(to, subject, ""), List.of(recipient))
                .deliveries()
                .get(0)
                .writeTo(out);
        return out.toByteArray();
    }

    /** Whom the reader's device takes the mail to be from. */
    static String senderSeenBy(Person reader, byte[] travelling) throws IOException {
        return reader.service()
                .keyring
                .openFile(travelling)
                .receipt()
                .sender()
                .orElseThrow()
                .toString();
    }

    @Override
    public void close() {
        people.forEach(Person::close);
    }
}

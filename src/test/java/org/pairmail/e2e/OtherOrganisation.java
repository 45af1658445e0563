package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.plugin.MailSealer;
import org.pairmail.protocol.Organisations;

/** A realm that is not the reader's, with no key server. */
record OtherOrganisation(MasterKey master) {
    static OtherOrganisation of(String... domains) {
        try {
            return new OtherOrganisation(
                    MasterKey.generate(Curve.A512, 30, KeyServer.OPTIONS).withDomains(List.of(domains)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Realm realm() {
        return master.realm();
    }

    String id() {
        return realm().id();
    }

    /** What a key server says once its administrator has pinned this realm for its domains, or has replaced it. */
    List<String> lines(boolean replaced, Instant time) {
        return new Organisations(
                        realm().domains().stream()
                                .map(domain -> new Organisations.Pin(domain, id(), replaced, time.getEpochSecond()))
                                .toList(),
                        Map.of(id(), Organisations.parametersOf(realm())))
                .toText()
                .lines()
                .toList();
    }

    static String plainMail(String from, String to, String subject) {
        return "From: " + from + "\r\nTo: " + to + "\r\nSubject: " + subject + "\r\n\r\nPlease pay.\r\n";
    }

    /** With a sender proof, as the readers' mail server would hold it. */
    String sealedMail(String from, String to, String subject, Realm readers, Clock clock) throws Exception {
        MimeMessage mail = new MimeMessage(
                Session.getInstance(new Properties()),
                new ByteArrayInputStream(plainMail(from, to, subject).getBytes(UTF_8)));
        Address author = Address.parse(from);
        // Whoever has a master secret can claim any domain.
        Sealer sealer = Sealer.from(
                        master.withDomains(List.of(author.domain())).issue(author, realm().periodAt(clock.instant())))
                .withClock(clock);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        MailSealer.using(sealer)
                .withOtherRealms(List.of(readers))
                .seal(mail)
                .deliveries()
                .get(0)
                .writeTo(out);
        return out.toString(ISO_8859_1);
    }
}

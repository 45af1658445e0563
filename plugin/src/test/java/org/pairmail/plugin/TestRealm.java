package org.pairmail.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Properties;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Options;
import org.pairmail.core.Sealer;

/** A small realm for example.test, at a fixed time in period 693. */
final class TestRealm {
    static final Instant NOW = Instant.parse("2026-12-10T12:00:00Z");
    static final Session SESSION = Session.getInstance(new Properties());

    private final MasterKey master;

    TestRealm() throws IOException {
        master = MasterKey.generate(Curve.A512, 30, Options.defaults().allowingWeakCurves())
                .withDomains(List.of("example.test"));
    }

    MemberKey key(String who) throws IOException {
        return master.issue(Address.parse(who.contains("@") ? who : who + "@example.test"), 693);
    }

    Sealer sealer(String who) throws IOException {
        return (who == null ? Sealer.asGuest(master.realm()) : Sealer.from(key(who)))
                .withClock(Clock.fixed(NOW, ZoneOffset.UTC));
    }

    MailOpener opener(String who) throws IOException {
        return MailOpener.using(Opener.with(key(who)));
    }

    static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    static String text(InputStream in) throws IOException {
        return new String(in.readAllBytes(), UTF_8);
    }

    static String text(MimeMessage message) throws IOException, MessagingException {
        var out = new ByteArrayOutputStream();
        message.writeTo(out);
        return out.toString(UTF_8);
    }
}

package org.pairmail.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcServer;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Profile;

/** A key server for example.test inside the test's JVM, with a clock that the test sets. */
final class KeyServer implements AutoCloseable {
    static final char[] PASSPHRASE = Cli.PASSPHRASE.toCharArray();

    final MasterKey master =
            MasterKey.generate(Curve.A1536, 30, Options.defaults()).withDomains(List.of("example.test"));
    final SettableClock clock = new SettableClock();
    private final Path folder;
    private final Kdc kdc;
    private KdcServer server;

    static final class SettableClock extends Clock {
        volatile Instant now = Instant.now();

        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }

    KeyServer(Path folder) throws IOException {
        this.folder = folder;
        kdc = Kdc.create(folder.resolve("kdc"), master, PASSPHRASE, clock);
        start();
    }

    void start() throws IOException {
        server = KdcServer.start(
                Kdc.open(folder.resolve("kdc"), Options.defaults(), clock).unlock(PASSPHRASE),
                InetAddress.getLoopbackAddress(),
                server == null ? 0 : server.url().getPort());
    }

    Invitation invite(String name) throws IOException {
        return kdc.invite(List.of(Address.parse(name + "@example.test")), Duration.ofDays(14))
                .get(0);
    }

    Path realmFile() {
        return folder.resolve("kdc/realm.txt");
    }

    Profile profile(String name) {
        return new Profile(folder.resolve(name), Options.defaults(), clock);
    }

    MailService enrol(String name, MailServer mail) throws IOException {
        MailService service = profile(name).create(PASSPHRASE);
        service.enrol(invite(name));
        service.setAccount(mail.account(name + "@example.test"));
        return service;
    }

    @Override
    public void close() {
        server.close();
    }
}

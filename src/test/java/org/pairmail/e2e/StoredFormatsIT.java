package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Options;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.core.internal.support.Server;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.http.KdcServer;
import org.pairmail.kdc.http.Serving;
import org.pairmail.mailclient.service.Account;
import org.pairmail.mailclient.service.MailService;
import org.pairmail.mailclient.service.Profile;
import org.pairmail.plugin.MailOpener;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.plugin.SenderStatus;
import org.pairmail.plugin.internal.kdc.Device;
import org.pairmail.plugin.internal.kdc.KdcClient;
import org.pairmail.plugin.internal.mime.MailContent;

/** What each release wrote must open in every later one. A fixture is added with a release, and never changed. */
class StoredFormatsIT {
    private static final char[] PASSPHRASE = "correct horse".toCharArray();
    private static final Clock THEN = Clock.fixed(Instant.parse("2026-12-26T00:00:00Z"), ZoneOffset.UTC);

    @Test
    void whatTheFirstReleaseWroteStillOpens(@TempDir Path folder) throws Exception {
        Path fixtures = Path.of(getClass().getResource("/fixtures/0.1.0").toURI());
        for (String name : List.of("kdc/kdc.db", "kdc/realm.txt", "kdc/secrets.locked", "profile/vault")) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.copy(fixtures.resolve(name), folder.resolve(name));
        }
        MemberKey ann = MemberKey.read(fixtures.resolve("ann.key"));
        Invitation bobs = Invitation.parse(Files.readString(fixtures.resolve("invitation.txt")));
        MailService profile = new Profile(folder.resolve("profile"), Options.defaults(), THEN).unlock(PASSPHRASE);

        try (InputStream mail = Files.newInputStream(fixtures.resolve("mail.eml"));
                Kdc kdc = Kdc.open(folder.resolve("kdc"), Options.defaults(), THEN);
                KdcServer server = KdcServer.start(kdc, kdc.unlock(PASSPHRASE), Serving.onLoopback(0))) {
            OpenedMail opened = MailOpener.using(Opener.with(ann)).open(mail, THEN.instant());
            Invitation moved =
                    new Invitation(server.url(), bobs.realmId(), bobs.tlsPin(), bobs.address(), bobs.secret());

            assertThat(MailContent.ofSealed(opened.content()).text()).hasValue("Grüße\n");
            assertThat(opened.senderStatus()).isEqualTo(SenderStatus.VERIFIED);
            assertThat(new KdcClient(Device.invitedBy(moved), Options.defaults())
                            .enrol(moved, "")
                            .address())
                    .hasToString("bob@example.test");
        }
        assertThat(profile.address()).hasValue(ann.address());
        assertThat(profile.realm().orElseThrow().id()).isEqualTo(ann.realm().id());
        assertThat(profile.account().orElseThrow())
                .extracting(Account::name, Account::password, Account::imap)
                .containsExactly("Änn", "secret", new Server("localhost", 28526, Server.Security.TLS));
    }
}

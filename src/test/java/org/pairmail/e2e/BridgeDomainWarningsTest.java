package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a mail program sees of mail that claims another organisation's domain. */
class BridgeDomainWarningsTest extends BridgeFoldersCase {
    private static final OtherOrganisation ACME = OtherOrganisation.of("acme.test");
    private static final String MARKED = "Subject: [Sender not verified] Invoice";

    private void pin() {
        kdc.organisations.addAll(ACME.lines(false, kdc.clock.now));
        laptop.service().keyring.learn();
    }

    @Test
    void aForgeryIsMarkedOnceItsDomainIsPinned() throws IOException {
        receive(OtherOrganisation.plainMail("ida@acme.test", ANN, "Invoice"));
        assertThat(client.text("INBOX")).doesNotContain(MARKED);
        pin();
        assertThat(client.text("INBOX")).contains(MARKED, "Pairmail-Status-Detail: acme.test uses Pairmail");
    }

    @Test
    void aProvenMailIsNotMarked() throws Exception {
        pin();
        receive(ACME.sealedMail("ida@acme.test", ANN, "Invoice", kdc.master.realm(), kdc.clock));
        assertThat(client.text("INBOX"))
                .contains("Pairmail-Status: verified-external")
                .doesNotContain(MARKED);
    }

    @Test
    void aLookAlikeInASecondFromFieldIsMarked() throws IOException {
        pin();
        receive("From: zoe@elsewhere.test\r\n" + OtherOrganisation.plainMail("ida@acrne.test", ANN, "Invoice"));
        assertThat(client.text("INBOX")).contains(MARKED, "acrne.test looks like");
    }

    @Test
    void oldMailKeepsItsUid() throws IOException {
        receive(OtherOrganisation.plainMail("ida@acme.test", ANN, "Invoice"));
        List<Long> before = client.uids("INBOX");
        kdc.clock.now = kdc.clock.now.plus(Duration.ofDays(31));
        pin();
        assertThat(client.uids("INBOX")).isEqualTo(before);
    }
}

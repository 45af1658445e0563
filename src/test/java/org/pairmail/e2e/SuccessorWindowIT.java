package org.pairmail.e2e;

import java.time.LocalDate;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.desktop.controls.FileDialogs;
import org.pairmail.kdc.Recoveries;

/** What the app tells the successor of someone who has left. */
class SuccessorWindowIT extends WindowCase {
    @Test
    void theLeaversAccountIsShownAsOneWhoseMailOpens() throws Exception {
        Address leaver = kdc.address("leaver");
        kdc.invite("leaver");
        kdc.revocations().retire(leaver, false);
        new Recoveries(kdc.administration())
                .request(new Recoveries.Request(
                        leaver,
                        LocalDate.EPOCH,
                        Optional.empty(),
                        Optional.of(kdc.address("ann")),
                        true,
                        "Takes over"));
        ann.service().keyring.memberships().get(0).refresh();
        ann.service().accounts.save(mail.account(leaver.toString()));

        ui.showMail(kdc.profile("ann"), FileDialogs.system());
        ui.click("#settings");

        ui.await("#add-account");
        ui.await("A former address, whose old mail you may read");
        ui.awaitNo("localhost. This address has no key: it gets ordinary mail, and writes as a guest.");
    }
}

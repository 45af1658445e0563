package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.Correspondents.encrypted;
import static org.pairmail.e2e.Correspondents.senderSeenBy;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.e2e.RunningHolders.Server;
import org.pairmail.engine.vault.NewPartners;
import org.pairmail.kdc.Recoveries;
import org.pairmail.protocol.Invitation;

/** Recovery and outsiders belong to each holder, and take two of the three. */
class SplitAccessIT extends HoldersCase {
    private Path folder;
    private Correspondents office;
    private Person bob;

    @BeforeEach
    void enrolBob(@TempDir Path temporary) throws IOException {
        folder = temporary;
        office = new Correspondents(folder, holders.clock);
        Address address = WireDevice.newAddress();
        bob = office.enrol(Invitation.together(List.of(h1.invite(address), h2.invite(address), h3.invite(address))));
        assertThat(bob.service().keyring.awaitHolders(Duration.ofMinutes(1))).isTrue();
    }

    @AfterEach
    void closeDevices() {
        office.close();
    }

    private void retire(Address leaver) throws IOException {
        for (Server holder : firstTwo) {
            holder.administration().revocations().retire(leaver, true);
        }
    }

    private String recover(Server holder, Address leaver, String more) {
        return command(holder, "recover request " + leaver + " --from 2000-01-01 --reason Why --at-once" + more)
                .split(" ", -1)[0];
    }

    @Test
    void aSuccessorOpensTheMailOnceTwoHoldersAllowIt() throws Exception {
        Address ann = WireDevice.newAddress();
        Address carol = WireDevice.newAddress();
        Person writer = office.enrol(Invitation.together(List.of(h1.invite(carol), h2.invite(carol))));
        byte[] mail = encrypted(writer, ann.toString(), "Contract");
        retire(ann);

        recover(h1, ann, " --successor " + bob.address());
        bob.service().keyring.learn();
        assertThat(codeOf(() -> senderSeenBy(bob, mail))).isEqualTo("not-a-recipient");

        recover(h2, ann, " --successor " + bob.address());
        bob.service().keyring.learn();
        assertThat(senderSeenBy(bob, mail)).isEqualTo(carol.toString());
    }

    @Test
    void twoHoldersFilesCombineIntoTheKey() throws Exception {
        Address ann = WireDevice.newAddress();
        retire(ann);
        List<String> files = new ArrayList<>();
        for (Server holder : firstTwo) {
            Recoveries.KeyFile file =
                    new Recoveries(holder.administration()).collect(recover(holder, ann, ""), holder.secrets);
            files.add(
                    Files.writeString(folder.resolve(holder.name), file.text()).toString());
        }

        Path key = folder.resolve("ann.key");
        new Cli(folder).inThisProcess("combine --allow-weak -o " + key + " " + String.join(" ", files));

        assertThat(MemberKey.read(key, KeyServer.OPTIONS).periods()).contains(holders.period());
    }

    @Test
    void anOutsiderGetsInOnceTwoHoldersAllowIt() throws Exception {
        String pat = "pat@other.test";
        NewPartners partners = new NewPartners(bob.service().keyring, bob.address());
        try (MailedCodes codes = new MailedCodes()) {
            codes.allowOutsiders(h1.administration(), h1.secrets, 1);
            assertThatThrownBy(() -> partners.addAmong(List.of(Address.parse(pat))))
                    .hasMessageContaining("does not let you");

            codes.allowOutsiders(h2.administration(), h2.secrets, 1);
            partners.addAmong(List.of(Address.parse(pat)));
            byte[] mail = encrypted(bob, pat, "Offer");

            Person outsider = office.enrol(
                    Invitation.together(List.of(codes.invitation(h1.url, pat), codes.invitation(h2.url, pat))));
            assertThat(senderSeenBy(outsider, mail)).isEqualTo(bob.address());
        }
    }
}

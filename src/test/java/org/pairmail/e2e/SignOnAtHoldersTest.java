package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.pairmail.e2e.KeyServer.codeOf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.net.SignOnEnrolment;
import org.pairmail.engine.vault.Profile;
import org.pairmail.kdc.SignOnSetup;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.holders.HolderState;
import org.pairmail.support.Tokens;

/** Sign-on in a realm of which any two of three holders make a key. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SignOnAtHoldersTest {
    private RunningHolders holders;
    private FakeProvider one;
    private FakeProvider other;
    private Address ann;
    private MailService device;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        holders = new RunningHolders(folder, 2, 3);
        one = new FakeProvider();
        other = new FakeProvider();
    }

    @BeforeEach
    void newPerson(@TempDir Path folder) throws IOException {
        ann = Address.parse("p" + Tokens.random(4) + "@example.test");
        one.logIn("one " + ann, ann.toString());
        other.logIn("other " + ann, ann.toString());
        device = CheapLock.newProfile(new Profile(folder, KeyServer.OPTIONS, holders.clock));
    }

    @AfterEach
    void lock() throws IOException {
        device.close();
    }

    @AfterAll
    void stop() throws IOException {
        holders.close();
        one.close();
        other.close();
    }

    private SignOnSetup at(int holder) {
        return holders.at(holder).administration().signOn();
    }

    /** The further holders have no sign-on. */
    private void trust(FakeProvider... providers) throws IOException {
        for (int i = 0; i < holders.all.size(); i++) {
            if (i < providers.length) {
                at(i + 1).turnOn(providers[i].registration(), Optional.empty());
            } else {
                at(i + 1).turnOff();
            }
        }
    }

    private SignOnEnrolment find() throws IOException {
        return SignOnEnrolment.byLink(device.vault.profile, ann, at(1).state().link());
    }

    private Invitation signIn() throws IOException {
        return find().run(device.keyring.unfinishedEnrolments(), FakeProvider::visit, Progress.none())
                .invitation();
    }

    private Optional<String> warningAfterEnrolling() throws IOException {
        Membership membership = device.keyring.enrol(signIn(), "test");
        return HolderState.sharedProofWarning(membership.holders().orElseThrow().probe());
    }

    @Test
    void twoProvidersMakeAKeyWithoutAWarning() throws IOException {
        trust(one, other);
        assertThat(find().sharedProviders()).isEmpty();
        assertThat(warningAfterEnrolling()).isEmpty();
    }

    @Test
    void theDeviceSeesASharedProvider() throws IOException {
        trust(one, one);
        assertThat(find().sharedProviders()).hasSize(1);
        assertThat(warningAfterEnrolling().orElseThrow()).contains("h1 and h2", "counts as 2 holders");
    }

    @Test
    void theAdministratorSeesASharedProvider() throws IOException {
        trust(one, other, one);
        assertThat(at(1).warning(one.registration().provider())).contains("on at h1, h3.", "can alone enrol");
    }

    @Test
    void anInvitationMakesUpForAHolderWithoutSignOn() throws IOException {
        trust(one);
        assertThat(codeOf(() -> device.keyring.enrol(signIn(), "test"))).isEqualTo("missing-invitations");
        assertThat(device.keyring.enrol(holders.at(3).invite(ann), "test").periods())
                .isNotEmpty();
    }

    @Test
    void aSignInFinishesWhatAnInvitationBegan() throws IOException {
        trust(one, other);
        assertThat(codeOf(() -> device.keyring.enrol(holders.at(1).invite(ann), "test")))
                .isEqualTo("missing-invitations");
        Invitation second = signIn();
        assertThat(second.parts())
                .extracting(Invitation::tlsPin)
                .containsExactly(holders.at(2).pin());
        assertThat(device.keyring.enrol(second, "test").periods()).isNotEmpty();
    }

    @Test
    void aHolderThatRefusesIsPassedOver() throws IOException {
        trust(one, other, other);
        one.claims.put("email_verified", false);
        assertThat(signIn().parts())
                .extracting(Invitation::tlsPin)
                .containsExactly(holders.at(2).pin(), holders.at(3).pin());
    }

    @Test
    void aRevocationAtAnotherHolderClosesSignOn() throws Exception {
        trust(one, other);
        device.keyring.enrol(signIn(), "test");
        holders.at(2).administration().revocations().revokeAll(ann, Set.of());
        holders.at(2).awaitAppliedBy(ann, holders.all);
        assertThatThrownBy(this::signIn).hasMessageStartingWith("h1: one of your devices was revoked");
    }
}

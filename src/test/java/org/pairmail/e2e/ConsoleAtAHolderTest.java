package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.pairmail.core.Address;
import org.pairmail.kdc.ConsoleClient;
import org.pairmail.kdc.ConsoleClient.Page;
import org.pairmail.kdc.ConsoleFixture;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.console.people.PeopleTables;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.protocol.Invitation;

class ConsoleAtAHolderTest extends HoldersCase {
    private ConsoleFixture console;
    private ConsoleClient owner;

    @BeforeAll
    void startConsole() throws IOException {
        console =
                ConsoleFixture.on(Kdc.open(holders.folders.folder("h1"), KeyServer.OPTIONS, holders.clock), h1.secrets);
        owner = console.signIn(ConsoleRole.OWNER);
    }

    @AfterAll
    void stopConsole() {
        console.close();
    }

    private Address invitedEverywhere() throws IOException {
        Address address = WireDevice.newAddress();
        for (RunningHolders.Server holder : holders.all) {
            holder.invite(address);
        }
        return address;
    }

    private Page show(Address address) throws IOException {
        return owner.get(PeopleTables.urlOf(address.toString()));
    }

    @Test
    void anInvitationSaysHowManyItTakes() throws IOException {
        Page page = owner.get("/invite")
                .submit("Invite", "address", WireDevice.newAddress().toString());

        assertThat(page.text()).contains("invitations from 2 holders");
        assertThat(Invitation.parse(page.html.select(".copyable code").text()).ofHolder())
                .isTrue();
    }

    @Test
    void aSuspensionShowsWhoAppliesIt() throws Exception {
        Address address = invitedEverywhere();

        show(address).submit("Suspend").submit("Suspend");
        h1.awaitAppliedBy(address, holders.all);

        assertThat(owner.get("/holders")
                        .html
                        .select("tr:contains(" + address + ")")
                        .text())
                .contains("Holds", "Applied by h1, h2, h3");
    }

    @Test
    void aWithdrawalThatTooFewApplyIsNotPassedOffAsDone() throws Exception {
        Address address = invitedEverywhere();
        h1.administration().revocations().setSuspended(address, true);
        h1.awaitAppliedBy(address, holders.all);
        assertThat(show(address).text()).doesNotContain("does not hold");

        for (RunningHolders.Server other : List.of(h2, h3)) {
            other.withdrawals()
                    .lift(Set.of(h1.withdrawals().newest(0, 100).stream()
                            .filter(entry -> entry.withdrawal().address().equals(address.toString()))
                            .findFirst()
                            .orElseThrow()
                            .id()));
        }
        h1.awaitAppliedBy(address, List.of(h1));

        assertThat(show(address).text()).contains("does not hold yet", "h2, h3");
    }

    @Test
    void anotherHoldersSuspensionIsLifted() throws Exception {
        Address address = invitedEverywhere();
        h2.administration().revocations().setSuspended(address, true);
        h2.awaitAppliedBy(address, holders.all);
        assertThat(show(address).text()).contains("Blocked", "The holder h2 has suspended");

        owner.get("/holders").submit("Lift").submit("Lift it");

        assertThat(show(address).html.select(".badge").eachText()).containsExactly("Invited");
    }

    @Test
    void aHolderIsNoLongerFollowed() throws IOException {
        Page page = owner.get("/holders").submit("Stop following").submit("Stop following");
        assertThat(h1.withdrawals().unfollowed()).containsExactly("h2");

        page.submit("Follow");

        assertThat(h1.withdrawals().unfollowed()).isEmpty();
    }

    @Test
    void aHoldersUrlStaysTheRosters() throws IOException {
        assertThat(owner.post("/settings/url", "url", "https://other.test").error())
                .contains("roster");
    }
}

package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.support.ErrorCode;

class ClosedAccountsTest extends ScimFixture {
    private Administrators accounts;
    private Administration desk;
    private String ann;
    private String bob;

    @BeforeEach
    void addOwners() throws IOException {
        accounts = new Administrators(administration = new Administration(kdc, FOUNDER));
        desk = new Administration(kdc, ACTOR, ConsoleRole.HELP_DESK);
        accounts.setUrl(Optional.of(Administrators.DEFAULT_URL));
        accounts.add(at("ann"), ConsoleRole.OWNER);
        accounts.add(at("bob"), ConsoleRole.OWNER);
        ann = user("ann");
        bob = user("bob");
    }

    private List<String> openAccounts() throws IOException {
        return accounts.all().stream()
                .filter(each -> !each.closed())
                .map(each -> each.account().address().replace("@example.test", ""))
                .toList();
    }

    private void deactivateBoth() throws IOException {
        set(ann, "active", "False");
        set(bob, "active", "False");
    }

    @Test
    void helpDeskCannotSuspendAnOwner() throws IOException {
        assertFails(
                ErrorCode.FORBIDDEN, "shuts the owner", () -> desk.revocations().setSuspended(at("ann"), true));

        assertThat(openAccounts()).containsExactly("ann", "bob");
    }

    @Test
    void helpDeskCannotGiveAnOwnersAddressToSomeoneSuspended() throws IOException {
        accounts.add(at("root"), ConsoleRole.OWNER);
        invite("cy");
        desk.revocations().setSuspended(at("cy"), true);

        assertFails(ErrorCode.FORBIDDEN, "shuts the owner", () -> desk.grants().alias(at("root"), at("cy")));
    }

    @Test
    void scimLeavesTheLastOwnersAccountOpen() throws IOException {
        deactivateBoth();
        send("DELETE", "/Users/" + bob, "");
        send("DELETE", "/Users/" + ann, "");

        assertThat(openAccounts()).containsExactly("bob");
        assertThat(accounts.all()).anyMatch(each -> each.waysIn().contains("as the last owner"));
    }

    @Test
    void theLastOwnerStillGetsNoKeys() throws IOException {
        String device = enrol("bob");

        deactivateBoth();

        assertThat(outcome(device, "bob", FIRST)).isEqualTo("suspended");
    }

    @Test
    void aNewOwnerClosesTheSparedAccountForGood() throws IOException {
        deactivateBoth();

        accounts.add(at("cy"), ConsoleRole.OWNER);
        accounts.remove(at("cy"));

        assertThat(openAccounts()).isEmpty();
    }

    @Test
    void theCommandLineClosesTheSparedAccount() throws IOException {
        deactivateBoth();

        administration.revocations().setSuspended(at("bob"), true);

        assertThat(openAccounts()).isEmpty();
    }
}

package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pairmail.core.Address;
import org.pairmail.kdc.ConsoleClient.Page;
import org.pairmail.kdc.console.people.PeopleTables;
import org.pairmail.kdc.store.ConsoleRole;

class ConsolePeopleTest extends ConsolePagesCase {
    @Test
    void aSearchIsPagedThrough() throws IOException {
        List<AccessGrants.Invitee> many = new ArrayList<>();
        for (int i = 0; i < 51; i++) {
            many.add(new AccessGrants.Invitee(Address.parse(newAddress()), "", "Zoë Paged"));
        }
        console.administration
                .grants()
                .invite(many, AccessGrants.Terms.usual(Duration.ofDays(1)), new ValidationErrors());

        Page first = auditor.get("/people").submit("Search", "q", "zoe pag");
        Page second = first.follow("Next page");

        assertThat(first.html.select("tbody tr")).hasSize(50);
        assertThat(second.html.select("tbody tr")).hasSize(1);
        assertThat(second.text()).contains("Zoë Paged", "Previous page").doesNotContain("Next page");
        assertThat(second.follow("Previous page").text()).isEqualTo(first.text());
    }

    @Test
    void suspendingSaysThatAnAccountCloses() throws IOException {
        String address = enrolled();
        console.linkFor(address, ConsoleRole.AUDITOR);

        assertThat(show(owner, address).submit("Suspend").text()).contains("Their account in the console is closed");
    }

    @Test
    void namesStayText() throws IOException {
        String address = newAddress();
        String markup = "\"><img src=x>";
        enrol(invite(address), markup);

        Page page = show(helpDesk, address).submit("Save", "name", markup, "groups", markup + "\r\nBoard");

        for (Page each : List.of(page, page.follow(markup), page.submit("Suspend"), owner.get("/groups"))) {
            assertThat(each.text()).contains(markup);
            assertThat(each.html.select("img")).isEmpty();
        }
    }

    @Test
    void retiringSaysWhatWillFollow() throws IOException {
        String address = enrolled();
        show(owner, address).submit("Add the alias", "alias", "nick@example.test");
        owner.get("/mailboxes").submit("Make the mailbox", "address", "sales@example.test", "people", address);
        int before = logged();

        Page question = show(owner, address).submit("Retire");

        assertThat(logged()).isEqualTo(before);
        AccessRevocations.Retirement done = console.administration
                .revocations()
                .retire(Address.parse(address), false)
                .get(0);
        assertThat(question.text())
                .contains("“laptop”", "nick@example.test is retired too", "leave the shared mailbox sales@example.test")
                .contains(done.expiry().describe(), "new holder from " + AccessExpiry.words(done.freeFrom()));
    }

    @ParameterizedTest
    @CsvSource({"Retire, Retire, retired", "Suspend, Suspend, suspended", "Revoke all, Revoke, no-device"})
    void anActHappensOnlyOnceItIsConfirmed(String button, String confirming, String state) throws IOException {
        String address = enrolled();

        Page question = show(owner, address).submit(button);
        assertThat(question.text()).contains("Keys already issued open all mail that is sealed until");
        assertThat(detailsOf(address).item().state()).isEqualTo("enrolled");
        question.submit(confirming);

        assertThat(detailsOf(address).item().state()).isEqualTo(state);
        assertThat(show(auditor, address).follow("Whole history").text()).contains("console:owner@example.test");
    }

    @Test
    void aDeviceThatTheRevokedOneLetInCanBeKept() throws IOException {
        String address = newAddress();
        String laptop = enrol(invite(address), "laptop");
        DeviceService devices = new DeviceService(console.kdc, new RequestGuard(console.kdc));
        String phone = devices.of("", enrol(devices.inviteDevice("", laptop), "phone"), 0)
                .device();
        enrol(devices.inviteDevice("", laptop), "tablet");

        Page question = helpDesk.post(
                "/people/revoke", "device", devices.of("", laptop, 0).device());
        assertThat(question.text()).contains("“tablet”", "may have let it in");
        question.submit("Revoke", "keep", phone);

        assertThat(detailsOf(address).devices())
                .filteredOn(PeopleLists.Device::isServed)
                .extracting(device -> device.row().name())
                .containsExactly("phone");
    }

    @Test
    void anOwnerResumes() throws IOException {
        String address = enrolled();
        show(helpDesk, address).submit("Suspend").submit("Suspend");

        owner.get("/people").follow("Suspended").follow(address).submit("Resume");

        assertThat(detailsOf(address).item().state()).isEqualTo("enrolled");
    }

    @Test
    void aMailboxsMembersChange() throws IOException {
        List<String> people =
                List.of(enrolled(), enrolled(), enrolled()).stream().sorted().toList();
        String mailbox = newAddress();
        Page page = helpDesk.get("/mailboxes")
                .submit(
                        "Make the mailbox",
                        "address",
                        mailbox,
                        "people",
                        people.get(0) + ", \"Berg, Ida\" <" + people.get(1) + ">");

        page.submit("Add members", "people", people.get(2)).submit("Remove").submit("Remove");

        assertThat(detailsOf(mailbox).holders().items())
                .extracting(item -> item.row().address())
                .isEqualTo(people.subList(1, 3));
    }

    @Test
    void aGroupsMembersChange() throws IOException {
        List<String> people = Stream.of(enrolled(), enrolled()).sorted().toList();

        Page page = helpDesk.get("/groups")
                .submit("Make the group", "name", "R&D / Läb", "people", String.join("\r\n", people))
                .submit("Remove");

        assertThat(page.html.select("tbody a").eachText()).containsExactly(people.get(1));
        assertThat(detailsOf(people.get(1)).item().described().groups()).containsExactly("R&D / Läb");
    }

    @Test
    void oneUnknownAddressMakesNoGroup() throws IOException {
        String known = enrolled();

        Page page =
                owner.get("/groups").submit("Make the group", "name", "Half", "people", known + " nobody@example.test");

        assertThat(page.error()).contains("nobody@example.test is not a member").doesNotContain("pairmail kdc");
        assertThat(detailsOf(known).item().described().groups()).isEmpty();
    }

    @Test
    void anOversizedNameChangesNothing() throws IOException {
        String address = enrolled();
        show(owner, address).submit("Save", "name", "Ann");

        assertThat(show(owner, address).submit("Save", "name", "x".repeat(101)).error())
                .contains("at most 100");
        assertThat(show(owner, address)
                        .submit("Save", "name", "Bo", "groups", "g\n".repeat(51))
                        .error())
                .contains("at most 50");
        assertThat(detailsOf(address).item().described().name()).isEqualTo("Ann");
    }

    @ParameterizedTest
    @CsvSource({
        "/people?after=*, 400",
        "/people?list=x, 400",
        "/people/show, 400",
        "/people/show?address=nobody@example.test, 404",
        "/people/history?address=a@example.test&before=-1, 400"
    })
    void aBadLinkIsRefused(String path, int status) throws IOException {
        Page page = owner.get(path);

        assertThat(page.status()).isEqualTo(status);
        assertThat(page.error()).isNotEmpty();
    }

    @Test
    void anAuditorIsOfferedNoAct() throws IOException {
        String address = enrolled();
        for (String path : List.of(
                PeopleTables.urlOf(address),
                "/people?list=no-key",
                "/groups",
                "/mailboxes",
                "/partners",
                "/settings",
                "/mail")) {
            Page page = auditor.get(path);

            assertThat(page.status()).as(path).isEqualTo(200);
            assertThat(page.html.select("main form[method=post]")).as(path).isEmpty();
        }
    }
}

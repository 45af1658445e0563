package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Address;
import org.pairmail.kdc.ConsoleClient.Page;
import org.pairmail.kdc.console.people.PeopleTables;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.Tokens;

/** The tests of a class share a console, with a session for each role. Each has people of its own. */
abstract class ConsolePagesCase {
    private static final AtomicInteger NAMES = new AtomicInteger();

    static ConsoleFixture console;
    static ConsoleClient owner;
    static ConsoleClient helpDesk;
    static ConsoleClient auditor;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        console = ConsoleFixture.start(folder);
        owner = console.signIn(ConsoleRole.OWNER);
        helpDesk = console.signIn(ConsoleRole.HELP_DESK);
        auditor = console.signIn(ConsoleRole.AUDITOR);
    }

    @AfterAll
    static void stop() {
        console.close();
        assertThat(console.problems).isEmpty();
    }

    static String newAddress() {
        return "p" + NAMES.incrementAndGet() + "@example.test";
    }

    static Invitation invite(String address) throws IOException {
        return console.administration.grants().invite(Address.parse(address), Duration.ofDays(1));
    }

    /** Returns the device's credential. */
    static String enrol(Invitation invitation, String device) throws IOException {
        String credential = Tokens.random(32);
        new KeyGrants(console.kdc, new RequestGuard(console.kdc))
                .enrol("", invitation.secret(), new KeyGrants.Applicant(credential, device, Optional.empty()));
        return credential;
    }

    static String enrolled() throws IOException {
        String address = newAddress();
        enrol(invite(address), "laptop");
        return address;
    }

    static Page show(ConsoleClient client, String address) throws IOException {
        return client.get(PeopleTables.urlOf(address));
    }

    static PeopleLists.Details detailsOf(String address) throws IOException {
        return new PeopleLists(console.kdc).details(Address.parse(address), "");
    }

    static int logged() throws IOException {
        return console.audit().size();
    }
}

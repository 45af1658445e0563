package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pairmail.kdc.backup.Backup;
import org.pairmail.kdc.backup.CatchUp;
import org.pairmail.kdc.backup.Restore;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AdministratorRows;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.support.ErrorCode;

class AdministratorsTest extends KdcFixture {
    private static final String SUBJECT = "a".repeat(64);

    private Administrators commandLine;
    private SignInMethods methods;

    @BeforeEach
    void turnOn() throws IOException {
        commandLine = new Administrators(new Administration(kdc, FOUNDER));
        methods = new SignInMethods(kdc, "192.0.2.7");
        commandLine.setUrl(Optional.of(Administrators.DEFAULT_URL));
        commandLine.add(at("ann"), ConsoleRole.OWNER);
    }

    private AdministratorRow account(String name) throws IOException {
        return kdc.database
                .read(transaction -> transaction.administrators.find(name + "@example.test"))
                .orElseThrow();
    }

    private Administrators as(String name) throws IOException {
        return new Administrators(new Administration(
                kdc, account(name).actor("192.0.2.7"), account(name).role()));
    }

    private static String tokenOf(URI link) {
        return link.getQuery().substring("token=".length());
    }

    private ConsoleSessions.Session signIn(String name) throws IOException {
        return new ConsoleSessions(kdc)
                .find(methods.useLink(tokenOf(commandLine.newLink(at(name)))))
                .orElseThrow();
    }

    private ConsoleSessions.Session withPasskey(String name) throws IOException {
        ConsoleSessions.Session session = signIn(name);
        Instant now = kdc.clock.instant();
        methods.addPasskey(
                session, new AdministratorRows.Passkey("key of " + name, at(name).toString(), "", "", 0, now, now));
        return session;
    }

    private static List<String> described(Administrators accounts) throws IOException {
        return accounts.all().stream()
                .map(each -> each.account().address().replaceFirst("@.*", " ")
                        + each.account().role().label() + ", " + each.waysIn())
                .toList();
    }

    @Test
    void theLastOwnerStays() {
        assertFails(ErrorCode.REFUSED, "last owner", () -> commandLine.remove(at("ann")));
        assertFails(ErrorCode.REFUSED, "last owner", () -> as("ann").setRole(at("ann"), ConsoleRole.AUDITOR));
    }

    @Test
    void anActIsLoggedUnderTheOwnersName() throws IOException {
        as("ann").add(at("bob"), ConsoleRole.HELP_DESK);

        assertThat(auditOf(kdc))
                .filteredOn(entry -> entry.address().equals("bob@example.test"))
                .extracting(entry -> entry.actor() + " " + entry.source() + " " + entry.detail())
                .containsExactly(
                        "console:ann@example.test 192.0.2.7 added as help-desk",
                        "console:ann@example.test 192.0.2.7 link made");
    }

    @Test
    void oneOfTwoOwnersCannotGetRoundTheOther() throws IOException {
        as("ann").add(at("bob"), ConsoleRole.OWNER);
        Administrators ann = as("ann");
        ann.add(at("cy"), ConsoleRole.HELP_DESK);

        assertFails(ErrorCode.REFUSED, "two owners", () -> ann.add(at("puppet"), ConsoleRole.OWNER));
        assertFails(ErrorCode.REFUSED, "two owners", () -> ann.setRole(at("cy"), ConsoleRole.OWNER));
        assertFails(ErrorCode.REFUSED, "two owners", () -> ann.setRole(at("bob"), ConsoleRole.AUDITOR));
        assertFails(ErrorCode.REFUSED, "two owners", () -> ann.remove(at("bob")));
        assertFails(ErrorCode.REFUSED, "two owners", () -> ann.newLink(at("bob")));
    }

    @Test
    void anOwnerWhoStepsDownLosesTheRightAtOnce() throws IOException {
        commandLine.add(at("bob"), ConsoleRole.OWNER);
        Administrators ann = as("ann");

        ann.setRole(at("ann"), ConsoleRole.AUDITOR);

        assertFails(ErrorCode.REFUSED, "only an owner", () -> ann.setRole(at("ann"), ConsoleRole.OWNER));
    }

    @Test
    void theLinksThatARemovedOwnerMadeEnd() throws IOException {
        URI kept = as("ann").add(at("bob"), ConsoleRole.OWNER);

        commandLine.remove(at("ann"));

        assertFails(ErrorCode.REFUSED, "link", () -> methods.useLink(tokenOf(kept)));
    }

    @Test
    void usingALinkEndsEveryOtherWayIn() throws IOException {
        ConsoleSessions.Session earlier = withPasskey("ann");
        methods.addSignOn(earlier, at("ann"), SUBJECT);

        signIn("ann");

        assertThat(described(commandLine)).containsExactly("ann owner, nothing yet");
        assertThat(new ConsoleSessions(kdc).find(earlier.secret())).isEmpty();
        assertFails(ErrorCode.REFUSED, "has ended", () -> methods.addSignOn(earlier, at("ann"), SUBJECT));
    }

    @Test
    void anOldSessionCannotAddAWayIn() throws IOException {
        ConsoleSessions.Session session = withPasskey("ann");
        ConsoleSessions.Session old = new ConsoleSessions.Session(
                session.secret(), session.account(), session.since().minus(Duration.ofMinutes(16)), "");

        assertFails(ErrorCode.REFUSED, "15 minutes", () -> methods.addSignOn(old, at("ann"), SUBJECT));
    }

    @Test
    void nobodyRemovesAnothersPasskey() throws IOException {
        withPasskey("ann");
        commandLine.add(at("bob"), ConsoleRole.AUDITOR);

        assertFails(
                ErrorCode.UNKNOWN_DEVICE, "no such passkey", () -> methods.removePasskey(signIn("bob"), "key of ann"));
    }

    @Test
    void theProviderAloneCannotOpenAnOwnersAccount() {
        assertFails(ErrorCode.REFUSED, "first sign in", () -> methods.signOn(at("ann"), SUBJECT));
    }

    @Test
    void aReusedAddressDoesNotInheritAnAccount() throws IOException {
        commandLine.add(at("bob"), ConsoleRole.HELP_DESK);
        methods.signOn(at("bob"), SUBJECT);

        assertFails(ErrorCode.REFUSED, "earlier holder", () -> methods.signOn(at("bob"), "b".repeat(64)));
    }

    @Test
    void anAccountIsClosedWhileItsAddressIsSuspended() throws IOException {
        invite("ann");
        ConsoleSessions.Session session = signIn("ann");

        administration.revocations().setSuspended(at("ann"), true);

        assertThat(new ConsoleSessions(kdc).find(session.secret())).isEmpty();
        assertFails(ErrorCode.REFUSED, "suspended", () -> signIn("ann"));
        administration.revocations().setSuspended(at("ann"), false);
        assertThat(signIn("ann").account().isOwner()).isTrue();
    }

    @Test
    void aLeaversAccountStaysClosedWhenTheAddressIsReused() throws IOException {
        invite("ann");
        administration.revocations().retire(at("ann"), false);
        moveTo(FIRST + 2, 0);
        invite("ann");
        String token = tokenOf(new Administrators(new Administration(kdc, FOUNDER)).newLink(at("ann")));

        assertFails(ErrorCode.REFUSED, "was retired", () -> new SignInMethods(kdc, "").useLink(token));
    }

    @Test
    void turningTheConsoleOffEndsItsSessions() throws IOException {
        ConsoleSessions.Session session = signIn("ann");

        commandLine.setUrl(Optional.empty());

        assertThat(new ConsoleSessions(kdc).find(session.secret())).isEmpty();
    }

    @Test
    void aRoleRaisedInTheDatabaseEndsTheSession() throws IOException {
        commandLine.add(at("bob"), ConsoleRole.AUDITOR);
        ConsoleSessions.Session session = signIn("bob");

        Jdbi.create("jdbc:sqlite:" + folder.resolve("kdc/kdc.db"))
                .useHandle(handle -> handle.execute("UPDATE administrators SET role = 'owner'"));

        assertThat(new ConsoleSessions(kdc).find(session.secret())).isEmpty();
    }

    private Kdc restore(List<Path> backup) throws IOException {
        new Restore(backup.subList(1, 3), Optional.of(backup.get(0)), WEAK, warning -> {})
                .into(folder.resolve("restored"), PASSPHRASE, Optional.empty(), kdc.clock, FOUNDER);
        return Kdc.open(folder.resolve("restored"), WEAK, kdc.clock);
    }

    @Test
    void nobodySignsInToARestoredServerThatIsBehind() throws IOException {
        ConsoleSessions.Session session = signIn("ann");
        methods.addSignOn(session, at("ann"), SUBJECT);

        try (Kdc restored = restore(Backup.write(administration, secrets, folder.resolve("backup"), 2, 2))) {
            assertThat(new ConsoleSessions(restored).find(session.secret())).isEmpty();
            assertFails(
                    ErrorCode.NOT_CAUGHT_UP,
                    "catch-up",
                    () -> new SignInMethods(restored, "").signOn(at("ann"), SUBJECT));
        }
    }

    @Test
    void catchingUpRepeatsOnlyWhatTookAccessAway() throws IOException {
        for (String name : List.of("demoted", "lost", "removed", "reset")) {
            commandLine.add(at(name), ConsoleRole.OWNER);
        }
        commandLine.add(at("promoted"), ConsoleRole.AUDITOR);
        commandLine.add(at("moved"), ConsoleRole.HELP_DESK);
        withPasskey("ann");
        withPasskey("reset");
        ConsoleSessions.Session lost = withPasskey("lost");
        List<Path> backup = Backup.write(administration, secrets, folder.resolve("backup"), 2, 2);
        commandLine.setRole(at("demoted"), ConsoleRole.AUDITOR);
        commandLine.setRole(at("promoted"), ConsoleRole.OWNER);
        commandLine.setRole(at("moved"), ConsoleRole.AUDITOR);
        commandLine.remove(at("removed"));
        commandLine.add(at("new"), ConsoleRole.OWNER);
        methods.removePasskey(lost, "key of lost");
        signIn("reset");

        try (Kdc restored = restore(backup)) {
            Administration there = new Administration(restored, FOUNDER);
            AuditReplay.Report report = new CatchUp(there)
                    .fromFolder(new KdcFolder(folder.resolve("kdc")))
                    .report();

            assertThat(described(new Administrators(there)))
                    .containsExactly(
                            "ann owner, 1 passkey",
                            "demoted auditor, nothing yet",
                            "lost owner, nothing yet",
                            "promoted auditor, nothing yet",
                            "reset owner, nothing yet");
            assertThat(report.notRepeated())
                    .containsExactly(
                            "promoted@example.test became an owner in the console",
                            "new@example.test was given an account in the console");
        }
    }
}

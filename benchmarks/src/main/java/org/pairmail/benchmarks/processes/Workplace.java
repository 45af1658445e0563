package org.pairmail.benchmarks.processes;

import static org.pairmail.benchmarks.RealMailServer.ADDRESS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.benchmarks.CommandBenchmark;
import org.pairmail.benchmarks.Fixtures;
import org.pairmail.benchmarks.LocalKdc;
import org.pairmail.benchmarks.Mbsync;
import org.pairmail.benchmarks.OfficeMail;
import org.pairmail.benchmarks.RealMailServer;
import org.pairmail.core.Address;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.kdc.Administration;

/** One person's account at a real mail server, and profiles for it that the commands have set up. */
final class Workplace implements AutoCloseable {
    static final String PASSPHRASE = "seven quiet lanterns float";
    private static final int OWN_FOLDERS = 100;

    final Trial.Account account;
    final RealMailServer server = new RealMailServer();
    final Path scratch = Files.createTempDirectory("pairmail-bench-");

    private final Optional<LatencyProxy> proxy;
    private final LocalKdc keyServer;
    private final OfficeMail mail;
    private Optional<Path> synced = Optional.empty();
    private int nextNumber;
    private int inInbox;

    Workplace(Trial.Account account, LocalKdc keyServer, OfficeMail mail) throws IOException {
        this.account = account;
        this.keyServer = keyServer;
        this.mail = mail;
        proxy = account.roundTrip() == 0
                ? Optional.empty()
                : Optional.of(new LatencyProxy(server.account.imap().port(), Duration.ofMillis(account.roundTrip())));
    }

    /** Dovecot has indexed all of it afterwards, so that no client pays for that. */
    void fill() throws IOException {
        int folders = account.content() == Trial.Content.FOLDERS ? OWN_FOLDERS + 1 : 1;
        for (int i = 0; i < account.mails(); i++) {
            deliver(i % folders == 0 ? "" : ".Project " + i % folders);
        }
        server.handOverMail();
        Mbsync first = mbsync(server.account.imap().port(), false);
        first.pull();
        PrivateFiles.deleteFolder(first.folder());
    }

    /** Into the inbox, or a folder's Maildir. */
    void deliver(String maildir) throws IOException {
        boolean unreadable = account.content() == Trial.Content.UNREADABLE;
        while ((unreadable || account.content() == Trial.Content.READABLE) && !OfficeMail.isSealed(nextNumber)) {
            nextNumber++;
        }
        mail.deliver(
                nextNumber++,
                unreadable ? Fixtures.person(1000) : ADDRESS,
                server.inbox().resolve(maildir));
        inInbox += maildir.isEmpty() ? 1 : 0;
    }

    int inInbox() {
        return inInbox;
    }

    int imapPort() {
        return proxy.map(LatencyProxy::port).orElse(server.account.imap().port());
    }

    int roundTrips() {
        return proxy.orElseThrow().roundTrips();
    }

    Mbsync mbsync() throws IOException {
        return mbsync(imapPort(), true);
    }

    private Mbsync mbsync(int port, boolean durable) throws IOException {
        String password = server.account.login().secret();
        return new Mbsync(
                scratch, "Host localhost\nSSLType IMAPS\nPort " + port, password, server.authority(), durable);
    }

    /** Enrolled, and with the account, but with no mail yet. */
    Path newProfile() throws IOException {
        Path profile = Files.createTempDirectory(scratch, "profile");
        String invitation = Administration.local(keyServer.kdc)
                .grants()
                .invite(Address.parse(ADDRESS), Duration.ofHours(1))
                .toLine();
        run(profile, "enrol", invitation);
        Path password = Files.writeString(
                scratch.resolve("password"), server.account.login().secret());
        run(
                profile,
                "account",
                "--imap=localhost:" + imapPort(),
                "--smtp=localhost:" + server.account.smtp().port(),
                "--security=tls",
                "--ca=" + server.authority(),
                "--password-file=" + password);
        return profile;
    }

    Path syncedProfile() throws IOException {
        if (synced.isEmpty()) {
            Path profile = newProfile();
            run(profile, "sync");
            keep(profile);
        }
        return synced.orElseThrow();
    }

    /** Takes a profile that has all mail as the synced one, unless there is one. */
    void keep(Path profile) throws IOException {
        if (synced.isEmpty()) {
            synced = Optional.of(profile);
        } else {
            PrivateFiles.deleteFolder(profile);
        }
    }

    static ProcessBuilder command(Path profile, String... arguments) {
        List<String> words = new ArrayList<>(List.of(System.getProperty(CommandBenchmark.MEASURED)));
        words.addAll(List.of(arguments));
        ProcessBuilder command = new ProcessBuilder(words);
        command.environment().put("PAIRMAIL_HOME", profile.toString());
        command.environment().put("PAIRMAIL_PASSPHRASE", PASSPHRASE);
        return command;
    }

    static String run(Path profile, String... arguments) throws IOException {
        return Running.outputOf(command(profile, arguments));
    }

    @Override
    public void close() throws IOException {
        if (proxy.isPresent()) {
            proxy.get().close();
        }
        server.close();
        PrivateFiles.deleteFolder(scratch);
    }
}

package org.pairmail.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.mail.Folder;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.angus.mail.imap.IMAPFolder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.pairmail.bridge.Bridge;
import org.pairmail.bridge.SettingsFile;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Sealer;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.engine.AccountWatcher;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Tls;
import org.pairmail.kdc.Administration;
import org.pairmail.mime.Envelopes;
import org.pairmail.support.TrustedCertificates;

/** An inbox on Dovecot, of which every other mail is sealed, and a bridge in this JVM that has synced it. Both speak TLS. */
@State(Scope.Thread)
public class BridgeBenchmark {

    private static final String ADDRESS = RealMailServer.ADDRESS;
    private static final String WORDS = "The figures are as we expected them, and the rest follows on Monday.\r\n";
    private static final int SENDERS = 500;
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    @Param("20000")
    public int mails;

    /** In MiB. The report gives it to the fork. */
    @Param("256")
    public int heap;

    private final Map<Integer, Sealer> sealers = new HashMap<>();
    private Optional<Synced> running = Optional.empty();
    private MasterKey master;
    private RealMailServer server;
    private Path scratch;
    private int delivered;

    /** The bridge, with a client that has its inbox selected. */
    private static final class Synced implements AccountWatcher.Listener {

        private final MailService service;
        private final Bridge bridge;
        private final AccountWatcher watcher;
        private final SettingsFile settings;
        private final String password;
        private final IMAPFolder inbox;
        private volatile boolean idle;

        Synced(BridgeBenchmark filled) throws IOException, MessagingException, InterruptedException {
            service = new MailService(Fixtures.vault());
            try (LocalKdc local = new LocalKdc(filled.master)) {
                service.keyring.enrol(
                        Administration.local(local.kdc).grants().invite(Address.parse(ADDRESS), Duration.ofHours(1)),
                        "");
            }
            service.accounts.save(filled.server.account);
            // Its clients change nothing.
            bridge = Bridge.start(service, (account, folders) -> {}, Optional.of(0), Optional.of(0));
            watcher = service.watch(ADDRESS, this);
            settings = new SettingsFile(service.vault);
            password = String.valueOf(settings.complete().passwords().get(ADDRESS));
            Properties properties = new Properties();
            properties.put("mail.imap.starttls.required", "true");
            properties.put(
                    "mail.imap.ssl.socketFactory", Tls.trusting(TrustedCertificates.read(settings.certificateFile())));
            Store store = Session.getInstance(properties).getStore("imap");
            store.connect(Bridge.HOST, bridge.ports().imap(), ADDRESS, password);
            inbox = (IMAPFolder) store.getFolder("INBOX");
            inbox.open(Folder.READ_ONLY);
            for (long start = System.nanoTime(); inbox.getMessageCount() < filled.mails; Thread.sleep(100)) {
                checkPatience(start);
            }
        }

        /** The sync may still be indexing. */
        void awaitQuiet() throws IOException, InterruptedException {
            for (long start = System.nanoTime(); !idle || service.queries.unindexed() > 0; Thread.sleep(20)) {
                checkPatience(start);
            }
        }

        @Override
        public void changed() {
            bridge.changed();
        }

        @Override
        public void status(AccountWatcher.Status status) {
            idle = !status.busy();
        }

        void stop() throws IOException, MessagingException {
            inbox.getStore().close();
            bridge.close();
            watcher.close();
            service.close();
            PrivateFiles.deleteFolder(service.vault.profile.folder());
        }
    }

    @Setup
    public void fill(BenchmarkParams point) throws IOException, MessagingException, InterruptedException {
        master = Fixtures.realm("a1536");
        server = new RealMailServer();
        scratch = Files.createDirectory(server.folder.resolve("mbsync"));
        // That makes the inbox.
        dovecot();
        while (delivered < mails) {
            deliver();
        }
        if (!point.getBenchmark().endsWith("dovecot")) {
            running = Optional.of(new Synced(this));
        }
    }

    @Setup(Level.Invocation)
    public void awaitQuiet() throws IOException, InterruptedException {
        if (running.isPresent()) {
            running.get().awaitQuiet();
        }
    }

    /** About 4 KB. The even ones are sealed. */
    private void deliver() throws IOException {
        int number = delivered++;
        String mail = Fixtures.headers(number) + "\r\n" + WORDS.repeat(55);
        Path file = server.inbox().resolve("tmp/" + number);
        Files.writeString(file, number % 2 == 0 ? inAnEnvelope(number, mail) : mail);
        Files.move(file, server.inbox().resolve("cur/" + number + ".bench:2,S"));
    }

    private String inAnEnvelope(int number, String mail) throws IOException {
        Address sender = Address.parse(Fixtures.person(number % SENDERS));
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        sealers.computeIfAbsent(number % SENDERS, unused -> Sealer.from(master.issue(sender, 0)))
                .seal(new ByteArrayInputStream(mail.getBytes(US_ASCII)), envelope, List.of(Address.parse(ADDRESS)));
        return Fixtures.headers(number).replaceFirst("Subject: .*\r\n", "")
                + Envelopes.BEFORE
                + Base64.getMimeEncoder().encodeToString(envelope.toByteArray())
                + Envelopes.AFTER;
    }

    @Benchmark
    public void dovecot() throws IOException {
        pull(
                "Host localhost\nSSLType IMAPS\nPort " + server.account.imap().port(),
                server.account.login().secret(),
                server.authority());
    }

    @Benchmark
    public void bridge() throws IOException {
        Synced synced = running.orElseThrow();
        Path pulled = pull(
                "Host " + Bridge.HOST + "\nSSLType STARTTLS\nPort "
                        + synced.bridge.ports().imap(),
                synced.password,
                synced.settings.certificateFile());
        for (Path file : PrivateFiles.listed(pulled).subList(0, 2)) {
            if (!Files.readString(file).contains(WORDS.strip())) {
                throw new IllegalStateException("a mail was not opened");
            }
        }
    }

    /** From when the engine hears that the server has a mail, so with the fetching of it. Every other one is sealed. */
    @Benchmark
    public void newMail() throws IOException, MessagingException {
        Synced synced = running.orElseThrow();
        deliver();
        synced.watcher.nudge(List.of());
        // An IDLE has no time limit of its own, but ends with the bridge.
        CompletableFuture<Void> alarm = CompletableFuture.runAsync(
                synced.bridge::close, CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES));
        synced.inbox.idle(true);
        alarm.cancel(false);
        if (synced.inbox.getMessageCount() != delivered) {
            throw new IllegalStateException("the client has not heard of the new mail");
        }
    }

    /** Into an empty Maildir, which it returns. Its waiting for the disk is turned off, since that would hide either server. */
    private Path pull(String where, String password, Path certificate) throws IOException {
        Mbsync mbsync = new Mbsync(scratch, where, password, certificate, false);
        mbsync.pull();
        if (PrivateFiles.listed(mbsync.inbox()).size() != delivered) {
            throw new IOException("mbsync has not pulled all mail");
        }
        return mbsync.inbox();
    }

    private static void checkPatience(long start) {
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
            throw new IllegalStateException("the bridge does not show all mail");
        }
    }

    @TearDown
    public void stop() throws IOException, MessagingException {
        if (running.isPresent()) {
            running.get().stop();
        }
        server.close();
    }
}

package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Store;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.angus.mail.imap.IMAPFolder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Curve;
import org.pairmail.plugin.SenderStatus;
import org.pairmail.plugin.provider.PairmailSession;
import org.pairmail.support.TrustedCertificates;

/** One Postfix, Dovecot and key server for a class of tests of Jakarta Mail programs. Each test has people of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ProviderCase {
    static final String SECRET = "Zanzibar";
    private static final AtomicInteger PEOPLE = new AtomicInteger();

    Path folder;
    MailServer mail;
    KeyServer kdc;
    String ann;
    String bob;

    Map<String, String> serverSettings() {
        return Map.of();
    }

    @BeforeAll
    void start(@TempDir Path shared) throws Exception {
        folder = shared;
        mail = new MailServer(serverSettings());
        kdc = new KeyServer(folder, "example.test", Curve.A512, Optional.empty());
    }

    @BeforeEach
    void newPeople() {
        ann = "ann" + PEOPLE.incrementAndGet();
        bob = "bob" + PEOPLE.get();
        kdc.clock.now = Instant.now();
    }

    @AfterAll
    void stop() throws Exception {
        kdc.close();
        mail.close();
    }

    /** What a program has that knows nothing of Pairmail. */
    Properties plainSettings(String name) throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(TrustedCertificates.store(TrustedCertificates.read(mail.authority()), List.of()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        Properties settings = new Properties();
        for (String protocol : List.of("smtp", "smtps", "imap", "imaps")) {
            String prefix = "mail." + protocol + ".";
            settings.put(prefix + "host", "localhost");
            settings.put(
                    prefix + "port",
                    mail.at(protocol.equals("smtp") ? "submission" : protocol).split(":")[1]);
            settings.put(prefix + "user", name + "@example.test");
            settings.put(prefix + "auth", "true");
            settings.put(prefix + "starttls.enable", "true");
            settings.put(prefix + "ssl.socketFactory", tls.getSocketFactory());
        }
        settings.put("mail.pairmail.allow-weak", "true");
        return settings;
    }

    /** The properties that the manual gives to a program that changes no code. */
    static String recipe() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("pairmail.root"), "docs/jakarta-mail.md"));
        return Stream.of(page.split("```(properties)?\n"))
                .filter(block -> block.contains("\nmail.transport.protocol="))
                .findFirst()
                .orElseThrow();
    }

    Path keyFile(String name) throws IOException {
        Path file = folder.resolve(name + ".key");
        kdc.master.issue(kdc.address(name), kdc.period()).write(file);
        return file;
    }

    /** {@code more} are lines of {@code name=value}. */
    Properties settings(String name, String... more) throws Exception {
        Properties settings = plainSettings(name);
        if (Stream.of(more).noneMatch(line -> line.matches("mail.pairmail.(realm|enrolment)=.*"))) {
            settings.put("mail.pairmail.key", keyFile(name).toString());
        }
        Stream.of(more).map(line -> line.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
        return settings;
    }

    static Session session(Properties settings) {
        return Session.getInstance(settings, new jakarta.mail.Authenticator() {
            @Override
            protected jakarta.mail.PasswordAuthentication getPasswordAuthentication() {
                return new jakarta.mail.PasswordAuthentication(getDefaultUserName(), MailServer.PASSWORD);
            }
        });
    }

    Session protectedSession(String name, String... more) throws Exception {
        return PairmailSession.protect(session(settings(name, more)));
    }

    MimeMessage outgoing(Session session, String... to) throws MessagingException {
        MimeMessage message = new MimeMessage(session);
        message.setFrom(ann + "@example.test");
        for (String name : to) {
            message.addRecipients(Message.RecipientType.TO, name.contains("@") ? name : name + "@example.test");
        }
        message.setSubject("To " + SECRET);
        message.setText("We sail for " + SECRET + ", Grüße", "UTF-8");
        return message;
    }

    static IMAPFolder open(Session session, String name) throws MessagingException {
        Store store = session.getStore("imaps");
        store.connect();
        IMAPFolder box = (IMAPFolder) store.getFolder(name);
        box.open(Folder.READ_WRITE);
        return box;
    }

    Message onlyMailOf(String name) throws Exception {
        mail.awaitInbox(name, 1);
        return open(protectedSession(name), "INBOX").getMessage(1);
    }

    static SenderStatus statusOf(Message message) throws MessagingException {
        return PairmailSession.opened(message).orElseThrow().senderStatus();
    }

    void assertServerCannotRead(String name) throws IOException {
        Disk.assertHoldsNone(mail.folder.resolve("mail/example.test/" + name), SECRET);
    }

    void assertArrivesSealed(String name) throws Exception {
        assertThat(onlyMailOf(name).getContent().toString()).startsWith("We sail for " + SECRET + ", Grüße");
        assertServerCannotRead(name);
    }

    /** A mail that is sent after it overtakes none. */
    void assertNothingReached(String name) throws Exception {
        Transport.send(outgoing(protectedSession(ann), name));
        mail.awaitInbox(name, 1);
        assertServerCannotRead(name);
    }
}

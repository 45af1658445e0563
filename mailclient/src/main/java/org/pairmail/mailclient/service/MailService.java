package org.pairmail.mailclient.service;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.plugin.SealedMail;
import org.pairmail.plugin.internal.mime.Mailbox;

/** An unlocked profile. It is safe to share between threads. */
public final class MailService implements AutoCloseable {
    private final Profile profile;
    private final Vault vault;
    private final Keyring keyring;
    private @Nullable Online online;

    /** The newest mail of a folder. */
    public record Page(List<Summary> rows, boolean hasOlder) {}

    private record Online(ImapStore imap, Reading reading, Sending sending, Account account) {}

    MailService(Profile profile, Vault vault) {
        this.profile = profile;
        this.vault = vault;
        keyring = new Keyring(profile, vault);
    }

    public Keyring keyring() {
        return keyring;
    }

    /** Empty before enrolment. */
    public Optional<Address> address() {
        return keyring.memberships().stream()
                .findFirst()
                .flatMap(first -> new Mailbox("", first.address()).canonical());
    }

    /** Empty before enrolment. */
    public Optional<Realm> realm() {
        try {
            return keyring.allRealms().stream().findFirst();
        } catch (PairmailException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Optional<Account> account() {
        return vault.contents().accounts().stream().findFirst();
    }

    /** Saves the account once both of its servers have accepted the login. */
    public void setAccount(Account account) throws IOException {
        Connector connector = new Connector(account);
        Connector.hangUp(connector.imap());
        Connector.hangUp(connector.smtp(false));
        vault.update(contents -> contents.withAccount(account));
        close();
    }

    public Page list(Box box, int limit) throws IOException {
        return online().reading.list(box, limit);
    }

    /** Opens a mail, and marks it as read. */
    public ShownMail read(MailId id) throws IOException {
        return online().reading.read(id);
    }

    /** The mail that has this number in the folder as it is now. */
    public MailId idOf(Box box, long uid) throws IOException {
        return online().imap.idOf(box, uid);
    }

    /** Sends encrypted or not at all. */
    public SendReport send(Draft draft) throws IOException {
        Online connection = online();
        SealedMail sealed;
        try {
            MimeMessage message =
                    DraftMessage.of(draft, connection.account, profile.clock().instant());
            sealed = keyring.seal(draft.author(connection.account), message);
        } catch (MessagingException e) {
            throw Failure.of(e);
        }
        return connection.sending.send(sealed);
    }

    private synchronized Online online() throws IOException {
        if (online == null) {
            if (address().isEmpty()) {
                throw Keyring.notEnrolled();
            }
            Account account = account()
                    .orElseThrow(() -> new Failure(
                            "no-account",
                            "there is no mail account yet; add it with: pairmail account --imap HOST --smtp HOST"));
            Connector connector = new Connector(account);
            ImapStore imap = new ImapStore(connector);
            online = new Online(imap, new Reading(imap, keyring), new Sending(connector, imap), account);
        }
        return online;
    }

    /** Ends the connections. A later call makes new ones. */
    @Override
    public synchronized void close() {
        if (online != null) {
            online.imap.close();
            online = null;
        }
    }
}

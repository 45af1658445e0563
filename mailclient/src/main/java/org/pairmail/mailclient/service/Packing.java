package org.pairmail.mailclient.service;

import org.pairmail.mailclient.vault.Account;
import org.pairmail.core.Address;
import org.pairmail.mailclient.store.Blobs;
import org.pairmail.mailclient.mail.DraftMessage;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.mailclient.store.Folders;
import java.io.IOException;
import org.pairmail.mailclient.net.ImapSession;
import java.time.Instant;
import org.pairmail.mailclient.store.Letter;
import java.util.List;
import org.pairmail.mailclient.store.MailFolder;
import org.pairmail.plugin.internal.mime.Mailbox;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import org.pairmail.mailclient.net.Outgoing;
import org.pairmail.core.PairmailException;
import org.pairmail.mailclient.vault.Sealing;
/** Turns a letter into what servers get. It is the only place where mail goes unsealed, and only by the letter's word. */
final class Packing {
    private final Workspace workspace;
    private final Letter letter;
    private final Sealing sealing;
    private final DraftMessage message;

    Packing(Workspace workspace, Letter letter) throws IOException {
        this.workspace = workspace;
        this.letter = letter;
        Account account = workspace.account(letter.account());
        Address author = authorOf(letter);
        Blobs blobs = workspace.store().blobs;
        sealing = new Sealing(workspace.keyring, author);
        message = new DraftMessage(letter.draft(), new Mailbox(account.name(), author.toString()), letter.messageId(), Instant.ofEpochSecond(letter.time()),
                file -> blobs.open(new Blobs.Blob(file.blob(), file.size())));
    }

    static Address authorOf(Letter letter) throws PairmailException {
        return Address.parse(letter.draft().from().isBlank() ? letter.account() : letter.draft().from());
    }

    /** One for each SMTP transaction. */
    List<Outgoing> deliveries() throws IOException {
        try {
            return letter.dispatch().plain()
                    ? List.of(unsealed("Bcc"))
                    : sealing.seal(message.toSend(true)).deliveries().stream().map(Outgoing::of).toList();
        } catch (MessagingException e) {
            throw Failure.of(e);
        }
    }

    /** Whether the sender can read what the recipients get, should the provider file that in Sent. */
    boolean opensForSender() throws IOException {
        for (String recipient : letter.dispatch().fates().keySet()) {
            if (!letter.dispatch().plain() && sealing.reach(Address.parse(recipient)) != Sealing.Reach.VERIFIED) {
                return false;
            }
        }
        return true;
    }

    /** Puts the user's own copy into Sent or Drafts, unless it is there: a provider may have filed it, or an earlier try. */
    MailFolder keepIn(MailFolder.Role role, ImapSession imap) throws IOException {
        Folders folders = workspace.store().folders;
        if (folders.withRole(letter.account(), role).validity() == MailFolder.TO_CREATE) {
            FolderList.update(folders, letter.account(), imap);
        }
        MailFolder folder = folders.withRole(letter.account(), role);
        if (!imap.select(folder.name()).has(letter.messageId())) {
            imap.append(folder.name(), ownCopy(role), role == MailFolder.Role.DRAFTS);
        }
        return folder;
    }

    private Outgoing ownCopy(MailFolder.Role role) throws IOException {
        try {
            if (role == MailFolder.Role.DRAFTS) {
                return Outgoing.of(sealing.ownCopy(message.toKeep(sealing.keeper())));
            }
            return letter.dispatch().plain() ? unsealed() : Outgoing.of(sealing.ownCopy(message.toSend(true)));
        } catch (MessagingException e) {
            throw Failure.of(e);
        }
    }

    private Outgoing unsealed(String... withoutHeaders) throws IOException, MessagingException {
        MimeMessage plain = message.toSend(false);
        return new Outgoing(letter.draft().recipients(), out -> {
            try {
                plain.writeTo(out, withoutHeaders);
            } catch (MessagingException e) {
                throw Failure.of(e);
            }
        });
    }
}

package org.pairmail.mailclient.service;

import java.io.IOException;
import org.pairmail.mailclient.vault.Keyring;
import org.pairmail.mailclient.vault.Profile;
import org.pairmail.mailclient.vault.Vault;

/** An unlocked profile. It and its parts are safe to share between threads. */
public final class MailService implements AutoCloseable {
    public final Vault vault;
    public final Keyring keyring;
    public final Accounts accounts;
    public final Browsing browsing;
    public final Reading reading;
    public final Filing filing;
    public final Drafts drafts;
    public final Outbox outbox;
    public final Export export;

    private final Workspace workspace;

    public MailService(Vault vault) {
        this.vault = vault;
        workspace = new Workspace(vault);
        keyring = workspace.keyring;
        accounts = new Accounts(workspace);
        browsing = new Browsing(workspace);
        reading = new Reading(workspace);
        filing = new Filing(workspace);
        outbox = new Outbox(workspace);
        drafts = new Drafts(workspace, reading, outbox);
        export = new Export(workspace, reading);
    }

    public static MailService create(Profile profile, char[] passphrase) throws IOException {
        return new MailService(Vault.create(profile, passphrase));
    }

    public static MailService unlock(Profile profile, char[] passphrase) throws IOException {
        return new MailService(Vault.unlock(profile, passphrase));
    }

    /** A connection to one account's server, which the caller closes. */
    public Sync connect(String account, Sync.Listener listener) throws IOException {
        return new Sync(workspace, reading, workspace.connector(account), listener);
    }

    /** Brings one account wholly up to date, in this thread. */
    public void sync(String account) throws IOException {
        try (Sync sync = connect(account, Sync.Listener.none())) {
            sync.everything();
        }
    }

    /** Keeps one account up to date in the background, until it is closed. */
    public Watcher watch(String account, Watcher.Listener listener) {
        return new Watcher(this, workspace, account, listener);
    }

    /** Whatever still runs fails from now on. */
    @Override
    public void close() {
        workspace.close();
    }
}

package org.pairmail.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.pairmail.engine.anonymous.AnonymousSealer;
import org.pairmail.engine.anonymous.CoverTraffic;
import org.pairmail.engine.compose.Drafts;
import org.pairmail.engine.doctor.Doctor;
import org.pairmail.engine.importing.MailImporter;
import org.pairmail.engine.invitations.Invitations;
import org.pairmail.engine.keywords.KeywordSearch;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.net.TlsServerConnector;
import org.pairmail.engine.outbox.Outbox;
import org.pairmail.engine.people.People;
import org.pairmail.engine.profile.Accounts;
import org.pairmail.engine.profile.ProfileContext;
import org.pairmail.engine.reading.FolderOrganiser;
import org.pairmail.engine.reading.MailExporter;
import org.pairmail.engine.reading.MailLoader;
import org.pairmail.engine.reading.MailOrganiser;
import org.pairmail.engine.reading.MailQueries;
import org.pairmail.engine.reading.MailTags;
import org.pairmail.engine.reading.OpenedCopies;
import org.pairmail.engine.reading.SavedSearches;
import org.pairmail.engine.rules.MailRules;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.sync.AccountSync;
import org.pairmail.engine.sync.MessageIndexer;
import org.pairmail.engine.uploading.Uploads;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.Vault;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.client.KdcApi;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.protocol.device.Membership;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** An unlocked profile. It and its parts are safe to share between threads. */
public final class MailService implements AutoCloseable {
    public final Vault vault;
    public final Keyring keyring;
    public final Accounts accounts;
    public final MailQueries queries;
    public final People people;
    public final MailLoader reading;
    public final MailOrganiser filing;
    public final FolderOrganiser folders;
    public final MailTags tags;
    public final SavedSearches searches;
    public final Drafts drafts;
    public final Outbox outbox;
    public final MailExporter export;
    public final Uploads uploads;
    public final MailImporter importing;
    public final MailRules rules;
    public final Invitations invitations;
    public final OpenedCopies openedCopies;
    public final AnonymousSealer anonymous;
    public final CoverTraffic cover;

    private final ProfileContext context;

    public MailService(Vault vault) {
        this(vault, TlsServerConnector::new, KdcClient::new);
    }

    /** It reaches mail servers through {@code connectors} alone, and its own key servers through {@code kdcs}. */
    public MailService(Vault vault, ServerConnector.Factory connectors, KdcApi.Factory kdcs) {
        this.vault = vault;
        context = new ProfileContext(vault, connectors, kdcs);
        keyring = context.keyring;
        accounts = new Accounts(context);
        queries = new MailQueries(context);
        people = new People(context);
        reading = new MailLoader(context);
        filing = new MailOrganiser(context);
        folders = new FolderOrganiser(context);
        tags = new MailTags(context);
        searches = new SavedSearches(context);
        uploads = new Uploads(context, reading);
        outbox = new Outbox(context, new UploadingInbox(context, uploads));
        drafts = new Drafts(context, reading, outbox);
        export = new MailExporter(context, reading);
        importing = new MailImporter(context, reading);
        rules = new MailRules(context, reading);
        invitations = new Invitations(context, reading, drafts);
        openedCopies = new OpenedCopies(vault.profile);
        anonymous = new AnonymousSealer(context);
        cover = new CoverTraffic(context);
    }

    public static MailService create(Profile profile, char[] passphrase) throws IOException {
        return new MailService(Vault.create(profile, passphrase));
    }

    public static MailService unlock(Profile profile, char[] passphrase) throws IOException {
        return new MailService(Vault.unlock(profile, passphrase));
    }

    /** For the bridge, which serves the store to other mail programs. */
    public LocalStore store() throws IOException {
        return context.store();
    }

    public Doctor doctor() {
        return new Doctor(context);
    }

    /** For one of the user's addresses, aliases or shared mailboxes. */
    public KeywordSearch keywords(String address) throws IOException {
        return new KeywordSearch(context, address);
    }

    /** Gives the gateway the trapdoors that rules need for a new key or period. Returns what went wrong. */
    public List<Failure> renewRules() {
        List<Failure> problems = new ArrayList<>();
        for (Membership membership : keyring.memberships()) {
            for (MemberStatus.Holding held : membership.memberStatus().gateway().isEmpty()
                    ? List.<MemberStatus.Holding>of()
                    : membership.memberStatus().holdings()) {
                try {
                    keywords(held.address()).renewRules();
                } catch (IOException e) {
                    problems.add(Failure.of(e));
                }
            }
        }
        // Waiting mends the first two, and a partner has no rules.
        problems.removeIf(
                problem -> Set.of(ErrorCode.KDC_UNREACHABLE, ErrorCode.GATEWAY_UNREACHABLE, ErrorCode.NOT_YOURS)
                        .contains(problem.code()));
        return problems;
    }

    /** A connection to one account's server, which the caller closes. */
    public AccountSync connect(String account, AccountSync.Listener listener) throws IOException {
        return new AccountSync(context, reading, context.connector(account), listener);
    }

    /** Brings one account wholly up to date, in this thread. */
    public void sync(String account) throws IOException {
        try (AccountSync sync = connect(account, AccountSync.Listener.none())) {
            sync.everything();
        }
    }

    /** Examines and indexes some of the mail that needs no server for that, as after an upgrade. Returns whether there was any. */
    public boolean examineSomeAtHand() throws IOException {
        return new MessageIndexer(context, reading).batchAtHand() > 0;
    }

    /** Keeps one account up to date in the background, until it is closed. */
    public AccountWatcher watch(String account, AccountWatcher.Listener listener) {
        return new AccountWatcher(this, context, account, listener);
    }

    /** Whatever still runs fails from now on. */
    @Override
    public void close() {
        openedCopies.close();
        context.close();
    }
}

package org.pairmail.kdc;

import java.io.IOException;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AdministratorRows;
import org.pairmail.kdc.store.ConsoleTokens;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** How an account gets into the console: by a one-time link, a passkey, or sign-on. */
public final class SignInMethods {
    private static final int MAX_PASSKEYS = 10;

    private final Kdc kdc;
    private final String source;

    public SignInMethods(Kdc kdc, String source) {
        this.kdc = kdc;
        this.source = source;
    }

    /** Whose link it is. That does not use it up. */
    public AdministratorRow ownerOfLink(String secret) throws IOException {
        return kdc.database.read(
                transaction -> accountOf(transaction, transaction.consoleTokens.find(ConsoleTokens.Kind.LINK, secret)));
    }

    /**
     * Returns a session's secret. Every other way into the account ends, so whoever made the link cannot keep one beside
     * its rightful holder's.
     */
    public String useLink(String secret) throws IOException {
        return new ConsoleSessions(kdc).signIn(source, "by a link", transaction -> {
            AdministratorRow account =
                    accountOf(transaction, transaction.consoleTokens.take(ConsoleTokens.Kind.LINK, secret));
            transaction.administrators.removePasskeysOf(account.address());
            transaction.administrators.put(account.withSubject(""));
            transaction.consoleTokens.removeOf(ConsoleTokens.Kind.SESSION, account.address());
            log(transaction, account, Administrators.RESET);
            return account;
        });
    }

    private static AdministratorRow accountOf(Transaction transaction, Optional<ConsoleTokens.Token> link)
            throws Failure {
        return link.flatMap(token -> transaction.administrators.find(token.address()))
                .orElseThrow(() ->
                        new Failure(ErrorCode.REFUSED, "this link has been used, or has expired; ask for a new one"));
    }

    /**
     * Returns a session's secret, for someone whom the identity provider has vouched for. An owner's account is not bound
     * at first use, since another owner may have chosen the provider: see {@link #addSignOn}. Nor is one with a passkey,
     * whose holder would not notice a second person in it, and may become an owner.
     */
    public String signOn(Address address, String subject) throws IOException {
        return new ConsoleSessions(kdc).signIn(source, "by sign-on as " + address, transaction -> {
            AdministratorRow account = transaction
                    .administrators
                    .find(address.toString())
                    .orElseThrow(() ->
                            new Failure(ErrorCode.REFUSED, address + " has no account in the console; ask an owner"));
            if (account.subject().isEmpty()
                    && !account.isOwner()
                    && transaction.administrators.passkeysOf(account.address()).isEmpty()) {
                bind(transaction, account, subject);
            } else if (account.subject().isEmpty()) {
                throw new Failure(
                        ErrorCode.REFUSED,
                        "you must first sign in by a link or a passkey, and add sign-on on the account's page");
            } else if (!account.subject().equals(subject)) {
                throw new Failure(
                        ErrorCode.REFUSED,
                        "this account belongs to an earlier holder of " + address + "; ask an owner for a link");
            }
            return account;
        });
    }

    /** For someone who is signed in, and whom the identity provider has just vouched for too. */
    public void addSignOn(ConsoleSessions.Session session, Address address, String subject) throws IOException {
        if (!address.toString().equals(session.account().address())) {
            throw new Failure(
                    ErrorCode.REFUSED,
                    "you signed on as " + address + ", but this account is "
                            + session.account().address());
        }
        kdc.database.change(transaction -> bind(transaction, recentAccount(transaction, session), subject));
    }

    private void bind(Transaction transaction, AdministratorRow account, String subject) {
        transaction.administrators.put(account.withSubject(subject));
        log(transaction, account, Administrators.SIGN_ON_ADDED);
    }

    public void removeSignOn(ConsoleSessions.Session session) throws IOException {
        kdc.database.change(transaction -> {
            AdministratorRow account = recentAccount(transaction, session);
            transaction.administrators.put(account.withSubject(""));
            endOtherSessions(transaction, session);
            log(transaction, account, Administrators.SIGN_ON_REMOVED);
        });
    }

    /** Before the browser makes a passkey that would then be refused. */
    public void checkMayAdd(ConsoleSessions.Session session) throws IOException {
        kdc.database.read(transaction -> recentAccount(transaction, session));
    }

    public void addPasskey(ConsoleSessions.Session session, AdministratorRows.Passkey key) throws IOException {
        kdc.database.change(transaction -> {
            AdministratorRow account = recentAccount(transaction, session);
            if (transaction.administrators.passkey(key.id()).isPresent()) {
                throw new Failure(ErrorCode.REFUSED, "that passkey is in use already");
            }
            if (transaction.administrators.passkeysOf(account.address()).size() >= MAX_PASSKEYS) {
                throw new Failure(
                        ErrorCode.TOO_LARGE,
                        "an account has a limit of " + MAX_PASSKEYS + " passkeys; remove one first");
            }
            transaction.administrators.put(key);
            log(transaction, account, Administrators.PASSKEY_ADDED + key.id());
        });
    }

    /** The account's other sessions end, since whoever has the passkey may have begun one. */
    public void removePasskey(ConsoleSessions.Session session, String id) throws IOException {
        kdc.database.change(transaction -> {
            AdministratorRow account = recentAccount(transaction, session);
            if (transaction
                    .administrators
                    .passkey(id)
                    .filter(key -> key.address().equals(account.address()))
                    .isEmpty()) {
                throw new Failure(ErrorCode.UNKNOWN_DEVICE, "your account has no such passkey");
            }
            transaction.administrators.removePasskey(id);
            endOtherSessions(transaction, session);
            log(transaction, account, Administrators.PASSKEY_REMOVED + id);
        });
    }

    private static void endOtherSessions(Transaction transaction, ConsoleSessions.Session session) {
        ConsoleTokens.Token own = transaction
                .consoleTokens
                .find(ConsoleTokens.Kind.SESSION, session.secret())
                .orElseThrow();
        transaction.consoleTokens.removeOf(ConsoleTokens.Kind.SESSION, own.address());
        transaction.consoleTokens.put(session.secret(), own);
    }

    /** As it is now, and only while the session stands: a link may have reset the account since the request began. */
    private static AdministratorRow recentAccount(Transaction transaction, ConsoleSessions.Session session)
            throws Failure {
        AdministratorRow account = transaction
                .consoleTokens
                .find(ConsoleTokens.Kind.SESSION, session.secret())
                .flatMap(token -> transaction.administrators.find(token.address()))
                .orElseThrow(() -> new Failure(ErrorCode.REFUSED, "your session has ended; sign in again"));
        // With no way in, signing in again would take a new link.
        if (!account.subject().isEmpty()
                || !transaction.administrators.passkeysOf(account.address()).isEmpty()) {
            session.requireRecent(transaction.now);
        }
        return account;
    }

    private void log(Transaction transaction, AdministratorRow account, String detail) {
        transaction.audit.add(account.actor(source), Administrators.ACTION, account.address(), detail);
    }
}

package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.io.Primitives;
import org.pairmail.core.io.SecretHex;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.ConsoleTokens;
import org.pairmail.kdc.store.Limit;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Who is signed in to the console. Sessions are in the database, so any server of the realm can go on with one. */
public final class ConsoleSessions {
    public static final Duration IDLE = Duration.ofMinutes(30);
    public static final Duration LONGEST = Duration.ofHours(12);
    public static final Duration RECENT = Duration.ofMinutes(15);

    static final String SIGN_IN = "sign-in";

    /** Writers take turns, so looking at pages should seldom write. */
    private static final Duration RENEWAL = Duration.ofMinutes(1);

    private final Kdc kdc;

    /**
     * One browser's session.
     *
     * @param notice what the next page is to say, or empty
     */
    public record Session(String secret, AdministratorRow account, Instant since, String notice) {
        /** The database has the secret's own hash, from which this cannot be computed. */
        public String csrfToken() {
            return SecretHex.encode(Primitives.hmac(secret.getBytes(UTF_8), "pairmail/1 console form".getBytes(UTF_8)));
        }

        public void checkCsrfToken(String sent) throws Failure {
            if (!MessageDigest.isEqual(csrfToken().getBytes(UTF_8), sent.getBytes(UTF_8))) {
                throw new Failure(
                        ErrorCode.REFUSED,
                        "this form is not from your present session, so nothing was changed; send it again");
            }
        }

        public void requireRecent(Instant now) throws Failure {
            if (since.plus(RECENT).isBefore(now)) {
                throw new Failure(
                        ErrorCode.REFUSED,
                        "this needs a sign-in within the last " + RECENT.toMinutes()
                                + " minutes; sign out, and sign in again");
            }
        }

        @Override
        public String toString() {
            return "Session[hidden]";
        }
    }

    /** Finds out whose account someone has proved to hold. A {@link Failure} with the code REFUSED is committed and logged. */
    public interface Proof {
        AdministratorRow check(Transaction transaction) throws IOException;
    }

    private interface Outcome {
        String get() throws Failure;
    }

    public ConsoleSessions(Kdc kdc) {
        this.kdc = kdc;
    }

    /** Returns the new session's secret. {@code how} is for the audit log, such as "by passkey". */
    public String signIn(String source, String how, Proof proof) throws IOException {
        chargeStranger(source);
        Outcome outcome = kdc.database.write(transaction -> {
            // A restored database may have accounts that have since been removed.
            Kdc.checkCaughtUp(transaction);
            try {
                AdministratorRow account = proof.check(transaction);
                if (new ClosedAccounts(transaction).isClosed(account)) {
                    throw new Failure(
                            ErrorCode.REFUSED,
                            account.address() + " is suspended or was retired, so its account is closed; ask an owner");
                }
                transaction.audit.add(account.actor(source), SIGN_IN, account.address(), how);
                String secret = transaction.consoleTokens.add(ConsoleTokens.Kind.SESSION, account.address(), IDLE, "");
                return () -> secret;
            } catch (Failure failure) {
                if (failure.code() != ErrorCode.REFUSED) {
                    throw failure;
                }
                transaction.audit.add(Actor.stranger(source), "refuse", "", "sign-in to the console " + how);
                return () -> {
                    throw failure;
                };
            }
        });
        return outcome.get();
    }

    /** For whatever writes to the database before anyone has signed in. */
    public void chargeStranger(String source) throws IOException {
        if (kdc.database
                .write(transaction -> transaction.limits.take(Limit.STRANGER, "console " + source))
                .isPresent()) {
            throw new Failure(ErrorCode.RATE_LIMITED, "there were too many attempts to sign in; try again in a minute");
        }
    }

    /** Empty if it has ended. It counts as the session's use. */
    public Optional<Session> find(String secret) throws IOException {
        Optional<ConsoleTokens.Token> token =
                kdc.database.read(transaction -> transaction.consoleTokens.find(ConsoleTokens.Kind.SESSION, secret));
        if (token.isEmpty()) {
            return Optional.empty();
        }
        if (token.get().expiry().plus(RENEWAL).isBefore(expiryOf(token.get(), kdc.clock.instant()))) {
            renew(secret, Optional.empty());
        }
        return kdc.database
                .read(transaction -> transaction
                        .administrators
                        .find(token.get().address())
                        .filter(account -> !new ClosedAccounts(transaction).isClosed(account)))
                .map(account -> new Session(
                        secret, account, token.get().createdAt(), token.get().data()));
    }

    public void setNotice(Session session, String notice) throws IOException {
        renew(session.secret, Optional.of(notice));
    }

    /** It looks again, so that a session which has just been ended stays so. */
    private void renew(String secret, Optional<String> notice) throws IOException {
        kdc.database.change(transaction -> transaction
                .consoleTokens
                .find(ConsoleTokens.Kind.SESSION, secret)
                .ifPresent(token -> transaction.consoleTokens.put(
                        secret,
                        new ConsoleTokens.Token(
                                token.kind(),
                                token.address(),
                                token.createdAt(),
                                expiryOf(token, transaction.now),
                                notice.orElse(token.data())))));
    }

    private static Instant expiryOf(ConsoleTokens.Token token, Instant used) {
        return Collections.min(List.of(used.plus(IDLE), token.createdAt().plus(LONGEST)));
    }

    public void end(Session session, String source) throws IOException {
        kdc.database.change(transaction -> {
            transaction.consoleTokens.take(ConsoleTokens.Kind.SESSION, session.secret);
            transaction.audit.add(session.account.actor(source), "sign-out", session.account.address(), "");
        });
    }

    /** For one that a new session takes the place of. */
    public void discard(Session session) throws IOException {
        kdc.database.change(transaction -> transaction.consoleTokens.take(ConsoleTokens.Kind.SESSION, session.secret));
    }

    public void noteRefusal(Actor actor, String reason) throws IOException {
        kdc.database.change(transaction -> transaction.audit.add(actor, "refuse", "", reason));
    }
}

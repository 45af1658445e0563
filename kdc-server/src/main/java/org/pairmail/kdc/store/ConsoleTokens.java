package org.pairmail.kdc.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.pairmail.support.Tokens;

/** The console's short-lived secrets, by their hashes, so that any server of the realm knows them. No backup has them. */
public final class ConsoleTokens {
    private static final int SECRET_BYTES = 32;

    private final AuthenticatedRows rows;
    private final Instant now;

    public enum Kind {
        /** Its data is what the next page is to say. */
        SESSION,
        /** A one-time link. Its data is the name of the actor who made it. */
        LINK,
        /** What a passkey is to sign. */
        CHALLENGE,
        /** A sign-on that a session has begun, by its state. Its data is the start of that session's paths. */
        SIGN_ON
    }

    /**
     * What a secret stands for.
     *
     * @param address the account's, or empty while that is not known
     */
    public record Token(Kind kind, String address, Instant createdAt, Instant expiry, String data) {}

    ConsoleTokens(AuthenticatedRows rows, Instant now) {
        this.rows = rows;
        this.now = now;
    }

    /** Returns the new secret. */
    public String add(Kind kind, String address, Duration lasting, String data) {
        rows.delete(Table.CONSOLE_TOKENS, "expires_at <= ?", now.getEpochSecond());
        String secret = Tokens.random(SECRET_BYTES);
        put(secret, new Token(kind, address, now, now.plus(lasting), data));
        return secret;
    }

    public void put(String secret, Token token) {
        rows.put(RowValues.of(
                Table.CONSOLE_TOKENS,
                Tokens.hash(secret),
                token.kind.name(),
                token.address,
                token.createdAt.getEpochSecond(),
                token.expiry.getEpochSecond(),
                token.data));
    }

    /** Empty once it has expired. */
    public Optional<Token> find(Kind kind, String secret) {
        return rows.find(Table.CONSOLE_TOKENS, "secret_hash", Tokens.hash(secret))
                .map(ConsoleTokens::tokenIn)
                .filter(token -> token.kind == kind && token.expiry.isAfter(now));
    }

    /** Finds it and uses it up. */
    public Optional<Token> take(Kind kind, String secret) {
        Optional<Token> found = find(kind, secret);
        rows.delete(Table.CONSOLE_TOKENS, "secret_hash = ? AND kind = ?", Tokens.hash(secret), kind.name());
        return found;
    }

    public List<Token> of(Kind kind, String address) {
        return rows.where(Table.CONSOLE_TOKENS, "address", address).stream()
                .map(ConsoleTokens::tokenIn)
                .filter(token -> token.kind == kind && token.expiry.isAfter(now))
                .toList();
    }

    public void removeOf(Kind kind, String address) {
        rows.delete(Table.CONSOLE_TOKENS, "address = ? AND kind = ?", address, kind.name());
    }

    /** Also the links that the account has made for others. */
    public void removeOf(AdministratorRow account) {
        rows.delete(
                Table.CONSOLE_TOKENS,
                "address = ? OR (kind = ? AND data = ?)",
                account.address(),
                Kind.LINK.name(),
                account.actor("").name());
    }

    public void removeAll() {
        rows.delete(Table.CONSOLE_TOKENS, "1 = 1");
    }

    private static Token tokenIn(RowValues row) {
        return new Token(
                Kind.valueOf(row.text("kind")),
                row.text("address"),
                Instant.ofEpochSecond(row.number("created_at")),
                Instant.ofEpochSecond(row.number("expires_at")),
                row.text("data"));
    }
}

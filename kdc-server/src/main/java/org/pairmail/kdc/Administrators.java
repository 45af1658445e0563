package org.pairmail.kdc;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditFilter;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.ConsoleTokens;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.ServerUrl;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * The console's accounts, and whether it is on.
 *
 * <p>Some acts need two owners. So once there are two, no owner can make, remove or take over another: only the command
 * line can. An owner who is alone gains nothing by a second account.
 */
public final class Administrators {
    public static final URI DEFAULT_URL = URI.create("http://localhost:8444");
    public static final Duration LINK_LASTS = Duration.ofHours(24);
    public static final String LINK_PATH = "/welcome";

    static final String ACTION = "administrator";
    static final String ADDED = "added as ";
    static final String ROLE = "role ";
    static final String REMOVED = "removed";
    static final String RESET = "reset by a link";
    static final String PASSKEY_ADDED = "passkey added ";
    static final String PASSKEY_REMOVED = "passkey removed ";
    static final String SIGN_ON_ADDED = "sign-on added";
    static final String SIGN_ON_REMOVED = "sign-on removed";

    private static final int MAX_ACCOUNTS = 200;

    private final Kdc kdc;
    private final Actor actor;

    /** An account, and how it has been used. */
    public record Summary(
            AdministratorRow account,
            int passkeys,
            boolean hasLink,
            boolean closed,
            boolean spared,
            Optional<Instant> lastSignIn) {
        public String waysIn() {
            if (closed) {
                return "nothing, since the address is suspended or was retired";
            }
            String ways = Stream.of(
                            passkeys == 0 ? "" : passkeys + (passkeys == 1 ? " passkey" : " passkeys"),
                            account.subject().isEmpty() ? "" : "sign-on",
                            hasLink ? "an open link" : "")
                    .filter(way -> !way.isEmpty())
                    .collect(Collectors.joining(", "));
            return (ways.isEmpty() ? "nothing yet" : ways)
                    + (spared ? ", as the last owner, though SCIM has suspended the address" : "");
        }
    }

    public Administrators(Administration administration) {
        kdc = administration.kdc;
        actor = administration.actor;
    }

    /** Empty while the console is off. */
    public static Optional<URI> urlIn(Transaction transaction) {
        return transaction
                .settings
                .get(Settings.Name.CONSOLE_URL)
                .filter(url -> !url.isEmpty())
                .map(URI::create);
    }

    /** As a browser writes an origin. Passkeys need a name, and need HTTPS everywhere but at localhost. */
    public static URI parseUrl(String typed) throws Failure {
        String text = typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^localhost\\b(?![.-])", "http://localhost");
        boolean plain = text.startsWith("http://");
        URI url = ServerUrl.parse(text.replaceFirst("^http://", ""));
        if (url.getHost().matches("[0-9.]+|\\[.*") || (plain && !url.getHost().equals("localhost"))) {
            throw new Failure(
                    ErrorCode.BAD_URL,
                    "passkeys do not work at " + typed.strip() + "; give " + DEFAULT_URL
                            + ", or HTTPS and a host's name");
        }
        boolean usual = url.getPort() < 0 || url.getPort() == (plain ? 80 : 443);
        return URI.create((plain ? "http://" : "https://") + url.getHost() + (usual ? "" : ":" + url.getPort()));
    }

    /** An empty URL turns the console off, and ends every session and link. */
    public void setUrl(Optional<URI> url) throws IOException {
        kdc.database.change(transaction -> setUrl(transaction, url));
    }

    private void setUrl(Transaction transaction, Optional<URI> url) {
        if (!urlIn(transaction).equals(url)) {
            String text = url.map(URI::toString).orElse("");
            transaction.settings.set(Settings.Name.CONSOLE_URL, text);
            transaction.consoleTokens.removeAll();
            transaction.audit.add(actor, "configure", "", "console_url " + text);
        }
    }

    public List<Summary> all() throws IOException {
        return kdc.database.read(transaction -> transaction.administrators.all().stream()
                .map(account -> new Summary(
                        account,
                        transaction.administrators.passkeysOf(account.address()).size(),
                        !transaction
                                .consoleTokens
                                .of(ConsoleTokens.Kind.LINK, account.address())
                                .isEmpty(),
                        new ClosedAccounts(transaction).isClosed(account),
                        new ClosedAccounts(transaction).isOpenAsLastOwner(account),
                        transaction
                                .audit
                                .last(new AuditFilter(
                                        "",
                                        ConsoleSessions.SIGN_IN,
                                        account.address(),
                                        Optional.empty(),
                                        Optional.empty()))
                                .map(AuditEntry::time)))
                .toList());
    }

    /** Returns the account's one-time link. */
    public URI add(Address address, ConsoleRole role) throws IOException {
        return kdc.database.write(transaction -> {
            List<AdministratorRow> all = transaction.administrators.all();
            if (transaction.administrators.find(address.toString()).isPresent()) {
                throw new Failure(ErrorCode.ADDRESS_TAKEN, address + " has an account already; make a new link for it");
            }
            if (all.size() >= MAX_ACCOUNTS) {
                throw new Failure(ErrorCode.TOO_LARGE, "the console has its limit of " + MAX_ACCOUNTS + " accounts");
            }
            if (role != ConsoleRole.OWNER && all.stream().noneMatch(AdministratorRow::isOwner)) {
                throw new Failure(ErrorCode.REFUSED, "the console's first account must be an owner");
            }
            AdministratorRow account =
                    new AdministratorRow(address.toString(), role, "", actor.name(), transaction.now);
            checkMayChange(transaction, account);
            transaction.administrators.put(account);
            transaction.audit.add(actor, ACTION, account.address(), ADDED + role.label());
            return newLink(transaction, account);
        });
    }

    /** It takes the place of any earlier link. Using it removes the account's passkeys and its sign-on. */
    public URI newLink(Address address) throws IOException {
        return kdc.database.write(transaction -> newLink(transaction, changeable(transaction, address)));
    }

    private URI newLink(Transaction transaction, AdministratorRow account) throws Failure {
        Kdc.checkCaughtUp(transaction);
        URI url = urlIn(transaction)
                .orElseThrow(
                        () -> new Failure(ErrorCode.BAD_SETTING, "the console is off; run: pairmail kdc console on"));
        transaction.consoleTokens.removeOf(ConsoleTokens.Kind.LINK, account.address());
        String secret =
                transaction.consoleTokens.add(ConsoleTokens.Kind.LINK, account.address(), LINK_LASTS, actor.name());
        transaction.audit.add(actor, ACTION, account.address(), "link made");
        return url.resolve(LINK_PATH + "?token=" + secret);
    }

    /** It ends the account's sessions and links. */
    public void setRole(Address address, ConsoleRole role) throws IOException {
        kdc.database.change(transaction -> {
            AdministratorRow account = changeable(transaction, address);
            if (account.role() != role) {
                checkMayChange(transaction, account.withRole(role));
                checkNotLastOwner(transaction, account);
                transaction.administrators.put(account.withRole(role));
                transaction.consoleTokens.removeOf(account);
                transaction.audit.add(actor, ACTION, account.address(), ROLE + role.label());
            }
        });
    }

    public void remove(Address address) throws IOException {
        kdc.database.change(transaction -> {
            AdministratorRow account = changeable(transaction, address);
            checkNotLastOwner(transaction, account);
            transaction.administrators.remove(account.address());
            transaction.consoleTokens.removeOf(account);
            transaction.audit.add(actor, ACTION, account.address(), REMOVED);
        });
    }

    /** Whether the console lets {@code by}, an owner, change the account or make a link for it. */
    public static boolean mayChange(AdministratorRow by, AdministratorRow account, int owners) {
        return by.isOwner() && (!account.isOwner() || owners < 2 || by.address().equals(account.address()));
    }

    private AdministratorRow changeable(Transaction transaction, Address address) throws Failure {
        AdministratorRow account = transaction
                .administrators
                .find(address.toString())
                .orElseThrow(() -> new Failure(ErrorCode.UNKNOWN_ADDRESS, address + " has no account in the console"));
        checkMayChange(transaction, account);
        return account;
    }

    /** In the act's own transaction, so that two owners cannot pass it at the same moment. */
    private void checkMayChange(Transaction transaction, AdministratorRow account) throws Failure {
        Optional<String> acting = AdministratorRow.addressOf(actor);
        if (acting.isEmpty()) {
            return;
        }
        AdministratorRow by = acting.flatMap(transaction.administrators::find)
                .filter(AdministratorRow::isOwner)
                .orElseThrow(() -> new Failure(ErrorCode.REFUSED, "only an owner can change accounts"));
        if (!mayChange(by, account, transaction.administrators.owners().size())) {
            throw new Failure(
                    ErrorCode.REFUSED,
                    "with two owners or more, none can add or change another; use \"pairmail kdc console\" on the key server");
        }
    }

    private static void checkNotLastOwner(Transaction transaction, AdministratorRow account) throws Failure {
        if (transaction.administrators.owners().equals(List.of(account))) {
            throw new Failure(
                    ErrorCode.REFUSED, account.address() + " is the last owner; make someone else an owner first");
        }
    }
}

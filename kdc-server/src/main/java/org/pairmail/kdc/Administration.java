package org.pairmail.kdc;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Limit;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.GatewayLink;
import org.pairmail.protocol.MailServers;
import org.pairmail.support.Failure;

/**
 * What an administrator can do to a key server. The audit log records each act under {@link #actor}, whom the caller has
 * authenticated. An act beyond the {@link #role} is refused. Backing up and catching up take an instance too.
 */
public final class Administration {
    public final Kdc kdc;
    public final Actor actor;
    public final ConsoleRole role;

    /** With an owner's rights. */
    public Administration(Kdc kdc, Actor actor) {
        this(kdc, actor, ConsoleRole.OWNER);
    }

    public Administration(Kdc kdc, Actor actor, ConsoleRole role) {
        this.role = role;
        this.kdc = kdc;
        this.actor = actor;
    }

    /** By the user who runs this process. */
    public static Administration local(Kdc kdc) {
        return new Administration(kdc, Actor.localAdministrator());
    }

    public AccessGrants grants() {
        return new AccessGrants(kdc, actor, role);
    }

    public Directory directory() {
        return new Directory(kdc, actor, role);
    }

    public AccessRevocations revocations() {
        return new AccessRevocations(kdc, actor, role);
    }

    /** The keys from the period of {@code since}, or the current one, to the latest that is due. */
    public MemberKey issue(MasterKey master, Address address, Optional<Instant> since) throws IOException {
        Rights.requireOwner(role, "issue a key");
        return new KeyIssuer(kdc, master, new RequestGuard(kdc)).issue(actor, address, since);
    }

    /** The same checks and entries as {@link #issue}, for a holder's share file. Returns the periods that it may have. */
    public List<Long> grantPeriods(Address address, Optional<Instant> since) throws IOException {
        Rights.requireOwner(role, "issue a key");
        return new KeyGrants(kdc, new RequestGuard(kdc))
                .issue(actor, address, since)
                .periods();
    }

    public ScimSetup scim() throws Failure {
        Rights.requireOwner(role, "set SCIM up");
        return new ScimSetup(kdc, actor);
    }

    /** Within the caller's transaction, which also stores what the identity provider sent. */
    public Provisioning provisioning(Transaction transaction) {
        return new Provisioning(kdc, transaction, actor);
    }

    public SignOnSetup signOn() {
        return new SignOnSetup(kdc, actor, role);
    }

    public Move move() throws Failure {
        Rights.requireOwner(role, "move the realm");
        return new Move(kdc, actor);
    }

    /** Only at a holder. */
    public Withdrawals withdrawals() throws IOException {
        return new Withdrawals(kdc, actor, role);
    }

    public void setPublicUrl(URI url) throws IOException {
        Rights.requireOwner(role, "change settings");
        if (!kdc.publicUrl().equals(Optional.of(url))) {
            kdc.database.change(transaction -> {
                transaction.settings.set(Settings.Name.PUBLIC_URL, url);
                transaction.audit.add(actor, "configure", "", "url " + url);
            });
        }
    }

    public void setLimit(Limit limit, int count) throws IOException {
        Rights.requireOwner(role, "change settings");
        kdc.database.change(transaction -> {
            limit.set(transaction.settings, count);
            transaction.audit.add(actor, "configure", "", limit.label() + " limit " + count);
        });
    }

    public void setOAuthClient(Settings.Name provider, String client) throws IOException {
        Rights.requireOwner(role, "change settings");
        kdc.database.change(transaction -> {
            transaction.settings.set(provider, client);
            transaction.audit.add(actor, "configure", "", provider.name().toLowerCase(Locale.ROOT));
        });
    }

    public void setGateway(Optional<GatewayLink> link) throws IOException {
        Rights.requireOwner(role, "change settings");
        kdc.database.change(transaction -> {
            String text = link.map(GatewayLink::toString).orElse("");
            transaction.settings.set(Settings.Name.GATEWAY, text);
            transaction.audit.add(actor, "configure", "", "gateway " + text);
        });
    }

    public void setMailServers(Optional<MailServers> servers) throws IOException {
        Rights.requireOwner(role, "change settings");
        kdc.database.change(transaction -> {
            String text = servers.map(MailServers::toText).orElse("");
            transaction.settings.set(Settings.Name.MAIL_SERVERS, text);
            transaction.audit.add(actor, "configure", "", "mail_servers " + text);
        });
    }

    public MailSettings mailSettings() throws Failure {
        Rights.requireOwner(role, "change settings");
        return new MailSettings(kdc, actor);
    }

    public void turnSelfServiceOn(ServerSecrets secrets, CodeMailer mailer, Duration lasting) throws IOException {
        Rights.requireOwner(role, "change settings");
        SelfService.turnOn(kdc, actor, secrets, mailer, lasting);
    }

    public void turnSelfServiceOff() throws IOException {
        Rights.requireOwner(role, "change settings");
        SelfService.turnOff(kdc, actor);
    }

    /** Of this folder alone. A server that is running is not disturbed. */
    public void changePassphrase(ServerSecrets secrets, char[] passphrase) throws IOException {
        Rights.requireOwner(role, "change settings");
        byte[] locked = secrets.lock(passphrase);
        kdc.database.change(transaction -> transaction.audit.add(actor, "passphrase", "", ""));
        kdc.folder.writeSecrets(locked);
    }
}

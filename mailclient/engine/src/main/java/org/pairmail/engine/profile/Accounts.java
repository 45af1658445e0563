package org.pairmail.engine.profile;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.net.Provider;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.store.LocalStore;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.vault.Account;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MailServers;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.device.Move;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The profile's mail accounts, and the addresses that can be written from. */
public final class Accounts {
    private final ProfileContext context;

    /** An address to write from, and the account through which its mail goes. */
    public record Identity(String account, Mailbox author) {
        @Override
        public String toString() {
            return author.toString();
        }
    }

    public Accounts(ProfileContext context) {
        this.context = context;
    }

    public List<Account> all() {
        return context.vault.accounts();
    }

    public Account get(String address) throws Failure {
        return context.account(address);
    }

    public Account first() throws Failure {
        if (context.keyring.memberships().isEmpty()) {
            throw context.keyring.whyNotEnrolled();
        }
        return all().stream()
                .findFirst()
                .orElseThrow(() -> new Failure(
                        ErrorCode.NO_ACCOUNT, "there is no mail account yet; add it with: pairmail account --set-up"));
    }

    /** Enrols this device, and keeps the invitation's name for the account that comes next. */
    public Membership enrol(Invitation invitation, String deviceName) throws IOException {
        return enrol(invitation, deviceName, Move.Consent.NONE);
    }

    /** The same for an invitation that would move the device to another realm. */
    public Membership enrol(Invitation invitation, String deviceName, Move.Consent consent) throws IOException {
        Membership membership = context.keyring.enrol(invitation, deviceName, consent);
        if (!invitation.name().isEmpty()) {
            context.vault.saveInvitedName(membership.address(), invitation.name());
        }
        return membership;
    }

    /** The account's name, or before there is one, the invitation's. It may be empty. */
    public String nameOf(String address) {
        return all().stream()
                .filter(account -> account.address().equals(address))
                .map(Account::name)
                .findFirst()
                .or(() -> context.vault.invitedName(address))
                .orElse("");
    }

    /** For another device of the same person, with their name. */
    public Invitation inviteDevice(Membership membership) throws IOException {
        return membership.inviteDevice().withName(nameOf(membership.address()));
    }

    /** Those that the organisation has set at its key server, or else those that {@code discovery} finds. */
    public Optional<Discovery.Found> findServers(Address address, Discovery discovery) throws IOException {
        Optional<Discovery.Found> set = organisationServers(address);
        return set.isPresent() ? set : discovery.find(address);
    }

    /** Those that the key server of the address's own realm names. */
    public Optional<Discovery.Found> organisationServers(Address address) {
        // Anyone can make a realm for gmail.com, but that does not move Gmail.
        Optional<Membership> membership = context.keyring
                .holding(address.toString())
                .filter(unused -> Provider.ofDomain(address.domain()).isEmpty());
        // The administrator may have set the servers, or a client, since the device last asked.
        membership.ifPresent(Membership::refreshNowAndThen);
        return membership
                .flatMap(held -> MailServers.parse(held.memberStatus().mailServers()))
                .map(servers -> new Discovery.Found(
                        servers.imap(), servers.smtp(), servers.userOf(address), Discovery.Source.ORGANISATION));
    }

    /** An enrolled address that has no account yet. */
    public Optional<String> awaited() {
        return context.keyring.memberships().stream()
                .map(Membership::address)
                .filter(address ->
                        all().stream().noneMatch(account -> account.address().equals(address)))
                .findFirst();
    }

    /**
     * A login is tried on both servers first, unless only the name or the signature has changed. Where only SMTP AUTH is off, the
     * account is saved all the same, since its mail can be read and no other setting would help. That failure is then returned.
     */
    public Optional<Failure> save(Account account) throws IOException {
        Optional<Failure> warning = Optional.empty();
        if (all().stream()
                .noneMatch(old ->
                        old.withIdentity(account.name(), account.signature()).equals(account))) {
            ServerConnector connector = context.connector(account);
            connector.imap().close();
            try {
                connector.smtp(false).close();
            } catch (Failure failure) {
                if (failure.code() != ErrorCode.SMTP_AUTH_OFF) {
                    throw failure;
                }
                warning = Optional.of(
                        new Failure(failure.code(), "you can read mail, but not yet send it: " + failure.getMessage()));
            }
        }
        context.tokens.save(account);
        return warning;
    }

    /** With its mail on this device. The server's stays. */
    public void remove(String address) throws IOException {
        LocalStore store = context.store();
        if (store.outgoingMails.all().stream()
                .anyMatch(outgoing -> outgoing.account().equals(address))) {
            throw new Failure(
                    ErrorCode.UNSENT_MAIL,
                    address + " has drafts or unsent mail that only this device holds; send or delete them first");
        }
        if (store.uploads.count(address) > 0) {
            throw new Failure(
                    ErrorCode.UNSENT_MAIL,
                    address + " has mail that has yet to be uploaded; check for mail, or delete that mail first");
        }
        context.vault.removeAccount(context.account(address).address());
        store.lock("sync " + address).run(() -> {
            for (MailFolder folder : store.folders.of(address)) {
                store.folders.remove(folder.id());
            }
            for (long rename : store.folders.renames.of(address).keySet()) {
                store.folders.renames.remove(rename);
            }
        });
        store.tidy();
    }

    /** The registration that the organisation has set at its key server. */
    public Optional<String> registrationAt(Provider provider) {
        return context.keyring.memberships().stream()
                .flatMap(membership ->
                        Optional.ofNullable(
                                membership.memberStatus().oauthClients().get(provider.label()))
                                .stream())
                .findFirst();
    }

    /** Each account's own address, and the aliases and shared mailboxes that go with it. */
    public List<Identity> identities() {
        List<Identity> identities = new ArrayList<>();
        for (Account account : all()) {
            identities.add(new Identity(account.address(), new Mailbox(account.name(), account.address())));
            context.keyring.holding(account.address()).stream()
                    .flatMap(membership -> membership.memberStatus().holdings().stream())
                    .map(MemberStatus.Holding::address)
                    .filter(address ->
                            all().stream().noneMatch(other -> other.address().equals(address)))
                    .forEach(address ->
                            identities.add(new Identity(account.address(), new Mailbox(account.name(), address))));
        }
        return identities;
    }
}

package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.pairmail.core.Address;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.signon.Provider;
import org.pairmail.kdc.signon.ProviderClient;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.signon.SignOnSettings.Client;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.SignOnBindings;
import org.pairmail.kdc.store.SignOnBindings.Binding;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.SignOnOffer;
import org.pairmail.protocol.client.SignOnClient;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** An owner's acts on single sign-on. */
public final class SignOnSetup {
    public static final String WARNING =
            "Whoever runs the provider, or can log in there as someone, can enrol as anyone who uses sign-on or has not yet"
                    + " enrolled, and then read all their encrypted mail.";

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Kdc kdc;
    private final Actor actor;
    private final ConsoleRole role;

    /**
     * What the administrator has registered at the provider. The secrets are in the clear.
     *
     * @param ports those on a device that the provider accepts; empty for any
     */
    public record Registration(Provider provider, Client devices, Optional<Client> console, List<Integer> ports) {
        public boolean hasSecret() {
            return !devices.secret().isEmpty()
                    || console.filter(client -> !client.secret().isEmpty()).isPresent();
        }
    }

    /**
     * How sign-on stands.
     *
     * @param settings empty while it is off
     * @param open the addresses that wait for the next account to sign in
     * @param closed those that a revocation has closed
     */
    public record State(Optional<SignOnSettings> settings, SignOnLink link, List<String> open, List<String> closed) {
        /** What the provider has to know for the devices' client. */
        public List<String> redirects() {
            List<Integer> ports = settings.map(SignOnSettings::ports).orElse(List.of());
            return ports.isEmpty()
                    ? List.of("http://127.0.0.1" + link.redirectPath())
                    : ports.stream().map(port -> link.redirect(port).toString()).toList();
        }
    }

    SignOnSetup(Kdc kdc, Actor actor, ConsoleRole role) {
        this.role = role;
        this.kdc = kdc;
        this.actor = actor;
    }

    /** Asks the provider for its endpoints first. {@code secrets} is needed only to seal a client's secret. */
    public void turnOn(Registration registration, Optional<ServerSecrets> secrets) throws IOException {
        Rights.requireOwner(role, "set sign-on up");
        if (registration.ports.size() > SignOnOffer.MAX_PORTS
                || registration.ports.stream().anyMatch(port -> port < 1024 || port > 0xffff)) {
            throw new Failure(
                    ErrorCode.BAD_SETTING, "give up to " + SignOnOffer.MAX_PORTS + " ports from 1024 to 65535");
        }
        Client devices = stored(registration.devices, secrets);
        Client console = registration.console.isPresent() ? stored(registration.console.get(), secrets) : null;
        ProviderClient.Discovered found = new ProviderClient(registration.provider).discover();
        SignOnSettings settings =
                new SignOnSettings(found.provider(), found.endpoints(), devices, console, registration.ports);
        // What no device could read is refused now.
        SignOnOffer.parse(SignOn.offerOf(kdc, settings).toText());
        configure(
                settings.toText(),
                "on, by " + found.provider().issuer() + " as " + devices.id()
                        + (console == null ? "" : ", and for the console as " + console.id()));
    }

    private static Client stored(Client client, Optional<ServerSecrets> secrets) throws IOException {
        String id = client.id().strip();
        if (!id.matches("[!-~]{1,300}")) {
            throw new Failure(ErrorCode.BAD_SETTING, "a client id is one word, as the provider shows it");
        }
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        if (!client.secret().isBlank()) {
            secrets.orElseThrow()
                    .seal(new ByteArrayInputStream(client.secret().strip().getBytes(UTF_8)), envelope);
        }
        return new Client(id, Base64.getEncoder().encodeToString(envelope.toByteArray()));
    }

    /** Devices stay enrolled, and addresses stay bound. */
    public void turnOff() throws IOException {
        Rights.requireOwner(role, "turn sign-on off");
        configure("", "off");
    }

    private void configure(String value, String words) throws IOException {
        kdc.database.change(transaction -> {
            transaction.settings.set(Settings.Name.SIGN_ON, value);
            transaction.settings.addHost(Kdc.urlIn(transaction).getHost());
            transaction.invitations.removeFrom(Invitations.BY_SIGN_ON);
            transaction.audit.add(actor, "configure", "", "sign_on " + words);
        });
    }

    /**
     * Lets the next account that signs in with one of these addresses have its person, with all their mail. An address may be an
     * alias. It is done for all or for none.
     */
    public void rebind(List<Address> addresses) throws IOException {
        Rights.requireOwner(role, "rebind an address");
        kdc.database.change(transaction -> {
            for (Address address : addresses) {
                rebind(transaction, address);
            }
        });
    }

    private void rebind(Transaction transaction, Address address) throws IOException {
        String text = address.toString();
        Optional<String> aliasOf = transaction
                .addresses
                .find(text)
                .filter(row -> row.kind() == AddressRow.Kind.ALIAS)
                .flatMap(row -> transaction.addresses.holdersOf(text).stream().findFirst());
        AddressAssignments assignments = new AddressAssignments(kdc, transaction);
        AddressRow person = assignments.person(Address.parse(aliasOf.orElse(text)));
        if (person.kind() != AddressRow.Kind.MEMBER) {
            throw new Failure(ErrorCode.UNKNOWN_ADDRESS, address + " is a partner, and needs an invitation");
        }
        transaction.signOn.close(person.address());
        transaction.signOn.put(new Binding(
                person.address(), text, SignOnBindings.State.OPEN, new Blocks(kdc, transaction).now(person.address())));
        transaction.audit.add(actor, SignOn.ACTION, person.address(), "open for the next account with " + text);
    }

    /** For catching up: the backup's account may have lost the address since, and no other is taken from the log. */
    static String unbind(Transaction transaction, Actor actor, String address) {
        transaction.addresses.closeToSelfService(address);
        transaction.signOn.remove(address);
        transaction.audit.add(actor, SignOn.ACTION, address, "unbound");
        return address + " was bound or opened for sign-on";
    }

    /** Each of its lists has at most {@code limit} addresses. */
    public State state(int limit) throws IOException {
        return kdc.database.read(transaction -> new State(
                SignOnSettings.in(transaction),
                new SignOnLink(Kdc.urlIn(transaction), kdc.realm.id(), kdc.tlsPin()),
                transaction
                        .signOn
                        .in(
                                SignOnBindings.State.OPEN,
                                transaction.now.minus(SignOnPolicy.OPEN_FOR).getEpochSecond(),
                                limit)
                        .stream()
                        .map(Binding::subject)
                        .sorted()
                        .toList(),
                transaction.signOn.in(SignOnBindings.State.CLOSED, 0, limit).stream()
                        .map(Binding::address)
                        .sorted()
                        .toList()));
    }

    public State state() throws IOException {
        return state(Integer.MAX_VALUE);
    }

    /** What the provider can do now. A holder asks the others whom they trust. */
    public String warning(Provider provider) throws IOException {
        if (!kdc.isHolder()) {
            return WARNING;
        }
        Roster roster = kdc.rosterAsHolder();
        List<String> same = new ArrayList<>();
        List<String> silent = new ArrayList<>();
        for (SignOnClient.HolderOffer asked : SignOnClient.offersIn(roster, PATIENCE)) {
            if (asked.server().tlsPin().equals(kdc.tlsPin())
                    || asked.offer()
                            .filter(offer -> offer.provider().equals(provider.host()))
                            .isPresent()) {
                same.add(asked.holder());
            } else if (asked.failure().isPresent()) {
                silent.add(asked.holder());
            }
        }
        String byMail = new Withdrawals(kdc, actor, role)
                .withSelfService().stream().filter(name -> !same.contains(name)).collect(Collectors.joining(", "));
        return "Sign-on by " + provider.host() + " is on at " + String.join(", ", same) + ". Whoever runs it counts as "
                + same.size() + " of the " + roster.threshold() + " holders that a key takes"
                + (same.size() >= roster.threshold()
                        ? ", and so can alone enrol as your people and read all their encrypted mail. Leave it on at fewer holders."
                        : ".")
                + (byMail.isEmpty()
                        ? ""
                        : " If they run your mail too, they also command " + byMail + ", with self-service.")
                + (silent.isEmpty() ? "" : " No answer came from " + String.join(", ", silent) + ".");
    }
}

package org.pairmail.kdc;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.signon.Identity;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.SignOnBindings;
import org.pairmail.kdc.store.SignOnBindings.Binding;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.SignOnRefusal;
import org.pairmail.protocol.Subaddresses;

/** Which person an account at the provider may enrol as. An address that has been in use never passes to another account by itself. */
final class SignOnPolicy {
    /** How long an owner's leave to rebind lasts. */
    static final Duration OPEN_FOR = Duration.ofDays(7);

    private final Kdc kdc;
    private final RequestContext context;
    private final Transaction transaction;

    SignOnPolicy(Kdc kdc, RequestContext context) {
        this.kdc = kdc;
        this.context = context;
        transaction = context.transaction;
    }

    /** Returns the person's own address, which it binds to the account at first use. {@code typed} is whom the device expects. */
    String admit(Identity identity, Address typed) throws IOException {
        String email = identity.address().toString();
        if (!kdc.realm.speaksFor(identity.address())) {
            throw refusal(SignOnRefusal.OTHER_TENANT, email, "the address is outside the realm");
        }
        Optional<AddressRow> row = personBehind(email);
        String person = row.map(AddressRow::address).orElse(email);
        if (!typed.toString().equals(email) && !transaction.addresses.holds(person, typed.toString())) {
            throw refusal(SignOnRefusal.OTHER_ACCOUNT, email, "the device asked for " + typed);
        }
        if (row.isPresent()) {
            context.checkServed(row.get());
        }
        Optional<Binding> known = transaction.signOn.withSubject(identity.subject());
        if (known.isPresent() && !known.get().address().equals(person)) {
            throw refusal(
                    SignOnRefusal.RENAMED,
                    email,
                    "the account is bound to " + known.get().address());
        }
        Optional<Binding> binding = transaction.signOn.find(person);
        Optional<String> obstacle = binding.isPresent() ? obstacleIn(binding.get(), identity) : earlierUse(email, row);
        if (obstacle.isPresent()) {
            // Only the person's own account learns of the revocation.
            boolean revoked = known.filter(this::isClosed).isPresent();
            throw refusal(
                    revoked ? SignOnRefusal.DEVICE_REVOKED : SignOnRefusal.NEEDS_OWNER,
                    person,
                    obstacle.get() + "; see kdc sign-on rebind");
        }
        context.checkRoomForADeviceOf(person);
        if (known.isEmpty()) {
            bind(person, identity);
        }
        return person;
    }

    /** Empty for an address that the server has never known. */
    private Optional<AddressRow> personBehind(String email) throws Refusal {
        Optional<AddressRow> row = transaction.addresses.find(email);
        if (row.isEmpty() && Subaddresses.withBases(email).size() == 1) {
            return row;
        }
        Optional<AddressRow> person = row.flatMap(found -> found.kind() == AddressRow.Kind.ALIAS
                        ? transaction.addresses.holdersOf(email).stream()
                                .findFirst()
                                .flatMap(transaction.addresses::find)
                        : row)
                .filter(found -> found.kind() == AddressRow.Kind.MEMBER);
        if (person.isEmpty()) {
            throw refusal(
                    SignOnRefusal.NOT_A_PERSON,
                    email,
                    "the address is " + row.map(found -> found.kind().label()).orElse("a plus address"));
        }
        return person;
    }

    private Optional<String> obstacleIn(Binding binding, Identity identity) {
        if (isClosed(binding)) {
            return Optional.of("a device was revoked");
        }
        if (binding.state() == SignOnBindings.State.BOUND) {
            return unless(binding.subject().equals(identity.subject()), "the address is bound to another account");
        }
        return unless(binding.subject().equals(identity.address().toString()), "it is open for " + binding.subject())
                .or(() -> unless(isInTime(binding), "the time for rebinding is over"));
    }

    private boolean isClosed(Binding binding) {
        return binding.state() == SignOnBindings.State.CLOSED
                || context.blocks.revokedSince(binding.address(), binding.since());
    }

    private boolean isInTime(Binding binding) {
        return transaction.now.getEpochSecond() < binding.since() + OPEN_FOR.toSeconds();
    }

    /** A shared mailbox is no obstacle, since joiners get those of their groups before they enrol. */
    private Optional<String> earlierUse(String email, Optional<AddressRow> row) {
        if (row.filter(person -> !person.address().equals(email)).isPresent()) {
            return Optional.of("the account has only its alias " + email);
        }
        boolean unused = row.stream().allMatch(person -> person.lastPeriod() == AddressRow.NO_PERIOD)
                && !transaction.addresses.isClosedToSelfService(email)
                && transaction.devices.of(email).isEmpty()
                && context.blocks.leavesSelfServiceOpen(email)
                && transaction.addresses.heldBy(email).stream()
                        .noneMatch(held ->
                                held.kind() == AddressRow.Kind.ALIAS && held.lastPeriod() != AddressRow.NO_PERIOD);
        return unless(unused, "the address was in use before its first sign-on");
    }

    private static Optional<String> unless(boolean holds, String obstacle) {
        return holds ? Optional.empty() : Optional.of(obstacle);
    }

    private void bind(String person, Identity identity) throws IOException {
        Address address = Address.parse(person);
        new AddressAssignments(kdc, transaction).claim(address, AddressRow.Kind.MEMBER);
        // A mailed code must not let someone else in beside the account.
        transaction.addresses.closeToSelfService(person);
        transaction.signOn.put(
                new Binding(person, identity.subject(), SignOnBindings.State.BOUND, context.blocks.now(person)));
        context.log(
                SignOn.ACTION,
                person,
                "bound to the account " + identity.subject().substring(0, 12));
    }

    static Refusal refusal(SignOnRefusal refusal, String address, String detail) {
        return new Refusal(Refusal.Kind.REFUSED, refusal.word(), address, "sign-on: " + detail);
    }
}

package org.pairmail.kdc.store;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Which account at the sign-on provider may enrol as which person. Without a row, only an unused address is open. */
public final class SignOnBindings {
    private final Handle handle;
    private final AuthenticatedRows rows;
    private final Invitations invitations;

    public enum State {
        BOUND,
        /** A device was revoked, and whoever had it may have the login too. */
        CLOSED,
        /** An owner lets the next account take the address. */
        OPEN
    }

    /**
     * One person.
     *
     * @param subject the hash of the issuer and its id for the account; while open, the address that the account must have
     * @param since in Unix seconds
     */
    public record Binding(String address, String subject, State state, long since) {}

    SignOnBindings(Handle handle, AuthenticatedRows rows, Invitations invitations) {
        this.handle = handle;
        this.rows = rows;
        this.invitations = invitations;
    }

    public Optional<Binding> find(String address) {
        return rows.find(Table.SIGN_ON_BINDINGS, "address", address).map(SignOnBindings::bindingIn);
    }

    public Optional<Binding> withSubject(String subject) {
        return rows.find(Table.SIGN_ON_BINDINGS, "subject", subject).map(SignOnBindings::bindingIn);
    }

    /** At most so many of those in that state since after that time, in no order. */
    public List<Binding> in(State state, long after, int limit) {
        List<String> addresses = handle.select(
                        "SELECT address FROM sign_on_bindings WHERE state = ? AND since > ? LIMIT ?",
                        state.name(),
                        after,
                        limit)
                .mapTo(String.class)
                .list();
        return addresses.stream().flatMap(address -> find(address).stream()).toList();
    }

    public void put(Binding binding) {
        rows.put(RowValues.of(
                Table.SIGN_ON_BINDINGS, binding.address, binding.subject, binding.state.name(), binding.since));
    }

    /** Also voids the invitations that earlier sign-ins have brought. */
    public void close(String address) {
        find(address).ifPresent(binding -> put(new Binding(address, binding.subject, State.CLOSED, binding.since)));
        invitations.removeFor(address, Invitations.BY_SIGN_ON);
    }

    public void remove(String address) {
        rows.delete(Table.SIGN_ON_BINDINGS, "address = ?", address);
    }

    private static Binding bindingIn(RowValues row) {
        return new Binding(
                row.text("address"), row.text("subject"), State.valueOf(row.text("state")), row.number("since"));
    }
}

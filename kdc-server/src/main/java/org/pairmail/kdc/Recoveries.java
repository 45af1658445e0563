package org.pairmail.kdc;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Realm;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.RecoveryRow;
import org.pairmail.kdc.store.RecoveryRow.State;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** Getting a leaver's keys back: an owner asks, a second one approves, and a key file or a successor gets them. */
public final class Recoveries {
    public static final int MAX_REASON_LENGTH = 500;
    /** For a decision, and then again for taking the key file. */
    private static final Duration VALIDITY = Duration.ofDays(7);

    private static final String ACTION = "recover";
    private static final int ID_BYTES = 6;

    private final Kdc kdc;
    private final Actor actor;
    private final ConsoleRole role;

    /**
     * What an owner asks for. The days, in UTC, stand for the whole of their periods.
     *
     * @param to empty for the last period that can be recovered
     * @param successor empty for a key file
     * @param atOnce whether to give keys that can still write verified mail
     */
    public record Request(
            Address address,
            LocalDate from,
            Optional<LocalDate> to,
            Optional<Address> successor,
            boolean atOnce,
            String reason) {}

    /**
     * A recovery as it stands.
     *
     * @param missing how many more owners have to approve it
     * @param approvers those who still can
     * @param available the periods whose keys it gives now
     */
    public record Standing(
            RecoveryRow row, State state, int missing, List<String> approvers, List<Long> available, Instant now) {}

    /**
     * The content of a key file, or at a holder of a share file.
     *
     * @param text which is secret
     */
    public record KeyFile(Standing standing, String text) {
        @Override
        public String toString() {
            return "KeyFile[hidden]";
        }
    }

    public Recoveries(Administration administration) {
        kdc = administration.kdc;
        actor = administration.actor;
        role = administration.role;
    }

    /** Those that wait for an owner's approval. */
    public static List<RecoveryRow> waiting(Transaction transaction) {
        return transaction.recoveries.inState(State.WAITING).stream()
                .filter(row -> row.stateAt(transaction.now) == State.WAITING)
                .toList();
    }

    public RecoveryWords words() {
        return new RecoveryWords(kdc.realm);
    }

    public List<Standing> newest(int skipped, int limit) throws IOException {
        return kdc.database.read(transaction -> {
            OwnerQuorum quorum = OwnerQuorum.in(transaction);
            return transaction.recoveries.all().stream()
                    .skip(skipped)
                    .limit(limit)
                    .map(row -> standingOf(transaction, quorum, row))
                    .toList();
        });
    }

    public Standing get(String id) throws IOException {
        return kdc.database.read(transaction -> standingOf(transaction, find(transaction, id)));
    }

    /** An owner who asks in the console agrees with it. A command is nobody's word, since any owner may have run it. */
    public Standing request(Request request) throws IOException {
        Rights.requireOwner(role, "recover a leaver's keys");
        return kdc.database.write(transaction -> {
            Kdc.checkCaughtUp(transaction);
            RecoveryRow.Scope scope = new RecoveryScopes(kdc, transaction).of(request);
            RecoveryRow row = new RecoveryRow(
                    Tokens.random(ID_BYTES),
                    scope,
                    actor.name(),
                    transaction.now,
                    isInConsole() ? List.of(actor.name()) : List.of(),
                    State.WAITING,
                    transaction.now.plus(VALIDITY));
            log(
                    transaction,
                    row,
                    "asked for periods " + scope.firstPeriod() + " to " + scope.lastPeriod()
                            + (scope.isForFile() ? " as a file" : " for " + scope.successor())
                            + (scope.atOnce() ? ", at once" : "") + ": " + scope.reason());
            return settle(transaction, row);
        });
    }

    public Standing approve(String id) throws IOException {
        Rights.requireOwner(role, "approve a recovery");
        return kdc.database.write(transaction -> {
            Kdc.checkCaughtUp(transaction);
            RecoveryRow row = findIn(transaction, id, State.WAITING);
            if (!standingOf(transaction, row).approvers.contains(actor.name())) {
                throw new Failure(ErrorCode.FORBIDDEN, whyNotAnApprover(transaction, row));
            }
            log(transaction, row, "approved");
            return settle(
                    transaction,
                    row.withApprovers(Stream.concat(row.approvers().stream(), Stream.of(actor.name()))
                            .distinct()
                            .toList()));
        });
    }

    private String whyNotAnApprover(Transaction transaction, RecoveryRow row) {
        if (!isInConsole()) {
            return "an owner approves in the console, under their own name";
        }
        return OwnerQuorum.in(transaction).counted().contains(actor.name())
                        && row.approvers().contains(actor.name())
                ? "you have agreed already, and it takes another owner"
                : "your account is too new to approve a recovery; it can " + OwnerQuorum.SETTLING.toDays()
                        + " days after it became an owner's, or was last entered by a link";
    }

    /** Stores it, as approved if enough owners agree. */
    private Standing settle(Transaction transaction, RecoveryRow waiting) {
        OwnerQuorum quorum = OwnerQuorum.in(transaction);
        RecoveryRow row = waiting;
        if (quorum.missing(row.approvers()) == 0) {
            RecoveryRow.Scope scope = row.scope();
            Instant complete = Collections.max(
                    List.of(transaction.now, RecoveredKeys.releaseOf(kdc.realm, scope, scope.lastPeriod())));
            row = row.with(State.APPROVED, scope.isForFile() ? complete.plus(VALIDITY) : RecoveryRow.NEVER);
            reserve(transaction, scope);
            log(
                    transaction,
                    row,
                    quorum.twoNeeded() ? "granted by two owners" : "granted, as there is no second owner");
        }
        transaction.recoveries.put(row);
        return standingOf(transaction, quorum, row);
    }

    /** So that no clock that is put back can give these periods to a new holder. */
    private static void reserve(Transaction transaction, RecoveryRow.Scope scope) {
        transaction
                .addresses
                .governing(scope.address())
                .filter(row -> row.kind() == AddressRow.Kind.RETIRED && row.firstPeriod() <= scope.lastPeriod())
                .ifPresent(row -> transaction.addresses.put(
                        new AddressRow(row.address(), row.kind(), false, scope.lastPeriod() + 1, row.lastPeriod())));
    }

    public Standing refuse(String id) throws IOException {
        return end(id, State.REFUSED, State.WAITING);
    }

    /** Also one that was approved. Keys that were given stay where they are. */
    public Standing withdraw(String id) throws IOException {
        return end(id, State.WITHDRAWN, State.WAITING, State.APPROVED);
    }

    private Standing end(String id, State next, State... from) throws IOException {
        Rights.requireOwner(role, "end a recovery");
        return kdc.database.write(transaction -> {
            RecoveryRow open = findIn(transaction, id, from);
            RecoveryRow ended = open.with(next, open.expiry());
            transaction.recoveries.put(ended);
            log(transaction, ended, next.label());
            return standingOf(transaction, ended);
        });
    }

    /** Whether {@link #collect} would give this administrator a file. */
    public boolean canCollect(Standing standing) {
        return role == ConsoleRole.OWNER
                && standing.row.scope().isForFile()
                && !standing.available.isEmpty()
                && isEntitled(standing.row);
    }

    /** In the console only the owner who asked. A command has the secrets anyway. */
    private boolean isEntitled(RecoveryRow row) {
        return !isInConsole() || row.requester().equals(actor.name());
    }

    /** The keys that are no longer held back. Until the recovery expires they can be taken again, with any later ones. */
    public KeyFile collect(String id, ServerSecrets secrets) throws IOException {
        Rights.requireOwner(role, "take a leaver's keys");
        Standing standing = kdc.database.write(transaction -> grantFile(transaction, id));
        Address address = Address.parse(standing.row.scope().address());
        if (secrets.isHolder()) {
            return new KeyFile(
                    standing,
                    secrets.share().issueFile(address, standing.available).exportSecret());
        }
        Realm realm = kdc.database.read(transaction -> DeviceService.realmFor(transaction, secrets.realm(), address));
        return new KeyFile(
                standing,
                standing.available.stream()
                        .map(period -> secrets.master().issue(address, period))
                        .reduce(MemberKey::plus)
                        .orElseThrow()
                        .withRealm(realm)
                        .exportSecret());
    }

    private Standing grantFile(Transaction transaction, String id) throws IOException {
        Kdc.checkCaughtUp(transaction);
        RecoveryRow row = findIn(transaction, id, State.APPROVED);
        if (!row.scope().isForFile()) {
            throw new Failure(
                    ErrorCode.FORBIDDEN,
                    "these keys go to the devices of " + row.scope().successor() + ", and into no file");
        }
        if (!isEntitled(row)) {
            throw new Failure(
                    ErrorCode.FORBIDDEN,
                    "only " + RecoveryWords.nameOf(row.requester()) + ", who asked, can take the file");
        }
        Standing standing = standingOf(transaction, row);
        if (standing.available.isEmpty()) {
            throw new Failure(
                    ErrorCode.NO_SUCH_PERIOD,
                    "the first of these keys is held back until "
                            + AccessExpiry.words(RecoveredKeys.releaseOf(
                                    kdc.realm, row.scope(), row.scope().firstPeriod())));
        }
        standing.available.forEach(
                period -> logKey(transaction, actor, row, row.scope().address(), period));
        return standing;
    }

    static void logKey(Transaction transaction, Actor taker, RecoveryRow row, String address, long period) {
        transaction.audit.add(taker, "key", address, "period " + period + ", by recovery " + row.id());
    }

    private boolean isInConsole() {
        return AdministratorRow.addressOf(actor).isPresent();
    }

    private static RecoveryRow find(Transaction transaction, String typed) throws Failure {
        return Optional.of(typed.strip().toLowerCase(Locale.ROOT))
                .filter(id -> id.matches("[0-9a-f]{" + 2 * ID_BYTES + "}"))
                .flatMap(transaction.recoveries::find)
                .orElseThrow(() -> new Failure(
                        ErrorCode.BAD_REQUEST, "there is no recovery with that id; see: pairmail kdc recover list"));
    }

    private static RecoveryRow findIn(Transaction transaction, String id, State... states) throws Failure {
        RecoveryRow row = find(transaction, id);
        State state = row.stateAt(transaction.now);
        if (!List.of(states).contains(state)) {
            throw new Failure(
                    ErrorCode.FORBIDDEN,
                    "the recovery " + row.id()
                            + switch (state) {
                                case WAITING -> " still waits for approval";
                                case EXPIRED -> " has expired; ask again";
                                default -> " has been " + state.label();
                            });
        }
        return row;
    }

    private Standing standingOf(Transaction transaction, RecoveryRow row) {
        return standingOf(transaction, OwnerQuorum.in(transaction), row);
    }

    private Standing standingOf(Transaction transaction, OwnerQuorum quorum, RecoveryRow row) {
        State state = row.stateAt(transaction.now);
        int missing = state == State.WAITING ? quorum.missing(row.approvers()) : 0;
        List<String> approvers = new ArrayList<>(state == State.WAITING ? quorum.counted() : List.of());
        // An owner who has come to count since, or whose fellow has left, still has to say so.
        if (missing > 0) {
            approvers.removeAll(row.approvers());
        }
        return new Standing(
                row, state, missing, approvers, new RecoveredKeys(kdc, transaction).periodsOf(row), transaction.now);
    }

    private void log(Transaction transaction, RecoveryRow row, String what) {
        transaction.audit.add(actor, ACTION, row.scope().address(), row.id() + " " + what);
    }
}

package org.pairmail.kdc;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.Withdrawal;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** An administrator's acts that give access. Each is done whole or not at all, unless it says that it takes turns. */
public final class AccessGrants {
    private final Kdc kdc;
    private final Actor actor;
    private final ConsoleRole role;

    /**
     * Someone to invite.
     *
     * @param place where the address stood, such as "line 7", or empty
     * @param name for the invitation and the directory, or empty to leave the directory's as it is
     * @param groups for the directory, unless those that it has are to stay
     */
    public record Invitee(Address address, String place, String name, Optional<List<String>> groups) {
        public Invitee(Address address, String place, String name) {
            this(address, place, name, Optional.empty());
        }

        public Invitee(Address address, String place) {
            this(address, place, "");
        }
    }

    /**
     * How to invite.
     *
     * @param partners whether addresses outside the realm's domains are meant
     */
    public record Terms(Duration validity, boolean partners, boolean newOnly, Cancellation cancellation) {
        public static Terms usual(Duration validity) {
            return new Terms(validity, false, false, Cancellation.ADMINISTRATORS);
        }
    }

    /** Which of a person's earlier invitations a new one voids. */
    public enum Cancellation {
        NONE,
        /** Those that an administrator made. Inviting again mostly means that one was lost. */
        ADMINISTRATORS,
        ALL
    }

    /** Gets invitations once they are stored. */
    public interface Receiver {
        void take(Invitation invitation) throws IOException;
    }

    AccessGrants(Kdc kdc, Actor actor, ConsoleRole role) {
        this.kdc = kdc;
        this.actor = actor;
        this.role = role;
    }

    public Invitation invite(Address address, Duration validity) throws IOException {
        return invite(List.of(new Invitee(address, "")), Terms.usual(validity), new ValidationErrors())
                .get(0);
    }

    /** What {@link #invite} would do now, or its refusal. */
    public InvitationPlan plan(List<Invitee> invitees, Terms terms, ValidationErrors errors) throws IOException {
        checkMayInvite();
        return kdc.database.read(
                transaction -> new InvitationPlanner(kdc, transaction, role, terms).plan(invitees, errors));
    }

    /** One invitation for each distinct address. There is none at all if {@code errors} has, or gets, an entry. */
    public List<Invitation> invite(List<Invitee> invitees, Terms terms, ValidationErrors errors) throws IOException {
        checkMayInvite();
        return kdc.database.write(transaction ->
                carryOut(transaction, new InvitationPlanner(kdc, transaction, role, terms).plan(invitees, errors)));
    }

    /**
     * As {@link #invite}, for a list of any length. All of it is checked first, so a bad row invites nobody. Then it is
     * stored a part at a time, so that people can enrol meanwhile, and {@code made} gets each part's invitations.
     *
     * @return why people were left out whose row another act has spoiled since the check
     */
    public List<Failure> inviteInTurns(List<Invitee> invitees, Terms terms, ValidationErrors errors, Receiver made)
            throws IOException {
        return carryOutInTurns(plan(invitees, terms, errors), false, made);
    }

    /**
     * As {@link #inviteInTurns}, if the plan still has that digest. It does for each address exactly what the plan has
     * shown, or nothing.
     */
    public List<Failure> inviteAsPlanned(List<Invitee> invitees, Terms terms, String digest, Receiver made)
            throws IOException {
        InvitationPlan plan = plan(invitees, terms, new ValidationErrors());
        if (!plan.digest().equals(digest)) {
            throw new Failure(ErrorCode.UNCONFIRMED, "something has changed since the preview, so nobody was invited");
        }
        return carryOutInTurns(plan, true, made);
    }

    private List<Failure> carryOutInTurns(InvitationPlan plan, boolean exactly, Receiver made) throws IOException {
        Iterator<InvitationPlan.Step> steps = plan.steps().iterator();
        List<Invitation> uncommitted = new ArrayList<>();
        List<Failure> missed = new ArrayList<>();
        kdc.database.writeInTurns(
                transaction -> {
                    if (steps.hasNext()) {
                        List<InvitationPlan.Step> step =
                                decideAgain(transaction, steps.next(), plan.terms(), exactly, missed);
                        uncommitted.addAll(carryOut(transaction, new InvitationPlan(plan.terms(), step)));
                    }
                    return steps.hasNext();
                },
                () -> {
                    for (Invitation invitation : uncommitted) {
                        made.take(invitation);
                    }
                    uncommitted.clear();
                });
        return missed;
    }

    /** In the transaction that acts on it. Empty if it is missed. */
    private List<InvitationPlan.Step> decideAgain(
            Transaction transaction, InvitationPlan.Step checked, Terms terms, boolean exactly, List<Failure> missed) {
        try {
            InvitationPlan.Step step = new InvitationPlanner(kdc, transaction, role, terms).stepFor(checked.invitee());
            if (!exactly || step.equals(checked)) {
                return List.of(step);
            }
            missed.add(
                    new Failure(ErrorCode.UNCONFIRMED, checked.invitee().address + " has changed since the preview"));
        } catch (IOException e) {
            missed.add(Failure.of(e));
        }
        return List.of();
    }

    private void checkMayInvite() throws IOException {
        Rights.requireHelpDesk(role, "invite");
        if (kdc.isHolder()) {
            kdc.rosterAsHolder();
        }
    }

    private List<Invitation> carryOut(Transaction transaction, InvitationPlan plan) throws IOException {
        List<Invitation> invitations = new ArrayList<>();
        for (InvitationPlan.Step step : plan.steps()) {
            if (step.outcome() != InvitationPlan.Outcome.LEFT_OUT) {
                invitations.add(invite(transaction, step, plan.terms()));
            }
        }
        // Also those who needed no invitation, so that a newer list brings the directory up to date.
        plan.steps().stream()
                .filter(InvitationPlan.Step::described)
                .map(InvitationPlan.Step::invitee)
                .forEach(invitee -> new Directory(kdc, actor)
                        .describe(
                                transaction,
                                invitee.address,
                                Optional.of(invitee.name).filter(name -> !name.isEmpty()),
                                invitee.groups));
        return invitations;
    }

    private Invitation invite(Transaction transaction, InvitationPlan.Step step, Terms terms) throws IOException {
        String address = new AddressAssignments(kdc, transaction)
                .claim(step.invitee().address, step.partner() ? AddressRow.Kind.PARTNER : AddressRow.Kind.MEMBER)
                .address();
        if (terms.cancellation == Cancellation.ALL) {
            transaction.invitations.removeFor(address);
        } else if (terms.cancellation == Cancellation.ADMINISTRATORS) {
            transaction.invitations.removeFor(address, Invitations.BY_ADMIN);
        }
        if (step.partner() && transaction.outsiders.find(address).isPresent()) {
            // An invitation is for mail that must not depend on the outsider's mailbox.
            transaction.addresses.closeToSelfService(address);
        }
        if (step.outcome() == InvitationPlan.Outcome.HAS_HAD_KEY) {
            transaction.invitations.noteReinvited(address);
        }
        return kdc.newInvitation(
                        transaction,
                        actor,
                        new Invitations.Row(address, Invitations.BY_ADMIN, transaction.now.plus(terms.validity)))
                .withName(step.invitee().name);
    }

    /** Makes an address that was invited by mistake, and has got no key, ready to be an alias or a shared mailbox. */
    public void correct(Address address, AddressRow.Kind kind) throws IOException {
        Rights.requireHelpDesk(role, "give an address");
        kdc.database.change(transaction -> new AddressAssignments(kdc, transaction).correct(actor, address, kind));
    }

    public void alias(Address alias, Address person) throws IOException {
        alias(alias, person, false);
    }

    /** If {@code correcting}, it first does what {@link #correct} does. */
    public void alias(Address alias, Address person, boolean correcting) throws IOException {
        kdc.database.change(transaction -> {
            List<String> holders = transaction.addresses.holdersOf(alias.toString());
            // An account follows the person whose alias its address is.
            new ClosedAccounts(transaction)
                    .protectingOwners(
                            role,
                            unused -> grant(transaction, alias, AddressRow.Kind.ALIAS, List.of(person), correcting));
            if (!holders.isEmpty() && !holders.contains(person.toString())) {
                throw new Failure(
                        ErrorCode.ADDRESS_TAKEN,
                        alias + " is an alias of " + holders.get(0) + "; to pass it on, retire it first");
            }
        });
    }

    /** Whoever joins can read the mailbox's old mail too. */
    public void share(Address mailbox, List<Address> people) throws IOException {
        share(mailbox, people, false);
    }

    public void share(Address mailbox, List<Address> people, boolean correcting) throws IOException {
        kdc.database.change(transaction -> grant(transaction, mailbox, AddressRow.Kind.SHARED, people, correcting));
    }

    private void grant(
            Transaction transaction, Address address, AddressRow.Kind kind, List<Address> people, boolean correcting)
            throws IOException {
        Rights.requireHelpDesk(role, "give an address");
        new UsedKeys(kdc, transaction).checkWithinReach(role, address.toString(), "give " + address + " to someone");
        AddressAssignments assignments = new AddressAssignments(kdc, transaction);
        if (correcting) {
            assignments.correct(actor, address, kind);
        }
        new Blocks(kdc, transaction).checkNoneOn(assignments.claim(address, kind));
        for (Address person : people) {
            new OwnWithdrawals(kdc, transaction, actor)
                    .remove(Withdrawal.Kind.UNSHARE, address.toString(), person.toString());
            if (transaction.addresses.addHolder(
                    address.toString(), assignments.person(person).address())) {
                transaction.audit.add(
                        actor, kind == AddressRow.Kind.ALIAS ? "alias" : "share", address.toString(), "for " + person);
            }
        }
    }
}

package org.pairmail.kdc;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.OutsiderRows;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.MemberRights;
import org.pairmail.protocol.PartnerVerdict;

/** Members' requests to make an outsider a partner. The member gets nothing but the verdict. */
public final class PartnerRequests {
    /** Every member's device is told of every partner. */
    private static final int MAX_PARTNERS = 10_000;

    private final Kdc kdc;
    private final RequestGuard guard;

    public PartnerRequests(Kdc kdc, RequestGuard guard) {
        this.kdc = kdc;
        this.guard = guard;
    }

    /** What a person's devices are told that they may do. */
    static MemberRights rightsOf(Kdc kdc, Transaction transaction, String person) {
        return new MemberRights(mayAdd(transaction, person), new RecoveredKeys(kdc, transaction).periodsFor(person));
    }

    private static boolean mayAdd(Transaction transaction, String person) {
        return Outsiders.isOn(transaction)
                && transaction
                        .addresses
                        .find(person)
                        .filter(row -> row.kind() == AddressRow.Kind.MEMBER)
                        .isPresent();
    }

    public PartnerVerdict add(String source, String credential, Address outsider) throws IOException {
        return guard.pass(source, context -> {
            Transaction transaction = context.transaction;
            String member = context.authenticate(credential).address();
            PartnerVerdict verdict = verdictOn(context, member, outsider);
            if (verdict != PartnerVerdict.PARTNER) {
                context.log(
                        "refuse",
                        outsider.toString(),
                        "as a partner of " + member + ": " + verdict.toText().strip());
            } else if (transaction.addresses.find(outsider.toString()).isEmpty()) {
                AddressRow row = new AddressAssignments(kdc, transaction).claim(outsider, AddressRow.Kind.PARTNER);
                transaction.outsiders.put(
                        new OutsiderRows.Row(row.address(), row.firstPeriod(), member, transaction.now));
                context.log("add-partner", row.address(), "by " + member);
            }
            return verdict;
        });
    }

    private PartnerVerdict verdictOn(RequestContext context, String member, Address outsider) {
        Transaction transaction = context.transaction;
        if (!mayAdd(transaction, member)) {
            return PartnerVerdict.NOT_ALLOWED;
        }
        if (kdc.realm.speaksFor(outsider) || !Outsiders.isOutside(kdc, transaction, outsider)) {
            return PartnerVerdict.NO_OUTSIDER;
        }
        String address = outsider.toString();
        Optional<AddressRow> known = transaction.addresses.find(address);
        if (known.isPresent()) {
            return known.get().kind() == AddressRow.Kind.PARTNER
                    ? PartnerVerdict.PARTNER
                    : PartnerVerdict.FOR_THE_OWNER;
        }
        if (!SelfService.isProvableByMail(outsider)
                || address.equals(ServerSecrets.OWN_ADDRESS)
                || !context.blocks.leavesSelfServiceOpen(address)) {
            return PartnerVerdict.FOR_THE_OWNER;
        }
        Instant start = transaction.now.minus(Outsiders.WINDOW);
        long added = transaction.outsiders.addedBy(member).stream()
                .filter(row -> row.added().isAfter(start))
                .count();
        return added >= Outsiders.stateIn(transaction).limit().orElseThrow()
                        || transaction.addresses.partners().size() >= MAX_PARTNERS
                ? PartnerVerdict.TOO_MANY
                : PartnerVerdict.PARTNER;
    }
}

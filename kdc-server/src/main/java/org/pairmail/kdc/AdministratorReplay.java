package org.pairmail.kdc;

import java.util.Optional;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.Transaction;

/** Repeats on a restored database what the later audit log says of the console's accounts, as far as it takes access away. */
final class AdministratorReplay {
    private AdministratorReplay() {}

    /**
     * What became of an entry.
     *
     * @param repeated false for what the administrator may have to do again
     */
    record Outcome(boolean repeated, String words) {}

    static Optional<Outcome> repeat(Transaction transaction, Actor actor, AuditEntry entry) {
        String address = entry.address();
        String detail = entry.detail();
        Optional<AdministratorRow> found = transaction.administrators.find(address);
        if (detail.startsWith(Administrators.ADDED)) {
            return Optional.of(new Outcome(false, address + " was given an account in the console"));
        }
        if (found.isEmpty()) {
            return Optional.empty();
        }
        AdministratorRow account = found.get();
        String done;
        if (detail.startsWith(Administrators.ROLE)
                && !detail.equals(Administrators.ROLE + account.role().label())) {
            return changeRole(transaction, actor, account, detail);
        } else if (detail.equals(Administrators.REMOVED)) {
            transaction.administrators.remove(address);
            done = "removed the console account of ";
        } else if (detail.equals(Administrators.RESET)) {
            transaction.administrators.removePasskeysOf(address);
            transaction.administrators.put(account.withSubject(""));
            done = "removed the passkeys and the sign-on of ";
        } else if (detail.equals(Administrators.SIGN_ON_REMOVED)) {
            transaction.administrators.put(account.withSubject(""));
            done = "removed the console's sign-on of ";
        } else if (detail.startsWith(Administrators.PASSKEY_REMOVED)) {
            transaction.administrators.removePasskey(detail.substring(Administrators.PASSKEY_REMOVED.length()));
            done = "removed a passkey of ";
        } else {
            return Optional.empty();
        }
        transaction.consoleTokens.removeOf(account);
        transaction.audit.add(actor, Administrators.ACTION, address, detail);
        return Optional.of(new Outcome(true, done + address));
    }

    /** Help desk and auditor each have a right that the other lacks, so between those the account goes. */
    private static Optional<Outcome> changeRole(
            Transaction transaction, Actor actor, AdministratorRow account, String detail) {
        String address = account.address();
        Optional<ConsoleRole> role = ConsoleRole.labelled(detail.substring(Administrators.ROLE.length()));
        if (role.equals(Optional.of(ConsoleRole.OWNER))) {
            return Optional.of(new Outcome(false, address + " became an owner in the console"));
        }
        transaction.consoleTokens.removeOf(account);
        if (account.isOwner() && role.isPresent()) {
            transaction.administrators.put(account.withRole(role.get()));
            transaction.audit.add(actor, Administrators.ACTION, address, detail);
            return Optional.of(new Outcome(true, "gave " + address + " the console's " + detail));
        }
        transaction.administrators.remove(address);
        transaction.audit.add(actor, Administrators.ACTION, address, Administrators.REMOVED);
        return Optional.of(new Outcome(true, "removed the console account of " + address + ", whose role was changed"));
    }
}

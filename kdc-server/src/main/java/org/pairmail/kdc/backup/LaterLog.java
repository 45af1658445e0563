package org.pairmail.kdc.backup;

import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.pairmail.kdc.AuditReplay;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditHead;
import org.pairmail.kdc.store.AuditLog;
import org.pairmail.kdc.store.RestoreState;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Follows the audit log's chain from where a backup ends, and keeps the entries that bear on access. */
final class LaterLog implements AuditLog.Visitor {
    static final String CATCH_UP = "catch-up";

    private final RestoreState restoration;
    private final String realmId;
    private final Map<Long, AuditEntry> kept = new LinkedHashMap<>();
    private final Set<String> gotKeys = new HashSet<>();
    private AuditHead reached;
    private Instant time;
    private boolean joined;
    private boolean empty = true;

    /** Whether the log is that of a database that was itself restored, and has not caught up. */
    private boolean behind;

    LaterLog(RestoreState restoration, String realmId) {
        this.restoration = restoration;
        this.realmId = realmId;
        reached = restoration.head();
        time = restoration.time();
    }

    @Override
    public void visit(AuditEntry entry) throws Failure {
        empty = false;
        if (entry.number() <= reached.number()) {
            checkRepeat(entry);
            return;
        }
        if (entry.number() != reached.number() + 1) {
            throw broken("entry " + (reached.number() + 1) + " is missing, and the next is " + entry.number()
                    + "; give the whole log in order, or an export with --after "
                    + restoration.head().number());
        }
        AuditEntry written = Stream.of(entry, withoutApostrophe(entry))
                .filter(reading -> reading.hash().equals(reading.hashAfter(reached.hash())))
                .findFirst()
                .orElseThrow(() ->
                        broken("entry " + entry.number() + " was altered, or is of another database than the backup"));
        if (entry.number() == 1 && !entry.detail().startsWith("realm " + realmId + " ")) {
            throw broken("it is that of another realm");
        }
        joined = true;
        reached = new AuditHead(entry.number(), entry.hash());
        time = entry.time();
        take(written);
    }

    /** CSV puts one before what looks like a formula. An address may begin with one too, so only the hash can tell. */
    private static AuditEntry withoutApostrophe(AuditEntry entry) {
        UnaryOperator<String> bare = field -> field.replaceFirst("^'(?=[-=+@\\t\\r])", "");
        return new AuditEntry(
                entry.number(),
                entry.time(),
                bare.apply(entry.actor()),
                bare.apply(entry.source()),
                entry.action(),
                bare.apply(entry.address()),
                bare.apply(entry.detail()),
                entry.hash());
    }

    private void take(AuditEntry entry) throws Failure {
        if (entry.action().equals("restore")) {
            if (!restoration.behind()) {
                throw broken("it is that of a restored database, and this one has caught up already");
            }
            behind = entry.detail().endsWith(RestoreState.BEHIND);
        } else if (entry.action().equals(CATCH_UP)) {
            behind = false;
        } else if (AuditReplay.bearsOnAccess(entry) && (!isKey(entry) || gotKeys.add(entry.address()))) {
            kept.put(entry.number(), entry);
        }
    }

    /** Exports may overlap, but not disagree. */
    private void checkRepeat(AuditEntry entry) throws Failure {
        boolean last = entry.number() == reached.number();
        boolean matters =
                entry.number() > restoration.head().number() && AuditReplay.bearsOnAccess(entry) && !isKey(entry);
        AuditEntry earlier = kept.get(entry.number());
        if (last
                ? !entry.hash().equals(reached.hash())
                : matters && (earlier == null || !entry.hash().equals(earlier.hash()))) {
            throw broken("its entry " + entry.number() + " is not the one that the backup, or another export, has");
        }
        joined |= last;
    }

    private static boolean isKey(AuditEntry entry) {
        return entry.action().equals("key");
    }

    AuditHead end() throws Failure {
        if (!joined && !empty) {
            throw broken("it ends before entry " + restoration.head().number()
                    + ", which this database has already; give a later one, in order");
        }
        if (empty) {
            throw broken("it has no entry");
        }
        if (behind) {
            throw broken("it is that of a restored database that has not caught up; give the old server's");
        }
        return reached;
    }

    /** Of the last entry. */
    Instant time() {
        return time;
    }

    Collection<AuditEntry> bearingOnAccess() {
        return kept.values();
    }

    private static Failure broken(String how) {
        return new Failure(ErrorCode.AUDIT_BROKEN, "nothing was caught up with the audit log: " + how);
    }
}

package org.pairmail.kdc.store;

import java.io.IOException;
import java.util.List;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Follows the chain from its first entry. */
public final class AuditCheck implements AuditLog.Visitor {
    private final List<AuditHead> expected;
    private AuditHead reached = AuditHead.EMPTY;

    /** Whoever can write the log can put an older one back, but not one that passes through a later head kept elsewhere. */
    public AuditCheck(List<AuditHead> expected) {
        this.expected = expected;
    }

    public static AuditHead of(Transaction transaction, List<AuditHead> expected) throws IOException {
        AuditCheck check = new AuditCheck(expected);
        transaction.audit.visit(check);
        if (!check.end().equals(transaction.audit.head())) {
            throw broken("it ends at entry " + check.reached.number() + ", which is not the last one that was written");
        }
        return check.reached;
    }

    @Override
    public void visit(AuditEntry entry) throws Failure {
        if (entry.number() != reached.number() + 1) {
            throw broken("entry " + (reached.number() + 1) + " is missing");
        }
        if (!entry.hash().equals(entry.hashAfter(reached.hash()))) {
            throw broken("entry " + entry.number() + " was altered");
        }
        reached = new AuditHead(entry.number(), entry.hash());
        for (AuditHead head : expected) {
            if (head.number() == reached.number() && !head.equals(reached)) {
                throw broken("up to entry " + head.number() + " it is not the log that you expect");
            }
        }
    }

    public AuditHead end() throws Failure {
        long least = expected.stream().mapToLong(AuditHead::number).max().orElse(1);
        if (reached.number() < least) {
            throw broken("it ends before entry " + least);
        }
        return reached;
    }

    private static Failure broken(String how) {
        return new Failure(
                ErrorCode.AUDIT_BROKEN,
                "the audit log does not verify: " + how + "; compare it with a backup or an export");
    }
}

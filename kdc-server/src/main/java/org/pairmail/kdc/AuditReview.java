package org.pairmail.kdc;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVFormat;
import org.pairmail.kdc.store.AuditCheck;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditHead;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Verifies and exports the audit log. */
public final class AuditReview {
    private static final ObjectMapper JSON = new ObjectMapper();

    private AuditReview() {}

    /** When the log last verified, and its head at that time. */
    public record Checked(Instant time, AuditHead head) {}

    public static Optional<Checked> lastChecked(Transaction transaction) {
        return transaction
                .settings
                .get(Settings.Name.AUDIT_CHECKED)
                .map(text -> text.split(" ", 2))
                .map(parts -> new Checked(
                        Instant.ofEpochSecond(Long.parseLong(parts[0])),
                        AuditHead.parse(parts[1]).orElseThrow()));
    }

    /** Checks the chain and every row's MAC, and notes the result without adding to the log. Returns the head. */
    public static AuditHead verify(Kdc kdc, List<AuditHead> expected) throws IOException {
        try {
            AuditHead head = kdc.database.read(transaction -> AuditCheck.of(transaction, expected));
            int forged = kdc.database.read(Transaction::checkRows);
            if (forged > 0) {
                throw new Failure(
                        ErrorCode.FORGED_ROW,
                        "the audit log is whole, but the database has " + forged
                                + " row(s) that no key server of this realm wrote; they get nothing, and a backup leaves them out");
            }
            kdc.database.change(transaction -> transaction.settings.set(
                    Settings.Name.AUDIT_CHECKED, transaction.now.getEpochSecond() + " " + head));
            return head;
        } catch (Failure failure) {
            if (failure.code() == ErrorCode.AUDIT_BROKEN || failure.code() == ErrorCode.FORGED_ROW) {
                kdc.database.change(transaction -> transaction.settings.remove(Settings.Name.AUDIT_CHECKED));
            }
            throw failure;
        }
    }

    /** As CSV, or as lines of JSON exactly as they are hashed. It fails at the end if the log does not verify. */
    public static void export(Kdc kdc, Predicate<AuditEntry> wanted, boolean json, Writer out) throws IOException {
        if (!json) {
            out.write(String.join(",", AuditEntry.FIELD_NAMES) + System.lineSeparator());
        }
        kdc.database.read(transaction -> {
            transaction.audit.visit(entry -> {
                if (wanted.test(entry)) {
                    out.write((json ? jsonOf(entry) : csvOf(entry)) + System.lineSeparator());
                }
            });
            // Afterwards, so that a broken log can still be looked at. A restored server would take the export on
            // trust.
            return AuditCheck.of(transaction, List.of());
        });
    }

    private static String jsonOf(AuditEntry entry) throws IOException {
        ObjectNode fields = JSON.createObjectNode();
        for (int i = 0; i < AuditEntry.FIELD_NAMES.size(); i++) {
            fields.put(AuditEntry.FIELD_NAMES.get(i), entry.fields().get(i));
        }
        return JSON.writeValueAsString(fields.put("number", entry.number()));
    }

    /** An address may begin like a spreadsheet's formula. */
    private static String csvOf(AuditEntry entry) {
        return CSVFormat.DEFAULT.format(entry.fields().stream()
                .map(field -> field.matches("(?s)[-=+@\\t\\r].*") ? "'" + field : field)
                .toArray());
    }
}

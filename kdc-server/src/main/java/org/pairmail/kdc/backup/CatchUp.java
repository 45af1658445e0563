package org.pairmail.kdc.backup;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.AuditReplay;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcFolder;
import org.pairmail.kdc.store.AuditHead;
import org.pairmail.kdc.store.DatabaseUrl;
import org.pairmail.kdc.store.RestoreState;
import org.pairmail.kdc.store.RowKey;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Lets a restored key server give keys again, once it knows who has lost access since its backup. */
public final class CatchUp {
    private final Administration administration;
    private final Kdc kdc;
    private final RestoreState restoration;

    /**
     * How far it has caught up.
     *
     * @param entries how many the log had that were new to it
     */
    public record Result(long entries, AuditHead head, Instant time, AuditReplay.Report report) {}

    public CatchUp(Administration administration) throws IOException {
        this.administration = administration;
        kdc = administration.kdc;
        restoration = kdc.database
                .read(transaction -> transaction.settings.restoration())
                .orElseThrow(() -> new Failure(
                        ErrorCode.NOT_RESTORED,
                        "this key server was not restored, so it has nothing to catch up with"));
    }

    public RestoreState restoration() {
        return restoration;
    }

    public Result fromDatabase(DatabaseUrl earlier) throws IOException {
        return from(earlier, Optional.empty());
    }

    public Result fromFolder(KdcFolder earlier) throws IOException {
        return from(earlier.databaseUrl(), earlier.rowKey(kdc.realm().id()));
    }

    private Result from(DatabaseUrl earlier, Optional<RowKey> earlierKey) throws IOException {
        LaterLog log = new LaterLog(restoration, kdc.realm().id());
        kdc.database.visitEarlierLog(earlier, earlierKey, restoration.sameRowKey(), log);
        return repeat(log);
    }

    /** The files may overlap, and come in any order. */
    public Result fromExports(List<Path> files) throws IOException {
        List<AuditExport> exports = new ArrayList<>();
        for (Path file : files) {
            exports.add(AuditExport.at(file));
        }
        exports.sort(Comparator.comparingLong(AuditExport::firstNumber));
        LaterLog log = new LaterLog(restoration, kdc.realm().id());
        for (AuditExport export : exports) {
            export.visit(log);
        }
        if (restoration.behind() && log.end().equals(restoration.head())) {
            throw new Failure(
                    ErrorCode.NOT_CAUGHT_UP,
                    "the export has no entry after the backup, so it cannot tell what happened since; "
                            + Kdc.howToCatchUp(restoration));
        }
        return repeat(log);
    }

    private Result repeat(LaterLog log) throws IOException {
        AuditHead end = log.end();
        return kdc.database.write(transaction -> {
            checkUnchanged(transaction);
            AuditReplay.Report report = AuditReplay.of(administration, transaction, log.bearingOnAccess());
            transaction.settings.setRestoration(new RestoreState(false, end, log.time(), restoration.sameRowKey()));
            transaction.audit.add(administration.actor, LaterLog.CATCH_UP, "", "with the earlier log up to " + end);
            return new Result(end.number() - restoration.head().number(), end, log.time(), report);
        });
    }

    /** The administrator's word. It takes the backup's date, so that nobody gives it without having seen that. */
    public void nobodyLostAccessSince(LocalDate day) throws IOException {
        if (!day.equals(restoration.day())) {
            throw new Failure(
                    ErrorCode.NOT_CAUGHT_UP, day + " is not the date that matters: " + Kdc.howToCatchUp(restoration));
        }
        kdc.database.change(transaction -> {
            checkUnchanged(transaction);
            transaction.settings.setRestoration(
                    new RestoreState(false, restoration.head(), restoration.time(), restoration.sameRowKey()));
            transaction.audit.add(
                    administration.actor, LaterLog.CATCH_UP, "", "nobody lost access since " + restoration.time());
        });
    }

    private void checkUnchanged(Transaction transaction) throws Failure {
        if (!transaction.settings.restoration().equals(Optional.of(restoration))) {
            throw new Failure(ErrorCode.BUSY, "another catch-up has run meanwhile; run this one again");
        }
    }
}

package org.pairmail.kdc.console.oversight;

import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.split.Holder;
import org.pairmail.kdc.AuditReview;
import org.pairmail.kdc.Recoveries;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditFilter;
import org.pairmail.kdc.store.HolderReports;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.WithdrawalList;

/** What an administrator should look into. Each check reads a few rows, however large the realm. */
final class Attention {
    private static final Duration BACKUP_DUE = Duration.ofDays(7);
    private static final Duration VERIFICATION_DUE = Duration.ofDays(30);

    private final Request request;
    private final Transaction transaction;
    private final List<DomContent> items = new ArrayList<>();

    private Attention(Request request, Transaction transaction) {
        this.request = request;
        this.transaction = transaction;
    }

    /** The gravest first. */
    static List<DomContent> of(Request request) throws IOException {
        return request.kdc.database.read(transaction -> {
            Attention attention = new Attention(request, transaction);
            attention.checkForgeries();
            if (request.kdc.isHolder()) {
                attention.checkHolders();
            }
            request.site
                    .troubles()
                    .get()
                    .forEach(trouble ->
                            attention.add(Html.Tone.WARNING, "This server is degraded", text(Html.sentence(trouble))));
            attention.checkRecoveries();
            attention.checkBackup();
            attention.checkVerification();
            return attention.items;
        });
    }

    private void checkForgeries() {
        Instant verified = AuditReview.lastChecked(transaction)
                .map(AuditReview.Checked::time)
                .orElse(Instant.EPOCH);
        transaction
                .audit
                .last(AuditFilter.ofAction("forged"))
                .filter(entry -> !entry.time().isBefore(verified))
                .ifPresent(entry -> add(
                        Html.Tone.BAD,
                        "Someone else has written to the database",
                        text("A forged row was found " + ago(entry.time())
                                + ". It gets nothing, but find out who can write there. "),
                        link("Show the entries", Html.url(AuditPages.PATH, "action", "forged"), Permission.AUDIT)));
    }

    private void checkHolders() throws IOException {
        WithdrawalList own = transaction.withdrawals.of(request.kdc.tlsPin());
        for (Holder holder : request.kdc.rosterAsHolder().holders()) {
            long applied = transaction
                    .reports
                    .of(holder.pin())
                    .map(HolderReports.Report::serial)
                    .orElse(0L);
            if (!holder.pin().equals(own.pin()) && applied < own.serial()) {
                add(
                        Html.Tone.WARNING,
                        "The holder " + holder.name() + " is behind",
                        text(
                                "It has not confirmed this holder's latest withdrawals, so it may still serve people who lost access here. "),
                        link("Show the holders", "/holders", Permission.READ));
            }
        }
    }

    private void checkRecoveries() {
        int waiting = Recoveries.waiting(transaction).size();
        if (waiting > 0 && request.may(Permission.AUDIT)) {
            add(
                    Html.Tone.INFO,
                    Html.count(waiting, "recovery waits", "recoveries wait") + " for approval",
                    text("Someone has asked for a leaver's keys. "),
                    a("Show the requests").withHref("/recovery"));
        }
    }

    private void checkBackup() {
        Optional<Instant> last =
                transaction.audit.last(AuditFilter.ofAction("backup")).map(AuditEntry::time);
        if (isDue(last, BACKUP_DUE)) {
            add(
                    last.isEmpty() ? Html.Tone.BAD : Html.Tone.WARNING,
                    last.isEmpty() ? "There is no backup" : "A backup is overdue",
                    text(last.map(time -> "The last was made " + ago(time) + ".")
                                    .orElse("If this server is lost, so are its keys.")
                            + " On the key server, run "),
                    code("pairmail kdc backup"),
                    text("."));
        }
    }

    private void checkVerification() {
        Optional<Instant> last = AuditReview.lastChecked(transaction).map(AuditReview.Checked::time);
        if (isDue(last, VERIFICATION_DUE)) {
            add(
                    Html.Tone.WARNING,
                    "The audit log's head is not checked",
                    text(last.map(time -> "It was last verified " + ago(time))
                                    .orElse("It has not been verified, or did not pass")
                            + ". "),
                    link("Verify the log", AuditPages.VERIFY, Permission.AUDIT));
        }
    }

    private boolean isDue(Optional<Instant> last, Duration interval) {
        return last.filter(time -> time.plus(interval).isAfter(transaction.now)).isEmpty();
    }

    private String ago(Instant time) {
        long days = Duration.between(time, transaction.now).toDays();
        return days < 1 ? "within the last day" : Html.count(days, "day", "days") + " ago";
    }

    private DomContent link(String words, String url, Permission permission) {
        return request.may(permission) ? a(words).withHref(url) : each();
    }

    private void add(Html.Tone tone, String heading, DomContent... advice) {
        items.add(Html.notice(tone, h3(heading), p(advice)));
    }
}

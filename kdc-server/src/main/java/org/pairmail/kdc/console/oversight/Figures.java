package org.pairmail.kdc.console.oversight;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.PeopleReport;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.AuditHead;

/**
 * What the overview counts, as it was at one time.
 *
 * @param members by their state, as {@link PeopleReport} names it
 * @param days the oldest first
 */
record Figures(Instant time, AuditHead head, int addresses, Map<String, Long> members, List<Day> days) {
    static final int DAYS = 30;

    record Day(LocalDate date, long keys, long refusals) {}

    /** It reads every address and device. */
    static Figures count(Kdc kdc) throws IOException {
        Instant now = kdc.clock.instant();
        // First, so that a change during the count shows as a later head.
        AuditHead head = kdc.database.read(transaction -> transaction.audit.head());
        List<PeopleReport.Entry> everyone = PeopleReport.of(kdc);
        LocalDate first = LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(DAYS - 1);
        Map<LocalDate, Long> keys = kdc.database.read(transaction -> transaction.audit.countsByDay("key", first));
        Map<LocalDate, Long> refusals =
                kdc.database.read(transaction -> transaction.audit.countsByDay("refuse", first));
        return new Figures(
                now,
                head,
                everyone.size(),
                everyone.stream()
                        .filter(entry -> entry.kind().equals(AddressRow.Kind.MEMBER.label()))
                        .collect(Collectors.groupingBy(PeopleReport.Entry::state, Collectors.counting())),
                first.datesUntil(first.plusDays(DAYS))
                        .map(day -> new Day(day, keys.getOrDefault(day, 0L), refusals.getOrDefault(day, 0L)))
                        .toList());
    }

    long membersWho(String state) {
        return members.getOrDefault(state, 0L);
    }
}

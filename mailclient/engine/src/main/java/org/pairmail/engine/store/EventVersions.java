package org.pairmail.engine.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.mail.content.CalendarEvent;
import org.pairmail.engine.mail.content.CalendarFile;
import org.pairmail.mime.Mailbox;

/** For each event that the user was invited to, its newest version, and what was answered from this device. */
public final class EventVersions {
    private final LocalDatabase database;
    private final StoreCipher cipher;

    /**
     * One version of an event.
     *
     * @param series the id of the whole event, which differs from {@code id} for one of its dates
     * @param stamp in seconds
     */
    public record Version(
            long id, long series, int sequence, long stamp, boolean cancelled, Optional<CalendarEvent.Answer> answer) {
        /** In the order of RFC 5546. */
        public boolean isNewerThan(Version other) {
            return Comparator.comparingInt(Version::sequence)
                            .thenComparingLong(Version::stamp)
                            .thenComparing(Version::cancelled)
                            .compare(this, other)
                    > 0;
        }

        public Version with(Optional<CalendarEvent.Answer> given) {
            return new Version(id, series, sequence, stamp, cancelled, given);
        }
    }

    EventVersions(LocalDatabase database, StoreCipher cipher) {
        this.database = database;
        this.cipher = cipher;
    }

    /** Each sender has events of their own, verified or not, so that nobody can cancel another's. */
    public Optional<Version> versionIn(ShownMail mail) {
        return mail.content()
                .calendar()
                .filter(calendar -> List.of("REQUEST", "CANCEL").contains(calendar.method())
                        && !calendar.main().uid().isEmpty())
                .map(calendar -> versionOf(
                        calendar,
                        "event " + mail.protection().level().isVerified() + " "
                                + mail.content().headers().mailboxes("From").stream()
                                        .map(Mailbox::canonical)
                                        .flatMap(Optional::stream)
                                        .toList()
                                + " "));
    }

    private Version versionOf(CalendarFile calendar, String sender) {
        CalendarEvent event = calendar.main();
        String series = sender + event.uid();
        return new Version(
                cipher.hash(event.occurrence()
                                .map(time -> (time.kind() == CalendarEvent.Time.Kind.EXACT
                                                ? time.local().toInstant().toString()
                                                : time.local().toLocalDateTime().toString())
                                        + " ")
                                .orElse("")
                        + series),
                cipher.hash(series),
                event.sequence(),
                event.stamp().map(Instant::getEpochSecond).orElse(0L),
                calendar.cancels(),
                Optional.empty());
    }

    /** The newest version stays, in whichever order they come. An answer holds until the sequence number rises. */
    public void note(Version seen) throws IOException {
        database.change(handle -> {
            Optional<Version> known = find(seen.id, seen.series);
            Version newest = known.filter(version -> version.isNewerThan(seen)).orElse(seen);
            Optional<CalendarEvent.Answer> answer = seen.answer
                    .filter(unused -> seen.sequence == newest.sequence)
                    .or(() -> known.filter(version -> version.sequence == newest.sequence)
                            .flatMap(Version::answer));
            String text = newest.sequence + " " + newest.stamp + " " + newest.cancelled + " "
                    + answer.map(Enum::name).orElse("");
            handle.execute(
                    "INSERT OR REPLACE INTO events VALUES (?, ?)",
                    seen.id,
                    cipher.seal("event " + seen.id, text.getBytes(US_ASCII)));
        });
    }

    public Optional<Version> find(long id, long series) throws IOException {
        return database.read(handle -> handle.select("SELECT sealed FROM events WHERE id = ?", id)
                        .mapTo(byte[].class)
                        .findOne())
                .flatMap(stored -> cipher.tryOpen("event " + id, stored))
                .map(text -> new String(text, US_ASCII).split(" ", -1))
                .map(fields -> new Version(
                        id,
                        series,
                        Integer.parseInt(fields[0]),
                        Long.parseLong(fields[1]),
                        Boolean.parseBoolean(fields[2]),
                        Optional.of(fields[3]).filter(name -> !name.isEmpty()).map(CalendarEvent.Answer::valueOf)));
    }
}

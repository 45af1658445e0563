package org.pairmail.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.engine.mail.DisplayNames;
import org.pairmail.mime.Mailbox;

/** The addresses that the user has exchanged mail with. */
public final class Contacts {
    private static final int MAX_KNOWN = 20_000;
    private static final Duration LATEST_BOUNCE = Duration.ofDays(1);

    private final LocalDatabase database;
    private final StoreCipher cipher;

    Contacts(LocalDatabase database, StoreCipher cipher) {
        this.database = database;
        this.cipher = cipher;
    }

    /** What one mail, or the user, has shown of an address. */
    public enum Evidence {
        /** This device wrote to it, or a verified mail in Sent did. */
        WRITTEN_TO,
        /** An unverified mail in Sent went to it. The provider could have planted that, so it brings no name and no rank. */
        SEEN_IN_SENT,
        /** A verified mail came from it, so it exists. */
        HEARD_FROM,
        /** Anyone can write a bounce, so it counts only soon after a mail to the address. Then it is as {@link #DROPPED}. */
        BOUNCED,
        /** The user wants it forgotten. Only a later mail brings it back. */
        DROPPED
    }

    public record Sighting(Mailbox person, Evidence evidence, Instant time) {}

    public record Correspondent(Mailbox person, long uses, boolean heardFrom) {}

    /** The latest time of each kind of evidence, in Unix seconds, so that the order in which mail is met does not matter. */
    private record History(Map<Evidence, Long> latest) {
        static History parse(byte[] stored) {
            Map<Evidence, Long> latest = new EnumMap<>(Evidence.class);
            new String(stored, UTF_8)
                    .lines()
                    .map(line -> line.split(" ", 2))
                    .forEach(halves -> latest.put(Evidence.valueOf(halves[0]), Long.parseLong(halves[1])));
            return new History(latest);
        }

        byte[] toBytes() {
            return latest.entrySet().stream()
                    .map(each -> each.getKey() + " " + each.getValue() + "\n")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8);
        }

        boolean isDropped() {
            long written = Math.max(timeOf(Evidence.WRITTEN_TO), timeOf(Evidence.SEEN_IN_SENT));
            long seen = Math.max(written, timeOf(Evidence.HEARD_FROM));
            long bounced = timeOf(Evidence.BOUNCED);
            boolean answersAMail = bounced <= written + LATEST_BOUNCE.toSeconds() || latest.size() == 1;
            return (latest.containsKey(Evidence.DROPPED) && timeOf(Evidence.DROPPED) >= seen)
                    || (latest.containsKey(Evidence.BOUNCED) && bounced >= seen && answersAMail);
        }

        private long timeOf(Evidence evidence) {
            return latest.getOrDefault(evidence, Long.MIN_VALUE);
        }
    }

    /** The first name that an address came with is kept. */
    public void add(List<Sighting> sightings) throws IOException {
        Map<String, List<Sighting>> byAddress = new HashMap<>();
        for (Sighting sighting : sightings) {
            sighting.person
                    .canonical()
                    .ifPresent(address -> byAddress
                            .computeIfAbsent(address.toString(), unused -> new ArrayList<>())
                            .add(sighting));
        }
        database.change(handle -> {
            Map<Long, Map<String, Object>> rows = new HashMap<>();
            handle.select(
                            "SELECT * FROM contacts WHERE id IN (SELECT value FROM json_each(?))",
                            Columns.json(
                                    byAddress.keySet().stream().map(this::idOf).toList()))
                    .mapToMap()
                    .forEach(row -> rows.put(Columns.number(row, "id"), row));
            try (Statements statements = new Statements(handle)) {
                byAddress.forEach(
                        (address, own) -> add(statements, address, Optional.ofNullable(rows.get(idOf(address))), own));
            }
        });
    }

    private long idOf(String address) {
        return cipher.hash("contact " + address);
    }

    private void add(
            Statements statements, String address, Optional<Map<String, Object>> row, List<Sighting> sightings) {
        long id = idOf(address);
        List<Sighting> vouched = sightings.stream()
                .filter(sighting ->
                        sighting.evidence == Evidence.WRITTEN_TO || sighting.evidence == Evidence.HEARD_FROM)
                .toList();
        String name = Stream.concat(
                        row.flatMap(this::personIn).map(Mailbox::name).stream(),
                        vouched.stream().map(sighting -> DisplayNames.clean(sighting.person.name())))
                .filter(candidate -> !candidate.isEmpty())
                .findFirst()
                .orElse("");
        History history = row.map(this::historyIn).orElseGet(() -> History.parse(new byte[0]));
        sightings.forEach(
                sighting -> history.latest.merge(sighting.evidence, sighting.time.getEpochSecond(), Math::max));
        statements.execute(
                "INSERT INTO contacts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
                        + " SET uses = uses + excluded.uses, sealed = excluded.sealed, history = excluded.history",
                id,
                cipher.seal("contact " + id, (address + " " + name).getBytes(UTF_8)),
                vouched.size(),
                cipher.seal("contact history " + id, history.toBytes()));
    }

    /** The most used first, without those that were dropped. */
    public List<Correspondent> all() throws IOException {
        List<Correspondent> people = new ArrayList<>();
        for (Map<String, Object> row :
                database.read(handle -> handle.select("SELECT * FROM contacts ORDER BY uses DESC LIMIT ?", MAX_KNOWN)
                        .mapToMap()
                        .list())) {
            History history = historyIn(row);
            personIn(row)
                    .filter(person -> !history.isDropped())
                    .ifPresent(person -> people.add(new Correspondent(
                            person, Columns.number(row, "uses"), history.latest.containsKey(Evidence.HEARD_FROM))));
        }
        return people;
    }

    private Optional<Mailbox> personIn(Map<String, Object> row) {
        return cipher.tryOpen("contact " + Columns.number(row, "id"), Columns.bytes(row, "sealed"))
                .map(contact -> new String(contact, UTF_8).split(" ", 2))
                .map(halves -> new Mailbox(halves[1], halves[0]));
    }

    /** A row of an earlier version has none. */
    private History historyIn(Map<String, Object> row) {
        return History.parse(
                cipher.tryOpen("contact history " + Columns.number(row, "id"), Columns.bytes(row, "history"))
                        .orElse(new byte[0]));
    }
}

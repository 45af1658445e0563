package org.pairmail.engine.store;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pairmail.engine.mail.ImapKeywords;

/** The IMAP keywords of all mail, as the user has them and as the server last had them. */
public final class MailKeywords {
    /** For a query on {@code mail}: the numbers of a row's keywords. */
    static final String OF_ROW = "SELECT keyword FROM mail_keywords WHERE mail_keywords.mail = mail.id AND wanted"
            + " UNION ALL SELECT keyword FROM local_keywords WHERE local_keywords.print = mail.print";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String AMONG = " IN (SELECT value FROM json_each(?))";

    private final LocalDatabase database;
    private final StoreCipher cipher;

    /** What is sealed of a keyword. These names are stored. {@code name} is null unless the user has given one. */
    record Entry(String keyword, @Nullable String name) {}

    /** What the server has yet to hear of one keyword in one folder. */
    public record Change(String keyword, boolean set, Map<Long, Long> uidsById) {}

    MailKeywords(LocalDatabase database, StoreCipher cipher) {
        this.database = database;
        this.cipher = cipher;
    }

    long idOf(String keyword) {
        return cipher.hash("keyword " + keyword);
    }

    private String idsOf(Collection<String> keywords) {
        return Columns.json(keywords.stream().map(this::idOf).toList());
    }

    /** Without those whose rows are damaged. */
    Map<Long, Entry> entries(String condition) throws IOException {
        Map<Long, Entry> entries = new HashMap<>();
        for (Map<String, Object> row :
                database.read(handle -> handle.select("SELECT * FROM keywords WHERE " + condition)
                        .mapToMap()
                        .list())) {
            long id = Columns.number(row, "id");
            Optional<byte[]> json = cipher.tryOpen("keyword " + id, Columns.bytes(row, "sealed"));
            if (json.isPresent()) {
                entries.put(id, JSON.readValue(json.get(), Entry.class));
            }
        }
        return entries;
    }

    /** Those that have been given a name here, or that some mail has. By name. */
    public List<MailTag> tags() throws IOException {
        Set<Long> inUse = entries("EXISTS (SELECT 1 FROM mail_keywords WHERE keyword = id AND wanted = 1)")
                .keySet();
        Map<String, List<String>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        entries("1").values().stream()
                .filter(entry -> !entry.keyword.equals(ImapKeywords.RULES_MARKER))
                .filter(entry -> entry.name != null || inUse.contains(idOf(entry.keyword)))
                // A keyword from elsewhere must not get a hidden name spelled out on further mail.
                .sorted(Comparator.comparing((Entry entry) -> !ImapKeywords.isOpaque(entry.keyword))
                        .thenComparing(Entry::keyword))
                .forEach(entry -> byName.computeIfAbsent(
                                entry.name == null ? ImapKeywords.defaultName(entry.keyword) : entry.name,
                                unused -> new ArrayList<>())
                        .add(entry.keyword));
        return byName.entrySet().stream()
                .map(tag -> new MailTag(tag.getKey(), List.copyOf(tag.getValue())))
                .toList();
    }

    /** By the number of each of their keywords. */
    Map<Long, MailTag> tagsByKeyword() throws IOException {
        Map<Long, MailTag> tags = new HashMap<>();
        tags().forEach(tag -> tag.keywords().forEach(keyword -> tags.put(idOf(keyword), tag)));
        return tags;
    }

    public void setName(String keyword, String name) throws IOException {
        keep("REPLACE", new Entry(keyword, name));
    }

    private void keep(String onConflict, Entry entry) throws IOException {
        long id = idOf(entry.keyword);
        database.change(handle -> handle.execute(
                "INSERT OR " + onConflict + " INTO keywords VALUES (?, ?)",
                id,
                cipher.seal("keyword " + id, JSON.writeValueAsBytes(entry))));
    }

    /** Under all of their labels. */
    public void set(Collection<Long> ids, String keyword, boolean set) throws IOException {
        String json = Columns.json(ids);
        database.change(handle -> {
            keep("IGNORE", new Entry(keyword, null));
            handle.execute(
                    "INSERT INTO mail_keywords SELECT id, ?, ?, 0 FROM mail WHERE id" + MailRow.WITH_OTHER_LABELS
                            + " ON CONFLICT DO UPDATE SET wanted = excluded.wanted",
                    idOf(keyword),
                    set,
                    json,
                    json);
            handle.execute(
                    "DELETE FROM local_keywords WHERE keyword = ? AND print IN (SELECT print FROM mail WHERE id" + AMONG
                            + ")",
                    idOf(keyword),
                    json);
        });
    }

    /** Takes it off all mail, and forgets its name. */
    public void remove(String keyword) throws IOException {
        database.change(handle -> {
            keep("REPLACE", new Entry(keyword, null));
            handle.execute("UPDATE mail_keywords SET wanted = 0 WHERE keyword = ?", idOf(keyword));
            handle.execute("DELETE FROM local_keywords WHERE keyword = ?", idOf(keyword));
        });
    }

    /** Those of them that have it, under any of their labels. */
    public Set<Long> having(Collection<Long> ids, String keyword) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT own.id FROM mail own WHERE own.id" + AMONG + " AND EXISTS (SELECT 1 FROM mail"
                                + " WHERE (mail.id = own.id OR mail.shared_id = own.shared_id) AND ? IN (" + OF_ROW
                                + "))",
                        Columns.json(ids),
                        idOf(keyword))
                .mapTo(long.class)
                .set());
    }

    /** The ids of all mail that has any of them. */
    Set<Long> allHaving(Collection<String> keywords) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT mail FROM mail_keywords WHERE wanted = 1 AND keyword" + AMONG
                                + " UNION ALL SELECT id FROM mail WHERE print IN (SELECT print FROM local_keywords WHERE keyword"
                                + AMONG + ")",
                        idsOf(keywords),
                        idsOf(keywords))
                .mapTo(long.class)
                .set());
    }

    /** What the server last had, by UID, of the mail that had any. */
    public Map<Long, Set<String>> syncedIn(long serverFolder) throws IOException {
        Map<Long, Entry> entries = entries("1");
        return database.read(handle -> handle.select(
                        "SELECT uid, keyword FROM mail_keywords CROSS JOIN mail ON mail.id = mail_keywords.mail"
                                + " WHERE home = ? AND uid IS NOT NULL AND mail_keywords.synced",
                        serverFolder)
                .reduceResultSet(new HashMap<Long, Set<String>>(), (found, row, context) -> {
                    Entry entry = entries.get(row.getLong(2));
                    if (entry != null) {
                        found.computeIfAbsent(row.getLong(1), unused -> new HashSet<>())
                                .add(entry.keyword);
                    }
                    return found;
                }));
    }

    /** All that the server has on each of these mails. Changes that the user has made meanwhile are kept. */
    public void noteOnServer(long serverFolder, Map<Long, Set<String>> byUid) throws IOException {
        String row = "(SELECT id FROM mail WHERE home = ? AND uid = ?)";
        database.change(handle -> {
            for (String keyword : byUid.values().stream().flatMap(Set::stream).collect(Collectors.toSet())) {
                keep("IGNORE", new Entry(keyword, null));
            }
            try (Statements statements = new Statements(handle)) {
                String remove = "DELETE FROM mail_keywords WHERE mail = " + row
                        + " AND (synced OR NOT wanted) AND keyword NOT" + AMONG;
                String add = "INSERT INTO mail_keywords SELECT own.id, value, 1, 1 FROM " + row
                        + " own, json_each(?) WHERE true ON CONFLICT DO UPDATE SET wanted = wanted OR NOT synced, synced = 1";
                byUid.forEach((uid, keywords) -> {
                    statements.execute(remove, serverFolder, uid, idsOf(keywords));
                    if (!keywords.isEmpty()) {
                        statements.execute(add, serverFolder, uid, idsOf(keywords));
                    }
                });
            }
        });
    }

    public List<Change> changedIn(long serverFolder) throws IOException {
        List<Map<String, Object>> rows = database.read(handle -> handle.select(
                        "SELECT id, uid, keyword, wanted FROM mail_keywords k INDEXED BY keywords_to_push"
                                + " CROSS JOIN mail ON mail.id = k.mail WHERE k.wanted <> k.synced AND home = ? AND uid IS NOT NULL",
                        serverFolder)
                .mapToMap()
                .list());
        List<Change> changes = new ArrayList<>();
        for (Map.Entry<Long, Entry> entry : (rows.isEmpty() ? Map.<Long, Entry>of() : entries("1")).entrySet()) {
            rows.stream()
                    .filter(row -> Columns.number(row, "keyword") == entry.getKey())
                    .collect(Collectors.groupingBy(
                            row -> Columns.number(row, "wanted") != 0,
                            Collectors.toMap(row -> Columns.number(row, "id"), row -> Columns.number(row, "uid"))))
                    .forEach((set, uids) -> changes.add(new Change(entry.getValue().keyword, set, uids)));
        }
        return changes;
    }

    public void notePushed(Change change) throws IOException {
        database.change(handle -> handle.execute(
                "UPDATE mail_keywords SET synced = ? WHERE keyword = ? AND mail" + AMONG,
                change.set,
                idOf(change.keyword),
                Columns.json(change.uidsById.keySet())));
    }

    /** A keyword that the server will not take stays on this device. One that it will not remove comes back. */
    public void noteRefused(Change change) throws IOException {
        long keyword = idOf(change.keyword);
        String ids = Columns.json(change.uidsById.keySet());
        database.change(handle -> {
            handle.execute(
                    "INSERT OR IGNORE INTO local_keywords SELECT print, keyword FROM mail_keywords k JOIN mail ON mail.id = k.mail"
                            + " WHERE wanted AND NOT k.synced AND keyword = ? AND id" + AMONG,
                    keyword,
                    ids);
            handle.execute("UPDATE mail_keywords SET wanted = synced WHERE keyword = ? AND mail" + AMONG, keyword, ids);
        });
    }
}

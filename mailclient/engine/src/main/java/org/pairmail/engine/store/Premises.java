package org.pairmail.engine.store;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the verdicts on mail rest on besides the mail itself, so that each is examined again only when that has changed. */
public final class Premises {
    private static final String AMONG = " IN (SELECT value FROM json_each(?))";

    private final LocalDatabase database;
    private final StoreCipher cipher;

    /**
     * What mail is opened with.
     *
     * @param keys a text that changes whenever mail that would not open might
     * @param pins by the id of each pinned realm, a text that changes with what is believed of it
     */
    public record Setting(String keys, Map<String, String> pins) {}

    /**
     * Of one mail.
     *
     * @param needsOtherKeys whether another try with the same keys would end the same way
     * @param obstacle why a key or a fact that it needs was not to be had
     * @param realm the id of the realm that its sender's proof names
     */
    public record Premise(long contentId, boolean needsOtherKeys, Optional<String> obstacle, Optional<String> realm) {}

    /** One mail, in place of all that wait for a key for the same reason. */
    public record Sample(long id, long obstacle) {}

    Premises(LocalDatabase database, StoreCipher cipher) {
        this.database = database;
        this.cipher = cipher;
    }

    /** {@code setting} is from before these mails were opened. */
    public void keep(List<Premise> premises, Setting setting) throws IOException {
        long keys = hashOfKeys(setting);
        database.change(handle -> {
            try (Statements statements = new Statements(handle)) {
                for (Premise premise : premises) {
                    if (premise.needsOtherKeys || premise.realm.isPresent()) {
                        statements.execute(
                                "INSERT OR REPLACE INTO premises VALUES (?, ?, ?, ?, ?)",
                                premise.contentId,
                                premise.needsOtherKeys ? keys : null,
                                premise.obstacle.map(this::hashOfObstacle).orElse(null),
                                premise.realm.map(this::hashOfRealm).orElse(null),
                                premise.realm
                                        .filter(setting.pins::containsKey)
                                        .map(realm -> hashOfPin(realm, setting))
                                        .orElse(null));
                    } else {
                        statements.execute("DELETE FROM premises WHERE content = ?", premise.contentId);
                    }
                }
            }
        });
    }

    /** Has the mail examined again whose verdict was reached in another setting. Returns whether there was any. */
    public boolean reconsider(Setting now) throws IOException {
        return examineAgain(
                "keys <> ? OR IIF(pin IS NULL, realm" + AMONG + ", pin NOT" + AMONG + ")",
                hashOfKeys(now),
                Columns.json(now.pins.keySet().stream().map(this::hashOfRealm).toList()),
                Columns.json(now.pins.keySet().stream()
                        .map(realm -> hashOfPin(realm, now))
                        .toList()));
    }

    /** Gives the mail of that stage another try, unless it is keys that it lacks. */
    public void retryOthers(MailRow.Stage stage) throws IOException {
        database.change(handle -> handle.execute(
                "UPDATE mail SET stage = 0 WHERE stage = ? AND stage <> 1 AND NOT EXISTS (SELECT 1 FROM premises"
                        + " WHERE content = COALESCE(shared_id, id) AND keys IS NOT NULL)",
                stage.number()));
    }

    public boolean anyHas(String obstacle) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT EXISTS (SELECT 1 FROM premises WHERE obstacle = ?)", hashOfObstacle(obstacle))
                .mapTo(boolean.class)
                .one());
    }

    /** Its mail now waits for other keys alone. */
    public void clear(String obstacle) throws IOException {
        database.change(handle ->
                handle.execute("UPDATE premises SET obstacle = NULL WHERE obstacle = ?", hashOfObstacle(obstacle)));
    }

    /** One for each obstacle but this. */
    public List<Sample> samplesExcept(String obstacle) throws IOException {
        return database.read(handle -> handle.select(
                        "SELECT MAX(id), obstacle FROM premises CROSS JOIN mail ON id = content OR shared_id = content WHERE obstacle <> ? GROUP BY obstacle",
                        hashOfObstacle(obstacle))
                .map((row, context) -> new Sample(row.getLong(1), row.getLong(2)))
                .list());
    }

    /** Unless the sample has met the same obstacle again, all that it stands for get another try. */
    public void noteTried(Sample sample, Optional<String> obstacle) throws IOException {
        if (!obstacle.map(this::hashOfObstacle).equals(Optional.of(sample.obstacle))) {
            examineAgain("obstacle = ?", sample.obstacle);
        }
    }

    private boolean examineAgain(String condition, Object... values) throws IOException {
        List<Long> contents =
                database.read(handle -> handle.select("SELECT content FROM premises WHERE " + condition, values)
                        .mapTo(long.class)
                        .list());
        if (!contents.isEmpty()) {
            String ids = Columns.json(contents);
            database.change(handle -> {
                handle.execute("UPDATE mail SET stage = 0 WHERE id" + AMONG + " OR shared_id" + AMONG, ids, ids);
                handle.execute("DELETE FROM premises WHERE content" + AMONG, ids);
            });
        }
        return !contents.isEmpty();
    }

    private long hashOfKeys(Setting setting) {
        return cipher.hash("keys " + setting.keys);
    }

    private long hashOfObstacle(String obstacle) {
        return cipher.hash("obstacle " + obstacle);
    }

    private long hashOfRealm(String realm) {
        return cipher.hash("realm " + realm);
    }

    private long hashOfPin(String realm, Setting setting) {
        return cipher.hash("pin " + realm + " " + setting.pins.get(realm));
    }
}

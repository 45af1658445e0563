package org.pairmail.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditHead;
import org.pairmail.support.Tokens;

/**
 * Makes up an organisation, as the rows of a backup. Everything grows with it: the groups, the largest group and
 * mailbox, the longest history, and how many share a surname. From 1,000 people on, each list fills a page.
 */
final class Workforce {
    static final String MAILBOX = "mailbox1@example.test";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> FIRST_NAMES = List.of("Ann", "Bo", "Chen", "Dara", "Emil", "Fatima", "Goran");
    private static final List<String> SURNAMES =
            List.of("Berg", "Costa", "Diaz", "Ito", "Khan", "Novak", "Okafor", "Park", "Rossi");

    /** One in so many is a partner, one is retired, one is suspended, one is only invited, and so on. */
    private static final int SHARE = 16;

    private final Writer out;
    private final int people;
    private final Instant now;
    private final long period;
    private AuditHead head;

    Workforce(Writer out, int people, Instant now, long period, AuditHead head) {
        this.out = out;
        this.people = people;
        this.now = Instant.ofEpochSecond(now.getEpochSecond());
        this.period = period;
        this.head = head;
    }

    private static String nameOf(int number) {
        return FIRST_NAMES.get(number % FIRST_NAMES.size()) + " " + SURNAMES.get(number % SURNAMES.size());
    }

    /** Number 0 has the long history. */
    static String addressOf(int number) {
        return nameOf(number).toLowerCase(Locale.ROOT).replace(' ', '.')
                + number
                + (number % SHARE == 1 ? "@partner.test" : "@example.test");
    }

    private static boolean isRetired(int number) {
        return number % SHARE == 2;
    }

    private static boolean hasDevice(int number) {
        return number % SHARE != 4;
    }

    /** Table by table, as a backup has them. */
    void write() throws IOException {
        out.write("{}\n");
        for (int i = 0; i < people; i++) {
            String kind = isRetired(i) ? "RETIRED" : i % SHARE == 1 ? "PARTNER" : "MEMBER";
            address(addressOf(i), kind, i % SHARE == 3, hasDevice(i) ? period : -1);
        }
        for (int i = 0; i < people; i += SHARE) {
            address("alias" + i + "@example.test", "ALIAS", false, period);
            address("mailbox" + (i + 1) + "@example.test", "SHARED", false, period);
        }
        for (int i = 0; i < people; i += SHARE) {
            row("holders", "address person", "alias" + i + "@example.test", addressOf(i));
            row("holders", "address person", MAILBOX, addressOf(i));
        }
        for (int i = 4; i < people; i += SHARE) {
            row(
                    "invitations",
                    "secret_hash address inviter expires_at",
                    Tokens.hash("open " + i),
                    addressOf(i),
                    "admin",
                    now.plus(Duration.ofDays(14)).getEpochSecond());
        }
        devices();
        for (int i = 0; i < people; i++) {
            if (i % SHARE != 1 && !isRetired(i)) {
                row("directory", "address name group_names", addressOf(i), nameOf(i), "Staff\nTeam " + i / SHARE);
            }
        }
        for (int i = 0; i < people; i += 2) {
            if (hasDevice(i) && !isRetired(i)) {
                row(
                        "sign_on_bindings",
                        "address subject state since",
                        addressOf(i),
                        Tokens.hash("subject " + i),
                        i % SHARE == 6 ? "CLOSED" : "BOUND",
                        now.getEpochSecond());
            }
        }
        history();
    }

    private void address(String address, String kind, boolean suspended, long last) throws IOException {
        row(
                "addresses",
                "address kind suspended first_period last_period self_service",
                address,
                kind,
                suspended ? 1 : 0,
                period,
                last,
                1);
    }

    private void devices() throws IOException {
        for (int i = 0; i < people; i++) {
            if (hasDevice(i)) {
                String hash = Tokens.hash("device " + i);
                row(
                        "devices",
                        "id credential_hash invitation_hash address name inviter enrolled_at seen_at revoked last_period",
                        hash.substring(0, 12),
                        hash,
                        hash,
                        addressOf(i),
                        "laptop",
                        "admin",
                        now.getEpochSecond(),
                        now.getEpochSecond(),
                        isRetired(i) ? 1 : 0,
                        period);
            }
        }
    }

    /** An entry for each person, over the last ten days. */
    private void history() throws IOException {
        for (int i = 0; i < people; i++) {
            Instant time = now.minusSeconds(Duration.ofDays(10).toSeconds() * (people - i) / people);
            String address = addressOf(i % SHARE == 0 ? 0 : i);
            String actor = "device:" + Tokens.hash(address).substring(0, 12);
            String action = i % SHARE == 5 ? "refuse" : "key";
            String hash =
                    new AuditEntry(head.number() + 1, time, actor, "", action, address, "", "").hashAfter(head.hash());
            head = new AuditHead(head.number() + 1, hash);
            row(
                    "audit",
                    String.join(" ", AuditEntry.FIELD_NAMES),
                    head.number(),
                    time.getEpochSecond(),
                    actor,
                    "",
                    action,
                    address,
                    "",
                    hash);
        }
        row("audit_head", "number hash", head.number(), head.hash());
    }

    private void row(String table, String columns, Object... values) throws IOException {
        Map<String, Object> row = new HashMap<>();
        String[] names = columns.split(" ", -1);
        for (int i = 0; i < names.length; i++) {
            row.put(names[i], values[i]);
        }
        out.write(JSON.writeValueAsString(Map.of("table", table, "row", row)) + "\n");
    }
}

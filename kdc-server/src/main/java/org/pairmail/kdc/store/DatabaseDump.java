package org.pairmail.kdc.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * A whole database as lines of JSON, the same for SQLite and PostgreSQL. docs/storage.md has the layout. It holds only
 * rows that have verified, and no MACs: the envelope around it vouches for it.
 */
public final class DatabaseDump {
    private static final String AUDIT = "audit";
    private static final String HEAD = "audit_head";

    /** The address index is made again, and rate limits and other holders' reports are not worth keeping. */
    private static final List<Table> TABLES = List.of(
            Table.SETTINGS,
            Table.ADDRESSES,
            Table.HOLDERS,
            Table.INVITATIONS,
            Table.DEVICES,
            Table.KEYWORD_KEYS,
            Table.DIRECTORY,
            Table.WITHDRAWAL_LISTS,
            Table.REINVITATIONS,
            Table.SIGN_ON_BINDINGS,
            Table.RECOVERIES,
            Table.OUTSIDERS,
            Table.HOLDERS_SINCE,
            Table.ADMINISTRATORS,
            Table.PASSKEYS,
            Table.SCIM_USERS,
            Table.SCIM_GROUPS,
            Table.SCIM_MEMBERS,
            Table.SCIM_LINKS);

    private static final ObjectMapper JSON = new ObjectMapper();

    private DatabaseDump() {}

    /**
     * A dump's first line.
     *
     * @param rowKey empty before schema 3
     */
    public record Header(Instant time, Optional<RowKey> rowKey) {
        public static Header parse(String line, String realmId) throws IOException {
            JsonNode header = JSON.readTree(line);
            if (header.path("schema").asInt() > Schema.LATEST) {
                throw new Failure(ErrorCode.UNSUPPORTED_VERSION, "a newer Pairmail wrote the backup; update Pairmail");
            }
            return new Header(
                    Instant.ofEpochSecond(header.path("time").asLong()),
                    header.has("rowKey")
                            ? Optional.of(RowKey.parse(header.path("rowKey").asText(), realmId, "the backup's row key"))
                            : Optional.empty());
        }
    }

    /** Forged rows are left out. It fails if one is missing that the restored database could not do without. */
    public static void write(Database database, OutputStream out) throws IOException {
        database.read(transaction -> {
            writeLine(
                    out,
                    Map.of(
                            "schema",
                            Schema.LATEST,
                            "time",
                            transaction.now.getEpochSecond(),
                            "rowKey",
                            database.key.export()));
            Set<String> settings = new HashSet<>();
            Set<String> addresses = new HashSet<>();
            for (Table table : TABLES) {
                transaction.rows.visit(table, row -> {
                    if (table == Table.SETTINGS) {
                        settings.add(row.text("name"));
                    } else if (table == Table.ADDRESSES) {
                        addresses.add(row.text("address"));
                    }
                    writeRow(out, table.sqlName(), table.columns(), row.values());
                });
            }
            for (Settings.Name name : Settings.REQUIRED) {
                if (!settings.contains(name.name())) {
                    throw new MissingRow(Table.SETTINGS, name);
                }
            }
            transaction.addresses.requireAllAmong(addresses);
            transaction.withdrawals.check();
            transaction.audit.visit(entry -> writeRow(
                    out,
                    AUDIT,
                    AuditEntry.FIELD_NAMES,
                    List.of(
                            entry.number(),
                            entry.time().getEpochSecond(),
                            entry.actor(),
                            entry.source(),
                            entry.action(),
                            entry.address(),
                            entry.detail(),
                            entry.hash())));
            AuditHead head = transaction.audit.head();
            writeRow(out, HEAD, List.of("number", "hash"), List.of(head.number(), head.hash()));
            return true;
        });
    }

    private static void writeRow(OutputStream out, String table, List<String> columns, List<Object> values)
            throws IOException {
        Map<String, Object> row = new LinkedHashMap<>();
        IntStream.range(0, columns.size()).forEach(i -> row.put(columns.get(i), values.get(i)));
        writeLine(out, Map.of("table", table, "row", row));
    }

    private static void writeLine(OutputStream out, Object value) throws IOException {
        out.write(JSON.writeValueAsBytes(value));
        out.write('\n');
    }

    /**
     * Fills an empty database from a dump that has proved authentic. Each row is signed from the dump's values, and
     * none that someone else puts into the database meanwhile.
     */
    public static void load(InputStream dump, Transaction transaction) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(dump, UTF_8));
        lines.readLine();
        List<String> addresses = new ArrayList<>();
        BulkInsert insert = new BulkInsert(transaction);
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            JsonNode parsed = JSON.readTree(line);
            String name = parsed.path("table").asText();
            JsonNode row = parsed.path("row");
            if (name.equals(AUDIT)) {
                insert.addAuditEntry(valuesOf(row, AuditEntry.FIELD_NAMES));
            } else if (name.equals(HEAD)) {
                transaction.audit.setHead(new AuditHead(
                        row.path("number").asLong(), row.path("hash").asText()));
            } else {
                Table table = TABLES.stream()
                        .filter(known -> known.sqlName().equals(name))
                        .findFirst()
                        .orElseThrow(() ->
                                new Failure(ErrorCode.DAMAGED, "the backup is not one of a key server's database"));
                insert.add(new RowValues(table, valuesOf(row, table.columns())));
                if (table == Table.ADDRESSES) {
                    addresses.add(row.path("address").asText());
                }
            }
        }
        insert.flush();
        transaction.addresses.index.reset(addresses);
    }

    /** A column that a later schema added is empty. */
    private static List<Object> valuesOf(JsonNode row, List<String> columns) {
        return columns.stream()
                .map(row::path)
                .map(value -> value.isNumber() ? (Object) value.asLong() : value.asText())
                .toList();
    }
}

package org.pairmail.kdc.backup;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.pairmail.core.io.SavedText;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditLog;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * A file that {@code audit export} wrote, as CSV or JSON, also after a shell, an editor or a spreadsheet has saved it.
 * It can afford to be lenient, since each entry's hash shows whether it was read rightly.
 */
final class AuditExport {
    private static final int MAX_HEAD_BYTES = 64 << 10;
    private static final Pattern HEADING = Pattern.compile(
            "(?im)\\b(?:number|time|actor|source|action|address|detail|hash)\"? *([,;\\t|]) *\"?(?:number|time|actor|source|action|address|detail|hash)\\b");
    private static final Pattern HASH = Pattern.compile("[0-9a-fA-F]{64}");

    private final Path file;
    private final Charset charset;
    private final String head;
    private long firstNumber = Long.MAX_VALUE;

    /** Returns whether to read on. */
    private interface Reading {
        boolean take(AuditEntry entry) throws IOException;
    }

    private AuditExport(Path file, byte[] start) {
        this.file = file;
        charset = SavedText.charsetOf(start);
        head = SavedText.decode(start);
    }

    static AuditExport at(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new Failure(
                    ErrorCode.BAD_FILE,
                    file + " is not a file; give either one folder or database, or exports that are saved");
        }
        AuditExport export;
        try (InputStream in = Files.newInputStream(file)) {
            export = new AuditExport(file, in.readNBytes(MAX_HEAD_BYTES));
        }
        export.read(entry -> {
            export.firstNumber = entry.number();
            return false;
        });
        return export;
    }

    long firstNumber() {
        return firstNumber;
    }

    void visit(AuditLog.Visitor visitor) throws IOException {
        read(entry -> {
            try {
                visitor.visit(entry);
                return true;
            } catch (Failure failure) {
                throw new Failure(failure.code(), file + ": " + failure.getMessage(), failure);
            }
        });
    }

    private void read(Reading reading) throws IOException {
        try (BufferedReader text = new BufferedReader(new InputStreamReader(Files.newInputStream(file), charset))) {
            text.mark(1);
            if (text.read() != '\uFEFF') {
                text.reset();
            }
            if (head.isBlank() || head.stripLeading().matches("(?s)[\\[{].*")) {
                readJson(text, reading);
            } else {
                readCsv(text, reading);
            }
        }
    }

    /** One object after another, or an array of them. */
    private void readJson(BufferedReader text, Reading reading) throws IOException {
        try (MappingIterator<JsonNode> objects =
                new ObjectMapper().readerFor(JsonNode.class).readValues(text)) {
            while (objects.hasNextValue()) {
                long line = objects.getCurrentLocation().getLineNr();
                JsonNode object = objects.nextValue();
                if (!reading.take(entryOf(
                        line,
                        AuditEntry.FIELD_NAMES.stream()
                                .map(name -> object.path(name).asText(""))
                                .toList()))) {
                    return;
                }
            }
        } catch (JacksonException e) {
            throw unreadable(
                    e.getLocation() == null ? 1 : e.getLocation().getLineNr(), "it is cut short, or is not JSON");
        }
    }

    private void readCsv(BufferedReader text, Reading reading) throws IOException {
        Matcher heading = HEADING.matcher(head);
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(heading.find() ? heading.group(1) : ",")
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(true)
                .setTrailingData(true)
                .get();
        List<String> columns = AuditEntry.FIELD_NAMES;
        boolean begun = false;
        long line = 1;
        try (CSVParser parser = CSVParser.parse(text, format)) {
            for (CSVRecord record : parser) {
                List<String> cells = record.toList();
                List<String> names = cells.stream()
                        .map(cell -> cell.replace("\uFEFF", "").strip().toLowerCase(Locale.ROOT))
                        .toList();
                if (names.containsAll(AuditEntry.FIELD_NAMES)) {
                    // Exports that were joined have a heading each.
                    columns = names;
                    begun = true;
                } else if (begun
                        ? !String.join("", names).isEmpty()
                        : names.stream().anyMatch(HASH.asMatchPredicate())) {
                    begun = true;
                    List<String> fields = AuditEntry.FIELD_NAMES.stream()
                            .map(columns::indexOf)
                            .map(column -> column < cells.size() ? cells.get(column) : "")
                            .toList();
                    if (!reading.take(entryOf(line, fields))) {
                        return;
                    }
                }
                line = parser.getCurrentLineNumber() + 1;
            }
        } catch (UncheckedIOException e) {
            throw unreadable(line, "it is cut short, or a quotation mark is not closed");
        }
        if (!begun) {
            throw new Failure(ErrorCode.BAD_FILE, file + " is not an export of the audit log, as CSV or JSON");
        }
    }

    private AuditEntry entryOf(long line, List<String> fields) throws Failure {
        String number = fields.get(0).strip().replaceFirst("[.,]0+$", "");
        String hash = fields.get(7).strip();
        if (!HASH.matcher(hash).matches()) {
            throw unreadable(line, "it is cut short, or has no entry's hash");
        }
        if (!number.matches("[0-9]{1,18}")) {
            throw unreadable(line, "the entry's number is not in plain digits");
        }
        try {
            return new AuditEntry(
                    Long.parseLong(number),
                    Instant.parse(fields.get(1).strip().replace(' ', 'T').replaceFirst("\\+00(00)?$", "Z")),
                    fields.get(2),
                    fields.get(3),
                    fields.get(4),
                    fields.get(5),
                    fields.get(6),
                    hash.toLowerCase(Locale.ROOT));
        } catch (DateTimeParseException e) {
            throw unreadable(line, "its time is not as it was exported, like 2026-01-31T09:00:00Z");
        }
    }

    private Failure unreadable(long line, String why) {
        return new Failure(
                ErrorCode.BAD_FILE, file + ", line " + line + ": " + why + "; give the file as audit export wrote it");
    }
}

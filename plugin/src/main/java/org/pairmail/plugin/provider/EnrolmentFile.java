package org.pairmail.plugin.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.io.FieldFile;
import org.pairmail.core.io.MalformedFileException;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.device.Enrolment;
import org.pairmail.protocol.device.Enrolments;
import org.pairmail.protocol.device.PendingEnrolment;
import org.pairmail.protocol.holders.KnownHolder;
import org.pairmail.protocol.holders.SplitDevice;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;
import org.pairmail.support.PassphraseLock;

/** A program's enrolments, under a passphrase. The layout is in docs/storage.md. */
final class EnrolmentFile {
    private static final String PURPOSE = "enrolment file";
    private static final int VERSION = 3;
    private static final String SECTION_BREAK = "\n\n";
    private static final Set<String> FIELDS = Set.of(
            "pairmail-enrolment",
            "kdc",
            "tls-pin",
            "realm-id",
            "address",
            "credential",
            "checked-at",
            "realm",
            "standing",
            "key",
            "left-at",
            "device",
            "roster",
            "holder",
            "disputed",
            "leaving");

    private final Path file;
    private final PassphraseLock lock;

    /** {@code attempt} is a device at a single key server whose reply has not been stored yet. */
    record Contents(Enrolments enrolments, Optional<DeviceCredentials> attempt) {}

    EnrolmentFile(Path file, char[] passphrase) throws IOException {
        this.file = file;
        lock = Files.exists(file)
                ? PassphraseLock.of(PURPOSE, Files.readAllBytes(file), passphrase)
                : PassphraseLock.create(PURPOSE, passphrase);
    }

    /** Several processes may share the file. */
    static InterProcessLock turnAt(Path file) throws IOException {
        PrivateFiles.createFolder(requireNonNull(file.toAbsolutePath().getParent()));
        return new InterProcessLock(file.resolveSibling(file.getFileName() + ".lock"));
    }

    static InterProcessLock turnToEnrolAt(Path file) {
        return new InterProcessLock(file.resolveSibling(file.getFileName() + ".enrolling.lock"));
    }

    /** A file that is not there yet has nothing in it. */
    Contents read() throws IOException {
        if (!Files.exists(file)) {
            return new Contents(Enrolments.NONE, Optional.empty());
        }
        List<FieldFile> sections = Stream.of(
                        new String(lock.open(Files.readAllBytes(file)), UTF_8).split(SECTION_BREAK, -1))
                .map(text -> new FieldFile(text, FIELDS))
                .toList();
        try {
            long version = sections.get(0).one("pairmail-enrolment").decimalUpTo(Integer.MAX_VALUE);
            if (version < 1 || version > VERSION) {
                throw new Failure(
                        ErrorCode.UNSUPPORTED_VERSION, "a newer Pairmail wrote " + file + "; update Pairmail");
            }
            List<Enrolment> finished = new ArrayList<>();
            List<PendingEnrolment> pending = new ArrayList<>();
            Optional<DeviceCredentials> attempt = Optional.empty();
            for (FieldFile fields : sections) {
                if (!fields.all("realm").isEmpty()) {
                    finished.add(enrolmentIn(fields));
                } else if (fields.all("device").isEmpty()) {
                    attempt = Optional.of(deviceIn(fields));
                } else {
                    pending.add(new PendingEnrolment(
                            fields.one("realm-id").text(),
                            fields.one("address").text(),
                            splitIn(fields),
                            fields.one("leaving").text()));
                }
            }
            return new Contents(new Enrolments(finished, pending), attempt);
        } catch (MalformedFileException e) {
            throw new Failure(ErrorCode.DAMAGED, file + " is damaged: " + e.getMessage(), e);
        }
    }

    private static DeviceCredentials deviceIn(FieldFile fields) throws MalformedFileException {
        return new DeviceCredentials(
                URI.create(fields.one("kdc").text()),
                fields.one("tls-pin").text(),
                fields.one("realm-id").text(),
                fields.one("address").text(),
                fields.one("credential").text());
    }

    private static Enrolment enrolmentIn(FieldFile fields) throws MalformedFileException, Failure {
        Map<String, Map<Long, String>> keys = new TreeMap<>();
        for (FieldFile.Entry line : fields.all("key")) {
            FieldFile.Entry rest = line.afterFirstWord();
            keys.computeIfAbsent(rest.afterFirstWord().text(), unused -> new TreeMap<>())
                    .put(
                            line.firstWord().decimalUpTo(Long.MAX_VALUE),
                            rest.firstWord().text());
        }
        return new Enrolment(
                deviceIn(fields),
                nested(fields, "realm"),
                MemberStatus.parse(nested(fields, "standing")),
                fields.one("checked-at").decimalUpTo(Long.MAX_VALUE),
                keys,
                fields.all("device").isEmpty() ? SplitDevice.NONE : splitIn(fields),
                fields.all("left-at").isEmpty() ? 0 : fields.one("left-at").decimalUpTo(Long.MAX_VALUE),
                List.of());
    }

    private static SplitDevice splitIn(FieldFile fields) throws MalformedFileException {
        List<KnownHolder> holders = new ArrayList<>();
        for (FieldFile.Entry line : fields.all("holder")) {
            FieldFile.Entry rest = line.afterFirstWord();
            String[] words = rest.afterFirstWord().text().split(" ", -1);
            if (words.length != 4) {
                throw line.error("it does not have six words");
            }
            holders.add(new KnownHolder(
                    words[0],
                    URI.create(words[1]),
                    words[2],
                    words[3],
                    line.firstWord().decimalUpTo(1) == 1,
                    rest.firstWord().decimalUpTo(Long.MAX_VALUE)));
        }
        FieldFile.Entry device = fields.one("device");
        return new SplitDevice(
                device.firstWord().text(),
                device.afterFirstWord().text(),
                nested(fields, "roster"),
                holders,
                fields.all("disputed").stream().map(FieldFile.Entry::text).toList());
    }

    private static String nested(FieldFile fields, String name) {
        return fields.all(name).stream().map(line -> line.text() + "\n").collect(Collectors.joining());
    }

    void write(Contents contents) throws IOException {
        List<Stream<String>> sections = new ArrayList<>();
        contents.enrolments.finished().forEach(enrolment -> sections.add(linesOf(enrolment)));
        contents.enrolments
                .pending()
                .forEach(pending -> sections.add(Stream.concat(
                        Stream.of(
                                "realm-id " + pending.realmId(),
                                "address " + pending.address(),
                                "leaving " + pending.leaving()),
                        linesOf(pending.device()))));
        contents.attempt.ifPresent(device -> sections.add(linesOf(device)));
        String text = sections.stream()
                .map(lines -> lines.collect(Collectors.joining("\n")))
                .collect(Collectors.joining(
                        SECTION_BREAK,
                        "pairmail-enrolment " + versionFor(contents.enrolments, sections.size()) + "\n",
                        ""));
        PrivateFiles.write(file, lock.lock(text.getBytes(UTF_8)));
    }

    /** The oldest that can hold it, since an older program may share the file. That one must not overlook a pinned realm. */
    private static int versionFor(Enrolments enrolments, int sections) {
        if (enrolments.finished().stream()
                .anyMatch(held -> !held.memberStatus().organisations().pins().isEmpty())) {
            return VERSION;
        }
        return sections == 1
                        && enrolments.pending().isEmpty()
                        && enrolments.finished().stream().noneMatch(Enrolment::hasHolders)
                ? 1
                : 2;
    }

    private static Stream<String> linesOf(DeviceCredentials device) {
        return Stream.of(
                "kdc " + device.kdc(),
                "tls-pin " + device.tlsPin(),
                "realm-id " + device.realmId(),
                "address " + device.address(),
                "credential " + device.credential());
    }

    private static Stream<String> linesOf(Enrolment enrolment) {
        List<String> lines = new ArrayList<>(linesOf(enrolment.device()).toList());
        lines.add("checked-at " + enrolment.checkedAt());
        enrolment.realm().lines().forEach(line -> lines.add("realm " + line));
        enrolment.memberStatus().toText().lines().forEach(line -> lines.add("standing " + line));
        enrolment
                .keys()
                .forEach((address, periods) ->
                        periods.forEach((period, key) -> lines.add("key " + period + " " + key + " " + address)));
        if (enrolment.hasLeft()) {
            lines.add("left-at " + enrolment.leftAt());
        }
        return Stream.concat(lines.stream(), enrolment.hasHolders() ? linesOf(enrolment.split()) : Stream.empty());
    }

    private static Stream<String> linesOf(SplitDevice device) {
        List<String> lines = new ArrayList<>(List.of("device " + device.id() + " " + device.name()));
        device.roster().lines().forEach(line -> lines.add("roster " + line));
        device.holders()
                .forEach(holder -> lines.add("holder " + (holder.admitted() ? 1 : 0) + " " + holder.liedAt() + " "
                        + holder.name() + " " + holder.url() + " " + holder.pin() + " " + holder.credential()));
        device.disputed().forEach(item -> lines.add("disputed " + item));
        return lines.stream();
    }
}

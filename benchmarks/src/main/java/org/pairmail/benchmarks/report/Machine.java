package org.pairmail.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.pairmail.benchmarks.ConsoleBenchmark;
import org.pairmail.benchmarks.LocalPostgres;
import org.pairmail.benchmarks.Mbsync;
import org.pairmail.benchmarks.RealMailServer;
import org.pairmail.benchmarks.processes.Display;
import org.pairmail.benchmarks.processes.Thunderbird;
import org.pairmail.core.pairing.jpbc.JpbcPairing;
import org.pairmail.core.pairing.jpbc.MissingEngineException;

/** The hardware and software that a run had. */
final class Machine {
    static final String MAIL_SERVER = "Postfix and Dovecot";
    static final String MBSYNC = "mbsync";
    static final String THUNDERBIRD = "Thunderbird";
    static final String DISPLAY = "windows";

    private Machine() {}

    /** By the name that parameters give them, with the reason. */
    static Map<String, String> absentPeers() {
        Map<String, String> absent = new TreeMap<>();
        try {
            JpbcPairing.checkPresent();
        } catch (MissingEngineException e) {
            absent.put("jpbc", String.valueOf(e.getMessage()));
        }
        if (ageVersion().isEmpty()) {
            absent.put("age", "the age command is not installed");
        }
        if (!RealMailServer.isAvailable()) {
            absent.put(MAIL_SERVER, "they need Debian's packages, and root");
        }
        if (!LocalPostgres.isInstalled()) {
            absent.put(ConsoleBenchmark.POSTGRESQL, "it needs Debian's package postgresql");
        }
        if (!Mbsync.isInstalled()) {
            absent.put(MBSYNC, "it needs Debian's package isync");
        }
        if (!Thunderbird.isInstalled()) {
            absent.put(THUNDERBIRD, "it needs Debian's package thunderbird");
        }
        if (!Display.isAvailable()) {
            absent.put(DISPLAY, "they need Debian's packages xvfb and xdotool");
        }
        return absent;
    }

    static Map<String, String> describe() throws IOException {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Date", LocalDate.now(ZoneOffset.UTC).toString());
        facts.put(
                "Hardware",
                processor() + ", " + Runtime.getRuntime().availableProcessors() + " cores, "
                        + Math.round(memory / Math.pow(2, 30)) + " GiB");
        facts.put("System", System.getProperty("os.name") + " on " + System.getProperty("os.arch"));
        facts.put("JVM", System.getProperty("java.vm.name") + " " + Runtime.version());
        facts.put("Bouncy Castle", new org.bouncycastle.jce.provider.BouncyCastleProvider().getVersionStr());
        ageVersion().ifPresent(version -> facts.put("age", version));
        return facts;
    }

    private static String processor() throws IOException {
        Path table = Path.of("/proc/cpuinfo");
        if (!Files.isReadable(table)) {
            return System.getenv().getOrDefault("PROCESSOR_IDENTIFIER", "unknown processor");
        }
        Map<String, String> fields = new HashMap<>();
        for (String line : Files.readAllLines(table)) {
            String[] halves = line.split(":", 2);
            fields.putIfAbsent(halves[0].strip(), halves[halves.length - 1].strip());
        }
        // A virtual machine often gives only a brand as its name.
        return fields.getOrDefault("model name", "unknown processor")
                + (fields.containsKey("cpu family")
                        ? " (family " + fields.get("cpu family") + ", model " + fields.get("model") + ")"
                        : "");
    }

    private static Optional<String> ageVersion() {
        try (InputStream said = new ProcessBuilder("age", "--version").start().getInputStream()) {
            return Optional.of(new String(said.readAllBytes(), UTF_8).strip());
        } catch (IOException notInstalled) {
            return Optional.empty();
        }
    }
}
